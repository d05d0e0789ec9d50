"""Least-squares regression, to compare the squared loss with the ε-insensitive one."""

import math

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Hyperplane, KernelSum
from marginlab.solver.problem import Problem

MAX_POINTS_WITH_KERNEL = 3_000
_MAX_CONDITION = 1e12  # of C‖K‖; beyond it, I/2C would be lost in K's rounding


class LeastSquares:
    """With the linear kernel, ordinary least squares: minimise Σ(tₙ − f(xₙ))².

    With another kernel that would pass through every point, so this minimises
    ½‖w‖² + CΣ(tₙ − f(xₙ))² with the problem's own C.
    """

    def __init__(self, problem: Problem) -> None:
        linear = problem.kernel.is_linear
        self.boundary = _fit_linear(problem.X, problem.y) if linear else _fit_ridge(problem)
        self.f = self.boundary(problem.X)
        """The fitted value at each of the problem's points."""


def _fit_linear(X: Floats, targets: Floats) -> Hyperplane:
    middle, mean = X.mean(axis=0), targets.mean()
    w = np.linalg.lstsq(X - middle, targets - mean, rcond=None)[0]
    return Hyperplane(w, float(mean - w @ middle))


def _fit_ridge(problem: Problem) -> KernelSum:
    """f = Σβₙ K(xₙ, x) + b, where (K + I/2C)β + b = t and Σβₙ = 0."""
    X, n = problem.X, len(problem.y)
    if n > MAX_POINTS_WITH_KERNEL:
        raise InputError(f"With a kernel, it takes up to {MAX_POINTS_WITH_KERNEL:,} points.")
    K = problem.kernel.family.gram(X, X)
    report_progress("Fitting least squares")
    system = np.ones((n + 1, n + 1))
    system[:n, :n], system[n, n] = K + np.diag(0.5 / problem.costs), 0
    if np.linalg.norm(K, 1) * problem.costs[0] > _MAX_CONDITION:
        raise InputError("C or the kernel's values are too large for an accurate fit.")
    solved = np.linalg.solve(system, np.append(problem.y, 0))
    return KernelSum(X, solved[:n], float(solved[n]), problem.kernel, math.inf, float(K.max()))
