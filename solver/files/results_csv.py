"""Writes the table of points and their results (α, ξ and so on) as CSV or for the clipboard. It
also recognises such a table on import, so that the results are not taken for features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import without_rounding_noise
from marginlab.solver.basics.user_text import clean_text
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import SIGN_NAMES, Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.tasks import LearningTask
from marginlab.solver.text.points_table import RESULT_COLUMNS, Column, ColumnKind, ResultsTable
from marginlab.solver.text.result_rows import NOT_PROVED_MARK

from .cells import NumberStyle, csv_text, escape_formulas, unescape_formulas
from .raw_table import RawColumn, RawTable, class_key

_CLASS, _USE = "class", "use"  # the headings of two columns that only an export has
_USES = {use.name.lower(): use for use in Use}


def table_csv(
    scene: Scene,
    optimum: Optimum | None,
    rows: Sequence[int] | Rows | None = None,
    decimal_comma: bool = False,
    trained: TrainedModel | None = None,
    delimiter: str = "\t",
) -> str:
    """These rows, or else all, as delimited text. Coordinates keep every digit."""
    table, data = ResultsTable(scene, optimum, trained, file_units=True), scene.data
    chosen = np.arange(table.size) if rows is None else np.asarray(rows, np.intp)
    # y stays a number to calculate with; the classes' own names get a column of their own.
    y = data.signs(scene.class_pair)
    signs = Column(ColumnKind.Y, ColumnKind.Y.heading, np.where(y, y, np.nan))
    columns = [signs if c.kind == ColumnKind.Y and c.words else c for c in table.columns]
    if data.classes != SIGN_NAMES:
        labels = np.where(data.labels < 0, np.nan, data.labels)
        columns.append(Column(ColumnKind.Y, _CLASS, labels, data.classes))
    if data.uses.any():
        columns.append(Column(ColumnKind.ROLE, _USE, data.uses, [*_USES]))
    if table.is_unproved:
        columns.append(Column(ColumnKind.ROLE, "status", np.zeros(len(data)), [NOT_PROVED_MARK]))
    mark = "," if decimal_comma else "."
    cells = ([escape_formulas(c.heading), *_column_texts(c, chosen, mark)] for c in columns)
    return csv_text(zip(*cells, strict=True), delimiter)


def find_result_columns(header: Sequence[str]) -> tuple[int, LearningTask] | None:
    """Where the results begin in an exported table, and its task. None for any other table."""
    for task, kinds in RESULT_COLUMNS.items():
        ours = [kind.heading for kind in (*kinds, ColumnKind.SUPPORT, ColumnKind.ROLE)]
        for start in reversed(range(2, len(header))):
            if list(header[start : start + len(ours)]) != ours:
                continue
            if not task.has_classes:
                return start, task
            # Other columns may lie between y and the results, and a feature may be called y too.
            if ys := [i for i in range(2, start) if header[i] == ColumnKind.Y.heading]:
                return ys[-1] + 1, task
    return None


def with_exported_roles(table: RawTable) -> RawTable:
    """The table with its features, label and test rows marked, if MarginLab exported it."""
    if (found := find_result_columns(table.names)) is None:
        return table
    (first, task), columns = found, [replace(column, thousands="") for column in table.columns]
    results = {column.name: place for place, column in enumerate(columns) if place >= first}
    label = first - 1 if task.has_labels else None
    features, uses = tuple(range(1, label or first)), None
    if _USE in results:
        words = map(clean_text, columns[results[_USE]].texts)
        uses = np.array([_USES.get(word, Use.TRAINING) for word in words], np.int8)
    if _CLASS in results:
        cells = [unescape_formulas(clean_text(cell)) for cell in columns[results[_CLASS]].texts]
        levels = sorted(set(cells) - {""}, key=class_key)
        if ColumnKind.PREDICTED.heading not in results:  # two classes, in the order of their y
            y = columns[first - 1].numbers
            sides = zip((y < 0, y > 0), SIGN_NAMES, strict=True)
            levels = [cells[rows.argmax()] if rows.any() else sign for rows, sign in sides]
        if set(cells) <= {"", *levels} and len(set(levels)) == len(levels):
            label = results[_CLASS]
            columns[label] = RawColumn(_CLASS, cells, levels=tuple(levels))
    table = replace(table, columns=columns, style=NumberStyle())  # its marks are all decimal
    return replace(table, feature_columns=features, label_column=label, uses=uses)


def _column_texts(column: Column, rows: Rows, mark: str) -> list[str]:
    if column.values is None or column.words:
        safe = replace(column, words=[*map(escape_formulas, column.words)])
        return [safe.text(row) for row in rows.tolist()]
    values = column.values[rows]
    if column.kind not in (ColumnKind.NUMBER, ColumnKind.FEATURE, ColumnKind.Y):
        values = without_rounding_noise(values.astype(float))
    cells = (repr(value).removesuffix(".0").replace(".", mark) for value in values.tolist())
    return ["" if cell == "nan" else cell for cell in cells]
