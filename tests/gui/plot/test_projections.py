"""One feature, three and more, and test points."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from marginlab.gui.layers.stack import LAYERS
from marginlab.gui.look.theme import LIGHT
from marginlab.solver.kernels import Kernel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.scene import Scene
from tests.gui.plot.seeing import deep, heard, painted, place_of, show
from tests.gui.plot_text import texts
from tests.gui.user import RIGHT

STEP = QPoint(40, -25)


def drag_a_point(user):
    """The highest, which has no neighbour to be mistaken for. Returns its row and its move."""
    before, row = user.document.scene.data.X, int(user.plot.frame().places[:, 1].argmax())
    start = user.pixel(place_of(user, row))
    user.press(start)
    for share in (0.5, 1):
        user.move(start + STEP * share)
        user.settle()
        assert (user.pixel(place_of(user, row)) - start - STEP * share).manhattanLength() <= 2
    user.release(start + STEP)
    moves = user.document.scene.data.X - before
    assert moves.any(axis=1).nonzero()[0].tolist() == [row]
    user.assert_table_is_fresh()
    return row, moves[row]


def test_plain_data_have_nothing_to_choose(user):
    assert user.plot.view_chooser.isHidden() and "slice" not in heard(user)


@pytest.mark.parametrize("kernel", [Kernel(), Kernel("rbf", gamma=0.2), Kernel("poly")])
def test_along_w_each_point_is_at_its_true_distance(user, kernel):
    show(user, deep(5), kernel=kernel)
    best, X = user.document.optimum, user.document.scene.data.X
    assert user.plot.frame().places[:, 0] == pytest.approx(best.boundary(X) / best.norm)
    assert "along w" in texts(user) and "slice" not in texts(user)
    view = user.plot.mapping().view
    assert view.left < -best.margin and best.margin < view.right


def test_along_w_the_plane_keeps_still_under_a_drag(user):
    show(user, deep(5))
    basis = user.plot.frame().projection.basis
    _, move = drag_a_point(user)
    assert move == pytest.approx(basis @ move @ basis)
    best, X = user.document.optimum, user.document.scene.data.X
    assert user.plot.frame().places[:, 0] == pytest.approx(best.boundary(X) / best.norm)


def test_two_features_are_a_slice_and_a_drag_changes_only_them(user):
    show(user, deep(5))
    user.choose(user.plot.view_chooser.x_axis, "x₄")
    user.choose(user.plot.view_chooser.y_axis, "x₃")
    X, best = user.document.scene.data.X, user.document.optimum
    assert (user.plot.frame().places == X[:, [3, 2]]).all() and "slice" in texts(user)
    on_it = X.mean(axis=0)
    on_it[3] -= (best.w @ on_it + best.b) / best.w[3]
    user.menu("Teach", "Show", "Rings")
    assert painted(user, on_it[[3, 2]], LIGHT.ink)
    assert drag_a_point(user)[1].nonzero()[0].tolist() == [2, 3]
    user.keys(*["Ctrl+Z"] * 4)
    assert "along w" in texts(user) and user.plot.view_chooser.x_axis.currentText() == "Along w"


@pytest.mark.parametrize("kernel", [Kernel(), Kernel("rbf", gamma=0.3)])
def test_three_dimensions_turn_and_a_point_moves_at_its_own_depth(user, kernel):
    show(user, deep(3), kernel=kernel)
    user.choose(user.plot.view_chooser.x_axis, "Three dimensions")
    assert all(text in texts(user) for text in ("perspective", "x₃", "boundary"))
    scene, corner = user.document.scene, user.pixel(0.9 * user.plot.mapping().corners()[3])
    user.drag(corner, corner + QPoint(100, 0))
    pose = user.document.scene.display.pose
    assert pose.turn == scene.display.pose.turn + 45 and user.document.scene.data is scene.data
    _, move = drag_a_point(user)
    assert move @ pose.axes[2] == pytest.approx(0, abs=1e-12)
    user.click(corner)
    assert len(user.document.scene.data) == 30  # a pixel stands for a whole line of sight


def test_one_feature_gets_a_number_line(user):
    show(user, Scene.of([[-2.0], [0.0], [2.0], [3.0]], [-1, -1, 1, 1], hard=True))
    assert painted(user, (1, 2), LIGHT.ink) and painted(user, (3, 0), LIGHT.positive)
    user.keys("G")
    user.drag((2, 0), (1, 2))
    user.click((-1, -1), RIGHT)
    assert user.document.scene.data.X.ravel().tolist() == [-2, 0, 1, 3, -1]
    assert painted(user, (0.5, 2), LIGHT.ink)


def test_a_marked_point_is_hollow_never_trains_and_can_be_wrong(user):
    user.click((2, 0))
    user.keys("T", "Esc")
    assert user.document.scene.data.uses.tolist() == [0, 0, Use.TEST, 0]
    assert user.document.optimum.margin == pytest.approx(3 / 8**0.5)
    assert painted(user, (2, 0), LIGHT.paper, 0) and "hollow: test point" in texts(user)
    assert not painted(user, (2, 0), LIGHT.bad, 12)
    user.drag((2, 0), (0.5, 1.5))
    user.keys("Esc")
    assert painted(user, (0.5, 1.5), LIGHT.bad, 12) and user.results["Test errors"] == "1 of 1"
    user.click((0.5, 1.5))
    user.keys("Shift+T")
    assert len(user.document.scene.training.y) == 4


def test_views_of_the_plane_say_that_they_need_it(user):
    show(user, deep(4), overlays=frozenset({"hulls"}))
    assert "Convex Hulls; This needs" in heard(user) and "two features" in heard(user)


VIEWS = [(1, {}), (3, {"solid": True}), (3, {"axes": (2, 0)}), (4, {}), (4, {"solid": True})]


@pytest.mark.parametrize(("d", "view"), VIEWS)
def test_awkward_scenes_draw_in_every_view_with_every_overlay_on(user, d, view):
    plain = deep(d, 12)
    three = plain.but(classes=("a", "b", "c"), labels=np.arange(12) % 3)
    for scene in (
        plain,
        plain.without_rows(np.arange(12)),
        plain.without_rows(np.arange(1, 12)),
        plain.but(X=np.ones((12, d))),
        plain.but(X=np.ones((12, d)), hard=True),
        plain.but(X=plain.data.X * np.logspace(-3, 6, d), kernel=Kernel("rbf")),
        three,
        three.but(shown=three.class_pairs[1], kernel=Kernel("poly")),
    ):
        show(user, scene, overlays=frozenset(k.name for k in LAYERS if k.name), **view)
        user.document.edit(
            "Add", lambda s: s.but(data=s.data.with_points([0.5] * d, -1, Use.NEW_POINT))
        )
        assert not user.notice and not re.search(r"\bnan", texts(user))
        user.keys("K", "Shift+K")
        assert not re.search(r"\bnan", heard(user))


def test_other_data_get_their_own_view_back(user):
    show(user, deep(3), solid=True)
    show(user, four_points())
    assert user.plot.view_chooser.isHidden() and painted(user, (2.2, 1.2), LIGHT.ink)
    user.keys("Ctrl+Z")
    assert user.plot.view_chooser.x_axis.currentText() == "Three dimensions"
