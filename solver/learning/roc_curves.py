"""The ROC and precision-recall curves, from the decision function's values f and the labels y."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats


@dataclass(frozen=True, eq=False)
class ThresholdCurves:
    """Entry k of each array is for the rule “predict +1 where f > thresholds[k]”.

    The thresholds fall. The first predicts +1 for no point, and the last for every point.
    """

    values: Floats
    """The different values of f, from the largest down."""
    true_positives: NDArray[np.intp]
    false_positives: NDArray[np.intp]

    @classmethod
    def of(cls, f: Floats, y: Floats) -> Self | None:
        """The curves of f (n,) against y = ±1 (n,). None unless both classes are present."""
        if not ((y > 0).any() and (y < 0).any()):
            return None
        negated, ranks = np.unique(-np.nan_to_num(f), return_inverse=True)
        positives = np.bincount(ranks[y > 0], minlength=len(negated)).cumsum()
        negatives = np.bincount(ranks[y < 0], minlength=len(negated)).cumsum()
        return cls(-negated, np.append(0, positives), np.append(0, negatives))

    @property
    def thresholds(self) -> Floats:
        """The thresholds, which lie halfway between the values so that no point is on one."""
        values = self.values
        return np.asarray(np.r_[values[0] + 1, values[:-1] / 2 + values[1:] / 2, values[-1] - 1])

    def index_of(self, threshold: float) -> int:
        """The entry that makes the same predictions as this threshold."""
        return int(np.count_nonzero(self.values > threshold))

    @property
    def recall(self) -> Floats:
        """TP/(TP + FN), which is also called the true positive rate."""
        return self.true_positives / int(self.true_positives[-1])

    @property
    def false_positive_rate(self) -> Floats:
        """FP/(FP + TN)."""
        return self.false_positives / int(self.false_positives[-1])

    @property
    def precision(self) -> Floats:
        """TP/(TP + FP). By convention it is 1 where no point is predicted to be +1."""
        predicted = (self.true_positives + self.false_positives)[1:]
        return np.append(1.0, self.true_positives[1:] / predicted)

    @property
    def auc(self) -> float:
        """The area under the ROC curve: the probability that a positive point has a larger f
        than a negative one, where a tie counts ½."""
        recall = self.recall
        return float(np.diff(self.false_positive_rate) @ (recall[1:] + recall[:-1]) / 2)

    @property
    def average_precision(self) -> float:
        """The area under the precision-recall curve, drawn in steps."""
        return float(np.diff(self.recall) @ self.precision[1:])

    @property
    def precision_steps(self) -> tuple[Floats, Floats]:
        """The recall and the precision at each corner of those steps."""
        return self.recall.repeat(2)[:-1], self.precision.repeat(2)[1:]


def auc(f: Floats, y: Floats) -> float:
    """The area under the ROC curve, or NaN unless both classes are present."""
    curves = ThresholdCurves.of(f, y)
    return curves.auc if curves else math.nan
