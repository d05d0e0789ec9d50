"""What the tabs' pictures have in common."""

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QSinglePointEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from solver.arrays import Floats, Rows

from ..document import Document
from ..plot.canvas import NO_BRUSH, Canvas
from ..plot.viewport import Viewport
from ..widgets import described

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Drawing(QWidget):
    """A picture on the plot's kind of canvas. It takes any width, and Esc cancels its drag."""

    def __init__(
        self, document: Document, name: str, tip: str, lines: float, stretch: int = 0
    ) -> None:
        """It is as tall as so many `lines` of text, or with `stretch` shares the spare height."""
        super().__init__()
        self.document, self._lines = document, lines
        described(self, name, tip)
        kinds = QSizePolicy.Policy
        policy = QSizePolicy(kinds.Ignored, kinds.MinimumExpanding if stretch else kinds.Fixed)
        policy.setVerticalStretch(stretch)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def mapping(self) -> Viewport:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    @property
    def dragging(self) -> bool:
        return False

    def cancel_drag(self) -> None:
        """End the drag, and put back what it changed."""

    def draw_focus(self, canvas: Canvas) -> None:
        if self.hasFocus():
            canvas.painter.setPen(self.palette().highlight().color())
            canvas.painter.setBrush(NO_BRUSH)
            canvas.painter.drawRect(canvas.viewport.rect)

    def sizeHint(self) -> QSize:
        return QSize(200, round(self._lines * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(Canvas(painter, self.mapping(), self.document.appearance.theme))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self.dragging:
            event.accept()  # accepting the ShortcutOverride keeps Esc from the window's menu
            if event.type() == QEvent.Type.KeyPress:
                self.cancel_drag()
            return True
        return super().event(event)


def pixel_of(event: QSinglePointEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def arrow(event: QKeyEvent) -> Rows | None:
    """An arrow key's step to the right and down, ten times as long with Shift."""
    length = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
    return length * np.array(_ARROWS[event.key()]) if event.key() in _ARROWS else None
