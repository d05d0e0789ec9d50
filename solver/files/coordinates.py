"""From a table's cells to coordinates, by a schema. Training rows and later rows both use this."""

from collections.abc import Sequence

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.problem import MAX_CELLS, MAX_COORDINATE, MAX_FEATURES, MAX_POINTS
from marginlab.solver.scene.schema import Schema

from .cells import is_missing, quoted
from .dataset import Dataset, listed, skipped


def complete_rows(
    dataset: Dataset, numeric: Sequence[int], text: Sequence[int], wanted: Mask | None = None
) -> tuple[Mask, list[str]]:
    """The `wanted` rows with a value in each of these columns, and warnings that name the rest."""
    complete = np.ones(len(dataset.lines), bool) if wanted is None else wanted.copy()
    for i in text:
        complete &= dataset.columns[i].classes.codes >= 0
    garbled: dict[int, str] = {}
    for column in (dataset.columns[i] for i in numeric):
        gaps = np.flatnonzero(~np.isfinite(column.numbers))
        complete[gaps] = False
        cells = {row: column.text(row) for row in gaps.tolist() if row not in garbled}
        bad = {cell for cell in set(cells.values()) if not is_missing(cell)}
        garbled |= {row: cell for row, cell in cells.items() if cell in bad}

    missing = [dataset.lines[n] for n in np.flatnonzero(~complete).tolist() if n not in garbled]
    warnings = [skipped(missing, dataset.unit, "a value is missing")] if missing else []
    if rows := sorted(garbled):
        examples = [quoted(cell) for cell in dict.fromkeys(garbled[n] for n in rows)]
        verdict = "is not a finite number" if len(examples) == 1 else "are not finite numbers"
        lines = [dataset.lines[n] for n in rows]
        warnings.append(skipped(lines, dataset.unit, f"{listed(examples, 3)} {verdict}"))
    return complete, warnings


def coordinates(
    schema: Schema, dataset: Dataset, places: Sequence[int], rows: Rows
) -> tuple[Floats, list[str]]:
    """X (len(rows), schema.width) in the file's own units, and warnings.

    `places` says which of the table's columns holds each of `schema.features`.
    """
    check_size(len(rows), schema.width)
    X, warnings, start = np.zeros((len(rows), schema.width), order="F"), [], 0
    for i, place in zip(schema.features, places, strict=True):
        column, levels = dataset.columns[place], schema.columns[i].levels
        block = X[:, start : (start := start + (len(levels) or 1))]
        if not levels:
            block[:, 0] = column.numbers[rows]
            continue
        for x, level in zip(block.T, levels, strict=True):
            if (code := column.classes.find(level)) is not None:
                x[:] = column.classes.codes[rows] == code
        if len(unseen := rows[~block.any(axis=1)]):
            examples = listed([*dict.fromkeys(quoted(column.text(n)) for n in unseen)], 3)
            warnings.append(
                f"No training point has {examples} in column {dataset.describe([place])}. "
                "In those rows, all the features from that column are 0."
            )
    return X, warnings


def check_size(points: int, features: int) -> None:
    if points > MAX_POINTS or features > MAX_FEATURES or points * features > MAX_CELLS:
        raise InputError(
            f"That makes {counted(points, 'point')} with {counted(features, 'feature')}; the "
            f"limit is {MAX_POINTS:,} points, {MAX_FEATURES:,} features and {MAX_CELLS:,} cells. "
            "A text column makes a feature for each of its values (--features chooses columns)."
        )


def check_range(X: Floats, dataset: Dataset, rows: Rows) -> None:
    if (huge := np.abs(X).max(axis=1, initial=0) > MAX_COORDINATE).any():
        row = int(huge.argmax())
        raise InputError(
            f"{dataset.unit.capitalize()} {dataset.lines[rows[row]]} has the value "
            f"{max(X[row], key=abs):g}; coordinates can be up to {MAX_COORDINATE:g} in size."
        )
