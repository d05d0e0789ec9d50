"""Decides whether a hard margin exists, by geometry, before any optimiser runs.

The classes are separable exactly when their convex hulls in feature space are apart. Scaled to sum
to 1 in each class, a feasible α gives one point in each hull, and the active-set method brings the
two together. Without a bias, the test is whether the hull of all the yₙΦ(xₙ) avoids the origin.

A `Space` is the dual problem in scaled units: a `FeatureSpace` lists each Φ(x), and a `GramSpace`
has only the kernel matrix. A `HullOverlap` proves that the hulls meet, by the weights of a shared
point.
"""

import math
from itertools import islice

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import KDTree

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.general import GeneralProblem
from marginlab.solver.solution import HullOverlap

from .active_set import solve_by_pivots
from .feature_space import FEW_FEATURES, FeatureSpace
from .gram_space import GramSpace
from .space import Space
from .warm_start import start_newton

_MIN_DISTANCE = 1e-150  # its square is still above 0


def compare_hulls(space: Space) -> HullOverlap | Floats | None:
    """If the classes' convex hulls meet in feature space, returns the proof. If they are apart, may
    return the α of their nearest points, as a start for the optimiser. Otherwise returns None, as
    it always does for a soft margin."""
    problem = space.problem
    if not problem.is_hard_margin:
        return None
    if isinstance(space, GramSpace):
        if (overlap := _overlap_of_duplicates(problem)) or space.family.is_strictly_definite:
            return overlap
        if (Z := space.low_rank_features(np.arange(len(space.y)))) is None:
            return None
        space = FeatureSpace(problem, Z)
    elif not problem.kernel.is_linear:
        space = FeatureSpace(problem, problem.kernel.family.well_scaled_features(problem.X))
    assert isinstance(space, FeatureSpace)
    tolerance = max(tolerances.SAME_POSITION * space.radius, 2 * space.position_error)
    if space.dimension > FEW_FEATURES:  # pivots are slow, and any separating plane will do
        newton = start_newton(space, space.zero_state())
        for _ in islice(newton.stages(), 8):
            least_yf = (space.y * (newton.scores + space.groups @ newton.b)).min()
            if least_yf > tolerance * np.linalg.norm(newton.w):
                return None
    else:
        limit = 200 + 50 * space.dimension
        max_norm = 2 / tolerance if tolerance else math.inf
        result = solve_by_pivots(space, np.zeros(len(space.y)), limit, max_norm)
        if not result.unbounded and result.pivots < limit:
            return result.alpha if problem.kernel.is_linear else None
        if overlap := _verified_overlap(space, result.alpha, tolerance):
            return overlap
    return _verified_overlap(space, _nearest_by_least_squares(space), tolerance)


def _nearest_by_least_squares(space: FeatureSpace) -> Floats:
    """α for the hulls' nearest points, by least squares. That copes with the needle-thin triangles
    that make pivoting go round in circles."""
    report_progress("Looking for a point in both convex hulls")
    totals = [space.y > 0, space.y < 0] if space.bias else [np.ones(len(space.y))]
    system = np.vstack([space.Z.T * space.y, *totals])
    wanted = np.append(np.zeros(space.dimension), np.ones(len(totals)))
    return nnls(system, wanted, maxiter=30 * len(space.y))[0]


def _verified_overlap(space: FeatureSpace, alpha: Floats, tolerance: float) -> HullOverlap | None:
    """The overlap that α proves, or None if its two hull points are over 2·`tolerance` apart."""
    problem, rows = space.problem, alpha.nonzero()[0]
    weights, y = alpha[rows], space.y[rows]
    if len(set(y)) < (2 if space.bias else 1):
        return None
    totals = np.where(y > 0, weights[y > 0].sum(), weights[y < 0].sum())
    weights /= totals if space.bias else weights.sum()
    if not np.linalg.norm((weights * y) @ space.Z[rows]) <= 2 * tolerance + 8 * EPS:
        return None
    point = weights @ problem.X[rows] / 2
    point[np.abs(point) <= 4 * EPS * (weights @ np.abs(problem.X[rows]))] = 0
    return HullOverlap(rows, weights, point if problem.kernel.is_linear and space.bias else None)


def _overlap_of_duplicates(problem: GeneralProblem) -> HullOverlap | None:
    """The overlap at two coincident points with opposite labels, or None if there are none. No
    kernel separates such a pair, and an RBF kernel separates any data without one."""
    X = problem.X
    positive, negative = (problem.y > 0).nonzero()[0], (problem.y < 0).nonzero()[0]
    radius = math.hypot(*np.ptp(X, axis=0)) / 2
    tolerance = max(tolerances.SAME_POSITION * radius, 2 * EPS * np.abs(X).max())
    limit = 2 * tolerance + _MIN_DISTANCE
    distance, partner = KDTree(X[negative]).query(X[positive], distance_upper_bound=limit)
    closest = int(np.argmin(distance))
    if np.min(distance) > tolerance:
        return None
    rows = np.array([positive[closest], negative[np.take(partner, closest)]])
    return HullOverlap(rows, np.full(2, 1.0 if problem.bias else 0.5), X[rows[0]])
