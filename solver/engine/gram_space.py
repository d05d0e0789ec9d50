"""The linear algebra of the SVM's dual for a kernel such as RBF, where only the kernel matrix K is
known. The weights w = ΣβₙΦ(xₙ) cannot be listed, so `w` here holds the coefficients β = αy.

A `Space` is the dual problem in scaled units. A *row* is one margin constraint, with its α; in
regression a point has two. Its *score* is w·Φ(xₙ) = (Kβ)ₙ. A *ridge* is an addition to K's
diagonal. K is *shifted* if a constant is subtracted from it to keep precision, which is allowed
when Σβ = 0.
"""

import math
from copy import copy
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from scipy.linalg import lapack

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import KernelSum
from marginlab.solver.general import GeneralProblem
from marginlab.solver.gram_blocks import GramBlocks

from .gram_matrix import MAX_CACHED_VALUES, BandedGram, CachedGram, band_width
from .least_norm import least_norm, least_norm_of_duplicates
from .space import DualState, IterativeMarginEquations, LeastNorm, OneBiasSolver, OneBiasStep, Space

MAX_KERNEL_VALUE = 1e200
MAX_FACTORISED_ROWS = 10_000
"""The most rows whose K is factorised: that takes 800 MB."""
_MIN_BANDED_POINTS = 400
_ZERO_WIDTH, _CLEAR_WIDTH = 1e-7, 1e-4
"""A diagonal entry of K's Cholesky factor is rounding error if it is below the first of these, and
clearly not if it is above the second."""


