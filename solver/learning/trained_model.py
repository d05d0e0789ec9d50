"""`TrainedModel`, which predicts and scores like a fitted scikit-learn estimator. With more than
two classes, it combines several binary SVMs (*problems*), each with its decision function f.

One against one: each pair of classes casts a vote, and the class with the most votes wins.
One against the rest: the class whose own f is largest wins. A tie goes to the first class.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import ClassCodes, Floats, Mask, Rows
from marginlab.solver.boundary import KernelSum
from marginlab.solver.gram_blocks import GramBlocks
from marginlab.solver.scene.class_pair import THE_REST, ClassPair
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.subproblem import ProblemKey, SolutionCache, Subproblem
from marginlab.solver.scores import AnyScore, ClassificationScore
from marginlab.solver.solution import Optimum, Solution, Status
from marginlab.solver.tasks import NEGATIVE, POSITIVE, UNLABELLED

_Labels = NDArray[Any]  # class codes or targets


@dataclass(frozen=True, eq=False)
class Predictions:
    """A model's predictions for n points. In regression, the prediction is `f[:, 0]`."""

    f: Floats
    """(n, problems). It is ±∞ for a problem that was trained on only one of its classes."""
    votes: Floats
    """(n, classes): how many pairs each class wins or, against the rest, its f."""

    @cached_property
    def classes(self) -> ClassCodes:
        """The predicted classes. In novelty detection, an outlier is NEGATIVE."""
        return np.asarray(self.votes.argmax(axis=1), np.int32)

    @cached_property
    def is_tied(self) -> Mask:
        """Where no single class wins. With two classes, f is 0 or undefined there."""
        leaders = self.votes == self.votes.max(axis=1, keepdims=True)
        return np.asarray(leaders.sum(axis=1) > 1)

    @cached_property
    def is_decided(self) -> Mask:
        """Where there is a class to report: every f is defined, and not all of them are 0."""
        return np.asarray(~np.isnan(self.f).any(axis=1) & self.f.any(axis=1))

    def classes_for_scoring(self, truth: ClassCodes) -> ClassCodes:
        """The classes to score by. With two classes, a point on the boundary is an error."""
        is_binary = self.f.shape[1] == 1
        return np.where(self.is_tied, 1 - truth, self.classes) if is_binary else self.classes


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A model with the solution of each of its binary subproblems. It predicts and scores."""

    data: Data
    model: Model
    solutions: Mapping[ProblemKey, Solution]
    """One for each of `class_pairs`. Any others, such as saved boundaries, are ignored."""

    @cached_property
    def class_pairs(self) -> list[ClassPair]:
        return self.model.class_pairs(len(self.data.classes))

    @property
    def is_multiclass(self) -> bool:
        """Whether it tells more than two classes apart."""
        return len(self.class_pairs) > 1

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes that it predicts. Of two, −1 comes first and +1 second."""
        names, only = self.data.classes, self.class_pairs[0]
        if self.is_multiclass:
            return names
        return THE_REST if only.negative is None else names[only.negative], names[only.positive]

    @cached_property
    def true_classes(self) -> ClassCodes:
        return true_classes_of(self.data, self.model)

    @cached_property
    def answers(self) -> list[Optimum]:
        """Each problem's answer, where it has one. Unless `status` is optimal, some of them only
        meet the KKT conditions."""
        return [answer for c in self.class_pairs if (answer := self.solutions[c].answer)]

    @cached_property
    def failure(self) -> Solution | None:
        """The first solution that has no answer, for another reason than a lack of points."""
        solutions = (self.solutions[class_pair] for class_pair in self.class_pairs)
        return next((each for each in solutions if has_failed(each)), None)

    @property
    def status(self) -> Status:
        """The worst outcome. A class with no training points does not stop the others."""
        if self.failure:
            return self.failure.status
        statuses = [self.solutions[class_pair].status for class_pair in self.class_pairs]
        return next((s for s in (Status.NOT_CONVEX, Status.OPTIMAL) if s in statuses), statuses[0])

    @cached_property
    def support(self) -> Mask:
        """The rows that are support vectors in any of the problems."""
        support = np.zeros(len(self.data), np.bool_)
        for class_pair in self.class_pairs:
            if optimum := self.solutions[class_pair].answer:
                support[self.data.training(class_pair).rows[optimum.support]] = True
        return support

    # What follows needs a model that has no `failure`.

    def predict(self, X: Floats) -> Predictions:
        return self.predict_from_f(self._f_at(X))

    def _f_at(self, X: Floats) -> Floats:
        """f of every problem at the points X, of shape (points, problems)."""
        solutions = [self.solutions[class_pair] for class_pair in self.class_pairs]
        if not self._shares_kernel_values or not len(X):
            return np.column_stack([decision_values(solution, X) for solution in solutions])
        # The problems share their support vectors, so K is computed once for each of those.
        f = np.tile([optimum.b for optimum in self.answers], (len(X), 1))
        for vectors, problems, coefficients in self._support_by_class:
            K = GramBlocks(self.model.kernel, X, vectors, math.inf)
            f[:, problems] += K.multiply(coefficients)
        for column, optimum in zip(f.T, self.answers, strict=True):
            column[:] = optimum.without_rounding(column)
        return f

    @cached_property
    def _shares_kernel_values(self) -> bool:
        """Whether there are several problems, and each f is a sum of unshifted kernel values."""
        boundaries = [optimum.boundary for optimum in self.answers]
        plain = all(isinstance(f, KernelSum) and not f.is_shifted for f in boundaries)
        return self.is_multiclass and plain and len(boundaries) == len(self.class_pairs)

    @cached_property
    def _support_by_class(self) -> list[tuple[Floats, Rows, Floats]]:
        """For each class: its support vectors, the problems that use them, and αy in each."""
        support = np.flatnonzero(self.support)
        beta = np.zeros((len(support), len(self.class_pairs)), order="F")
        for column, class_pair, optimum in zip(beta.T, self.class_pairs, self.answers, strict=True):
            used = optimum.support
            places = np.searchsorted(support, self.data.training(class_pair).rows[used])
            column[places] = (optimum.alpha * optimum.problem.y)[used]
        found, labels = [], self.data.labels[support]
        for rows in (np.flatnonzero(labels == label) for label in np.unique(labels)):
            problems = np.flatnonzero(beta[rows].any(axis=0))
            found.append((self.data.X[support[rows]], problems, beta[np.ix_(rows, problems)]))
        return found

    def predict_from_f(self, f: Floats) -> Predictions:
        """The predictions that follow from f, which has a column for each problem."""
        if not self.data.task.has_labels:  # a point on the boundary is not an outlier
            return Predictions(f, np.column_stack([~(f >= 0), f >= 0]).astype(np.float64))
        if self.is_multiclass and self.model.multiclass == "ovr":
            return Predictions(f, np.where(np.isnan(f), -math.inf, f))
        votes = np.zeros((len(f), len(self.classes)), order="F")
        pairs = self.class_pairs if self.is_multiclass else [ClassPair()]
        for column, pair in zip(f.T, pairs, strict=True):
            votes[:, pair.positive] += column > 0
            votes[:, pair.negative] += column < 0
        return Predictions(f, votes)

    @cached_property
    def predictions(self) -> Predictions:
        """The predictions for every row. A point that trained has the f that was certified."""
        f = np.empty((len(self.data), len(self.class_pairs)))
        return self._fill_in_predictions(f, np.ones(len(f), np.bool_))

    def with_data(self, data: Data) -> "TrainedModel":
        """This model, after an edit that left its training points alone. Only the rows that have
        changed are predicted again."""
        model, old, new = replace(self, data=data), self.data.X, data.X
        if "predictions" in vars(self) and old.shape[1] == new.shape[1]:
            f, unknown = np.empty((len(new), len(self.class_pairs))), np.ones(len(new), np.bool_)
            count = min(len(old), len(new))
            # A row keeps its place from the start or, after one that was deleted, from the end.
            for shift_old, shift_new in {(0, 0), (len(old) - count, len(new) - count)}:
                same = (old[shift_old:][:count] == new[shift_new:][:count]).all(axis=1).nonzero()[0]
                f[same + shift_new] = self.predictions.f[same + shift_old]
                unknown[same + shift_new] = False
            vars(model)["predictions"] = model._fill_in_predictions(f, unknown)
        return model

    def _fill_in_predictions(self, f: Floats, unknown: Mask) -> Predictions:
        """Every row's prediction, from f (rows, problems), whose `unknown` rows are computed."""
        if self.answers and not self.is_multiclass:
            unknown[self.data.training(self.class_pairs[0]).rows] = False
        f[unknown] = self._f_at(self.data.X[unknown])
        for column, class_pair in zip(f.T, self.class_pairs, strict=True):
            if optimum := self.solutions[class_pair].answer:
                column[self.data.training(class_pair).rows] = optimum.f_without_rounding
        return self.predict_from_f(f)

    @cached_property
    def is_wrong(self) -> Mask:
        """The rows that are misclassified, or are outliers. In regression there are none."""
        if self.data.task.has_targets:
            return np.zeros(len(self.data), np.bool_)
        wrong: Mask = self.predictions.classes_for_scoring(self.true_classes) != self.true_classes
        return wrong & np.not_equal(self.true_classes, UNLABELLED)

    def losses(self, rows: Rows, f: Floats | None = None) -> Floats:
        """Each row's loss in validation: 1 for an error or outlier, or a regression's squared
        error. An `f` of shape (rows, problems) takes the place of the model's own."""
        predictions = self.predict_from_f(self.predictions.f[rows] if f is None else f)
        return self.data.task.point_errors(*self._true_and_predicted(rows, predictions))

    def _true_and_predicted(self, rows: Rows, given: Predictions) -> tuple[_Labels, _Labels]:
        """The labels of these rows, and those that the predictions about them give."""
        if (targets := self.data.targets) is not None:
            return targets[rows], given.f[:, 0]
        return self.true_classes[rows], given.classes_for_scoring(self.true_classes[rows])

    def rows_for(self, use: Use) -> Rows:
        """The training or test rows, less those of classes that the model does not predict."""
        return np.flatnonzero((self.data.uses == use) & (self.true_classes != UNLABELLED))

    def f_and_y(self, class_pair: ClassPair, use: Use) -> tuple[Floats, Floats]:
        """One two-class problem's f, and y = ±1, on the training or test rows of its classes."""
        solution, y = self.solutions[class_pair], self.data.signs(class_pair)
        if use == Use.TRAINING and (optimum := solution.answer):
            return optimum.f_without_rounding, optimum.problem.y
        rows = np.flatnonzero((self.data.uses == use) & (y != 0))
        return decision_values(solution, self.data.X[rows]), y[rows]

    def evaluate(self, use: Use) -> AnyScore | None:
        """The task's score on the training or the test rows. None if there are no such rows."""
        if not len(rows := self.rows_for(use)):
            return None
        predictions = Predictions(self.predictions.f[rows], self.predictions.votes[rows])
        return self.data.task.score(*self._true_and_predicted(rows, predictions), len(self.classes))

    def class_score(self, use: Use) -> ClassificationScore | None:
        """A classifier's score on the training or the test rows. None for any other model."""
        return score if isinstance(score := self.evaluate(use), ClassificationScore) else None


