"""The KKT conditions, checked on every point from the published w, b and α alone.

The problem is convex, so an answer that meets them is optimal, whoever found it.
"""

from dataclasses import dataclass

import numpy as np

from .basics.arrays import EPS, Floats, any_of, largest, smallest
from .boundary import Boundary, Expansion, Hyperplane
from .problem import Problem

MAX_KERNEL_ROUNDING = 1e-4
"""Where rounding blurs a kernel's f by more than this, the conditions would prove nothing."""


@dataclass(frozen=True)
class Certificate:
    """Each condition's residual, as a share of what it is allowed: at most 1 passes."""

    in_bounds: bool
    """0 ≤ αₙ ≤ C"""
    slackness: float
    """αₙ = 0 wherever mₙ > 1, and αₙ = Cₙ wherever mₙ < 1; for the squared loss, αₙ = 2Cₙξₙ"""
    balance: float
    """Σαₙyₙ = 0, or without a bias b = 0"""
    stationarity: float
    """w = ΣαₙyₙΦ(xₙ)"""

    @property
    def holds(self) -> bool:
        return self.in_bounds and all(
            share <= 1 for share in (self.slackness, self.balance, self.stationarity)
        )


def certify(problem: Problem, boundary: Boundary, alpha: Floats, f: Floats) -> Certificate:
    """Judge α and the boundary, whose values on the points are f."""
    y, total = problem.y, float(alpha.sum())
    C = problem.bound if problem.weights is None else problem.bounds
    excess = y * f - 1
    if problem.squared:
        excess += alpha / (2 * problem.costs)  # that is ξ
    violation = max(largest(excess * (alpha > 0)), -smallest(excess * (alpha < C)))
    mean = float(f.sum()) / len(f)
    tolerance = 1e-7 * min(1, max(largest(f) - mean, mean - smallest(f)))
    stationarity, size = 0.0, 0.0  # only listed weights can differ from Σαyz
    if isinstance(boundary, Hyperplane):
        Z, w = problem.kernel.family.features(problem.X), boundary.weights
        stationarity = _stationarity(Z - Z.sum(axis=0) / len(Z) if problem.bias else Z, w, alpha, y)
        if violation > tolerance:  # the usual case is spared this pass
            wrong = np.where(excess > 0, alpha > 0, alpha < C) & (np.abs(excess) > tolerance)
            size = (np.abs(Z[wrong]) @ np.abs(w)).min()
    elif isinstance(boundary, Expansion):
        size = total * boundary.peak
    rounding = 4 * EPS * (size + abs(boundary.b) + 1)
    if not problem.kernel.linear:
        rounding = min(rounding, MAX_KERNEL_ROUNDING)
    if problem.bias:
        balance = abs(float(alpha.dot(y))) / (1e-9 * total) if total > 0 else np.inf
    else:
        balance = 0.0 if boundary.b == 0 else np.inf
    return Certificate(
        in_bounds=smallest(alpha) >= 0 and not any_of(alpha > C) and total > 0,
        slackness=float(violation / (tolerance + rounding)),
        balance=balance,
        stationarity=stationarity,
    )


def _stationarity(Z: Floats, w: Floats, alpha: Floats, y: Floats) -> float:
    residual = largest(np.abs(w - (alpha * y).dot(Z)))
    allowed = 1e-7 * largest(np.abs(w))
    if residual > allowed:  # a large C makes the sum cancel
        allowed += 1e-12 * float((alpha @ np.abs(Z)).max())
    return 0.0 if residual == 0 else residual / allowed if allowed > 0 else np.inf
