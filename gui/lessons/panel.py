"""The panel that shows a lesson's text in the main window, above the controls for a student's
answer and the buttons for the next and previous slide."""

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFont, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QWidget

from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.plot.main_plot import MainPlot
from marginlab.gui.state.commands import Commands
from marginlab.gui.tabs.controls import in_row, stack
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.text.markup import escape_markdown

from .board import EMS_ACROSS, EMS_DOWN, MARGINS, Board, Entry, EntryRole, Style, section_entries
from .board_widgets import BoardSheet
from .cover import lay_over
from .narration import Narration
from .reply import ReplyControls

_ICONS = {
    "previous": "chevron-left",
    "next": "chevron-right",
    "numbers": "calculator",
    "reset": "rotate-ccw",
    "leave": "x",
}
"""The icon of each of the player's commands that has a button."""
_EMS_ACROSS_WINDOW = 51  # so that the type is the same size in every layout
_FEEDBACK_ROOM = 3.2  # ems that are kept free under a question
_STALE_ROOM = 3.1  # ems that the next remark may need. It is left out rather than move the text.
_STALE = "A dimmed line does not hold for your changed scene. **Restore** puts the scene back."


class LessonPanel(QWidget):
    """Lays the slides' text out on a `Board`, with the numbers that `narration` keeps current."""

    def __init__(self, narration: Narration, plot: MainPlot, commands: Commands) -> None:
        super().__init__()
        self.document = document = narration.document
        self._narration, self._plot, self._numbers = narration, plot, commands["player.numbers"]
        self.setAccessibleName("Lesson")
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._lesson: Lesson | None = None
        self._index, self._layout, self._tightness = 0, "beside", 0
        """`_tightness` is how far the text had to be compacted to fit."""
        self._laid_out: object = None
        self.sheet, self.reply = BoardSheet(plot), ReplyControls(document)
        self.sheet.chosen.connect(self.reply.choose)
        self.reply.replied.connect(self.lay_out)
        self.scroller = QScrollArea()
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setWidget(self.sheet)
        self.scroller.verticalScrollBar().valueChanged.connect(lambda: self.sheet.update())

        self.buttons = {name: _button(commands[f"player.{name}"], _ICONS[name]) for name in _ICONS}
        self.buttons["reset"].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        commands["player.reset"].setIconText("Restore")
        self.counter = with_tip(QToolButton(autoRaise=True), "Go to section", "Go to a section")
        self.counter.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        foot = in_row(*self.buttons.values())
        foot.insertWidget(2, self.counter)
        foot.addStretch()
        foot.setContentsMargins(8, 0, 8, 0)
        foot.setSpacing(2)
        column = stack(self, self.scroller, self.reply, foot)
        column.setContentsMargins(0, 0, 1, 6)
        column.setSpacing(0)
        column.setStretch(0, 1)
        self.home = QWidget()
        """The dock's widget, which holds the panel while it is beside the picture."""
        self._in_home = stack(self.home, self)
        document.appearance.changed.connect(self.lay_out)
        for watched in (plot, self.scroller):
            watched.installEventFilter(self)

    @property
    def type_size(self) -> int:
        """The size of the lesson's type, in pixels."""
        window, beside = self.window(), self._layout == "beside"
        across = self.width() / EMS_ACROSS if beside else window.width() / _EMS_ACROSS_WINDOW
        return max(12, int(min(across, window.height() / EMS_DOWN)))

    def use_layout(self, layout: str) -> None:
        """For "text" the panel covers the plot, and for "picture" only its buttons lie over it."""
        if layout != self._layout:
            self._layout = layout
            self.scroller.setVisible(layout != "picture")
            if layout == "beside":
                self._in_home.addWidget(self)
            else:
                lay_over(self, self._plot)
            self.show()
            self._follow_plot()

    def show_controls(self, lesson: Lesson, index: int) -> None:
        """Show a slide's controls. Its text follows, when the narration has it."""
        self._lesson, self._index = lesson, index
        self._laid_out, self._tightness = None, 0
        self.counter.setText(f"Slide {lesson.slide_number(index)}")
        self.counter.setMinimumWidth(self.fontMetrics().horizontalAdvance("Slide 00.00 "))
        self.reply.show_slide(lesson.slides[index], lesson.is_answer(index))
        self.sheet.tick(None)
        self._follow_plot()
        self.update()

    def lay_out(self) -> None:
        """Show the narration's text, and under it any feedback."""
        if not (self._lesson and (texts := self._narration.texts)):
            return
        style = Style(self.document.appearance.theme, self.type_size, self._lesson)
        title = self._lesson.section_title(self._index)
        entries = section_entries(title, texts, self._numbers.isChecked())
        remarks, area, size = [*self.reply.remarks(texts[-1])], self.scroller.size(), style.size
        if (state := (entries, remarks, style, area)) == self._laid_out:
            return
        bar = self.scroller.verticalScrollBar()
        at_end = self._laid_out is None or bar.value() == bar.maximum()
        self._laid_out = state
        stale = any(entry.dimmed for entry in entries) and not self.document.solver.busy
        self._style_controls(round(size), stale)
        spare = _FEEDBACK_ROOM * size if texts[-1].question else 0
        box = QRectF(0, 0, area.width(), area.height() - spare) - MARGINS * size
        board = Board(entries, style, box, self._tightness)
        self._tightness, least = board.tightness, board.bottom + spare
        board.add(
            *remarks, *(Entry(EntryRole.WRONG, escape_markdown(fault)) for fault in board.faults)
        )
        height = max(least, board.bottom) + 2  # a card's outline lies astride its edge
        if stale and board.bottom + _STALE_ROOM * size <= max(height, area.height()):
            board.add(Entry(EntryRole.ASIDE, _STALE, past=True))
        self.sheet.resize(area.width(), round(max(height, area.height())))
        self.sheet.show_board(board)
        if at_end:
            bar.setValue(bar.maximum())

    def _style_controls(self, size: int, stale: bool) -> None:
        font = QFont()
        font.setPixelSize(round(0.85 * size))
        self.reply.setFont(font)
        for button in self.buttons.values():
            button.setIconSize(QSize(size, size) * 0.85)
        theme = self.document.appearance.theme
        lit = f"QToolButton {{ background: {theme.tint(theme.accent, 0.3).name()} }}"
        if (wanted := lit if stale else "") != self.buttons["reset"].styleSheet():
            self.buttons["reset"].setStyleSheet(wanted)

    def _follow_plot(self) -> None:
        if self._layout != "beside":
            box = self._plot.rect()
            if self._layout == "picture":
                box.setTop(box.height() - self.sizeHint().height())
                box.setWidth(self.sizeHint().width())
            self.setGeometry(box)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self._plot:
            self._follow_plot()
        elif event.type() == QEvent.Type.Resize:
            self._tightness = 0
            self.lay_out()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, (width, height) = self.document.appearance.theme, self.size().toTuple()
        done = (self._index + 1) / len(self._lesson.slides) if self._lesson else 0
        with QPainter(self) as painter:
            painter.fillRect(width - 1, 0, 1, height, theme.tint(theme.ink, 0.15))
            painter.fillRect(QRectF(0, height - 4, width * done, 4), theme.muted)

    def minimumSizeHint(self) -> QSize:
        return QSize(260, 0)


def _button(action: QAction, picture: str) -> QToolButton:
    button = QToolButton(autoRaise=True)
    action.setIcon(icon(picture))
    action.setIconVisibleInMenu(False)
    button.setDefaultAction(action)
    button.setAccessibleName(action.text().replace("&", ""))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
