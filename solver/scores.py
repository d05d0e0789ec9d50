"""Evaluation metrics, such as accuracy, precision, recall and MSE, as scikit-learn has them."""

import math
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .basics.arrays import ClassCodes, Floats

_Z_95 = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations


@dataclass(frozen=True, eq=False)
class ClassificationScore:
    """A classifier's score. An array has an entry for each class, and NaN stands for 0/0."""

    confusion: NDArray[np.intp]
    """Entry (i, j) counts the points of class i that were predicted as class j."""

    @classmethod
    def from_labels(cls, truth: ClassCodes, predicted: ClassCodes, classes: int) -> Self:
        cells = np.bincount(truth * classes + predicted, minlength=classes**2)
        return cls(cells.reshape(classes, classes))

    @classmethod
    def from_decision_values(cls, f: Floats, y: Floats) -> Self:
        """For two classes, from f and y = ±1. A point with f = 0 counts as an error."""
        truth = (y > 0).astype(np.int32)
        return cls.from_labels(truth, np.where(y * f > 0, truth, 1 - truth), 2)

    @property
    def count(self) -> int:
        return int(self.confusion.sum())

    @property
    def errors(self) -> int:
        return self.count - int(self.confusion.trace())

    @property
    def error_rate(self) -> float:
        """The fraction of the points that are misclassified."""
        return self.errors / self.count

    @property
    def accuracy(self) -> float:
        return int(self.confusion.trace()) / self.count

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval. Unlike p ± 1.96√(p(1 − p)/n), it keeps a width at p = 1."""
        p, k = self.accuracy, _Z_95**2 / self.count
        middle, half = (p + k / 2) / (1 + k), math.sqrt(k * p * (1 - p) + k**2 / 4) / (1 + k)
        return max(middle - half, 0), min(middle + half, 1)

    @property
    def precision(self) -> Floats:
        """TP/(TP + FP)."""
        return self._true_positives_over(self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """TP/(TP + FN)."""
        return self._true_positives_over(self.confusion.sum(axis=1))

    @property
    def f1(self) -> Floats:
        """2TP/(2TP + FP + FN), the harmonic mean of precision and recall."""
        totals = self.confusion.sum(axis=0) + self.confusion.sum(axis=1)
        return 2 * self._true_positives_over(totals)

    def _true_positives_over(self, totals: NDArray[np.intp]) -> Floats:
        return self.confusion.diagonal() / np.where(totals > 0, totals, np.nan)


@dataclass(frozen=True)
class RegressionScore:
    count: int
    mse: float
    """The mean squared error."""
    mae: float
    """The mean absolute error."""
    r2: float
    """R² = 1 − MSE/(the targets' variance). It is NaN where all the targets are equal."""

    @classmethod
    def from_predictions(cls, targets: Floats, f: Floats) -> Self:
        mse = float(np.mean((targets - f) ** 2))
        r2 = 1 - mse / float(targets.var()) if np.ptp(targets) > 0 else math.nan
        return cls(len(f), mse, float(np.abs(targets - f).mean()), r2)


@dataclass(frozen=True)
class NoveltyScore:
    count: int
    outliers: int
    """How many of the points have f < 0."""


AnyScore: TypeAlias = ClassificationScore | RegressionScore | NoveltyScore


def hinge_loss(margins: Floats, required: Floats | float = 1.0) -> Floats:
    """How far each functional margin falls short of the required one: max(0, 1 − m)."""
    return np.maximum(0, required - margins)
