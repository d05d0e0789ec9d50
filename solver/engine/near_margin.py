"""A small active-set method on only the rows near the margin. `shortcut.py` uses it after a small
edit, when only those rows are likely to change their α, and then checks all the others.

A *row* is one margin constraint, with its α; in regression a point has two. It is *free* if
0 < α < C. A *group* is the rows that share one equality of the dual, and one bias; ν-SVC and ν-SVR
have two. A *pivot* frees one α or fixes one at a bound. A `Candidate` is a proposed answer, and
`before` is the one from before the edit.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.general import Candidate, GeneralProblem

from .active_set import ratio_test

_EXTRA_ROWS, _MAX_PIVOTS = 32, 16


@dataclass(frozen=True)
class NearOptimum:
    """The optimum when only the α of the rows near the margin may change."""

    alpha: Floats
    """For every row of the problem."""
    free: Rows
    """The rows that are held on the margin."""
    biases: Floats
    pivots: int
    rcond: float
    """The reciprocal condition number of the free rows' equations."""


def kkt_room(candidate: Candidate) -> Floats:
    """How far each row is from the margin, on the side that its α of 0 or C requires. A negative
    value violates the KKT conditions."""
    beyond = candidate.margins - candidate.rho
    return np.where(candidate.alpha == 0, beyond, -beyond)


def rows_near_margin(problem: GeneralProblem, before: Candidate) -> Rows:
    """The rows that were edited since `before` or were on its margin, and the next nearest."""
    old, room = before.problem, kkt_room(before)
    room[before.is_tight] = -np.inf
    if old is not problem:
        moved = problem.repeat_for_rows(problem.X != old.X).any(axis=1)
        room[moved | (problem.targets != old.targets)] = -np.inf
    size = min(int(np.count_nonzero(before.is_tight)) + _EXTRA_ROWS, len(room))
    return room.argpartition(size - 1)[:size]


def optimise_rows(
    problem: GeneralProblem, start: Floats, near: Rows, K: Floats, sums: Floats
) -> NearOptimum | None:
    """Optimise the α of the rows `near`, from α = `start`. K is their kernel matrix, and `sums` is
    f − b at each of them. None if their equations are singular, or take too many pivots."""
    all_groups, totals = problem.equality_groups()
    alpha, y, groups, C = start[near], problem.y[near], all_groups[near], problem.C
    n, k = groups.shape
    A, bounds = np.zeros((n + k, n + k)), np.full(n, C)
    A[:n, :n], A[:n, n:], A[n:, :n] = K, groups, groups.T
    # The gradient of the dual, and then each group's required Σαy minus its actual Σαy.
    right = np.concatenate([y * problem.r[near] - sums, totals - (start * problem.y) @ all_groups])
    unknown = np.concatenate([(alpha > 0) & (alpha < C), np.ones(k, bool)])
    for pivots in range(_MAX_PIVOTS):
        rows = unknown.nonzero()[0]
        if not len(free := rows[: len(rows) - k]):
            return None
        columns = A.take(rows, axis=1)
        lu, _, solution, failed = lapack.dgesv(columns[rows], right[rows])
        if failed:
            return None
        step, biases = solution[: len(free)], solution[len(free) :]
        length, stopped = ratio_test(alpha, free, step * y[free], bounds, 1.0)
        right -= columns[:, : len(free)] @ (length * step)
        if stopped:
            unknown[free[stopped]] = False
            continue
        violation = np.where(alpha == 0, y, -y) * (right[:n] - groups @ biases)
        violation[free] = 0
        if violation[worst := violation.argmax()] <= 0:
            all_alpha = start.copy()
            all_alpha[near] = alpha
            rcond = lapack.dgecon(lu, len(rows))[0]
            return NearOptimum(all_alpha, near[free], biases, pivots, rcond)
        unknown[worst] = True
    return None
