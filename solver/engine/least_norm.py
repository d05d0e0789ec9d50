"""Where many α are optimal, finds the one of least norm, so that the answer is reproducible.

It minimises ‖α‖² with Pᵀα fixed and 0 ≤ α ≤ C. Row pₙ of P holds yₙ and yₙΦ(xₙ), so fixing Pᵀα
keeps Σαy and w as they are.

A pseudo-inverse would ignore the bounds. The answer is αₙ = clip(pₙ·λ, 0, Cₙ) for some λ with
one entry for each column of P, however many points are on the margin.

`groups` has a column of 0 and 1 for each equality of the dual, which marks the α in it.
"""

import numpy as np
from scipy import optimize

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Mask
from marginlab.solver.basics.progress import report_progress

from .newton import line_search
from .space import LeastNorm

_MIN_DAMPING, _DAMPING = 1e-12, 1e-2  # of Newton's steps; the second is per unit of the residual
_NEGLIGIBLE_STEP, _MIN_SINGULAR_VALUE = 1e-13, 1e-8  # as shares of the largest


def least_norm(P: Floats, alpha: Floats, C: Floats, min_width: float) -> LeastNorm | None:
    """The shortest α and whether it is the only one; None if none is within bounds.

    `alpha` need not be within bounds. Directions of P thinner than `min_width` are rounding.
    """
    U, widths, _ = np.linalg.svd(P, full_matrices=False)
    U = np.asfortranarray(U[:, widths > min_width * widths[0]])
    if U.shape[1] == len(alpha):
        return alpha, True
    if not U.size:
        return 0 * alpha, False
    wanted = alpha @ U
    size = float(np.linalg.norm(wanted))
    shortest = _shortest_by_newton(U, wanted, C, size)
    if np.linalg.norm(shortest @ U - wanted) > max(tolerances.CANCELLATION, min_width) * size:
        return None
    # Newton's damping leaves a trace on the α that belong on a bound. Where the others cannot
    # take it up, it was real: under a huge C, α differ by that many orders of magnitude.
    for trace in shortest.max() * np.array([10 * min_width, tolerances.EQUALITY_ROUNDING]):
        swept = np.where(shortest <= trace, 0, np.where(shortest >= C - trace, C, shortest))
        free = (swept > 0) & (swept < C)
        # The free α lie in the span of their rows. Where λ grew large, its rounding has left that.
        multipliers = np.linalg.lstsq(U[free], swept[free], rcond=tolerances.EQUALITY_ROUNDING)[0]
        swept[free] = U[free] @ multipliers
        swept[free] += np.linalg.lstsq(U[free].T, wanted - swept @ U, rcond=_MIN_SINGULAR_VALUE)[0]
        if np.linalg.norm(swept @ U - wanted) <= min_width * size / 2:
            break
    return swept, is_unique_alpha(U, swept <= 0, swept >= C)


def _shortest_by_newton(U: Floats, wanted: Floats, C: Floats, size: float) -> Floats:
    """α = clip(Uλ, 0, C) with Uᵀα = wanted, by Newton's method on λ."""
    unclipped = U @ wanted
    for _ in range(100):
        report_progress("Finding the shortest α")
        alpha = unclipped.clip(0, C)
        U_free, residual = U[alpha == unclipped], wanted - alpha @ U
        # Damping gives a step of bounded length even where too few points are on their slopes.
        damping = _MIN_DAMPING + _DAMPING * float(np.linalg.norm(residual)) / (size or 1)
        direction = np.linalg.solve(U_free.T @ U_free + damping * np.eye(len(wanted)), residual)
        shift, first = U @ direction, -float(direction @ residual)
        is_stuck = np.abs(shift).max() <= _NEGLIGIBLE_STEP * size
        if is_stuck or np.abs(residual).max() <= 4 * EPS * size:
            break

        def slope(t: float) -> float:
            return first + float(shift @ ((unclipped + t * shift).clip(0, C) - alpha))  # noqa: B023

        if not (t := line_search(slope, first)):
            break
        unclipped = unclipped + t * shift
    return unclipped.clip(0, C)


def least_norm_of_duplicates(
    X: Floats, y: Floats, alpha: Floats, C: Floats, groups: Floats
) -> LeastNorm | None:
    """The α of least norm and whether it is unique, where only duplicate points can trade α. Those
    with the sign of their Σαy share it as evenly as their bounds allow."""
    if len(np.unique(X @ np.cos(np.arange(X.shape[1])))) == len(X):
        return alpha, True
    _, position, counts = np.unique(X + 0.0, axis=0, return_inverse=True, return_counts=True)
    alpha, unique = alpha.copy(), True
    shared = np.flatnonzero(counts > 1)
    mixed = shared[np.abs(np.bincount(position, y))[shared] < counts[shared]]
    if groups.shape[1] > 1 and len(mixed):  # α and α* can then trade only if others do the reverse
        rows = np.flatnonzero(np.isin(position, mixed))
        P = np.column_stack([groups[rows], position[rows, None] == mixed]) * y[rows, None]
        if not (found := least_norm(P, alpha[rows], C[rows], tolerances.CANCELLATION)):
            return None
        (alpha[rows], unique), shared = found, np.setdiff1d(shared, mixed)
    order = np.argsort(position, kind="stable")
    for end, count in zip(counts.cumsum()[shared].tolist(), counts[shared].tolist(), strict=True):
        copies = order[end - count : end]
        total = float(alpha[copies] @ y[copies])
        takers = copies[y[copies] * (total or y[copies[0]]) > 0]
        rest, alpha[copies] = abs(total), 0
        if rest < C[takers].sum() * (1 - tolerances.CANCELLATION):
            unique &= len(takers) == count and not rest
        for done, row in enumerate(takers[np.argsort(C[takers])]):
            alpha[row] = rest / (len(takers) - done)
            if done + 1 < len(takers):
                alpha[row] = min(alpha[row], C[row])
            rest -= alpha[row]
    return alpha, unique


def is_unique_alpha(U: Floats, at_zero: Mask, at_C: Mask) -> bool:
    """Whether no change of α within its bounds leaves Uᵀα as it is. U is orthonormal."""
    free = ~(at_zero | at_C)
    if free.sum() > U.shape[1]:
        return False
    _, widths, axes = np.linalg.svd(U[free])
    if (widths < tolerances.SAME_POSITION).any():
        return False
    if free.all():
        return True
    # The free α can cancel anything in their own span. Across it, can the rest cancel each other
    # while each moves only inwards?
    inwards = np.where(at_zero, 1, -1)[~free, None] * U[~free] @ axes[len(widths) :].T
    convex = np.vstack([inwards.T, np.ones(len(inwards))])
    return bool(optimize.nnls(convex, np.eye(len(convex))[-1])[1] > tolerances.SAME_POSITION)
