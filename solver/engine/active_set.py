"""An exact active-set method on the dual, which takes over where an optimiser stops short.

A basis of points is pinned to the margin. Each pivot lets the worst offender's α move, with the
basis's α following, until it reaches the margin or some α reaches a bound.
"""

import math
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.watch import checkpoint

from .space import Space, State

MOST_STALLS = 20
"""After this many empty steps, Bland's rule (the first offender enters) breaks any cycle."""


@dataclass(frozen=True)
class Pivoting:
    alpha: Floats
    pivots: int
    unbounded: bool = False
    """The dual can grow without end along `alpha`: there is no hard margin."""


def balanced(space: Space, state: State) -> Floats:
    """α within its bounds, with Σαy = 0 restored by the points that most want to move that way."""
    alpha, y = state.alpha.clip(0, space.C), space.y
    surplus = float(alpha @ y)
    if not space.bias or abs(surplus) <= 1e-13 * alpha.sum():
        return alpha
    rising, falling = space.movable_votes(State(alpha, state.w, state.votes))
    cost = falling if surplus > 0 else -rising
    count = min(len(y), len(space.free(alpha)) + math.ceil(abs(surplus) / space.C.min()) + 2)
    rows: Rows = np.argpartition(cost, count - 1)[:count]
    rows = rows[np.argsort(cost[rows], kind="stable")]
    sign, C = -math.copysign(1, surplus) * y[rows], space.C[rows]
    room = np.where(sign > 0, C - alpha[rows], alpha[rows]).clip(0, abs(surplus))
    taken = (abs(surplus) - (room.cumsum() - room)).clip(0, room)
    alpha[rows] = (alpha[rows] + sign * taken).clip(0, C)
    return alpha


def pivot(space: Space, alpha: Floats, max_pivots: int, max_norm: float = math.inf) -> Pivoting:
    """Improve a feasible α until it is optimal, or ‖w‖ passes `max_norm`."""
    y, C, alpha = space.y, space.C, alpha.copy()
    rows = space.free(alpha)
    if space.bias and not len(rows):
        rows = np.array([space.movable_votes(space.state(alpha))[0].argmax()])
    stalls = 0
    for pivots in range(max_pivots):
        checkpoint(f"Active-set method, pivot {pivots + 1}")
        face = space.face(rows)
        rows = face.basis
        settled, w = face.settle(alpha)
        noise = 16 * EPS * np.abs(settled).max(initial=0)
        if len(rows) > space.bias and ((settled < -noise) | (settled > C[rows] + noise)).any():
            rows = np.delete(rows, advance(alpha, rows, settled - alpha[rows], C, 1.0)[1])
            continue
        alpha[rows] = settled.clip(0, C[rows])
        state = space.state(alpha, w)
        if space.norm(state) > max_norm:
            return Pivoting(alpha, pivots, unbounded=True)

        b = space.b(state, rows)
        excess = y * (b - state.votes)
        offence = np.maximum(excess * (alpha > 0), -excess * (alpha < C))
        offence[rows] = 0
        tie = 0.5 * space.tie(state, rows) + 2 * EPS * abs(b)
        worst = int(offence.argmax() if stalls <= MOST_STALLS else (offence > tie).argmax())
        if not offence[worst] > tie:
            return Pivoting(alpha, pivots)

        shares, curvature = face.express(worst)
        shares[np.abs(shares) < 1e-13 * np.abs(shares).max(initial=0)] = 0
        rows = np.append(rows, worst)
        change = np.append(shares, -1) * y[rows] * (y[worst] * np.sign(excess[worst]))
        length = offence[worst] / curvature if curvature > 0 else math.inf
        if math.isinf(length) and math.isinf(C[worst]) and change.min() >= 0:
            alpha[:] = 0
            alpha[rows] = change
            return Pivoting(alpha, pivots, unbounded=True)
        length, stopped = advance(alpha, rows, change, C, length)
        rows, stalls = np.delete(rows, stopped), 0 if length else stalls + 1
    return Pivoting(alpha, max_pivots)


def advance(
    alpha: Floats, rows: Rows, change: Floats, C: Floats, length: float
) -> tuple[float, list[int]]:
    """The ratio test, in any precision: move α along `change` by `length`, or up to a bound.
    Return how far it went, and a list of the position that met a bound."""
    bounds = np.where(change > 0, C[rows], 0)
    room = np.full(len(rows), np.inf, dtype=alpha.dtype)
    np.divide(bounds - alpha[rows], change, out=room, where=change != 0)
    first = int(np.where(room == room.min(), rows, len(alpha)).argmin())
    alpha[rows] = (alpha[rows] + min(length, room[first]) * change).clip(0, C[rows])
    if room[first] > length:
        return length, []
    alpha[rows[first]] = bounds[first]
    return room[first], [first]
