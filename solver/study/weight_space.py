"""The problem in the plane of the weights (w₁, w₂), where each point's constraint is a line.

At one b, point n asks for yₙxₙ·w ≥ 1 − yₙb. Adding the constraints of a positive and a negative
point removes b, and leaves (x⁺ − x⁻)·w ≥ 2. The optimum is the feasible w nearest to the origin.
A soft margin forbids nothing, but its optimum is the nearest w among those with no more penalty.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.problem import Problem
from marginlab.solver.scene.clipping import clip_polygon
from marginlab.solver.scores import hinge_loss
from marginlab.solver.solution import Optimum

from .own_line import starting_line

MAX_LINES = 40
_ROUND_SIZES = np.array([1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.4, 8, 10])
_SEARCH_RATIO = 4  # times the reach: the region is found this far out, for a picture of any shape
_ACCURACY, _LEAST_WIDTH = 3e-4, 1e-9  # of the traced region, as shares of the reach

Excess = Callable[[Floats], tuple[float, Floats]]
"""A convex function of w that is at most 0 in the region, with its gradient."""


@dataclass(frozen=True, eq=False)
class WeightSpace:
    """The constraints as lines in the plane of (w₁, w₂), and the region that they allow."""

    half_width: float
    """The picture reaches this far from the origin, along each axis."""
    b: float | None
    """The b at which the constraints are drawn. None where b has been eliminated."""
    normals: Floats
    bounds: Floats
    """Each constraint is normal·w ≥ bound."""
    points: Rows
    """For each constraint, a row with its one or two points."""
    tightest: Rows
    """The constraints that are worth drawing."""
    region: Floats
    """The corners of the feasible region; none if no w is feasible."""
    max_penalty: float | None
    """The soft margin's penalty at the edge of the region."""

    def line(self, k: int) -> Hyperplane:
        """Constraint k, which holds where this is 0 or more."""
        return Hyperplane(self.normals[k], -float(self.bounds[k]))

    def distances(self, w: Floats) -> Floats:
        """How far w is from each constraint's line; infinite for a point at the origin."""
        lengths = np.hypot(*self.normals.T)
        away = np.abs(self.normals @ w - self.bounds) / np.where(lengths > 0, lengths, 1)
        return np.where(lengths > 0, away, np.inf)


def at_one_b(problem: Problem, optimum: Optimum | None, yours: Hyperplane | None) -> WeightSpace:
    """The constraints at the optimum's b, or at that of the user's line if it has another.
    For a soft margin, the region holds every w with no more penalty than that line."""
    if not len(problem.y):
        raise InputError("Each point is a line here. Add a point to see the first.")
    best = line = _reference_line(problem, optimum)
    if yours and not (optimum and yours.b == optimum.b):
        line = yours
    b = line.b if problem.bias else 0.0
    normals, bounds = problem.y[:, None] * problem.X, 1 - problem.y * b
    reach, budget = _half_width(best), None

    def worst(w: Floats) -> tuple[float, Floats]:
        n = (bounds - normals @ w).argmax()
        return bounds[n] - normals[n] @ w, -normals[n]

    def penalty(w: Floats, allowed: float = 0) -> tuple[float, Floats]:
        xi = hinge_loss(normals @ w, bounds)
        each, slope = (xi * xi, 2 * xi) if problem.squared_loss else (xi, xi > 0)
        return float(problem.costs @ each) - allowed, -(problem.costs * slope) @ normals

    if problem.C is not None:
        budget = float(penalty(line.weights)[0])
    region = _region(worst if budget is None else partial(penalty, allowed=budget), reach)
    tightest = _tightest(normals, bounds, line.weights)
    points = np.arange(len(bounds))[:, None]
    return WeightSpace(reach, b, normals, bounds, points, tightest, region, budget)


def at_any_b(problem: Problem, optimum: Optimum | None) -> WeightSpace:
    """The hard margin's constraints with b eliminated: one for each pair of opposite points."""
    X, sides = problem.X, [np.flatnonzero(problem.y == label) for label in (1, -1)]
    if not all(map(len, sides)):
        raise InputError("Each line here is a pair of points. Add a point of each class.")

    def nearest(w: Floats, count: int) -> list[Rows]:
        """The points of each class that lie farthest towards the other."""
        scores = problem.y * (X @ w)
        return [np.sort(side[scores[side].argsort()[:count]]) for side in sides]

    def worst(w: Floats) -> tuple[float, Floats]:
        (positive,), (negative,) = nearest(w, 1)
        return 2 - (X[positive] - X[negative]) @ w, X[negative] - X[positive]

    best = _reference_line(problem, optimum)
    w = best.weights
    pairs = np.stack(np.meshgrid(*nearest(w, MAX_LINES)), axis=-1).reshape(-1, 2)
    normals, bounds = X[pairs[:, 0]] - X[pairs[:, 1]], np.full(len(pairs), 2.0)
    reach, tightest = _half_width(best), _tightest(normals, bounds, w)
    return WeightSpace(reach, None, normals, bounds, pairs, tightest, _region(worst, reach), None)


def midway_line(problem: Problem, w: Floats) -> Hyperplane:
    """The line with this w that lies midway between the classes."""
    scores = problem.X @ w
    return Hyperplane(w, -float(scores[problem.y > 0].min() + scores[problem.y < 0].max()) / 2)


def _reference_line(problem: Problem, optimum: Optimum | None) -> Hyperplane:
    """The optimum's line, or where there is none a likely one."""
    if optimum and optimum.w is not None:
        return Hyperplane(optimum.w, optimum.b)
    return starting_line(problem.X, problem.y)


def _half_width(line: Hyperplane) -> float:
    """The picture's half-width. It is a round size, so that it stands still during a drag."""
    wanted = 1.6 * (math.hypot(*line.weights) or 1)
    decade = 10.0 ** math.floor(math.log10(wanted))
    return float(decade * _ROUND_SIZES[_ROUND_SIZES.searchsorted(min(wanted / decade, 10))])


def _tightest(normals: Floats, bounds: Floats, w: Floats) -> Rows:
    """The indices of the constraints that are nearest to equality at w."""
    return np.abs(normals @ w - bounds).argsort(kind="stable")[:MAX_LINES]


def _region(excess: Excess, reach: float) -> Floats:
    """The corners of the region where `excess` ≤ 0, found by cutting planes from a square."""
    corners: Floats = _SEARCH_RATIO * reach * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
    known: dict[bytes, tuple[float, float, Floats]] = {}

    def measure(w: Floats) -> tuple[float, float, Floats]:
        """At least how far outside w is, then the excess and its gradient."""
        if (key := w.tobytes()) not in known:
            value, slope = excess(w)
            size = math.hypot(*slope)
            flat = math.inf if value > 0 else -math.inf
            known[key] = (value / size if size else flat, value, slope)
        return known[key]

    while len(corners):
        report_progress("Finding the feasible region")
        w = max(corners, key=lambda corner: measure(corner)[0])
        outside, value, slope = measure(w)
        if outside <= _ACCURACY * reach:
            break
        # A thin strip is left, so that a region with no width is not lost to rounding.
        inside = Hyperplane(-slope, slope @ w - value + _LEAST_WIDTH * reach * math.hypot(*slope))
        corners = clip_polygon(corners, inside, 0, math.inf)
    return corners
