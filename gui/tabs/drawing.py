"""What the tabs' pictures have in common."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from marginlab.gui.look.widgets import described
from marginlab.gui.plot.canvas import NO_BRUSH, Canvas
from marginlab.gui.plot.viewport import Viewport
from marginlab.gui.state.document import Document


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
