"""The layers in drawing order, and the drawing of a whole plot."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from marginlab.gui.plot.canvas import Canvas
from marginlab.gui.state.frame import Frame

from .axes import Grid, paint_axes
from .boundary import BoundaryLines, Regions, SketchLines
from .distance import Distance
from .forces import Forces
from .heat_map import HeatMap
from .hulls import ConvexHulls
from .layer import Key, Layer
from .legend import paint_legend
from .noise import NoiseCircles
from .numbers import PointNumbers
from .own_line import YourLine
from .perceptron import PerceptronLines
from .points import Highlights, Points
from .robustness import Jitter
from .slack import Slack
from .support_only import SupportOnly
from .without import Without
from .witness import HullsMeet

LAYERS: list[type[Layer]] = [
    HeatMap,
    Regions,
    Grid,
    Jitter,
    SupportOnly,
    HullsMeet,
    ConvexHulls,
    NoiseCircles,
    Slack,
    Without,
    PerceptronLines,
    BoundaryLines,
    YourLine,
    SketchLines,
    Points,
    PointNumbers,
    Forces,
    Distance,
    Highlights,
]


def paint_plot(canvas: Canvas, whole: QRectF, frame: Frame, layers: list[Layer]) -> None:
    painter = canvas.painter
    painter.fillRect(whole, QColor(canvas.theme.paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    try:
        painter.setClipRect(canvas.viewport.rect.toRect())
        shown = (layer for layer in layers if layer.shown(frame.scene))
        keys = [(layer.name, layer.paint(canvas, frame)) for layer in shown][::-1]
        basics = [key for name, group in keys if not name for key in group]
        overlays = [group for name, group in keys if name]
        paint_legend(canvas, frame, basics, [*overlays, _suspended(frame, layers)])
    finally:
        painter.restore()
    if not canvas.viewport.rect.contains(whole):  # a drag repaints only within the axes
        paint_axes(canvas, frame.scene.names)


def _suspended(frame: Frame, layers: list[Layer]) -> list[Key]:
    """Accounts for the overlays that are on, but that a kernel keeps off the plot."""
    scene = frame.scene
    return [
        Key(f"{layer.title.replace('&', '')}: needs a straight line")
        for layer in layers
        if layer.name in scene.overlays and not layer.shown(scene)
    ]