def train(data: Data, model: Model, cache: SolutionCache | None = None) -> TrainedModel:
    """Solve all the model's problems. With an earlier call's `cache`, each gets a warm start."""
    class_pairs = model.class_pairs(len(data.classes))
    problems: dict[ProblemKey, Subproblem] = {c: Subproblem(data, model, c) for c in class_pairs}
    return TrainedModel(data, model, (cache or SolutionCache()).solve(problems))


def true_classes_of(data: Data, model: Model) -> ClassCodes:
    """Each row's index in the trained model's `classes`; UNLABELLED where it takes no part."""
    if not model.class_pair:
        return data.labels
    signs = data.signs(model.class_pair)
    return np.select([signs > 0, signs < 0], [POSITIVE, NEGATIVE], UNLABELLED).astype(np.int32)


def has_failed(solution: Solution) -> bool:
    """Whether it has no answer, for another reason than a lack of points."""
    lacking = solution.status in (Status.NEEDS_BOTH_CLASSES, Status.NEEDS_POINTS)
    return solution.answer is None and not lacking


def decision_values(solution: Solution, X: Floats) -> Floats:
    """f at the points X (n, d). It is ±∞ if only one class trained, and 0 if none did."""
    if answer := solution.answer:
        return answer.decision_function(X) if len(X) else np.empty(0)
    if has_failed(solution):
        raise ValueError("There is no f without an answer.")
    y = solution.problem.y
    return np.full(len(X), y[0] * math.inf if len(y) else 0.0)
