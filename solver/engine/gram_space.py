"""The space of a kernel whose features are not listed. Here w is kept as β = αy."""

import math
from functools import cached_property, partial

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.boundary import Expansion
from marginlab.solver.problem import Problem

from .gram_matrix import Band, CachedRows, band_width
from .least_norm import least_norm, shared_by_duplicates
from .space import Space, State, System

MAX_KERNEL_VALUE = 1e200
_FEWEST_FOR_A_BAND = 400


class GramSpace(Space):
    dimension = None

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, 1.0)
        self.X, self.family = np.ascontiguousarray(problem.X), problem.kernel.family
        self.sides = np.ptp(problem.X, axis=0)
        # Only Σβ = 0 lets K be shifted by a constant.
        self.diameter = math.hypot(*self.sides.tolist()) if self.bias else math.inf
        # Not a method: the matrix would then hold this space, and outlive it until a collection.
        self.kernel = partial(self.family.shifted_gram, diameter=self.diameter)
        self.peak = self.family.peak(self.X, self.diameter)
        if not self.peak <= MAX_KERNEL_VALUE:
            raise InputError("K(x, z) is undefined or too large on these points.")
        self.least_ridge = 8 * EPS * self.peak + 1e-200
        self.remember(np.zeros(len(self.y)), np.zeros(len(self.y)))

    @cached_property
    def matrix(self) -> CachedRows | Band:
        along, reach, n = self.X[:, self.sides.argmax()], self.family.reach(), len(self.y)
        if n >= _FEWEST_FOR_A_BAND and band_width(np.sort(along), reach) < 0.3 * n:
            return Band(self.X, self.kernel, along, reach)
        return CachedRows(self.X, self.kernel)

    def combine(self, beta: Floats) -> Floats:
        return beta.copy()

    def product(self, w: Floats) -> Floats:
        return self.matrix.product(w) if w.any() else np.zeros(len(w))

    def remember(self, w: Floats, scores: Floats) -> None:
        """Take these as the scores of w, without computing them."""
        self._last, self._travelled = (w.copy(), scores), 0.0

    def scores(self, w: Floats) -> Floats:
        """Most steps change few β, so the last scores are updated, while that adds no more
        rounding than a fresh sum has."""
        change = w - self._last[0]
        self._travelled += float(np.abs(change).sum())
        if self._travelled < np.abs(w).sum():
            self._last = (w.copy(), self._last[1] + self.product(change))
        else:
            self.remember(w, self.product(w))
        return self._last[1]

    def square(self, w: Floats, scores: Floats) -> float:
        return max(float(w @ scores), 0.0)

    def norm(self, state: State) -> float:
        square = self.square(state.w, self.votes(state.alpha, state.votes))
        # Where no position has both labels, only an exact 0 can be told from a small ‖w‖.
        noise = EPS * float(np.abs(state.w).sum()) ** 2 * self.peak
        return math.sqrt(square) if square > noise * (EPS if self.family.definite else 1) else 0.0

    def tie(self, state: State, basis: Rows) -> float:
        spread = float(np.ptp(self.votes(state.alpha, state.votes)))
        return 1e-10 * min(1, spread) + 2 * EPS * self.peak * float(np.abs(state.w).sum())

    def system(self, rows: Rows, ridge: Floats) -> System:
        checkpoint("Factorising the kernel on the margin")
        factorised = self.matrix.factorised(rows, ridge, self.bias)

        def solve(pull: Floats, residual: Floats, surplus: float) -> tuple[Floats, Floats, float]:
            # The pull of these points themselves joins the unknowns, which spares a product.
            own, dw = pull[rows], pull.copy()
            dw[rows] = 0
            right = residual + ridge * own - self.product(dw)[rows]
            dw[rows], db = factorised(right, surplus + float(own.sum()))
            return dw[rows] - own, dw, db

        return solve

    def least_norm(self, rows: Rows, alpha: Floats) -> tuple[Floats, bool] | None:
        if not self.family.definite and (Z := self.exact_factor(rows)) is not None:
            P = np.column_stack([np.full(len(rows), self.bias), Z]) * self.y[rows, None]
            return least_norm(P, alpha[rows], self.C[rows], 1e-7)
        return shared_by_duplicates(self.X[rows], self.y[rows], alpha[rows], self.C[rows])

    def gram(self, rows: Rows) -> Floats:
        return self.kernel(self.X[rows], self.X[rows])

    def centred_gram(self, rows: Rows) -> Floats:
        """With a bias, moving the points' mean to the origin changes nothing but b."""
        K = self.gram(rows)
        if self.bias:
            K -= K.mean(axis=0)
            K -= K.mean(axis=1)[:, None]
        return K

    def exact_factor(self, rows: Rows) -> Floats | None:
        """Features of these points, in units of the largest, if K's rank is plainly too low for
        them to be independent. A spectrum that only fades into rounding proves nothing."""
        K = self.centred_gram(rows) / (self.peak or 1)
        factor, order, rank, _ = lapack.dpstrf(K, tol=1e-13, lower=1)
        if rank >= len(rows) - self.bias or (rank and factor[rank - 1, rank - 1] < 1e-4):
            return None
        return np.tril(factor[:, :rank])[np.argsort(order)] if rank else np.zeros((len(rows), 1))

    @cached_property
    def _factor(self) -> Floats:
        values, vectors = np.linalg.eigh(self.centred_gram(np.arange(len(self.y))))
        kept = values >= min(1e-14 * values[-1], values[-1])
        factor: Floats = vectors[:, kept] * np.sqrt(np.abs(values[kept]))
        return factor

    def coordinates(self) -> Floats:
        return self._factor

    def from_coordinates(self, w: Floats) -> Floats:
        lengths = (self._factor**2).sum(axis=0)  # the columns are orthogonal
        beta: Floats = self._factor @ (w / np.where(lengths > 0, lengths, 1))
        return beta - beta.mean() if self.bias else beta

    def to_coordinates(self, w: Floats) -> Floats:
        return w @ self._factor

    def boundary(self, state: State, b: float) -> Expansion:
        support = state.w.nonzero()[0]
        kernel, beta = self.problem.kernel, state.w[support]
        return Expansion(self.X[support], beta, self.anchor + b, kernel, self.diameter, self.peak)
