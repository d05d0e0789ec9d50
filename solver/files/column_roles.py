"""Infers which columns of an imported table are features, labels or IDs, by the rules in
docs/file-formats.md. `free` lists the indices of the columns that have no role yet."""

import math
import re
from collections.abc import Sequence
from enum import Enum

import numpy as np

from marginlab.solver.basics.user_text import match_key
from marginlab.solver.scene.model import MAX_CLASSES

from .cells import is_missing
from .raw_table import RawColumn, RawTable


class WhyUnused(Enum):
    """Why a column is neither a feature nor the label. Each value is the user's message."""

    ID = "Left out {columns}, which held IDs."
    EMPTY = "Left out {columns}, which held few values or none."
    IGNORED = "Left out {columns}, as the file says to."
    TEXT = "Left out {columns}, which held text."
    RENAMED_LABEL = "Left out {columns}, which only renamed the label."
    NOT_CHOSEN = "Left out {columns}, which you did not choose."
    NO_LABELS = "Left out {columns}, because a one-class SVM uses no labels."


UnusedColumns = dict[int, WhyUnused]  # by the column's index

_LABEL_NAME = re.compile(
    r"(.*[ _.]|class|true)?(labels?|targets?)|((target|true)[ _.]?)?class(es)?"
    r"|species|variety|category|outcome|diagnosis"
    r"|klasse|classe|clase|etiqueta|étiquette|класс|метка|类别|标签|ラベル|クラス"
)
_ID_NAME = re.compile(
    r"(.*[ _.])?(id|no|nr)|index|idx|#|obs|row[ _.]?(names?)?|unnamed: \d+|sl?no|serial|编号|序号"
    r"|(.*[ _.])?(id|serial|roll|code|student|sample|case|record|row|patient|customer|account)"
    r"[ _.]?(no|num|number|code|#)"
)
_NOTE_NAME = re.compile(r"notes?|remarks?|comments?|description|备注")
_MAX_CATEGORIES = 100
_ROWS_TO_RULE_OUT_CHANCE = 10


def is_label_name(name: str) -> bool:
    return bool(_LABEL_NAME.fullmatch(match_key(name)))


def is_label_or_axis_name(name: str) -> bool:
    """Whether a column's name marks it as the label or as a coordinate, such as x1."""
    return is_label_name(name) or _axis_of(name) is not None


def unusable_columns(table: RawTable) -> UnusedColumns:
    """The reason for each column that is neither a feature nor the label, unless it is chosen."""
    reasons: UnusedColumns = {}
    for i, column in enumerate(table.columns):
        if i == table.label_column or i in table.feature_columns:
            continue
        if i in table.ignored_columns or table.feature_columns:
            reasons[i] = WhyUnused.IGNORED
        elif _is_nearly_empty(column) and not is_label_name(column.name):
            reasons[i] = WhyUnused.EMPTY
        elif _is_id(table, i, first=len(reasons) == i):
            reasons[i] = WhyUnused.ID
    return reasons


def usable_columns(table: RawTable) -> list[int]:
    return sorted(set(range(len(table.columns))) - unusable_columns(table).keys())


def marked_labels(table: RawTable, free: Sequence[int], classes: bool = True) -> list[int]:
    """The `free` columns that the format, their name, or the values ±1 mark as the label."""
    if table.label_column is not None and table.label_column in free:
        return [table.label_column]
    names = [match_key(column.name) for column in table.columns]
    named = [i for i in free if is_label_name(names[i])]
    if not named and ("x" not in names or len(usable_columns(table)) == 2):
        named = [i for i in free if names[i] == "y"]  # in “x, y, colour”, y is a coordinate
    if named or not classes or not (free := _possible_labels(table, free)):
        return _without_duplicates(table, named)
    ends = [free[-1]] if _is_binary(table.columns[free[-1]]) else [free[0]]
    return [i for i in ends if _holds_plus_minus_one(table.columns[i])]


