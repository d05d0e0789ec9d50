"""Cuts lines, segments and polygons to the part of the plane that is shown."""

import math

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Hyperplane

from .display import View


def level_segment(f: Hyperplane, level: float, corners: Floats) -> Floats | None:
    """The two ends of the line f = level within a convex polygon, if it passes through."""
    values = f(corners) - level
    ends = [
        _crossing(corners, values, i)
        for i in range(len(corners))
        if (values[i - 1] < 0) != (values[i] < 0)
    ]
    return np.array(ends) if len(ends) == 2 else None


def clip_polygon(corners: Floats, f: Hyperplane, low: float, high: float) -> Floats:
    """The part of a convex polygon where low ≤ f ≤ high."""
    for sign, level in ((1, low), (-1, high)):
        if math.isinf(level):
            continue
        values, kept = sign * (f(corners) - level), []
        for i in range(len(corners)):
            if (values[i - 1] < 0) != (values[i] < 0):
                kept.append(_crossing(corners, values, i))
            if values[i] >= 0:
                kept.append(corners[i])
        corners = np.reshape(kept, (-1, 2))
    return corners


def _crossing(corners: Floats, values: Floats, i: int) -> Floats:
    """Where the values pass 0 on the edge that ends at corner i."""
    share = float(values[i - 1] / (values[i - 1] - values[i]))
    point: Floats = corners[i - 1] + share * (corners[i] - corners[i - 1])
    return point


def clip_segments(starts: Floats, ends: Floats, view: View) -> tuple[Floats, Floats]:
    """The starts and ends of the parts that are in view."""
    along = ends - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        low = ((view.left, view.bottom) - starts) / along
        high = ((view.right, view.top) - starts) / along
    enter = np.fmax.reduce(np.minimum(low, high), axis=1, initial=0)
    leave = np.fmin.reduce(np.maximum(low, high), axis=1, initial=1)
    seen = enter < leave
    starts, along = starts[seen], along[seen]
    return starts + enter[seen, None] * along, starts + leave[seen, None] * along
