"""Chooses how the main plot projects the data to 2-D: onto two features, along w, or in 3-D
perspective. A point's *place* is its position in the plot; see scene/projection.py."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Boundary, Hyperplane
from marginlab.solver.scene import projection
from marginlab.solver.scene.camera import CameraPose
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.display import Display, ViewRange
from marginlab.solver.scene.projection import ALONG_W_AXIS_NAMES, Projection
from marginlab.solver.scene.scene import MAX_SAVED_BOUNDARIES
from marginlab.solver.solution import Optimum, Solution

from .feature_space import MappedPoints, preimage
from .geometry_3d import PointCloud

_MAX_DRAGGED_POINTS = 20


@dataclass(frozen=True, eq=False)
class FeatureSpacePlane(Projection):
    """The plane of feature space that holds w and the widest spread across it."""

    mapped: MappedPoints
    optimum: Optimum

    is_identity = False
    can_turn = True

    @property
    def _shift(self) -> Floats:
        """What to add to the picture's places so that the decision boundary is at 0."""
        return np.array([self.optimum.b / self.optimum.norm, 0])

    @cached_property
    def places(self) -> Floats:
        X, trained = self.data.X, self.optimum.problem.X
        rows, others = self.data.rows_for(Use.TRAINING), np.ones(len(X), bool)
        places = np.empty((len(X), 2))
        if len(rows) == len(trained):  # the picture has those that have not moved since
            places[rows] = self.mapped.Z + self._shift
            others[rows] = (trained != X[rows]).any(axis=1)
        places[others] = self(X[others])
        return places

    def __call__(self, X: Floats) -> Floats:
        """A point at which Φ is undefined is put at the origin."""
        if not len(X):
            return np.empty((0, 2))
        with np.errstate(all="ignore"):
            return np.nan_to_num(self.mapped.project(X) + self._shift, posinf=0, neginf=0)

    def move_points(self, X: Floats, places: Floats) -> Floats:
        if len(X) > _MAX_DRAGGED_POINTS:
            raise InputError(
                f"In feature space, up to {_MAX_DRAGGED_POINTS} points move at once. "
                "Choose two features above the plot to move more."
            )
        targets = places - self._shift
        return np.array([preimage(self.mapped, *pair) for pair in zip(X, targets, strict=True)])

    def unproject(self, places: Floats) -> Floats:
        nearest = ((self.places - places[:, None]) ** 2).sum(axis=2).argmin(axis=1)
        return self.move_points(self.data.X[nearest], places)

    def function_in_plot(self, f: Boundary) -> Hyperplane | None:
        return Hyperplane(np.array([self.optimum.norm, 0]), 0.0) if self.is_exact_for(f) else None

    def is_exact_for(self, f: Boundary) -> bool:
        return f is self.optimum.boundary

    def caveat(self, f: Boundary | None) -> str:
        if f and self.is_exact_for(f):
            return "After Φ, seen along w: margins and slack are true distances there."
        return "After Φ, seen along the w from before this edit."


@dataclass(frozen=True, eq=False)
class Perspective(Projection):
    """Three features in a box, in perspective. A point is dragged at its own depth."""

    box: PointCloud
    pose: CameraPose

    is_identity = False
    can_turn = True

    def in_box(self, X: Floats) -> Floats:
        return (X - self.box.centre) / self.box.unit

    def __call__(self, X: Floats) -> Floats:
        return self.pose.project(self.in_box(X))

    def move_points(self, X: Floats, places: Floats) -> Floats:
        return self.box.centre + self.box.unit * self.pose.unproject(self.in_box(X), places)

    def unproject(self, places: Floats) -> Floats:
        return self.move_points(np.tile(self.box.centre, (len(places), 1)), places)

    @property
    def view(self) -> ViewRange:
        """All of the box, however it is turned about its upright axis."""
        across, tilt = np.hypot(*self.box.half_size[:2]), np.radians(self.pose.tilt)
        up = self.box.half_size[2] * np.cos(tilt) + across * abs(np.sin(tilt))
        x, y = float(1.3 * across), float(1.15 * up + 0.05)  # for perspective, and the names
        return ViewRange(-x, x, -y, y)

    def function_in_plot(self, f: Boundary) -> None:
        return None

    def is_exact_for(self, f: Boundary) -> bool:
        return False

    def caveat(self, f: Boundary | None) -> str:
        if np.ptp(self.box.unit):
            return "All three features, in perspective, each to its own scale."
        return "All three features, in perspective."


def is_3d_plot(data: Data, display: Display) -> bool:
    """Whether the main plot shows three features in perspective."""
    return display.solid and len(data.features) == 3 and data.targets is None


_box_of = lru_cache(maxsize=MAX_SAVED_BOUNDARIES + 2)(lambda data: PointCloud.of(data.X))


def projection_of(
    data: Data, display: Display, solution: Solution | None, is_multiclass: bool
) -> Projection:
    """The projection that the plot shows. Unless the user chose two features or 3-D, more than two
    are projected so that w is one axis. Without a single w, PCA or discriminant axes are used."""
    if len(data.features) == 2:
        return projection.onto_features(data)
    if is_3d_plot(data, display):
        return Perspective(data, ("", ""), _box_of(data), display.pose)
    if display.axes or len(data.features) == 1:
        solution = None  # it is not needed, and would defeat the cache
    return _projection_of(data, display.axes, solution, is_multiclass)


@lru_cache(maxsize=MAX_SAVED_BOUNDARIES + 2)
def _projection_of(
    data: Data, axes: tuple[int, int] | None, solution: Solution | None, is_multiclass: bool
) -> Projection:
    if axes or len(data.features) == 1:
        return projection.onto_features(data, axes)
    if is_multiclass:
        return projection.onto_discriminants(data)
    optimum = solution.optimum if solution and len(data) else None
    if not (solution and optimum and optimum.norm and optimum.problem.d == len(data.features)):
        return projection.onto_principal_components(data)
    if optimum.problem.kernel.is_linear:
        return projection.along_w(data, optimum.boundary)
    try:
        shown = MappedPoints(solution)
    except InputError:
        return projection.onto_principal_components(data)
    # A typed Φ with one coordinate or two is not turned along w, so its slice is shown.
    if shown.projection is None:
        return projection.onto_principal_components(data)
    return FeatureSpacePlane(data, ALONG_W_AXIS_NAMES, shown, optimum)
