"""Hulls, distances and forces: the support vector machine as plane geometry."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from ..arrays import Floats, Rows
from ..boundary import Hyperplane
from ..pipeline import solve
from ..problem import Problem
from ..solution import Optimum


@dataclass(frozen=True, eq=False)
class Hulls:
    """The corners of each class's convex hull, anticlockwise. A flat hull has two or fewer."""

    positive: Floats
    negative: Floats
    bridge: Floats | None
    """The shortest segment between them, from its negative end to its positive end."""
    distance: float | None
    """The bridge's length, which is the hard margin's width."""
    shared: Floats | None
    """A point in both hulls, where they meet."""


@dataclass(frozen=True, eq=False)
class Segments:
    """A segment from each of some points to the nearest place on a line."""

    rows: Rows
    points: Floats
    feet: Floats
    distances: Floats


@dataclass(frozen=True, eq=False)
class Forces:
    """Each support vector's push αₙyₙw/‖w‖, at its place on its own margin line.

    This is the way that it pulls its edge of the band; the band feels the opposite.
    """

    rows: Rows
    places: Floats
    pushes: Floats
    net_force: Floats
    net_torque: float


def hull_rows(X: Floats) -> Rows:
    """The rows that are corners of the convex hull, anticlockwise."""
    if len(X) == 0:
        return np.empty(0, np.intp)
    extent = np.ptp(X, axis=0)
    if len(X) > 2 and extent.all():
        try:
            return ConvexHull((X - X[0]) / extent).vertices.astype(np.intp)
        except QhullError:
            pass  # the points are on one line
    along = X[:, extent.argmax()]
    return np.unique([along.argmin(), along.argmax()])


def hulls(X: Floats, y: Floats) -> Hulls:
    positive, negative = (side[hull_rows(side)] for side in (X[y > 0], X[y < 0]))
    corners = np.vstack([positive, negative])
    labels = np.repeat([1.0, -1.0], [len(positive), len(negative)])
    solution = solve(Problem(corners, labels))
    if (optimum := solution.optimum) is None:
        shared = solution.witness.point if solution.witness else None
        return Hulls(positive, negative, None, None, shared)
    # Σαy = 0 gives both classes the same total α, so w = Σαyx joins their α-weighted means.
    ends = [np.average(corners, axis=0, weights=optimum.alpha * (labels == s)) for s in (-1, 1)]
    return Hulls(positive, negative, np.array(ends), optimum.width, None)


def perpendiculars(line: Hyperplane, X: Floats) -> Segments | None:
    """From each point to the line, with the signed distance f(x)/‖w‖. None when w = 0."""
    return _to_level(line, X, np.arange(len(X)), 0.0)


def slack_segments(optimum: Optimum, rows: Rows | None = None) -> Segments | None:
    """From each point with ξ > 0 to its own margin line, ξ/‖w‖ away. None without a line."""
    if optimum.w is None:
        return None
    rows, y = np.flatnonzero(optimum.xi > 0) if rows is None else rows, optimum.problem.y
    found = _to_level(Hyperplane(optimum.w, optimum.b), optimum.problem.X, rows, y[rows])
    return found and Segments(rows, found.points, found.feet, optimum.xi[rows] / optimum.norm)


def forces(optimum: Optimum) -> Forces | None:
    """None without a line. The forces cancel as Σαy = 0, and the torques as Σαyx lies along w."""
    if optimum.w is None:
        return None
    rows, y = np.flatnonzero(optimum.support), optimum.problem.y
    found = _to_level(Hyperplane(optimum.w, optimum.b), optimum.problem.X, rows, y[rows])
    if found is None:
        return None
    pushes = np.outer(optimum.alpha[rows] * y[rows], optimum.w / optimum.norm)
    arms = found.feet - found.feet.mean(axis=0)
    torque = arms[:, 0] @ pushes[:, 1] - arms[:, 1] @ pushes[:, 0]
    return Forces(rows, found.feet, pushes, pushes.sum(axis=0), float(torque))


def noise_radius(line: Hyperplane, X: Floats) -> float | None:
    """The largest circles around the points that don't cross the line. None if nothing limits."""
    norm = float(np.hypot(*line.weights))
    return float(np.abs(line(X)).min()) / norm if norm > 0 and len(X) else None


def _to_level(line: Hyperplane, X: Floats, rows: Rows, level: Floats | float) -> Segments | None:
    norm = np.hypot(*line.weights)
    if norm == 0:
        return None
    points = X[rows]
    distances = (line(points) - level) / norm
    return Segments(rows, points, points - np.outer(distances, line.weights / norm), distances)
