"""Where many α are optimal, finds the one of least norm, so that the answer is reproducible.

It minimises ‖α‖² with Pᵀα fixed and 0 ≤ α ≤ C. P has a row pₙ = yₙ[1, Φ(xₙ)] for each point on the
margin, so fixing Pᵀα keeps Σαy and w as they are. U is an orthonormal basis of P's columns.

A pseudo-inverse would ignore the bounds. The answer is αₙ = clip(pₙ·λ, 0, Cₙ), where λ holds one
Lagrange multiplier for each column of P, and Newton's method finds λ.

`groups` has a column of 0 and 1 for each equality of the dual, which marks the α in that equality.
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
    """The least-norm α with the same Pᵀα as `alpha`, and whether it is the only one; None if none
    is within bounds. `alpha` itself may be out of bounds. Singular values of P below `min_width`
    times the largest count as 0. An α that ends very near a bound is snapped to that bound."""
    U, widths, _ = np.linalg.svd(P, full_matrices=False)
    U = np.asfortranarray(U[:, widths > min_width * widths[0]])
    if U.shape[1] == len(alpha):
        return alpha, True
    if not U.size:
        return 0 * alpha, False
    target = alpha @ U
    size = float(np.linalg.norm(target))
    shortest = _shortest_by_newton(U, target, C, size)
    if np.linalg.norm(shortest @ U - target) > max(tolerances.CANCELLATION, min_width) * size:
        return None
    # Damping leaves some α just off their bounds, so snap them. If the free α cannot then restore
    # Uᵀα, the gaps were real (a huge C allows that), and a smaller snapping distance is tried.
    for snap in shortest.max() * np.array([10 * min_width, tolerances.EQUALITY_ROUNDING]):
        found = np.where(shortest <= snap, 0, np.where(shortest >= C - snap, C, shortest))
        free = (found > 0) & (found < C)
        # Project the free α back to the form Uλ, which rounding spoils where λ is large.
        multipliers = np.linalg.lstsq(U[free], found[free], rcond=tolerances.EQUALITY_ROUNDING)[0]
        found[free] = U[free] @ multipliers
        found[free] += np.linalg.lstsq(U[free].T, target - found @ U, rcond=_MIN_SINGULAR_VALUE)[0]
        if np.linalg.norm(found @ U - target) <= min_width * size / 2:
            break
    return found, is_unique_alpha(U, found <= 0, found >= C)


def _shortest_by_newton(U: Floats, target: Floats, C: Floats, size: float) -> Floats:
    """α = clip(Uλ, 0, C) with Uᵀα = target, by Newton's method on λ."""
    unclipped = U @ target
    for _ in range(100):
        report_progress("Finding the shortest α")
        alpha = unclipped.clip(0, C)
        U_free, residual = U[alpha == unclipped], target - alpha @ U
        # Damping gives a step of bounded length even where too few α are between their bounds.
        damping = _MIN_DAMPING + _DAMPING * float(np.linalg.norm(residual)) / (size or 1)
        direction = np.linalg.solve(U_free.T @ U_free + damping * np.eye(len(target)), residual)
        shift, slope_0 = U @ direction, -float(direction @ residual)
        is_stuck = np.abs(shift).max() <= _NEGLIGIBLE_STEP * size
        if is_stuck or np.abs(residual).max() <= 4 * EPS * size:
            break

        def slope(t: float) -> float:
            return slope_0 + float(shift @ ((unclipped + t * shift).clip(0, C) - alpha))  # noqa: B023

        if not (t := line_search(slope, slope_0)):
            break
        unclipped = unclipped + t * shift
    return unclipped.clip(0, C)


def least_norm_of_duplicates(
    X: Floats, y: Floats, alpha: Floats, C: Floats, groups: Floats
) -> LeastNorm | None:
    """Like `least_norm`, for a kernel under which only identical points can exchange α. Among the
    copies of a point, those whose y has the sign of their Σαy share it as evenly as C allows."""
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
        sharers = copies[y[copies] * (total or y[copies[0]]) > 0]
        rest, alpha[copies] = abs(total), 0
        if rest < C[sharers].sum() * (1 - tolerances.CANCELLATION):
            unique &= len(sharers) == count and not rest
        for done, row in enumerate(sharers[np.argsort(C[sharers])]):
            alpha[row] = rest / (len(sharers) - done)
            if done + 1 < len(sharers):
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
    # The free α can offset any change of Uᵀα in the span of their rows. So α is not unique if some
    # convex combination of the bounded α's inward moves has no component outside that span.
    inwards = np.where(at_zero, 1, -1)[~free, None] * U[~free] @ axes[len(widths) :].T
    convex = np.vstack([inwards.T, np.ones(len(inwards))])
    return bool(optimize.nnls(convex, np.eye(len(convex))[-1])[1] > tolerances.SAME_POSITION)
