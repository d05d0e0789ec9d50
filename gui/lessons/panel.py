"""The panel that shows a lesson's text in the main window, above the controls for a student's
answer and the buttons for the next and previous slide."""

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFont, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QWidget

from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.plot.main_plot import MainPlot
from marginlab.gui.state.commands import Commands
from marginlab.gui.tabs.controls import in_column, in_row
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.text.markup import escape_markdown

from . import text_column
from .live_text import LiveText
from .picture_stack import place_over_plot
from .reply_controls import ReplyControls
from .text_column import MARGINS, ItemRole, TextColumn, TextItem, TextStyle, section_items
from .text_widgets import TextView

_ICONS = {
    "previous": "chevron-left",
    "next": "chevron-right",
    "numbers": "calculator",
    "reset": "rotate-ccw",
    "leave": "x",
}
"""The icon of each of the player's commands that has a button."""
_EMS_ACROSS_WINDOW, _EMS_DOWN_WINDOW = 51, 26  # so that the type is the same size in every layout
_FEEDBACK_ROOM = 3.2  # ems that are kept free under a question
_STALE_ROOM = 3.1  # ems that `_STALE_HINT` may need. It is left out rather than move the text.
_STALE_HINT = "A dimmed line does not hold for your changed scene. **Restore** puts the scene back."


class LessonPanel(QWidget):
    """Shows the slides' text in a `TextColumn`, with the values that `live_text` keeps current."""

    def __init__(self, live_text: LiveText, plot: MainPlot, commands: Commands) -> None:
        super().__init__()
        self.document = document = live_text.document
        self._live_text, self._plot = live_text, plot
        self._numbers_action = commands["player.numbers"]
        self.setAccessibleName("Lesson")
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._lesson: Lesson | None = None
        self._index, self._layout, self._tightness = 0, "beside", 0
        """`_tightness` is how far earlier slides' text had to shrink; see `TextColumn`."""
        self._last_layout: object = None
        self.text_view, self.reply = TextView(plot), ReplyControls(document)
        self.text_view.choice_clicked.connect(self.reply.submit_choice)
        self.reply.replied.connect(self.lay_out)
        self.scroll_area = QScrollArea()
        self.scroll_area.setFrameShape(QFrame.Shape.NoFrame)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroll_area.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroll_area.setWidget(self.text_view)
        self.scroll_area.verticalScrollBar().valueChanged.connect(lambda: self.text_view.update())

        self.buttons = {name: _button(commands[f"player.{name}"], _ICONS[name]) for name in _ICONS}
        self.buttons["reset"].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        commands["player.reset"].setIconText("Restore")
        self.slide_button = QToolButton(autoRaise=True)
        self.slide_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        with_tip(self.slide_button, "Go to section", "Go to a section")
        footer = in_row(*self.buttons.values())
        footer.insertWidget(2, self.slide_button)
        footer.addStretch()
        footer.setContentsMargins(8, 0, 8, 0)
        footer.setSpacing(2)
        layout = in_column(self, self.scroll_area, self.reply, footer)
        layout.setContentsMargins(0, 0, 1, 6)
        layout.setSpacing(0)
        layout.setStretch(0, 1)
        self.dock_content = QWidget()
        """The dock's widget, which holds the panel while it is beside the picture."""
        self._dock_layout = in_column(self.dock_content, self)
        document.appearance.changed.connect(self.lay_out)
        for watched in (plot, self.scroll_area):
            watched.installEventFilter(self)

    @property
    def type_size(self) -> int:
        """The size of the lesson's type, in pixels."""
        window, across = self.window(), self.width() / text_column.EMS_ACROSS
        if self._layout != "beside":
            across = window.width() / _EMS_ACROSS_WINDOW
        return max(12, int(min(across, window.height() / _EMS_DOWN_WINDOW)))

    def set_slide_layout(self, layout: str) -> None:
        """For "text" the panel covers the plot, and for "picture" only its buttons lie over it."""
        if layout != self._layout:
            self._layout = layout
            self.scroll_area.setVisible(layout != "picture")
            if layout == "beside":
                self._dock_layout.addWidget(self)
            else:
                place_over_plot(self, self._plot)
            self.show()
            self._fit_to_plot()

    def show_controls(self, lesson: Lesson, index: int) -> None:
        """Show a slide's controls. Its text follows, when its values are known."""
        self._lesson, self._index = lesson, index
        self._last_layout, self._tightness = None, 0
        self.slide_button.setText(f"Slide {lesson.slide_number(index)}")
        self.slide_button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Slide 00.00 "))
        self.reply.show_slide(lesson.slides[index], lesson.is_answer(index))
        self.text_view.check_choice(None)
        self._fit_to_plot()
        self.update()

    def lay_out(self) -> None:
        """Show the section's text so far, and under it any feedback."""
        if not (self._lesson and (texts := self._live_text.texts)):
            return
        style = TextStyle(self.document.appearance.theme, self.type_size, self._lesson)
        title = self._lesson.section_title(self._index)
        items = section_items(title, texts, self._numbers_action.isChecked())
        remarks = list(self.reply.feedback_items(texts[-1]))
        area, size = self.scroll_area.size(), style.size
        if (state := (items, remarks, style, area)) == self._last_layout:
            return
        bar = self.scroll_area.verticalScrollBar()
        at_end = self._last_layout is None or bar.value() == bar.maximum()
        self._last_layout = state
        stale = any(item.dimmed for item in items) and not self.document.solver.busy
        self._style_controls(round(size), stale)
        spare = _FEEDBACK_ROOM * size if texts[-1].question else 0
        box = QRectF(0, 0, area.width(), area.height() - spare) - MARGINS * size
        column = TextColumn(items, style, box, self._tightness)
        self._tightness, least = column.tightness, column.bottom + spare
        errors = [TextItem(ItemRole.WRONG, escape_markdown(error)) for error in column.errors]
        column.add(*remarks, *errors)
        height = max(least, column.bottom) + 2  # an item's frame lies astride its edge
        if stale and column.bottom + _STALE_ROOM * size <= max(height, area.height()):
            column.add(TextItem(ItemRole.ASIDE, _STALE_HINT, is_past=True))
        self.text_view.resize(area.width(), round(max(height, area.height())))
        self.text_view.show_column(column)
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

    def _fit_to_plot(self) -> None:
        if self._layout != "beside":
            box = self._plot.rect()
            if self._layout == "picture":
                box.setTop(box.height() - self.sizeHint().height())
                box.setWidth(self.sizeHint().width())
            self.setGeometry(box)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self._plot:
            self._fit_to_plot()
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
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    action.setIcon(icon(picture))
    action.setIconVisibleInMenu(False)
    button.setDefaultAction(action)
    button.setAccessibleName(action.text().replace("&", ""))
    return button
