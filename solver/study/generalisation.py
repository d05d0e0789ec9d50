"""Errors on points that the machine has not seen."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.learning.grid import fastest
from marginlab.solver.learning.scores import Score
from marginlab.solver.learning.splits import split_off
from marginlab.solver.learning.trained_model import TrainedModel, train
from marginlab.solver.scene.data import Codes, Data, Use
from marginlab.solver.scene.examples import fresh_rows
from marginlab.solver.scene.model import Model
from marginlab.solver.solution import Solution, Status

FRESH_POINTS = 1000


@dataclass(frozen=True, eq=False)
class Tested:
    trained: TrainedModel
    training: Score
    test: Score | None
    given: Codes
    """The class that each row is given."""

    @classmethod
    def of(cls, trained: TrainedModel) -> "Tested":
        training = trained.score(Use.TRAINING) if trained.status == Status.OPTIMAL else None
        if training is None:
            status = trained.status.value.replace("_", " ")
            raise InputError(f"The points that train have no optimum: {status}.")
        given = trained.verdicts.given(trained.truth)
        return cls(trained, training, trained.score(Use.TEST), given)

    def rows_in(self, use: Use, truth: int, given: int) -> Rows:
        """Those that one cell of a confusion matrix counts."""
        rows = self.trained.rows_for(use)
        return rows.compress((self.trained.truth[rows] == truth) & (self.given[rows] == given))


def on_own_points(data: Data, model: Model, *solutions: Solution) -> Tested:
    """With a solution for each of the model's problems."""
    class_pairs = model.class_pairs(len(data.classes))
    return Tested.of(TrainedModel(data, model, dict(zip(class_pairs, solutions, strict=True))))


def on_fresh_points(data: Data, model: Model, draw: int, *solutions: Solution) -> Tested:
    """The same machine, on new points from the example's generator. Each `draw` has others."""
    return on_own_points(fresh_rows(data, FRESH_POINTS, 1 + draw), model, *solutions)


def on_held_out(data: Data, model: Model, percent: int = 30, seed: int = 0) -> Tested:
    """Keep back this much of each class's training rows, and train on the rest."""
    rows = data.subset(data.rows_for(Use.TRAINING))
    if np.count_nonzero(np.bincount(rows.labels) > 1) < 2:
        raise InputError("Holding points out needs at least two of each class.")
    return Tested.of(train(split_off(rows, percent / 100, seed), fastest(model)))
