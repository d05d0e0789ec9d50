"""A first guess for a large soft-margin problem, so that a small working set can finish it.

Rounding off the hinge's corner over a width μ gives αₙ = C·clip((1 − mₙ)/μ, 0, 1), and leaves a
smooth problem in b and w alone. μ shrinks until only a few points are on the rounded part.
"""

import numpy as np

from marginlab.solver.basics.arrays import Floats

from .feature_space import FeatureSpace
from .newton import ClippedSystem
from .space import State

_SHRINK = 8
_STIFFEST = 1e9  # a larger C hardly moves the margin, but slows Newton's method


def estimate(space: FeatureSpace, few: int) -> State:
    y, d = space.y, space.dimension
    unit = np.where(space.extent > 0, space.extent, 1)
    C = min(space.C, _STIFFEST / unit.min() ** 2)
    P = np.empty((len(y), d + 1), order="F")
    P[:, 0] = y
    np.multiply(space.Z, y[:, None], out=P[:, 1:])
    P[:, 1:] /= unit
    r, A = y * space.target, np.diag(np.append(0, unit**-2.0))
    minority = (len(y) - abs(y.sum())) / 2
    width = min(2.0, 4 * C * minority)  # w·z can be no larger
    system = ClippedSystem(P, r, A, np.zeros(d + 1), C / width, C)
    u, alpha = system.solve(np.zeros(d + 1), 0.1 * C)
    counts: list[int] = []
    for _ in range(24):
        rounded = ((alpha > 0) & (alpha < C)).nonzero()[0]
        counts.append(len(rounded))
        # Points that stay as μ shrinks are truly on the margin, like a whole class when w = 0.
        if len(rounded) <= few or (len(counts) > 4 and len(rounded) > 0.95 * counts[-5]):
            break
        system.k *= _SHRINK
        u, alpha = system.solve(_predict(system, u, alpha, rounded), 0.1 * C)
    u, alpha = system.solve(u, 1e-9 * alpha.max(), max_steps=8)
    if (alpha == C).any():
        alpha = np.where(alpha == C, space.C, alpha * (space.C / C))
    return space.state(alpha, u[1:] / unit)


def _predict(system: ClippedSystem, u: Floats, alpha: Floats, rounded: np.ndarray) -> Floats:
    """The u that keeps the rounded points' α as nearly as it can under the new, stiffer k."""
    P = system.P[rounded]
    wanted = system.r[rounded] - alpha[rounded] / system.k - P @ u
    step: Floats = np.linalg.lstsq(P.T @ P, wanted @ P)[0]
    return u + step
