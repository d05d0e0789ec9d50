"""The status bar: a hint for the current tool, and f(x) under the mouse."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStatusBar, QWidget

from marginlab.gui.look.widgets import plain_label
from marginlab.gui.plot.tools import Tool


class Readout(QWidget):
    """Paints f(x) under the mouse. A label would lay the window out again on every move."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.setAccessibleName("Under the mouse")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # or all behind it is repainted

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self.palette().window())
            align = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
            painter.drawText(self.rect().adjusted(0, 0, -6, 0), align, self.text)


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.hint, self.readout = plain_label(Tool.POINT.hint), Readout()
        self.hint.setMinimumWidth(1)  # a narrow window may cut it
        self.hint.setIndent(6)
        self.addPermanentWidget(self.hint)
        self.addPermanentWidget(self.readout, 1)

    def show_readout(self, text: str) -> None:
        self.readout.text = text
        self.readout.update()
        # In a narrow window the hint gives way, or the numbers would be cut.
        needed = self.hint.sizeHint().width() + self.fontMetrics().horizontalAdvance(f"    {text}")
        if (crowded := bool(text) and needed > self.width() - 24) != self.hint.isHidden():
            self.hint.setHidden(crowded)
