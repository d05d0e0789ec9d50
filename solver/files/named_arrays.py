"""Finds the points and their labels among the variables of a MATLAB, Octave or NumPy file."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import clean_text, comma_list
from marginlab.solver.problem import MAX_POINTS

from .column_roles import is_label_name
from .limits import check_shape
from .raw_table import RawColumn, RawTable

Arrays = dict[str, NDArray[Any]]

_LABEL_NAME = re.compile(r"^y|_y$|labels?$", re.IGNORECASE)
_TARGET_NAME = re.compile(r"t_?(train|test|val)?", re.IGNORECASE)
_TRAINING = re.compile(r"train|trn|tr$", re.IGNORECASE)
_VALIDATION = re.compile(r"valid|val$|^val[_.]", re.IGNORECASE)
_HELD_OUT = re.compile(rf"test|tst|[xy_]te$|{_VALIDATION.pattern}", re.IGNORECASE)


def as_matrix(value: NDArray[Any]) -> NDArray[Any]:
    """The array as floats or text, in at least two dimensions. Other types give an empty one."""
    if value.dtype.kind in "biuf":  # labels are often uint8, where arithmetic wraps round
        return np.atleast_2d(value.astype(np.float64, copy=False))
    if value.dtype.kind == "S":
        value = np.char.decode(value, "utf-8", "replace")
    return np.atleast_2d(value) if value.dtype.kind == "U" else np.empty((0, 0))


def table_from_arrays(variables: Arrays) -> RawTable:
    """The table of X and y, and any test set, chosen from the arrays by name and shape."""
    matrices = [(name, v) for name, v in variables.items() if v.ndim == 2 and v.size > 1]
    variables = {clean_text(name): _from_one_hot(name, value) for name, value in matrices}
    if not variables:
        raise InputError("The file holds no matrix of numbers. Save the points as X and y.")
    tables = _training_arrays(variables)
    if len(tables) == 1 and (classes := _per_class_matrices(variables)):
        return _stack_classes(classes)
    table = _side_by_side(tables)
    test = _held_out_table(tables, variables)
    used = (*table.array_names, *(test.array_names if test else ()))
    unused = [name for name in variables if name not in used]
    note = f"Read the variables {comma_list(table.array_names)}, and left out {comma_list(unused)}."
    return replace(table, warnings=(note,) if unused else (), test_set=test)


def _side_by_side(tables: Arrays) -> RawTable:
    """One table with the columns of all these arrays, which have the same number of rows."""
    columns: list[RawColumn] = []
    label = None
    for name, table in tables.items():
        check_shape(*table.shape)
        if table.shape[1] == 1 and _is_label(name, tables):
            label = len(columns)
        for i, cells in enumerate(table.T, 1):
            title = _field_name(name) + (str(i) if name and table.shape[1] > 1 else "")
            columns.append(RawColumn(title, cells if cells.dtype.kind == "f" else cells.tolist()))
    rows = range(1, len(columns[0].cells) + 1)
    return RawTable(columns, rows, "row", label_column=label, array_names=tuple(tables))


def _held_out_table(tables: Arrays, variables: Arrays) -> RawTable | None:
    """The test or validation set with the same features. One with labels is preferred, and then
    a test set to a validation set."""
    main, *labels = sorted(tables, key=lambda name: -tables[name].shape[1])
    width, turned = tables[main].shape[1], tables[main].shape != variables[main].shape
    if width < 2 or len(labels) > 1 or _HELD_OUT.search(main):
        return None
    rest = {n: v for n, v in variables.items() if n not in tables and _HELD_OUT.search(n)}
    found = []
    for name, value in rest.items():
        X = value.T if len(value) == width and (turned or value.shape[1] != width) else value
        if X.shape[1] != width or not 1 < len(X) <= MAX_POINTS:
            continue
        validation = bool(_VALIDATION.search(name))
        vectors = (n for n, vector in rest.items() if vector.shape in ((1, len(X)), (len(X), 1)))
        partners = [n for n in vectors if labels and _can_be_labels_of(n, name, variables)]
        found.append((not partners, validation, (name, *partners[:1]), X))
    if not found:
        return None
    _, _, names, X = min(found, key=lambda candidate: candidate[:2])
    y = rest[names[1]].reshape(-1, 1) if names[1:] else np.full((len(X), 1), np.nan)
    table = _side_by_side({name: X if name == main else y for name in tables})
    return replace(table, array_names=names)


def _training_arrays(variables: Arrays) -> Arrays:
    """The points' matrix and the vectors that go with it, each with one row for each point."""

    def precedence(name: str) -> tuple[int, ...]:
        value, is_x = variables[name], _field_name(name).lower() == "x"
        is_matrix, held_out = min(value.shape) > 1, _HELD_OUT.search(name)
        return is_matrix, not held_out, is_x, bool(_TRAINING.search(name)), value.size

    main = max(variables, key=precedence)
    X = variables[main]
    # A vector as short as a point is a line's w, not the labels.
    sizes = {max(X.shape), *(size for size in X.shape if size > 3)}
    vectors = {
        name: value.reshape(-1, 1)
        for name, value in variables.items()
        if name != main and min(value.shape) == 1 and value.size in sizes
        if _can_be_labels_of(name, main, variables)
    }
    partners = [name for name in vectors if name.lower() == _label_name_for(main)]
    partners += filter(_TRAINING.search, vectors)
    if partners and min(X.shape) > 1:
        vectors = {partners[0]: vectors[partners[0]]}
    lengths = {len(vector) for vector in vectors.values()} or {_count_points(X)}
    X = X if len(X) in lengths else X.T
    tables = {main: X} | {name: v for name, v in vectors.items() if len(v) == len(X)}
    # In the file's order, so that separate vectors x1 and x2 keep their places.
    return {name: tables[name] for name in variables if name in tables}


