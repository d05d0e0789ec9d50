import numpy as np
import pytest
from PySide6.QtCore import QPoint

from marginlab.gui.layers.own_boundary import YourLine
from marginlab.gui.layers.stack import LAYERS
from marginlab.solver.scene.examples import four_points
from marginlab.solver.study.own_line import current_line
from tests.gui.plot_text import drawing, texts


@pytest.fixture
def bar(user):
    user.keys("1")
    return user.window.overlays.line_bar


def type_line(user, bar, *numbers):
    for field, text in zip(bar.fields.values(), numbers, strict=True):
        user.fill(field, text)
    user.plot.setFocus()


def button(bar, text):
    return next(each for each in bar.buttons.values() if each.text() == text)


def knobs(user):
    layer = next(layer for layer in user.plot.layers if isinstance(layer, YourLine))
    scene = user.document.scene
    return layer.knobs(current_line(scene), scene.data.X, user.plot.mapping())


def f(user, *points):
    return current_line(user.document.scene)(np.array(points, dtype=float))


def test_a_typed_line_is_judged_and_the_optimum_waits_for_reveal(user, bar):
    type_line(user, bar, "2", "-1", "-3")
    for text in (
        "your line: 2x₁ − x₂ − 3 = 0",
        "your margin 0.4472, width 0.8944",
        "functional margin 1.0000, at point 2",
        "min m = 1: 2.5000",
        "optimum: hidden",
    ):
        assert text in texts(user)
    user.click(button(bar, "Reveal"))
    assert "optimum: 1.0000, margin 0.7071" in texts(user)
    user.keys("1", "1")
    assert "optimum: hidden" in texts(user)
    assert user.document.scene.display.own_line == (2, -1, -3)


def test_a_wrong_line_has_no_margin_and_a_soft_price(user, bar):
    type_line(user, bar, "1", "0", "-1")
    assert "no margin: 1 point wrong" in texts(user)
    user.click(button(bar, "min m = 1"))
    assert "separates" in user.notice
    user.fill(user.window.side.settings.C, "3")
    assert "CΣξ: 6.5000" in texts(user)


def test_k_changes_the_functional_margin_and_not_the_line(user, bar):
    type_line(user, bar, "1", "-1", "-1")
    for k in (3, 0.5):
        user.fill(bar.k, str(k))
        assert user.document.scene.display.own_line == (k, -k, -k)
        assert f"functional margin {k:.4f}" in texts(user)
        assert "your margin 0.7071" in texts(user)
    bar.slider.setFocus()
    user.keys("End")
    assert user.document.scene.display.own_line == (10, -10, -10)
    user.keys("Ctrl+Z")
    assert bar.k.text() == "0.5"
    user.click(button(bar, "min m = 1"))
    assert (user.document.scene.display.own_line, bar.k.text()) == ((1, -1, -1), "1")


@pytest.mark.parametrize(("name", "text"), [("k", "0"), ("k", "inf"), ("b", "1e200"), ("b", "x")])
def test_bad_numbers_change_nothing(user, bar, name, text):
    field, before = bar.k if name == "k" else bar.fields[name], user.document.scene
    shown = field.text()
    user.fill(field, text)
    assert user.document.scene is before
    assert user.notice
    assert field.text() == shown


def test_dragging_the_line_shifts_it_in_one_step(user, bar):
    type_line(user, bar, "1", "0", "-1")
    user.drag((1, 0.9), (0.5, 1.2))
    assert user.document.scene.display.own_line == pytest.approx((1, 0, -0.5), abs=0.01)
    assert len(user.document.scene.data) == 4
    user.keys("Ctrl+Z")
    assert user.document.scene.display.own_line == (1, 0, -1)


def test_knobs_snapped_to_the_grid_reach_the_optimum_exactly(user, bar):
    user.keys("G")
    norm = np.hypot(*user.document.scene.display.own_line[:2])
    pivot = knobs(user)[1]
    user.drag(knobs(user)[0], (1, 0))
    assert f(user, (1, 0), pivot) == pytest.approx(0, abs=1e-12)
    user.drag(pivot, (3, 2))
    assert knobs(user).tolist() == [[1, 0], [3, 2]]
    assert np.hypot(*user.document.scene.display.own_line[:2]) == pytest.approx(norm)
    user.click(button(bar, "min m = 1"))
    assert user.document.scene.display.own_line == pytest.approx((1, -1, -1))


def test_the_keyboard_turns_shifts_and_swaps(user, bar):
    type_line(user, bar, "0", "1", "-1")
    user.keys("Alt+Up")
    assert f(user, (0, 1)) < 0
    user.keys("Alt+Down", "Alt+Left", "Alt+Left", "Alt+Left", "Alt+Right")
    w1, w2, _ = user.document.scene.display.own_line
    assert np.degrees(np.arctan2(w2, w1)) == pytest.approx(92)
    user.keys("Ctrl+Z")
    user.menu("Overlays", "Adjust", "Swap")
    assert user.document.scene.display.own_line == (0, -1, 1)


def test_moving_a_point_leaves_the_line(user, bar):
    before = user.document.scene.display.own_line
    user.drag((3, 0), (3, 1))
    assert user.document.scene.data.X[3, 1] > 0.9
    assert user.document.scene.display.own_line == before is not None


def test_a_file_may_turn_it_on_with_no_line(user):
    user.document.open(four_points().but(overlays=frozenset({"own_line"})), "Test")
    user.settle()
    assert user.window.overlays.line_bar.isVisible()
    at = user.pixel(knobs(user).mean(axis=0))
    user.drag(at, at - QPoint(30, 0))
    assert user.document.scene.display.own_line is not None


@pytest.mark.parametrize("name", [layer.name for layer in LAYERS if layer.name])
def test_nothing_drawn_depends_on_the_hidden_optimum(user, name):
    scene = four_points().but(overlays=frozenset({"own_line", name}), own_line=(2, -1, -3))
    pictures = []
    for C in (0.2, 100):  # two optima, and no slack for this line to pay for
        user.document.open(scene.with_C(C), "Test")
        user.settle()
        pictures.append(drawing(user))
    assert pictures[0] == pictures[1]
    assert "0.7071" not in texts(user)
    assert "segment 1.4142" not in texts(user)
