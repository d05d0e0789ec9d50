"""Which columns are the features and which is the label, where the user has not said."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Floats
from .cells import fold, is_missing
from .dataset import DataColumn, Dataset
from .vocabulary import axis_of, is_index_name, is_label_name

_USUAL_LABELS = ({-1, 1}, {0, 1}, {1, 2}, {1}, {-1})


class Likeness(IntEnum):
    """How much a column's values look like labels."""

    NONE = 0
    FEW_VALUES = 1
    TWO_VALUES = 2
    USUAL = 3


@dataclass(frozen=True)
class LabelGuess:
    column: int
    rival: int | None = None
    """Another column that would do about as well."""
    certain: bool = True
    """False where the rival is as good and no convention decides."""


def guess_label(dataset: Dataset, features: list[int]) -> LabelGuess | None:
    """By the format's word, then by name, then by the values, and last by position."""
    if dataset.label is not None and dataset.label not in features:
        return LabelGuess(dataset.label)
    columns = dataset.columns
    usable = [i for i in _usable(dataset) if i not in features]
    named = [i for i in usable if is_label_name(columns[i].name)]
    names = [fold(column.name) for column in columns]
    if "x" not in names or len(usable) + len(features) == 2:  # beside x, y is a coordinate
        named = named or [i for i in usable if names[i] == "y" and _likeness(columns[i])]
    if len(named) == 1:
        return LabelGuess(named[0])

    numeric = [i for i in usable if columns[i].is_numeric]
    ends = [i for i in usable if i not in numeric[1:-1] and axis_of(names[i]) not in (0, 1)]
    likeness = {i: _likeness(columns[i]) for i in named or ends}
    if not any(likeness.values()):
        likeness = {i: _likeness(columns[i]) for i in numeric if axis_of(names[i]) not in (0, 1)}

    def leaves_two(i: int) -> bool:
        return bool(features) or len(numeric) - (i in numeric) == 2

    ranked = sorted(filter(likeness.get, likeness), key=lambda i: (likeness[i], leaves_two(i), i))
    if not ranked:
        return None
    best = ranked.pop()
    if not ranked or leaves_two(ranked[-1]) != leaves_two(best):
        return LabelGuess(best)
    rival = ranked[-1]
    tied = likeness[rival] == likeness[best]
    if tied:
        return LabelGuess(best, rival, certain=best == usable[-1])
    overrules_custom = rival == usable[-1] and rival in numeric
    return LabelGuess(best, rival if overrules_custom else None)


def guess_features(dataset: Dataset, label: int) -> list[int]:
    """The columns that may be features. More than two leave the choice to the user."""
    columns = dataset.columns
    found = [i for i in _usable(dataset) if i != label and columns[i].is_numeric]
    axes = {i: axis for i in found if (axis := axis_of(columns[i].name)) is not None}
    if sorted(axes.values()) == [0, 1]:
        return sorted(axes, key=axes.__getitem__)
    if len(found) == 3:  # perhaps the constant x₀ = 1 of a linear model
        varying = [i for i in found if len(set(columns[i].sample)) > 1 or _varies(columns[i])]
        return varying if len(varying) == 2 else found
    return found


def _usable(dataset: Dataset) -> list[int]:
    """All columns but the empty ones and those that only number the rows."""
    columns = dataset.columns
    usable = [i for i, c in enumerate(columns) if i not in dataset.ignored and not c.is_empty]
    headed = sum(bool(column.name) for column in columns) >= 2
    for i in usable.copy():
        column, first = columns[i], i == usable[0]
        if is_index_name(column.name) or (first and headed and not column.name):
            index = len(usable) > 2 and _identifies(column)
        else:
            # With three columns, 1, 2, 3… may well be x₁.
            index = first and len(usable) > 3 and axis_of(column.name) is None and _counts(column)
        if index and i != dataset.label:
            usable.remove(i)
    return usable


def _identifies(column: DataColumn) -> bool:
    if not column.is_numeric:
        return len(set(column.sample)) == len(column.sample)
    values = _finite(column)
    # Joined tables repeat their index, but not as often as labels do.
    return bool((values == values.round()).all()) and len(np.unique(values)) > min(
        2, len(values) - 1
    )


def _counts(column: DataColumn) -> bool:
    values = _finite(column) if column.is_numeric else []
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _varies(column: DataColumn) -> bool:
    return len(np.unique(_finite(column))) > 1


def _finite(column: DataColumn) -> Floats:
    return column.numbers[np.isfinite(column.numbers)]


def _likeness(column: DataColumn) -> Likeness:
    rows = len(column.cells)
    few = max(5, min(rows // 2, 100))
    if not column.is_numeric:
        cells = [fold(cell) for cell in column.sample if not is_missing(cell)]
        count = len(set(cells))
        if count == 2 or 2 <= count <= len(cells) // 2:
            return Likeness.USUAL
        return Likeness.FEW_VALUES if count <= few else Likeness.NONE
    values = np.unique(_finite(column))
    if len(values) <= 2:
        return Likeness.USUAL if set(values.tolist()) in _USUAL_LABELS else Likeness.TWO_VALUES
    whole = (values == values.round()).all()
    return Likeness.FEW_VALUES if whole and len(values) <= few else Likeness.NONE
