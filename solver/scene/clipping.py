"""Clips a linear SVM's boundary, margins and shaded regions to the visible area of the plot."""

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Hyperplane

from .display import ViewRange

_Corner = list[float]
"""x, y and the value of f there. For a few corners, lists are much quicker than arrays."""


def level_segment(f: Hyperplane, level: float, corners: Floats) -> Floats | None:
    """The two ends of the straight line f = level within a convex polygon, if it passes through."""
    ends = [
        _crossing(start, end, level)[:2]
        for start, end in _edges(_corners_with_f(f, corners))
        if (start[2] < level) != (end[2] < level)
    ]
    return np.array(ends) if len(ends) == 2 else None


def clip_polygon(corners: Floats, f: Hyperplane, low: float, high: float) -> Floats:
    """The part of a convex polygon where low ≤ f ≤ high, for a linear f."""
    kept = _corners_with_f(f, corners)
    for sign, level in ((1, low), (-1, high)):
        edges, kept = _edges(kept), []
        for start, end in edges:
            outside = sign * (end[2] - level) < 0
            if outside != (sign * (start[2] - level) < 0):
                kept.append(_crossing(start, end, level))
            if not outside:
                kept.append(end)
    return np.array(kept).reshape(-1, 3)[:, :2]


def _corners_with_f(f: Hyperplane, corners: Floats) -> list[_Corner]:
    (w1, w2), b = f.weights.tolist(), float(f.b)
    return [[x, y, w1 * x + w2 * y + b] for x, y in corners.tolist()]


def _edges(corners: list[_Corner]) -> list[tuple[_Corner, _Corner]]:
    return [(corners[i - 1], corner) for i, corner in enumerate(corners)]


def _crossing(start: _Corner, end: _Corner, level: float) -> _Corner:
    """Where f passes the level on the edge between two corners."""
    fraction = (start[2] - level) / (start[2] - end[2])
    x, y = start[0] + fraction * (end[0] - start[0]), start[1] + fraction * (end[1] - start[1])
    return [x, y, level]


def clip_segments(starts: Floats, ends: Floats, view: ViewRange) -> tuple[Floats, Floats]:
    """The starts and ends (m, 2) of the parts of these line segments that lie in view."""
    along = ends - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        low = ((view.left, view.bottom) - starts) / along
        high = ((view.right, view.top) - starts) / along
    enter = np.fmax.reduce(np.minimum(low, high), axis=1, initial=0)
    leave = np.fmin.reduce(np.maximum(low, high), axis=1, initial=1)
    seen = enter < leave
    starts, along = starts[seen], along[seen]
    return starts + enter[seen, None] * along, starts + leave[seen, None] * along
