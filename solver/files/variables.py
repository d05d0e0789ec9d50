"""Finds the points and their labels among the variables of a MATLAB or Octave file."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.errors import InputError

from .cells import tidy
from .dataset import DataColumn, Dataset, listed
from .limits import check_shape
from .vocabulary import is_label_name

Variables = dict[str, NDArray[Any]]

_TRAINING = re.compile(r"train|trn|tr$", re.IGNORECASE)
_HELD_OUT = re.compile(r"test|tst|valid|val$|[xy_]te$", re.IGNORECASE)


def read_variables(variables: Variables) -> Dataset:
    variables = {
        tidy(name): _from_one_hot(name, value)
        for name, value in variables.items()
        if value.ndim == 2 and value.size > 1
    }
    if not variables:
        raise InputError("The file holds no matrix of numbers. Save the points as X and y.")
    tables = _choose(variables)
    if len(tables) == 1 and (classes := _one_for_each_class(variables)):
        return _stacked(classes)
    columns: list[DataColumn] = []
    label = None
    for name, table in tables.items():
        check_shape(*table.shape)
        if table.shape[1] == 1 and _is_label(name, tables):
            label = len(columns)
        for i, cells in enumerate(table.T, 1):
            title = _field(name) + (str(i) if table.shape[1] > 1 else "")
            columns.append(DataColumn(title, cells if cells.dtype.kind == "f" else cells.tolist()))
    unused = [name for name in variables if name not in tables]
    note = f"Read the variables {listed([*tables])}, and left out {listed(unused)}."
    rows = range(1, len(columns[0].cells) + 1)
    return Dataset(columns, rows, "row", (note,) if unused else (), label)


def _choose(variables: Variables) -> Variables:
    """The points' matrix and the vectors that go with it, each with one row for each point."""

    def precedence(name: str) -> tuple[bool, bool, bool, bool, int]:
        value = variables[name]
        return (
            min(value.shape) > 1,
            not _HELD_OUT.search(name),
            _field(name).lower() == "x",
            bool(_TRAINING.search(name)),
            value.size,
        )

    main = max(variables, key=precedence)
    X = variables[main]
    # A vector as short as a point is a line's w, not the labels.
    sizes = {max(X.shape), *(size for size in X.shape if size > 3)}
    vectors = {
        name: value.reshape(-1, 1)
        for name, value in variables.items()
        if name != main and min(value.shape) == 1 and value.size in sizes
    }
    # X goes with y, and Xval with yval.
    partner = main.removesuffix(_field(main)).lower() + _field(main).lower().replace("x", "y", 1)
    partners = [name for name in vectors if name.lower() == partner]
    partners += filter(_TRAINING.search, vectors)
    if partners and min(X.shape) > 1:
        vectors = {partners[0]: vectors[partners[0]]}
    lengths = {len(vector) for vector in vectors.values()} or {max(X.shape)}
    X = X if len(X) in lengths else X.T
    tables = {main: X} | {name: v for name, v in vectors.items() if len(v) == len(X)}
    # In the file's order, so that separate vectors x1 and x2 keep their places.
    return {name: tables[name] for name in variables if name in tables}


def _one_for_each_class(variables: Variables) -> Variables:
    """Matrices of points without labels, such as classA and classB, with a point to a row."""
    matrices = {n: v for n, v in variables.items() if min(v.shape) > 1 and v.dtype.kind == "f"}
    if len(matrices) > 1 and not any(map(_HELD_OUT.search, matrices)):
        for classes in (matrices, {name: value.T for name, value in matrices.items()}):
            if all(value.shape[1] == 2 for value in classes.values()):
                return classes
    return {}


def _stacked(classes: Variables) -> Dataset:
    check_shape(sum(map(len, classes.values())))
    x1, x2 = np.vstack([*classes.values()]).T
    labels = [name for name, points in classes.items() for _ in points]
    columns = [DataColumn("x1", x1), DataColumn("x2", x2), DataColumn("variable", labels)]
    note = f"Read each of the variables {listed([*classes])} as one class."
    return Dataset(columns, range(1, len(labels) + 1), "row", (note,), label=2)


def _from_one_hot(name: str, value: NDArray[Any]) -> NDArray[Any]:
    """Targets with a column of 0 and 1 for each class, as class numbers from 1."""
    named = is_label_name(_field(name)) or _field(name).lower() in ("y", "t")
    if named and min(value.shape) > 1 and value.dtype.kind == "f":
        rows = value if len(value) >= len(value.T) else value.T
        if np.isin(rows, (0, 1)).all() and (rows.sum(axis=1) == 1).all():
            return np.atleast_2d(rows.argmax(axis=1) + 1.0)
    return value


def _field(name: str) -> str:
    return name.rpartition(".")[2]


def _is_label(name: str, tables: Variables) -> bool:
    """Among three separate vectors, y may be a coordinate."""
    return is_label_name(_field(name)) or (len(tables) == 2 and _field(name)[:1] in ("y", "Y"))
