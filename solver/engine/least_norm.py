"""Where many α are optimal, the shortest: minimise ‖α‖² subject to Pᵀα fixed and 0 ≤ α ≤ C.

A pseudo-inverse would ignore the bounds. The answer is αₙ = clip(pₙ·λ, 0, Cₙ) for some λ with
one entry for each column of P, however many points are on the margin.
"""

import numpy as np
from scipy import optimize

from marginlab.solver.basics.arrays import EPS, Floats, Mask
from marginlab.solver.basics.watch import checkpoint

from .newton import line_search


def least_norm(P: Floats, alpha: Floats, C: Floats, flat: float) -> tuple[Floats, bool] | None:
    """The shortest α and whether it is the only one; None if none is within bounds.

    `alpha` need not be within bounds. Directions of P thinner than `flat` are rounding.
    """
    U, widths, _ = np.linalg.svd(P, full_matrices=False)
    U = np.asfortranarray(U[:, widths > flat * widths[0]])
    if U.shape[1] == len(alpha):
        return alpha, True
    if not U.size:
        return 0 * alpha, False
    wanted = alpha @ U
    size = float(np.linalg.norm(wanted))
    shortest = _clipped(U, wanted, C, size)
    if np.linalg.norm(shortest @ U - wanted) > max(1e-12, flat) * size:
        return None
    # Newton's damping leaves a trace on the α that belong on a bound. Where the others cannot
    # take it up, it was real: under a huge C, α differ by that many orders of magnitude.
    for trace in shortest.max() * np.array([10 * flat, 1e-13]):
        swept = np.where(shortest <= trace, 0, np.where(shortest >= C - trace, C, shortest))
        free = (swept > 0) & (swept < C)
        swept[free] += np.linalg.lstsq(U[free].T, wanted - swept @ U, rcond=1e-8)[0]
        if np.linalg.norm(swept @ U - wanted) <= flat * size / 2:
            break
    return swept, is_only_one(U, swept <= 0, swept >= C)


def _clipped(U: Floats, wanted: Floats, C: Floats, size: float) -> Floats:
    """α = clip(Uλ, 0, C) with Uᵀα = wanted, by Newton's method on λ."""
    unclipped = U @ wanted
    for _ in range(100):
        checkpoint("Finding the shortest α")
        alpha = unclipped.clip(0, C)
        sloped, residual = U[alpha == unclipped], wanted - alpha @ U
        # Damping gives a step of bounded length even where too few points are on their slopes.
        damping = 1e-12 + 1e-2 * float(np.linalg.norm(residual)) / (size or 1)
        direction = np.linalg.solve(sloped.T @ sloped + damping * np.eye(len(wanted)), residual)
        shift, first = U @ direction, -float(direction @ residual)
        if np.abs(shift).max() <= 1e-13 * size or np.abs(residual).max() <= 4 * EPS * size:
            break

        def slope(t: float) -> float:
            return first + float(shift @ ((unclipped + t * shift).clip(0, C) - alpha))  # noqa: B023

        if not (t := line_search(slope, first)):
            break
        unclipped = unclipped + t * shift
    return unclipped.clip(0, C)


def shared_by_duplicates(X: Floats, y: Floats, alpha: Floats, C: Floats) -> tuple[Floats, bool]:
    """As `least_norm`, where distinct points are independent: only copies of a point can trade α,
    and they share it as evenly as their bounds allow."""
    points = np.column_stack([X + 0.0, y])
    if len(np.unique(points @ np.cos(np.arange(points.shape[1])))) == len(points):
        return alpha, True
    _, group, counts = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    alpha, unique = alpha.copy(), True
    for copies in (np.flatnonzero(group == each) for each in np.flatnonzero(counts > 1)):
        rest = alpha[copies].sum()
        unique &= not 0 < rest < C[copies].sum() * (1 - 1e-12)
        for done, row in enumerate(copies[np.argsort(C[copies])]):
            alpha[row] = rest / (len(copies) - done)
            if done + 1 < len(copies):
                alpha[row] = min(alpha[row], C[row])
            rest -= alpha[row]
    return alpha, unique


def is_only_one(U: Floats, at_zero: Mask, at_C: Mask) -> bool:
    """Whether no change of α within its bounds leaves Uᵀα as it is. U is orthonormal."""
    free = ~(at_zero | at_C)
    if free.sum() > U.shape[1]:
        return False
    _, widths, axes = np.linalg.svd(U[free])
    if (widths < 1e-10).any():
        return False
    if free.all():
        return True
    # The free α can cancel anything in their own span. Across it, can the rest cancel each other
    # while each moves only inwards?
    inwards = np.where(at_zero, 1, -1)[~free, None] * U[~free] @ axes[len(widths) :].T
    convex = np.vstack([inwards.T, np.ones(len(inwards))])
    return bool(optimize.nnls(convex, np.eye(len(convex))[-1])[1] > 1e-10)
