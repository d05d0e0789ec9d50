"""The band above the plot that shows a step. Every text in it is plain."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QFont, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from solver import InputError
from solver.lessons.lesson import Lesson

from ..typeset import Formula, formula_svg
from ..widgets import described, plain_label

_TWO_COLUMNS = 78  # digits of width
_MOST_HEIGHT = 0.52  # of the window; a longer step scrolls


def _label(name: str, bold: bool = False) -> QLabel:
    label = plain_label(wrap=True)
    label.setAccessibleName(name)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    label.setMinimumWidth(1)  # a long word must not widen the band
    if bold:
        font = QFont()
        font.setBold(True)
        label.setFont(font)
    return label


def _button(symbol: str, action: QAction) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setText(symbol)
    described(button, action.text().replace("&", ""), action.toolTip())
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(action.trigger)
    return button


class QuestionRow(QWidget):
    """A question above its answer, whose line is kept free so that revealing moves nothing."""

    toggled = Signal()

    def __init__(self, ask: str) -> None:
        super().__init__()
        self.ask, self.answer = _label("Question"), _label("Answer", bold=True)
        self.ask.setText(ask)
        self.answer.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.answer.setForegroundRole(QPalette.ColorRole.Link)
        self.button = QToolButton()
        self.button.setCheckable(True)
        self.button.setText("Reveal")
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        described(self.button, "Reveal", "Work out the answer from the scene as it is now (A)")
        self.button.toggled.connect(self.toggled)
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        row.setSpacing(8)
        row.addWidget(self.button)
        row.addWidget(self.answer, 1)
        column.addWidget(self.ask)
        column.addLayout(row)


class LessonPanel(QScrollArea):
    revealed = Signal()
    """A question was opened or closed."""

    def __init__(self, actions: dict[str, QAction], steps: QMenu) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Lesson")
        self.title, self.text = _label("Step title", bold=True), _label("Step text")
        self.title.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.formula, self.untypeset = Formula(), _label("Formula")
        self.task = _label("Try this")
        self.task.setForegroundRole(QPalette.ColorRole.Link)
        self.questions: list[QuestionRow] = []
        self.buttons = {symbol: _button(symbol, action) for symbol, action in actions.items()}
        self.counter = QToolButton(autoRaise=True)
        described(self.counter, "Go to step", "Go to another step")
        self.counter.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.counter.clicked.connect(
            lambda: steps.popup(self.counter.mapToGlobal(self.counter.rect().bottomLeft()))
        )

        head = QHBoxLayout()
        head.setSpacing(0)
        head.addWidget(self.title, 1)
        for button in self.buttons.values():
            head.addWidget(button)
        head.insertWidget(2, self.counter)
        self._columns = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._telling = self._column(self.text, self.formula, self.untypeset)
        self._doing = self._column(self.task)
        content = QWidget()
        whole = QVBoxLayout(content)
        whole.setContentsMargins(12, 2, 8, 6)
        whole.setSpacing(2)
        whole.addLayout(head)
        whole.addLayout(self._columns)
        whole.addStretch(1)
        self.setWidget(content)
        self._content = content

    def _column(self, *widgets: QWidget) -> QVBoxLayout:
        holder = QWidget()
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        column = QVBoxLayout(holder)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for widget in widgets:
            column.addWidget(widget)
        column.addStretch()
        self._columns.addWidget(holder)
        return column

    def show_step(self, lesson: Lesson, index: int) -> None:
        step = lesson.steps[index]
        self.title.setText(step.title)
        self.counter.setText(f"{index + 1}/{len(lesson.steps)}")
        complaint = formula_complaint(step.formula)
        self.formula.set_latex("" if complaint else step.formula)
        task = step.task and f"Try: {step.task}"
        for label, text in ((self.text, step.text), (self.untypeset, complaint), (self.task, task)):
            label.setText(text)
            label.setVisible(bool(text))
        for row in self.questions:
            self._doing.removeWidget(row)
            row.hide()
            row.deleteLater()
        self.questions = [QuestionRow(question.ask) for question in step.questions]
        for place, row in enumerate(self.questions, 1):
            row.toggled.connect(self.revealed)
            self._doing.insertWidget(place, row)
            row.show()
        self.verticalScrollBar().setValue(0)
        self.fit()

    def fit(self) -> None:
        """A dock ignores height-for-width. A live answer never calls this: the plot would jump."""
        wide = self.width() >= _TWO_COLUMNS * self.fontMetrics().horizontalAdvance("0")
        way = QBoxLayout.Direction
        self._columns.setDirection(way.LeftToRight if wide else way.TopToBottom)
        self._columns.setSpacing(20 if wide else 4)
        self._columns.setStretch(0, 3 * wide)
        self._columns.setStretch(1, 2 * wide)
        for layout in (self._telling, self._doing):
            layout.activate()
        needed = self._content.heightForWidth(self.width())
        self.setFixedHeight(min(needed, round(_MOST_HEIGHT * self.window().height())))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self.fit()


def formula_complaint(latex: str) -> str:
    """Why it cannot be typeset; empty if it can."""
    try:
        if latex:
            formula_svg(latex, "black")
    except InputError as error:
        return str(error)
    return ""
