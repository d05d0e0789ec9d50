"""How the optimum changes when some training points are removed."""

import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.methods import METHODS
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum, Solution

from .rounding import snapped

_ROUNDING = 1e-14  # of b
_SAME_WEIGHT = 1e-12  # of ‖w‖


class Retraining:
    """Retrains without the points `rows`, and records the change in w and b. `remaining` is the
    problem to solve instead, if the removal changes more than the points."""

    w_change: Floats | None = None
    """None without two optima, and with a non-linear kernel."""
    b_change: float | None = None

    def __init__(self, solution: Solution, rows: Rows, remaining: Problem | None = None) -> None:
        problem, run = solution.problem, solution.run
        remaining = remaining or problem.subset(np.delete(np.arange(len(problem.y)), rows))
        method = run.method if run.method in METHODS else None
        self.solution = solve(remaining, run.formulation, method, solution)
        before, after = solution.optimum, self.solution.optimum
        self.has_changed = before is not after
        """Whether f changed; also true where only one of the two problems has an optimum."""
        if before is None or after is None:
            return
        f = before.boundary(problem.X)
        rounding = tolerances.KKT * np.ptp(f) + _ROUNDING * (1 + abs(before.b))
        self.has_changed = not np.abs(after.boundary(problem.X) - f).max() <= rounding
        self.b_change = after.b - before.b if self.has_changed else 0.0
        if before.w is not None and after.w is not None:
            change = snapped(after.w - before.w, _SAME_WEIGHT * before.norm)
            self.w_change = change if self.has_changed else np.zeros(problem.d)


def strongest_support_vector(optimum: Optimum) -> Rows:
    """A support vector worth removing: of those with the largest α, the one with the most slack."""
    rows = np.flatnonzero(optimum.alpha == optimum.alpha.max())
    return rows[[optimum.xi[rows].argmax()]]
