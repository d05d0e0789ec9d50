"""The band above the plot that shows a step. Every text in it is plain."""

import re
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QFont, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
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

from marginlab.gui.look.typeset import Formula, formula_svg
from marginlab.gui.look.widgets import described, plain_label
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import Lesson

_TWO_COLUMNS = 78  # digits of width
_MOST_HEIGHT = 0.52  # of the window; a longer step scrolls
_MOST_NESTED = 5  # each level of brackets doubles the time to typeset


def _unbroken(text: str) -> str:
    """With no-break spaces in “w = 0”, “(1, −1)” and “point 3”."""
    inside = (
        r"(?<=[=<>≤≥+−]) | (?=[=<>≤≥+−] |[+−]\d)|(?<=\d,) (?=\d[^ ()]*[,)])|(?<=[Pp]oint) (?=\d)"
    )
    return re.sub(inside, "\xa0", text)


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
        self.ask.setText(_unbroken(ask))
        self.answer.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.answer.setForegroundRole(QPalette.ColorRole.Link)
        self.button = QToolButton()
        self.button.setCheckable(True)
        self.button.setText("Answer")
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tip = "Work out the answer from the scene as it is now (A)"
        described(self.button, "Reveal the answer", tip)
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
        for button in self.buttons.values():
            head.addWidget(button)
        # The arrows come first: the band's right edge moves as each step chooses its panels.
        head.insertWidget(2, self.counter)
        head.insertSpacing(3, 8)
        head.insertWidget(4, self.title, 1)
        self._columns = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._column(self.text, self.formula, self.untypeset)
        self._doing = self._column(self.task)
        content = QWidget()
        whole = QVBoxLayout(content)
        whole.setContentsMargins(12, 2, 8, 6)
        whole.setSpacing(2)
        whole.addLayout(head)
        whole.addLayout(self._columns)
        whole.addStretch(1)
        self.setWidget(content)
        self._content, self._width = content, 0
        self._growing = QTimer(self, singleShot=True, interval=50)
        self._growing.timeout.connect(self._grow)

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
            label.setText(_unbroken(text))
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
        for coming in lesson.steps[index + 1 : index + 2]:  # typeset it while this one is read
            QTimer.singleShot(400, self, partial(formula_complaint, coming.formula))
        self._fit()

    def show_answers(self, rows: list[QuestionRow], texts: list[str]) -> None:
        for row, text in zip(rows, texts, strict=True):
            row.answer.setText(text)
        self._growing.start()

    def _grow(self) -> None:
        """A long answer needs another line, but the plot must not move under a drag."""
        if QApplication.mouseButtons():
            self._growing.start()
        else:
            self._fit(self.height())

    def _fit(self, least: int = 0) -> None:
        """A dock ignores height-for-width."""
        wide = self.width() >= _TWO_COLUMNS * self.fontMetrics().horizontalAdvance("0")
        way, bar = QBoxLayout.Direction, Qt.ScrollBarPolicy
        self._columns.setDirection(way.LeftToRight if wide else way.TopToBottom)
        self._columns.setSpacing(20 if wide else 4)
        self._columns.setStretch(0, 4 * wide)
        self._columns.setStretch(1, 3 * wide)
        for layout in reversed(self._content.findChildren(QBoxLayout)):
            layout.invalidate()
            layout.activate()
        needed = max(least, self._content.heightForWidth(self.width()))
        most = round(_MOST_HEIGHT * self.window().height())
        self.setVerticalScrollBarPolicy(
            bar.ScrollBarAlwaysOn if needed > most else bar.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(needed, most))

    def minimumSizeHint(self) -> QSize:
        return QSize(260, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._width:
            self._width = self.width()
            self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._fit()


def formula_complaint(latex: str) -> str:
    """Why it cannot be typeset; empty if it can."""
    brackets = re.findall(r"(\{|\\left\b)|\}|\\right\b", latex)
    if max(accumulate(1 if opens else -1 for opens in brackets), default=0) > _MOST_NESTED:
        return f"The formula “{latex}” nests more than {_MOST_NESTED} brackets deep."
    try:
        if latex:
            formula_svg(latex, QApplication.palette().windowText().color().name())  # as it is drawn
    except InputError as error:
        return str(error)
    return ""
