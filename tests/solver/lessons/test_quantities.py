import numpy as np
import pytest
from sklearn.svm import SVC

from marginlab.solver import Kernel, solve
from marginlab.solver.files.scenefile import scene_from_json
from marginlab.solver.lessons.expressions import Evaluator
from marginlab.solver.lessons.quantities import POINT_QUANTITIES, QUANTITIES, SolvedScene
from marginlab.solver.lessons.transitions import merge_edits
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import SolutionCache
from marginlab.solver.study.needs import CLASSES, LINEAR, why_unmet

XOR = Scene.of(np.array([[1.0, -1], [-1, 1], [1, 1], [-1, -1]]), np.array([1.0, 1, -1, -1]))

# Worked by hand for the four points with C = 1/2, where α = (5/18, 1/3, 1/2, 1/9).
VERSION_1 = {
    "status": "Optimal. No training point is misclassified, but 1 point lies inside the margin.",
    "w": "w = (2/3, −2/3)",
    "b": "b = −1",
    "b_interval": "Optimal b: −1 alone",
    "norm": "‖w‖ = 0.9428",
    "margin": "Margin 1/‖w‖ = 1.061",
    "width": "Width 2/‖w‖ = 2.121",
    "primal_objective": "Primal objective = 7/9",
    "dual_objective": "Dual objective = 7/9",
    "alpha_sum": "Σα = 11/9",
    "slack_sum": "Σξ = 2/3",
    "support_vectors": "Support vectors = 4",
    "bounded": "Bounded points = 1",
    "on_margin": "Points on the margin = 3",
    "errors": "Training errors = 0",
    "test_error": "Only an example can make fresh points.",
    "leave_one_out_bound": "Support vectors / N = 1",
    "hard_from": "C* = 1",
    "own_margin": "Your margin = 0.7071",
    "own_functional_margin": "Your least m = 3",
    "alpha": "α of point 3 = 1/2",
    "slack": "ξ of point 3 = 2/3",
    "functional_margin": "m of point 3 = 1/3",
    "distance": "Distance of point 3 = 0.3536",
    "role": "Role of point 3: inside the margin",
    "moves_without": "Removal of point 3: no change",  # the other three give this very line
}


def answer(scene, name, row=2):
    solved = SolvedScene(scene, SolutionCache().solve(scene.problems()))
    point = "selected" if row is None else row + 1
    asked = f"{name}[{point}]" if name in POINT_QUANTITIES else name
    return Evaluator(solved, fractions=True).evaluate(f"told({asked})")


@pytest.mark.parametrize("name", VERSION_1)
def test_each_released_name_keeps_its_meaning(name):
    scene = four_points().with_C(0.5).but(own_line=(3.0, -3.0, -3.0))
    assert answer(scene, name) == VERSION_1[name]


def test_the_perceptron_does_no_better_than_the_maximum_margin():
    assert (
        0
        < float(answer(example_scene(Recipe("separable")), "perceptron_margin").split("= ")[1])
        <= (solve(example_scene(Recipe("separable")).problem()).optimum.margin)
    )
    assert answer(XOR, "perceptron_margin") == "Perceptron margin: none"


def test_a_point_of_a_regression_has_its_prediction_and_the_role_of_its_kind():
    points = [[0, 0.5], [1, 1.75], [2, 1.75], [3, 4.5], [4, 2.5]]  # the fit is x/2 + 1
    given = {"version": 3, "task": "regression", "epsilon": 0.5, "points": points}
    scene = scene_from_json(given)
    assert answer(scene, "f", 3) == "f of point 4 = 5/2"
    assert answer(scene, "alpha_star", 4) == "α* of point 5 = 5/8"
    assert answer(scene, "slack_star", 3) == "ξ* of point 4 = 0"
    assert "tube" in answer(scene, "role", 3)


def test_a_missing_answer_gives_the_reason():
    assert answer(XOR, "margin") == "Margin 1/‖w‖: none"
    assert answer(XOR, "hard_from") == "C*: none"
    assert answer(XOR.but(hard=True), "b").startswith("Not separable")
    assert answer(XOR, "alpha", None) == "Select one point."
    assert answer(XOR, "distance", 4) == "There is no point 5 any more."
    assert answer(XOR.but(kernel=Kernel("rbf")), "hard_from") == why_unmet(
        XOR.but(kernel=Kernel("rbf")), [LINEAR]
    )


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "transform"])
def test_every_quantity_has_words_for_every_scene(kernel):
    one_class = Scene.of(XOR.data.X[:2], XOR.training.y[:2])
    for scene in (Scene(), one_class, XOR, XOR.but(hard=True), example_scene(Recipe("moons", 10))):
        scene = scene.but(kernel=Kernel(kernel))
        asked = [(name, row) for name in POINT_QUANTITIES for row in (None, 0, 99)]
        for name, row in (*asked, *((name, None) for name in QUANTITIES)):
            text = answer(scene, name, row)
            assert text and "nan" not in text and "None" not in text


@pytest.mark.parametrize("shape", ["three", "nu", "trend", "nu_wave", "plane", "clusters"])
def test_every_quantity_has_words_for_every_kind_of_svm(shape):
    scene = example_scene(Recipe(shape, 12))
    for name in (*POINT_QUANTITIES, *QUANTITIES):
        text = answer(scene, name)
        assert text and "nan" not in text and "None" not in text


@pytest.mark.parametrize("name", ["test_error", "test_errors", "test_auc", "hard_from"])
def test_a_regression_has_no_value_that_needs_classes(name):
    assert answer(example_scene(Recipe("trend", 12)), name) == CLASSES.reason


def test_losing_a_support_vector_of_the_hard_margin_moves_the_line():
    assert answer(four_points(), "moves_without") == "Removal of point 3: it moves f"


def test_the_counts_cover_the_classes_that_the_plot_shows():
    scene = example_scene(Recipe("three", 60, noise=1.5))
    peer = SVC(kernel="linear", tol=1e-9).fit(scene.data.X, scene.data.labels)
    wrong = (peer.predict(scene.data.X) != scene.data.labels).sum()

    def counts(scene):
        solved = SolvedScene.of(scene, ())
        return [QUANTITIES[name][1](solved) for name in ("N", "errors", "support_vectors")]

    assert counts(scene) == [60, wrong, len(peer.support_)]
    pair = solve(scene.problem()).optimum
    assert counts(scene.but(shown=scene.class_pair)) == [40, pair.errors, pair.support.sum()]


def test_a_moved_point_is_carried_to_a_slide_that_standardises():
    before = four_points()
    moved = Scene.of(before.data.X + np.eye(4, 2), before.training.y, hard=True)
    after = merge_edits(moved, before, before.standardized())
    assert np.array_equal(after.data.in_file_units, moved.data.X)
    assert after.data.X.std(axis=0) == pytest.approx([1, 1])
