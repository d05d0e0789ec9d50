"""Projects data with any number of features onto the 2-D plot: onto two chosen features, along w,
onto principal components or Fisher's discriminants or, in regression, against the target."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Boundary, Hyperplane
from marginlab.solver.solution import Optimum

from .data import Data, Use
from .scene import MAX_SAVED_BOUNDARIES
from .slices import PlotFunction, restrict_to_plane

ALONG_W_AXIS_NAMES = ("distance from the boundary, along w", "widest spread across w")
_THROUGH_THE_MEAN = "Boundaries are a slice through the mean: points may seem misplaced."
_THROUGH_A_POINT = "Boundaries are a slice through point {}: points may seem misplaced."
_AT_THE_MEANS = "Boundaries are a slice at the other features’ means: points may seem misplaced."
_SAMPLE_SIZE = 200  # rows that choose the directions of widest spread
_RIDGE = 0.05  # of each feature's variance
_COLLINEAR = 1e-9  # with a second discriminant this much weaker, the classes' means lie on a line
_FAINT = 1e-6  # relative to the points' spread


@dataclass(frozen=True, eq=False)
class Projection:
    """Maps each row to its *place*, its two coordinates in the plot. This base is the identity."""

    data: Data
    names: tuple[str, str]
    """The titles of the horizontal and vertical axes."""

    is_identity = True
    """Whether a row's place is the row itself."""
    can_turn = False
    """Whether an edit of the data can turn the plane that is projected onto."""

    @cached_property
    def places(self) -> Floats:
        return self(self.data.X)

    def __call__(self, X: Floats) -> Floats:
        return X

    def move_points(self, X: Floats, places: Floats) -> Floats:
        """The points X (n, d), moved parallel to the plane until they project to `places`."""
        return places

    def unproject(self, places: Floats) -> Floats:
        """The points (n, d) in the plane itself that are seen at `places` (n, 2)."""
        return places

    def function_in_plot(self, f: Boundary) -> PlotFunction | None:
        """f as a function of the place, if it can be drawn here."""
        return f

    def is_exact_for(self, f: Boundary) -> bool:
        """Whether the drawn f has its true value at every row's place, unlike a slice of f."""
        return True

    def frozen_for(self, data: Data, row: int | None) -> Self:
        """This projection for edited data, kept still while this row is being dragged."""
        return replace(self, data=data)

    def caveat(self, f: Boundary | None) -> str:
        """A sentence that keeps a reader from misreading the picture of f. It may be empty."""
        return ""


@dataclass(frozen=True, eq=False)
class PlaneProjection(Projection):
    """A projection onto a flat plane. A boundary is drawn where it cuts that plane."""

    origin: Floats
    basis: Floats
    """The plane is origin + place @ basis, for an origin (d,) and orthonormal rows (2, d)."""
    slice_caveat: str = _THROUGH_THE_MEAN
    """A sentence on where the plane lies in the directions that are not shown."""
    aligned_with: Boundary | None = None
    """The f whose w points to the right."""
    coordinate_map: Floats | None = None
    """For an oblique projection, the matrix (2, d) that gives the places, instead of `basis`."""
    _slices: dict[Boundary, PlotFunction] = field(default_factory=dict, init=False)

    is_identity = False
    can_turn = True

    def __call__(self, X: Floats) -> Floats:
        measures = self.basis if self.coordinate_map is None else self.coordinate_map
        return np.asfortranarray(X @ measures.T - measures @ self.origin)

    def move_points(self, X: Floats, places: Floats) -> Floats:
        return X + (places - self(X)) @ self.basis

    def unproject(self, places: Floats) -> Floats:
        return self.origin + places @ self.basis

    def function_in_plot(self, f: Boundary) -> PlotFunction:
        if f is self.aligned_with and f.weights is not None:
            return Hyperplane(np.array([np.linalg.norm(f.weights), 0]), 0.0)
        if f not in self._slices:  # the same object each time, so that its contours are kept
            if len(self._slices) > 100:
                self._slices.clear()
            self._slices[f] = restrict_to_plane(f, self.origin, self.basis)
        return self._slices[f]

    def is_exact_for(self, f: Boundary) -> bool:
        return f is self.aligned_with or len(self.origin) == 1

    def frozen_for(self, data: Data, row: int | None) -> Self:
        if row is None:
            return replace(self, data=data)
        origin = self.move_points(data.X[[row]], np.zeros((1, 2)))[0]
        caveat = _THROUGH_A_POINT.format(row + 1)
        return replace(self, data=data, origin=origin, slice_caveat=caveat)

    def caveat(self, f: Boundary | None) -> str:
        if (d := len(self.origin)) == 1:
            return ""
        if f and self.is_exact_for(f):
            return f"{d:,} features, seen along w: margins and slack are true distances."
        return self.slice_caveat


