"""Caches rows of the kernel matrix K between solves. When the user drags a point, or a grid search
tries the next C, only the rows that are new or whose points have moved are computed."""

import threading

import numpy as np

from .basics.arrays import Floats, Mask, Rows
from .gram_blocks import GramBlocks
from .kernels import Kernel

_CACHED_SIZES = range(200, 4_001)  # numbers of points: fewer gain nothing, more could pass 128 MB
_MAX_MOVED_POINTS = 8


class RecentGram(threading.local):
    """One thread's cache of rows of K. Each call compares its kernel and points with those of the
    last call, so that a stale row is never used."""

    def __init__(self) -> None:
        self._key: object = None
        self._K: GramBlocks | None = None
        self._X, self._buffer = np.empty((0, 0)), np.empty(0)
        self._row_points: Rows = np.empty(0, dtype=np.intp)
        """The point that each of the kept rows belongs to."""

    def multiply(
        self, kernel: Kernel, X: Floats, diameter: float, beta: Floats, keep: bool = False
    ) -> Floats | None:
        """Kβ on the points X, where β = αy; or None if the cache is not in use. Caching starts when
        a few of the last call's points have moved, or when the same points come with `keep`. If the
        data's `diameter` is so small that K ≈ 1, K − 1 stands for K, to keep more digits."""
        if (n := len(X)) not in _CACHED_SIZES or not kernel.family.is_strictly_definite:
            return None
        key = (kernel, kernel.family.is_shifted(diameter), X.shape)
        moved = np.flatnonzero((X != self._X).any(axis=1)) if key == self._key else np.arange(n)
        if len(moved):
            self._X, self._K = X.copy(), None
        if len(moved) > _MAX_MOVED_POINTS or not (len(moved) or len(self._row_points) or keep):
            self._key, self._row_points = key, self._row_points[:0]
            return None
        self._key = None  # in case the update is cancelled
        self._K = self._K or GramBlocks(kernel, self._X, self._X, diameter)
        rows = self._updated_rows(self._K, moved, beta != 0)
        self._key, weights = key, beta[self._row_points]
        used = weights.nonzero()[0]
        return weights[used] @ rows[used] if 4 * len(used) < len(rows) else weights @ rows

    def _updated_rows(self, K: GramBlocks, moved: Rows, wanted: Mask) -> Floats:
        """Adds a cached row for each `wanted` point, refreshes `moved` points, and returns all."""
        n = len(self._X)
        if len(self._buffer) < n * n:
            self._buffer = np.empty(n * n)  # only the rows that are written take memory
        missing, kept = wanted.copy(), len(self._row_points)
        missing[self._row_points] = False
        points = self._row_points = np.concatenate([self._row_points, missing.nonzero()[0]])
        rows = self._buffer[: len(points) * n].reshape(-1, n)
        if len(points) > kept:
            for down, across, values in K.tiles(points[kept:]):
                rows[kept:][down, across] = values
        if len(moved):
            # K is symmetric, so a moved point's row is also its column.
            for point, values in zip(moved.tolist(), K.block(moved, slice(None)), strict=True):
                rows[:, point], rows[points == point] = values[points], values
        return rows


RECENT_GRAM = RecentGram()
