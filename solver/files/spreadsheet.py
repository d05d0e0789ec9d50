"""The table for spreadsheets. Coordinates keep every digit, so it opens again unchanged."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import without_rounding_noise
from marginlab.solver.basics.words import tidy
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import SIGNS, Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.tasks import LearningTask
from marginlab.solver.text.figures import NOT_PROVED_MARK
from marginlab.solver.text.table import HEADINGS, RESULTS, Column, ColumnKind, Table

from .cells import NumberStyle, as_spreadsheet_text, from_spreadsheet_text
from .raw_table import RawTable, class_key

_CLASS, _USE = "class", "use"
_USES = [use.name.lower() for use in Use]


def table_csv(
    scene: Scene,
    optimum: Optimum | None,
    decimal_comma: bool = False,
    trained: TrainedModel | None = None,
) -> str:
    """A spreadsheet that writes 0,5 expects semicolons between the cells."""
    table = Table(scene, optimum, trained, file_units=True)
    return _delimited(table, None, ";" if decimal_comma else ",", decimal_comma)


def table_tsv(
    scene: Scene,
    optimum: Optimum | None,
    rows: Sequence[int] | Rows | None = None,
    decimal_comma: bool = False,
    trained: TrainedModel | None = None,
) -> str:
    """For the clipboard: these rows, in this order, or all of them, as the window shows them."""
    return _delimited(Table(scene, optimum, trained, file_units=True), rows, "\t", decimal_comma)


def is_exported_header(row: list[str]) -> bool:
    return _first_result(row) is not None


def _first_result(header: Sequence[str]) -> tuple[int, LearningTask] | None:
    """Where the results begin in an exported table, and its task. None for any other table."""
    for task, kinds in RESULTS.items():
        ours = [HEADINGS[kind] for kind in (*kinds, ColumnKind.SUPPORT, ColumnKind.ROLE)]
        starts = [i for i in range(2, len(header)) if list(header[i : i + len(ours)]) == ours]
        if starts and not task.has_classes:
            return starts[-1], task
        # Other columns may lie between y and the results, and a feature may be called y too.
        if starts and (
            ys := [i for i in range(2, starts[-1]) if header[i] == HEADINGS[ColumnKind.Y]]
        ):
            return ys[-1] + 1, task
    return None


def as_exported(table: RawTable) -> RawTable:
    """In MarginLab's own table, α and ξ are results, not features."""
    columns = [replace(column, thousands="") for column in table.columns]
    if (found := _first_result([column.name for column in columns])) is None:
        return table
    (first, task), label = found, found[0] - 1
    more = {column.name: place for place, column in enumerate(columns) if place >= first}
    table = replace(table, columns=columns, features=tuple(range(1, label)), label=label)
    table = replace(table, style=NumberStyle())
    if not task.has_labels:
        ignored = frozenset({0, *more.values()})
        table = replace(table, features=tuple(range(1, first)), label=None, ignored=ignored)
    if _USE in more:
        words = [tidy(columns[more[_USE]].text(row)) for row in range(len(table.lines))]
        uses = [_USES.index(word) if word in _USES else Use.TRAINING for word in words]
        table = replace(table, uses=np.array(uses, np.int8))
    if _CLASS not in more:
        return table
    named = columns[more[_CLASS]]
    cells = [from_spreadsheet_text(tidy(named.text(row))) for row in range(len(table.lines))]
    if HEADINGS[ColumnKind.PREDICTED] in more:  # y is only for the pair that was shown
        levels = sorted(set(cells) - {""}, key=class_key)
    else:
        y = columns[label].numbers
        sides = zip((y < 0, y > 0), SIGNS, strict=True)
        levels = [cells[rows.argmax()] if rows.any() else sign for rows, sign in sides]
        if len(set(cells) - {""} - set(levels)) or levels[0] == levels[1]:
            return table
    columns[more[_CLASS]] = replace(named, cells=cells, levels=tuple(levels))
    return replace(table, label=more[_CLASS])


def _delimited(
    table: Table, rows: Sequence[int] | Rows | None, delimiter: str, decimal_comma: bool
) -> str:
    scene, data = table.scene, table.scene.data
    chosen = np.arange(table.size) if rows is None else np.asarray(rows, np.intp)
    # y stays a number to calculate with; the classes' own names get a column of their own.
    y = data.signs(scene.class_pair)
    signs = Column(ColumnKind.Y, HEADINGS[ColumnKind.Y], np.where(y, y, np.nan))
    columns = [
        signs if column.kind == ColumnKind.Y and column.words else column
        for column in table.columns
    ]
    if data.classes != SIGNS:
        labels = np.where(data.labels < 0, np.nan, data.labels)
        columns.append(Column(ColumnKind.Y, _CLASS, labels, data.classes))
    if data.uses.any():
        columns.append(Column(ColumnKind.ROLE, _USE, data.uses, _USES))
    if table.unproved:
        columns.append(Column(ColumnKind.ROLE, "status", np.zeros(len(data)), [NOT_PROVED_MARK]))
    mark = "," if decimal_comma else "."
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(as_spreadsheet_text(column.heading) for column in columns)
    writer.writerows(zip(*(_cells(column, chosen, mark) for column in columns), strict=True))
    return text.getvalue()


def _cells(column: Column, rows: Rows, mark: str) -> list[str]:
    if column.values is None or column.words:
        safe = replace(column, words=[*map(as_spreadsheet_text, column.words)])
        return [safe.text(row) for row in rows.tolist()]
    values = column.values[rows]
    if column.kind not in (ColumnKind.NUMBER, ColumnKind.FEATURE, ColumnKind.Y):
        values = without_rounding_noise(values.astype(float))
    cells = (repr(value).removesuffix(".0").replace(".", mark) for value in values.tolist())
    return ["" if cell == "nan" else cell for cell in cells]
