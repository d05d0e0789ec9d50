"""The prediction at a new point, term by term: f as a sum over the support vectors."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.solution import Optimum


@dataclass(frozen=True, eq=False)
class KernelSum:
    """f(x) = Σ αₙyₙK(xₙ, x) + b, with the largest terms first."""

    points: Rows
    """The n of each term, among the problem's points."""
    coefficients: Floats
    """αₙyₙ, or in regression αₙ − αₙ*."""
    similarities: Floats
    """K(xₙ, x)."""
    b: float

    @property
    def terms(self) -> Floats:
        return self.coefficients * self.similarities + 0.0


def sum_at(optimum: Optimum, x: Floats) -> KernelSum:
    """The terms of f at the one point x, of shape (features,)."""
    problem, points = optimum.problem, np.flatnonzero(optimum.support)
    alpha, star = optimum.alpha, optimum.alpha_star
    coefficients = (alpha * problem.y if star is None else alpha - star)[points]
    with np.errstate(invalid="ignore", over="ignore"):
        similarities = problem.kernel.family.gram(problem.X[points], x[None])[:, 0]
        order = np.argsort(-np.abs(coefficients * similarities), kind="stable")
    return KernelSum(points[order], coefficients[order], similarities[order], optimum.b)
