"""Which columns are the features and the label: as chosen, or else as guessed."""

import re
from collections import Counter
from collections.abc import Sequence

from marginlab.solver.basics.errors import InputError

from .cells import fold
from .dataset import ColumnName, Dataset
from .guessing import (
    all_features,
    guess_features,
    guess_label,
    other_labels,
    row_names,
    unread_columns,
)

ALL = "all"
_RANGE = re.compile(r"(\d{1,6})\s*[-–]\s*(\d{1,6})")


def choose_columns(
    dataset: Dataset,
    chosen: Sequence[ColumnName],
    chosen_label: ColumnName | None,
    has_positive: bool,
) -> tuple[list[int], int, list[str], list[str]]:
    """The features' places, the label's, questions that only the user can answer, and warnings."""
    groups = [_columns_called(dataset, name) for name in chosen]
    named = [i for group in groups for i in group or ()]
    if twice := [i for i, count in Counter(named).items() if count > 1]:
        raise InputError(f"Column {dataset.describe(twice[:1])} is among the features twice.")
    for i in named:
        if dataset.columns[i].is_empty:
            raise InputError(f"Column {dataset.describe([i])} is empty, so it is no feature.")

    guess = None
    if chosen_label is not None:
        if (label := dataset.find(chosen_label)) in named:
            raise InputError(
                f"Column {dataset.describe([label])} cannot be a feature and the label."
            )
    elif guess := guess_label(dataset, named):
        label = guess.column
    else:
        raise InputError(
            "No column looks like class labels. Each row should be like: x1, x2, label. "
            f"The columns are {dataset.describe(range(len(dataset.columns)))} (--label chooses). "
            "The labels can also be in a second file (--labels FILE)."
        )

    rest = [i for i in all_features(dataset, label) if i not in named] if None in groups else []
    features = [*dict.fromkeys(i for group in groups for i in (rest if group is None else group))]
    features = features if chosen else guess_features(dataset, label)
    if not features:
        raise InputError(_why_no_features(dataset, label))

    questions, warnings = [], []
    if guess and not guess.declared:
        # Among many features, one of 0 and 1 is nothing unusual.
        others = other_labels(dataset, label, features) if len(features) <= 2 or named else []
        rivals = [*dict.fromkeys(others if guess.rival is None else [guess.rival, *others])]
        several = not has_positive and len(dataset.columns[label].classes.names) > 2
        if rivals and (several or not guess.certain):
            questions.append(
                f"Columns {dataset.describe(sorted([label, *rivals]))} could each be the "
                f"label: choose one (--label {label + 1})."
            )
        elif rivals:
            warnings.append(
                f"Column{'s' * (len(rivals) > 1)} {dataset.describe(sorted(rivals))} could also "
                f"be the label (--label {rivals[0] + 1})."
            )
    if len(features) == 1 and not chosen and (unread := unread_columns(dataset, label)):
        warnings.append(f"Left out column {dataset.describe(unread[:1])}: it holds no numbers.")
    return features, label, questions, warnings


def _columns_called(dataset: Dataset, name: ColumnName) -> list[int] | None:
    """One column, or a run such as 3-6. None for “all”, which depends on the label."""
    if isinstance(name, str) and dataset.named(name) is None:
        if fold(name) == ALL:
            return None
        if ends := _RANGE.fullmatch(name.strip()):
            first, last = sorted(dataset.find(int(end)) for end in ends.groups())
            return list(range(first, last + 1))
    return [dataset.find(name)]


def _why_no_features(dataset: Dataset, label: int) -> str:
    if names := row_names(dataset):
        return (
            f"There are no features: column {dataset.describe(names[:1])} only names the rows, "
            f"and column {dataset.describe([label])} holds the labels."
        )
    return f"Besides the label in column {dataset.describe([label])}, no column holds numbers."
