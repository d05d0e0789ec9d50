"""Geometry for the 3-D plot of data with three features: the points scaled into a box, and the
decision boundary as a plane or, with a kernel, as a wire frame."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Self

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Boundary
from marginlab.solver.problem import Problem
from marginlab.solver.scene.contours import Curves
from marginlab.solver.solution import Optimum

from .geometry_3d import centre_and_scale, level_curves, plane_in_box

_GRID_SIZE = 25
_BOX_SIZE = 0.88  # of the box, so that it fits the picture however it is turned
_MIN_SIDE_RATIO = 0.45  # side of the box, beside the longest


@dataclass(frozen=True, eq=False)
class PointCloud:
    """3-D points and their boundary, in units where a point p stands for middle + unit·p."""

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
