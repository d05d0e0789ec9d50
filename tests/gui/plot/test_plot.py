"""What is really painted, read back from the pixels."""

from xml.etree import ElementTree

import numpy as np
import pytest

from marginlab.gui.look.theme import LIGHT
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.plot.seeing import painted, picture
from tests.gui.plot_text import drawing, struck_numbers


def show(user, X, y, **settings):
    scene = Scene.of(np.array(X, dtype=float), np.array(y, dtype=float), **settings)
    user.document.open(scene.but(hidden=frozenset({"legend"})), "Test")
    user.settle()


def test_the_boundary_the_margins_and_the_sides(user):
    assert painted(user, (2.2, 1.2), LIGHT.ink) and not painted(user, (2.2, 0.9), LIGHT.ink)
    assert painted(user, (3.2, 1.2), LIGHT.positive, 5)
    assert painted(user, (1.2, 1.2), LIGHT.negative, 5)
    plus, band, minus = (
        picture(user)[user.pixel(at).y(), user.pixel(at).x()]
        for at in ((3.8, 0.7), (2.2, 0.7), (0.2, 0.7))
    )
    assert plus[2] > plus[0] and minus[0] > minus[2] and band.sum() < plus.sum()


def test_a_vertical_boundary(user):
    show(user, [[0.2, 0], [2.2, 0], [2.2, 2]], [-1, 1, 1], hard=True)
    assert all(painted(user, (1.2, x2), LIGHT.ink) for x2 in (-0.3, 0.8, 2.3))


def test_coincident_points_show_both_classes(user):
    show(user, [[0, 0], [2, 2], [1, 0], [1, 0]], [-1, 1, 1, -1])
    assert painted(user, (1, 0), LIGHT.positive, 6) and painted(user, (1, 0), LIGHT.negative, 6)


def test_no_line_is_left_once_the_hulls_meet(user):
    user.click((3, 0))
    user.keys("F", "Esc")
    user.drag((3, 0), (4.4, -0.4))
    assert user.status.startswith("Not separable")
    assert painted(
        user, user.document.solution.hull_overlap.point, LIGHT.bad, 12
    )  # a star, behind point 3
    assert not painted(user, (3.2, 2.2), LIGHT.ink)


@pytest.mark.parametrize("size", [300, 40_000])
def test_a_crowd_patched_during_a_drag_looks_as_if_painted_afresh(user, size):
    user.document.open(example_scene(Recipe("overlapping", size)), "Crowd")
    user.settle()
    start = user.document.scene.data.X[user.document.optimum.support.argmax()]
    user.press(start)
    for step in range(1, 6):
        user.move(start + 0.2 * step)
        user.settle()
    user.release(start + 1)
    area = user.plot.geometry()
    patched = picture(user)[area.top() : area.bottom(), area.left() : area.right()]
    user.keys("Ctrl+-")
    user.document.show_view(None)
    user.document.undo()
    user.plot.repaint()
    user.document.redo()
    user.settle()
    afresh = picture(user)[area.top() : area.bottom(), area.left() : area.right()]
    assert (patched == afresh).all()


def test_no_line_strikes_through_a_number_on_the_first_screen(user):
    X, best = user.document.scene.data.X, user.document.optimum
    assert struck_numbers(drawing(user), user.plot.mapping(), X, best.boundary) == []


def test_a_number_with_no_room_is_shown_once_its_point_is_selected(user):
    huddle = [[i % 5 / 40, i // 5 / 40] for i in range(25)]
    show(user, [*huddle, [9, 9]], [1] * 25 + [-1])
    assert ">26<" in drawing(user).decode() and ">13<" not in drawing(user).decode()
    user.keys(*["J"] * 13)
    assert ">13<" in drawing(user).decode()


def test_in_a_crowd_each_number_is_nearest_to_its_own_point(user):
    user.document.open(example_scene(Recipe("overlapping", 40)).with_C(0.05), "Crowd")
    user.settle()
    pixels = user.plot.mapping().to_pixels(user.document.scene.data.X)
    written = ElementTree.fromstring(drawing(user)).findall(".//{*}text")
    middles = {
        int(t.text): (float(t.get("x")) + 3.5 * len(t.text), float(t.get("y")) - 4)
        for t in written
        if (t.text or "").isdigit() and int(t.text) > 5  # the axes have the lower numbers too
    }
    assert len(middles) > 15
    for number, middle in middles.items():
        distances = np.hypot(*(pixels - middle).T)
        assert distances[number - 1] < distances.min() + 1, number
