"""The views in which a student types α, the hyperplane and the margin, to have them checked."""

import random
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QGridLayout, QPushButton

from marginlab.gui.look.widgets import LineEdit, SegmentedButtons, plain_label, with_tip
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, show, show_sum, subscript
from marginlab.solver.checking.answer_parts import ALPHA, HYPERPLANE, MARGIN, mark_parts
from marginlab.solver.checking.typed_points import with_typed_points
from marginlab.solver.checking.verdict import BoundaryVerdict, Verdict
from marginlab.solver.homework.exercises import EXERCISE_KINDS
from marginlab.solver.homework.worksheets import exercise_statement, practice_scene
from marginlab.solver.scene import parts
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.study_settings import StudySettings

from .controls import button, command_button, in_column, in_row, note_label
from .result_view import MAX_ON_GUI_THREAD, why_no_optimum
from .study_view import StudyView
from .text_table import TextLine, TextTable, heading, rows_to_list

_REVEAL = "Reveal the answer"
_INVITATION = "New exercise gives a few points to solve by hand, with the answer hidden."
_INSTRUCTION = "The answer shows once every part below is right."
_FIELDS = {
    ALPHA: ("α", "One for each point, in order: fractions, roots or rounded decimals"),
    HYPERPLANE: ("w, b", "w and then b, or f(x) as a formula, such as x1 - x2 - 1"),
    MARGIN: ("Margin", "1/‖w‖, such as sqrt(2)/2 or 0.707"),
}


def is_any_value_hidden(document: Document) -> bool:
    """Whether any of the answer's values is hidden."""
    return document.frame().hides_optimum or not document.scene.display.shows(*parts.VALUE_PARTS)


def reveal_answer(document: Document) -> None:
    def change(scene: Scene) -> Scene:
        return scene.with_revealed(*parts.ANSWER_PARTS).but(revealed=True)

    document.edit(_REVEAL, change)


def numbering_warning(document: Document) -> str:
    """A warning if the problem numbers its points differently from the table; or else empty."""
    rows = document.scene.training.rows
    if not len(rows) or rows[-1] == len(rows) - 1:
        return ""
    return "Here only the points that train are counted, so their numbers are not the table's."


class PointsField(LineEdit):
    """A text field in which a homework's points are typed, to replace the scene's."""

    def __init__(self, view: StudyView) -> None:
        super().__init__()
        self.document = view.document
        tip = "Each point's coordinates, then its class or target. Press Enter."
        with_tip(self, "Points", tip)
        self.returnPressed.connect(self._open)
        view.control_updates.append(self._show_example)

    def _show_example(self) -> None:
        regression = self.document.scene.data.task.has_targets
        example = "(0, 1), (2, 3.5)" if regression else "(1, 1, +), (2, 0, −)"
        self.setPlaceholderText(f"Other points, such as {example}")

    def _open(self) -> None:
        try:
            scene = with_typed_points(self.document.scene, self.text())
        except InputError as error:
            self.document.show_error(str(error))
        else:
            self.clear()
            self.document.open(scene.but(study=StudySettings()), "Typed points", saved=False)


