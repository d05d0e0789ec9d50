"""A point that does not train: f there, as a sum over the support vectors."""

import re
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, parse_number
from marginlab.solver.problem import checked_points
from marginlab.solver.solution import Optimum


@dataclass(frozen=True, eq=False)
class Sum:
    """f(x) = Σ αₙyₙK(xₙ, x) + b, with the largest terms first."""

    points: Rows
    """The n of each term, among the problem's points."""
    coefficients: Floats
    similarities: Floats
    b: float

    @property
    def terms(self) -> Floats:
        return self.coefficients * self.similarities + 0.0


def sum_at(optimum: Optimum, x: Floats) -> Sum:
    problem, points = optimum.problem, np.flatnonzero(optimum.support)
    alpha, star = optimum.alpha, optimum.alpha_star
    coefficients = (alpha * problem.y if star is None else alpha - star)[points]
    with np.errstate(invalid="ignore", over="ignore"):
        similarities = problem.kernel.family.gram(problem.X[points], x[None])[:, 0]
        order = np.argsort(-np.abs(coefficients * similarities), kind="stable")
    return Sum(points[order], coefficients[order], similarities[order], optimum.b)


def typed_point(text: str, d: int) -> Floats:
    """From “1, 2”, “(1/2; 0,5)” or “1 2”."""
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    for between in (r";", r",\s", r"\s", r","):
        if len(words := [word for word in re.split(between, text) if word.strip()]) == d:
            point = np.array([[parse_number(word.strip()) for word in words]])
            return checked_points(point, [1])[0]
    raise InputError(f"Type {counted(d, 'number')}: one for each feature, with commas between.")
