"""Computes one *piece* of the linear SVM's regularisation path: a range of C over which every α
keeps its *state*, which is 0, free (between the bounds) or C.

Write zₙ = yₙ[1, xₙ], which is row n of Z, and u = [b; w], so that the functional margin is mₙ =
zₙ·u. For fixed states, the KKT equations are linear:

    zₙ·u = 1 for each free point        Σαₙzₙ = [0; w]

So u and α are linear in C, and each such quantity is kept as a *pair* (constant, slope). The piece
lasts while the KKT inequalities hold and α stays the optimum of least norm. The second condition
means that, on the margin, αₙ = clip(zₙ·λ, 0, C) for some multipliers λ.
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

SAME_C_RATIO = 1 + 1e-9
"""Two values of C that are closer than this ratio are one breakpoint."""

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
    ending_points: Rows
    """The points whose inequalities end the piece."""
    is_least_norm: bool
    """Whether α was proved to have the least norm. Where ties prevent the proof, α has the least
    norm either throughout the piece or nowhere in it."""

    def alpha(self, C: float) -> Floats:
        alpha = np.where(self.states == BOUNDED, C, 0.0)
        alpha[self.states == FREE] = np.clip(self.free_alpha @ [1, C], 0, C)
        return alpha


@dataclass(frozen=True, eq=False)
class _Inequalities:
    """Inequalities constant + slope·C ≥ 0. Each comes from two `points`, or from one twice."""

    pairs: Floats
    points: Rows


def piece_for_states(states: States, Z: Floats, tol: float) -> PathPiece | None:
    """The piece on which α has these states, or None if there is no such C.

    The rows of Z are the zₙ of points in the unit ball, and distances below `tol` count as 0.
    """
    free, bounded = np.flatnonzero(states == FREE), states == BOUNDED
    bounded_sum = snapped(bounded @ Z, tol)  # the bounded points' share of Σαₙzₙ, per unit of C
    if len(free):
        u, alpha, multiplier, null_space = _solve_equations(Z[free], bounded_sum, tol)
    elif bounded_sum[0] == 0:
        u, alpha = np.outer(bounded_sum, _C), np.empty((0, 2))
        multiplier, null_space = np.zeros_like(u), np.eye(len(u))
    else:
        return None  # Σαy ≠ 0

    excess = snapped(Z @ u - _ONE, tol * (np.abs(Z) @ np.abs(u) + _ONE))  # mₙ − 1
    rounding = tol * (np.abs(alpha).max(axis=0, initial=0) + _C)
    alpha, room = snapped(alpha, rounding), snapped(_C - alpha, rounding)
    side = np.where(bounded, -1.0, 1.0)  # the sign that mₙ − 1 may have
    limits = [_per_point(alpha, free), _per_point(room, free)]
    if len(free):
        fixed = np.flatnonzero(states != FREE)
        limits.append(_per_point(side[fixed, None] * excess[fixed], fixed))
        tied = fixed[~excess[fixed].any(axis=1)]
        # For the least norm, a tied point needs zₙ·λ ≤ 0 if its α is 0, and zₙ·λ ≥ C if its α is C.
        gap = Z[tied] @ multiplier - np.outer(bounded[tied], _C)
        gap = snapped(gap, rounding + tol * np.abs(Z[tied]) @ np.abs(multiplier))
        norm_limits = _per_point(-side[tied, None] * gap, tied)
        null_rates = snapped(-side[tied, None] * (Z[tied] @ null_space), tol)
        proved = null_space.shape[1] == 1 or not null_rates.any()
        if null_space.shape[1] == 1:
            limits.append(_eliminate_unknown(norm_limits, null_rates[:, 0], tol))
        elif proved:
            limits.append(norm_limits)
    else:
        limits.append(_bias_inequalities(side[:, None] * excess, side, Z[:, 0], tol))
        proved = bool(limits[-1].pairs.any(axis=1).all())

    constant, slope = np.vstack([limit.pairs for limit in limits]).T
    if (constant[slope == 0] < 0).any():
        return None
    root = -constant / np.where(slope == 0, 1, slope)
    start, end = root[slope > 0].max(initial=0), root[slope < 0].min(initial=math.inf)
    is_ending = (slope < 0) & (root <= end * SAME_C_RATIO)
    ending = np.unique(np.vstack([limit.points for limit in limits])[is_ending])

    # A free α may turn out to rest on a bound throughout.
    states = states.copy()
    states[free] = np.where(alpha.any(axis=1), np.where(room.any(axis=1), FREE, BOUNDED), ZERO)
    alpha, slack = alpha[states[free] == FREE], -(bounded @ excess)
    return PathPiece(float(start), float(end), states, alpha, u[1:], slack, ending, proved)


def _solve_equations(
    Z: Floats, bounded_sum: Floats, tol: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """Solves the KKT equations, given the free points' rows of Z. Returns u, their least-norm α and
    λ as pairs, and a basis of the null space of Z."""
    left, sizes, right = np.linalg.svd(Z, full_matrices=len(Z) < len(bounded_sum))
    rank = np.count_nonzero(sizes > tol * sizes[0])
    left, sizes = left[:, :rank], sizes[:rank]
    row_space, null_space = right[:rank].T, right[rank:].T

    u = np.outer(row_space @ (left.sum(axis=0) / sizes), _ONE)  # puts them on the margin
    if rank < len(bounded_sum):
        rounding = tol * (1 + np.abs(bounded_sum).sum())
        null_sum = np.outer(snapped(bounded_sum @ null_space, rounding), _C)
        across = null_space[1:]
        u += null_space @ np.linalg.solve(across.T @ across, null_sum - across.T @ u[1:])
    u[1:] = snapped(u[1:], tol * np.abs(u).max(axis=0))

    # The free points' part of Σαₙzₙ.
    free_sum = np.insert(u[1:], 0, 0, axis=0) - np.outer(bounded_sum, _C)
    shares = row_space.T @ free_sum / sizes[:, None]
    return u, left @ shares, row_space @ (shares / sizes[:, None]), null_space


def _bias_inequalities(pairs: Floats, side: Floats, y: Floats, tol: float) -> _Inequalities:
    """The limits on C where no point is free: some b must still meet every KKT inequality."""
    # Within a class and a state the constants are equal, so the least slope is the tightest.
    groups: list[Mask] = [(side == s) & (y == label) for s in (-1, 1) for label in (-1, 1)]
    tightest = np.array([np.where(g, pairs[:, 1], np.inf).argmin() for g in groups if g.any()])
    return _eliminate_unknown(_per_point(pairs[tightest], tightest), (side * y)[tightest], tol)


def _eliminate_unknown(limits: _Inequalities, rate: Floats, tol: float) -> _Inequalities:
    """The limits on C under which some t gives pair + rate·t ≥ 0 in every row.

    Each lower bound on t must stay below each upper bound (Fourier–Motzkin elimination).
    """
    low, high = (rows.ravel() for rows in np.meshgrid(*map(np.flatnonzero, (rate > 0, rate < 0))))
    below, above = limits.pairs[low] / rate[low, None], limits.pairs[high] / rate[high, None]
    gaps = snapped(below - above, tol * (np.abs(below) + np.abs(above)))
    points = np.column_stack([limits.points[low, 0], limits.points[high, 0]])
    kept = rate == 0
    pairs = np.vstack([limits.pairs[kept], gaps])
    return _Inequalities(pairs, np.vstack([limits.points[kept], points]))


def _per_point(pairs: Floats, points: Rows) -> _Inequalities:
    return _Inequalities(pairs, points.repeat(2).reshape(-1, 2))