@dataclass(frozen=True, eq=False)
class FeatureProjection(PlaneProjection):
    """A projection onto two features, or the only one. Dragging leaves the others unchanged."""

    can_turn = False

    def move_points(self, X: Floats, places: Floats) -> Floats:
        return np.asarray(X * (1 - self.basis.sum(axis=0)) + places @ self.basis)


@dataclass(frozen=True, eq=False)
class RegressionProjection(Projection):
    """A plot of the targets against the only feature or, with several, against f(x). A new point
    has no target, so it sits on the graph of f."""

    answer: Optimum | None

    is_identity = False

    @property
    def has_one_feature(self) -> bool:
        return len(self.data.features) == 1

    @cached_property
    def places(self) -> Floats:
        X, targets = self.data.X, self.data.label_values
        across = X[:, 0] if self.has_one_feature else self._predicted(X)
        places, new = np.column_stack([across, targets]), np.isnan(targets)
        if new.any():
            places[new, 1] = self._predicted(X[new])
        return places

    def _predicted(self, X: Floats) -> Floats:
        """f(x), or the mean target where there is no f."""
        known = self.data.label_values[self.data.uses != Use.NEW_POINT]
        mean = known.mean() if len(known) else 0.0
        if self.answer is None:
            return np.full(len(X), mean)
        trained = np.array_equal(X, self.answer.problem.X)
        f = self.answer.f if trained else self.answer.boundary(X)
        return np.where(np.isfinite(f), f, mean)

    def graph(self, f: Boundary, across: Floats) -> Floats | None:
        """The height of f's graph at these positions. None if f cannot be drawn in this plane."""
        if self.has_one_feature:
            return f(across[:, None])
        return across if self.is_exact_for(f) else None

    def move_points(self, X: Floats, places: Floats) -> Floats:
        """The points with their targets as a last column. Of several features, none moves."""
        return places if self.has_one_feature else np.column_stack([X, places[:, 1]])

    def unproject(self, places: Floats) -> Floats:
        if not self.has_one_feature:
            raise InputError(
                "A click cannot give a point several features. Choose Type a Point to add one."
            )
        return places[:, :1]

    def function_in_plot(self, f: Boundary) -> None:
        return None

    def is_exact_for(self, f: Boundary) -> bool:
        return self.has_one_feature or bool(self.answer and f is self.answer.boundary)

    def caveat(self, f: Boundary | None) -> str:
        d = len(self.data.features)
        return "" if d == 1 else f"{d:,} features. A perfect prediction lies on the diagonal."


@lru_cache(maxsize=MAX_SAVED_BOUNDARIES + 2)
def regression_projection(data: Data, answer: Optimum | None) -> RegressionProjection:
    """The regression plot's projection. `answer` is ignored if its number of features differs."""
    d, name = len(data.features), data.target_name
    names = (data.axis_names[0], name) if d == 1 else (f"predicted {name}, f(x)", f"actual {name}")
    return RegressionProjection(data, names, answer if answer and answer.problem.d == d else None)


