"""The layers in drawing order, and the drawing of a whole plot."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from ..frame import Frame
from ..plot.canvas import Canvas
from .axes import Grid, paint_axes
from .boundary import BoundaryLines, Regions, SketchLines
from .layer import Layer
from .legend import paint_legend
from .points import Highlights, PointNumbers, Points
from .slack import Slack
from .witness import HullsMeet

LAYERS: list[type[Layer]] = [
    Regions,
    Grid,
    HullsMeet,
    Slack,
    BoundaryLines,
    SketchLines,
    Points,
    PointNumbers,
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
        keys = [layer.paint(canvas, frame) for layer in shown]
        paint_legend(canvas, frame, [key for group in reversed(keys) for key in group])
    finally:
        painter.restore()
    paint_axes(canvas, frame.scene.names)
