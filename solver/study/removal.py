"""How the optimum changes when some training points are removed."""

from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Removal:
    solution: Solution
    """The solution for the points that are left."""
    moved: bool
    """Whether f changed; also true where only one of the two problems has an optimum."""
    w_change: Floats | None = None
    """None without two optima, and with a non-linear kernel."""
    b_change: float | None = None


def strongest(optimum: Optimum) -> Rows:
    """A support vector worth removing: of those with the largest α, the one with the most slack."""
    rows = np.flatnonzero(optimum.alpha == optimum.alpha.max())
    return rows[[optimum.xi[rows].argmax()]]


def without(solution: Solution, rows: Rows, left: Problem | None = None) -> Removal:
    """Solve again without these points. `left` is the problem that remains, where that is not
    simply this one with fewer points."""
    problem, run = solution.problem, solution.run
    left = left or problem.subset(np.delete(np.arange(len(problem.y)), rows))
    rest = solve(left, run.formulation, run.method if run.method in METHODS else None, solution)
    before, after = solution.optimum, rest.optimum
    if before is None or after is None:
        return Removal(rest, moved=before is not after)

    f = before.boundary(problem.X)
    rounding = tolerances.KKT * np.ptp(f) + _ROUNDING * (1 + abs(before.b))
    if np.abs(after.boundary(problem.X) - f).max() <= rounding:
        return Removal(rest, False, None if before.w is None else np.zeros(problem.d), 0.0)
    w_change = None
    if before.w is not None and after.w is not None:
        w_change = snapped(after.w - before.w, _SAME_WEIGHT * before.norm)
    return Removal(rest, True, w_change, after.b - before.b)
