"""The widgets that show a lesson's *board*, which is the column of its slides' text. One lets the
user click an answer and draw with the pen; the other is a read-only preview."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QAbstractButton, QWidget

from marginlab.gui.look.theme import Appearance
from marginlab.gui.plot.main_plot import MainPlot
from marginlab.gui.plot.tools import Tool
from marginlab.solver.lessons.lesson import MAX_CHOICES, Lesson

from .board import EMS_ACROSS, MARGINS, Board, Entry, EntryRole, Style

_ERASER = 0.6  # its reach, in ems


class Preview(QWidget):
    """A board that is only looked at: in the editor, and on the speaker's screen."""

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


class _ChoiceButton(QAbstractButton):
    """A clear button that lies over a choice that the board has painted."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, checkable=True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Choose this answer")
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isChecked() or self.hasFocus() or self.underMouse():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(self.palette().text(), 3 if self.isChecked() else 1.5))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)


class BoardSheet(QWidget):
    """The board, with a button on each choice, and the pen's strokes over it."""

    chosen = Signal(int)
    inked = Signal()

    def __init__(self, plot: MainPlot) -> None:
        super().__init__()
        self._plot = plot
        self.board: Board | None = None
        self.strokes: list[tuple[int, list[QPointF]]] = []
        """Each has its card's index, and points in that card's ems, so that it follows the text."""
        self.setAccessibleName("Board")
        self.choices = [_ChoiceButton(self) for _ in range(MAX_CHOICES)]
        for place, button in enumerate(self.choices):
            button.clicked.connect(lambda *_, place=place: self.chosen.emit(place))
        self.chosen.connect(self.tick)

    def tick(self, place: int | None) -> None:
        for each, button in enumerate(self.choices):
            button.setChecked(each == place)

    def show_board(self, board: Board) -> None:
        self.board = board
        current = [(card, box) for card, box in board.placed if not card.entry.past]
        cards = [(card, box) for card, box in current if card.entry.role is EntryRole.CHOICE]
        for place, button in enumerate(self.choices):
            button.setVisible(place < len(cards))
            for card, box in cards[place : place + 1]:
                button.setGeometry(box.adjusted(0, card.above, 0, 0).toRect())
                button.setAccessibleName(card.prose.plain_text)
        self.setAccessibleDescription(board.text)
        self.update()

    def erase(self) -> None:
        self.strokes = []
        self.update()

    def _from_ems(self, place: int) -> QTransform:
        assert self.board
        card, box = self.board.placed[place]
        return QTransform(card.size, 0, 0, card.size, box.left(), box.top())

    def _shown_strokes(self) -> list[tuple[int, list[QPointF]]]:
        count = len(self.board.placed) if self.board else 0
        return [stroke for stroke in self.strokes if stroke[0] < count]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.board and self._plot.tool is Tool.PEN:
            if event.button() == Qt.MouseButton.LeftButton:
                above = sum(box.top() <= event.position().y() for _, box in self.board.placed)
                self.strokes.append((max(0, above - 1), []))
                self.inked.emit()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._plot.tool is not Tool.PEN:
            return
        for stroke in self._shown_strokes():
            at = self._from_ems(stroke[0]).inverted()[0].map(event.position())
            if event.buttons() & Qt.MouseButton.RightButton:
                if any((at - point).manhattanLength() < _ERASER for point in stroke[1]):
                    self.strokes.remove(stroke)
            elif stroke is self.strokes[-1]:
                stroke[1].append(at)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.board:
            return
        theme, (title, box) = self._plot.theme, self.board.placed[0]
        with QPainter(self) as painter:
            self.board.paint(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.accent), 3 * theme.scale, c=Qt.PenCapStyle.RoundCap))
            for place, points in self._shown_strokes():
                painter.drawPolyline(self._from_ems(place).map(QPolygonF([*points, *points[-1:]])))
            if scrolled := -self.y():  # the title stays in view
                painter.translate(0, scrolled)
                below = box.bottom() + 0.2 * title.size
                painter.fillRect(QRectF(0, 0, self.width(), below), self.palette().base())
                painter.fillRect(QRectF(0, below, self.width(), 1), theme.tint(theme.ink, 0.2))
                title.paint(painter, box)
