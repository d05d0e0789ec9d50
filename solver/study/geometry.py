"""Computes what the 2-D plot draws to explain an SVM: each class's convex hull, the points'
distances to the boundary, and the support vectors seen as forces that hold it in balance."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .rounding import snapped


class ClassHulls:
    """The convex hull of each class, for points X of shape (n, 2) with labels y = ±1."""

    shortest_segment: Floats | None = None
    """The shortest segment between them, from its negative end to its positive end."""
    distance: float | None = None
    """That segment's length, which is the hard margin's width."""

    def __init__(self, X: Floats, y: Floats) -> None:
        self.positive, self.negative = (side[hull_rows(side)] for side in (X[y > 0], X[y < 0]))
        """Each hull's corners, anticlockwise. A flat hull has two or fewer."""
        corners = np.vstack([self.positive, self.negative])
        labels = np.repeat([1.0, -1.0], [len(self.positive), len(self.negative)])
        solution = solve(Problem(corners, labels))
        self.common_point = solution.hull_overlap.point if solution.hull_overlap else None
        """A point in both hulls, where they meet."""
        self.optimum = optimum = solution.optimum
        """The hard margin's optimum for the corners, and so for all the points."""
        if optimum:
            # Σαy = 0 gives both classes the same total α, so w = Σαyx joins their α-weighted means.
            alpha = optimum.alpha
            ends = [np.average(corners, 0, np.where(labels == s, alpha, 0)) for s in (-1, 1)]
            self.shortest_segment, self.distance = np.array(ends), optimum.margin_width


@dataclass(frozen=True, eq=False)
class Perpendiculars:
    """A segment from each of some points to the nearest place on a line."""

    points: Floats
    feet: Floats
    """The other end of each segment, on the line."""
    distances: Floats
    """Each has the sign of the side of the line that its point is on."""


@dataclass(frozen=True, eq=False)
class Forces:
    """The force of each support vector, −αₙyₙw/‖w‖, at its place on its own margin line."""

    rows: Rows
    places: Floats
    vectors: Floats
    totals: tuple[float, float]
    """Σα of the positive class and of the negative one."""
    net_force: Floats
    net_torque: float
    """Like the net force, 0 where nothing but rounding is left."""


class ClearanceCircles:
    """A circle of one radius around each point, which shows how far noise may move it. From the
    points' signed `distances` to a line, it finds which circles touch or cross that line."""

    def __init__(self, distances: Floats, radius: float, most: int) -> None:
        gaps = distances - radius
        rows = np.arange(len(gaps)) if len(gaps) <= most else np.abs(gaps).argpartition(most)[:most]
        self.radius, self.rows = radius, rows
        """The rows of up to `most` circles that come closest to touching the line."""
        self.gaps = gaps[rows]
        """From each of those circles to the line: 0 if it touches, below 0 if it crosses."""
        self.crossings = int(np.count_nonzero(gaps < 0))
        """How many circles cross, of all the points."""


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


def perpendiculars(
    line: Hyperplane, X: Floats, level: Floats | float = 0.0
) -> Perpendiculars | None:
    """The segments from the points to the line f = level, of signed length (f(x) − level)/‖w‖.
    With the labels y as `level`, each ends on its point's own margin. None when w = 0."""
    if not (norm := np.hypot(*line.weights)):
        return None
    distances = (line(X) - level) / norm
    return Perpendiculars(X, X - np.outer(distances, line.weights / norm), distances)


def farthest_row(line: Hyperplane, X: Floats) -> Rows:
    """The row whose perpendicular is the longest, if there are points."""
    return np.array([np.abs(line(X)).argmax()]) if len(X) else np.empty(0, np.intp)


def support_forces(optimum: Optimum) -> Forces | None:
    """The support vectors' forces; None if there is no straight boundary.

    The forces cancel as Σαy = 0, and the torques as Σαyx lies along w.
    """
    rows = np.flatnonzero(optimum.support)
    X, y = optimum.problem.X[rows], optimum.problem.y[rows]
    alpha, w = optimum.alpha[rows], optimum.w
    if w is None or not (found := perpendiculars(Hyperplane(w, optimum.b), X, y)):
        return None
    normal, arms = w / optimum.norm, found.feet - found.feet[0]
    vectors = np.outer(-alpha * y, normal)
    totals = float(alpha[y > 0].sum()), float(alpha[y < 0].sum())
    rounding = tolerances.EQUALITY * sum(totals)
    force = snapped((totals[1] - totals[0]) * normal, rounding)
    torque = arms[:, 0] @ vectors[:, 1] - arms[:, 1] @ vectors[:, 0]
    torque = float(snapped(torque, rounding * np.abs(arms).max()))
    return Forces(rows, found.feet, vectors, totals, force, torque)
