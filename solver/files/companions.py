"""Files that go with a table of points: its labels, and test points with theirs."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted

from .cells import fold, is_word
from .dataset import ColumnName, DataColumn, Dataset
from .guessing import guess_label, row_names
from .libsvm import widened
from .reading import naming, read_dataset


@dataclass(frozen=True)
class Companions:
    labels: Path | None = None
    test: Path | None = None
    test_labels: Path | None = None
    label: ColumnName | None = None
    """The column to take from a file of labels that has several."""

    def joined(self, points: Dataset) -> Dataset:
        """One table, with any test points as its `test`."""
        dataset = _with_labels(points, self.labels, self.label)
        if not (test := self.test_points()):
            return dataset
        if dataset.indices and test.indices:
            dataset, test = widened(dataset, test.indices), widened(test, dataset.indices)
        return replace(dataset, test=test)

    def test_points(self) -> Dataset | None:
        if self.test_labels and not self.test:
            raise InputError("The test labels need a file of test points (--test FILE).")
        if not self.test:
            return None
        points = read_dataset(self.test, unlabelled=bool(self.test_labels))
        # A file that holds both sets is named here for the sake of its test set.
        points = _with_labels(points.test or points, self.test_labels, self.label)
        return replace(points, title=self.test.name)


def _with_labels(points: Dataset, path: Path | None, name: ColumnName | None) -> Dataset:
    """With the file's labels as a last column."""
    if path is None:
        return points
    labels = read_dataset(path, unlabelled=True)
    with naming(path):
        column = _label_column(labels, name)
        if _has_a_heading(column, len(points.lines)):
            column = DataColumn(column.text(0), column.cells[1:])
        points = _turned_to_fit(points, len(column.cells))
        if (count := len(column.cells)) != len(points.lines):
            raise InputError(
                f"It has {counted(count, 'label')}, for {counted(len(points.lines), 'point')}. "
                + " ".join((*points.warnings, *labels.warnings))
            )
        column = _in_the_points_order(column, labels, points)
    own = set() if points.label is None else {points.label}
    return replace(
        points,
        columns=[*points.columns, replace(column, name=column.name or path.name)],
        label=len(points.columns),
        ignored=points.ignored | own,
        warnings=points.warnings + tuple(f"{path.name}: {text}" for text in labels.warnings),
        test=None,
        indices=range(0),
    )


def _label_column(labels: Dataset, name: ColumnName | None) -> DataColumn:
    ids = row_names(labels)
    filled = [i for i, c in enumerate(labels.columns) if i not in ids and not c.is_empty]
    if len(filled) == 1:
        return labels.columns[filled[0]]
    if name is not None:
        return labels.columns[labels.find(name)]
    if (guess := guess_label(labels, [])) and guess.certain:
        return labels.columns[guess.column]
    raise InputError(
        f"Which of the columns {labels.describe(range(len(labels.columns)))} holds the labels? "
        "Save that one alone, or name it (--label chooses)."
    )


def _has_a_heading(column: DataColumn, points: int) -> bool:
    """Over words, only the count shows that the first is a heading."""
    if column.name or len(column.cells) != points + 1 or not is_word(column.text(0)):
        return False
    codes = column.classes.codes
    return bool(np.count_nonzero(codes == codes[0]) == 1)


def _turned_to_fit(points: Dataset, count: int) -> Dataset:
    """Without labels, nothing showed which way round a matrix lies."""
    if not points.variables or len(points.lines) == count or len(points.columns) != count:
        return points
    X = np.array([column.numbers for column in points.columns])
    columns = [DataColumn("", x) for x in X.T]
    return Dataset(columns, range(1, count + 1), "row", variables=points.variables)


def _in_the_points_order(column: DataColumn, labels: Dataset, points: Dataset) -> DataColumn:
    """Where both files name their rows with the same IDs, those say which label is whose."""
    for i in row_names(labels):
        if (j := points.named(labels.names[i])) is not None:
            ours, theirs = (
                [fold(ids.text(row)) for row in range(len(ids.cells))]
                for ids in (points.columns[j], labels.columns[i])
            )
            places = {key: row for row, key in enumerate(theirs)}
            if len(places) == len(column.cells) and places.keys() == set(ours):
                return replace(column, cells=[column.text(places[key]) for key in ours])
    return column
