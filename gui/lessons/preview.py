"""A board that is only to be looked at: in the editor, and on the speaker's screen."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from marginlab.gui.look.theme import Appearance
from marginlab.solver.lessons.lesson import Lesson

from .board import EMS_ACROSS, MARGINS, Board, Entry, Style


class Preview(QWidget):
    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__()
        self._appearance = appearance
        self._entries: Sequence[Entry] = ()
        self._lesson: Lesson | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(320, 240)

    def show_entries(self, entries: Sequence[Entry], lesson: Lesson | None) -> None:
        self._entries, self._lesson = entries, lesson
        self.setAccessibleDescription(self.board().text)
        self.update()

    def board(self) -> Board:
        style = Style(self._appearance.theme, self.width() / EMS_ACROSS, self._lesson)
        board = Board(self._entries, style, QRectF(self.rect()) - MARGINS * style.size)
        board.drop_oldest()
        return board

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._appearance.theme.paper)
            self.board().paint(painter)
