"""The linear algebra of the SVM's dual when the features zₙ = Φ(xₙ) can be listed, as with the
linear kernel. w = Σβₙzₙ, with β = αy, is then an ordinary vector.

A `Space` is the dual problem in scaled units. A *row* is one margin constraint, with its α; in
regression a point has two. Its *score* is w·zₙ, and pₙ is the value of f on its margin (yₙ in
C-SVC). A *group* is the rows that share one equality of the dual, and one bias; ν-SVC and ν-SVR
have two. A *basis* is a set of independent rows that are held on their margins.
"""

import math
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.general import GeneralProblem

from .cholesky import cholesky_solver, gram_solver_with_bias
from .least_norm import least_norm
from .space import DualState, IterativeMarginEquations, LeastNorm, OneBiasSolver, OneBiasStep, Space

MAX_FEATURE = 1e100
_MIN_RIDGE = 1e-16  # of the thinnest axis's squared extent
FEW_FEATURES = 100
"""Up to this many features, anything that takes d³ operations is cheap."""
_ZERO_EDGE, _ZERO_WIDTH = 1e-14, 1e-12  # thinner than these, an edge or a direction is rounding


class FeatureSpace(Space):
    """A `Space` that stores Z, whose row n is zₙ: centred if Σβ = 0, and scaled so that |Z| ≤ 1."""

    dimension: int

    def __init__(self, problem: GeneralProblem, features: Floats) -> None:
        low, high = features.min(axis=0), features.max(axis=0)
        if not np.maximum(-low, high).max() <= MAX_FEATURE:
            row = (~(np.abs(features) <= MAX_FEATURE)).any(axis=1).argmax()
            raise InputError(f"Φ(x) is undefined or too large at point {row + 1}.")
        # Subtracting one of the coordinates and dividing by a power of 2 keeps whole numbers
        # exact, and a median is not dragged away by an outlier.
        sample = np.sort(features[:: len(features) // 16 + 1], axis=0)
        median = sample[len(sample) // 2]
        self.centre: Floats = median if problem.can_be_centred else np.zeros(len(low))
        extent = np.maximum(high - self.centre, self.centre - low)
        scale = 2.0 ** max(math.frexp(extent.max())[1], -200)
        super().__init__(problem, scale, max_K=1.0)
        self.dimension = len(extent)
        # Whole columns are quicker to pass over when they are few, and whole rows to pick out.
        order = "F" if self.dimension <= FEW_FEATURES else "C"
        features = problem.repeat_for_rows(features)
        self.Z: Floats = np.subtract(features, self.centre, order=order)  # type: ignore[call-overload]
        self.Z *= 1 / scale
        self.extent: Floats = extent / scale
        self.offset: Floats = np.abs(self.centre) / scale
        """For each axis, `extent` is the largest |z|, and `offset` how far the origin has moved."""
        self.radius = _length(high - low if problem.can_be_centred else 2 * extent) / 2 / scale
        self.position_error = EPS * _length((self.offset + self.extent)[extent > 0])
        """How far rounding to binary may have moved a typed point."""
        thinnest = float(self.extent.min(where=extent > 0, initial=1))
        self.min_ridge = max(_MIN_RIDGE * thinnest**2, tolerances.TINY)

    @cached_property
    def _identity(self) -> Floats:
        return np.eye(self.dimension)

    def w_from_beta(self, beta: Floats) -> Floats:
        return beta @ self.Z

    def w_from_alpha(self, alpha: Floats) -> Floats:
        """w = Σαₙyₙzₙ, with 0 for each coordinate that is only rounding error."""
        return _zero_if_rounding((alpha * self.y) @ self.Z, np.abs(alpha).sum() * self.extent)

    def compute_scores(self, w: Floats) -> Floats:
        return self.Z @ w

    def squared_norm(self, w: Floats, scores: Floats) -> float:
        return float(w.dot(w))

    def norm(self, state: DualState) -> float:
        return _length(state.w)

    def tie_tolerance(self, state: DualState, basis: Rows) -> float:
        """The tolerance within which a row counts as being on its margin."""
        abs_w = np.abs(state.w)
        spread = float((abs_w * self.extent).max())
        tolerance = tolerances.SAME_POSITION * self.radius * self.norm(state)
        tolerance = min(tolerance, tolerances.MAX_TIE * min(1, spread))
        largest_z = self.offset + np.abs(self.Z[basis]).max(axis=0, initial=0)
        return tolerance + 2 * EPS * float(abs_w @ largest_z)

    def margin_equations(self, rows: Rows) -> "QRMarginEquations | IterativeMarginEquations":
        if self.loss_diagonal is None:
            return QRMarginEquations(self, rows)
        return IterativeMarginEquations(self, rows)

    def one_bias_kkt_solver(self, rows: Rows, ridge: Floats) -> OneBiasSolver:
        """Factorise these rows' margin equations: in w, or in β if the features are very many."""
        Z = self.Z[rows]
        if self.dimension > FEW_FEATURES and len(rows) < self.dimension:
            by_points = gram_solver_with_bias(lambda: Z @ Z.T, ridge, self.bias)

            def solve_for_beta(w_error: Floats, residual: Floats, shortfall: float) -> OneBiasStep:
                step, db = by_points(residual - Z @ w_error, shortfall)
                return step, w_error + step @ Z, db

            return solve_for_beta

        # Counted from the points' weighted mean, w and b do not affect each other.
        stiffness = 1 / ridge
        total = float(stiffness.sum()) if self.bias else math.inf
        mean = stiffness.dot(Z) / total
        Z -= mean
        weighted = Z * np.sqrt(stiffness)[:, None]
        by_features = cholesky_solver(lambda: self._identity + weighted.T.dot(weighted))

        def solve_for_w(w_error: Floats, residual: Floats, shortfall: float) -> OneBiasStep:
            level = (float(stiffness.dot(residual)) - shortfall) / total
            forces = stiffness * (residual - level)
            dw = by_features(w_error + shortfall * mean + forces.dot(Z))
            return stiffness * (residual - level - Z.dot(dw)), dw, level - float(mean.dot(dw))

        return solve_for_w

    def least_norm_alpha(self, rows: Rows, alpha: Floats, groups: Floats) -> LeastNorm | None:
        # Stretching an axis changes neither the constraints' meaning nor the answer.
        unit = np.where(self.extent > 0, self.extent, 1)
        P = np.vstack([groups.T, self.Z.T[:, rows] / unit[:, None]])
        rounding = EPS * float((self.offset / unit)[self.extent > 0].max(initial=0))
        min_width = max(_ZERO_WIDTH, 2 * rounding)
        return least_norm((P * self.y[rows]).T, alpha[rows], self.C[rows], min_width)

    def gram(self, rows: Rows) -> Floats:
        Z = self.Z[rows]
        return Z @ Z.T

    def explicit_features(self, w: Floats) -> tuple[Floats, Floats]:
        return self.Z, w

    def boundary(self, w: Floats, b: float) -> Hyperplane:
        w = w * (self.f_unit / self.length_unit) + 0.0  # adding 0 turns −0 into 0
        b *= self.f_unit
        shifted = self.b_offset + (b - float(w @ self.centre))
        # A hyperplane through the origin has b = 0, not what rounding leaves of the terms.
        noise = 2 * EPS * (abs(b) + float(np.abs(w) @ np.abs(self.centre)))
        is_zero = abs(shifted) <= min(noise, tolerances.ZERO_F * self.f_unit)
        return Hyperplane(w, 0.0 if is_zero else shifted, self.problem.kernel)


def _length(vector: Floats) -> float:
    return math.hypot(*vector.tolist())


def _zero_if_rounding(total: Floats, terms: Floats) -> Floats:
    """`total`, with 0 wherever it is within the rounding error of adding terms of size `terms`. A
    large C would otherwise magnify that error into a false w."""
    return np.where(np.abs(total) > tolerances.ZERO_SUM * terms, total, 0.0)


class QRMarginEquations:
    """Solves, by QR, the equations that put these rows exactly on their margins. The first row of
    each group is its *origin* o, and the others need w·(zₙ − zₒ) = pₙ − pₒ. That fixes w within the
    span of the *edges* zₙ − zₒ; w = Σβz gives the rest. Without a bias, zₒ and pₒ are 0."""

    def __init__(self, space: FeatureSpace, rows: Rows) -> None:
        self.space, d = space, space.dimension
        members = space.groups[rows]
        self.has_group = members.any(axis=0)
        """The groups that have a row here."""
        first = rows[members[:, self.has_group].argmax(axis=0)] if len(rows) else rows
        members, self.origins = members[:, self.has_group], space.Z[first]
        self.rank_tolerance = 4 * space.position_error + _ZERO_EDGE
        """An edge that adds less than this to the span of the others adds only rounding."""
        # Pivoted QR picks independent edges, and gives axes along and across their span.
        edges = (space.Z[rows] - members @ self.origins).T if len(rows) else np.zeros((d, 1))
        packed, order, reflectors, _, _ = lapack.dgeqp3(edges, lwork=66 * (len(rows) + 2))
        rank = int(np.count_nonzero(np.abs(packed.diagonal()) > self.rank_tolerance))
        axes = np.eye(d, d if d <= FEW_FEATURES else rank, order="F")
        if rank:
            axes[:, :rank] = packed[:, :rank]
            axes = lapack.dorgqr(axes, reflectors[:rank], lwork=64 * d)[0]
        self.span_axes: Floats = axes[:, :rank]
        self.normal_axes: Floats = axes[:, rank:]
        """Orthonormal axes in the edges' span and, with few features, at right angles to it."""
        chosen = order[:rank] - 1
        self.basis: Rows = np.concatenate([first, rows[chosen]])
        self.edges: Floats = edges.T[chosen]
        self.members: Floats = members[chosen]
        p = space.linear_term
        self.edge_targets = p[rows[chosen]] - self.members @ p[first]
        self.edge_targets[np.abs(self.edge_targets) <= 2 * space.linear_term_error] = 0
        self.edges_inverse: Floats = self.span_axes
        """Multiplying a vector by this gives its coordinates in the basis's edges."""
        if rank:
            self.edges_inverse = lapack.dtrtrs(packed[:rank, :rank], self.span_axes.T)[0].T

    def _normal_component(self, vector: Floats, terms: Floats) -> Floats:
        """The part of a sum at right angles to the edges. `terms` gives the size of its terms."""
        if len(vector) <= FEW_FEATURES:
            axes = self.normal_axes
            return axes @ _zero_if_rounding(vector @ axes, terms @ np.abs(axes))
        for _ in range(2):
            vector = vector - self.span_axes @ (vector @ self.span_axes)
        significant = _length(vector) > tolerances.ZERO_SUM / 10 * _length(terms)
        return vector if significant else np.zeros(len(vector))

    def _basis_beta(self, shares: Floats, totals: Floats) -> Floats:
        """The basis's β: the origins', which bring each group to its total, and then `shares`."""
        sums = [math.fsum(each) for each in (self.members.T * shares).tolist()]
        return np.concatenate([totals - sums, shares])

    def solve(self, alpha: Floats) -> tuple[Floats, Floats]:
        """The basis's α, and w, that put its rows on their margins while the other α stay."""
        space, basis = self.space, self.basis
        held = alpha * space.y
        held[basis] = 0
        shortfall = space.equality_residual(held)[self.has_group]
        fixed_w = held @ space.Z + shortfall @ self.origins
        w = self.edges_inverse @ self.edge_targets
        if len(self.edge_targets) < len(w):
            total_alpha = np.abs(held).sum() + np.abs(shortfall).sum()
            w += self._normal_component(fixed_w, total_alpha * space.extent)
        # The axes may differ wildly in size.
        refinement = self.edges_inverse @ (self.edge_targets - self.edges @ w)
        w += refinement
        size = np.abs(w) * space.extent
        noise = float(size.sum()) + 8 * float(np.abs(refinement) @ space.extent)
        w[size <= 2 * EPS * noise] = 0
        rest = w - fixed_w
        beta = rest @ self.edges_inverse
        beta += (rest - beta @ self.edges) @ self.edges_inverse
        return self._basis_beta(beta, shortfall) * space.y[basis], w

    def project_row(self, row: int) -> tuple[Floats, float]:
        """The coefficients of the basis's combination nearest to a row's z, and the distance²."""
        group = self.space.groups[row, self.has_group]
        edge = self.space.Z[row] - group @ self.origins
        distance = _length(self._normal_component(edge, np.zeros(len(edge))))
        shares = self._basis_beta(edge @ self.edges_inverse, group)
        return shares, distance**2 if distance > self.rank_tolerance else 0.0

    def rounding_errors(self, alpha: Floats) -> tuple[Floats, float]:
        """Estimates of the rounding error in each of the basis's α, and in f."""
        space, total = self.space, float(alpha.sum())
        noise = EPS * space.extent  # of each term of w, for each unit of α
        if not space.problem.kernel.is_linear:
            noise = np.where(noise > 0, noise + EPS * space.offset, 0)
        errors = total * np.sqrt(noise**2 @ self.edges_inverse**2)
        errors = np.concatenate([[_length(errors) + EPS * total] * len(self.origins), errors])
        normals = np.abs(self.normal_axes)
        held = max(0.0, total - float(alpha[self.basis].sum()))
        return errors, held * _length((noise @ normals) * (space.extent @ normals))