def label_candidates(table: RawTable, free: Sequence[int], classes: bool = True) -> list[int]:
    """The `free` columns that could be the label, with the likeliest last.

    With `classes` off, the label must be a number: a target, or a column to be thresholded.
    """
    if (marked := marked_labels(table, free, classes)) or not _possible_labels(table, free):
        return marked
    columns, free = table.columns, _possible_labels(table, free)
    found = [i for i in free if _holds_classes(columns[i])]
    numeric = [i for i in free if columns[i].is_numeric]
    if not classes:
        return free[-1:] if free[-1] in numeric and free[-1] not in found else numeric
    if not found or _is_headless_two_class_table(table):
        return free[-1:]
    ends = min(found + numeric), max(found + numeric)
    # The last column may be a target, if that leaves a number to predict it from.
    likely = {*found, ends[1]} if sum(column.is_numeric for column in columns) > 1 else found
    counts = {i for i in free if columns[i].is_numeric and not _is_binary(columns[i])}
    candidates = sorted(likely, key=lambda i: (i in ends, i in found, i not in counts, i))
    # A count in the middle of the table, such as an age, is no rival to classes in the last column.
    rivals = [i for i in candidates if i in ends or i not in counts]
    rivals = _without_duplicates(table, rivals if free[-1] in found else candidates)
    return rivals if len(rivals) == 1 else candidates


