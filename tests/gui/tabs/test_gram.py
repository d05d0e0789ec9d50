import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint

from marginlab.solver import Kernel
from marginlab.solver.scene.examples import example_scene, four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.tabs import reading as views


def opened(user, scene):
    user.document.open(scene, "Test")
    return views.opened(user, "kernels", "gram")


def cell(user, page, row, column):
    x, y = page.map.mapping().to_pixels((column + 0.5, -row - 0.5))
    return page.map.mapTo(user.window, QPoint(round(x), round(y)))


def reading(page):
    return page.reading.lines[0].cells[0]


def test_a_cell_points_to_the_table(user):
    page = opened(user, four_points())  # class +1 comes first: points 3, 4, 1, 2
    user.move(cell(user, page, 1, 3))
    assert (reading(page), user.document.hovered) == ("K(x₄, x₂) = 6", 3)
    user.click(cell(user, page, 0, 3))
    assert [index.row() for index in user.window.table.selectionModel().selectedRows()] == [1, 2]
    user.keys("Down", "Left", "Left")
    assert (reading(page), user.document.selection.tolist()) == ("K(x₄, x₄) = 9", [3])


def test_the_table_points_to_a_cell(user):
    page = opened(user, four_points())
    before = page.map.grab().toImage()
    user.click(user.cell(1, 0))
    assert reading(page) == "K(x₂, x₂) = 8"
    assert page.map.grab().toImage() != before


@pytest.mark.parametrize(
    ("kernel", "squared", "cosine"),
    [
        (Kernel(), 10, 0),
        (Kernel("poly", degree=2, gamma=1, coef0=1), 70, 1 / 36),
        (Kernel("rbf", gamma=0.1), 2 - 2 / np.e, 1 / np.e),
    ],
)
def test_distance_and_cosine_need_no_labels_to_train_on(user, kernel, squared, cosine):
    page = opened(user, Scene.of([[1, -2], [2, 1], [3, 0]], [1, 1, 1], kernel=kernel))
    user.click(cell(user, page, 0, 1))
    shown = {name: views.number(row[0].split()[-1]) for name, row in views.cells(page.pair).items()}
    assert shown == pytest.approx({"distance": squared**0.5, "cosine": cosine}, rel=1e-3)


def test_it_follows_drags_and_the_kernel(user):
    page = opened(user, four_points())
    user.choose(user.window.side.settings.kernel, "RBF")
    user.drag((2, 2), (1, 1))
    X, gamma = user.document.scene.data.X[[2, 3, 0, 1]], user.document.scene.model.kernel.gamma
    assert_allclose(page.map.gram.K, np.exp(-gamma * ((X[:, None] - X) ** 2).sum(axis=2)))
    assert page.formula.text().endswith(f"γ = {gamma:.4g}")


def test_a_thinned_matrix_brings_in_the_selected_point(user):
    page = opened(user, example_scene(Recipe("overlapping", 2000)))
    assert "400 of the 2,000" in page.notes.text()
    assert 2 not in page.map.rows
    user.click(user.cell(2, 0))
    assert reading(page).startswith("K(x₃, x₃)")


def test_it_says_why_there_is_no_matrix(user):
    page = opened(user, Scene())
    assert page.area.reason.text() == "There are no points yet."
    opened(
        user, Scene.of([[1, 1], [-1, 1]], [1, -1], kernel=Kernel("transform", phi="log(x1); x2^2"))
    )
    assert "at point 2" in page.area.reason.text()
