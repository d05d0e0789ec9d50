"""Geometry for the 3-D plots: a `PointCloud` of data with three features, with its decision
boundary, and the functions that clip polygons, cut a box by a plane and trace contours."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any, Self, cast

import contourpy
import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.boundary import Boundary
from marginlab.solver.problem import Problem
from marginlab.solver.scene.contours import Curves
from marginlab.solver.solution import Optimum

_MAX_RANGE_RATIO = 10  # features whose ranges differ more are each measured in their own
_GRID_SIZE = 25
_BOX_SIZE = 0.88  # of the box, so that it fits the picture however it is turned
_MIN_SIDE_RATIO = 0.45  # side of the box, beside the longest


@dataclass(frozen=True, eq=False)
class PointCloud:
    """3-D points and their decision boundary, scaled so that p stands for x = centre + unit·p."""

    centre: Floats
    unit: Floats
    half_size: Floats
    """How far the box reaches along each axis."""
    points: Floats
    plane: Floats | None = None
    """(w₁, w₂, w₃, b) of a straight boundary."""
    wire_frame: Curves | None = None
    """A curved boundary, as its slices across each axis."""

    @classmethod
    def of(cls, X: Floats) -> Self:
        centre, unit = centre_and_scale(X)
        unit = 1.12 * unit / _BOX_SIZE
        points = (X - centre) / unit
        half = np.abs(points).max(axis=0, initial=0) + 0.09
        half = half.clip(_MIN_SIDE_RATIO * _BOX_SIZE, _BOX_SIZE)
        return cls(centre, unit, half, points)

    def with_boundary(self, optimum: Optimum | None) -> Self:
        """The cloud with the optimum's decision boundary, if there is one."""
        if not (optimum and optimum.norm):
            return self
        if optimum.w is None:
            wire_frame = _wire_frame(optimum.boundary, self.centre, self.unit, self.half_size)
            return replace(self, wire_frame=wire_frame)
        b = optimum.boundary(self.centre[None])
        return replace(self, plane=np.append(optimum.w * self.unit, b))

    def plane_corners(self, level: float) -> Floats:
        """The corners of the plane f = level within the box. f is the decision function."""
        if self.plane is None:
            return np.empty((0, 3))
        return plane_in_box(self.plane[:3], self.plane[3] - level, -self.half_size, self.half_size)


def point_cloud(problem: Problem, optimum: Optimum | None, X: Floats) -> PointCloud:
    """The rows X, which may be more than the problem's points, with the optimum's boundary."""
    return PointCloud.of(X).with_boundary(optimum)


def _wire_frame(f: Boundary, centre: Floats, unit: Floats, half: Floats) -> Curves:
    """The wire frame of f = 0: its contours on evenly spaced slices across each axis."""
    nodes = np.linspace(-half, half, _GRID_SIZE).T
    grid = np.stack(np.meshgrid(*nodes, indexing="ij"), axis=-1)
    values = f(centre + unit * grid.reshape(-1, 3)).reshape(grid.shape[:3])
    slices = []
    for axis in range(3):
        across, up = np.delete(nodes, axis, axis=0)
        for k in range(0, _GRID_SIZE, 2):
            flat = level_curves(across, up, np.moveaxis(values, axis, 0)[k].T, 0)
            slices.append(Curves(np.insert(flat.points, axis, nodes[axis, k], axis=1), flat.joined))
    return reduce(add, slices)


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
    """The centre of the points, and for each feature a length that scales them into [−1, 1].
    The lengths are equal, so that angles are true, unless that would squash the points."""
    if not len(X):
        return np.zeros(X.shape[1]), np.ones(X.shape[1])
    half = np.ptp(X, axis=0) / 2
    longest = half.max() or 1.0
    unequal = _MAX_RANGE_RATIO * half[half > 0].min(initial=longest) < longest
    return X.min(axis=0) + half, np.where((half > 0) & unequal, half, longest)
