"""An exact active-set method on the dual, which takes over where an optimiser stops short.

A basis of rows is held on the margin. Each pivot lets the α of the worst violator move, with the
basis's α following, until that row reaches its margin or some α reaches a bound.

A *row* is one margin constraint, with its α. A *group* is the rows in one equality of the dual, and
has its own bias; ν-SVC and ν-SVR have two. `engine/space.py` defines the symbols, such as β = αy.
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
    """α within its bounds, with each equality restored by the rows that gain most by moving."""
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
    """Improve a feasible α until it is optimal, or ‖w‖ passes `max_norm`."""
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
        spare = space.surplus(biases, state.gradient)
        violation = np.where(np.where(spare > 0, alpha > 0, alpha < C), np.abs(spare), 0)
        violation[rows] = 0
        tie = space.tie_tolerance(state, rows) / 2 + space.linear_term_error
        tie += 2 * EPS * np.abs(biases).sum()
        worst = int(violation.argmax() if stalls <= MAX_STALLS else (violation > tie).argmax())
        if not violation[worst] > tie:
            return PivotResult(alpha, pivots)

        shares, curvature = equations.project_row(worst)
        shares[np.abs(shares) < _ZERO_SHARE * np.abs(shares).max(initial=0)] = 0
        rows = np.append(rows, worst)
        change = np.append(shares, -1) * y[rows] * (y[worst] * np.sign(spare[worst]))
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
    """Move α along `change` by `length`, or up to the first bound. Return how far it went, and the
    place in `rows` of the α that met a bound, in a list that is otherwise empty."""
    upper, start = C[rows], alpha[rows]
    if length < math.inf and (((end := start + length * change) > 0) & (end < upper)).all():
        alpha[rows] = end
        return length, []
    bounds, room = np.where(change > 0, upper, 0), np.full(len(rows), np.inf)
    np.divide(bounds - start, change, out=room, where=change != 0)
    first = int(np.where(room == room.min(), rows, len(alpha)).argmin())
    alpha[rows] = (start + min(length, room[first]) * change).clip(0, upper)
    if room[first] > length:
        return length, []
    alpha[rows[first]] = bounds[first]
    return room[first], [first]
