"""The linear algebra of the SVM's dual for a kernel such as RBF, where only K is known.

The weights w = ΣβₙΦ(xₙ) cannot be listed, so `w` here holds β = αy. A *row* is one margin
constraint, with its α, and its *score* is w·Φ(xₙ). `space.py` documents the inherited methods.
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
from marginlab.solver.boundary import Expansion
from marginlab.solver.general import GeneralProblem
from marginlab.solver.gram_blocks import GramBlocks

from .gram_matrix import MAX_VALUES, Band, CachedRows, band_width
from .least_norm import least_norm, shared_by_duplicates
from .space import MarginEquations, OneBiasSystem, RefinedEquations, Space, State

MAX_KERNEL_VALUE = 1e200
MAX_FACTORISED = 10_000
"""The most rows whose K is factorised: that takes 800 MB."""
_FEWEST_FOR_A_BAND = 400
_FLAT, _THICK = 1e-7, 1e-4
"""A feature of K's factor that is thinner than the first is rounding, and one thicker than the
second is real."""


class GramSpace(Space):
    """A `Space` that computes everything from the kernel matrix K."""

    dimension = None

    def __init__(self, problem: GeneralProblem) -> None:
        self.X, self.family = np.ascontiguousarray(problem.X), problem.kernel.family
        self.sides = np.ptp(problem.X, axis=0)
        # Only Σβ = 0 lets K be shifted by a constant.
        self.diameter = math.hypot(*self.sides.tolist()) if problem.centred else math.inf
        # Not a method: the matrix would then hold this space, and outlive it until a collection.
        self.kernel = partial(self.family.shifted_gram, diameter=self.diameter)
        peak = self.family.peak(self.X, self.diameter)
        if not peak <= MAX_KERNEL_VALUE:
            raise InputError("K(x, z) is undefined or too large on these points.")
        super().__init__(problem, 1.0, peak)
        self.points = np.arange(len(self.y)) if problem.points is None else problem.points
        """The point of each row. K is held for the points, however many rows share each."""
        self.definite = self.family.definite and not self.family.is_shifted(self.diameter)
        """Whether K, as it is held, is positive definite. A shifted K is not."""
        self.least_ridge = 8 * EPS * self.peak + 1e-200
        self.remember(np.zeros(len(self.y)), np.zeros(len(self.y)))

    @cached_property
    def matrix(self) -> CachedRows | Band:
        along, reach, n = self.X[:, self.sides.argmax()], self.family.reach(), len(self.X)
        if n >= _FEWEST_FOR_A_BAND and band_width(np.sort(along), reach) < min(
            0.3 * n, MAX_VALUES / n
        ):
            return Band(self.X, self.kernel, along, reach)
        K = GramBlocks(self.problem.kernel, self.X, self.X, self.diameter)
        return CachedRows(K, self.definite)

    def shrunk(self, rows: Rows, alpha: Floats, least_ridge: float = 0.0) -> "GramSpace":
        """The problem in these rows' α alone, while the others keep theirs."""
        problem, small, held = self.problem, copy(self), alpha * self.y
        vars(small).pop("matrix", None)
        points, small.points = np.unique(self.points[rows], return_inverse=True)
        small.X, small.y, small.C = self.X[points], self.y[rows], self.C[rows]
        small.groups, small.least_ridge = self.groups[rows], least_ridge or self.least_ridge
        small.diagonal = None if self.diagonal is None else self.diagonal[rows]
        by_row = {name: getattr(problem, name) for name in ("weights", "targets")}
        by_row = {name: values[rows] for name, values in by_row.items() if values is not None}
        shared = None if problem.points is None else small.points
        small.problem = replace(problem, X=small.X, y=small.y, points=shared, **by_row)
        held[rows] = 0
        others = self.boundary(State(np.abs(held), held, held), 0.0)
        scores = small.problem.of_rows(replace(others, b=0.0)(small.X)) / self.unit
        small.linear, small.totals = self.linear[rows] - scores, self.shortfall(held)
        small.linear_blur += EPS * self.peak * float(np.abs(held).sum())
        small.remember(np.zeros(len(rows)), np.zeros(len(rows)))
        return small

    def margin_equations(self, rows: Rows) -> MarginEquations:
        return RefinedEquations(self, rows, factorise=len(rows) <= MAX_FACTORISED)

    def combine(self, beta: Floats) -> Floats:
        return beta.copy()

    def product(self, w: Floats) -> Floats:
        if not w.any():
            return np.zeros(len(w))
        return self.problem.of_rows(self.matrix.product(self.problem.of_points(w)))

    def remember(self, w: Floats, scores: Floats) -> None:
        """Take these as the scores of w, without computing them."""
        self._last, self._travelled = (w.copy(), scores), 0.0

    def scores(self, w: Floats) -> Floats:
        """w·zₙ for every row. Most steps change few β, so the last scores are updated, while that
        adds no more rounding than a fresh sum has."""
        change = w - self._last[0]
        self._travelled += float(np.abs(change).sum())
        if self._travelled < np.abs(w).sum():
            self._last = (w.copy(), self._last[1] + self.product(change))
        else:
            self.remember(w, self.product(w))
        return self._last[1]

    def squared_norm(self, w: Floats, scores: Floats) -> float:
        return max(float(w @ scores), 0.0)

    def norm(self, state: State) -> float:
        """‖w‖. It is 0 only if f is constant: a sum that cancels to rounding is not enough."""
        scores, total = self.scores_of(state), float(np.abs(state.w).sum())
        square, rounding = self.squared_norm(state.w, scores), EPS * total * self.peak
        # Where no position has both signs, only an exact 0 can be told from a small ‖w‖.
        if square > rounding * total * (EPS if self.family.definite else 1):
            return math.sqrt(square)
        if self.family.definite or np.ptp(scores) <= 8 * self._rounding_of_scores(state.w):
            return 0.0
        return math.sqrt(abs(float(state.w @ scores)))  # negative only if K is indefinite

    def _rounding_of_scores(self, w: Floats) -> float:
        """The rounding error of w·zₙ, from its terms: K may be far below its peak at most
        points."""
        terms = self.boundary(State(np.abs(w), w, w), 0.0).term_sizes(self.X) / self.unit
        return EPS * (float(terms.max()) + float(np.abs(self.linear).max()))

    def tie(self, state: State, basis: Rows) -> float:
        spread = float(np.ptp(self.scores_of(state)))
        rounding = 2 * EPS * self.peak * float(np.abs(state.w).sum())
        return tolerances.TOUCH * min(1, spread) + rounding

    def one_bias_system(self, rows: Rows, ridge: Floats) -> OneBiasSystem:
        report_progress("Factorising the kernel on the margin")
        factorised = self.matrix.factorised(self.points[rows], ridge, self.bias)

        def solve(
            w_error: Floats, residual: Floats, shortfall: float
        ) -> tuple[Floats, Floats, float]:
            # The part of w_error on these rows joins the unknowns, which spares a product.
            own, dw = w_error[rows], w_error.copy()
            dw[rows] = 0
            right = residual + ridge * own - self.product(dw)[rows]
            dw[rows], db = factorised(right, shortfall + float(own.sum()))
            return dw[rows] - own, dw, db

        return solve

    def least_norm(self, rows: Rows, alpha: Floats, groups: Floats) -> tuple[Floats, bool] | None:
        y, alpha, C = self.y[rows], alpha[rows], self.C[rows]
        if not self.family.definite and (Z := self.exact_factor(rows)) is not None:
            return least_norm(np.column_stack([groups, Z]) * y[:, None], alpha, C, _FLAT)
        return shared_by_duplicates(self.X[self.points[rows]], y, alpha, C, groups)

    def gram(self, rows: Rows) -> Floats:
        X = self.X[self.points[rows]]
        return self.kernel(X, X)

    def centred_gram(self, rows: Rows) -> Floats:
        """K with the rows' mean as the origin, where that changes nothing but b."""
        K = self.gram(rows)
        if self.problem.centred:
            K -= K.mean(axis=0)
            K -= K.mean(axis=1)[:, None]
        return K

    def exact_factor(self, rows: Rows) -> Floats | None:
        """Features of these points, in units of the largest, if K's rank is plainly too low for
        them to be independent. A spectrum that only fades into rounding proves nothing."""
        K = self.centred_gram(rows) / (self.peak or 1)
        factor, order, rank, _ = lapack.dpstrf(K, tol=10 * _FLAT**2, lower=1)
        if rank >= len(rows) - self.problem.centred or (
            rank and factor[rank - 1, rank - 1] < _THICK
        ):
            return None
        return np.tril(factor[:, :rank])[np.argsort(order)] if rank else np.zeros((len(rows), 1))

    @cached_property
    def _factor(self) -> Floats:
        values, vectors = np.linalg.eigh(self.centred_gram(np.arange(len(self.y))))
        kept = values >= min(tolerances.ZERO_EIGENVALUE * values[-1], values[-1])
        factor: Floats = vectors[:, kept] * np.sqrt(np.abs(values[kept]))
        return factor

    def coordinates(self) -> Floats:
        return self._factor

    def to_coordinates(self, w: Floats) -> Floats:
        return w @ self._factor

    def boundary(self, state: State, b: float) -> Expansion:
        beta = self.problem.of_points(state.w) * self.unit
        support, b = beta.nonzero()[0], self.b_offset + b * self.unit
        # A b that is only rounding error becomes 0. Otherwise its sign could decide a prediction.
        rounding = EPS * self.peak * float(np.abs(beta).sum())
        b = 0.0 if abs(b) <= min(rounding, tolerances.ZERO_F * self.unit) else b
        kernel = self.problem.kernel
        return Expansion(self.X[support], beta[support], b, kernel, self.diameter, self.peak)
