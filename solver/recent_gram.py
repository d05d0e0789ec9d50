"""A cache of rows of K, so that each step of a drag recomputes only the points that moved."""

import threading

import numpy as np

from .basics.arrays import Floats
from .kernels import Kernel

_POINTS = range(200, 3_001)  # fewer gain nothing, and more could hold over 72 MB
_MOST_MOVED = 8


class RecentGram(threading.local):
    """A cache of rows of K. Each call compares its kernel and points with those of the last, so
    that the result depends on the arguments alone."""

    def __init__(self) -> None:
        self._kernel: Kernel | None = None
        self._X = self._rows = np.empty((0, 0))
        self._points = np.empty(0, dtype=np.intp)
        """The point that each of the rows belongs to."""

    def times(self, kernel: Kernel, X: Floats, beta: Floats) -> Floats | None:
        """K(X, X) times β; or None, unless a drag has led to these points."""
        if len(X) not in _POINTS:
            return None
        same = (kernel, X.shape) == (self._kernel, self._X.shape)
        moved = np.flatnonzero((X != self._X).any(axis=1)) if same else np.arange(len(X))
        self._kernel, self._X = None, X.copy()  # no kernel, in case the update is interrupted
        if len(moved) > _MOST_MOVED or not (len(moved) or len(self._points)):
            self._kernel, self._rows, self._points = kernel, np.empty((0, 0)), self._points[:0]
            return None
        if not len(self._points):
            self._rows = np.empty((len(X), len(X)))  # only the rows that are written take memory

        kept = np.zeros(len(X), dtype=bool)
        kept[self._points] = True
        outdated = np.zeros(len(X), dtype=bool)
        outdated[moved] = outdated[(beta != 0) & ~kept] = True
        self._points = np.append(self._points, np.flatnonzero(outdated & ~kept))
        rows, gram = self._rows[: len(self._points)], kernel.family.gram
        rows[:, moved] = gram(X[self._points], X[moved])
        places = np.flatnonzero(outdated[self._points])
        rows[places] = gram(X[self._points[places]], X)
        self._kernel = kernel
        return beta[self._points] @ rows


RECENT_GRAM = RecentGram()
