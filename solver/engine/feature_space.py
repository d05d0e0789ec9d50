"""The space of a problem whose features are listed: the plane itself, or Φ of it."""

import math
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ..arrays import EPS, Floats, Rows
from ..boundary import Hyperplane
from ..errors import InputError
from ..problem import Problem
from .least_norm import least_norm
from .space import TOUCH, Space, State

MAX_FEATURE = 1e100


class FeatureSpace(Space):
    """The features, centred, and scaled by one factor for all axes."""

    dimension: int

    def __init__(self, problem: Problem, features: Floats) -> None:
        low, high = features.min(axis=0), features.max(axis=0)
        if not problem.kernel.linear and not max(high.max(), -low.min()) <= MAX_FEATURE:
            row = (~(np.abs(features) <= MAX_FEATURE)).any(axis=1).argmax()
            raise InputError(f"Φ(x) is undefined or too large at point {row + 1}.")
        # Subtracting one of the coordinates and dividing by a power of 2 keeps whole numbers
        # exact, and a median is not dragged away by an outlier.
        sample = np.sort(features[:: len(features) // 16 + 1], axis=0)
        self.centre: Floats = sample[len(sample) // 2]
        extent = np.maximum(high - self.centre, self.centre - low)
        super().__init__(problem, 2.0 ** max(math.frexp(extent.max())[1], -200))
        self.Z: Floats = features - self.centre
        self.Z *= 1 / self.scale
        self.dimension = features.shape[1]
        self.extent: Floats = extent / self.scale
        self.radius = math.hypot(*(high - low)) / 2 / self.scale
        self.offset: Floats = np.abs(self.centre) / self.scale
        self.blur = EPS * math.hypot(*(self.offset + self.extent)[extent > 0])
        """How far rounding to binary may have moved a typed point."""

    def force(self, beta: Floats, directions: Floats, origin: Floats | float = 0.0) -> Floats:
        """Σβ(z − origin) along each direction. What is only rounding noise becomes 0: times a
        large C, it would otherwise pass for a w."""
        total: Floats = (beta @ self.Z - beta.sum() * origin) @ directions
        noise = 2e-14 * np.abs(beta).sum() * (self.extent @ np.abs(directions))
        return np.where(np.abs(total) > noise, total, 0.0)

    def weights(self, alpha: Floats) -> Floats:
        return self.force(alpha * self.y, np.eye(self.dimension))

    def scores(self, w: Floats) -> Floats:
        return self.Z @ w

    def norm(self, state: State) -> float:
        return math.hypot(*state.w)

    def tie(self, state: State, basis: Rows) -> float:
        size = np.abs(state.w)
        spread = float((size * self.extent).max())
        near = min(TOUCH * self.radius * self.norm(state), 1e-8 * min(1, spread))
        reach = self.offset + np.abs(self.Z[basis]).max(axis=0, initial=0)
        return near + 2 * EPS * float(size @ reach)

    def face(self, rows: Rows) -> "FeatureFace":
        return FeatureFace(self, rows)

    def least_norm(self, rows: Rows, alpha: Floats) -> tuple[Floats, bool] | None:
        # Stretching an axis changes neither the constraints' meaning nor the answer.
        unit = np.where(self.extent > 0, self.extent, 1)
        P = np.vstack([np.ones(len(rows)), (self.Z.T[:, rows] / unit[:, None])]) * self.y[rows]
        blur = EPS * float((self.offset / unit)[self.extent > 0].max(initial=0))
        return least_norm(P.T, alpha[rows], self.C, max(1e-12, 2 * blur))

    def gram(self, rows: Rows) -> Floats:
        Z = self.Z[rows]
        return Z @ Z.T

    def restrict(self, rows: Rows, state: State) -> tuple[Floats, Floats, Floats, Floats]:
        held = state.alpha * self.y
        held[rows] = 0
        return self.Z[rows], self.y[rows] * self.target[rows], held @ self.Z, state.w

    def extend(self, alpha: Floats, w: Floats) -> State:
        return self.state(alpha, w)

    def boundary(self, state: State, b: float) -> Hyperplane:
        w = state.w / self.scale + 0.0  # adding 0 turns −0 into 0
        shifted = self.anchor + (b - float(w @ self.centre))
        # A line through the origin has b = 0, not what rounding leaves of the terms.
        dust = 2 * EPS * (abs(b) + float(np.abs(w) @ np.abs(self.centre)))
        return Hyperplane(
            w, shifted if abs(shifted) > min(dust, 1e-13) else 0.0, self.problem.kernel
        )


class FeatureFace:
    """With p the first point of the basis, the others are on the margin when
    w·(zₙ − zₚ) = yₙ − yₚ. That fixes w along their span; across it, w = Σαy(z − zₚ)."""

    def __init__(self, space: FeatureSpace, rows: Rows) -> None:
        self.space = space
        self.origin = space.Z[rows[0]]
        self.flat = 4 * space.blur + 1e-14
        d = space.dimension
        # Pivoted QR picks independent points, and gives axes along and across their span.
        edges = (space.Z[rows] - self.origin).T
        packed, order, reflectors, _, _ = lapack.dgeqp3(edges)
        rank = int(np.count_nonzero(np.abs(packed.diagonal()) > self.flat))
        square = np.zeros((d, d), order="F")
        square[:, :rank] = packed[:, :rank]
        axes = lapack.dorgqr(square, reflectors[:rank])[0] if rank else np.eye(d)
        self.along: Floats = axes[:, :rank]
        self.across: Floats = axes[:, rank:]
        self.R: Floats = packed[:rank, :rank]
        self.basis: Rows = np.concatenate([rows[:1], rows[order[:rank] - 1]])

    @cached_property
    def dual_edges(self) -> Floats:
        """Multiplying a vector by this gives its coordinates in the basis's edges."""
        if not len(self.R):
            return self.along
        solved: Floats = lapack.dtrtrs(self.R, self.along.T)[0]
        return solved.T

    def settle(self, alpha: Floats) -> tuple[Floats, Floats]:
        space, basis = self.space, self.basis
        held = alpha * space.y
        held[basis] = 0
        balance = held.sum()
        y, edges = space.y[basis], space.Z[basis[1:]] - self.origin
        rise = y[1:] - y[0]
        w = self.dual_edges @ rise
        if self.across.size:
            w += self.across @ space.force(held, self.across, self.origin)
        refinement = self.dual_edges @ (rise - edges @ w)  # axes may differ wildly in size
        w += refinement
        reach = np.abs(w) * space.extent
        w[reach <= 2 * EPS * (reach.sum() + 8 * np.abs(refinement) @ space.extent)] = 0
        beta = (w - (held @ space.Z - balance * self.origin)) @ self.dual_edges
        return np.concatenate([[-balance - beta.sum()], beta]) * y, w

    def express(self, row: int) -> tuple[Floats, float]:
        edge = self.space.Z[row] - self.origin
        shares = edge @ self.dual_edges
        distance = math.hypot(*(edge @ self.across))
        return np.append(1 - shares.sum(), shares), distance**2 if distance > self.flat else 0.0