def onto_features(data: Data, axes: tuple[int, int] | None = None) -> Projection:
    """The projection onto the features `axes`, or the first two. One feature lies at height 0."""
    names, d = data.axis_names, len(data.features)
    if d == 2:
        return Projection(data, (names[0], names[1]))
    basis = np.zeros((2, d))
    if d == 1:
        basis[0] = 1
        return FeatureProjection(data, (names[0], "f(x)"), np.zeros(1), basis)
    across, up = axes if axes and axes[0] != axes[1] else (0, 1)
    basis[0, across] = basis[1, up] = 1
    origin = _training_mean(data) * (1 - basis.sum(axis=0))
    return FeatureProjection(data, (names[across], names[up]), origin, basis, _AT_THE_MEANS)


def along_w(data: Data, f: Boundary) -> PlaneProjection:
    """The plane with w pointing to the right and the boundary at 0, for a linear f with w ≠ 0."""
    assert f.weights is not None
    middle, norm = _training_mean(data), np.linalg.norm(f.weights)
    u = f.weights / norm
    origin = middle - u * f(middle[None])[0] / norm
    basis = _complete_basis(data, u[None])
    return PlaneProjection(data, ALONG_W_AXIS_NAMES, origin, basis, aligned_with=f)


def onto_principal_components(data: Data) -> PlaneProjection:
    """The plane of the first two principal components."""
    basis = _complete_basis(data, np.empty((0, len(data.features))))
    names = ("first principal component", "second principal component")
    return PlaneProjection(data, names, _training_mean(data), basis)


def onto_discriminants(data: Data) -> PlaneProjection:
    """The plane of Fisher's first two discriminants, in which several classes overlap least."""
    rows = data.rows_for(Use.TRAINING)
    X, (codes, labels) = data.X[rows], np.unique(data.labels[rows], return_inverse=True)
    if len(codes) < 3:
        return onto_principal_components(data)
    deviations = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    Z = (X - X.mean(axis=0)) / deviations
    means = np.array([Z[labels == label].mean(axis=0) for label in range(len(codes))])
    within = (Z - means[labels])[:: len(Z) // _SAMPLE_SIZE + 1]
    _, spreads, axes = np.linalg.svd(within / np.sqrt(len(within)), full_matrices=False)
    # The means, divided by the covariance within the classes plus a ridge.
    whitened = means - (means @ axes.T * (spreads**2 / (spreads**2 + _RIDGE))) @ axes
    strengths, mixtures = np.linalg.eigh(whitened @ means.T)
    if strengths[-2] <= _COLLINEAR * max(strengths[-1], _COLLINEAR):
        return onto_principal_components(data)
    measures = _with_stable_signs(mixtures[:, [-2, -1]].T @ whitened / deviations)
    # The slice is the plane that passes closest to the points, given their places.
    fitted = np.linalg.lstsq(Z @ (measures * X.std(axis=0)).T, X - X.mean(axis=0), rcond=None)[0]
    Q, R = np.linalg.qr(fitted.T)
    signs = np.copysign(1, R.diagonal())[:, None]
    basis, measures = (signs * Q.T)[::-1], (signs * R @ measures)[::-1]
    names = ("first discriminant direction", "second discriminant direction")
    return PlaneProjection(data, names, _training_mean(data), basis, coordinate_map=measures)


def _training_mean(data: Data) -> Floats:
    trains = data.uses == Use.TRAINING
    return np.asarray(trains @ data.X / max(trains.sum(), 1))


def _complete_basis(data: Data, basis: Floats) -> Floats:
    """Two rows: these, and then the directions across them in which training points spread most."""
    rows, d = data.rows_for(Use.TRAINING), len(data.features)
    X = data.X[rows[:: len(rows) // _SAMPLE_SIZE + 1]] - _training_mean(data)
    # Faint copies of the first axes supply directions where the points do not spread at all.
    X = np.vstack([X / (np.abs(X).max(initial=0) or 1), _FAINT * np.eye(3, d)])
    _, _, directions = np.linalg.svd(X - X @ basis.T @ basis, full_matrices=False)
    return np.vstack([basis, _with_stable_signs(directions[: 2 - len(basis)])])


def _with_stable_signs(directions: Floats) -> Floats:
    """The directions with their arbitrary signs fixed, so that the plot does not flicker."""
    slant = np.linspace(0.6, 0.8, directions.shape[1])
    return np.asarray(directions * np.copysign(1, directions @ slant)[:, None])
