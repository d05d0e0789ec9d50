"""Cross-validation of every kind of SVM, with scikit-learn as the judge on the same folds."""

import numpy as np
import pytest
from pytest import approx
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

from marginlab.solver import InputError, Kernel
from marginlab.solver.learning.leave_one_out import leave_one_out
from marginlab.solver.learning.param_grid import ParameterGrid, default_grid
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.learning.trained_model import train
from marginlab.solver.learning.tuning import GridSearch, Validation
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.tasks import NOVELTY, REGRESSION

RNG = np.random.default_rng(2)
X = RNG.normal(size=(30, 2))
T = np.sin(2 * X[:, 0]) + 0.2 * RNG.normal(size=30)
Y = np.where(T > 0.2, 1, -1)
RBF = Kernel("rbf", gamma=0.7)
CASES = {
    "nu-svc": (NuSVC, Data.of(X, Y), Y, ParameterGrid(nu=(0.5, 0.3))),
    "epsilon-svr": (
        SVR,
        Data.of(X, T, REGRESSION),
        T,
        ParameterGrid(C=(3, 0.01), epsilon=(0.3, 0)),
    ),
    "nu-svr": (NuSVR, Data.of(X, T, REGRESSION), T, ParameterGrid(C=(3,), nu=(0.6, 0.23))),
    "one-class": (
        OneClassSVM,
        Data.of(X, None, NOVELTY),
        np.ones(30),
        ParameterGrid(nu=(0.47, 0.21)),
    ),
}


@pytest.mark.parametrize("validation", [Validation(folds=4), Validation("loo")], ids=["4", "loo"])
@pytest.mark.parametrize("kind", CASES)
def test_each_folds_loss(kind, validation):
    estimator, data, labels, grid = CASES[kind]
    search = GridSearch(data, Model(type=kind, kernel=RBF), grid, validation)
    results, folds = search.advance(), search.folds()
    for place, setting in enumerate(results.settings):
        peer = estimator(tol=1e-9, **{name: getattr(setting, name) for name in setting.texts})
        predicted = cross_val_predict(peer, X, labels, cv=PredefinedSplit(folds))
        losses = (predicted - labels) ** 2 if "svr" in kind else predicted != labels
        assert results.losses[place] == approx(np.bincount(folds, losses), abs=1e-4)
        assert results.mean_losses[place] == approx(losses.mean(), abs=1e-5)
    assert results.best == results.mean_losses.argmin() or len(results.tied_for_best) > 1
    assert default_grid(data, search.model).settings(search.model, data)


def test_leaving_out_a_point_inside_the_tube_needs_no_fit():
    found = leave_one_out(Data.of(X, T, REGRESSION), Model(type="epsilon-svr", epsilon=0.6))
    predicted = cross_val_predict(
        SVR(kernel="linear", epsilon=0.6, tol=1e-9), X, T, cv=LeaveOneOut()
    )
    assert found.losses == approx((predicted - T) ** 2, abs=1e-4)
    assert found.fit_count == found.support_count < 30


def test_an_infeasible_nu_is_marked_and_an_idle_parameter_is_refused():
    model, data = Model(type="nu-svc"), Data.of(X, Y)
    results = GridSearch(data, model, ParameterGrid(nu=(1, 0.6)), Validation(folds=3)).advance()
    assert (results.failures, results.best) == ({0: "infeasible"}, 1)
    for grid in (ParameterGrid(C=(1, 2)), ParameterGrid(epsilon=(1,)), ParameterGrid(nu=(2,))):
        with pytest.raises(InputError):
            GridSearch(data, model, grid)


def test_points_on_a_one_class_boundary_are_not_outliers():
    square = [[0, 0], [0, 2], [2, 0], [2, 2], [1, 1]]
    data = Data.of(square, None, NOVELTY).with_points([*square, [9, 9]], 1, Use.TEST)
    trained = train(data, Model(type="one-class", nu=0.1, kernel=Kernel("rbf", gamma=1 / 8)))
    assert [trained.evaluate(use).outliers for use in (Use.TRAINING, Use.TEST)] == [0, 1]
    assert len(with_random_test_set(data, 0.5).rows_for(Use.TEST)) == 6


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("validation", [Validation(folds=3), Validation("loo")], ids=["3", "loo"])
def test_a_sigmoid_kernel_is_tuned_and_marked_as_not_proved(clouds, classes, validation):
    data, kernel = clouds(5, 30, classes=classes), Kernel("sigmoid", gamma=0.05, coef0=0)
    search = GridSearch(data, Model(kernel=kernel), ParameterGrid(C=(0.7, 2)), validation)
    results, folds = search.advance(), PredefinedSplit(search.folds())
    assert (results.unproved, results.failures) == ({0, 1}, {})
    for errors, C in zip(results.total_losses, (0.7, 2), strict=True):
        peer = SVC(kernel="sigmoid", gamma=0.05, C=C, tol=1e-9)
        assert errors == np.sum(
            cross_val_predict(peer, data.X, data.labels, cv=folds) != data.labels
        )
    assert train(data, search.model).status == "not_convex"
