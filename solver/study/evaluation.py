"""A trained model's scores, ROC curves and calibration, and logistic regression's beside them."""

import math
from dataclasses import replace

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Boundary, PreciseFunction
from marginlab.solver.learning.probability import CalibrationCurve, PlattSigmoid, platt_scaling
from marginlab.solver.learning.roc_curves import ThresholdCurves, auc
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.problem import Problem
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.examples import with_fresh_test_points
from marginlab.solver.scores import ClassificationScore

from .loss import LogisticRegression

_PLAIN_SIGMOID = PlattSigmoid(A=-1, B=0)  # logistic regression's f is the log-odds itself
_SCORED_ON = {
    Use.TEST: "It is scored on the test set.",
    Use.TRAINING: "It is scored on the training set.",
}
MAX_LOGISTIC_FEATURES = 200
"""The limit for several classes, which need a fit for each pair."""


class Evaluation:
    """A model's scores on the training set and, if there is one, on the test set."""

    def __init__(self, trained: TrainedModel) -> None:
        self.trained, uses = trained, {"training": Use.TRAINING, "test": Use.TEST}
        scores = {name: trained.evaluate(use) for name, use in uses.items()}
        self.scores = {name: score for name, score in scores.items() if score}
        self.auc_by_set: dict[str, float] = {}
        """The AUC on each of those sets. Empty unless there are two classes."""
        if isinstance(self.scores["training"], ClassificationScore) and not trained.is_multiclass:
            pair = trained.class_pairs[0]
            for name in self.scores:
                self.auc_by_set[name] = auc(*trained.f_and_y(pair, uses[name]))

    def confusion_rows(self, use: Use, truth: int, predicted: int) -> Rows:
        """The rows that one cell of the confusion matrix counts."""
        trained, rows = self.trained, self.trained.rows_for(use)
        given = trained.predictions.classes_for_scoring(trained.true_classes)[rows]
        return rows.compress((trained.true_classes[rows] == truth) & (given == predicted))


def set_to_score(trained: TrainedModel) -> Use:
    """The test set or, if there is none, the training set."""
    return Use.TEST if len(trained.rows_for(Use.TEST)) else Use.TRAINING


class RocCurves:
    """The ROC and precision-recall curves of one pair of classes, on the set that is scored."""

    def __init__(self, trained: TrainedModel, pair: ClassPair) -> None:
        curves = ThresholdCurves.of(*trained.f_and_y(pair, set_to_score(trained)))
        if not (curves and (answer := trained.solutions[pair].answer)):
            raise InputError("These curves need points of both classes in the set that is scored.")
        self.curves, self.boundary = curves, answer.boundary

    def boundary_at(self, threshold: float) -> Boundary:
        """The function f − threshold, which is 0 on the moved decision boundary."""
        f = self.boundary
        if isinstance(f, PreciseFunction):
            return replace(
                f,
                at_points=lambda X: f(X) - threshold,
                at_grid=lambda xs, ys: f.on_grid(xs, ys) - threshold,
                b=f.b - threshold,
                factor=1,
            )
        return replace(f, b=f.b - threshold)


class PlattCurves:
    """Calibration curves `after` Platt scaling, and `before` it, where f is only rescaled to run
    from 0 to 1 on the training set."""

    def __init__(self, trained: TrainedModel, pair: ClassPair) -> None:
        self.platt = platt_scaling(trained.data, trained.model, pair)
        f, y = trained.f_and_y(pair, set_to_score(trained))
        if not len(y):
            raise InputError("The test set has no points of these two classes.")
        seen, f = trained.f_and_y(pair, Use.TRAINING)[0], np.nan_to_num(f)
        rescaled = 0.5 + (f - (seen.min() + seen.max()) / 2) / (np.ptp(seen) or math.inf)
        self.before = CalibrationCurve.of(rescaled.clip(0, 1), y)
        self.after = CalibrationCurve.of(self.platt(f), y)


class LogisticScores:
    """Ordinary (linear) logistic regression, with the SVM's training points and C, scored on the
    rows of `set_to_score`. It is for one `pair` of classes, or by default for the whole model."""

    curves: ThresholdCurves | None = None
    calibration: CalibrationCurve | None = None
    """Both are None for several classes."""

    def __init__(self, trained: TrainedModel, pair: ClassPair | None = None) -> None:
        data, use = trained.data, set_to_score(trained)
        pairs = [pair] if pair else trained.class_pairs
        if len(pairs) > 1 and len(data.features) > MAX_LOGISTIC_FEATURES:
            raise InputError(
                f"With several classes, logistic regression is scored for up to "
                f"{MAX_LOGISTIC_FEATURES} features. The ROC view scores it for one pair."
            )
        rows, y = trained.rows_for(use), data.signs(pairs[0])
        if len(pairs) == 1 and not len(rows := rows[y[rows] != 0]):
            raise InputError("The test set has no points of these two classes.")
        C = trained.model.C if trained.model.offers("C") and not trained.model.hard else 1.0
        X, f = data.X[rows], np.empty((len(rows), len(pairs)))
        for column, each in zip(f.T, pairs, strict=True):
            svm = trained.solutions[each].problem
            problem = Problem(svm.X, svm.y, C, bias=svm.bias, weights=svm.weights)
            column[:] = LogisticRegression(problem).boundary(X)
        self.description = (
            f"“Logistic” is ordinary logistic regression, with no kernel and C = {show(C)}. "
            f"{_SCORED_ON[use]}"
        )
        if len(pairs) > 1:
            self.description += " Like the SVM, it combines two-class models."
            predicted = trained.predict_from_f(f).classes
            truth = trained.true_classes[rows]
            self.score = ClassificationScore.from_labels(truth, predicted, len(trained.classes))
        else:
            f, y = f[:, 0], y[rows]
            self.score = ClassificationScore.from_decision_values(f, y)
            self.curves = ThresholdCurves.of(f, y)
            self.calibration = CalibrationCurve.of(_PLAIN_SIGMOID(f), y)


def with_generated_test_set(data: Data, size: int, seed: int) -> Data:
    """The data with a fresh test set, drawn from the generator that made the example."""
    new_points = data.X[data.rows_for(Use.NEW_POINT)]
    fresh = with_fresh_test_points(data, size, 1 + seed)
    return fresh.with_points(new_points, data.task.missing_label, Use.NEW_POINT)


def new_point_probabilities(trained: TrainedModel, wanted: bool) -> tuple[TrainedModel, Floats]:
    """The model, with its predictions made, and P(y = +1) for each new point if it is wanted."""
    f = trained.predictions.f[trained.data.rows_for(Use.NEW_POINT), 0]
    if not (wanted and len(f)):
        return trained, np.empty(0)
    return trained, platt_scaling(trained.data, trained.model)(f)
