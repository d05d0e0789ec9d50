"""What the mouse and the arrow keys mean, in the plot and in the tabs' pictures alike."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QInputEvent, QKeyEvent, QSinglePointEvent, QWheelEvent

from marginlab.gui.look.theme import faded
from marginlab.solver.basics.arrays import Floats, Rows

from .canvas import DASHED, Canvas

_CLICK = 4  # a press that moves fewer pixels is a click
_MODIFIER = Qt.KeyboardModifier
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def pixel_of(event: QSinglePointEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def is_drag(start: Floats, at: Floats) -> bool:
    return bool(np.hypot(*(at - start)) >= _CLICK)


def extends_selection(event: QInputEvent) -> bool:
    return bool(event.modifiers() & (_MODIFIER.ShiftModifier | _MODIFIER.ControlModifier))


def magnification(event: QWheelEvent) -> float:
    return 1.0015 ** event.angleDelta().y()


def arrow(event: QKeyEvent, with_shift: int = 10) -> Rows | None:
    """An arrow key's step to the right and down, which Shift makes longer."""
    length = with_shift if event.modifiers() & _MODIFIER.ShiftModifier else 1
    return length * np.array(_ARROWS[event.key()]) if event.key() in _ARROWS else None


def within_band(pixels: Floats, start: Floats, at: Floats) -> Rows:
    inside = (pixels >= np.minimum(start, at)) & (pixels <= np.maximum(start, at))
    rows: Rows = (inside[:, 0] & inside[:, 1]).nonzero()[0]
    return rows


def paint_band(canvas: Canvas, start: Floats, at: Floats) -> None:
    canvas.painter.setPen(canvas.pen(canvas.theme.accent, 1, DASHED))
    canvas.painter.setBrush(faded(canvas.theme.accent, 0.1))
    canvas.painter.drawRect(QRectF(QPointF(*start), QPointF(*at)).normalized())
