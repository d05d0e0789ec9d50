"""The width of a typed hyperplane's margin, and its distance to points. No training set is used."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.basics.numbers import counted
from marginlab.solver.basics.surds import as_typed
from marginlab.solver.exact.field import ExactField
from marginlab.solver.exact.values import Value
from marginlab.solver.problem import Problem

from .hyperplane import read_hyperplane
from .typed_numbers import parse_numbers


@dataclass(frozen=True)
class Measures:
    norm: Value
    margin: Value
    """1/‖w‖, the distance from the hyperplane to where f = ±1."""
    width: Value
    f: list[Value]
    """At each point, like `distances`."""
    distances: list[Value]
    """|f(x)|/‖w‖."""


def measure(line: str, points: Sequence[str]) -> Measures:
    """`line` is w and then b, or a formula. Each point is its coordinates, as typed."""
    X = [parse_numbers(point).values for point in points]
    if "x" in line.lower():
        used = (parse_formula(side).columns for side in line.replace("f(x)", "0").split("="))
        d = max(1, *used, *map(len, X[:1]))
    else:
        d = max(1, len(parse_numbers(line).values) - 1)
    if wrong := [len(x) for x in X if len(x) != d]:
        raise InputError(f"A point needs {counted(d, 'coordinate')}, as w has, not {wrong[0]}.")
    typed = read_hyperplane(Problem(np.zeros((1, d)), [1]), line).values
    field = ExactField(map(as_typed, np.concatenate([typed, *X])))
    w, b = field.numbers(typed[:-1]), field.number(typed[-1])
    if not (square := w.dot(w)):
        raise InputError("With w = 0 there is no hyperplane.")
    f = [w.dot(field.numbers(x)) + b for x in X]
    margin, width, *distances = (
        field.root(1 / square, each) for each in (1, 2, *(value * field.sign(value) for value in f))
    )
    return Measures(field.root(square), margin, width, list(map(field.value, f)), distances)
