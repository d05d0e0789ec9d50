"""A trained machine: one solution for two classes, or several that decide together.

One against one: each pair of classes casts a vote, and the class with the most wins.
One against the rest: the class whose own f is largest wins. A tie goes to the first class.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats, Mask, Rows
from marginlab.solver.scene.data import NEGATIVE, POSITIVE, UNLABELLED, ClassPair, Codes, Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.subproblem import Name, Solutions, Subproblem
from marginlab.solver.solution import Optimum, Solution, Status

from .scores import Score


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What a machine says of some points, with a row for each."""

    f: Floats
    """A column for each problem. It is ±∞ where the problem has had only one of its classes."""
    votes: Floats
    """A column for each class: the pairs that it wins or, against the rest, its f."""

    @cached_property
    def classes(self) -> Codes:
        return np.asarray(self.votes.argmax(axis=1), np.int32)

    @cached_property
    def tied(self) -> Mask:
        """With two classes, this is where f = 0, or where Φ is undefined."""
        leaders = self.votes == self.votes.max(axis=1, keepdims=True)
        tied: Mask = leaders.sum(axis=1) > 1
        return tied

    def given(self, truth: Codes) -> Codes:
        """The classes to score by. With two classes, a point on the boundary is an error."""
        return (
            np.where(self.tied, 1 - truth, self.classes) if self.f.shape[1] == 1 else self.classes
        )


@dataclass(frozen=True, eq=False)
class TrainedModel:
    data: Data
    model: Model
    solutions: Mapping[Name, Solution]
    """One for each of `contrasts`. Any others, such as a scene's pins, are ignored."""

    @cached_property
    def class_pairs(self) -> list[ClassPair]:
        return self.model.class_pairs(len(self.data.classes))

    @property
    def several(self) -> bool:
        """Whether it tells more than two classes apart."""
        return len(self.class_pairs) > 1

    @property
    def classes(self) -> tuple[str, ...]:
        """The answers that it can give: all the data's classes, or else −1 and then +1."""
        names, only = self.data.classes, self.class_pairs[0]
        if self.several:
            return names
        return "the rest" if only.negative is None else names[only.negative], names[only.positive]

    @cached_property
    def truth(self) -> Codes:
        return truth_of(self.data, self.model)

    @cached_property
    def optima(self) -> list[Optimum]:
        return [best for c in self.class_pairs if (best := self.solutions[c].optimum)]

    @cached_property
    def failed(self) -> Solution | None:
        """The first problem that has both its classes and yet no optimum."""
        fine = (Status.OPTIMAL, Status.NEEDS_BOTH_CLASSES)
        return next(
            (s for c in self.class_pairs if (s := self.solutions[c]).status not in fine), None
        )

    @property
    def status(self) -> Status:
        """A class with no training points does not stop the others from being told apart."""
        if self.failed:
            return self.failed.status
        return Status.OPTIMAL if self.optima else Status.NEEDS_BOTH_CLASSES

    @cached_property
    def support(self) -> Mask:
        """The rows that are support vectors in any of the problems."""
        support = np.zeros(len(self.data), np.bool_)
        for class_pair in self.class_pairs:
            if optimum := self.solutions[class_pair].optimum:
                support[self.data.training(class_pair).rows[optimum.support]] = True
        return support

    # What follows needs a machine that has not `failed`.

    def predict(self, X: Floats) -> Verdicts:
        return self.decide(np.column_stack([f_of(self.solutions[c], X) for c in self.class_pairs]))

    def decide(self, f: Floats) -> Verdicts:
        """From each problem's f, wherever that was evaluated."""
        if self.several and self.model.multiclass == "ovr":
            return Verdicts(f, np.where(np.isnan(f), -math.inf, f))
        votes = np.zeros((len(f), len(self.classes)))
        for column, pair in zip(
            f.T, self.class_pairs if self.several else [ClassPair()], strict=True
        ):
            votes[:, pair.positive] += column > 0
            votes[:, pair.negative] += column < 0
        return Verdicts(f, votes)

    @cached_property
    def verdicts(self) -> Verdicts:
        """For every row of the data. A point that trained has the f that was certified."""
        f = np.empty((len(self.data), len(self.class_pairs)))
        for column, class_pair in zip(f.T, self.class_pairs, strict=True):
            solution, others = self.solutions[class_pair], np.ones(len(f), np.bool_)
            if optimum := solution.optimum:
                rows = self.data.training(class_pair).rows
                column[rows] = snapped(optimum, optimum.margins * optimum.problem.y)
                others[rows] = False
            column[others] = f_of(solution, self.data.X[others])
        return self.decide(f)

    @cached_property
    def wrong(self) -> Mask:
        """The rows that count as errors."""
        wrong: Mask = self.verdicts.given(self.truth) != self.truth
        return wrong & np.not_equal(self.truth, UNLABELLED)

    def rows_for(self, use: Use) -> Rows:
        """Those whose class is one that the machine can give."""
        return np.flatnonzero((self.data.uses == use) & (self.truth != UNLABELLED))

    def f_and_y(self, class_pair: ClassPair, use: Use) -> tuple[Floats, Floats]:
        """One two-class problem's f, and y = ±1, on the training or test rows of its classes."""
        solution, y = self.solutions[class_pair], self.data.signs(class_pair)
        if use == Use.TRAINING and (optimum := solution.optimum):
            return snapped(optimum, optimum.margins * optimum.problem.y), optimum.problem.y
        rows = np.flatnonzero((self.data.uses == use) & (y != 0))
        return f_of(solution, self.data.X[rows]), y[rows]

    def score(self, use: Use) -> Score | None:
        """On the training or the test rows. None where there are none."""
        if not len(rows := self.rows_for(use)):
            return None
        given = self.verdicts.given(self.truth)
        return Score.of(self.truth[rows], given[rows], len(self.classes))


def train(data: Data, model: Model, cache: Solutions | None = None) -> TrainedModel:
    """With the `cache` of an earlier call, each problem starts from the solution that it had."""
    class_pairs = model.class_pairs(len(data.classes))
    problems: dict[Name, Subproblem] = {c: Subproblem(data, model, c) for c in class_pairs}
    return TrainedModel(data, model, (cache or Solutions()).solve(problems))


def truth_of(data: Data, model: Model) -> Codes:
    """Each row's place in a machine's `classes`; UNLABELLED for a row that takes no part."""
    if not model.class_pair:
        return data.labels
    signs = data.signs(model.class_pair)
    return np.select([signs > 0, signs < 0], [POSITIVE, NEGATIVE], UNLABELLED).astype(np.int32)


def f_of(solution: Solution, X: Floats) -> Floats:
    """A problem that has seen one class gives every point to it; one that has seen none, f = 0."""
    if optimum := solution.optimum:
        return snapped(optimum, optimum.boundary(X)) if len(X) else np.empty(0)
    if solution.status != Status.NEEDS_BOTH_CLASSES:
        raise ValueError("There is no f without an optimum.")
    y = solution.problem.y
    return np.full(len(X), y[0] * math.inf if len(y) else 0.0)


def snapped(optimum: Optimum, f: Floats) -> Floats:
    """Exactly 0 where only rounding keeps a point off the boundary, as for `Optimum.roles`."""
    return np.where(np.abs(f) <= 1e-12 + 8 * EPS * abs(optimum.b), 0.0, f)
