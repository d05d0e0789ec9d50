"""Regression, ν and novelty detection in the window, judged by scikit-learn and by hand."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.svm import SVC, SVR, NuSVC, OneClassSVM

from marginlab.gui.drawing.palette import series_colour
from marginlab.gui.layers.markers import WRONG
from marginlab.gui.layers.points import marker_styles
from marginlab.solver import Kernel
from marginlab.solver.files.latex import table_latex
from marginlab.solver.files.results_csv import table_csv
from marginlab.solver.learning.trained_model import train
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.class_regions import region_job
from marginlab.solver.text.status_messages import NOT_PROVED, infeasible_sentence
from tests.gui.files import dialogs
from tests.gui.plot.seeing import heard, painted, show
from tests.gui.plot_text import texts

SLOPE = Scene.of([[0], [1], [2], [3], [4]], [0, 1, 5, 3, 4], type="epsilon-svr", epsilon=0.5, C=10)
"""f(x) = x + 1/2. The third point is 2 above the tube."""


def layer(user, name):
    return next(each for each in user.plot.layers if each.name == name)


def test_a_regression_is_clicked_in_dragged_and_undone(user):
    user.menu("new.regression")
    for place in ((-2, -1), (0, 0.5), (2, 1), (1, -2)):
        user.click(place)
    user.drag((1, -2), (1.5, 2))
    data = user.document.scene.data
    assert np.allclose(data.X[:, 0], [-2, 0, 2, 1.5], atol=0.03)
    assert np.allclose(data.targets, [-1, 0.5, 1, 2], atol=0.03)
    judge = SVR(kernel="linear", epsilon=user.document.scene.model.epsilon, tol=1e-9)
    expected = judge.fit(data.X, data.targets).predict(data.X)
    assert np.allclose(user.numbers("f(x)"), expected, atol=1e-4)
    user.keys("Ctrl+Z")
    assert user.document.scene.data.targets[3] == pytest.approx(-2, abs=0.03)


def test_the_plot_and_the_table_show_the_tube_and_the_slack(user):
    show(user, SLOPE)
    assert user.numbers("ξ").tolist() == [0, 0, 2, 0, 0] and not user.numbers("ξ*").any()
    assert user.numbers("α")[2] == 10
    assert user.numbers("α").sum() == pytest.approx(user.numbers("α*").sum(), abs=1e-3)
    theme = user.plot.theme
    assert painted(user, (1.5, 2), theme.ink) and painted(user, (2, 3.2), theme.positive)
    assert not painted(user, (2, 1), theme.positive)
    assert "ξ = 2" in heard(user)


def test_dragging_the_edge_of_the_tube_sets_epsilon_and_a_click_there_adds_a_point(user):
    show(user, SLOPE)
    user.drag((0.5, 1.5), (0.5, 2.25))
    assert user.document.scene.model.epsilon == pytest.approx(1.25, abs=0.03)
    user.keys("Ctrl+Z")
    assert user.document.scene.model.epsilon == 0.5
    user.click((0.5, 1.5))
    assert len(user.document.scene.data) == 6


def test_a_tube_that_holds_every_point_offers_a_narrower_one(user):
    show(user, SLOPE, epsilon=3)
    assert user.results["Support vectors"] == "0"
    user.click(user.window.side.results.remedy)
    assert user.document.optimum.support.any()


def test_an_outlier_pulls_least_squares_and_not_the_svr(user):
    show(user, SLOPE)
    user.menu("overlay.least_squares")
    w = user.document.optimum.w
    user.drag((2, 5), (2, 4))
    data = user.document.scene.data
    fit = LinearRegression().fit(data.X, data.targets)
    assert np.allclose(layer(user, "least_squares").result.f, fit.predict(data.X))
    assert user.document.optimum.w == pytest.approx(w)


def test_several_features_show_actual_against_predicted_and_drag_only_the_target(user):
    show(user, scene := example_scene(Recipe("plane", 12)))
    data, judge = scene.data, SVR(kernel="linear", epsilon=0.4, tol=1e-9)
    judge.fit(data.X, data.targets)
    places = user.plot.frame().places
    assert np.allclose(places, np.c_[judge.predict(data.X), data.targets], atol=1e-5)
    assert float(user.results["R²"]) == pytest.approx(judge.score(data.X, data.targets), abs=1e-4)
    user.drag(places[0], places[0] + (0.3, -0.5))
    moved = user.document.scene.data
    assert np.array_equal(moved.X, data.X)
    assert moved.targets[0] == pytest.approx(data.targets[0] - 0.5, abs=0.03)


def test_typed_targets_new_points_and_test_points(user):
    show(user, SLOPE)
    for cells in (("5", "-1"), ("8", "?")):
        user.keys("Ins")
        for cell, key in zip(cells, ("Tab", "Return"), strict=True):
            user.type(cell)
            user.keys(key)
        user.keys("Esc")
    user.focus(user.plot)
    user.document.select([5])
    user.keys("T")
    assert user.document.scene.data.uses[5:].tolist() == [Use.TEST, Use.NEW_POINT]
    assert user.numbers("f(x)")[6] == user.plot.frame().places[6, 1].round(9) == 8.5
    assert float(user.results["Test MAE"]) == 6.5


@pytest.mark.parametrize(
    "shape",
    ["shape.nu", "regression.wave", "regression.nu_wave", "regression.plane", "novelty.clusters"],
)
def test_each_kind_is_compared_saved_exported_and_reopened(user, shape, tmp_path):
    user.menu(shape)
    user.keys("K")
    field = next(n for n in user.window.side.settings.sliders.values() if n.isVisible())
    user.fill(field.field, "0.25")
    user.focus(user.plot)
    user.keys("Shift+K")
    scene = user.document.scene
    assert scene.saved_boundaries[0].label in heard(user)
    for extension in (".csv", ".tex", ".svg"):
        dialogs.export(user, tmp_path / f"out{extension}")
        assert (tmp_path / f"out{extension}").stat().st_size > 1000
    dialogs.save_as(user, tmp_path / "scene.marginlab")
    user.menu("new.classification")
    dialogs.open_file(user, tmp_path / "scene.marginlab")
    assert user.document.scene.but(view=None).same_as(scene)
    user.assert_table_is_fresh()


def test_the_nu_slider_stops_at_the_largest_feasible_nu(user):
    show(user, Scene.of([[0], [1], [2], [3], [4], [5], [6]], [1, 1, -1, -1, -1, -1, -1]))
    settings = user.window.side.settings
    user.click(settings.variants.fold)
    user.choose(settings.variants.type, "ν-SVC")
    user.focus(settings.sliders["nu"].slider)
    user.keys("End")
    assert user.document.scene.model.nu == pytest.approx(4 / 7)
    optimum, cells = user.document.optimum, settings.bounds.cells
    assert float(cells[0][0]) == pytest.approx((optimum.xi > 0).mean(), abs=1e-3)
    assert float(cells[0][0]) <= 4 / 7 <= float(cells[4][0]) + 1e-3
    user.fill(settings.sliders["nu"].field, "0.9")
    assert user.status == infeasible_sentence(0.9, 4 / 7) and "4/7" in user.status
    user.click(user.window.side.results.remedy)
    assert user.document.optimum


def test_nu_svc_tells_three_classes_apart(user):
    show(user, scene := example_scene(Recipe("three", 30)), type="nu-svc", nu=0.3)
    judge = NuSVC(nu=0.3, kernel="linear", tol=1e-9).fit(scene.data.X, scene.data.labels)
    assert user.column("predicted") == ["ABC"[code] for code in judge.predict(scene.data.X)]


def test_one_class_marks_its_outliers_and_takes_points_without_labels(user):
    user.menu("novelty.clusters")
    user.keys("Ins")
    for cell, key in (("3", "Tab"), ("-2", "Return")):
        user.type(cell)
        user.keys(key)
    user.keys("Esc")
    X = user.document.scene.data.X
    assert X[-1].tolist() == [3, -2]
    f = OneClassSVM(nu=0.2, gamma=0.5, tol=1e-10).fit(X).decision_function(X)
    assert np.array_equal(marker_styles(user.plot.frame()) & WRONG > 0, f < -1e-6)
    assert "outlier" in texts(user) and "margins" not in texts(user)


@pytest.mark.parametrize("shape", ["overlapping", "three"])
def test_a_sigmoid_that_is_not_convex_is_shown_but_not_as_optimal(user, shape):
    scene = example_scene(Recipe(shape), Kernel("sigmoid", gamma=0.1, coef0=0))
    show(user, scene)
    assert user.document.optimum is None and NOT_PROVED in user.status
    assert "Not proved optimal" in texts(user) and "Margin 1/‖w‖" not in user.results
    judge = SVC(kernel="sigmoid", gamma=0.1, tol=1e-9).fit(scene.data.X, scene.data.labels)
    predicted = user.plot.frame().usable_model.predictions.classes
    assert np.array_equal(predicted, judge.predict(scene.data.X))
    assert "yes" in " ".join(user.column("support vector"))
    if (frame := user.plot.frame()).is_overview:
        assert {0, 1, 2} <= region_job(
            frame.usable_model, frame.projection, user.plot.view, 20, 20
        )().keys()


@pytest.mark.parametrize("gamma", [0.1, None])
def test_an_exported_table_says_when_it_is_not_proved_optimal(gamma):
    kernel = Kernel("sigmoid", gamma=gamma, coef0=0) if gamma else Kernel("rbf")
    scene = example_scene(Recipe("overlapping"), kernel)
    trained = train(scene.data, scene.model)
    csv, latex = (
        write(scene, trained.answers[0], trained=trained) for write in (table_csv, table_latex)
    )
    assert csv.count("not proved optimal") == (len(scene.data) if gamma else 0)
    assert (NOT_PROVED in latex) == bool(gamma)


def test_a_file_with_no_labels_opens_with_a_boundary_that_can_enclose_it(user, tmp_path):
    X = example_scene(Recipe("clusters")).data.X
    np.savetxt(tmp_path / "cloud.csv", X, delimiter=",", header="x1,x2", comments="")
    dialogs.open_file(user, tmp_path / "cloud.csv")
    dialogs.answer(user, "Open")
    f = OneClassSVM(tol=1e-10).fit(X).decision_function(X)
    assert np.allclose(user.numbers("f(x)"), f, atol=1e-4)


def test_a_standardised_regression_is_dragged_and_keeps_its_saved_function(user):
    show(user, SLOPE)
    user.keys("K")
    user.menu("data.standardise")
    user.drag((0, 5), (0, 4))
    data = user.document.scene.data
    assert np.allclose([data.in_file_units[2, 0], data.targets[2]], [2, 4], atol=0.03)
    user.fill(user.window.side.settings.C, "0.001")
    saved = series_colour(user.plot.theme, 0)
    assert painted(user, (1, 2 + 2**0.5 + 0.5), saved, reach=3)