def is_continuous(column: RawColumn) -> bool:
    """Whether its values look like measurements rather than classes."""
    if not column.is_numeric:
        return False
    rows = len(column.cells)
    most = max(2 * rows // 3, 3) if column.is_integer else max(rows // 2, 2)
    return len(column.unique_values) > min(most, MAX_CLASSES)


def default_features(table: RawTable, free: Sequence[int], label: int | None) -> list[int]:
    """The numeric `free` columns, or else the text ones, less any duplicate of the label."""
    columns, renamed = table.columns, label_duplicates(table, free, label)
    free = [i for i in free if i not in renamed]
    features = [i for i in free if columns[i].is_numeric]
    axes = {_axis_of(columns[i].name): i for i in features}
    if features and axes.keys() == set(range(len(features))) and not table.feature_columns:
        return [axes[axis] for axis in range(len(features))]  # for a heading such as “x2, x1”
    return features or [i for i in free if _holds_classes(columns[i])]


def label_duplicates(table: RawTable, free: Sequence[int], label: int | None) -> list[int]:
    """The `free` columns that hold the label's classes under other names.

    In a few rows a true feature can do so by chance. Then the names must show it too, or there
    must be features to spare and one of the two must be text.
    """
    if label is None or table.feature_columns or table.libsvm_indices:
        return []
    theirs = table.columns[label]
    spare = len(free) > 2 or not all(table.columns[i].is_numeric for i in free)

    def renames(column: RawColumn) -> bool:
        if _is_x1_or_x2(column) or not _is_one_to_one(column.sample, theirs.sample):
            return False
        a, b = (set(re.findall(r"[^\W\d_]{3,}", match_key(c.name))) for c in (column, theirs))
        related = bool(a & b) or is_label_name(column.name)
        many = table.n_rows >= _ROWS_TO_RULE_OUT_CHANCE
        plausible = related or (spare and (many or column.is_numeric != theirs.is_numeric))
        if not plausible or len(theirs.categories.names) >= table.n_rows:
            return False
        return _is_one_to_one(column.categories.codes.tolist(), theirs.categories.codes.tolist())

    return [i for i in free if renames(table.columns[i])]


def _without_duplicates(table: RawTable, candidates: list[int]) -> list[int]:
    """The candidates without those that only rename the last, and so give the same classes."""
    if len(candidates) < 2:
        return candidates
    others = [i for i in range(len(table.columns)) if i != candidates[-1]]
    renamed = label_duplicates(table, others, candidates[-1])
    return [i for i in candidates if i not in renamed]


def _is_one_to_one(a: Sequence[object], b: Sequence[object]) -> bool:
    """Whether each value of one always stands beside the same value of the other."""
    return 1 < len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


def _possible_labels(table: RawTable, free: Sequence[int]) -> list[int]:
    """The `free` columns, except those whose names make them coordinates or remarks."""
    no_axes = (i for i in free if not _is_x1_or_x2(table.columns[i]))
    return [i for i in no_axes if not _NOTE_NAME.fullmatch(match_key(table.columns[i].name))]


def _is_id(table: RawTable, i: int, first: bool) -> bool:
    """Whether column i numbers or names the rows. `first` says that no usable one is before it."""
    column, name = table.columns[i], table.columns[i].name
    row_names = first and not name and sum(bool(c.name) for c in table.columns) >= 2
    if row_names or _ID_NAME.fullmatch(match_key(name)) or re.search(r"[a-z]I[Dd]$", name):
        if not column.is_numeric:
            return len(set(column.sample)) > len(column.sample) / 2
        # Joined tables repeat their IDs, but not as often as a category does.
        count, rows = len(column.unique_values), np.isfinite(column.numbers).sum()
        return column.is_integer and bool(count == rows or count > max(2, rows / 10))
    # With three columns, 1, 2, 3… may well be x₁. R reads its own row names back as X.
    from_r = name == "X" and "Y" not in table.names
    if not first or len(table.columns) - i <= 3 or (_is_x1_or_x2(column) and not from_r):
        return False
    values = column.numbers[np.isfinite(column.numbers)] if column.is_numeric else np.empty(0)
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_headless_two_class_table(table: RawTable) -> bool:
    """Whether it is “x₁, x₂, label” for two classes, with no heading."""
    *features, label = table.columns
    if table.has_heading or len(features) > 2 or not _is_binary(label):
        return False
    return all(c.is_numeric for c in features) and not _holds_plus_minus_one(table.columns[0])


def _holds_classes(column: RawColumn) -> bool:
    """Whether it has two values, or a few that repeat."""
    rows = len(column.cells)
    if not column.is_numeric:
        all_different = len(set(column.sample)) >= _MAX_CATEGORIES  # which is quick to see
        most = min(max(2, 2 * rows // 3), _MAX_CATEGORIES)
        return not all_different and 2 <= len(column.categories.names) <= most
    values = column.unique_values
    if rows < _ROWS_TO_RULE_OUT_CHANCE and len(values) == 2:  # as any coordinate may have
        return values.tolist() in ([-1, 1], [0, 1], [1, 2])
    return column.is_integer and 2 <= len(values) <= min(math.sqrt(rows), _MAX_CATEGORIES)


def _is_binary(column: RawColumn) -> bool:
    return len(column.unique_values if column.is_numeric else column.categories.names) <= 2


def _holds_plus_minus_one(column: RawColumn) -> bool:
    return column.is_numeric and np.array_equal(column.unique_values, (-1, 1))


def _is_nearly_empty(column: RawColumn) -> bool:
    """Whether it has at most a cell or two beside the table, such as a note in the margin."""
    if column.is_empty or isinstance(column.cells, np.ndarray):
        return column.is_empty
    size = len(column.sample)
    return size > 2 and size - sum(map(is_missing, column.sample)) <= max(1, size // 10)


def _is_x1_or_x2(column: RawColumn) -> bool:
    return column.is_numeric and _axis_of(column.name) in (0, 1)


def _axis_of(name: str) -> int | None:
    """The coordinate that the name stands for, from 0: 0 for x1 or x, 1 for x2 or y, 6 for x7."""
    if numbered := re.fullmatch(r"x[ _]?([1-9]\d{0,4})", match_key(name)):
        return int(numbered[1]) - 1
    return {"x": 0, "y": 1}.get(match_key(name))
