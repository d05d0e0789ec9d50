"""Small symbols that single out points on the plot, such as brackets around a selected point or an
arrowhead above one. The points' own markers are in `markers.py`."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath

from marginlab.gui.drawing.canvas import NO_BRUSH, NO_PEN, Canvas
from marginlab.gui.look.theme import faded

MarkPainter = Callable[[Canvas, QPointF, float], None]
"""A function that paints a mark around a pixel, with a radius (its *reach*) in pixels."""


def draw_on_points(canvas: Canvas, mark: MarkPainter, X: ArrayLike, reach: float) -> None:
    """Draw the mark on each of the points X (n, 2) that is in view. `reach` is in pixels."""
    pixels = canvas.viewport.to_pixels(np.reshape(X, (-1, 2)))
    for x, y in pixels[canvas.viewport.in_view(pixels, 2 * reach)].tolist():
        mark(canvas, QPointF(x, y), reach)


def for_legend(canvas: Canvas, mark: MarkPainter, reach: float = 7) -> Callable[[QPointF], None]:
    """A function that draws this mark in the legend."""
    return lambda at: mark(canvas, at, reach * canvas.scale)


def _brackets(canvas: Canvas, at: QPointF, reach: float, width: float) -> None:
    canvas.painter.setPen(canvas.pen(canvas.theme.accent, width))
    canvas.painter.setBrush(NO_BRUSH)
    canvas.painter.drawPath(_bracket_path(reach).translated(at))


@lru_cache(maxsize=8)
def _bracket_path(reach: float) -> QPainterPath:
    path = QPainterPath()
    for x, y in ((reach, reach), (reach, -reach), (-reach, reach), (-reach, -reach)):
        path.moveTo(x, 0.45 * y)
        path.lineTo(x, y)
        path.lineTo(0.45 * x, y)
    return path


selection_brackets: MarkPainter = partial(_brackets, width=2.8)
hover_brackets: MarkPainter = partial(_brackets, width=1.3)


def arrowhead(canvas: Canvas, at: QPointF, reach: float) -> None:
    """An arrowhead above a point, which a lesson or a study view is pointing out."""
    tip, s = at - QPointF(0, reach), canvas.scale
    canvas.painter.setPen(canvas.pen(canvas.theme.paper, 1))
    canvas.painter.setBrush(QColor(canvas.theme.accent))
    corners = ((0, 0), (-8, -16), (0, -12), (8, -16))
    canvas.painter.drawPolygon([tip + QPointF(*corner) * s for corner in corners])


def diamond(canvas: Canvas, at: QPointF, reach: float) -> None:
    """A diamond, on the point that has the least margin from the user's own line."""
    canvas.painter.setPen(canvas.pen(canvas.theme.accent, 2))
    canvas.painter.setBrush(NO_BRUSH)
    corners = ((1, 0), (0, 1), (-1, 0), (0, -1))
    canvas.painter.drawPolygon([at + QPointF(*corner) * reach for corner in corners])


def strike_through(canvas: Canvas, at: QPointF, reach: float) -> None:
    """Fade and strike through a point that is left out of training."""
    canvas.painter.setPen(NO_PEN)
    canvas.painter.setBrush(faded(canvas.theme.paper, 0.6))
    canvas.painter.drawEllipse(at, reach, reach)
    pen, arm = canvas.pen(canvas.theme.ink, 2.4), QPointF(reach, -reach) * 0.9
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    canvas.painter.setPen(pen)
    canvas.painter.drawLine(QLineF(at - arm, at + arm))


def star(canvas: Canvas, at: QPointF, reach: float) -> None:
    """A star, where the classes' hulls meet."""
    canvas.painter.setPen(canvas.pen(canvas.theme.paper, 1))
    canvas.painter.setBrush(QColor(canvas.theme.bad))
    corners = ((0.45 if k % 2 else 1) * reach * 1j ** (k / 4) for k in range(16))
    canvas.painter.drawPolygon([at + QPointF(z.real, z.imag) for z in corners])
