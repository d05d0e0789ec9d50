"""The KKT conditions, checked on every point from the published w, b and α alone.

The problem is convex, so an answer that meets them is optimal, whoever found it.
"""

from dataclasses import dataclass

import numpy as np

from .basics.arrays import EPS, Floats, largest, smallest
from .boundary import Boundary, Hyperplane
from .problem import Problem

MAX_KERNEL_ROUNDING = 1e-4
"""Where rounding blurs a kernel's f by more than this, the conditions would prove nothing."""


@dataclass(frozen=True)
class Certificate:
    """Each condition's residual, as a share of what it is allowed: at most 1 passes."""

    in_bounds: bool
    """0 ≤ αₙ ≤ C"""
    slackness: float
    """αₙ = 0 wherever mₙ > 1, and αₙ = C wherever mₙ < 1"""
    balance: float
    """Σαₙyₙ = 0"""
    stationarity: float
    """w = ΣαₙyₙΦ(xₙ)"""

    @property
    def holds(self) -> bool:
        return self.in_bounds and all(
            share <= 1 for share in (self.slackness, self.balance, self.stationarity)
        )


def certify(problem: Problem, boundary: Boundary, alpha: Floats, f: Floats) -> Certificate:
    """Judge α and the boundary, whose values on the points are f."""
    y, C, total = problem.y, problem.bound, float(alpha.sum())
    beta = alpha * y
    excess = y * f - 1
    violation = max(largest(excess * (alpha > 0)), -smallest(excess * (alpha < C)))
    mean = float(f.sum()) / len(f)
    tolerance = 1e-7 * min(1, max(largest(f) - mean, mean - smallest(f)))
    if isinstance(boundary, Hyperplane):
        Z, w = problem.kernel.family.features(problem.X), boundary.weights
        stationarity = _stationarity(Z, w, alpha, beta)
        size = 0.0
        if violation > tolerance:  # the usual case is spared this pass
            wrong = np.where(excess > 0, alpha > 0, alpha < C) & (np.abs(excess) > tolerance)
            size = (np.abs(Z[wrong]) @ np.abs(w)).min()
    else:
        stationarity = 0.0  # an expansion is that very sum
        size = total * boundary.peak
    rounding = 4 * EPS * (size + abs(boundary.b) + 1)
    if not problem.kernel.linear:
        rounding = min(rounding, MAX_KERNEL_ROUNDING)
    return Certificate(
        in_bounds=smallest(alpha) >= 0 and largest(alpha) <= C and total > 0,
        slackness=float(violation / (tolerance + rounding)),
        balance=abs(float(alpha.dot(y))) / (1e-9 * total) if total > 0 else np.inf,
        stationarity=stationarity,
    )


def _stationarity(Z: Floats, w: Floats, alpha: Floats, beta: Floats) -> float:
    centred = Z - Z.sum(axis=0) / len(Z)
    residual = largest(np.abs(w - beta.dot(centred)))
    allowed = 1e-7 * largest(np.abs(w))
    if residual > allowed:  # a large C makes the sum cancel
        allowed += 1e-12 * float((alpha @ np.abs(centred)).max())
    return 0.0 if residual == 0 else residual / allowed if allowed > 0 else np.inf
