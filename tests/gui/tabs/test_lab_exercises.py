"""Whole labs, from opening a CSV to reading the answer. scikit-learn judges on the same split."""

import csv

import numpy as np
from PySide6.QtTest import QTest
from pytest import approx
from sklearn import datasets, metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from marginlab.solver.learning.splits import stratified_folds
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.files import dialogs
from tests.gui.tabs.reading import cells, number, opened, reached, sets

KERNELS = {"Linear": "linear", "Polynomial": "poly", "RBF": "rbf", "Sigmoid": "sigmoid"}


def written(path, X, label=None):
    names = [f"feature {k}" for k in range(X.shape[1])]
    with path.open("w", newline="") as file:
        columns = X.T.tolist() + ([] if label is None else [list(label)])
        csv.writer(file).writerows(
            [[*names, "target"][: len(columns)], *zip(*columns, strict=True)]
        )
    return path


def load(user, path, standardise=True, threshold=None):
    dialogs.open_file(user, path)
    if threshold:
        QTest.keyClicks(dialogs.control("Threshold"), threshold)
        user.settle()
    if dialogs.dialog():
        dialogs.answer(user, "Open")
    if standardise:
        user.menu("data.standardise")


def split(user, size):
    user.fill(opened(user, "lab", "split").test_size, size)


def choose_kernel(user, title, **parameters):
    """Returns the same kernel as arguments for scikit-learn."""
    user.window.study.open(None)
    settings = user.window.side.settings
    user.choose(settings.kernel, title)
    for name, text in parameters.items():
        if settings.fields[name].isVisible():
            user.fill(settings.fields[name], text)
    kernel = user.document.scene.model.kernel
    same = {name: getattr(kernel, name) for name in ("gamma", "degree", "coef0")}
    return same | {"kernel": KERNELS[title], "tol": 1e-8}


def tuned(user, **lists):
    """Five folds of these values. Returns the search, and the folds for scikit-learn."""
    with user.holding(user.document.study_worker):
        view = opened(user, "lab", "tune")
        user.fill(view.form.folds, "5")
        for name, values in lists.items():
            user.fill(view.form.fields[name], ", ".join(map(str, values)))
    data = user.document.scene.data
    return view, PredefinedSplit(stratified_folds(data.labels[data.uses == Use.TRAINING], 5))


def file_units(user, use):
    data = user.document.scene.data
    return data.in_file_units[data.uses == use]


def test_from_a_csv_to_saved_predictions_and_a_script(user, tmp_path, capsys):
    X, labels = datasets.make_classification(150, 5, flip_y=0.1, random_state=1)
    X = (X * [1, 10, 100, 1, 5]).round(3)
    load(user, written(tmp_path / "loans.csv", X[:140], np.array(["bad", "good"])[labels[:140]]))
    split(user, "30%")
    search, folds = tuned(user, C=[0.003, 0.03, 3])
    user.click(reached(search.apply_best))
    (_, y), (_, test_y) = sets(user)
    training, test = file_units(user, Use.TRAINING), file_units(user, Use.TEST)
    pipeline = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-9))
    peer = GridSearchCV(pipeline, {"svc__C": [0.003, 0.03, 3]}, cv=folds).fit(training, y)
    assert (len(test), user.document.scene.model.C) == (42, peer.best_params_["svc__C"])
    accuracy, f = peer.score(test, test_y), peer.decision_function(test)
    scores = cells(opened(user, "lab", "test").scores)
    assert scores["accuracy"][1] == f"{accuracy:.1%}"
    assert scores["AUC"][1] == f"{metrics.roc_auc_score(test_y, f):.4f}"

    platt = CalibratedClassifierCV(peer.best_estimator_, cv=folds, ensemble=False).fit(training, y)
    brier = number(cells(opened(user, "lab", "calibration").briers)["Brier score"][1])
    assert brier == approx(metrics.brier_score_loss(test_y, platt.predict_proba(test)), abs=2e-4)

    view = opened(user, "lab", "predict")
    user.click(view.file)
    dialogs.name_file(user, written(tmp_path / "new.csv", X[140:]))
    dialogs.control("Probability").click()
    user.settle()
    dialogs.answer(user, "Save")
    dialogs.name_file(user, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))[1:]
    assert [row[5] == "good" for row in rows] == (peer.predict(X[140:]) == 1).tolist()
    assert [float(row[7]) for row in rows] == approx(platt.predict_proba(X[140:])[:, 1], abs=1e-3)

    user.click(view.script)
    dialogs.name_file(user, tmp_path / "lab.py")
    exec((tmp_path / "lab.py").read_text(encoding="utf-8"), {"__name__": "__main__"})
    assert f"accuracy: {accuracy}" in capsys.readouterr().out.partition("Test set")[2]


