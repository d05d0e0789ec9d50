"""The dialog that sets a class's homework."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from marginlab.gui.desktop.dialogs import Form, ask_to_write
from marginlab.gui.look.widgets import LineEdit, plain_label
from marginlab.solver import InputError
from marginlab.solver.files.overwriting import check_outputs
from marginlab.solver.homework.class_lists import read_roster
from marginlab.solver.homework.exercises import EXERCISE_KINDS
from marginlab.solver.homework.paper_files import (
    PAPER_FORMATS,
    key_paths,
    remarks_on,
    worksheet_files,
    write_files,
)
from marginlab.solver.homework.worksheets import MAX_VARIANTS, Student, WorksheetPlan

from .marking import FileField
from .papers import has_font, paper_pdf
from .writing import Writing

_FORMATS = {".pdf": "PDF", ".tex": "LaTeX", ".xml": "Moodle XML", ".json": "JSON"}


class WorksheetForm(Form):
    """Numbers are typed as text, because a spin box drops a digit that is out of its range."""

    def __init__(self, parent: QWidget, writing: Writing) -> None:
        super().__init__(parent, "Worksheets")
        self._window, self._writing, self._plan = parent, writing, WorksheetPlan()
        self._students: list[Student] = []
        self._roster_error = ""
        self._wants_workings: bool | None = None
        self._kind, self._format, self._workings = QComboBox(), QComboBox(), QCheckBox()
        for name, kind in EXERCISE_KINDS.items():
            self._kind.addItem(kind.title, name)
        for extension, title in _FORMATS.items():
            self._format.addItem(title, extension)
        self._roster = FileField("Roster", "Optional: a table with id and name")
        self._variants, self._points, self._support, self._seed = (
            LineEdit("1"),
            LineEdit(),
            LineEdit(),
            LineEdit("0"),
        )
        self._reason = plain_label(wrap=True)
        self._reason.setAccessibleName("Why it cannot be made")
        self.add("&Kind", self._kind, "The kind of exercise")
        self.add("&Roster", self._roster, "One variant for each student, with their ID and name")
        self.add(
            "&Variants", self._variants, f"How many different exercises, up to {MAX_VARIANTS:,}"
        )
        self.add("&Points", self._points, "The number of points in every variant")
        self.add("S&upport vectors", self._support, "The number of them in every variant")
        self.add("&Seed", self._seed, "The same seed gives the same exercises on every machine")
        self.add("&Format", self._format, "Sheets to print or edit, or questions for a Moodle quiz")
        self.add("&Workings in the key", self._workings, "About three pages for each variant")
        self.rows.addRow(self._reason)
        self.setMinimumWidth(480)
        for line in (self._variants, self._points, self._support, self._seed):
            line.textChanged.connect(self._follow)
        for box in (self._kind, self._format):
            box.currentIndexChanged.connect(self._follow)
        self._workings.clicked.connect(self._choose_workings)
        self._roster.changed.connect(self._read_roster)
        self._follow()
        writing.worker.warm_up()
        self.ask(self._ask_where)

    def _read_roster(self) -> None:
        self._students, self._roster_error = [], ""
        try:
            if path := self._roster.path:
                self._students = read_roster(path)
                self._variants.setText(str(len(self._students)))
        except InputError as error:
            self._roster_error = str(error)
        self._follow()

    def _choose_workings(self, on: bool) -> None:
        self._wants_workings = on
        self._follow()

    def _follow(self) -> None:
        """Read the plan from the fields, or say what stands in its way."""
        kind = self._kind.currentData()
        usual = WorksheetPlan(kind, roster=self._students).sizes
        for line, number in zip((self._points, self._support), usual, strict=True):
            line.setPlaceholderText("Varies" if number is None else str(number))
        self._variants.setEnabled(not self._students)
        self._workings.setEnabled(self._format.currentData() in PAPER_FORMATS)
        reason, remarks = self._roster_error, []
        try:
            variants, seed, points, support = map(
                _whole, (self._variants, self._seed, self._points, self._support)
            )
            self._plan = WorksheetPlan(
                kind,
                variants or 0,
                seed or 0,
                self._students,
                points,
                support,
                self._wants_workings,
            )
            self._workings.setChecked(self._plan.has_workings)
            remarks = remarks_on(self._plan, self._format.currentData(), has_font)
        except InputError as error:
            reason = reason or str(error)
        self._reason.setText(reason or " ".join(remarks))
        self.ok.setEnabled(not reason)
        if self.isVisible():  # the sentences may need more lines
            self.rows.invalidate()
            self.resize(self.width(), self.heightForWidth(self.width()))

    def accept(self) -> None:
        self._read_roster()  # its path may have been typed without leaving the field
        if self.ok.isEnabled():
            super().accept()

    def _ask_where(self) -> None:
        export = partial(_export, self._window, self._writing, self._plan, self._roster.path)
        name = Path(f"worksheet{self._format.currentData()}")
        ask_to_write(self._window, "Worksheets", name, [name.suffix], export)


def _whole(line: LineEdit) -> int | None:
    try:
        return int(line.text()) if line.text().strip() else None
    except ValueError:
        raise InputError(f"{line.accessibleName()} must be a whole number.") from None


def _export(
    window: QWidget, writing: Writing, plan: WorksheetPlan, roster: Path | None, path: Path
) -> None:
    document = writing.document

    def write(files: dict[Path, bytes]) -> None:
        text = f"Exported {', '.join(each.name for each in files)}."
        writing.start(partial(write_files, files), path, True, lambda _: document.tell(text))

    try:
        check_outputs(path, [roster, *document.origin.inputs], key_paths(path))
    except InputError as error:
        document.complain(str(error))
    else:
        job = partial(worksheet_files, plan, path, paper_pdf)
        writing.with_progress(window, f"Exporting {path.name}", job, write)
