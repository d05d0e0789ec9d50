"""Two ways to hold K: the rows that have been needed so far, or a band about its diagonal."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import blas

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.watch import checkpoint

from .cholesky import Bordered, bordered, bordered_gram, cholesky

Gram = Callable[[Floats, Floats], Floats]

_BLOCK = 40_000  # kernel values computed at once: small enough to stay in the cache


class CachedRows:
    """Computes a row of K when its point first takes part in w, and keeps it."""

    def __init__(self, X: Floats, gram: Gram) -> None:
        self.X, self.gram = X, gram
        self.rows = np.empty((0, len(X)))
        self.kept = np.empty(0, dtype=np.intp)
        self.place = np.full(len(X), -1)

    def _keep(self, rows: Rows) -> Rows:
        """Where each of these rows is kept."""
        if len(new := np.unique(rows[self.place[rows] < 0])):
            count, (n, d) = len(self.kept), self.X.shape
            if count + len(new) > len(self.rows):
                grown = np.empty((min(n, 3 * (count + len(new))), n))
                grown[:count] = self.rows[:count]
                self.rows = grown
            step = max(_BLOCK // n, min(d, 256))
            for start in range(0, len(new), step):
                checkpoint("Computing the kernel")
                block = self.gram(self.X[new[start : start + step]], self.X)
                self.rows[count + start : count + start + len(block)] = block
            self.kept = np.append(self.kept, new)
            self.place[new] = count + np.arange(len(new))
        return self.place[rows]

    def product(self, beta: Floats) -> Floats:
        rows = beta.nonzero()[0]
        places = self._keep(rows)
        if 3 * len(rows) > len(self.kept):
            return beta[self.kept] @ self.rows[: len(self.kept)]
        total, step = np.zeros(len(beta)), _BLOCK // len(beta) + 1
        for start in range(0, len(rows), step):
            total += beta[rows[start : start + step]] @ self.rows[places[start : start + step]]
        return total

    def block(self, rows: Rows) -> Floats:
        places, step = self._keep(rows), _BLOCK // len(self.X) + 1
        block = np.empty((len(rows), len(rows)))
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            self.rows[places[part]].take(rows, axis=1, out=block[part], mode="clip")
        return block

    def factorised(self, rows: Rows, ridge: Floats, bias: bool) -> Bordered:
        return bordered_gram(lambda: self.block(rows), ridge, bias)


class Band:
    """For a kernel that vanishes past a short reach. With the points in order along one axis,
    row n of the band is K[n, n], K[n, n + 1], …, and factorising takes n·width² operations."""

    def __init__(self, X: Floats, gram: Gram, along: Floats, reach: float) -> None:
        self.order = np.argsort(along, kind="stable")
        self.place = np.argsort(self.order)
        self.along, self.reach = along[self.order], reach
        n, width, X = len(X), band_width(self.along, reach), X[self.order]
        self.band = np.empty((n, width))
        padded = np.pad(X, ((0, width), (0, 0)), mode="edge")  # past the end, nothing is read
        for start in range(0, n, 64):
            checkpoint("Computing the kernel")
            rows = X[start : start + 64]
            block = gram(rows, padded[start : start + len(rows) + width])
            self.band[start : start + 64] = _skewed(block, width)

    def product(self, beta: Floats) -> Floats:
        band = self.band.T
        total: Floats = blas.dsbmv(len(band) - 1, 1.0, band, beta[self.order], lower=1)
        return total[self.place]

    def factorised(self, rows: Rows, ridge: Floats, bias: bool) -> Bordered:
        order = np.argsort(self.place[rows])
        places, full = self.place[rows[order]], self.band.shape[1]
        width = band_width(self.along[places], self.reach)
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

        in_order, back = cholesky(build, banded=True), np.argsort(order)
        return bordered(lambda right: in_order(right[order])[back], len(rows), bias)


def band_width(along: Floats, reach: float) -> int:
    """One more than the most points that lie within reach after any one, itself included."""
    within = np.searchsorted(along, along + reach, side="right") - np.arange(len(along))
    return int(within.max()) + 1


def _skewed(block: Floats, width: int) -> Floats:
    """Row n of the block from its column n on."""
    windows: Floats = sliding_window_view(block.ravel(), width)
    return windows[:: block.shape[1] + 1][: len(block)]