def test_a_linear_and_an_rbf_regressor_are_tuned_and_tested(user, tmp_path):
    X, prices = datasets.make_friedman1(80, 5, noise=0.5, random_state=0)
    load(user, written(tmp_path / "houses.csv", X.round(3), prices.round(3)))
    split(user, "0.25")
    (_, t), (_, test_t) = sets(user)
    for title, more in (("Linear", {}), ("RBF", {"gamma": [0.02, 0.5]})):
        arguments, lists = choose_kernel(user, title), {"C": [0.1, 30], "epsilon": [0.2, 2]} | more
        search, folds = tuned(user, **lists)
        user.click(reached(search.apply_best))
        grid = {f"svr__{name}": values for name, values in lists.items()}
        pipeline = make_pipeline(StandardScaler(), SVR(**arguments))
        peer = GridSearchCV(pipeline, grid, scoring="neg_mean_squared_error", cv=folds)
        predicted = peer.fit(file_units(user, Use.TRAINING), t).predict(file_units(user, Use.TEST))
        assert number(cells(search.folds)["mean"][0]) == approx(-peer.best_score_, rel=1e-3)
        scores = cells(opened(user, "lab", "test").scores)
        judges = metrics.mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
        shown = [number(scores[name][1]) for name in ("MSE", "MAE", "R²")]
        assert shown == approx([judge(test_t, predicted) for judge in judges], rel=1e-3)


def test_the_support_vectors_of_a_noisy_sine(user):
    user.document.open(example_scene(Recipe("wave")), "Wave")
    user.settle()
    model, data = user.document.scene.model, user.document.scene.data
    peer = SVR(C=model.C, epsilon=model.epsilon, gamma=model.kernel.gamma, tol=1e-9)
    peer.fit(data.X, data.targets)
    assert np.flatnonzero(user.document.optimum.support).tolist() == sorted(peer.support_)
    r2 = number(cells(opened(user, "lab", "test").scores)["R²"][0])
    assert r2 == approx(peer.score(data.X, data.targets), rel=1e-3)


def test_four_kernels_on_the_wine_table(user, tmp_path):
    load(user, written(tmp_path / "wine.csv", *datasets.load_wine(return_X_y=True)))
    split(user, "20%")
    training, (X, y) = sets(user)
    for title in KERNELS:
        peer = SVC(**choose_kernel(user, title, gamma="scale", coef0="0")).fit(*training)
        view = opened(user, "lab", "test")
        shown = [[int(cell.text) for cell in row] for row in view.confusion.matrix.table.cells]
        assert shown == metrics.confusion_matrix(y, peer.predict(X)).tolist(), title
        # The sigmoid has several KKT points. SVC's own changes if the classes are swapped.
        count = approx(len(peer.support_), abs=2 if title == "Sigmoid" else 0)
        assert view.result.trained.support.sum() == count, title
        assert view.unproved.isVisible() == (title == "Sigmoid")


def test_the_mean_and_variance_of_five_folds_for_three_kernels(user, tmp_path):
    X, y = datasets.make_moons(83, noise=0.3, random_state=0)
    load(user, written(tmp_path / "banana.csv", X, y), standardise=False)
    for title in ("Linear", "Polynomial", "RBF"):
        peer = SVC(**choose_kernel(user, title))
        lists = {"Polynomial": {"degree": [peer.degree]}, "RBF": {"gamma": [peer.gamma]}}
        search, folds = tuned(user, C=[1], **lists.get(title, {}))
        scores, shown = cross_val_score(peer, X, y, cv=folds), cells(search.folds)
        found = [number(shown[name][1]) for name in ("mean", "variance", "fold 5")]
        assert found == approx([scores.mean(), scores.var(), scores[4]], rel=1e-3), title


def test_digits_have_an_interval_and_an_image_of_the_weights(user, tmp_path):
    X, digits = datasets.load_digits(return_X_y=True)
    rows = np.flatnonzero(np.isin(digits, (3, 8)))[:120]
    load(user, written(tmp_path / "digits.csv", X[rows], digits[rows]), standardise=False)
    split(user, "50%")
    training, test = sets(user)
    peer = SVC(kernel="linear", tol=1e-9).fit(*training)
    interval = cells(opened(user, "lab", "test").scores)["95% interval"][1]
    low, high = map(float, interval.rstrip("%").split("–"))
    assert low < 100 * peer.score(*test) <= high and 5 < high - low < 15
    view = opened(user, "lab", "weights")
    assert view.image_side == 8 and view.result[0] == approx(peer.coef_[0], abs=1e-5)


def test_a_class_that_is_made_by_a_threshold(user, tmp_path):
    X, mileage = datasets.make_regression(60, 3, noise=30, random_state=0)
    load(user, written(tmp_path / "cars.csv", X, mileage), standardise=False, threshold="median")
    high = mileage > np.median(mileage)
    accuracy = SVC(kernel="linear", tol=1e-9).fit(X, high).score(X, high)
    assert cells(opened(user, "lab", "test").scores)["accuracy"][0] == f"{accuracy:.1%}"
