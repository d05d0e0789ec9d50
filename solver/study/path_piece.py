"""One piece of the regularisation path: a range of C over which the optimum changes linearly.

Write zₙ = yₙ[1, xₙ] and u = [b; w], so that the functional margin is mₙ = zₙ·u. While no α changes
its state (0, free or C), the KKT equations are linear:

    zₙ·u = 1 for each free point        Σαₙzₙ = [0; w]

so u and α are linear in C. Each such quantity is kept here as a pair (constant, slope). The piece
lasts as long as the KKT inequalities hold, and α stays the optimum of least norm: on the margin,
αₙ = clip(zₙ·λ, 0, C) for some λ.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats, Mask, Rows

from .rounding import snapped

States: TypeAlias = NDArray[np.int8]
ZERO, FREE, BOUNDED = 0, 1, 2

SAME_C = 1 + 1e-9
"""Events closer than this ratio are one breakpoint."""

_ONE, _C = np.eye(2)  # the pairs for 1 and for C


@dataclass(frozen=True, eq=False)
class PathPiece:
    """The optimum from C = `start` to `end`. Its α, w and slack are pairs (constant, slope)."""

    start: float
    end: float
    states: States
    free_alpha: Floats
    w: Floats
    slack: Floats
    """Σξ."""
    movers: Rows
    """The points whose inequalities end the piece."""
    proved: bool
    """False where ties leave open whether α has the least norm, which then holds for every C of
    the piece or for none."""

    def alpha(self, C: float) -> Floats:
        alpha = np.where(self.states == BOUNDED, C, 0.0)
        alpha[self.states == FREE] = np.clip(self.free_alpha @ [1, C], 0, C)
        return alpha


@dataclass(frozen=True, eq=False)
class _Limits:
    """Inequalities constant + slope·C ≥ 0, each with the two points (or one, twice) behind it."""

    pairs: Floats
    points: Rows


def piece_with(states: States, Z: Floats, tie: float) -> PathPiece | None:
    """The piece on which α has these states, or None if there is no such C.

    The rows of Z are the zₙ of points in the unit ball, and distances below `tie` count as 0.
    """
    free, bounded = np.flatnonzero(states == FREE), states == BOUNDED
    bounded_sum = snapped(bounded @ Z, tie)  # the bounded points' share of Σαₙzₙ, per unit of C
    if len(free):
        u, alpha, multiplier, unseen = _solve_equations(Z[free], bounded_sum, tie)
    elif bounded_sum[0] == 0:
        u, alpha = np.outer(bounded_sum, _C), np.empty((0, 2))
        multiplier, unseen = np.zeros_like(u), np.eye(len(u))
    else:
        return None  # Σαy ≠ 0

    excess = snapped(Z @ u - _ONE, tie * (np.abs(Z) @ np.abs(u) + _ONE))  # mₙ − 1
    rounding = tie * (np.abs(alpha).max(axis=0, initial=0) + _C)
    alpha, room = snapped(alpha, rounding), snapped(_C - alpha, rounding)
    side = np.where(bounded, -1.0, 1.0)  # the sign that mₙ − 1 may have
    limits = [_each(alpha, free), _each(room, free)]
    if len(free):
        held = np.flatnonzero(states != FREE)
        limits.append(_each(side[held, None] * excess[held], held))
        tied = held[~excess[held].any(axis=1)]
        wanted = Z[tied] @ multiplier - np.outer(bounded[tied], _C)
        wanted = snapped(wanted, rounding + tie * np.abs(Z[tied]) @ np.abs(multiplier))
        stay = _each(-side[tied, None] * wanted, tied)
        reach = snapped(-side[tied, None] * (Z[tied] @ unseen), tie)
        proved = unseen.shape[1] == 1 or not reach.any()
        if unseen.shape[1] == 1:
            limits.append(_eliminate(stay, reach[:, 0], tie))
        elif proved:
            limits.append(stay)
    else:
        limits.append(_room_for_b(side[:, None] * excess, side, Z[:, 0], tie))
        proved = bool(limits[-1].pairs.any(axis=1).all())

    constant, slope = np.vstack([limit.pairs for limit in limits]).T
    if (constant[slope == 0] < 0).any():
        return None
    root = -constant / np.where(slope == 0, 1, slope)
    start, end = root[slope > 0].max(initial=0), root[slope < 0].min(initial=math.inf)
    movers = np.vstack([limit.points for limit in limits])[(slope < 0) & (root <= end * SAME_C)]

    # A free α may turn out to rest on a bound throughout.
    states = states.copy()
    states[free] = np.where(alpha.any(axis=1), np.where(room.any(axis=1), FREE, BOUNDED), ZERO)
    alpha, slack = alpha[states[free] == FREE], -(bounded @ excess)
    return PathPiece(
        float(start), float(end), states, alpha, u[1:], slack, np.unique(movers), proved
    )


def _solve_equations(
    Z: Floats, bounded_sum: Floats, tie: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """Given the free points' Z, return u, their least-norm α, λ, and the directions of u that
    they do not fix."""
    left, sizes, right = np.linalg.svd(Z, full_matrices=len(Z) < len(bounded_sum))
    rank = np.count_nonzero(sizes > tie * sizes[0])
    left, sizes, seen, unseen = left[:, :rank], sizes[:rank], right[:rank].T, right[rank:].T

    u = np.outer(seen @ (left.sum(axis=0) / sizes), _ONE)  # puts them on the margin
    if rank < len(bounded_sum):
        rounding = tie * (1 + np.abs(bounded_sum).sum())
        unseen_sum = np.outer(snapped(bounded_sum @ unseen, rounding), _C)
        across = unseen[1:]
        u += unseen @ np.linalg.solve(across.T @ across, unseen_sum - across.T @ u[1:])
    u[1:] = snapped(u[1:], tie * np.abs(u).max(axis=0))

    # The free points' part of Σαₙzₙ.
    free_sum = np.insert(u[1:], 0, 0, axis=0) - np.outer(bounded_sum, _C)
    shares = seen.T @ free_sum / sizes[:, None]
    return u, left @ shares, seen @ (shares / sizes[:, None]), unseen


def _room_for_b(pairs: Floats, side: Floats, y: Floats, tie: float) -> _Limits:
    """The limits on C with no free point: b's interval must not become empty."""
    # Within a class and a state the constants are equal, so the least slope is the tightest.
    groups: list[Mask] = [(side == s) & (y == label) for s in (-1, 1) for label in (-1, 1)]
    tightest = np.array([np.where(g, pairs[:, 1], np.inf).argmin() for g in groups if g.any()])
    return _eliminate(_each(pairs[tightest], tightest), (side * y)[tightest], tie)


def _eliminate(limits: _Limits, reach: Floats, tie: float) -> _Limits:
    """The limits on C under which some t gives pair + reach·t ≥ 0 in every row.

    Each lower bound on t must stay below each upper bound (Fourier–Motzkin elimination).
    """
    low, high = (rows.ravel() for rows in np.meshgrid(*map(np.flatnonzero, (reach > 0, reach < 0))))
    below, above = limits.pairs[low] / reach[low, None], limits.pairs[high] / reach[high, None]
    gaps = snapped(below - above, tie * (np.abs(below) + np.abs(above)))
    points = np.column_stack([limits.points[low, 0], limits.points[high, 0]])
    kept = reach == 0
    return _Limits(np.vstack([limits.pairs[kept], gaps]), np.vstack([limits.points[kept], points]))


def _each(pairs: Floats, points: Rows) -> _Limits:
    return _Limits(pairs, points.repeat(2).reshape(-1, 2))
