"""Decides whether a hard margin exists, by geometry, before any optimiser is asked.

The classes are separable exactly when their convex hulls are apart. Scaled to sum to 1 in each
class, a feasible α names one point in each hull, and pivoting brings the two together.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import KDTree

from marginlab.solver.basics.arrays import EPS, Floats
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Witness

from .active_set import pivot
from .feature_space import FeatureSpace
from .space import TOUCH, Space


@dataclass(frozen=True)
class Hulls:
    witness: Witness | None
    """Set where they meet."""
    nearest: Floats | None = None
    """Where they are apart in the problem's own space: the α of their nearest points."""


def compare_hulls(space: Space) -> Hulls:
    problem = space.problem
    if not isinstance(space, FeatureSpace):
        return Hulls(_shared_position(problem))
    own = problem.kernel.linear
    if not own:
        space = FeatureSpace(problem, problem.kernel.family.separating_features(problem.X))
    touch = max(TOUCH * space.radius, 2 * space.blur)
    limit = 200 + 50 * space.dimension
    result = pivot(space, np.zeros(len(space.y)), limit, 2 / touch if touch else math.inf)
    if not result.unbounded and result.pivots < limit:
        return Hulls(None, result.alpha if own else None)
    return Hulls(_witness(space, result.alpha, touch) or _witness(space, _closest(space), touch))


def _closest(space: FeatureSpace) -> Floats:
    """Least squares copes with the needle-thin triangles that make pivoting go round in circles."""
    system = np.vstack([space.Z.T * space.y, space.y > 0, space.y < 0])
    return nnls(system, np.append(np.zeros(space.dimension), [1, 1]))[0]


def _witness(space: FeatureSpace, alpha: Floats, touch: float) -> Witness | None:
    """The proof is checked, not taken on trust."""
    problem, rows = space.problem, alpha.nonzero()[0]
    weights, y = alpha[rows], space.y[rows]
    weights /= np.where(y > 0, weights[y > 0].sum(), weights[y < 0].sum())
    apart = np.linalg.norm((weights * y) @ space.Z[rows])
    if len(set(y)) < 2 or not apart <= 2 * touch + 8 * EPS:
        return None
    point = weights @ problem.X[rows] / 2
    point[np.abs(point) <= 4 * EPS * (weights @ np.abs(problem.X[rows]))] = 0
    return Witness(rows, weights, point if problem.kernel.linear else None)


def _shared_position(problem: Problem) -> Witness | None:
    """An RBF kernel separates any points, unless one position has both labels."""
    X = problem.X
    positive, negative = (problem.y > 0).nonzero()[0], (problem.y < 0).nonzero()[0]
    distance, partner = KDTree(X[negative]).query(X[positive])
    closest = int(np.argmin(distance))
    touch = max(TOUCH * math.hypot(*np.ptp(X, axis=0)) / 2, 2 * EPS * np.abs(X).max())
    if np.min(distance) > touch:
        return None
    rows = np.array([positive[closest], negative[partner][closest]])
    return Witness(rows, np.ones(2), X[rows[0]])
