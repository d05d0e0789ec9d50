"""The dialog in which a lecturer writes a step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from marginlab.gui.desktop.dialogs import Form, ask
from marginlab.gui.look.typeset import Formula
from marginlab.gui.look.widgets import described, plain_label
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import MAX_FORMULA, MAX_QUESTIONS, Question, Step
from marginlab.solver.lessons.quantities import QUANTITIES
from marginlab.solver.problem import MAX_POINTS

from .panel import formula_complaint

UNTITLED = "Untitled step"


class QuestionFields(QWidget):
    def __init__(self, question: Question | None) -> None:
        super().__init__()
        self.ask = QLineEdit(question.ask if question else "")
        self.ask.setPlaceholderText("What to ask")
        self.ask.setCursorPosition(0)
        self.answer = QComboBox()
        for name, quantity in QUANTITIES.items():
            self.answer.addItem(quantity.label + " of a point" * quantity.of_point, name)
        self.point = QSpinBox(maximum=MAX_POINTS, prefix="point ")
        self.point.setSpecialValueText("selected")
        self.point.setValue(0 if question is None or question.row is None else question.row + 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for control, name, tip in (
            (self.ask, "Question", "What to ask. An empty question is left out"),
            (self.answer, "Answer", "What the lesson works out from the scene"),
            (self.point, "Point", "The point's number in the table, or whichever is selected"),
        ):
            described(control, name, tip)
            row.addWidget(control, control is self.ask)
        self.answer.currentIndexChanged.connect(
            lambda: self.point.setEnabled(QUANTITIES[self.answer.currentData()].of_point)
        )
        self.answer.setCurrentIndex(self.answer.findData(question.answer if question else "margin"))
        self.point.setEnabled(QUANTITIES[self.answer.currentData()].of_point)

    def question(self) -> Question:
        row = self.point.value() - 1 if self.point.isEnabled() and self.point.value() else None
        return Question(self.ask.text().strip(), self.answer.currentData(), row)


class StepEditor(Form):
    """It stays open, with the reason, until `keep` takes the lesson's title and the step."""

    typed = Signal(str, Step)
    """What it holds so far, so that a crash loses none of it."""

    def __init__(
        self,
        parent: QWidget,
        lesson_title: str,
        shown: Step,
        old: Step | None,
        keep: Callable[[str, Step], None],
    ) -> None:
        """`shown` is the window as it is now, and `old` the step to edit, if there is one."""
        super().__init__(parent, "Edit Step" if old else "Add Step")
        self._shown, self._old, self._keep = shown, old, keep
        step = old or shown
        self.lesson_title, self.title = QLineEdit(lesson_title), QLineEdit(step.title)
        self.text = QPlainTextEdit(step.text, tabChangesFocus=True)
        self.task = QPlainTextEdit(step.task, tabChangesFocus=True)
        self.task.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self.formula = QLineEdit(step.formula, maxLength=MAX_FORMULA)
        self.formula.setPlaceholderText(r"\frac{1}{2} \|w\|^2")
        self.preview, self.complaint = Formula(), plain_label(wrap=True)
        self.complaint.setAccessibleName("Problem")
        self.questions: list[QuestionFields] = []
        self._questions = QVBoxLayout()
        self.more = QPushButton("Add a &Question", autoDefault=False)
        self.more.clicked.connect(lambda: self._add_question(None).ask.setFocus())
        self.recapture = QCheckBox("&Use the scene and the panels as they are now")
        self.recapture.setChecked(old is None)

        for label, control, tip in (
            ("&Lesson", self.lesson_title, "The title of the whole lesson"),
            ("&Step", self.title, "The title of this step"),
            (
                "&Text",
                self.text,
                "A few sentences of plain text. About 300 letters fit a projector",
            ),
            ("&Formula", self.formula, "LaTeX, without dollar signs"),
            ("T&ry", self.task, "One thing to try"),
        ):
            self.add(label, control, tip)
        self.rows.insertRow(4, "", self.preview)
        self.rows.addRow("Questions", self._questions)
        for button, tip in (
            (self.more, "A question whose answer is worked out from the scene"),
            (self.recapture, "Otherwise the step keeps the scene that it had"),
        ):
            described(button, button.text().replace("&", ""), tip)
            self.rows.addRow("", button)
        self.rows.setRowVisible(self.recapture, old is not None)
        self.rows.addRow(self.complaint)

        pause = QTimer(self, singleShot=True, interval=300)  # typesetting would slow the typing
        pause.timeout.connect(self._preview)
        self.formula.textChanged.connect(lambda: pause.start())
        self._preview()
        wanted = self.fontMetrics().horizontalAdvance("0") * 84
        self.text.setMinimumWidth(min(wanted, self.screen().availableSize().width() * 3 // 4))
        self.ask(lambda: None)
        for question in step.questions:
            self._add_question(question)
        self.title.setFocus()
        self.title.selectAll()
        self._at_first = self._entries()
        for field in (self.lesson_title, self.title, self.text, self.task, self.formula):
            field.textChanged.connect(self._report)

    def _add_question(self, question: Question | None) -> QuestionFields:
        fields = QuestionFields(question)
        self._questions.addWidget(fields)
        fields.show()
        before: QWidget = self.questions[-1].point if self.questions else self.task
        for control in (fields.ask, fields.answer, fields.point):
            self.setTabOrder(before, control)
            before = control
        self.questions.append(fields)
        fields.ask.textChanged.connect(self._report)
        self.more.setEnabled(len(self.questions) < MAX_QUESTIONS)
        return fields

    def _preview(self) -> None:
        latex = self.formula.text().strip()
        self.complaint.setText(complaint := formula_complaint(latex))
        self.preview.set_latex("" if complaint else latex)

    def _entries(self) -> tuple[str, str, str, str, str, tuple[Question, ...]]:
        asked = (fields for fields in self.questions if fields.ask.text().strip())
        return (
            self.lesson_title.text().strip(),
            self.title.text().strip(),
            self.text.toPlainText().strip(),
            self.formula.text().strip(),
            self.task.toPlainText().strip(),
            tuple(fields.question() for fields in asked),
        )

    def _written(self, untitled: str = "") -> tuple[str, Step]:
        lesson, title, text, formula, task, questions = self._entries()
        step = replace(
            self._old if self._old and not self.recapture.isChecked() else self._shown,
            title=title or untitled,
            text=text,
            formula=formula,
            task=task,
            questions=questions,
        )
        return lesson, step

    def _report(self) -> None:
        with suppress(InputError):  # the last report stands
            self.typed.emit(*self._written(UNTITLED))

    def accept(self) -> None:
        self._preview()
        if self.complaint.text():
            return
        try:
            self._keep(*self._written())
        except InputError as error:
            self.complaint.setText(f"⚠ {error}")
        else:
            super().accept()

    def reject(self) -> None:
        """Esc, Cancel and the title bar's button all come here."""
        with suppress(InputError):
            if self._entries() == self._at_first:
                super().reject()
                return
        answers = {"&Keep It": self.accept, "&Discard": super().reject}
        ask(self, "Unsaved Step", "Keep what you typed for this step?", answers)
