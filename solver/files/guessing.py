"""Which columns are the features and which is the label, where the user has not said."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

import numpy as np

from marginlab.solver.basics.arrays import Floats

from .cells import fold, is_missing, to_number
from .dataset import DataColumn, Dataset
from .vocabulary import axis_of, is_index_name, is_label_name, is_note_name

_USUAL_LABELS = ({-1, 1}, {0, 1}, {1, 2}, {1}, {-1})


class Likeness(IntEnum):
    """How much a column's values look like labels."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    USUAL = 3


@dataclass(frozen=True)
class LabelGuess:
    column: int
    rival: int | None = None
    """Another column that would do about as well."""
    certain: bool = True
    """False where the rival is as good and no convention decides."""
    declared: bool = False
    """Whether the format or the column's name says so."""


def guess_label(dataset: Dataset, features: list[int]) -> LabelGuess | None:
    """By the format's word, then by name, then by the values, and last by position."""
    if dataset.label is not None and dataset.label not in features:
        return LabelGuess(dataset.label, declared=True)
    columns = dataset.columns
    usable = [i for i in _usable(dataset) if i not in features]
    named = [i for i in usable if is_label_name(columns[i].name)]
    names = [fold(column.name) for column in columns]
    if "x" not in names or len(usable) + len(features) == 2:  # beside x, y is a coordinate
        named = named or [i for i in usable if names[i] == "y" and _likeness(columns[i])]
    if len(named) == 1:
        return LabelGuess(named[0], declared=True)

    numeric = [i for i in usable if columns[i].is_numeric]
    middle = set(numeric[1:-1])
    ends = [i for i in usable if i not in middle and axis_of(names[i]) not in (0, 1)]
    likeness = {i: _likeness(columns[i]) for i in named or ends}
    if not any(likeness.values()):
        likeness = {i: _likeness(columns[i]) for i in numeric if axis_of(names[i]) not in (0, 1)}

    def leaves_two(i: int) -> bool:
        return bool(features) or len(numeric) - (i in numeric) == 2

    signed = [i for i in numeric if _is_signs(columns[i])]
    ranked = sorted(
        filter(likeness.get, likeness), key=lambda i: (likeness[i], leaves_two(i), [i] == signed, i)
    )
    if not ranked:
        return None
    best, last = ranked.pop(), usable[-1]
    rivals = [i for i in ranked if _repeats(columns[i]) and (i == last or columns[i].varies)]
    if not rivals:
        return LabelGuess(best)
    rival = rivals[-1]
    customary = rival == last and (rival in numeric or not _agree(columns[best], columns[rival]))
    if not customary and leaves_two(rival) != leaves_two(best):
        return LabelGuess(best)
    if likeness[rival] == likeness[best]:
        return LabelGuess(best, rival, certain=best == last or [best] == signed)
    return LabelGuess(best, rival if customary else None)


def other_labels(dataset: Dataset, label: int, features: list[int]) -> list[int]:
    """Unused columns of numbers that look as much like labels, wherever they stand."""
    columns, likeness = dataset.columns, _likeness(dataset.columns[label])
    return [
        i
        for i in _usable(dataset)
        if i != label and i not in features and columns[i].is_numeric and columns[i].varies
        if _likeness(columns[i]) >= max(likeness, Likeness.LIKELY)
        and not _agree(columns[i], columns[label])
    ]


def all_features(dataset: Dataset, label: int) -> list[int]:
    """Every numeric column but the label and IDs."""
    if dataset.features and label not in dataset.features:
        return list(dataset.features)
    return [i for i in _usable(dataset) if i != label and dataset.columns[i].is_numeric]


def guess_features(dataset: Dataset, label: int) -> list[int]:
    """All that there are, unless two of them stand out as the axes of a plane."""
    columns, found = dataset.columns, all_features(dataset, label)
    if found == list(dataset.features):
        return found
    axes = {i: axis for i in found if (axis := axis_of(columns[i].name)) is not None}
    if sorted(axes.values()) == [0, 1]:
        return sorted(axes, key=axes.__getitem__)
    # Besides two, there may be the constant x₀ = 1 of a linear model, or a number in the margin.
    solid = [*islice((i for i in found if columns[i].varies and not _is_stray(columns[i])), 3)]
    return solid if len(solid) == 2 else found


