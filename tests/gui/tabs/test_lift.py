import numpy as np
from PySide6.QtCore import QPoint

from marginlab.solver import Kernel
from marginlab.solver.scene.camera import CameraPose
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.lifted_surface import kernel_with_height

from .reading import opened, reason

RINGS = example_scene(Recipe("rings", 20)).but(hard=True)
BOWL = RINGS.but(kernel=kernel_with_height("x1^2 + x2^2"))


def lifted(user, scene):
    user.document.open(scene, "Rings")
    return opened(user, "kernels", "lift")


def heights(page):
    page.picture.grab()
    return -page.picture.linked_points.pixels[:, 1]


def test_choosing_a_bowl_lifts_the_rings_apart(user):
    page = lifted(user, RINGS)
    assert not page.picture.shown.z_title and not page.rise.isEnabled()
    user.choose(page.heights, "x₁² + x₂²")
    assert user.document.optimum and user.document.scene.model == BOWL.model
    user.wait_until(lambda: page.animation.state() == page.animation.State.Stopped)
    user.focus(page.picture)
    user.keys(*["Up"] * 4)  # the eye is now level with the points
    outer = RINGS.training.y < 0
    assert heights(page)[outer].min() > heights(page)[~outer].max()
    user.focus(page.rise)
    user.keys("Home")
    assert np.ptp(heights(page)) < 1e-6


def test_the_button_alone_lifts_flat_points_onto_the_bowl(user):
    page = lifted(user, RINGS)
    user.click(page.play)
    assert user.document.optimum and user.document.scene.model == BOWL.model


def test_a_drag_turns_it_as_one_step_and_esc_turns_it_back(user):
    page = lifted(user, BOWL)
    middle, shown = user.pixel(page.picture), page.picture.shown
    user.drag(middle, middle + QPoint(100, 20))
    assert user.document.scene.display.pose == CameraPose().rotated_by(45, 9)
    assert page.picture.shown is shown
    user.press(middle)
    user.move(middle + QPoint(-50, 0))
    user.keys("Esc")
    user.release(middle)
    assert user.document.scene.display.pose == CameraPose().rotated_by(45, 9)
    user.keys("Ctrl+Z")
    assert user.document.scene.same_as(BOWL)


def test_it_follows_a_drag_in_the_plot_and_a_click_selects(user):
    page = lifted(user, BOWL)
    user.drag(BOWL.data.X[1], 1.25 * BOWL.data.X[1])
    assert page.picture.shown.points[:, 2].argmax() == 1
    page.picture.grab()
    pixel = page.picture.linked_points.pixels[5]
    user.click(page.picture.mapTo(user.window, QPoint(*map(round, pixel))))
    assert user.document.selection.tolist() == [5]


def test_a_bad_height_changes_nothing(user):
    page = lifted(user, BOWL)
    user.fill(page.height_field, "x1 +* 2")
    assert user.notice and user.document.scene.same_as(BOWL)
    assert page.height_field.text() == "x1^2 + x2^2"
    user.document.open(BOWL.but(kernel=Kernel("rbf")), "Bumps")
    user.settle()
    assert not reason(page) and page.picture.shown.z_title == "z = Φ(x) along w"
