"""Counting mistakes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.data import Codes


@dataclass(frozen=True, eq=False)
class Score:
    confusion: NDArray[np.intp]
    """How many points of each class (a row) were given each class (a column)."""

    @classmethod
    def of(cls, truth: Codes, given: Codes, classes: int) -> Self:
        cells = np.bincount(truth * classes + given, minlength=classes**2)
        return cls(cells.reshape(classes, classes))

    @property
    def count(self) -> int:
        return int(self.confusion.sum())

    @property
    def errors(self) -> int:
        return self.count - int(self.confusion.trace())

    @property
    def rate(self) -> float:
        return self.errors / self.count

    @property
    def precision(self) -> Floats:
        """Of the points given each class, the share that are in it. NaN where there are none."""
        return self._right_of(self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """Of the points in each class, the share that are given it. NaN where there are none."""
        return self._right_of(self.confusion.sum(axis=1))

    def _right_of(self, totals: NDArray[np.intp]) -> Floats:
        return self.confusion.diagonal() / np.where(totals > 0, totals, np.nan)
