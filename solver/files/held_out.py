"""Test points: read with the training rows' columns, classes and units, or said not to match."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.problem import MAX_CELLS, MAX_POINTS
from marginlab.solver.scene.data import NEGATIVE, UNLABELLED, Data, Use, plain_features
from marginlab.solver.scene.scene import THE_REST

from .cells import quoted
from .dataset import Dataset, listed
from .features import IS, Feature, complete_rows, coordinates
from .guessing import all_features, guess_features, guess_label, row_names
from .libsvm import widened


@dataclass(frozen=True)
class Layout:
    """Where a table has each of the data's features, and the label."""

    features: Sequence[Feature]
    label: int


def layout_like(training: Dataset, layout: Layout, test: Dataset) -> Layout:
    """By name where both files have a heading, and otherwise by place."""
    wanted = [*dict.fromkeys(feature.column for feature in layout.features), layout.label]
    if _has_heading(training) and _has_heading(test):
        places = {i: test.named(training.names[i]) for i in wanted}
        if training.label == layout.label and test.label is not None:
            places[layout.label] = test.label
        if absent := [quoted(training.names[i]) for i, place in places.items() if place is None]:
            raise InputError(
                f"It lacks the column{'s' * (len(absent) > 1)} {listed(absent)} of the training "
                f"file. Its columns are {test.describe(range(len(test.columns)))}."
            )
        found = {i: place for i, place in places.items() if place is not None}
    else:
        found = _by_place(training, layout.label, test)
        if absent := [str(i + 1) for i in wanted if i not in found]:
            raise InputError(f"It has nothing in place of the training file's column {absent[0]}.")
    return Layout([Feature(found[i], word) for i, word in layout.features], found[layout.label])


def _by_place(training: Dataset, label: int, test: Dataset) -> dict[int, int]:
    ours, theirs = (list(range(len(each.columns))) for each in (training, test))
    if len(ours) != len(theirs):  # perhaps only by row names, or a comma at each line's end
        ours, theirs = map(_filled, (training, test))
    if len(ours) != len(theirs):
        hint = " If its labels are in another file, give that too (--test-labels FILE)."
        raise InputError(
            f"It has {counted(len(theirs), 'column')}, and the training file has {len(ours):,}."
            + hint * (len(theirs) + 1 == len(ours) and test.label is None)
        )
    if label in ours and test.label in theirs and training.label in (None, label):
        ours.append(ours.pop(ours.index(label)))
        theirs.append(theirs.pop(theirs.index(test.label)))
    return dict(zip(ours, theirs, strict=True))


def _filled(dataset: Dataset) -> list[int]:
    spare = {*row_names(dataset), *dataset.ignored}
    return [i for i, c in enumerate(dataset.columns) if i not in spare and not c.is_empty]


def _has_heading(dataset: Dataset) -> bool:
    """The names of arrays and of LIBSVM's indices are made up."""
    named = any(column.name for i, column in enumerate(dataset.columns) if i != dataset.label)
    return named and not dataset.variables and not dataset.indices


def with_test_file(data: Data, test: Dataset) -> tuple[Data, list[str]]:
    """For points that came from no table, or no longer have it: only their names are known."""
    if test.indices:
        test = widened(test, range(1, len(data.features) + 1))
    parts = [name.partition(IS) for name in data.features]
    places = [test.named(column) for column, _, _ in parts]
    found = [place for place in places if place is not None]
    if not (guess := guess_label(test, found if found == places else [])):
        raise InputError("No column looks like class labels.")
    if found != places:
        if _has_heading(test) and data.features != plain_features(len(places)):
            absent = [quoted(part[0]) for part, i in zip(parts, places, strict=True) if i is None]
            raise InputError(
                f"It has no column {listed([*dict.fromkeys(absent)])}. "
                f"Its columns are {test.describe(range(len(test.columns)))}."
            )
        found = (guess_features if len(places) == 2 else all_features)(test, guess.column)
        if len(found) != len(places):
            raise InputError(
                f"It has {counted(len(found), 'feature')}, and the points have {len(places):,}."
            )
    features = [Feature(i, part[2] or None) for i, part in zip(found, parts, strict=True)]
    classes = test.columns[guess.column].classes
    named = {name: code for code, name in enumerate(data.classes) if name != THE_REST}
    others = NEGATIVE if data.classes[NEGATIVE] == THE_REST else UNLABELLED
    # With all of these classes and more, it is the test file of a table that they were taken from.
    fitting = all(classes.find(name) is not None for name in named)
    return with_test(data, test, Layout(features, guess.column), named, others if fitting else None)


def with_test(
    data: Data, test: Dataset, layout: Layout, codes: dict[str, int], others: int | None
) -> tuple[Data, list[str]]:
    """The data with these test rows in place of any that it had, and warnings.

    `codes` gives each class that is known its code in the data, or UNLABELLED to leave it out.
    `others` is the same for classes that are not known, or None to refuse them.
    """
    classes = test.columns[layout.label].classes
    if not classes.names:
        raise InputError("It has no labels.")
    numbers = [i for i, word in layout.features if word is None]
    words = [*{i for i, word in layout.features if word is not None}]
    complete, warnings = complete_rows(test, numbers, words, classes.codes >= 0)

    known = {classes.find(name): code for name, code in codes.items()}
    if new := [c for c in np.unique(classes.codes[complete]).tolist() if c not in known]:
        names = listed([quoted(classes.names[code]) for code in new])
        news = f"It has the class{'es' * (len(new) > 1)} {names}, which no training point has"
        if others is None:
            raise InputError(f"{news}. Those have {listed([*map(quoted, codes)])}.")
        warnings.append(f"{news}: {'left out' if others == UNLABELLED else 'among the rest'}.")
    unknown = UNLABELLED if others is None else others
    labels = np.array([known.get(c, unknown) for c in range(len(classes.names))])[classes.codes]
    if not len(rows := np.flatnonzero(complete & (labels != UNLABELLED))):
        raise InputError(f"It has no point of the classes {listed([*map(quoted, data.classes)])}.")

    data = data.subset(np.flatnonzero(data.uses != Use.TEST))
    if (total := len(data) + len(rows)) > MAX_POINTS or total * len(layout.features) > MAX_CELLS:
        raise InputError(
            f"With the training points that makes {total:,}; "
            f"the limit is {MAX_POINTS:,} points and {MAX_CELLS:,} cells."
        )
    X = coordinates(test, layout.features, rows)
    for i in words:
        own = [place for place, feature in enumerate(layout.features) if feature.column == i]
        if len(unseen := rows[~X[:, own].any(axis=1)]):
            examples = listed([*dict.fromkeys(quoted(test.columns[i].text(n)) for n in unseen)], 3)
            warnings.append(
                f"No training point has {examples} in column {test.describe([i])}: "
                "there, all of that column's features are 0."
            )
    return data.added(data.scaling(X) if data.scaling else X, labels[rows], Use.TEST), warnings