class GramSpace(Space):
    """A `Space` that computes everything from the kernel matrix K."""

    dimension = None

    def __init__(self, problem: GeneralProblem) -> None:
        self.X, self.family = np.ascontiguousarray(problem.X), problem.kernel.family
        self.feature_ranges = np.ptp(problem.X, axis=0)
        # Only Σβ = 0 lets K be shifted by a constant.
        diagonal = math.hypot(*self.feature_ranges.tolist())
        self.diameter = diagonal if problem.can_be_centred else math.inf
        # Not a method: the matrix would then hold this space, and outlive it until a collection.
        self.kernel = partial(self.family.shifted_gram, diameter=self.diameter)
        max_K = self.family.max_kernel_value(self.X, self.diameter)
        if not max_K <= MAX_KERNEL_VALUE:
            raise InputError("K(x, z) is undefined or too large on these points.")
        super().__init__(problem, 1.0, max_K)
        shared = problem.point_of_row
        self.points = np.arange(len(self.y)) if shared is None else shared
        """The point of each row. K is held for the points, however many rows share each."""
        is_shifted = self.family.is_shifted(self.diameter)
        self.is_positive_definite = self.family.is_strictly_definite and not is_shifted
        """Whether K, as it is held, is positive definite. A shifted K is not."""
        self.min_ridge = 8 * EPS * self.max_K + tolerances.TINY
        self.cache_scores(np.zeros(len(self.y)), np.zeros(len(self.y)))

    @cached_property
    def matrix(self) -> CachedGram | BandedGram:
        """The store for K: a band where that is narrow, and otherwise a cache of rows."""
        along, n = self.X[:, self.feature_ranges.argmax()], len(self.X)
        cutoff, max_width = self.family.cutoff_distance(), min(0.3 * n, MAX_CACHED_VALUES / n)
        if n >= _MIN_BANDED_POINTS and band_width(np.sort(along), cutoff) < max_width:
            return BandedGram(self.X, self.kernel, along, cutoff)
        K = GramBlocks(self.problem.kernel, self.X, self.X, self.diameter)
        return CachedGram(K, self.is_positive_definite)

    def shrunk(self, rows: Rows, alpha: Floats, min_ridge: float = 0.0) -> "GramSpace":
        """The dual with every α outside these rows held fixed, as in LIBSVM's shrinking."""
        problem, small, held = self.problem, copy(self), alpha * self.y
        vars(small).pop("matrix", None)
        points, small.points = np.unique(self.points[rows], return_inverse=True)
        small.X, small.y, small.C = self.X[points], self.y[rows], self.C[rows]
        small.groups, small.min_ridge = self.groups[rows], min_ridge or self.min_ridge
        small.loss_diagonal = None if self.loss_diagonal is None else self.loss_diagonal[rows]
        by_row = {name: getattr(problem, name) for name in ("weights", "targets")}
        by_row = {name: values[rows] for name, values in by_row.items() if values is not None}
        shared = None if problem.point_of_row is None else small.points
        small.problem = replace(problem, X=small.X, y=small.y, point_of_row=shared, **by_row)
        held[rows] = 0
        fixed_f = self.boundary(held, 0.0)
        scores = small.problem.repeat_for_rows(replace(fixed_f, b=0.0)(small.X)) / self.f_unit
        small.linear_term = self.linear_term[rows] - scores
        small.group_totals = self.equality_residual(held)
        small.linear_term_error += EPS * self.max_K * float(np.abs(held).sum())
        small.cache_scores(np.zeros(len(rows)), np.zeros(len(rows)))
        return small

    def margin_equations(self, rows: Rows) -> IterativeMarginEquations:
        return IterativeMarginEquations(self, rows, factorise=len(rows) <= MAX_FACTORISED_ROWS)

    def w_from_beta(self, beta: Floats) -> Floats:
        return beta.copy()

    def compute_scores(self, w: Floats) -> Floats:
        if not w.any():
            return np.zeros(len(w))
        return self.problem.repeat_for_rows(self.matrix.multiply(self.problem.sum_by_point(w)))

    def cache_scores(self, w: Floats, scores: Floats) -> None:
        """Store `scores` as the scores of w, for `update_scores` to start from."""
        self._cached, self._total_change = (w.copy(), scores), 0.0

    def update_scores(self, w: Floats) -> Floats:
        """w·zₙ for every row. Most steps change few β, so the last scores are updated, while that
        adds no more rounding than a fresh sum has."""
        change = w - self._cached[0]
        self._total_change += float(np.abs(change).sum())
        if self._total_change < np.abs(w).sum():
            self._cached = (w.copy(), self._cached[1] + self.compute_scores(change))
        else:
            self.cache_scores(w, self.compute_scores(w))
        return self._cached[1]

    def squared_norm(self, w: Floats, scores: Floats) -> float:
        return max(float(w @ scores), 0.0)

    def norm(self, state: DualState) -> float:
        """‖w‖ = √(βᵀKβ), or 0 if that is within rounding of 0 and f appears to be constant."""
        scores, total = self.scores_of(state), float(np.abs(state.w).sum())
        square, rounding = self.squared_norm(state.w, scores), EPS * total * self.max_K
        # Where no position has both signs, only an exact 0 can be told from a small ‖w‖.
        if square > rounding * total * (EPS if self.family.is_strictly_definite else 1):
            return math.sqrt(square)
        if self.family.is_strictly_definite or np.ptp(scores) <= 8 * self._score_error(state.w):
            return 0.0
        return math.sqrt(abs(float(state.w @ scores)))  # negative only if K is indefinite

    def _score_error(self, w: Floats) -> float:
        """The rounding error of w·zₙ, from the actual size of its terms."""
        terms = self.boundary(w, 0.0).term_sizes(self.X) / self.f_unit
        return EPS * (float(terms.max()) + float(np.abs(self.linear_term).max()))

    def tie_tolerance(self, state: DualState, basis: Rows) -> float:
        spread = float(np.ptp(self.scores_of(state)))
        rounding = 2 * EPS * self.max_K * float(np.abs(state.w).sum())
        return tolerances.SAME_POSITION * min(1, spread) + rounding

    def one_bias_kkt_solver(self, rows: Rows, ridge: Floats) -> OneBiasSolver:
        report_progress("Factorising the kernel on the margin")
        factorised = self.matrix.factorise(self.points[rows], ridge, self.bias)

        def solve(w_error: Floats, residual: Floats, shortfall: float) -> OneBiasStep:
            # The part of w_error on these rows joins the unknowns, which spares a product.
            own, dw = w_error[rows], w_error.copy()
            dw[rows] = 0
            right = residual + ridge * own - self.compute_scores(dw)[rows]
            dw[rows], db = factorised(right, shortfall + float(own.sum()))
            return dw[rows] - own, dw, db

        return solve

    def least_norm_alpha(self, rows: Rows, alpha: Floats, groups: Floats) -> LeastNorm | None:
        y, alpha, C = self.y[rows], alpha[rows], self.C[rows]
        if not self.family.is_strictly_definite and (Z := self.low_rank_features(rows)) is not None:
            return least_norm(np.column_stack([groups, Z]) * y[:, None], alpha, C, _ZERO_WIDTH)
        return least_norm_of_duplicates(self.X[self.points[rows]], y, alpha, C, groups)

    def gram(self, rows: Rows) -> Floats:
        X = self.X[self.points[rows]]
        return self.kernel(X, X)

    def centred_gram(self, rows: Rows) -> Floats:
        """K among these rows, centred on their mean in feature space if the dual has Σβ = 0."""
        K = self.gram(rows)
        if self.problem.can_be_centred:
            K -= K.mean(axis=0)
            K -= K.mean(axis=1)[:, None]
        return K

    def low_rank_features(self, rows: Rows) -> Floats | None:
        """Z with ZZᵀ = K/`max_K` for these rows' centred K, by pivoted Cholesky. Returns None if K
        has full rank, or if its pivots fade into rounding so that the rank is unclear."""
        K = self.centred_gram(rows) / (self.max_K or 1)
        factor, order, rank, _ = lapack.dpstrf(K, tol=10 * _ZERO_WIDTH**2, lower=1)
        full_rank = len(rows) - 1 if self.problem.can_be_centred else len(rows)
        if rank >= full_rank or (rank and factor[rank - 1, rank - 1] < _CLEAR_WIDTH):
            return None
        return np.tril(factor[:, :rank])[np.argsort(order)] if rank else np.zeros((len(rows), 1))

    @cached_property
    def _eigenvector_features(self) -> Floats:
        values, vectors = np.linalg.eigh(self.centred_gram(np.arange(len(self.y))))
        kept = values >= min(tolerances.ZERO_EIGENVALUE * values[-1], values[-1])
        factor: Floats = vectors[:, kept] * np.sqrt(np.abs(values[kept]))
        return factor

    def explicit_features(self, w: Floats) -> tuple[Floats, Floats]:
        return self._eigenvector_features, w @ self._eigenvector_features

    def boundary(self, w: Floats, b: float) -> KernelSum:
        beta = self.problem.sum_by_point(w) * self.f_unit
        support, b = beta.nonzero()[0], self.b_offset + b * self.f_unit
        # A b that is only rounding error becomes 0. Otherwise its sign could decide a prediction.
        rounding = EPS * self.max_K * float(np.abs(beta).sum())
        b = 0.0 if abs(b) <= min(rounding, tolerances.ZERO_F * self.f_unit) else b
        kernel = self.problem.kernel
        return KernelSum(self.X[support], beta[support], b, kernel, self.diameter, self.max_K)
