"""The grid, the frame, the ticks and the axes' names."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from marginlab.gui.look.theme import faded
from marginlab.gui.plot.canvas import NO_BRUSH, Canvas
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.scene import Names

from .layer import Key, Layer

_ALIGN = Qt.AlignmentFlag


def _ticks(canvas: Canvas, axis: int) -> tuple[Floats, Floats, float]:
    """The grid's values along an axis, their pixels, and their step."""
    viewport = canvas.viewport
    step = float(viewport.grid_steps(canvas.scale)[axis])
    low, high = viewport.corners()[[0, 2], axis]
    values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    return values, viewport.to_pixels(np.column_stack([values, values]))[:, axis], step


class Grid(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        painter, r = canvas.painter, canvas.viewport.rect
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for axis in (0, 1):
            for value, at in zip(*_ticks(canvas, axis)[:2], strict=True):
                painter.setPen(faded(canvas.theme.ink, 0.3 if value == 0 else 0.08))
                ends = (r.left(), at, r.right(), at) if axis else (at, r.top(), at, r.bottom())
                painter.drawLine(QLineF(*ends))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return []


def paint_axes(canvas: Canvas, names: Names) -> None:
    painter, rect, theme, s = canvas.painter, canvas.viewport.rect, canvas.theme, canvas.scale
    painter.setPen(theme.tint(theme.ink, 0.35))
    painter.setBrush(NO_BRUSH)
    painter.drawRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5))
    titles = []
    for axis, name in enumerate((names.x1, names.x2)):
        values, pixels, step = _ticks(canvas, axis)
        # Far from the origin, ticks count from a round number that the title gives.
        origin = values[0] if len(values) and abs(values[0]) > 1e4 * step else 0.0
        titles.append(f"{name}, counted from {show(origin, digits=15)}" if origin else name)
        texts = [show(round((value - origin) / step) * step, digits=5) for value in values]
        metrics = canvas.use_font(12)
        widest = max(map(metrics.horizontalAdvance, texts), default=0)
        crowded = axis == 0 and widest + 8 > step / canvas.viewport.unit[0]
        for value, at, text in zip(values, pixels, texts, strict=True):
            if axis:
                box, align = QRectF(0, at - 10, rect.left() - 5, 20), _ALIGN.AlignRight
            elif crowded and round(value / step) % 2:
                continue
            else:
                at = min(at, rect.right() + 7 - metrics.horizontalAdvance(text) / 2)  # not cut off
                box, align = QRectF(at - 40, rect.bottom() + 2, 80, 16 * s), _ALIGN.AlignHCenter
            canvas.text(box, text, theme.muted, align | _ALIGN.AlignVCenter)

    metrics = canvas.use_font(14)
    lengths = rect.width(), rect.height()
    across, up = (
        metrics.elidedText(" ".join(title.split()), Qt.TextElideMode.ElideRight, length)
        for title, length in zip(titles, lengths, strict=True)
    )
    box = QRectF(rect.left(), rect.bottom() + 18 * s, rect.width(), 20 * s)
    canvas.text(box, across, theme.ink, _ALIGN.AlignCenter)
    painter.save()
    painter.translate(0, rect.center().y())
    if len(up) > 2:
        painter.rotate(-90)
    else:
        painter.translate(14 * s, -9 * s)
    canvas.text(
        QRectF(-rect.height() / 2, 0, rect.height(), 18 * s), up, theme.ink, _ALIGN.AlignCenter
    )
    painter.restore()
