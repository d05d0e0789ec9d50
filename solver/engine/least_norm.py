"""Where many α are optimal, the shortest: minimise ‖α‖² subject to Pᵀα fixed and 0 ≤ α ≤ C.

A pseudo-inverse would ignore the bounds. The answer is αₙ = clip(pₙ·λ, 0, C) for some λ with
one entry for each column of P, however many points are on the margin.
"""

import numpy as np
from scipy import optimize

from marginlab.solver.basics.arrays import Floats

from .newton import ClippedSystem


def least_norm(P: Floats, alpha: Floats, C: float, flat: float) -> tuple[Floats, bool] | None:
    """The shortest α and whether it is the only one; None if none is within bounds.

    `alpha` need not be within bounds. Directions of P thinner than `flat` are rounding.
    """
    U, widths, _ = np.linalg.svd(P, full_matrices=False)
    U = np.asfortranarray(U[:, widths > flat * widths[0]])
    rank = U.shape[1]
    if rank == len(alpha):
        return alpha, True
    wanted = alpha @ U
    size = float(np.linalg.norm(wanted))
    system = ClippedSystem(-U, np.zeros(len(U)), np.zeros((rank, rank)), -wanted, 1.0, C)
    _, shortest = system.solve(wanted, tolerance=1e-13 * size)
    if np.linalg.norm(shortest @ U - wanted) > max(1e-12, flat) * size:
        return None
    # Newton's damping leaves dust on the α that belong on a bound. Where the others cannot take
    # it up, it was no dust: under a huge C, α differ by that many orders of magnitude.
    for dust in shortest.max() * np.array([10 * flat, 1e-13]):
        swept = np.where(shortest <= dust, 0, np.where(shortest >= C - dust, C, shortest))
        free = (swept > 0) & (swept < C)
        swept[free] += np.linalg.lstsq(U[free].T, wanted - swept @ U, rcond=1e-8)[0]
        if np.linalg.norm(swept @ U - wanted) <= flat * size / 2:
            break
    return swept, _is_only_one(U, swept, C)


def _is_only_one(U: Floats, alpha: Floats, C: float) -> bool:
    """Whether no change of α within its bounds leaves Uᵀα as it is."""
    at_zero = alpha <= 0
    free = ~at_zero & (alpha < C)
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
