"""The lesson's side of the window: the board, and under it the buttons that play it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFont, QPainter, QPaintEvent, QPalette, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QHBoxLayout,
    QMenu,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import described
from marginlab.gui.state.document import Document
from marginlab.solver.lessons.lesson import MAX_CHOICES, Lesson
from marginlab.solver.lessons.telling import Told
from marginlab.solver.text.markup import escaped

from .answering import Answering
from .board import EMS_ACROSS, EMS_DOWN, MARGINS, Board, Entry, Role, step_entries


class _Option(QAbstractButton):
    """It lies over a choice that the board has painted."""

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isChecked() or self.hasFocus() or self.underMouse():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(self.palette().text(), 3 if self.isChecked() else 1.5))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)


class _Sheet(QWidget):
    board: Board | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.board:
            with QPainter(self) as painter:
                self.board.paint(painter)


class LessonPanel(QWidget):
    def __init__(
        self, document: Document, actions: Sequence[tuple[QAction, str]], steps: QMenu
    ) -> None:
        """Each action comes with its icon. The first two go back and on."""
        super().__init__()
        self.document = document
        self.setAccessibleName("Lesson")
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._title, self._told, self._numbers = "", [Told()], False
        self._progress = 0.0
        self._laid_out: object = None
        self._sheet, self.answering = _Sheet(), Answering(document)
        self._sheet.setAccessibleName("Board")
        self.options = [self._option(place) for place in range(MAX_CHOICES)]
        self.answering.setParent(self._sheet)
        self.answering.replied.connect(self._lay_out)
        self.scroller = QScrollArea()
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setWidget(self._sheet)

        self.buttons = {action: _button(action, picture) for action, picture in actions}
        self.counter = QToolButton(autoRaise=True)
        described(self.counter, "Go to step", "Go to another step")
        self.counter.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.counter.clicked.connect(
            lambda: steps.popup(self.counter.mapToGlobal(self.counter.rect().topLeft()))
        )
        foot, column = QHBoxLayout(), QVBoxLayout(self)
        for button in self.buttons.values():
            foot.addWidget(button)
        foot.insertWidget(2, self.counter)
        foot.insertStretch(3)
        foot.setContentsMargins(8, 0, 8, 0)
        foot.setSpacing(2)
        column.setContentsMargins(0, 0, 1, 6)
        column.setSpacing(0)
        column.addWidget(self.scroller, 1)
        column.addLayout(foot)
        document.appearance.changed.connect(self._lay_out)

    def _option(self, place: int) -> _Option:
        option = _Option(self._sheet)
        option.setCheckable(True)
        option.setAttribute(Qt.WidgetAttribute.WA_Hover)
        option.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        option.setCursor(Qt.CursorShape.PointingHandCursor)
        option.setToolTip("Choose this answer")
        option.clicked.connect(partial(self._choose, place))
        option.hide()
        return option

    @property
    def board(self) -> Board:
        assert self._sheet.board
        return self._sheet.board

    def show_place(self, lesson: Lesson, index: int) -> None:
        """`show_told` follows."""
        self._title, self._progress = lesson.title_at(index), (index + 1) / len(lesson.beats)
        step = lesson.step_at(index)
        beat = f"{index - step.start + 1}/{len(step)}"
        self.counter.setText(f"Step {lesson.number_at(index)}/{len(lesson.steps)} · {beat}")
        self.answering.pose(lesson.beats[index], lesson.answers(index))
        self._laid_out = None
        for option in self.options:
            option.setChecked(False)
        self.scroller.verticalScrollBar().setValue(0)
        self.update()

    def show_told(self, told: list[Told], numbers: bool) -> None:
        self._told, self._numbers = told, numbers
        self._lay_out()

    def _choose(self, place: int, *_: object) -> None:
        for each, option in enumerate(self.options):
            option.setChecked(each == place)
        self.answering.choose(place)

    def _lay_out(self) -> None:
        if not self._title:
            return
        now, answering, theme = self._told[-1], self.answering, self.document.appearance.theme
        entries = step_entries(self._title, self._told, self._numbers, answering.mark(now.question))
        entries += [Entry(Role.ASIDE, answering.own_words)] * bool(answering.own_words)
        area = self.scroller.size()
        size = max(12, int(min(self.width() / EMS_ACROSS, self.window().height() / EMS_DOWN)))
        answering.offer(now.question, now.withdrawn)
        if (state := (entries, theme, area, size)) == self._laid_out:
            return
        self._laid_out = state
        font = QFont()
        font.setPixelSize(round(0.85 * size))
        answering.setFont(font)
        box = QRectF(0, 0, area.width(), area.height()) - MARGINS * size
        controls = answering.wanted_height
        gap = round(0.4 * size) * bool(controls)
        room = box.adjusted(0, 0, 0, -controls - gap)
        board = Board(entries, theme, size, room)
        if board.faults:
            faults = [Entry(Role.WRONG, escaped(fault)) for fault in board.faults]
            board = Board([*entries, *faults], theme, size, room)
        top = round(board.bottom) + gap
        answering.setGeometry(round(box.left()), top, round(box.width()), controls)
        self._place_options(board)
        self._sheet.board = board
        self._sheet.resize(
            area.width(), top + controls + 2
        )  # a card's outline lies astride its edge
        self._sheet.setAccessibleDescription(board.text)
        self._sheet.update()
        for button in self.buttons.values():
            button.setIconSize(QSize(size, size) * 0.85)

    def _place_options(self, board: Board) -> None:
        cards = [(card, box) for card, box in board.placed if card.entry.role is Role.OPTION]
        for place, option in enumerate(self.options):
            option.setVisible(place < len(cards))
            for card, box in cards[place : place + 1]:
                option.setGeometry(box.adjusted(0, card.above, 0, 0).toRect())
                option.setAccessibleName(card.prose.plain)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, (width, height) = self.document.appearance.theme, self.size().toTuple()
        with QPainter(self) as painter:
            painter.fillRect(width - 1, 0, 1, height, theme.tint(theme.ink, 0.15))
            painter.fillRect(QRectF(0, height - 4, width * self._progress, 4), theme.muted)

    def minimumSizeHint(self) -> QSize:
        return QSize(260, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()


def _button(action: QAction, picture: str) -> QToolButton:
    button = QToolButton(autoRaise=True)
    action.setIcon(icon(picture))
    action.setIconVisibleInMenu(False)
    button.setDefaultAction(action)
    button.setAccessibleName(action.text().replace("&", ""))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
