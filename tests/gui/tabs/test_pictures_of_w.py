import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.tabs.reading import cells, in_plane, number, on_chart, opened


def test_a_drag_in_weight_space_moves_your_line(user):
    page = opened(user, "geometry", "one_b")
    assert_allclose(page.plane.optimal_w(), [1, -1])
    user.press(in_plane(user, page.plane, (1.5, -2)))
    for w in ((1.8, -2), (2, -1.5)):  # Your Line's bar appears, and moves the picture
        user.move(in_plane(user, page.plane, w))
        user.settle()
    user.release(in_plane(user, page.plane, w))
    assert_allclose(user.document.scene.display.own_line, [2, -1.5, -1], atol=0.03)
    user.keys("Ctrl+Z")
    assert "own_line" not in user.document.scene.display.overlays


def test_a_constraint_selects_its_points(user):
    page = opened(user, "geometry", "one_b")
    user.click(in_plane(user, page.plane, (-1, 1)))  # on 2w₁ + 2w₂ − 1 = −1
    assert user.document.selection.tolist() == [1]
    user.click(user.window.study.page.subchoices["one_b"].buttons["any_b"])
    user.click(in_plane(user, page.plane, (-2, -1)))  # on ((2, 0) − (2, 2))·w = 2
    assert user.document.selection.tolist() == [1, 2]


def test_the_arrows_add_up_to_w(user):
    tab = opened(user, "geometry", "sum")
    lines = {name: [*map(number, row[1:])] for name, row in [*cells(tab.sheet).items()][1:]}
    assert lines == {"1": [0, 0], "2": [-1, -1], "3": [2, 0], "w": [1, -1]}
    user.click(in_plane(user, tab.plane, (1.5, -0.5)))
    assert user.document.selection.tolist() == [1]


def test_the_projection_shows_b_and_the_margin(user):
    view = opened(user, "geometry", "projection")
    plane, result = view.plane, view.result
    assert_allclose(result.level_positions, np.array([0, 1, 2]) / np.sqrt(2), atol=1e-12)
    user.click(in_plane(user, plane, result.places[3]))
    assert user.document.selection.tolist() == [3]


def test_every_point_lies_on_its_loss(user):
    user.document.open(example_scene(Recipe("overlapping")), "Forty")
    page, optimum = opened(user, "loss"), user.document.optimum
    assert_allclose(page.chart.places.T, [optimum.margins, optimum.xi], atol=1e-12)
    totals = [optimum.errors, optimum.xi.sum(), optimum.xi @ optimum.xi]
    assert [*map(number, cells(page.sheet)["sum"][1:4])] == pytest.approx(totals, abs=1e-4)
    worst = optimum.xi.argmax()
    user.click(on_chart(user, page.chart, *page.chart.places[worst]))
    assert user.document.selection.tolist() == [worst]
    user.click(page.logistic)
    assert "logistic" in user.document.scene.display.overlays
