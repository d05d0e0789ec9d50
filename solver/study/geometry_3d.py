"""Geometry helpers for the 3-D plots: clipping polygons, cutting a box by a plane, and contours."""

from dataclasses import dataclass
from typing import Any, cast

import contourpy
import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.scene.contours import Curves

_MAX_RANGE_RATIO = 10  # features whose ranges differ more are each measured in their own


@dataclass(frozen=True, eq=False)
class Polygons:
    """Convex polygons, end to end in one array. Columns past the third are carried along."""

    corners: Floats
    polygon_of: Rows
    """The polygon that each corner belongs to."""

    @classmethod
    def of(cls, polygons: Floats) -> "Polygons":
        """The polygons of an array (polygons, corners, columns), less any with a NaN corner."""
        whole = np.flatnonzero(np.isfinite(polygons).all(axis=(1, 2)))
        return cls(polygons[whole].reshape(-1, polygons.shape[2]), whole.repeat(polygons.shape[1]))

    @property
    def joined(self) -> Mask:
        """Whether the next corner is of the same polygon."""
        return np.asarray(np.diff(self.polygon_of, append=-1) == 0)

    def clip(self, values: Floats) -> "Polygons":
        """The parts where `values`, one for each corner and linear between them, are ≥ 0."""
        following, last = np.arange(1, len(values) + 1), ~self.joined
        following[last] = np.flatnonzero(np.roll(last, 1))
        inside = values >= 0
        crosses = inside != inside[following]
        start, end = np.flatnonzero(crosses), following[crosses]
        share = values[start] / (values[start] - values[end])
        both = self.corners.repeat(2, axis=0)  # each corner, then where its edge crosses 0
        both[2 * start + 1] += share[:, None] * (self.corners[end] - self.corners[start])
        kept = np.column_stack([inside, crosses]).ravel()
        return Polygons(both[kept], self.polygon_of.repeat(2)[kept])

    def clip_between(self, axis: int, low: float, high: float) -> "Polygons":
        above = self.clip(self.corners[:, axis] - low)
        return above.clip(high - above.corners[:, axis])


def plane_in_box(normal: Floats, offset: float, low: Floats, high: Floats) -> Floats:
    """The corners of the plane normal·p + offset = 0 within a box, in order."""
    steep = int(np.abs(normal).argmax())
    a, b = (axis for axis in range(3) if axis != steep)
    square = np.zeros((4, 3))
    square[:, a], square[:, b] = [low[a], high[a], high[a], low[a]], np.repeat([low[b], high[b]], 2)
    square[:, steep] = -(square @ normal + offset) / normal[steep]
    return Polygons.of(square[None]).clip_between(steep, low[steep], high[steep]).corners


def polylines(lines: Floats) -> Curves:
    """The lines of an array (lines, points, columns). An undefined point breaks its line."""
    joined = np.ones(lines.shape[:2], dtype=bool)
    joined[:, -1] = False
    points = lines.reshape(-1, lines.shape[2])
    return Curves(points, joined.ravel()).where(np.asarray(np.isfinite(points).all(axis=1)))


def level_curves(across: Floats, up: Floats, values: Floats, level: float) -> Curves:
    """Where the values on a grid, which may be bent, pass a level."""
    tracer = contourpy.contour_generator(across, up, values, line_type="ChunkCombinedOffset")
    (points,), (offsets,) = cast("tuple[Any, Any]", tracer.lines(level))
    return Curves.from_offsets(points, offsets)


def centre_and_scale(X: Floats) -> tuple[Floats, Floats]:
    """The middle of the points, and for each feature a length that they reach at most once from
    it. The lengths are equal, so that angles are true, unless that would squash the points."""
    if not len(X):
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    half = np.ptp(X, axis=0) / 2
    longest = half.max() or 1.0
    unequal = _MAX_RANGE_RATIO * half[half > 0].min(initial=longest) < longest
    return X.min(axis=0) + half, np.where((half > 0) & unequal, half, longest)
