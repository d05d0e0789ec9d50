import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from marginlab.solver import Kernel
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.plot_text import drawing, struck_numbers, texts_of
from tests.gui.tabs import reading

SQUARES = Scene.of([[0.5, 0.5], [-1, 0.2], [2, 1], [-1, -2]], [1, 1, -1, -1], hard=True)
SQUARES = SQUARES.but(kernel=Kernel("transform"))


def opened(user, scene):
    user.document.open(scene, "Test")
    return reading.opened(user, "kernels", "features")


def at(user, page, z):
    x, y = page.plot.mapping().to_pixels(z)
    return page.plot.mapTo(user.window, QPoint(round(x), round(y)))


def test_a_preset_separates_the_rings_with_a_straight_line(user):
    page = opened(user, example_scene(Recipe("rings")).but(hard=True))
    assert page.notes.text().startswith("Not separable")
    user.choose(page.presets, "(x₁², x₂²)")
    X, shown = user.document.scene.data.X, page.plot
    assert_allclose(shown.points.data.X, X**2)
    assert shown.boundary.kernel.is_linear
    assert_allclose(shown.boundary(X**2), user.document.optimum.boundary(X))
    assert user.window.width() == 1280
    user.keys("Ctrl+Z")
    assert page.presets.currentText().endswith("no transform")


def test_numbers_keep_off_the_lines_of_feature_space(user):
    X = np.sqrt([[1, 1], [3, 3], [3, 1], [4, 1]])  # after Φ, the margins rise at 45°
    plot = opened(user, SQUARES.but(X=X)).plot
    assert struck_numbers(drawing(user, plot), plot.mapping(), X**2, plot.boundary) == []


@pytest.mark.parametrize(("count", "is_numbered"), [(16, True), (17, False)])
def test_feature_space_numbers_only_a_few_points(user, count, is_numbered):
    Z = np.array([divmod(n, 6) for n in range(count)]) + 1.0  # well apart, and all below 10
    scene = Scene.of(np.sqrt(Z), np.where(Z[:, 1] > 3, 1, -1), kernel=Kernel("transform"))
    assert ("13" in texts_of(drawing(user, opened(user, scene).plot))) == is_numbered


def test_a_typed_formula_lifts_points_on_a_line(user):
    page = opened(user, Scene.of([[-1, 0], [0, 0], [1, 0]], [1, -1, 1], hard=True))
    user.fill(page.fields["z2"], "x^2")
    assert page.equation.lines[0].cells == ["f = 2z₂ − 1"]
    user.fill(page.fields["z2"], "open('x')")
    assert "cannot use" in user.notice
    assert page.fields["z2"].text() == "x^2"
    user.fill(page.fields["z2"], "log(x)")
    assert "undefined or too large at point 1" in page.area.reason.text()
    assert not page.plot.isVisible()


def test_selection_and_hover_are_linked_both_ways(user):
    page = opened(user, SQUARES)
    user.move(at(user, page, (4, 1)))
    assert user.document.hovered == 2
    user.click(at(user, page, (1, 4)))
    user.click(at(user, page, (4, 1)), modifier=Qt.ShiftModifier)
    assert user.document.selection.tolist() == [2, 3]
    user.drag(at(user, page, (2, 2)), at(user, page, (-0.2, -0.3)))
    assert user.document.selection.tolist() == [0, 1]
    before = page.plot.grab().toImage()
    user.click(user.cell(3, 0))
    assert page.plot.frame().selection.tolist() == [3]
    assert page.plot.grab().toImage() != before


def test_a_drag_in_the_plane_moves_the_image_before_the_release(user):
    page = opened(user, SQUARES)
    user.press((2, 1))
    user.move((1.5, 0.5))
    user.settle()
    assert_allclose(page.plot.points.data.X[2], [2.25, 0.25], atol=0.05)
    user.release((1.5, 0.5))


def test_a_drag_in_feature_space_keeps_the_signs_and_is_one_undo_step(user):
    page = opened(user, SQUARES)
    user.drag(at(user, page, (1, 4)), at(user, page, (2.25, 2.25)))
    assert_allclose(user.document.scene.data.X[3], [-1.5, -1.5], atol=0.02)
    user.assert_table_is_fresh()
    user.keys("Ctrl+Z")
    assert_array_equal(user.document.scene.data.X, SQUARES.data.X)


def test_escape_takes_a_drag_back(user):
    page = opened(user, SQUARES)
    user.press(at(user, page, (1, 4)))
    user.move(at(user, page, (2, 3)))
    assert not np.array_equal(user.document.scene.data.X, SQUARES.data.X)
    user.keys("Esc")
    user.move(at(user, page, (2, 2)))
    user.release(at(user, page, (2, 2)))
    assert_array_equal(user.document.scene.data.X, SQUARES.data.X)


def test_an_arrow_key_moves_the_point_in_feature_space(user):
    page = opened(user, SQUARES)
    user.click(at(user, page, (1, 4)))
    user.keys("Right")
    x1, x2 = user.document.scene.data.X[3]
    assert x1 < -1
    assert x2 == -2


def test_deleting_in_the_middle_of_a_drag_ends_it(user):
    page = opened(user, SQUARES)
    user.press(at(user, page, (1, 4)))
    user.keys("Del")
    user.move(at(user, page, (2, 2)))
    user.release(at(user, page, (2, 2)))
    assert_array_equal(user.document.scene.data.X, SQUARES.data.X[:3])


@pytest.mark.parametrize(("name", "size"), [("poly", "6"), ("rbf", "infinitely many")])
def test_a_kernel_is_seen_edge_on(user, name, size):
    page = opened(user, example_scene(Recipe("moons", 12), Kernel(name)))
    assert f"Φ has {size} coordinates" in page.notes.text()
    Z, f, X = page.plot.points.data.X, user.document.optimum.boundary, user.document.scene.data.X
    assert_allclose(page.plot.boundary(Z), f(X), atol=1e-8)
    row = int(Z[:, 0].argmax())
    user.drag(at(user, page, Z[row]), at(user, page, Z[row]) - QPoint(25, 0))
    assert f(user.document.scene.data.X[[row]]) < f(X[[row]])


def test_a_concealed_optimum_stays_hidden(user):
    page = opened(user, user.document.scene.with_overlay("own_line", True))
    assert (page.plot.boundary, page.plot.frame().optimum) == (None, None)
    assert not page.equation.lines
    assert "hidden" in page.notes.text()


@pytest.mark.parametrize("kernel", ["linear", "transform", "rbf"])
def test_with_no_points_it_says_what_to_add(user, kernel):
    page = opened(user, Scene().but(kernel=Kernel(kernel)))
    user.click(page.plot)
    assert "add a point" in page.notes.text()


def test_it_pans_like_the_main_plot_and_a_double_click_fits(user):
    page = opened(user, SQUARES)
    start = at(user, page, (2, 2))
    user.drag(start, start + QPoint(30, -20), Qt.RightButton)
    assert at(user, page, (2, 2)) == start + QPoint(30, -20)
    QTest.mouseDClick(user.window.windowHandle(), Qt.LeftButton, pos=start)
    assert at(user, page, (2, 2)) == start
    assert_array_equal(user.document.scene.data.X, SQUARES.data.X)
