"""What the overlays share."""

from functools import partial

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPen

from solver.arrays import Floats
from solver.boundary import Hyperplane
from solver.lectures.own_line import line_of
from solver.plane import level_segment

from ..frame import Frame
from ..plot.canvas import Canvas
from ..plot.viewport import Viewport
from .layer import Key


def best_line(frame: Frame) -> Hyperplane | None:
    """The optimum's line, if there is one and it may be shown."""
    best = frame.optimum
    return Hyperplane(best.w, best.b) if best and best.w is not None and best.norm else None


def your_line(frame: Frame) -> Hyperplane | None:
    scene = frame.scene
    return line_of(scene) if "own_line" in scene.overlays and scene.kernel.linear else None


def along(line: Hyperplane, viewport: Viewport, share: float) -> Floats | None:
    """The place that is `share` of the way along the part of a line that is in view."""
    ends = level_segment(line, 0, viewport.corners())
    if ends is None:
        return None
    first, last = sorted(ends, key=lambda end: end @ (line.weights[1], -line.weights[0]))
    place: Floats = first + share * (last - first)
    return place


def without_optimum(what: str, frame: Frame) -> list[Key]:
    """Says why an overlay of the optimum has nothing to draw."""
    if frame.concealed and not (frame.solution and frame.solution.optimum is None):
        reason = "hidden until you reveal the optimum"
    elif frame.stale:
        reason = "solving…"
    else:
        reason = "there is no line, as w = 0" if frame.optimum else "there is no boundary yet"
    return [Key(f"{what}: {reason}")]


def paint_crosses(canvas: Canvas, X: Floats, pen: QPen) -> None:
    pixels = canvas.viewport.to_pixels(X)
    for x, y in pixels[canvas.viewport.sees(pixels)].tolist():
        _cross(canvas, pen, 11, QPointF(x, y))


def cross_key(canvas: Canvas, text: str, pen: QPen) -> Key:
    return Key(text, partial(_cross, canvas, pen, 5))


def _cross(canvas: Canvas, pen: QPen, reach: float, at: QPointF) -> None:
    arms = (QPointF(reach, slope * reach) * canvas.scale for slope in (-1, 1))
    canvas.painter.setPen(pen)
    canvas.painter.drawLines([QLineF(at - arm, at + arm) for arm in arms])
