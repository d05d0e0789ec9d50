import re

import numpy as np
import pytest

from marginlab.gui.files.figure import figure_bytes
from marginlab.gui.layers.stack import LAYERS
from marginlab.gui.state.frame import Frame
from marginlab.solver import solve
from marginlab.solver.kernels import Kernel
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.plot_text import drawing, texts, texts_of
from tests.gui.user import Column

NAMES = [layer.name for layer in LAYERS if layer.name]
XOR = Scene.of([[-1, 1], [1, -1], [-1, -1], [1, 1]], [1, 1, -1, -1])


def show(user, scene, *overlays, **display):
    user.document.open(scene.but(overlays=frozenset(overlays), **display), "Test")
    user.settle()


def test_every_overlay_has_a_menu_item_and_a_key_that_undo_takes_back(user):
    toggles = user.window.overlays.toggles
    assert sorted(layer.name for layer in toggles) == sorted(NAMES)
    for layer, action in toggles.items():
        regression = layer.name == "least_squares"
        show(user, example_scene(Recipe("trend")) if regression else four_points().with_C(5))
        plain = drawing(user)
        user.keys(action.shortcut().toString()) if layer.shortcut else action.trigger()
        assert user.document.scene.display.overlays == {layer.name}
        assert action.isChecked()
        assert drawing(user) != plain
        user.keys("Ctrl+Z")
        assert not action.isChecked()
        assert drawing(user) == plain


def test_all_off_is_one_step_and_leaves_the_legend_hidden(user):
    show(user, four_points(), "own_line", "hulls", hidden=frozenset({"legend"}), revealed=True)
    user.menu("Overlays", "All Off")
    assert user.document.scene.display.overlays == set()
    assert user.document.scene.display.hidden == {"legend"}
    assert user.window.overlays.line_bar.isHidden()
    user.keys("Ctrl+Z")
    assert user.document.scene.display.overlays == {"own_line", "hulls"}
    assert user.window.overlays.line_bar.isVisible()


def test_a_kernel_disables_the_straight_overlays_and_says_why(user):
    overlays = user.window.overlays
    show(user, XOR)
    greyed = [layer.name for layer, action in overlays.toggles.items() if not action.isEnabled()]
    assert greyed == ["least_squares"] and overlays.reason_item.text().endswith("needs regression.")
    show(user, XOR.but(kernel=Kernel("rbf")), "forces", "own_line")
    enabled = {layer.name for layer, action in overlays.toggles.items() if action.isEnabled()}
    any_curve = {
        "without",
        "support_only",
        "robustness",
        "heat_map",
        "own_formula",
        "logistic",
        "probability",
    }
    assert enabled == any_curve | {"forces", "own_line"}  # those that are on can be turned off
    assert overlays.reason_item.isVisible()
    assert overlays.line_bar.isHidden()
    assert "Forces This needs the linear kernel" in texts(user)
    user.keys("7", "8")
    assert "without: margin" in texts(user)
    assert "% SVM" in texts(user)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("2", ["A: margin 0.", "E: margin 0.", "maximum margin 0.7071"]),
        ("3", ["the SVM tolerates noise of 0.7071"]),
        ("4", ["w = (1.0000, −1.0000)", "point 4: 2.0000 / 1.4142 = 1.4142"]),
        ("5", ["shortest segment 1.4142"]),
        ("6", ["α₁ = 0.5", "α₃ = 1", "1.0000 from +1, 1.0000 from −1", "force 0, net torque 0"]),
        ("7", ["as if point 3 were gone", "margin 0.7071 → 1.0607"]),
        ("S", ["1 point with α = 0 hidden"]),
    ],
)
def test_the_numbers_of_the_four_points(user, key, expected):
    user.keys(key)
    assert [text for text in expected if text not in texts(user)] == []


def test_distance_and_the_boundary_without_points_follow_the_selection(user):
    user.keys("4", "7")
    user.click((2, 2))
    assert "point 2: 1.0000 / 1.4142 = 0.7071" in texts(user)
    assert "without: margin 0.7071 → 1.0000" in texts(user)
    user.click((3, 0))
    assert "does not move" in texts(user)
    user.keys("Ctrl+A")
    assert "a class would have no points left" in texts(user)


def test_the_boundary_without_points_of_points_that_one_outlier_makes_inseparable(user):
    show(user, four_points().with_points((1, 1), 1), "without")
    assert "no point is selected" in texts(user)
    user.click((1, 1))
    assert "without: margin 0.7071" in texts(user)


def test_a_soft_margin_is_not_passed_off_as_the_maximum_margin(user):
    show(user, four_points().with_C(0.2), "perceptron", "hulls")
    assert user.document.optimum.margin > 1
    assert "maximum margin 0.7071" in texts(user)
    assert "shortest segment 1.4142" in texts(user)


