import gc
import math
import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import make_moons
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from marginlab.solver import InputError, Kernel, Problem, solve
from marginlab.solver.basics.progress import Cancelled, progress_listener
from marginlab.solver.learning.comparison import compare_settings
from marginlab.solver.learning.param_grid import SCALE, GridPoint, ParameterGrid
from marginlab.solver.learning.tuning import GridSearch, Validation
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model

RBF = Model(kernel=Kernel("rbf"))


@pytest.mark.parametrize(("classes", "d"), [(2, 2), (3, 4)])
@pytest.mark.parametrize("fitted", [False, True])
def test_fold_errors_are_those_of_scikit_learn(clouds, classes, d, fitted):
    raw = clouds(7, 80, d, classes, tested=30)
    data, model = (raw.standardized(), replace(RBF, balanced=True)) if fitted else (raw, RBF)
    search = GridSearch(
        data, model, ParameterGrid([10, 1], [SCALE, 2.0]), Validation(folds=4, repeats=2, seed=3)
    )
    results = search.advance()
    for cell, setting in enumerate(results.settings):
        weights = "balanced" if fitted else None
        peer = SVC(C=setting.C, gamma=setting.gamma, class_weight=weights, tol=1e-9)
        peer = make_pipeline(StandardScaler(), peer) if fitted else peer
        folds = [split for r in (0, 1) for split in PredefinedSplit(search.folds(r)).split()]
        found = cross_validate(peer, raw.X[:80], raw.labels[:80], cv=folds, return_train_score=True)
        rates = 1 - found["test_score"]
        assert results.split_means[cell] == approx(rates)
        assert results.std_losses[cell] == approx(rates.std())
        assert results.mean_training_losses[cell] == approx(1 - found["train_score"].mean())
    assert results.row_counts.tolist() == [160] * 4
    assert results.win_counts.sum() == 2


def test_leave_one_out_refits_gamma(clouds):
    data = clouds(8, 30)
    results = GridSearch(data, RBF, ParameterGrid([5], [SCALE]), Validation("loo")).advance()
    found = cross_validate(SVC(C=5, tol=1e-9), data.X, data.labels, cv=LeaveOneOut())
    assert (results.total_losses[0], results.row_counts[0]) == (
        (found["test_score"] == 0).sum(),
        30,
    )


@pytest.mark.parametrize("kind", ["folds", "loo", "holdout"])
def test_the_test_rows_have_no_say(clouds, kind):
    data = clouds(9, 30, tested=30)
    spoilt = data.with_moved(np.arange(30, 60), 50 * data.X[30:]).with_flipped(np.arange(30, 60))
    ours, theirs = (
        GridSearch(
            each.standardized(), RBF, ParameterGrid([1, 10]), Validation(kind, folds=3)
        ).advance()
        for each in (data, spoilt)
    )
    assert ours.total_losses.tolist() == theirs.total_losses.tolist()
    assert ours.row_counts[0] == (9 if kind == "holdout" else 30)


def test_a_validation_set_and_the_table_agree_with_scikit_learn(clouds):
    data, grid = clouds(10, tested=50), ParameterGrid([0.5, 20], degree=[2, 3])
    model = Model(kernel=Kernel("poly", gamma=0.3))
    results, table = (
        GridSearch(data, model, grid, Validation("test")).advance(),
        compare_settings(data, model, grid).rows,
    )
    assert results.settings == [GridPoint(C, 0.3, degree) for C in (0.5, 20) for degree in (2, 3)]
    for errors, row in zip(results.total_losses, table, strict=True):
        peer = SVC(kernel="poly", gamma=0.3, coef0=1, C=row.setting.C, degree=row.setting.degree)
        wrong = peer.set_params(tol=1e-7).fit(data.X[:60], data.labels[:60]).predict(data.X)
        wrong = wrong != data.labels
        assert errors == row.test.errors == wrong[60:].sum()
        assert (row.training.errors, row.support_vectors) == (wrong[:60].sum(), len(peer.support_))
        beta, S = peer.dual_coef_[0], peer.support_vectors_
        assert row.alpha_sum == approx(np.abs(beta).sum(), rel=1e-3)
        K = (0.3 * S @ S.T + 1) ** row.setting.degree
        assert row.norm**2 == approx(beta @ K @ beta, rel=1e-3)


