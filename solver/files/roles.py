"""The rules that give each column its role. docs/file-formats.md states the same rules."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.model import MAX_CLASSES

from .cells import fold, is_missing
from .column_names import axis_of, is_id_name, is_label_name, is_note_name
from .dataset import ColumnName, DataColumn, Dataset

ALL = "all"
ID, EMPTY, IGNORED, TEXT, RENAMED_LABEL, NOT_CHOSEN, NO_LABELS = (
    "an ID",
    "empty or nearly empty",
    "the file says so",
    "text",
    "it only renames the label",
    "not chosen",
    "a one-class SVM uses no labels",
)
"""The reasons why a column is not used."""

_RANGE = re.compile(r"(\d{1,6})\s*[-–]\s*(\d{1,6})")
_MOST_CLASSES = 100
_ROWS_TO_RULE_OUT_CHANCE = 10


def unusable_columns(dataset: Dataset) -> dict[int, str]:
    """The reason for each column that is neither a feature nor the label, unless it is chosen."""
    reasons: dict[int, str] = {}
    for i, column in enumerate(dataset.columns):
        if i == dataset.label or i in dataset.features:
            continue
        if i in dataset.ignored or dataset.features:
            reasons[i] = IGNORED
        elif _is_nearly_empty(column):
            reasons[i] = EMPTY
        elif _is_id(dataset, i, first=len(reasons) == i):
            reasons[i] = ID
    return reasons


def id_columns(dataset: Dataset) -> list[int]:
    return [i for i, reason in unusable_columns(dataset).items() if reason == ID]


def declared_label(dataset: Dataset, free: Sequence[int], classes: bool = True) -> int | None:
    """The one of the `free` columns that the format, its name or the values ±1 make the label."""
    if dataset.label in free:
        return dataset.label
    names = [fold(column.name) for column in dataset.columns]
    named = _distinct(dataset, [i for i in free if is_label_name(names[i])])
    if not named and ("x" not in names or len(names) - len(unusable_columns(dataset)) == 2):
        named = [i for i in free if names[i] == "y"]  # in “x, y, colour”, y is a coordinate
    if named or not classes:
        return named[0] if len(named) == 1 else None
    free = [i for i in free if not _is_axis(dataset, i) and not is_note_name(names[i])]
    signs = [i for i in free if _is_signs(dataset.columns[i])]
    if signs and (signs[-1] == free[-1] or (signs == free[:1] and not _two_last(dataset, free))):
        return signs[-1]
    return None


def label_candidates(dataset: Dataset, free: Sequence[int], classes: bool = True) -> list[int]:
    """The `free` columns that could be the label, with the likeliest last. One alone is taken.

    With `classes` off, the label must be a number: a target, or a column to be thresholded.
    """
    if (label := declared_label(dataset, free, classes)) is not None:
        return [label]
    columns = dataset.columns
    free = [i for i in free if not _is_axis(dataset, i) and not is_note_name(columns[i].name)]
    if not free:
        return []
    last = free[-1]
    if not classes:
        numeric = [i for i in free if columns[i].is_numeric]
        return [last] if last in numeric and not _holds_classes(columns[last]) else numeric
    found = [i for i in free if _holds_classes(columns[i]) or is_label_name(columns[i].name)]
    if columns[last].is_numeric:  # it may be a target, if that leaves a number to predict it from
        plausible = not found or sum(column.is_numeric for column in columns) > 1
    else:  # in a very short table, no label need repeat
        plausible = not (found or _too_many(columns[last]))
    if plausible and last not in found:
        found.insert(0 if is_continuous(columns[last]) else len(found), last)
    # A count such as an age repeats its values too, but seldom stands at an end of the table.
    rivals = [i for i in found if i in (free[0], last) or not _is_count(columns[i])]
    if _is_blackboard_table(dataset, free) or _distinct(dataset, rivals) == [last] == found[-1:]:
        return [last]
    if (
        found
        and found[0] == free[0]
        and not columns[free[0]].is_numeric
        and _is_count(columns[last])
    ):
        found.append(found.pop(0))
    return found if len(_distinct(dataset, found)) > 1 else found[-1:]


def is_continuous(column: DataColumn) -> bool:
    """Whether its values look like measurements rather than classes."""
    if not column.is_numeric:
        return False
    values, rows = np.unique(_finite(column)), len(column.cells)
    most = min(rows - 1, MAX_CLASSES) if _whole(values) else min(rows // 2, MAX_CLASSES)
    return len(values) > max(most, 3 if _whole(values) else 2)


def usual_features(
    dataset: Dataset, label: int | None, unusable: Collection[int]
) -> tuple[list[int], dict[int, str]]:
    """Every numeric column but the label, or else the text; and why each other one is not used."""
    free = [i for i in range(len(dataset.columns)) if i != label and i not in unusable]
    numeric = [i for i in free if dataset.columns[i].is_numeric]
    reasons = {}
    if label is not None and not dataset.features:
        spare = len(numeric) > 2 or len(numeric) < len(free)
        reasons = {i: RENAMED_LABEL for i in free if _renames(dataset, i, label, spare)}
    features = [i for i in numeric if i not in reasons] or [
        i for i in free if i not in reasons and _holds_classes(dataset.columns[i])
    ]
    taken = set(features)
    axes = {axis_of(dataset.columns[i].name): i for i in features}
    if axes.keys() == set(range(len(features))) and not dataset.features:  # such as “x2, x1”
        features = [axes[axis] for axis in range(len(features))]
    return features, {i: reasons.get(i, TEXT) for i in free if i not in taken}


def chosen_features(dataset: Dataset, names: Sequence[ColumnName]) -> list[int | None]:
    """The columns that these names, numbers and runs such as 3-6 give. None stands for “all”."""
    found: list[int | None] = []
    for name in names:
        special = isinstance(name, str) and dataset.named(name) is None
        if special and fold(str(name)) == ALL:
            found.append(None)
        elif special and (ends := _RANGE.fullmatch(str(name).strip())):
            first, last = sorted(dataset.find(int(end)) for end in ends.groups())
            found += range(first, last + 1)
        else:
            found.append(dataset.find(name))
    for i, count in Counter(i for i in found if i is not None).items():
        if count > 1:
            raise InputError(f"Column {dataset.describe([i])} is among the features twice.")
        if dataset.columns[i].is_empty:
            raise InputError(f"Column {dataset.describe([i])} is empty, so it is no feature.")
    return found


def _is_id(dataset: Dataset, i: int, first: bool) -> bool:
    column = dataset.columns[i]
    row_names = first and not column.name and sum(bool(c.name) for c in dataset.columns) >= 2
    if not column.is_numeric:
        named = row_names or is_id_name(column.name)
        return named and len(set(column.sample)) > len(column.sample) / 2
    if row_names or is_id_name(column.name):
        # Joined tables repeat their IDs, but not as often as a category does.
        distinct = np.unique(values := _finite(column))
        many = len(distinct) == len(values) or len(distinct) > max(2, len(values) / 10)
        return many and _whole(distinct)
    # With three columns, 1, 2, 3… may well be x₁. R reads its own row names back as X.
    from_r = column.name == "X" and "Y" not in dataset.names
    if not first or len(dataset.columns) - i <= 3 or (_is_axis(dataset, i) and not from_r):
        return False
    values = _finite(column)
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_blackboard_table(dataset: Dataset, free: Sequence[int]) -> bool:
    """Whether it is “x₁, x₂, label” for two classes, with no heading."""
    columns = dataset.columns
    if dataset.has_heading or len(columns) > 3 or not _two_last(dataset, free):
        return False
    return all(column.is_numeric for column in columns[:-1]) and not _is_signs(columns[0])


def _two_last(dataset: Dataset, free: Sequence[int]) -> bool:
    last = dataset.columns[free[-1]]
    return not (is_continuous(last) or _too_many(last)) and len(last.classes.names) <= 2


def _holds_classes(column: DataColumn) -> bool:
    """Whether it has two values, or a few that repeat."""
    rows = len(column.cells)
    if column.is_numeric:
        values = np.unique(_finite(column))
        if rows < _ROWS_TO_RULE_OUT_CHANCE and len(values) == 2:  # as any coordinate may have
            return values.tolist() in ([-1, 1], [0, 1], [1, 2])
        return _whole(values) and 2 <= len(values) <= max(2, min(math.sqrt(rows), _MOST_CLASSES))
    return not _too_many(column) and 2 <= len(column.classes.names) <= max(2, rows // 2)


def _too_many(column: DataColumn) -> bool:
    all_different = len(set(column.sample)) == len(column.sample) >= _MOST_CLASSES  # and quick
    return all_different or len(column.classes.names) > _MOST_CLASSES


def _is_count(column: DataColumn) -> bool:
    named = is_label_name(column.name)
    return column.is_numeric and not named and len(np.unique(_finite(column))) > 2


def _distinct(dataset: Dataset, candidates: Sequence[int]) -> list[int]:
    """Less those that only rename the last, as either would give the same classes."""
    *others, last = candidates or [-1]
    kept = [i for i in others if not _renames(dataset, i, last, len(dataset.columns) > 3)]
    return [*kept, last] if candidates else []


def _renames(dataset: Dataset, i: int, label: int, spare: bool) -> bool:
    """Whether column i holds the label's classes under other names.

    In a few rows a true feature can do so by chance. Then the names must show it too, or there
    must be features to `spare` and one of the two must be text.
    """
    a, b = dataset.columns[i], dataset.columns[label]
    if _is_axis(dataset, i) or dataset.indices or not _agree(a.sample, b.sample):
        return False
    words_a, words_b = (set(re.findall(r"[^\W\d_]{3,}", fold(c.name))) for c in (a, b))
    related = bool(words_a & words_b) or is_label_name(a.name)
    enough = len(a.cells) >= _ROWS_TO_RULE_OUT_CHANCE or a.is_numeric != b.is_numeric
    if not (related or (spare and enough)) or len(b.classes.names) == len(b.cells):
        return False
    return _agree(a.classes.codes.tolist(), b.classes.codes.tolist())


def _agree(a: Sequence[object], b: Sequence[object]) -> bool:
    """Whether each value of one always stands beside the same value of the other."""
    return 1 < len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


def _is_axis(dataset: Dataset, i: int) -> bool:
    return dataset.columns[i].is_numeric and axis_of(dataset.columns[i].name) in (0, 1)


def _is_nearly_empty(column: DataColumn) -> bool:
    """Whether it has at most a cell or two beside the table, such as a note in the margin."""
    if isinstance(column.cells, np.ndarray):
        return column.is_empty
    size = len(column.sample)
    filled = size - sum(map(is_missing, column.sample))
    return column.is_empty or (size > 2 and filled <= max(1, size // 10))


def _is_signs(column: DataColumn) -> bool:
    return column.is_numeric and np.array_equal(np.unique(_finite(column)), (-1, 1))


def _whole(values: Floats) -> bool:
    return bool((values == values.round()).all())


def _finite(column: DataColumn) -> Floats:
    return column.numbers[np.isfinite(column.numbers)]
