"""A board that is only to be looked at: in the editor, and on the speaker's screen."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from marginlab.gui.look.theme import Appearance

from .board import EMS_ACROSS, MARGINS, Board, Entry


class Preview(QWidget):
    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__()
        self._appearance = appearance
        self.entries: Sequence[Entry] = ()
        self.setAccessibleName(name)
        self.setMinimumSize(320, 240)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.setAccessibleDescription(self.board().text)
        self.update()

    def board(self) -> Board:
        size = self.width() / EMS_ACROSS
        box = QRectF(self.rect()) - MARGINS * size
        return Board(self.entries, self._appearance.theme, size, box)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._appearance.theme.paper)
            self.board().paint(painter)