def unread_columns(dataset: Dataset, label: int) -> list[int]:
    """Those that might have been features if they held numbers."""
    columns = dataset.columns
    empty = [i for i, column in enumerate(columns) if column.name and column.is_empty]
    return [i for i in _usable(dataset) if i != label and not columns[i].is_numeric] + empty


def row_names(dataset: Dataset) -> list[int]:
    """The columns that only name or number the rows."""
    taken = {*_usable(dataset), *dataset.ignored}
    return [i for i, column in enumerate(dataset.columns) if i not in taken and not column.is_empty]


def _usable(dataset: Dataset) -> list[int]:
    """All columns but the empty ones and those that only number the rows."""
    columns = dataset.columns
    usable = [i for i, c in enumerate(columns) if i not in dataset.ignored and not c.is_empty]
    headed = sum(bool(column.name) for column in columns) >= 2
    for i in usable.copy():
        column, first = columns[i], i == usable[0]
        if is_index_name(column.name) or (first and headed and not column.name):
            # Beside one other column, “no” or “obs” may be a measurement.
            plain = fold(column.name) == "index" or _counts(column, start=None)
            index = (len(usable) > 2 or plain) and _identifies(column)
        else:
            # With three columns, 1, 2, 3… may well be x₁. R reads its own row names back as X.
            from_r = column.name == "X" and "Y" not in dataset.names
            axis = axis_of(column.name) is not None and not from_r
            index = first and len(usable) > 3 and not axis and _counts(column)
        if index and i != dataset.label:
            usable.remove(i)
    return usable


def _identifies(column: DataColumn) -> bool:
    if not column.is_numeric:
        return len(set(column.sample)) == len(column.sample)
    values = _finite(column)
    # Joined tables repeat their index, but not as often as labels do.
    distinct = len(np.unique(values))
    many = distinct == len(values) or distinct > max(2, len(values) / 10)
    return many and bool((values == values.round()).all())


def _counts(column: DataColumn, start: tuple[int, ...] | None = (0, 1)) -> bool:
    if not column.is_numeric or len(values := _finite(column)) <= 2:
        return False
    return (start is None or values[0] in start) and bool((np.diff(values) == 1).all())


def _repeats(column: DataColumn) -> bool:
    return len(set(column.sample)) < len(column.sample) or len(column.sample) <= 2


def _agree(a: DataColumn, b: DataColumn) -> bool:
    """Whether they are the same classes under other names."""
    return len(set(zip(a.sample, b.sample, strict=True))) == len({*a.sample}) == len({*b.sample})


def _is_stray(column: DataColumn) -> bool:
    """Whether it has only a cell or two beside the table."""
    size = len(column.sample)
    return size > 2 and size - sum(map(is_missing, column.sample)) <= max(1, size // 10)


def _is_signs(column: DataColumn) -> bool:
    if isinstance(column.cells, np.ndarray):
        return bool(np.array_equal(np.unique(_finite(column)), (-1, 1)))
    return {to_number(cell) for cell in column.sample if not is_missing(cell)} == {-1, 1}


def _finite(column: DataColumn) -> Floats:
    return column.numbers[np.isfinite(column.numbers)]


def _likeness(column: DataColumn) -> Likeness:
    if _is_stray(column) or (is_note_name(column.name) and not column.is_numeric):
        return Likeness.NONE
    rows = len(column.cells)
    few = max(5, min(rows // 2, 100))
    if not column.is_numeric:
        cells = [fold(cell) for cell in column.sample if not is_missing(cell)]
        count = len(set(cells))
        if count == 2 or 2 <= count <= len(cells) // 2:
            return Likeness.USUAL
        if count > few or len(column.classes.names) > few:
            return Likeness.NONE
        return Likeness.LIKELY if count < len(cells) else Likeness.POSSIBLE
    values = np.unique(_finite(column))
    whole = (values == values.round()).all()
    if len(values) <= 2 and (whole or len(values) < rows):
        return Likeness.USUAL if set(values.tolist()) in _USUAL_LABELS else Likeness.LIKELY
    return Likeness.POSSIBLE if whole and len(values) <= few else Likeness.NONE