def _label_name_for(name: str) -> str:
    """The name, in lower case, of a matrix's own labels: y for X, and yval for Xval."""
    structure, dot, field = name.lower().rpartition(".")
    return structure + dot + field.replace("x", "y", 1)


def _can_be_labels_of(vector: str, matrix: str, variables: Arrays) -> bool:
    """Whether both belong to the same set, and the vector to no other matrix."""
    sets = (_HELD_OUT, _VALIDATION)
    same_set = all(bool(each.search(vector)) == bool(each.search(matrix)) for each in sets)
    others = (n for n, v in variables.items() if n not in (matrix, vector) and min(v.shape) > 1)
    own = vector.lower() == _label_name_for(matrix)
    return same_set and (own or vector.lower() not in map(_label_name_for, others))


def _count_points(table: NDArray[Any]) -> int:
    """The number of points: the longer side, unless the labels show that it is the shorter."""

    def has_labels(columns: NDArray[Any]) -> bool:
        return any(len(np.unique(columns[i])) == 2 for i in (0, -1))

    wide = len(table) > 10 and has_labels(table.T) and not has_labels(table)
    return len(table) if wide else int(max(table.shape))


def _per_class_matrices(variables: Arrays) -> Arrays:
    """Matrices of points without labels, such as classA and classB, with a point to a row."""
    matrices = {n: v for n, v in variables.items() if min(v.shape) > 1 and v.dtype.kind == "f"}
    if len(matrices) > 1 and not any(map(_HELD_OUT.search, matrices)):
        for classes in (matrices, {name: value.T for name, value in matrices.items()}):
            if all(value.shape[1] == 2 for value in classes.values()):
                return classes
    return {}


def _stack_classes(classes: Arrays) -> RawTable:
    check_shape(sum(map(len, classes.values())))
    x1, x2 = np.vstack([*classes.values()]).T
    labels = [name for name, points in classes.items() for _ in points]
    columns = [RawColumn("x1", x1), RawColumn("x2", x2), RawColumn("variable", labels)]
    note = f"Read each of the variables {comma_list([*classes])} as one class."
    return RawTable(columns, range(1, len(labels) + 1), "row", (note,), label_column=2)


def _from_one_hot(name: str, value: NDArray[Any]) -> NDArray[Any]:
    """Targets with a column of 0 and 1 for each class, as class numbers from 1."""
    field = _field_name(name)
    named = is_label_name(field) or _LABEL_NAME.search(field) or _TARGET_NAME.fullmatch(field)
    if named and min(value.shape) > 1 and value.dtype.kind == "f":
        rows = value if len(value) >= len(value.T) else value.T
        if np.isin(rows, (0, 1)).all() and (rows.sum(axis=1) == 1).all():
            return np.atleast_2d(rows.argmax(axis=1) + 1.0)
    return value


def _field_name(name: str) -> str:
    return name.rpartition(".")[2]


def _is_label(name: str, tables: Arrays) -> bool:
    """Whether the vector's name declares it the label. Among three, y may be a coordinate."""
    field = _field_name(name)
    return is_label_name(field) or (len(tables) == 2 and bool(_LABEL_NAME.search(field)))