def test_ties_go_to_the_smallest_C_then_gamma():
    data = Data.of([[x, 0] for x in (0, 0.1, 0.2, 0.3, 3, 3.1, 3.2, 3.3)], [-1] * 4 + [1] * 4)
    results = GridSearch(
        data, RBF, ParameterGrid([100, 10], [2, 0.5, 1]), Validation(folds=2)
    ).advance()
    assert not results.total_losses.any()
    assert results.settings[results.best] == GridPoint(10, 0.5)


def test_in_slices_the_map_fills_coarse_first_and_ends_the_same(clouds):
    search = GridSearch(
        clouds(11, 30), RBF, ParameterGrid([1, 10, 100], [0.1, 1, 10]), Validation(folds=3)
    )
    slices = [search.advance(None, 0)]
    while not slices[-1].done:
        slices.append(pickle.loads(pickle.dumps(search)).advance(slices[-1], 0))
    assert np.isfinite(slices[3].mean_losses).nonzero()[0].tolist() == [0, 2, 6, 8]
    assert np.isfinite(slices[8].mean_losses).all() and not slices[8].is_complete.any()
    assert len(slices) == 27 and slices[-1].is_complete.all()
    assert slices[-1].total_losses.tolist() == search.advance().total_losses.tolist()


def test_a_setting_that_fails_has_no_error_and_is_not_best(clouds):
    results = GridSearch(
        clouds(3), Model(), ParameterGrid([math.inf, 1]), Validation(folds=3)
    ).advance()
    assert (results.failures, results.best, results.done) == ({0: "not_separable"}, 1, True)
    assert np.isnan(results.mean_losses[0]) and results.win_counts.tolist() == [0, 1]
    assert (
        compare_settings(clouds(3), Model(hard=True), ParameterGrid()).rows[0].status
        == "not_separable"
    )


def test_a_search_can_be_cancelled(clouds):
    def watcher(progress):
        if "50%" in progress.text:
            raise Cancelled

    with progress_listener(watcher), pytest.raises(Cancelled):
        GridSearch(clouds(3), Model(), ParameterGrid([1])).advance()


@pytest.mark.parametrize(
    ("model", "grid", "validation", "words"),
    [
        (RBF, ParameterGrid(range(1, 100), range(1, 100)), Validation(), "9,801 combinations"),
        (RBF, ParameterGrid([1, 2]), Validation(repeats=10**9), "20,000,000,000 fits"),
        (RBF, ParameterGrid(range(1, 2001)), Validation("loo"), "120,000 fits"),
        (RBF, ParameterGrid([1, -1]), Validation(), "C must be greater than 0"),
        (RBF, ParameterGrid([1], [0]), Validation(), "γ must be greater than 0"),
        (Model(), ParameterGrid([1], [1]), Validation(), "no γ to vary"),
        (RBF, ParameterGrid(), Validation(folds=61), "61 folds"),
        (RBF, ParameterGrid(), Validation(repeats=0), "1 or more"),
        (RBF, ParameterGrid(), Validation("test"), "no test set"),
    ],
)
def test_refusals_come_before_any_fit(clouds, model, grid, validation, words):
    with pytest.raises(InputError, match=words):
        GridSearch(clouds(0), model, grid, validation)


def test_one_class_is_refused():
    data = Data.of([[0, 0], [1, 1], [2, 2]], [1, 1, -1]).with_use(np.array([2]), Use.TEST)
    with pytest.raises(InputError, match="at least two classes"):
        GridSearch(data, Model(), ParameterGrid())


def test_a_start_with_every_alpha_on_a_bound_is_still_solved():
    X, y = make_moons(900, noise=0.3, random_state=0)
    small = Problem(X, 2 * y - 1, 0.01, Kernel("rbf", gamma=10))
    start = solve(small)
    assert start.optimum.bounded.all()
    warm, cold = (solve(small.replace(C=0.1), start=each) for each in (start, None))
    assert warm.status == "optimal" and not warm.run.pivots
    assert np.allclose(warm.optimum.f, cold.optimum.f, atol=1e-7)


@pytest.mark.parametrize(
    "kernel", [Kernel(), Kernel("poly", degree=3), Kernel("rbf"), Kernel("rbf", gamma=300)]
)
def test_a_fit_frees_its_arrays_without_waiting_for_the_garbage_collector(kernel):
    X, y = make_moons(500, noise=0.3, random_state=0)
    search = GridSearch(Data.of(X, 2 * y - 1), Model(kernel=kernel), ParameterGrid(C=(0.1, 1)))
    search.advance()
    gc.disable()
    tracemalloc.start()
    try:
        search.advance()
        left, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert left < peak / 4
