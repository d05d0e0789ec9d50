"""What the Test stage shows of a trained model: its scores, its curves and its calibration."""

import math
from dataclasses import dataclass, replace

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Boundary, Precise
from marginlab.solver.learning.curves import ThresholdCurves, auc
from marginlab.solver.learning.probability import Calibration, Platt, platt_scaling
from marginlab.solver.learning.scores import AnyScore, Score
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import ClassPair, Data, Use
from marginlab.solver.scene.examples import fresh_rows
from marginlab.solver.scene.scene import Scene

from .loss import logistic_regression
from .needs import INNER_PRODUCT, SOFT, require

_LOGISTIC = Platt(A=-1, B=0)  # logistic regression's f is the log-odds itself


@dataclass(frozen=True, eq=False)
class Evaluation:
    trained: TrainedModel
    scores: dict[str, AnyScore]
    """By the name of each column: "training", and perhaps "test" and "logistic"."""
    areas: dict[str, float]
    """The AUC for each of those. Empty unless there are two classes."""
    remark: str = ""
    """Why logistic regression is missing, if it was asked for."""

    def rows_in(self, use: Use, truth: int, predicted: int) -> Rows:
        """The rows that one cell of the confusion matrix counts."""
        trained, rows = self.trained, self.trained.rows_for(use)
        given = trained.decisions.scored_as(trained.truth)[rows]
        return rows.compress((trained.truth[rows] == truth) & (given == predicted))


def scored_use(trained: TrainedModel) -> Use:
    """The test set or, if there is none, the training set."""
    return Use.TEST if len(trained.rows_for(Use.TEST)) else Use.TRAINING


def evaluate(trained: TrainedModel, logistic: bool) -> Evaluation:
    """With `logistic`, logistic regression is scored too, on the rows of `scored_use`."""
    uses = {"training": Use.TRAINING, "test": Use.TEST}
    scores = {name: score for name, use in uses.items() if (score := trained.evaluate(use))}
    if not isinstance(scores["training"], Score):
        return Evaluation(trained, scores, {})
    pair, rows = trained.class_pairs[0], trained.rows_for(scored_use(trained))
    values = {name: trained.f_and_y(pair, uses[name]) for name in scores if not trained.several}
    remark = ""
    try:
        if logistic:
            f = np.column_stack([_logistic_f(trained, each, rows) for each in trained.class_pairs])
            truth = trained.truth[rows]
            given = trained.decide(f).scored_as(truth)
            scores["logistic"] = Score.of(truth, given, len(trained.classes))
            if values:
                values["logistic"] = f[:, 0], trained.data.signs(pair)[rows]
    except InputError as error:
        remark = str(error)
    return Evaluation(trained, scores, {name: auc(*each) for name, each in values.items()}, remark)


@dataclass(frozen=True, eq=False)
class CurveComparison:
    use: Use
    curves: dict[str, ThresholdCurves]
    """Of "SVM", and perhaps of "logistic"."""
    boundary: Boundary
    remark: str

    def boundary_at(self, threshold: float) -> Boundary:
        """The function f − threshold, which is 0 on the moved decision boundary."""
        f = self.boundary
        if isinstance(f, Precise):
            return replace(
                f,
                at_points=lambda X: f(X) - threshold,
                at_grid=lambda xs, ys: f.on_grid(xs, ys) - threshold,
                b=f.b - threshold,
                factor=1,
            )
        return replace(f, b=f.b - threshold)


def threshold_curves(trained: TrainedModel, pair: ClassPair, logistic: bool) -> CurveComparison:
    use, values, y, remark = _decision_values(trained, pair, logistic)
    curves = {name: each for name, f in values.items() if (each := ThresholdCurves.of(f, y))}
    optimum = trained.solutions[pair].answer
    if not (curves and optimum):
        raise InputError("These curves need points of both classes in the set that is scored.")
    return CurveComparison(use, curves, optimum.boundary, remark)


@dataclass(frozen=True, eq=False)
class CalibrationComparison:
    use: Use
    platt: Platt
    curves: dict[str, Calibration]
    """Of "before" and "Platt", and perhaps of "logistic"."""
    remark: str


def calibration(trained: TrainedModel, pair: ClassPair, logistic: bool) -> CalibrationComparison:
    """Before Platt scaling, f is only rescaled, so that it runs from 0 to 1 on the training set."""
    platt = platt_scaling(trained.data, trained.model, pair)
    use, values, y, remark = _decision_values(trained, pair, logistic)
    if not len(y):
        raise InputError("The test set has no points of these two classes.")
    seen, f = trained.f_and_y(pair, Use.TRAINING)[0], np.nan_to_num(values["SVM"])
    rescaled = 0.5 + (f - (seen.min() + seen.max()) / 2) / (np.ptp(seen) or math.inf)
    probabilities = {"before": rescaled.clip(0, 1), "Platt": platt(f)}
    if "logistic" in values:
        probabilities["logistic"] = _LOGISTIC(values["logistic"])
    curves = {name: Calibration.of(p, y) for name, p in probabilities.items()}
    return CalibrationComparison(use, platt, curves, remark)


def _decision_values(
    trained: TrainedModel, pair: ClassPair, logistic: bool
) -> tuple[Use, dict[str, Floats], Floats, str]:
    """The set that is scored, each model's f on it, its y, and why a model is missing."""
    use = scored_use(trained)
    f, y = trained.f_and_y(pair, use)
    if not logistic:
        return use, {"SVM": f}, y, ""
    rows = np.flatnonzero((trained.data.uses == use) & (trained.data.signs(pair) != 0))
    try:
        return use, {"SVM": f, "logistic": _logistic_f(trained, pair, rows)}, y, ""
    except InputError as error:
        return use, {"SVM": f}, y, str(error)


def _logistic_f(trained: TrainedModel, pair: ClassPair, rows: Rows) -> Floats:
    """On these rows, of logistic regression with the SVM's training points, kernel and C."""
    require(Scene(trained.data, trained.model), "Logistic regression", INNER_PRODUCT, SOFT)
    return logistic_regression(trained.solutions[pair].problem).boundary(trained.data.X[rows])


def with_generated_test_set(data: Data, size: int, seed: int) -> Data:
    """With new points from the example's generator in place of the test set."""
    new_points = data.X[data.rows_for(Use.NEW_POINT)]
    return fresh_rows(data, size, 1 + seed).added(new_points, data.no_label, Use.NEW_POINT)


def new_point_probabilities(trained: TrainedModel, wanted: bool) -> tuple[TrainedModel, Floats]:
    """The model, with its predictions made, and P(y = +1) for each new point if it is wanted."""
    f = trained.decisions.f[trained.data.rows_for(Use.NEW_POINT), 0]
    if not (wanted and len(f)):
        return trained, np.empty(0)
    return trained, platt_scaling(trained.data, trained.model)(f)
