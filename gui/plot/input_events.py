"""Reads mouse, wheel and arrow-key events, for the plot and for the tabs' pictures."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from marginlab.solver.basics.arrays import Floats, Rows

_MODIFIER, _PINCH = Qt.KeyboardModifier, Qt.NativeGestureType.ZoomNativeGesture
_WHEEL_ZOOM = 1.0015  # the zoom for an eighth of a degree of the wheel
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def pixel_of(event: QMouseEvent | QWheelEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def extends_selection(event: QMouseEvent | QKeyEvent) -> bool:
    return bool(event.modifiers() & (_MODIFIER.ShiftModifier | _MODIFIER.ControlModifier))


def wheel_zoom(event: QWheelEvent) -> float:
    return _WHEEL_ZOOM ** event.angleDelta().y()


def pinch_as_wheel(event: QEvent, widget: QWidget) -> QWheelEvent | None:
    """For a touchpad pinch, returns the wheel event that zooms as much, as Windows would send."""
    if not (isinstance(event, QNativeGestureEvent) and event.gestureType() == _PINCH):
        return None
    turn = QPoint(0, round(math.log(max(1 + event.value(), 0.1), _WHEEL_ZOOM)))
    keys = (event.buttons(), event.modifiers(), Qt.ScrollPhase.NoScrollPhase, False)
    at = widget.mapFromGlobal(event.globalPosition())  # its own position is in the window
    return QWheelEvent(at, event.globalPosition(), QPoint(), turn, *keys)


def arrow_step(event: QKeyEvent, with_shift: int = 10) -> Rows | None:
    """An arrow key's step to the right and down, which Shift makes longer."""
    length = with_shift if event.modifiers() & _MODIFIER.ShiftModifier else 1
    return length * np.array(_ARROWS[event.key()]) if event.key() in _ARROWS else None


def handle_escape(event: QEvent, cancel: Callable[[], object]) -> bool:
    """Returns whether this is an event of the Esc key. If the key was pressed, calls `cancel`."""
    if not (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape):
        return False
    event.accept()  # accepting the ShortcutOverride keeps Esc from the window's menu
    if event.type() == QEvent.Type.KeyPress:
        cancel()
    return True


def nearest_row(
    pixels: Floats, at: Floats, reach: float, favoured: Rows | None = None
) -> int | None:
    """The row of `pixels` nearest to `at`, if within `reach`. In a tie, a favoured row wins."""
    squared = (pixels[:, 0] - at[0]) ** 2 + (pixels[:, 1] - at[1]) ** 2
    if favoured is not None:
        squared[favoured] -= 1
    return int(squared.argmin()) if squared.min(initial=np.inf) <= reach**2 else None