class AnswerForm(StudyView):
    """A field for each part of an answer, and under it the verdict on just what was typed."""

    all_right = Signal()

    def __init__(self, document: Document, *buttons: QPushButton) -> None:
        super().__init__(document)
        self.fields = {name: LineEdit() for name in _FIELDS}
        self.remarks = {name: plain_label(wrap=True) for name in _FIELDS}
        self._labels = {name: plain_label(label) for name, (label, _) in _FIELDS.items()}
        self.verdicts: dict[str, Verdict] = {}
        self._last_checked, self._check_requested = ALPHA, False
        self.runner.done.connect(self._show_verdicts)
        self.runner.failed.connect(lambda error: self._show_verdicts({}, str(error)))
        grid = QGridLayout()
        for place, (name, (label, tip)) in enumerate(_FIELDS.items()):
            field = self.fields[name]
            with_tip(field, f"Your {label}", tip)
            field.returnPressed.connect(partial(self._check, name))
            field.textEdited.connect(partial(self._on_typed, name))
            self.remarks[name].setAccessibleName(f"Verdict on {label}")
            grid.addWidget(self._labels[name], 2 * place, 0)
            grid.addWidget(field, 2 * place, 1)
            grid.addWidget(self.remarks[name], 2 * place + 1, 1)
        self.check = button("Check", "Judge what is typed; Enter does the same", self._check)
        self.reveal_button = button(_REVEAL, "Hide or show the optimum", self._toggle_answer)
        row = in_row(self.check, self.reveal_button, *buttons)
        self.note = note_label()
        self.sheet = TextTable(document, "Your answer", "What your answer gives at each point")
        in_column(self, grid, row, self.note, self.sheet).addStretch()

    def refresh(self) -> None:
        document, scene = self.document, self.scene
        typed = self.settings.answer
        given = {name: getattr(typed, name) for name in self._parts if name in typed.checked}
        for name, field in self.fields.items():
            if field.text() != getattr(typed, name):
                field.setText(getattr(typed, name))
        self.reveal_button.setText(_REVEAL if is_any_value_hidden(document) else "Hide the answer")
        self.reveal_button.setAccessibleName(self.reveal_button.text())
        linear, n = scene.model.kernel.is_linear, len(scene.training.y)
        hint = f"{counted(n, 'number')}, with commas between"
        self.fields[ALPHA].setPlaceholderText(f"α − α*: {hint}" if self._is_regression else hint)
        for widget in (self._labels[MARGIN], self.fields[MARGIN]):
            widget.setVisible(not self._is_regression)
        hint = "w₁, w₂, …, b; or f(x)" if linear else "f(x), or w, b"
        self.fields[HYPERPLANE].setPlaceholderText(hint)
        self.fields[MARGIN].setPlaceholderText("1/‖w‖")
        self.runner.cancel()
        solution = document.solution
        if solution is None or not (solution.optimum or solution.hull_overlap):
            self._show_verdicts({}, why_no_optimum(document))
        else:
            self.runner.start(partial(mark_parts, solution, given), n <= MAX_ON_GUI_THREAD)
            if self.runner.busy:
                self._show_verdicts({}, "Checking…" if given else "")

    @property
    def _is_regression(self) -> bool:
        return self.scene.data.task.has_targets

    @property
    def _parts(self) -> list[str]:
        """The parts that this kind of SVM has."""
        return [ALPHA, HYPERPLANE] if self._is_regression else list(_FIELDS)

    def refresh_selection(self) -> None:
        self._list_points()

    def _check(self, name: str | None = None) -> None:
        self._last_checked, self._check_requested = name or self._last_checked, True
        filled = frozenset(part for part, field in self.fields.items() if field.text())
        if filled == self.settings.answer.checked:
            self.refresh()
        else:
            checked = replace(self.settings.answer, checked=filled)
            self.edit_settings("Type an answer", self, answer=checked)

    def _on_typed(self, name: str, text: str) -> None:
        """Store a part's text and drop its verdict, which was for the earlier text."""
        typed = self.settings.answer
        typed = replace(typed, checked=typed.checked - {name}, **{name: text})
        self.edit_settings("Type an answer", self, answer=typed)

    def _toggle_answer(self) -> None:
        if is_any_value_hidden(self.document):
            reveal_answer(self.document)
        else:
            display = self.scene.with_hidden(*parts.ANSWER_PARTS).display
            self.edit_scene("Hide the answer", display=display)

    def _show_verdicts(self, verdicts: dict[str, Verdict], reason: str = "") -> None:
        self.verdicts, theme = verdicts, self.theme
        for name, label in self.remarks.items():
            label.setVisible(name in verdicts)
            label.setText(verdicts[name].summary if name in verdicts else "")
            palette = label.palette()
            colour = theme.good if name in verdicts and verdicts[name].is_optimal else theme.bad
            palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
            label.setPalette(palette)
        self.note.setText(reason or numbering_warning(self.document))
        self.note.setVisible(bool(self.note.text()))
        self._list_points()
        name, verdict = self._drawn_verdict()
        source = f"from your {_FIELDS[name][0]}"
        self.show_sketch(Sketch(verdict.boundary, source, verdict.points) if verdict else None)
        if verdicts and self._check_requested:
            self._check_requested = False
            if sum(each.is_optimal for each in verdicts.values()) == len(self._parts):
                self.all_right.emit()

    def _drawn_verdict(self) -> tuple[str, BoundaryVerdict | None]:
        """The answer that is drawn: the last one that was checked, and has a boundary."""
        for name in (self._last_checked, ALPHA, HYPERPLANE):
            if isinstance(verdict := self.verdicts.get(name), BoundaryVerdict):
                return name, verdict
        return ALPHA, None

    def _list_points(self) -> None:
        name, verdict = self._drawn_verdict()
        self.sheet.setVisible(verdict is not None)
        if verdict is None:
            return
        fractions, f, scores = bool(self.fractions), verdict.boundary, verdict.scores
        gives = f"b = {show(f.b, fractions)}"
        if f.kernel.is_linear and f.weights is not None and len(f.weights) <= 4:
            terms = [(w, f"x{subscript(j)}") for j, w in enumerate(f.weights.tolist(), 1)]
            gives = f"f(x) = {show_sum([*terms, (f.b, '')], fractions)}"
        objective = f"{'D' if name == ALPHA else 'P'} = {show(verdict.objective, fractions)}"
        columns = ("t − f(x)", "ξ + ξ*") if self._is_regression else ("y·f(x)", "ξ")
        lines = [
            TextLine([f"Your {_FIELDS[name][0]} gives {gives}"]),
            TextLine([f"Its objective is {objective}"]),
            heading("point", "f(x)", *columns),
        ]
        wanted = np.append(self.selected, verdict.points).astype(np.intp)
        points, rest = rows_to_list(np.arange(len(scores.f)), wanted)
        second = self.scene.training.y - scores.f if self._is_regression else scores.margins
        for n in points:
            cells = [str(n + 1), *map(self.cell_text, (scores.f[n], second[n], scores.xi[n]))]
            lines.append(TextLine(cells, self.data_rows(n), n in verdict.points, is_mistake=True))
        self.sheet.show_lines(lines + rest)


