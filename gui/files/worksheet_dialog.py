"""The dialog in which a teacher generates homework worksheets: a different exercise for each
student, with an answer key."""

from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from marginlab.gui.desktop.dialogs import Form
from marginlab.solver import InputError
from marginlab.solver.files.atomic import file_stamp
from marginlab.solver.homework import printout_files
from marginlab.solver.homework.exercises import EXERCISE_KINDS
from marginlab.solver.homework.marking_files import read_roster
from marginlab.solver.homework.worksheets import MAX_VARIANTS, Student, WorksheetPlan

from .dialog_widgets import FileField
from .file_writer import FileWriter
from .homework_pdf import has_font, printout_pdf

_FORMATS = {"PDF": ".pdf", "LaTeX": ".tex", "Moodle XML": ".xml", "JSON": ".json"}


class WorksheetForm(Form):
    """The worksheet options. Numbers are text fields: a spin box drops out-of-range digits."""

    def __init__(self, writer: FileWriter) -> None:
        super().__init__(writer.window, "Worksheets")
        self._writer = writer
        kinds = {kind.title: name for name, kind in EXERCISE_KINDS.items()}
        self._kind = self.add_choice("&Kind", kinds, "The kind of exercise")
        self._roster = FileField("Roster file", "Optional: a table with id and name")
        self.add("&Roster", self._roster, "One variant for each student, with their ID and name")
        tip = f"How many different exercises, up to {MAX_VARIANTS:,}"
        self._variants = self.add_text("&Variants", tip, "1")
        self._points = self.add_text("&Points", "The number of points in every variant")
        self._support = self.add_text("S&upport vectors", "The number of them in every variant")
        tip = "The same seed gives the same exercises on every machine"
        self._seed = self.add_text("&Seed", tip, "0")
        tip = "Sheets to print or edit, or questions for a Moodle quiz"
        self._format = self.add_choice("&Format", _FORMATS, tip)
        tip = "About three pages for each variant"
        self._workings = self.add("&Workings in the key", QCheckBox(), tip)
        self._wants_workings: bool | None = None
        """None until the user chooses, so that the number of variants decides."""
        self._workings.clicked.connect(lambda on: setattr(self, "_wants_workings", on))
        self.set_validator(self._update_plan, self._roster.changed, self._workings.clicked)
        self.setMinimumWidth(480)
        writer.worker.start_process()
        self.open_then(self._export)

    def _update_plan(self) -> str:
        """Read the `WorksheetPlan` from the fields, update the others, and return any warnings."""
        kind, extension = self._kind.value, self._format.value
        self._variants.setEnabled(self._roster.path is None)
        self._workings.setEnabled(extension in printout_files.PRINT_FORMATS)
        students = _cached_roster(path, file_stamp(path)) if (path := self._roster.path) else []
        if students:
            self._variants.setText(str(len(students)))
        sizes = (self._points, self._support)
        default_sizes = WorksheetPlan(kind, roster=students).sizes
        for line, default in zip(sizes, default_sizes, strict=True):
            line.setPlaceholderText("Varies" if default is None else str(default))
        variants, seed, points, support = map(_parse_integer, (self._variants, self._seed, *sizes))
        self._plan = WorksheetPlan(
            kind, variants or 0, seed or 0, students, points, support, self._wants_workings
        )
        self._workings.setChecked(self._plan.has_workings)
        return " ".join(printout_files.omission_warnings(self._plan, extension, has_font))

    def _export(self) -> None:
        name = Path(f"worksheet{self._format.value}")
        job = partial(printout_files.worksheet_files, self._plan, name, printout_pdf)
        self._writer.export(name, job, [self._roster.path], extra_paths=printout_files.key_paths)


@lru_cache(maxsize=1)
def _cached_roster(path: Path, stamp: str) -> list[Student]:
    """Returns the students in this file. The `stamp` makes a changed file be read again."""
    return read_roster(path)


def _parse_integer(line: QLineEdit) -> int | None:
    try:
        return int(line.text()) if line.text().strip() else None
    except ValueError:
        raise InputError(f"{line.accessibleName()} must be a whole number.") from None
