"""The table for spreadsheets. Coordinates keep every digit, so it opens again unchanged."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marginlab.solver.basics.arrays import Mask, Rows
from marginlab.solver.basics.numbers import dusted
from marginlab.solver.scene.scene import Names, Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.text.table import Column, Table, headings

from .cells import as_spreadsheet_text, from_spreadsheet_text, tidy
from .dataset import Dataset

_CLASS = "class"


def table_csv(scene: Scene, optimum: Optimum | None, decimal_comma: bool = False) -> str:
    """A spreadsheet that writes 0,5 expects semicolons between the cells."""
    return _delimited(scene, optimum, None, ";" if decimal_comma else ",", decimal_comma)


def table_tsv(
    scene: Scene,
    optimum: Optimum | None,
    rows: Sequence[int] | Rows | None = None,
    decimal_comma: bool = False,
) -> str:
    """For the clipboard: these rows, in this order, or all of them."""
    return _delimited(scene, optimum, rows, "\t", decimal_comma)


def is_exported_header(row: list[str]) -> bool:
    ours = headings(Names())
    return all(row[i : i + 1] == [ours[i]] for i in (Column.Y, Column.SUPPORT, Column.ROLE))


def as_exported(dataset: Dataset) -> Dataset:
    """In MarginLab's own table, α and ξ are results, not features."""
    columns = [replace(column, thousands="") for column in dataset.columns]
    y, last = columns[Column.Y].numbers, columns[-1]

    def class_name(rows: Mask, plain: str) -> str:
        named = last.name == _CLASS and rows.any()
        return from_spreadsheet_text(tidy(last.text(int(rows.argmax())))) if named else plain

    return replace(
        dataset,
        columns=columns,
        features=(int(Column.X1), int(Column.X2)),
        label=int(Column.Y),
        class_names=(class_name(y > 0, Names().positive), class_name(y < 0, Names().negative)),
    )


def _delimited(
    scene: Scene,
    optimum: Optimum | None,
    rows: Sequence[int] | Rows | None,
    delimiter: str,
    decimal_comma: bool,
) -> str:
    table, names = Table(scene, optimum), scene.names
    chosen = np.arange(table.size) if rows is None else np.asarray(rows, np.intp)
    header = [as_spreadsheet_text(heading) for heading in headings(names)]
    columns = [_cells(table, column, chosen, "," if decimal_comma else ".") for column in Column]
    # y stays a number to calculate with; the classes' own names get a column of their own.
    if (names.positive, names.negative) != (Names().positive, Names().negative):
        positive, negative = map(as_spreadsheet_text, (names.positive, names.negative))
        header.append(_CLASS)
        columns.append([positive if y > 0 else negative for y in scene.training.y[chosen].tolist()])

    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def _cells(table: Table, column: Column, rows: Rows, mark: str) -> list[str]:
    if column not in table.values or column in (Column.SUPPORT, Column.ROLE):
        return [table.text(row, column) for row in rows.tolist()]
    values = table.values[column][rows]
    if column in (Column.MARGIN, Column.ALPHA, Column.XI):
        values = dusted(values.astype(float))
    return [repr(value).removesuffix(".0").replace(".", mark) for value in values.tolist()]
