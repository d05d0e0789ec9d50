import numpy as np
import pytest

from marginlab.solver.kernels import Kernel
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from tests.gui.tabs.reading import cells, number, on_chart, on_line, opened


def soften(user, C):
    user.document.open(four_points().with_C(C), "Soft")
    user.document.set_fractions(True)


def test_both_problems_side_by_side_follow_a_drag(user):
    tab = opened(user, "duality")
    shown = cells(tab.sheet)
    assert shown["w₂"] == shown["b"] == ["−1.0000"] * 2
    assert shown["P, D"] == shown["α₃"] == ["1.0000"] * 2
    user.press((2, 0))
    user.move((1.5, 0))
    user.settle()
    assert cells(tab.sheet)["P, D"] == [user.results["Primal objective"]] * 2 != shown["P, D"]
    user.release((1.5, 0))


def test_each_solution_is_named_by_the_method_that_ran(user):
    user.document.open(four_points().but(method="smo"), "SMO")
    assert cells(opened(user, "duality").sheet)["method"] == ["SLSQP", "SMO"]


def test_the_lagrangian_and_w_term_by_term(user):
    soften(user, 0.5)
    page = user.window.study
    opened(user, "duality")
    user.click(page.pages["duality"].choice.buttons["lagrangian"])
    tab = page.pages["duality"].view
    assert cells(tab.terms)["= L"] == [user.results["Primal objective"]]
    assert cells(tab.weights)["3"] == ["1/2", "1", "0"]
    assert cells(tab.weights)["sum"][1:] == ["2/3", "−2/3"]
    assert cells(tab.bias)["b"] == ["−1"]


def test_b_as_an_interval(user):
    soften(user, 0.1)
    bias = cells(opened(user, "duality", "lagrangian").bias)
    assert bias["interval"] == ["−1 ≤ b ≤ 1/10"]
    assert bias["b"][-1] == "−9/20"


def test_kkt_lists_r_and_small_residuals_and_is_linked(user):
    soften(user, 0.5)
    tab = opened(user, "duality", "kkt")
    residuals = [number(line.cells[1]) for line in tab.conditions.lines if not line.is_heading]
    assert len(residuals) == 8 and max(residuals) < 1e-12
    assert [cells(tab.points)[n][2] for n in "1234"] == ["2/9", "1/6", "0", "7/18"]
    user.move(on_line(user, tab.points, 3))
    assert user.document.hovered == 2
    user.click(on_line(user, tab.points, 2))
    assert user.document.selection.tolist() == [1]
    user.keys("Down")
    assert user.document.selection.tolist() == [2]


def test_a_selected_point_joins_a_long_list(user):
    user.document.open(example_scene(Recipe("moons"), Kernel("rbf")), "Moons")
    tab = opened(user, "duality", "kkt")
    row = int(np.flatnonzero(~user.document.optimum.support)[-1])
    assert str(row + 1) not in cells(tab.points)
    user.document.select([row])
    assert cells(tab.points)[str(row + 1)][0] == "0.0000"


def test_alpha_by_hand_stays_below_the_primal(user):
    tab = opened(user, "duality", "try")
    user.click((0, 0))
    assert tab.point_box.value() == 1
    for value in (0.3, 0.9, 1.9):
        user.click(on_chart(user, tab.chart, value))
        assert tab.alpha[0] == pytest.approx(value, abs=0.01)
        assert tab.alpha @ user.document.scene.training.y == pytest.approx(0)
        assert number(cells(tab.sheet)["P − D(α)"][0]) > 0
    before = tab.alpha[0]
    user.keys("Left")
    assert tab.alpha[0] < before

    user.fill(tab.field, "8/25")  # points 3 and 4 share it, so w = (0.8, 0)
    assert cells(tab.sheet)["D(α)"][0] == "0.3200"
    assert user.document.sketch.boundary.weights == pytest.approx([0.8, 0])
    for bad in ("many", "inf"):
        user.fill(tab.field, bad)
        assert bad in user.notice and tab.alpha[0] == 0.32

    user.click(tab.best)
    assert cells(tab.sheet)["D(α)"][0] == "1.0000"
    user.keys("Ctrl+Z")
    assert tab.alpha[0] == 0.32
    opened(user, "duality", "kkt")
    assert user.document.sketch is None


def test_alpha_by_hand_stays_feasible_through_edits(user):
    tab = opened(user, "duality", "try")
    user.click(tab.best)
    user.drag((3, 0), (3, 0.5))
    assert tab.alpha.any() and user.document.sketch
    user.fill(user.window.side.settings.C, "0.1")
    assert not tab.alpha.any()
    user.click(tab.best)
    user.click((2, 2))
    user.keys("Del")
    assert tab.alpha.tolist() == [0, 0, 0]


def test_a_primal_too_large_to_solve_leaves_the_dual(user):
    user.document.open(example_scene(Recipe("moons", 301), Kernel("rbf")), "Moons")
    tab = opened(user, "duality")
    assert cells(tab.sheet)["P, D"] == ["–", user.results["Dual objective"]]
    assert "up to 300 points" in tab.work.text()


def test_escape_cancels_a_drag_of_alpha(user):
    tab = opened(user, "duality", "try")
    user.click(on_chart(user, tab.chart, 0.5))
    before = tab.alpha.tolist()
    user.press(on_chart(user, tab.chart, 1.5))
    assert tab.alpha.tolist() != before
    user.keys("Esc")
    user.release(on_chart(user, tab.chart, 1.5))
    assert tab.alpha.tolist() == before


def test_the_optimal_alpha_closes_the_gap_exactly(user):
    tab = opened(user, "duality", "try")
    assert not any(line.bold for line in tab.sheet.lines)
    user.click(tab.best)
    lit = [list(line.cells) for line in tab.sheet.lines if line.bold]
    assert lit == [["P − D(α)", "0.0000", "0.0000"]]


def test_free_support_vectors_lead_a_long_list(user):
    user.document.open(example_scene(Recipe("overlapping", 200)), "Many")
    shown, optimum = cells(opened(user, "duality", "kkt").points), user.document.optimum
    free = np.flatnonzero(optimum.support & ~optimum.bounded)
    assert len(free) and {str(row + 1) for row in free} < shown.keys()


def test_the_views_names_fit_the_narrowest_dock(user):
    opened(user, "duality")
    user.window.area.resize_panel("study", 1)
    user.settle()
    for button in user.window.study.pages["duality"].choice.buttons.values():
        assert button.width() > button.fontMetrics().horizontalAdvance(button.text())
