"""The space of a problem whose features are listed: the points themselves, or Φ of them."""

import math

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import EPS, Floats, Rows, largest
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.problem import Problem

from .cholesky import bordered_gram, cholesky
from .least_norm import least_norm
from .space import TOUCH, Face, RefinedFace, Space, State, System

MAX_FEATURE = 1e100
NARROW = 100
"""Up to this many features, anything that takes d³ operations is cheap."""


class FeatureSpace(Space):
    """The features, centred if there is a bias, and scaled by one factor for all axes."""

    dimension: int

    def __init__(self, problem: Problem, features: Floats) -> None:
        low, high = features.min(axis=0), features.max(axis=0)
        if not largest(np.maximum(-low, high)) <= MAX_FEATURE:
            row = (~(np.abs(features) <= MAX_FEATURE)).any(axis=1).argmax()
            raise InputError(f"Φ(x) is undefined or too large at point {row + 1}.")
        # Subtracting one of the coordinates and dividing by a power of 2 keeps whole numbers
        # exact, and a median is not dragged away by an outlier.
        sample = np.sort(features[:: len(features) // 16 + 1], axis=0)
        self.centre: Floats = sample[len(sample) // 2] * problem.bias
        extent = np.maximum(high - self.centre, self.centre - low)
        scale = 2.0 ** max(math.frexp(largest(extent))[1], -200)
        super().__init__(problem, scale)
        self.dimension = len(extent)
        # Whole columns are quicker to pass over when they are few, and whole rows to pick out.
        order = "F" if self.dimension <= NARROW else "C"
        self.Z: Floats = np.subtract(features, self.centre, order=order)  # type: ignore[call-overload]
        self.Z *= 1 / scale
        self.extent: Floats = extent / scale
        self.offset: Floats = np.abs(self.centre) / scale
        self.radius = _length(high - low if self.bias else 2 * extent) / 2 / scale
        self.blur = EPS * _length((self.offset + self.extent)[extent > 0])
        """How far rounding to binary may have moved a typed point."""
        self.thinnest = float(self.extent.min(where=extent > 0, initial=1))
        self.peak, self.least_ridge = 1.0, max(1e-16 * self.thinnest**2, 1e-200)

    def combine(self, beta: Floats) -> Floats:
        return beta @ self.Z

    def weights(self, alpha: Floats) -> Floats:
        return _significant(self.combine(alpha * self.y), np.abs(alpha).sum() * self.extent)

    def product(self, w: Floats) -> Floats:
        return self.Z @ w

    def square(self, w: Floats, scores: Floats) -> float:
        return float(w @ w)

    def norm(self, state: State) -> float:
        return _length(state.w)

    def tie(self, state: State, basis: Rows) -> float:
        size = np.abs(state.w)
        spread = largest(size * self.extent)
        near = min(TOUCH * self.radius * self.norm(state), 1e-8 * min(1, spread))
        reach = self.offset + np.abs(self.Z[basis]).max(axis=0, initial=0)
        return near + 2 * EPS * float(size @ reach)

    def face(self, rows: Rows) -> Face:
        return FeatureFace(self, rows) if self.diagonal is None else RefinedFace(self, rows)

    def system(self, rows: Rows, ridge: Floats) -> System:
        """With an unknown for each point or for each feature, whichever are fewer."""
        Z = self.Z[rows]
        if self.dimension > NARROW and len(rows) < self.dimension:
            by_points = bordered_gram(lambda: Z @ Z.T, ridge, self.bias)

            def solve_for_beta(
                pull: Floats, residual: Floats, surplus: float
            ) -> tuple[Floats, Floats, float]:
                step, db = by_points(residual - Z @ pull, surplus)
                return step, pull + step @ Z, db

            return solve_for_beta

        # Counted from the points' weighted mean, w and b do not affect each other.
        stiffness = 1 / ridge
        total = float(stiffness.sum()) if self.bias else math.inf
        mean = stiffness @ Z / total
        Z -= mean
        weighted = Z * np.sqrt(stiffness)[:, None]
        by_features = cholesky(lambda: np.eye(self.dimension) + weighted.T @ weighted)

        def solve_for_w(
            pull: Floats, residual: Floats, surplus: float
        ) -> tuple[Floats, Floats, float]:
            level = (float(stiffness @ residual) - surplus) / total
            dw = by_features(pull + surplus * mean + (stiffness * (residual - level)) @ Z)
            return stiffness * (residual - level - Z @ dw), dw, level - float(mean @ dw)

        return solve_for_w

    def least_norm(self, rows: Rows, alpha: Floats) -> tuple[Floats, bool] | None:
        # Stretching an axis changes neither the constraints' meaning nor the answer.
        unit = np.where(self.extent > 0, self.extent, 1)
        P = np.vstack([np.full(len(rows), self.bias), self.Z.T[:, rows] / unit[:, None]])
        blur = EPS * float((self.offset / unit)[self.extent > 0].max(initial=0))
        return least_norm((P * self.y[rows]).T, alpha[rows], self.C[rows], max(1e-12, 2 * blur))

    def gram(self, rows: Rows) -> Floats:
        Z = self.Z[rows]
        return Z @ Z.T

    def coordinates(self) -> Floats:
        return self.Z

    def from_coordinates(self, w: Floats) -> Floats:
        return w

    def to_coordinates(self, w: Floats) -> Floats:
        return w

    def boundary(self, state: State, b: float) -> Hyperplane:
        w = state.w / self.scale + 0.0  # adding 0 turns −0 into 0
        shifted = self.anchor + (b - float(w @ self.centre))
        # A line through the origin has b = 0, not what rounding leaves of the terms.
        noise = 2 * EPS * (abs(b) + float(np.abs(w) @ np.abs(self.centre)))
        return Hyperplane(
            w, shifted if abs(shifted) > min(noise, 1e-13) else 0.0, self.problem.kernel
        )


def _length(vector: Floats) -> float:
    return math.hypot(*vector.tolist())


def _significant(total: Floats, terms: Floats) -> Floats:
    """A sum, with 0 where it is only the rounding of terms of this size. Times a large C, that
    would otherwise pass for a w."""
    return np.where(np.abs(total) > 2e-14 * terms, total, 0.0)


class FeatureFace:
    """With p the first point of the basis, the others are on the margin when
    w·(zₙ − zₚ) = yₙ − yₚ. That fixes w along their span; across it, w = Σαy(z − zₚ).
    Without a bias, the origin takes the place of zₚ, and 0 that of yₚ."""

    def __init__(self, space: FeatureSpace, rows: Rows) -> None:
        self.space, d = space, space.dimension
        self.origin = space.Z[rows[0]] if space.bias and len(rows) else np.zeros(d)
        self.flat = 4 * space.blur + 1e-14
        # Pivoted QR picks independent points, and gives axes along and across their span.
        edges = (space.Z[rows] - self.origin).T if len(rows) else np.zeros((d, 1))
        packed, order, reflectors, _, _ = lapack.dgeqp3(edges, lwork=66 * (len(rows) + 2))
        rank = int(np.count_nonzero(np.abs(packed.diagonal()) > self.flat))
        axes = np.eye(d, d if d <= NARROW else rank, order="F")
        if rank:
            axes[:, :rank] = packed[:, :rank]
            axes = lapack.dorgqr(axes, reflectors[:rank], lwork=64 * d)[0]
        self.along: Floats = axes[:, :rank]
        self.across: Floats = axes[:, rank:]
        """Not listed where there are many features."""
        chosen = order[:rank] - 1
        self.basis: Rows = np.append(rows[: int(space.bias)], rows[chosen])
        self.edges: Floats = edges.T[chosen]
        self.dual_edges: Floats = (
            lapack.dtrtrs(packed[:rank, :rank], self.along.T)[0].T if rank else self.along
        )
        """Multiplying a vector by this gives its coordinates in the basis's edges."""

    def _across(self, vector: Floats, terms: Floats) -> Floats:
        """The part of a sum that lies across the basis's span."""
        if len(vector) <= NARROW:
            return self.across @ _significant(vector @ self.across, terms @ np.abs(self.across))
        for _ in range(2):
            vector = vector - self.along @ (vector @ self.along)
        return vector * (_length(vector) > 2e-15 * _length(terms))

    def _with_origin(self, shares: Floats, total: float) -> Floats:
        """The first point of the basis makes up the total."""
        return np.append(total - math.fsum(shares), shares) if self.space.bias else shares

    def settle(self, alpha: Floats) -> tuple[Floats, Floats]:
        space, basis = self.space, self.basis
        held = alpha * space.y
        held[basis] = 0
        balance = float(held.sum())
        pull = held @ space.Z - balance * self.origin
        y = space.y[basis]
        rise = y[1:] - y[0] if space.bias else y
        w = self.dual_edges @ rise
        if len(rise) < len(w):
            w += self._across(pull, np.abs(held).sum() * space.extent)
        refinement = self.dual_edges @ (rise - self.edges @ w)  # axes may differ wildly in size
        w += refinement
        size = np.abs(w) * space.extent
        noise = float(size.sum()) + 8 * float(np.abs(refinement) @ space.extent)
        w[size <= 2 * EPS * noise] = 0
        rest = w - pull
        beta = rest @ self.dual_edges
        beta += (rest - beta @ self.edges) @ self.dual_edges
        return self._with_origin(beta, -balance) * y, w

    def express(self, row: int) -> tuple[Floats, float]:
        edge = self.space.Z[row] - self.origin
        distance = _length(self._across(edge, np.zeros(len(edge))))
        shares = self._with_origin(edge @ self.dual_edges, 1)
        return shares, distance**2 if distance > self.flat else 0.0

    def errors(self, alpha: Floats) -> tuple[Floats, float]:
        space, total = self.space, float(alpha.sum())
        noise = EPS * space.extent  # of each term of w, for each unit of α
        if not space.problem.kernel.linear:
            noise = noise + EPS * space.offset * (noise > 0)
        each = total * np.sqrt(noise**2 @ self.dual_edges**2)
        if len(each) < len(self.basis):
            each = np.append(_length(each) + EPS * total, each)
        across = np.abs(self.across)
        held = max(0.0, total - float(alpha[self.basis].sum()))
        return each, held * _length((noise @ across) * (space.extent @ across))
