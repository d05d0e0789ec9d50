"""Reads a data file (or pasted text) into points, and gathers what the import dialog previews. It
imports no Qt, so that a background process can start on it quickly."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from marginlab.solver import InputError
from marginlab.solver.files.atomic import file_stamp
from marginlab.solver.files.column_roles import is_continuous
from marginlab.solver.files.import_source import ImportSource
from marginlab.solver.files.importing import AmbiguousImport, ImportChoice, ImportResult
from marginlab.solver.files.raw_table import AmbiguousFile, RawColumn, RawTable
from marginlab.solver.scene.scene import Scene

_MAX_BYTES_ON_GUI_THREAD = 30_000
_MAX_CLASSES_LISTED = 1_000
_PREVIEW_ROWS = 20


@dataclass(frozen=True)
class ImportAttempt:
    """The result of reading a table with given choices, and what the import dialog shows of it."""

    source: ImportSource
    choice: ImportChoice
    imported: ImportResult | None
    error: str
    """Why nothing was imported, or else empty."""
    question: str
    """What the user must decide. The choice then holds a suggested answer."""
    head: RawTable
    """The table's first rows, with its sheet and encoding."""
    classes: list[str]
    has_continuous_label: bool

    @property
    def scene(self) -> Scene:
        if not self.imported:
            raise InputError(self.error)
        return self.imported.scene

    @property
    def report(self) -> str:
        """Which columns were used, which class is +1, and which rows were skipped."""
        imported = self.imported
        return " ".join([imported.summary, *imported.warnings]) if imported else self.error


def source_title(source: ImportSource) -> str:
    return source.content.name if isinstance(source.content, Path) else "Pasted cells"


def is_quick_to_read(*contents: Path | str) -> bool:
    """Whether these files or texts are small enough to read without freezing the window."""
    try:
        sizes = [len(each) if isinstance(each, str) else each.stat().st_size for each in contents]
    except OSError:  # reporting the error is quick too
        return True
    return max(sizes) <= _MAX_BYTES_ON_GUI_THREAD


def attempt_import(source: ImportSource, choice: ImportChoice) -> ImportAttempt:
    """Import the table. Each question gets its suggested answer, so that there is a preview."""
    questions: list[InputError] = []
    try:
        table = _read_table(source, choice)
    except AmbiguousFile as question:
        questions.append(question)
        table = _read_table(source := replace(source, **question.suggestion), choice)
    imported, failure = None, ""
    while not (imported or failure):
        try:
            imported = source.import_table(table, choice)
            choice = replace(imported.choice, threshold=choice.threshold)  # “median” stays so
        except InputError as error:
            if isinstance(error, AmbiguousImport) and error.suggestion != choice:
                questions.append(error)
                choice = error.suggestion
            else:
                failure = str(error)
    classes, continuous = [], False
    if isinstance(choice.label, int):
        label = table.columns[choice.label - 1]
        classes = label.categories.names[:_MAX_CLASSES_LISTED] if choice.task.has_classes else []
        continuous = is_continuous(label)
    asked, head = " ".join(map(str, questions)), _head(table)
    return ImportAttempt(source, choice, imported, failure, asked, head, classes, continuous)


def _head(table: RawTable) -> RawTable:
    columns = [RawColumn(each.name, each.cells[:_PREVIEW_ROWS]) for each in table.columns]
    lines = table.line_numbers[:_PREVIEW_ROWS]
    return RawTable(columns, lines, encoding=table.encoding, sheet=table.sheet, sheets=table.sheets)


def _read_table(source: ImportSource, choice: ImportChoice) -> RawTable:
    return _cached_table(source, not choice.task.has_labels, tuple(map(file_stamp, source.files)))


@lru_cache(maxsize=1)
def _cached_table(source: ImportSource, unlabelled: bool, stamps: tuple[str, ...]) -> RawTable:
    """Read the table, and cache it in this process: sending every cell would freeze the window. The
    `stamps` make a file that has changed be read again."""
    return source.read_table(unlabelled)
