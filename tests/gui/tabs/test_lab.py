"""The Split, Test and Predict stages, with scikit-learn as the judge on the same split."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from marginlab.solver import Kernel
from marginlab.solver.learning.probability import platt_scaling
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use, default_feature_names
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.tabs import TABS, resolve_view
from marginlab.solver.tasks import REGRESSION, UNLABELLED
from tests.gui.tabs.reading import (
    cells,
    number,
    on_box,
    on_cell,
    on_chart,
    on_line,
    opened,
    reached,
    reason,
    sets,
)

MOONS = example_scene(Recipe("moons"), Kernel("rbf")).but(C=10)
OVERLAPPING = example_scene(Recipe("overlapping", 120, noise=0.8))
SPLIT = OVERLAPPING.but(data=with_random_test_set(OVERLAPPING.data, 0.5))


def visited(user, scene, view):
    user.document.open(scene, "Test")
    return opened(user, "lab", view)


def sizes(user):
    return np.bincount(user.document.scene.data.uses, minlength=3).tolist()


def test_the_size_of_the_test_set_is_a_share_or_a_count(user):
    view = visited(
        user, MOONS.but(data=MOONS.data.with_points([0, 0], UNLABELLED, Use.NEW_POINT)), "split"
    )
    user.click(view.split)
    assert sizes(user) == [28, 12, 1] and cells(view.counts)["+1"] == ["14", "6"]
    first = user.document.scene.data.uses
    user.fill(view.seed, "5")
    user.click(view.split)
    assert sizes(user) == [28, 12, 1] and (first != user.document.scene.data.uses).any()
    for text, wanted in (("0,25", 10), ("50 %", 20), ("7", 7), ("200%", 7), ("40", 7), ("x", 7)):
        user.fill(view.test_size, text)
        assert sizes(user) == [40 - wanted, wanted, 1], text
    user.keys("Ctrl+Z")
    assert sizes(user) == [20, 20, 1]
    user.click(view.merge)
    assert sizes(user) == [40, 0, 1] and not view.merge.isEnabled()
    user.click(view.generate)
    assert sizes(user) == [40, 200, 1]
    assert not visited(user, MOONS.but(recipe=None), "split").generate.isVisible()


def test_the_test_set_leaves_no_trace_in_the_standardising(user):
    view = visited(user, OVERLAPPING, "split")
    user.click(on_box(user, view.standardise))
    for control in (view.split, view.merge):
        user.click(control)
        X = sets(user)[0][0]
        assert (X.mean(axis=0), X.std(axis=0)) == (approx([0, 0]), approx([1, 1]))
    user.click(on_box(user, view.standardise))
    assert_array_equal(user.document.scene.data.X, OVERLAPPING.data.X)


def test_the_former_tabs_open_their_stages():
    former = [("generalisation", None), ("generalisation", "held_out"), ("generalisation", "loo")]
    former += [("tuning", "search"), ("tuning", "table")]
    stages = ("test", "split", "loo", "tune", "table")
    assert [resolve_view(*each) for each in former] == [("lab", stage) for stage in stages]


def test_a_large_gamma_overfits_on_generated_test_points(user):
    user.click(visited(user, MOONS, "split").generate)
    scores = opened(user, "lab", "test").scores
    smooth = int(cells(scores)["errors"][1])
    user.document.edit("γ", lambda scene: scene.but(kernel=Kernel("rbf", gamma=300)))
    user.settle()
    training, test, _ = map(int, cells(scores)["errors"])
    assert training == 0 and test > smooth + 20


def test_three_classes_have_the_confusion_matrix_and_scores_of_scikit_learn(user):
    scene = example_scene(Recipe("three", 90, noise=0.8))
    view = visited(user, scene.but(data=with_random_test_set(scene.data, 30)), "test")
    training, (X, truth) = sets(user)
    given = SVC(kernel="linear", tol=1e-9).fit(*training).predict(X)

    def matrix():
        return [[int(cell.text) for cell in row] for row in view.confusion.matrix.table.cells]

    assert matrix() == metrics.confusion_matrix(truth, given).tolist()
    shares = metrics.precision_recall_fscore_support(truth, given)[:3]
    assert cells(view.confusion.classes)["B"] == [f"{each[1]:.1%}" for each in shares]
    row = np.flatnonzero(truth != given)[0]
    user.click(on_cell(user, reached(view.confusion.matrix), truth[row], given[row]))
    alike = (truth == truth[row]) & (given == given[row])
    assert_array_equal(user.document.selection, user.document.scene.data.rows_for(Use.TEST)[alike])
    user.click(reached(view.sets.buttons["training"]))
    assert np.sum(matrix()) == 60
    assert not view.no_test_set.isVisible()
    assert visited(user, scene, "test").no_test_set.isVisible()


def test_many_classes_have_their_mistakes_listed(user):
    labels = np.arange(36) % 12
    X, uses = np.c_[labels, labels**2 / 10], np.repeat([Use.TRAINING, Use.TEST], [24, 12])
    X[[26, 30]] = X[[3, 11]]
    data = Data(X, labels, uses, classes=tuple("abcdefghijkl"))
    mistakes = visited(user, Scene(data).but(hard=True), "test").confusion.mistakes
    assert cells(mistakes) == {
        "true class": ["mistaken for", "points"],
        "c": ["d", "1"],
        "g": ["l", "1"],
    }
    user.click(on_line(user, reached(mistakes), 2))
    assert user.document.selection.tolist() == [30]


def test_logistic_regression_is_scored_beside_the_svm(user):
    view = visited(user, SPLIT, "test")
    assert not user.document.scene.display.overlays
    scores, (training, (X, y)) = cells(view.scores), sets(user)
    areas = cells(opened(user, "lab", "curves").areas)
    for column, peer in enumerate((SVC(kernel="linear", tol=1e-9), LogisticRegression(tol=1e-9))):
        f = peer.fit(*training).decision_function(X)
        for name in ("accuracy", "precision", "recall", "F1"):
            wanted = getattr(metrics, f"{name.lower()}_score")(y, f > 0)
            assert scores[name][1 + column] == f"{wanted:.1%}"
        assert scores["AUC"][1 + column] == areas["ROC (AUC)"][column]
        assert areas["ROC (AUC)"][column] == f"{metrics.roc_auc_score(y, f):.4f}"
        wanted = metrics.average_precision_score(y, f)
        assert areas["precision-recall (AP)"][column] == f"{wanted:.4f}"


@pytest.mark.parametrize("model", [{"kernel": Kernel("rbf"), "C": 3}, {"type": "nu-svc"}])
def test_beside_any_classifier_logistic_regression_is_the_linear_one(user, model):
    view = visited(user, SPLIT.but(**model), "curves")
    training, (X, y) = sets(user)
    f = LogisticRegression(C=model.get("C", 1), tol=1e-9).fit(*training).decision_function(X)
    assert cells(view.areas)["ROC (AUC)"][1] == f"{metrics.roc_auc_score(y, f):.4f}"


def test_the_pair_of_classes_is_chosen_beside_the_curves(user):
    three = example_scene(Recipe("three", 30))
    view = visited(user, three.but(hard=False, C=0.01), "curves")
    picker = user.window.study.pair_list
    for place in (2, 0):
        user.choose(picker, picker.itemText(place))
        assert user.document.scene.class_pair == three.class_pairs[place]
        f = user.document.optimum.f
        assert np.allclose(view.result.curves.values, np.unique(f.round(12))[::-1])
        assert view.logistic.score.count == len(f)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_dragging_the_threshold_moves_the_boundary_on_the_plot(user, kernel):
    view = visited(user, SPLIT.but(kernel=Kernel(kernel)), "curves")
    X, y = sets(user)[1]
    assert user.document.sketch is None
    for chart, place in ((view.roc, (0.7, 1)), (view.precision, (0.2, 1))):
        user.drag(on_chart(user, reached(chart), 0.5), on_chart(user, chart, *place))
        moved = user.document.sketch.boundary(X)
        assert moved == approx(user.document.optimum.boundary(X) - view.settings.threshold)
        assert (view.settings.threshold < 0) == (chart is view.roc)
        rates = np.mean(moved[y == 0] > 0), np.mean(moved[y == 1] > 0)
        assert (view.roc.shown_cursor.x, view.roc.shown_cursor.y) == approx(rates)
    user.keys("Right")
    assert np.sum(user.document.sketch.boundary(X) > 0) == np.sum(moved > 0) + 1
    user.plot.grab()
    opened(user, "lab", "test")
    assert user.document.sketch is None
    user.click(reached(opened(user, "lab", "curves").reset))
    assert view.settings.threshold == 0 and user.document.sketch is None


def test_platt_scaling_improves_the_calibration_and_shades_the_plot(user):
    view, (X, y) = visited(user, SPLIT, "calibration"), sets(user)[1]
    p = platt_scaling(SPLIT.data, SPLIT.model)(user.document.optimum.boundary(X))
    before, after, _ = map(number, cells(view.briers)["Brier score"])
    assert after == approx(metrics.brier_score_loss(y, p), abs=1e-4) and after < before
    plain = user.plot.grab().toImage()
    user.click(on_box(user, view.shading))
    assert user.plot.grab().toImage() != plain


def test_weights_are_bars_or_an_image(user):
    y = np.arange(20) % 2
    X = np.random.default_rng(0).normal(size=(20, 64)) + y[:, None]
    view = visited(user, Scene(Data(X, y, 0 * y, default_feature_names(64))), "weights")
    assert view.result[0] == approx(SVC(kernel="linear", tol=1e-9).fit(X, y).coef_[0], abs=1e-6)
    image = view.picture.grab().toImage()
    assert view.image_side == 8
    user.click(on_box(user, view.as_image))
    assert view.image_side == 0 and view.picture.grab().toImage() != image
    assert not visited(user, SPLIT, "weights").as_image.isVisible()


def test_new_points_are_listed_with_their_probabilities(user):
    scene = SPLIT.but(data=SPLIT.data.with_points([2, 1], UNLABELLED, Use.NEW_POINT))
    view = visited(user, scene, "predict")
    user.click(on_box(user, view.probability))
    f = user.document.optimum.boundary(np.array([[2.0, 1]]))
    name, shown, probability = cells(view.sheet)["121"]
    assert (name, number(shown)) == (scene.data.classes[int(f[0] > 0)], approx(f[0], rel=1e-3))
    assert probability == f"{platt_scaling(scene.data, scene.model)(f)[0]:.1%}"


def test_the_exact_leave_one_out_error_stands_beside_its_bound(user):
    scene = example_scene(Recipe("overlapping"))
    view, X, labels = visited(user, scene, "loo"), scene.data.X, scene.data.labels
    given = cross_val_predict(SVC(kernel="linear", tol=1e-9), X, labels, cv=LeaveOneOut())
    wrong, optimum = np.flatnonzero(given != labels), user.document.optimum
    wanted = optimum.errors, len(wrong), optimum.support.sum()
    assert [line.cells[1] for line in view.errors.lines] == [f"{n} of 40" for n in wanted]
    user.click(on_line(user, reached(view.missed), 1))
    assert user.document.selection.tolist() == [wrong[0]]


def test_the_quiz_on_a_number_line(user):
    scene = Scene.of([[1], [2], [3.5], [4], [5]], [-1, -1, -1, 1, 1], hard=True)
    assert cells(visited(user, scene, "loo").errors)["Leave-one-out errors"] == ["2 of 5", "40.00%"]


def test_it_says_why_there_is_nothing_to_test(user):
    for view in ("test", "curves", "calibration", "weights", "predict", "loo"):
        scene = MOONS.but(kernel=Kernel(), hard=True)
        assert "separable" in reason(visited(user, scene, view)).lower(), view


def awkward_scenes():
    X, y = np.random.default_rng(0).normal(size=(12, 2)), np.arange(12) % 2 * 2 - 1
    plain, three = Scene.of(X, y), example_scene(Recipe("three", 12))

    def tested(scene, *rows):
        data = scene.data.with_use(np.array(rows), Use.TEST)
        return scene.but(
            data=data.with_points([-9] * data.X.shape[1], data.task.missing_label, Use.NEW_POINT)
        )

    yield Scene()
    yield Scene.of(X[:2], [1, 1])
    yield tested(plain, 0, 2)
    yield tested(plain, 1, 3, 5, 7, 9).with_overlay("probability", True)
    yield tested(Scene.of(0 * X, y), 0, 1)
    yield tested(Scene.of(abs(X), y, kernel=Kernel("transform", phi="ln(x1); x2")), 0, 1)
    yield tested(plain.but(kernel=Kernel("sigmoid")), 0, 1)
    yield tested(plain.but(type="nu-svc", nu=1), 0)
    yield tested(three, 2, 5, 8, 11)
    yield tested(three.but(class_pair=ClassPair(0, 1)), 2)
    yield Scene.empty(REGRESSION)
    yield Scene.of([[1]], [2], type="epsilon-svr")
    yield tested(Scene.of(X[:, :1], 0 * y, type="nu-svr"), 0)
    yield tested(Scene.of(X, None, type="one-class"), 0, 1)


def test_every_stage_shows_an_answer_or_a_reason_in_awkward_scenes(user):
    user.fill(opened(user, "lab", "tune").form.folds, "2")
    for place, scene in enumerate(awkward_scenes()):
        user.document.open(scene, "Awkward")
        for name in TABS["lab"].views:
            view = opened(user, "lab", name)
            user.window.study.page.grab()
            assert name == "split" or reason(view) or view.up_to_date, (place, name)
            assert "Working" not in reason(view), (place, name)
