"""An exact active-set method for the SVM's dual. It takes over when an optimiser stops short of the
optimum, and it also tests whether a hard margin exists.

A *row* is one margin constraint, with its α; in regression a point has two. A *group* is the rows
that share one equality of the dual, and one bias; ν-SVC and ν-SVR have two. A `Space` is the dual
problem in scaled units, and a `DualState` is an α with its w and gradient.

The *basis* is the rows that are held exactly on their margins. Each *pivot* moves the α of the
worst KKT violator, and the basis's α with it, until that row is on its margin or an α is 0 or C.
"""

import math
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.progress import report_progress

from .space import DualState, Space

MAX_STALLS = 20
"""After this many steps of length 0, Bland's rule (the first violator enters) breaks any cycle."""
_ZERO_SHARE = 1e-13  # of the largest: a smaller one is rounding, and must not stop a step


@dataclass(frozen=True)
class PivotResult:
    """The α at which the active-set method stopped, and how many pivots it took."""

    alpha: Floats
    pivots: int
    unbounded: bool = False
    """Whether the dual is unbounded along `alpha`, so that there is no hard margin."""


def make_feasible(space: Space, state: DualState) -> Floats:
    """α clipped to [0, C], then moved to meet each group's Σαy, best gradient first."""
    alpha, y = state.alpha.clip(0, space.C), space.y
    if (balanced := space.meets_equalities(alpha * y)).all():
        return alpha
    rising, falling = space.movable_gradients(DualState(alpha, state.w, state.gradient))
    shortfalls, members = space.equality_residual(alpha * y).tolist(), space.group_masks()
    for group in np.flatnonzero(~balanced):
        direction, need = math.copysign(1, shortfalls[group]), abs(shortfalls[group])
        cost = np.where(members[group], -rising if direction > 0 else falling, np.inf)
        count = min(len(y), len(space.free_rows(alpha)) + math.ceil(need / space.C.min()) + 2)
        rows: Rows = np.argpartition(cost, count - 1)[:count]
        rows = rows[np.argsort(cost[rows], kind="stable")]
        rows = rows[members[group][rows]]
        grows, C = direction * y[rows] > 0, space.C[rows]
        room = np.where(grows, C - alpha[rows], alpha[rows]).clip(0, need)
        taken = (need - (room.cumsum() - room)).clip(0, room)
        alpha[rows] = (alpha[rows] + np.where(grows, taken, -taken)).clip(0, C)
    return alpha


def solve_by_pivots(
    space: Space, alpha: Floats, max_pivots: int, max_norm: float = math.inf
) -> PivotResult:
    """Improve a feasible α until it is optimal, `max_pivots` is reached, or the dual proves
    unbounded. A ‖w‖ above `max_norm` counts as unbounded."""
    y, C, alpha = space.y, space.C, alpha.copy()
    rows, stalls = space.free_rows(alpha), 0
    for pivots in range(max_pivots):
        report_progress(f"Active-set method, pivot {pivots + 1}")
        equations = space.margin_equations(_with_every_group(space, alpha, rows))
        rows = equations.basis
        solved, w = equations.solve(alpha)
        # The only row of a group has the α that the equality leaves it, so it cannot leave.
        alone = space.groups[rows] @ (space.groups[rows].sum(axis=0) == 1) > 0
        solved[alone] = solved[alone].clip(0, C[rows[alone]])
        noise = 16 * EPS * np.abs(solved).max(initial=0)
        if ((solved < -noise) | (solved > C[rows] + noise)).any():
            alpha[rows[alone]] = solved[alone]
            rows = np.delete(rows, ratio_test(alpha, rows, solved - alpha[rows], C, 1.0)[1])
            continue
        alpha[rows] = solved.clip(0, C[rows])
        state = space.state_at(alpha, w)
        if space.norm(state) > max_norm:
            return PivotResult(alpha, pivots, unbounded=True)

        biases = np.array([state.gradient[rows[each.argmax()]] for each in space.group_masks(rows)])
        surplus = space.surplus(biases, state.gradient)
        violation = np.where(np.where(surplus > 0, alpha > 0, alpha < C), np.abs(surplus), 0)
        violation[rows] = 0
        tie = space.tie_tolerance(state, rows) / 2 + space.linear_term_error
        tie += 2 * EPS * np.abs(biases).sum()
        worst = int(violation.argmax() if stalls <= MAX_STALLS else (violation > tie).argmax())
        if not violation[worst] > tie:
            return PivotResult(alpha, pivots)

        shares, curvature = equations.project_row(worst)
        shares[np.abs(shares) < _ZERO_SHARE * np.abs(shares).max(initial=0)] = 0
        rows = np.append(rows, worst)
        change = np.append(shares, -1) * y[rows] * (y[worst] * np.sign(surplus[worst]))
        length = violation[worst] / curvature if curvature > 0 else math.inf
        if math.isinf(length) and math.isinf(C[worst]) and change.min() >= 0:
            alpha[:] = 0
            alpha[rows] = change
            return PivotResult(alpha, pivots, unbounded=True)
        length, stopped = ratio_test(alpha, rows, change, C, length)
        rows, stalls = np.delete(rows, stopped), 0 if length else stalls + 1
    return PivotResult(alpha, max_pivots)


def _with_every_group(space: Space, alpha: Floats, rows: Rows) -> Rows:
    """`rows`, with one more for each group that has none to fix its bias."""
    for group in np.flatnonzero(~space.groups[rows].any(axis=0)):
        members = np.flatnonzero(space.groups[:, group])
        rising, falling = (each[members] for each in space.movable_gradients(space.state_at(alpha)))
        rows = np.append(
            rows, members[rising.argmax() if rising.max() > -np.inf else falling.argmin()]
        )
    return rows


def ratio_test(
    alpha: Floats, rows: Rows, change: Floats, C: Floats, length: float
) -> tuple[float, list[int]]:
    """Add `length`·`change` to α[rows] in place, stopping early if an α reaches 0 or C. Return the
    length moved, and a list that holds that α's index in `rows`, or is empty."""
    upper, start = C[rows], alpha[rows]
    if length < math.inf and (((end := start + length * change) > 0) & (end < upper)).all():
        alpha[rows] = end
        return length, []
    bounds, to_bound = np.where(change > 0, upper, 0), np.full(len(rows), np.inf)
    np.divide(bounds - start, change, out=to_bound, where=change != 0)
    first = int(np.where(to_bound == to_bound.min(), rows, len(alpha)).argmin())
    alpha[rows] = (start + min(length, to_bound[first]) * change).clip(0, upper)
    if to_bound[first] > length:
        return length, []
    alpha[rows[first]] = bounds[first]
    return to_bound[first], [first]