class CheckView(StudyView):
    def build(self) -> None:
        self.form = AnswerForm(self.document)
        words = "Every optimal answer passes, also when rounded to two significant digits."
        self.points = PointsField(self)
        in_column(self, self.points, note_label(words), self.form)


class PracticeView(StudyView):
    """An exercise. Its answer stays hidden until the student has it right, or asks."""

    def build(self) -> None:
        self._kind, self._title = next(iter(EXERCISE_KINDS)), ""
        self._exercise: Scene | None = None
        self._opened_titles: set[str] = set()
        texts = {name: (kind.short_title, kind.title) for name, kind in EXERCISE_KINDS.items()}
        self.kind = SegmentedButtons(texts)
        self.kind.show_value(self._kind)
        self.kind.chosen.connect(self._new_exercise)
        tip = "Other points, with the answer hidden"
        self.new = button("New exercise", tip, self._new_exercise)
        tip = "Variants to print, with a key"
        self.worksheets = command_button(self, "Worksheets…", tip, "export.paper.worksheets")
        self.words = plain_label(wrap=True)
        self.form = AnswerForm(self.document, self.worksheets)
        self.form.all_right.connect(lambda: reveal_answer(self.document))
        self.runner.done.connect(self._open)
        self.runner.failed.connect(lambda error: self.document.show_error(str(error)))
        in_column(self, in_row(self.kind, self.new, stretch=[1]), self.words, self.form)

    def refresh(self) -> None:
        if self.runner.busy:
            self.words.setText("Making an exercise…")
        elif self._exercise and self.scene.has_same_problems(self._exercise):
            statement = exercise_statement(self._exercise.problem())
            self.words.setText(f"{statement.text} {_INSTRUCTION}")
        elif is_any_value_hidden(self.document):  # as for an exercise that was saved and reopened
            self.words.setText(f"Find the SVM that the side panel describes. {_INSTRUCTION}")
        else:
            self.words.setText(_INVITATION)

    def _new_exercise(self, kind: str | None = None) -> None:
        self._kind, seed = kind or self._kind, random.randrange(1, 10_000)
        self._title = f"Practice: {EXERCISE_KINDS[self._kind].title}, seed {seed}"
        self.runner.start(partial(practice_scene, self._kind, seed))
        self.refresh()

    def _open(self, scene: Scene) -> None:
        was_practice = self.document.origin.title in self._opened_titles
        self._opened_titles.add(self._title)
        unsaved = self.document.history.current.is_unsaved and not was_practice
        self._exercise = scene
        self.document.open(scene.but(hidden=frozenset(map(str, parts.ANSWER_PARTS))), self._title)
        if unsaved:
            self.document.show_notice("Undo brings your own points back.")
