"""Two ways to store the kernel matrix K when the features Φ(x) cannot be listed: a cache of its
rows, like LIBSVM's, or a band about its diagonal.

Both offer `multiply`, which is Kβ for β = αy, and `factorise`, which returns a solver for the
linear system with K + diag(ridge) on the points `rows`, and with an unknown b if `bias` is set.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import blas

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.gram_blocks import GramBlocks

from .cholesky import (
    SolverWithBias,
    UpdatedFactor,
    cholesky_solver,
    gram_solver_with_bias,
    solver_with_bias,
)

KernelFunction = Callable[[Floats, Floats], Floats]

MAX_CACHED_VALUES = 60_000_000
"""The most entries of K that are kept in memory: 480 MB."""
_COPY_SIZE = 40_000  # values copied at once: few enough to stay in the processor's cache


class CachedGram:
    """Computes a row of K when it is first needed, and keeps it if there is room. If K is positive
    `definite`, its last Cholesky factor is kept too, and reused for similar sets of points."""

    def __init__(self, K: GramBlocks, definite: bool) -> None:
        self.K, self.definite, n = K, definite, len(K.left)
        self.rows = np.empty((0, n))
        self.cached_points = np.empty(0, dtype=np.intp)
        self.cache_index = np.full(n, -1)
        self.factor: UpdatedFactor | None = None

    def _cache_rows(self, rows: Rows) -> bool:
        """Keep as many of these rows as there is room for. Returns whether all of them are kept."""
        if not len(wanted := rows[self.cache_index[rows] < 0]):
            return True
        count, n, wanted = len(self.cached_points), len(self.cache_index), np.unique(wanted)
        new = wanted[: MAX_CACHED_VALUES // n - count]
        if count + len(new) > len(self.rows):
            grown = np.empty((min(n, MAX_CACHED_VALUES // n, 3 * (count + len(new))), n))
            grown[:count] = self.rows[:count]
            self.rows = grown
        for down, across, values in self.K.tiles(new):
            self.rows[count : count + len(new)][down, across] = values
        self.cached_points = np.append(self.cached_points, new)
        self.cache_index[new] = count + np.arange(len(new))
        return len(new) == len(wanted)

    def multiply(self, beta: Floats) -> Floats:
        rows, total = beta.nonzero()[0], np.zeros(len(beta))
        if not self._cache_rows(rows):
            rows, others = rows[self.cache_index[rows] >= 0], rows[self.cache_index[rows] < 0]
            total = self.K.multiply(beta[others], columns=others)
        if 3 * len(rows) > len(self.cached_points):
            return total + beta[self.cached_points] @ self.rows[: len(self.cached_points)]
        places, step = self.cache_index[rows], _COPY_SIZE // len(beta) + 1
        for start in range(0, len(rows), step):
            total += beta[rows[start : start + step]] @ self.rows[places[start : start + step]]
        return total

    def block(self, rows: Rows, columns: Rows) -> Floats:
        """K between the points `rows` and the points `columns`."""
        block = np.empty((len(rows), len(columns)))
        if not self._cache_rows(rows):
            for down, across, values in self.K.tiles(rows, columns):
                block[down, across] = values
            return block
        places, step = self.cache_index[rows], _COPY_SIZE // len(self.cache_index) + 1
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            self.rows[places[part]].take(columns, axis=1, out=block[part], mode="clip")
        return block

    def factorise(self, rows: Rows, ridge: Floats, bias: bool) -> SolverWithBias:
        if not self.definite:
            return gram_solver_with_bias(lambda: self.block(rows, rows), ridge, bias)
        solve = self.factor and self.factor.solver_for(rows, ridge, self.block)
        if not solve:
            self.factor = None  # so that two are never held at once
            self.factor = UpdatedFactor(rows, ridge, self.block)
            solve = self.factor.solve
        return solver_with_bias(solve, len(rows), bias)


class BandedGram:
    """K as a band matrix, for a kernel that vanishes past the distance `cutoff`. The points are
    sorted by their `positions` on one axis. Row n of the band is then K[n, n], K[n, n + 1], …, and
    factorising takes n·width² operations."""

    def __init__(self, X: Floats, gram: KernelFunction, positions: Floats, cutoff: float) -> None:
        self.order = np.argsort(positions, kind="stable")
        self.sorted_index = np.argsort(self.order)
        self.sorted_positions, self.cutoff = positions[self.order], cutoff
        n, width, X = len(X), band_width(self.sorted_positions, cutoff), X[self.order]
        self.band = np.empty((n, width))
        padded = np.pad(X, ((0, width), (0, 0)), mode="edge")  # past the end, nothing is read
        for start in range(0, n, 64):
            report_progress("Computing the kernel")
            rows = X[start : start + 64]
            block = gram(rows, padded[start : start + len(rows) + width])
            # Row n of the block is wanted from its column n on.
            windows = sliding_window_view(block.ravel(), width)
            self.band[start : start + 64] = windows[:: block.shape[1] + 1][: len(block)]

    def multiply(self, beta: Floats) -> Floats:
        band = self.band.T
        total: Floats = blas.dsbmv(len(band) - 1, 1.0, band, beta[self.order], lower=1)
        return total[self.sorted_index]

    def factorise(self, rows: Rows, ridge: Floats, bias: bool) -> SolverWithBias:
        order = np.argsort(self.sorted_index[rows])
        places, full = self.sorted_index[rows[order]], self.band.shape[1]
        width = band_width(self.sorted_positions[places], self.cutoff)
        partners = sliding_window_view(np.append(places, np.full(width, places[-1])), width)

        def build() -> Floats:
            band = np.empty((len(rows), width))
            for start in range(0, len(rows), 128):
                own = places[start : start + 128, None]
                # Past the band, its last column stands in: that is as good as 0.
                cells = np.minimum(partners[start : start + len(own)] - own, full - 1) + own * full
                self.band.take(cells, out=band[start : start + 128], mode="clip")
            band[:, 0] += ridge[order]
            return band

        in_order, back = cholesky_solver(build, banded=True), np.argsort(order)
        return solver_with_bias(lambda right: in_order(right[order])[back], len(rows), bias)


def band_width(positions: Floats, cutoff: float) -> int:
    """One more than the most points in any interval of length `cutoff`. `positions` is sorted."""
    ends = np.searchsorted(positions, positions + cutoff, side="right")
    within = ends - np.arange(len(positions))
    return int(within.max()) + 1
