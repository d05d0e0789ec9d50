"""An exact active-set method on the dual, which takes over where an optimiser stops short.

A basis of independent points is pinned to the margin. Each pivot lets the worst offender's α
move, with the basis's α following, until it reaches the margin or some α reaches a bound.
"""

import math
from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.watch import checkpoint

from .space import Space, State


@dataclass(frozen=True)
class Pivoting:
    alpha: Floats
    pivots: int
    unbounded: bool = False
    """The dual can grow without end along `alpha`: there is no hard margin."""


def balanced(space: Space, state: State) -> Floats:
    """α with Σαy = 0 restored by the points that most want to move that way."""
    alpha, y = state.alpha.clip(0, space.C), space.y
    surplus = float(alpha @ y)
    if abs(surplus) <= 1e-13 * alpha.sum():
        return alpha
    rising, falling = space.movable_votes(State(alpha, state.w, state.votes))
    reluctance = falling if surplus > 0 else -rising
    count = min(len(y), len(space.free(alpha)) + math.ceil(abs(surplus) / space.C) + 2)
    rows: Rows = np.argpartition(reluctance, count - 1)[:count]
    rows = rows[np.argsort(reluctance[rows], kind="stable")]
    sign = -math.copysign(1, surplus) * y[rows]
    room = np.where(sign > 0, space.C - alpha[rows], alpha[rows]).clip(0, abs(surplus))
    taken = (abs(surplus) - (room.cumsum() - room)).clip(0, room)
    alpha[rows] = (alpha[rows] + sign * taken).clip(0, space.C)
    return alpha


def pivot(space: Space, alpha: Floats, max_pivots: int, max_norm: float = math.inf) -> Pivoting:
    """Improve a feasible α until it is optimal, or ‖w‖ passes `max_norm`."""
    y, C, alpha = space.y, space.C, alpha.copy()
    rows = space.free(alpha)
    if not len(rows):
        rows = np.array([space.movable_votes(space.state(alpha))[0].argmax()])
    stalls = 0
    for pivots in range(max_pivots):
        checkpoint(f"Active-set method, pivot {pivots + 1}")
        face = space.face(rows)
        rows = face.basis
        settled, w = face.settle(alpha)
        dust = 16 * EPS * np.abs(settled).max()
        if len(rows) > 1 and (settled.min() < -dust or settled.max() > C + dust):
            change = settled - alpha[rows]
            rows = np.delete(rows, _advance(alpha, rows, change, C, 1.0))
            continue
        alpha[rows] = settled.clip(0, C)
        state = space.state(alpha, w)
        if space.norm(state) > max_norm:
            return Pivoting(alpha, pivots, unbounded=True)

        b = state.votes[rows[0]]
        excess = y * (b - state.votes)
        offence = np.maximum(excess * (alpha > 0), -excess * (alpha < C))
        offence[rows] = 0
        tie = 0.5 * space.tie(state, rows) + 2 * EPS * abs(b)
        worst = int(offence.argmax())
        if offence[worst] <= tie:
            return Pivoting(alpha, pivots)
        if stalls > 20:  # Bland's rule, the first offender, breaks a cycle of empty steps
            worst = int((offence > tie).argmax())

        shares, curvature = face.express(worst)
        shares[np.abs(shares) < 1e-13 * np.abs(shares).max()] = 0
        rows = np.append(rows, worst)
        change = np.append(shares, -1) * y[rows] * (y[worst] * np.sign(excess[worst]))
        length = offence[worst] / curvature if curvature > 0 else math.inf
        if math.isinf(length) and math.isinf(C) and change.min() >= 0:
            alpha[:] = 0
            alpha[rows] = change
            return Pivoting(alpha, pivots, unbounded=True)
        before = alpha[worst]
        rows = np.delete(rows, _advance(alpha, rows, change, C, length))
        stalls = stalls + 1 if alpha[worst] == before else 0
    return Pivoting(alpha, max_pivots)


def leap(space: Space, alpha: Floats, max_leaps: int) -> Pivoting:
    """Change the role of every offender at once. Near the optimum this replaces hundreds of
    pivots, each of which would factorise the basis; but it need not converge."""
    alpha, rows, worst = alpha.copy(), space.free(alpha), math.inf
    for leaps in range(max_leaps):
        if not len(rows):
            return Pivoting(alpha, leaps)
        checkpoint(f"Active-set method, block pivot {leaps + 1}")
        face = space.face(rows)
        settled, w = face.settle(alpha)
        alpha[face.basis] = settled.clip(0, space.C)
        state = space.state(alpha, w)
        excess = space.y * (state.votes[face.basis[0]] - state.votes)
        offence = np.maximum(excess * (alpha > 0), -excess * (alpha < space.C))
        offenders = (offence > space.tie(state, face.basis)).nonzero()[0]
        wrong = float(len(offenders) + np.count_nonzero(settled != alpha[face.basis]))
        if not wrong or wrong > 2 * worst:
            return Pivoting(alpha, leaps + 1)
        rows, worst = np.union1d(space.free(alpha), offenders), min(worst, wrong)
    return Pivoting(alpha, max_leaps)


def _advance(alpha: Floats, rows: Rows, change: Floats, C: float, length: float) -> list[int]:
    """Move α along `change` by `length`, or up to a bound; list the position that hit one."""
    bounds = np.where(change > 0, C, 0)
    room = np.full(len(rows), np.inf)
    np.divide(bounds - alpha[rows], change, out=room, where=change != 0)
    first = int(np.lexsort((rows, room))[0])
    alpha[rows] = (alpha[rows] + min(length, room[first]) * change).clip(0, C)
    if room[first] > length:
        return []
    alpha[rows[first]] = bounds[first]
    return [first]
