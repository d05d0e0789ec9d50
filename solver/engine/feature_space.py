"""The space of a problem whose features are listed: the plane itself, or Φ of it."""

import math

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import EPS, Floats, Rows, largest, smallest
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Boundary, Hyperplane
from marginlab.solver.problem import Problem

from .least_norm import least_norm
from .space import TOUCH, Space, State

MAX_FEATURE = 1e100


class FeatureSpace(Space):
    """The features, centred, and scaled by one factor for all axes."""

    dimension: int

    def __init__(self, problem: Problem, features: Floats) -> None:
        # Plain floats: for a handful of axes they are quicker than arrays.
        ends = [(smallest(axis), largest(axis)) for axis in features.T]
        if not all(-MAX_FEATURE <= low <= high <= MAX_FEATURE for low, high in ends):
            row = (~(np.abs(features) <= MAX_FEATURE)).any(axis=1).argmax()
            raise InputError(f"Φ(x) is undefined or too large at point {row + 1}.")
        # Subtracting one of the coordinates and dividing by a power of 2 keeps whole numbers
        # exact, and a median is not dragged away by an outlier.
        sample = features[:: len(features) // 16 + 1].T.tolist()
        centre = [sorted(axis)[len(axis) // 2] for axis in sample]
        extent = [max(high - c, c - low) for (low, high), c in zip(ends, centre, strict=True)]
        scale = 2.0 ** max(math.frexp(max(extent))[1], -200)
        super().__init__(problem, scale)
        self.features = features
        self.centre: Floats = np.array(centre)
        self.Z: Floats = features - self.centre
        self.Z *= 1 / scale
        self.dimension = len(ends)
        self.extent: Floats = np.array([e / scale for e in extent])
        self.offset: Floats = np.array([abs(c) / scale for c in centre])
        self.radius = math.hypot(*[high - low for low, high in ends]) / 2 / scale
        reach = [abs(c) + e for c, e in zip(centre, extent, strict=True) if e]
        self.blur = EPS * math.hypot(*reach) / scale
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
        return math.hypot(*state.w.tolist())

    def tie(self, state: State, basis: Rows) -> float:
        size = np.abs(state.w)
        spread = largest(size * self.extent)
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

    def values(self, boundary: Boundary, alpha: Floats) -> Floats:
        assert isinstance(boundary, Hyperplane)
        return self.features @ boundary.weights + boundary.b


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
        along = axes[:, :rank]
        self.across: Floats = axes[:, rank:]
        chosen = [0, *(place - 1 for place in order[:rank].tolist())]
        self.basis: Rows = rows.take(chosen)
        self.edges: Floats = edges.T.take(chosen[1:], axis=0)
        self.dual_edges: Floats = (
            lapack.dtrtrs(packed[:rank, :rank], along.T)[0].T if rank else along
        )
        """Multiplying a vector by this gives its coordinates in the basis's edges."""

    def settle(self, alpha: Floats) -> tuple[Floats, Floats]:
        space, basis = self.space, self.basis
        held = alpha * space.y
        held[basis] = 0
        balance = float(held.sum())
        y = space.y[basis]
        rise = y[1:] - y[0]
        w = self.dual_edges @ rise
        if self.across.size:
            w += self.across @ space.force(held, self.across, self.origin)
        refinement = self.dual_edges @ (rise - self.edges @ w)  # axes may differ wildly in size
        w += refinement
        size = np.abs(w)
        dust = 2 * EPS * (float(size @ space.extent) + 8 * float(np.abs(refinement) @ space.extent))
        w[size * space.extent <= dust] = 0
        rest = w - (held @ space.Z - balance * self.origin)
        beta = rest @ self.dual_edges
        beta += (rest - beta @ self.edges) @ self.dual_edges
        return np.array([-balance - math.fsum(beta), *beta]) * y, w

    def express(self, row: int) -> tuple[Floats, float]:
        edge = self.space.Z[row] - self.origin
        shares = edge @ self.dual_edges
        distance = math.hypot(*(edge @ self.across))
        return np.append(1 - shares.sum(), shares), distance**2 if distance > self.flat else 0.0
