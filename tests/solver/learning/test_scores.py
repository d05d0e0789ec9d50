"""Scores, curves and probabilities, with scikit-learn and scipy as the judges."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from marginlab.solver import InputError, Kernel
from marginlab.solver.learning.probability import CalibrationCurve, PlattSigmoid, platt_scaling
from marginlab.solver.learning.roc_curves import ThresholdCurves
from marginlab.solver.learning.splits import stratified_folds
from marginlab.solver.learning.trained_model import train
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scores import ClassificationScore, RegressionScore

RNG = np.random.default_rng(0)
Y = RNG.choice([-1.0, 1.0], 200, p=[0.7, 0.3])
F = (Y + 1.5 * RNG.normal(size=200)).round(1)  # with many ties


def test_the_scores_of_several_classes():
    truth, predicted = np.random.default_rng(1).integers(0, 4, (2, 90))
    score = ClassificationScore.from_labels(truth, predicted, 4)
    wanted = metrics.precision_recall_fscore_support(truth, predicted)[:3]
    assert np.array([score.precision, score.recall, score.f1]) == approx(np.array(wanted))
    assert score.accuracy == approx(metrics.accuracy_score(truth, predicted))


@pytest.mark.parametrize("right", [0, 7, 19, 20])
def test_the_interval_is_wilsons(right):
    wanted = binomtest(right, 20).proportion_ci(method="wilson")
    assert ClassificationScore(np.array([[right, 20 - right], [0, 0]])).accuracy_interval == approx(
        wanted
    )


def test_the_scores_of_a_regression():
    score = RegressionScore.from_predictions(Y, F)
    judges = metrics.mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    assert [score.mse, score.mae, score.r2] == approx([judge(Y, F) for judge in judges])
    assert np.isnan(RegressionScore.from_predictions(np.full(200, 0.1), F).r2)


def test_the_curves_and_their_areas():
    curves = ThresholdCurves.of(F, Y)
    false, true, _ = metrics.roc_curve(Y, F, drop_intermediate=False)
    assert (curves.false_positive_rate, curves.recall) == (approx(false), approx(true))
    assert curves.precision == approx(metrics.precision_recall_curve(Y, F)[0][::-1])
    assert curves.auc == approx(metrics.roc_auc_score(Y, F))
    recall, precision = curves.precision_steps
    wanted = approx(metrics.average_precision_score(Y, F))
    assert curves.average_precision == wanted and np.trapezoid(precision, recall) == wanted
    for place, threshold in enumerate(curves.thresholds):
        assert curves.index_of(threshold) == place
        assert curves.true_positives[place] == np.sum(F[Y > 0] > threshold)
    assert ThresholdCurves.of(0 * F, Y).auc == 0.5
    assert ThresholdCurves.of(F, abs(Y)) is None


def test_platt_scaling_is_fitted_to_cross_validated_values(clouds):
    raw, model = clouds(4, 80, tested=40), Model(C=3, kernel=Kernel("rbf"))
    data, X, labels = raw.standardized(), raw.X[:80], raw.labels[:80]
    svc = make_pipeline(StandardScaler(), SVC(C=3, gamma=1, tol=1e-9))
    folds = PredefinedSplit(stratified_folds(labels, 5))
    peer = CalibratedClassifierCV(svc, cv=folds, ensemble=False).fit(X, labels)
    f, y = train(data, model).f_and_y(ClassPair(), Use.TEST)
    p = platt_scaling(data, model)(f)
    assert p == approx(peer.predict_proba(raw.X[80:])[:, 1], abs=1e-4)
    found, (observed, predicted) = CalibrationCurve.of(p, y), calibration_curve(y, p, n_bins=10)
    assert (found.observed, found.predicted) == (approx(observed), approx(predicted))
    assert found.brier == approx(metrics.brier_score_loss(y, p))


def test_platt_scaling_in_the_degenerate_cases(clouds):
    y = np.array([1.0, 1, 1, -1, -1])
    assert PlattSigmoid.fitted(1e9 * y, y)(1e9 * y) == approx([4 / 5] * 3 + [1 / 4] * 2)
    assert PlattSigmoid.fitted(0.1 + 0 * y, y)(y) == approx((3 * 4 / 5 + 2 / 4) / 5)
    for data, model in (
        (Data.of([[0], [1], [2]], [1, 1, -1]), Model()),
        (clouds(3, classes=3), Model()),
        (clouds(3), Model(hard=True)),
    ):
        with pytest.raises(InputError):
            platt_scaling(data, model)