def test_only_the_hulls_prove_that_no_line_separates(user):
    show(user, Scene.of([[0, 0], [1, 0], [1.0001, 0], [2, 1]], [-1, -1, 1, 1]), "perceptron")
    assert "stopped at update 1,000" in texts(user)
    assert "not linearly separable" not in texts(user)
    show(user, XOR, "perceptron")
    assert "not linearly separable" in texts(user)


def test_the_jitter_slider(user):
    def rates():
        return {
            name: float(rate) for rate, name in re.findall(r"([\d.]+)% (?!wrong)(\w+)", texts(user))
        }

    bar = user.window.overlays.jitter_bar
    assert bar.isHidden()
    user.keys("8")
    assert 0 < rates()["SVM"] < rates()["perceptron"]
    user.keys("1")
    assert rates().keys() == {"perceptron", "your"}
    user.keys("R")
    before = rates()
    bar.slider.setFocus()
    user.keys("End")
    assert all(rates()[name] > rate for name, rate in before.items())
    user.keys("Home")
    assert rates() == {"SVM": 0, "perceptron": 0, "your": 0}
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert rates() == before


def test_a_restored_layout_does_not_bring_back_an_overlays_controls(user):
    user.keys("1")
    state = user.window.saveState()
    user.keys("0")
    user.window.restoreState(state)
    user.settle()
    assert user.window.overlays.line_bar.isHidden()


def test_robustness_jitters_each_feature_by_its_own_spread(user):
    age, salary = np.random.default_rng(0).uniform((20, 2e4), (60, 1.5e5), (40, 2)).T
    X = np.column_stack([age + 10 * (age > 40), salary])
    user.document.open(Scene.of(X, np.where(age > 40, 1.0, -1.0), hard=True), "Age and salary")
    user.menu("View", "Equal Axes")
    user.keys("8")
    sigma = re.search(r"\(([\d.]+), ([\d.e+]+)\)", texts(user)).groups()
    assert list(map(float, sigma)) == pytest.approx(X.std(axis=0) / 2, rel=0.01)
    assert 0 < float(re.search(r"([\d.]+)% SVM", texts(user))[1]) < 15


AWKWARD = {
    "no points": Scene(),
    "one point": Scene.of([[1, 1]], [1]),
    "one class": Scene.of([[0, 0], [1, 0], [0, 1]], [1, 1, 1]),
    "one place": Scene.of([[1, 1], [1, 1]], [1, -1]),
    "w = 0": XOR,
    "not separable": XOR.but(hard=True),
    "vertical": Scene.of([[0, 0], [2, 0]], [-1, 1], own_line=(1, 0, -1)),
    "horizontal": Scene.of([[0, 0], [0, 2]], [-1, 1], own_line=(0, 1, -2)),
    "own w = 0": four_points().but(own_line=(0, 0, 1)),
    "own line far away": four_points().but(own_line=(1e-100, 0, 1e100)),
    "own w huge": four_points().but(own_line=(1e100, -1e100, 0)),
    "unequal axes": four_points().but(view=ViewRange(-1, 4, -1e3, 1e3, equal_aspect=False)),
    "zoomed in": four_points().but(view=ViewRange(1.5 - 1e-9, 1.5 + 1e-9, 0.5 - 1e-9, 0.5 + 1e-9)),
    "looking away": four_points().but(view=ViewRange(50.0, 51.0, 0.0, 1.0)),
    "far off": four_points().but(X=four_points().data.X * 1e3 + 1e9),
    "crowded": example_scene(Recipe("overlapping", 500)),
}


def test_awkward_scenes_draw_with_every_overlay_on(user):
    for name, scene in AWKWARD.items():
        for reveal in (False, True):
            show(user, scene, *NAMES, revealed=reveal)
            user.move(user.plot)
            user.plot.grab()
            assert not user.notice, name
            assert "your line" in user.plot.accessibleDescription(), name
            assert not re.search("nan|∞", texts(user)), name


def test_digits_typed_in_the_table_are_not_overlay_keys(user):
    user.click(user.cell(3, Column.X1))
    user.keys("4", "Return")
    assert user.document.scene.data.X[3, 0] == 4
    assert not user.document.scene.display.overlays


def test_a_figure_carries_the_numbers_of_the_slow_overlays(app):
    overlays = frozenset({"own_line", "perceptron", "hulls", "without", "robustness"})
    scene = four_points().but(overlays=overlays, revealed=True)
    figure = texts_of(figure_bytes(Frame(scene, solve(scene.problem())), ".svg", (900, 900)))
    for text in ("optimum: 1.0000", "E: margin", "segment 1.4142", "→ 1.0607", "% your line"):
        assert text in figure


def test_the_boundary_without_points_says_when_the_rest_is_not_convex(user):
    user.document.edit("K", lambda scene: scene.but(kernel=Kernel("custom", formula="-dot")))
    user.keys("7")
    user.click((2, 2))
    assert "on the rest is not convex" in texts(user)
