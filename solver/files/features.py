"""From chosen columns to coordinates. A column of words gives a feature of 0 and 1 for each."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, parse_number
from marginlab.solver.problem import MAX_CELLS, MAX_COORDINATE, MAX_FEATURES
from marginlab.solver.scene.data import plain_features

from .cells import fold, is_missing, is_number, quoted
from .dataset import Dataset, listed, skipped
from .vocabulary import numbered_as

IS = " = "
"""Between a column's name and one of its words, in a feature's name."""


class Feature(NamedTuple):
    column: int
    word: str | None = None
    """The feature is 1 where the column has this word. None takes the column's numbers."""


def features_of(dataset: Dataset, columns: Sequence[int], rows: Rows) -> list[Feature]:
    """Each column of words has a feature for every word that it has in these rows."""
    features: list[Feature] = []
    for i in columns:
        if (column := dataset.columns[i]).is_numeric:
            features.append(Feature(i))
        else:
            codes = np.unique(column.classes.codes[rows]).tolist()
            features += [Feature(i, column.classes.names[code]) for code in codes]
    if len(features) > MAX_FEATURES or len(features) * len(rows) > MAX_CELLS:
        words = len(features) > len(columns)
        raise InputError(
            f"That makes {counted(len(features), 'feature')}{', one for each word,' * words} of "
            f"{counted(len(rows), 'point')}; the limit is {MAX_FEATURES:,} features and "
            f"{MAX_CELLS:,} cells. Choose fewer columns (--features 1,2)."
        )
    return features


def names_of(dataset: Dataset, features: Sequence[Feature]) -> tuple[str, ...]:
    """x₁, x₂… where the file says no more than that, and no column is in doubt."""
    names, titles = list(plain_features(len(features))), dataset.names
    in_order = len(features) > 2 and features[-1].column == len(features) - 1
    for place, (i, word) in enumerate(features):
        name = dataset.columns[i].name
        obvious = len(titles) <= 4 or (in_order and i == place)
        if word is not None:
            names[place] = f"{titles[i]}{IS}{word}"
        elif not (numbered_as(name) == place if name else obvious):
            names[place] = titles[i]
    return tuple(names)


def coordinates(dataset: Dataset, features: Sequence[Feature], rows: Rows) -> Floats:
    X = np.zeros((len(rows), len(features)), order="F")
    for x, (i, word) in zip(X.T, features, strict=True):
        if word is None:
            x[:] = dataset.columns[i].numbers[rows]
        elif (code := (words := dataset.columns[i].classes).find(word)) is not None:
            x[:] = words.codes[rows] == code
    if (huge := np.abs(X).max(axis=1, initial=0) > MAX_COORDINATE).any():
        row = int(huge.argmax())
        raise InputError(
            f"{dataset.unit.capitalize()} {dataset.lines[rows[row]]} has the value "
            f"{max(X[row], key=abs):g}; coordinates can be up to {MAX_COORDINATE:g} in size."
        )
    return X


def complete_rows(
    dataset: Dataset, numbers: Sequence[int], words: Sequence[int], labelled: Mask
) -> tuple[Mask, list[str]]:
    """The rows with a value in each of these columns, and warnings that name the others."""
    complete = labelled.copy()
    for i in words:
        complete &= dataset.columns[i].classes.codes >= 0
    garbled: dict[int, str] = {}
    for column in (dataset.columns[i] for i in numbers):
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
    if not complete.any():
        raise InputError(f"No row is complete. {warnings[-1]}")
    return complete, warnings


def typed_point(names: Sequence[str], cells: Sequence[str]) -> list[float]:
    """From a number for each of these features, or else a value for each of their columns."""
    if len(cells) == len(names) and all(map(is_number, cells)):
        return [parse_number(cell) for cell in cells]
    parts = [name.partition(IS) for name in names]
    columns = [(key, [word for *_, word in run]) for key, run in groupby(parts, itemgetter(0, 1))]
    if len(cells) != len(columns):
        raise InputError(
            f"A point needs {counted(len(columns), 'value')}, for "
            f"{listed([name for (name, _), _ in columns])}, not {len(cells)}."
        )
    point: list[float] = []
    for cell, ((name, of_words), words) in zip(cells, columns, strict=True):
        point += [float(fold(w) == fold(cell)) for w in words] if of_words else [parse_number(cell)]
        if of_words and not any(point[-len(words) :]):
            raise InputError(f"{name} is one of {listed(words)}, not {quoted(cell)}.")
    return point
