"""Published exercises, done in the window from opening the file to reading the answer."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.metrics import mean_squared_error
from sklearn.svm import SVR

from tests.gui.files import dialogs
from tests.gui.tabs.reading import cells, number, opened
from tests.solver.files.test_course_files import FOLDER

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the course files are absent")


def load(user, name, features=None, standardise=False, **lists):
    """`lists` are choices in the dialog, which `features` (column numbers) also opens."""
    dialogs.open_file(user, FOLDER / name)
    if not dialogs.dialog() and (features or standardise or lists):
        user.menu("File", "Choose Columns")
    if label := lists.pop("label", None):
        dialogs.set_role(user, "Label", int(label))
    for key, text in lists.items():
        dialogs.pick(user, {"positive": "Class +1"}.get(key, key.title()), text)
    if features:
        dialogs.answer(user, "No Features")
        dialogs.set_role(user, "Feature", *features)
    if standardise:
        QTest.keyClick(dialogs.control("Standardise"), Qt.Key_Space)
        user.settle()
    if dialogs.dialog():
        dialogs.answer(user, "Open")


def model(user, C, kernel="Linear", **parameters):
    settings = user.window.side.settings
    user.fill(settings.C, C)
    user.choose(settings.kernel, kernel)
    for name, text in parameters.items():
        user.fill(settings.fields[name], text)


def errors(user, view="test"):
    tab = opened(user, "lab", view)
    if view == "loo":
        shown = [line.cells[1] for line in tab.errors.lines]
    else:
        scores = cells(tab.scores)
        columns = zip(scores[""], scores["errors"], scores["points"], strict=True)
        shown = [f"{a} of {b}" for name, a, b in columns if name != "logistic"]
    user.window.study.open(None)
    return shown


def tuned(user, view, kind=None, **lists):
    with user.holding(user.document.study_worker):
        page = opened(user, "lab", view)
        if "sigma" in lists:
            user.choose(page.form.gamma_or_sigma, "σ")
        if kind:
            user.choose(page.form.kind, kind)
        for name, text in lists.items():
            user.fill(page.form.fields[name], text)
    return page


def column(sheet, heading):
    place = sheet.lines[0].cells.index(heading)
    return [number(line.cells[place]) for line in sheet.lines[1:]]


def test_iris(user):
    load(user, "iris.data", features=(1, 2, 3, 4))
    model(user, "1")
    assert errors(user, "loo")[:2] == ["1 of 150", "3 of 150"]


def test_penguins(user):
    load(user, "penguins.csv", features=(3, 4, 5, 6), standardise=True, label="1")
    model(user, "1")
    assert errors(user, "loo")[:2] == ["2 of 342", "5 of 342"]


def test_the_best_pair_on_a_validation_set(user):
    load(user, "ex6data3.mat")
    model(user, "1", "RBF", gamma="50")
    assert errors(user) == ["11 of 211", "7 of 200"]
    values = "0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30"
    ranking = tuned(user, "tune", "The test set", C=values, sigma=values).ranking
    best = [line.cells[:3] for line in ranking.lines if line.bold]
    assert sorted(best) == [
        [*pair, "7 of 200"] for pair in (("1", "0.1"), ("1", "0.3"), ("3", "0.1"))
    ]


def test_one_against_five(user):
    load(user, "features.train", positive="1", against="5")
    user.menu("File", "Open Test Points")
    dialogs.name_file(user, FOLDER / "features.test")
    model(user, "1", "RBF", gamma="1")
    sheet = tuned(user, "table", C="0.01, 1, 100, 10^4, 10^6", gamma="1").sheet
    assert (column(sheet, "train"), column(sheet, "test")) == ([6, 7, 5, 4, 1], [10, 9, 8, 10, 10])
    user.window.study.open(None)
    model(user, "1", "Polynomial")
    sheet = tuned(user, "table", C="0.001, 0.01, 0.1, 1", degree="2").sheet
    assert (column(sheet, "test"), column(sheet, "SVs")) == ([7, 8, 8, 8], [76, 34, 24, 24])


def test_sugar_content_from_density(user):
    load(user, "watermelon3.0.csv", features=(8,), label="9", task="Regression")
    data = user.document.scene.data
    peer = SVR(kernel="linear", tol=1e-9).fit(data.X, data.targets)
    wanted = mean_squared_error(data.targets, peer.predict(data.X))
    assert (data.X[0, 0], data.targets[0]) == (0.697, 0.46)
    assert number(cells(opened(user, "lab", "test").scores)["MSE"][0]) == pytest.approx(
        wanted, 1e-3
    )
