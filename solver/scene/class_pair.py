"""The two classes that one binary SVM separates, and the training points that they give it."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows, same_array
from marginlab.solver.tasks import NEGATIVE, POSITIVE

THE_REST = "the rest"


@dataclass(frozen=True)
class ClassPair:
    """The class codes of a binary SVM's +1 and −1 sides. A `negative` of None means all the rest.

    Regression and novelty detection have no classes, and use the default `ClassPair()`.
    """

    positive: int = POSITIVE
    negative: int | None = NEGATIVE


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The rows that a subproblem trains on. Its point n is row `rows[n]` of the data."""

    rows: Rows
    X: Floats
    y: Floats
    """±1 in classification, the targets in regression, and all +1 in novelty detection."""

    def has_same_points(self, other: "TrainingSet") -> bool:
        return same_array(self.X, other.X) and same_array(self.y, other.y)

    def indices_of_rows(self, rows: Rows) -> Rows:
        """The indices in the subproblem of these rows of the data, where they take part."""
        if not len(self.rows):
            return self.rows
        places = np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)
        return np.asarray(places[self.rows[places] == rows])
