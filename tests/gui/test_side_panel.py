import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QSpinBox

from tests.families import ROUTES
from tests.gui.user import RIGHT, Column


@pytest.fixture
def settings(user):
    return user.window.side.settings


@pytest.mark.parametrize(("formulation", "method"), ROUTES)
def test_each_route_does_its_own_work_and_gives_one_table(user, settings, formulation, method):
    title = {"slsqp": "SLSQP"}.get(method, method)
    user.choose(settings.method, "SMO")
    user.click(settings.formulation.buttons[formulation])
    user.choose(settings.method, title)
    work = user.window.side.results.work_label.text()
    assert work.startswith(f"{title} took") and f"on the {formulation}" in work
    assert user.column(Column.ALPHA) == ["0.5000", "0.5000", "1.0000", "0.0000"]


def test_typing_C(user, settings):
    user.fill(settings.C, "1/2")
    assert settings.margin.buttons["soft"].isChecked()
    assert user.numbers(Column.ALPHA).max() == 0.5 and user.numbers(Column.XI).max() > 0
    user.assert_table_is_fresh()
    user.fill(settings.C, "inf")
    assert settings.margin.buttons["hard"].isChecked()
    user.keys("Ctrl+Z")
    assert settings.C.text() == "0.5"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("0", "greater than 0"), ("-2", "greater than 0"), ("ten", "“ten”"), ("nan", "“nan”")],
)
def test_a_bad_C_is_named_and_changes_nothing(user, settings, typed, cause):
    before = user.document.scene
    user.fill(settings.C, typed)
    assert cause in user.notice
    assert user.document.scene is before and settings.C.text() == "∞"


def test_a_sweep_of_the_slider_is_live_and_is_one_undo_step(user, settings):
    user.click(settings.margin.buttons["soft"])
    slider = settings.slider
    handle = user.pixel(slider) - QPoint(slider.width() // 14, 0)
    user.press(handle)
    for shift in (10, 20, 30):
        user.move(handle - QPoint(shift, 0))
        user.settle()
        assert user.numbers(Column.ALPHA).max() == pytest.approx(float(settings.C.text()), abs=1e-4)
    user.release(handle - QPoint(30, 0))
    assert user.document.scene.model.C < 0.2
    user.keys("Ctrl+Z")
    assert settings.C.text() == "1"
    user.keys("PgUp")
    assert settings.C.text() == "10"


def test_two_sweeps_of_the_slider_are_two_undo_steps(user, settings):
    user.click(settings.margin.buttons["soft"])
    slider, step = settings.slider, QPoint(settings.slider.width() // 8, 0)
    handle = user.pixel(slider) - QPoint(slider.width() // 14, 0)
    user.drag(handle, handle + step)
    between = user.document.scene.model.C
    user.drag(handle + step, handle + 2 * step)
    assert between < user.document.scene.model.C
    user.keys("Ctrl+Z")
    assert between == user.document.scene.model.C


def test_an_impossible_hard_margin_shows_no_answer_and_offers_the_soft_one(user):
    user.keys("G")
    user.click((2.5, 0), RIGHT)
    assert user.status.startswith("Not separable")
    assert user.results == {} and set(user.column(Column.ALPHA)) == {""}
    assert np.allclose(user.document.solution.hull_overlap.point[1], 0)
    user.click(user.window.side.results.remedy)
    assert user.status.startswith("Optimal") and user.numbers(Column.XI).max() > 1
    assert not user.window.side.results.remedy.isVisible()


@pytest.mark.parametrize(
    "title", ["Separable", "Overlapping", "An outlier", "XOR", "Rings", "Moons"]
)
def test_examples_are_solved_seeded_and_undoable(user, title):
    user.menu("Examples", title)
    first = user.column(Column.X1)
    assert len(first) == 40 and user.status.startswith("Optimal")
    user.assert_table_is_fresh()
    user.keys("Ctrl+Z")
    assert len(user.column(Column.X1)) == 4
    user.menu("Examples", title)
    assert user.column(Column.X1) == first
    user.keys("Ctrl+R")
    assert user.column(Column.X1) != first


def test_an_example_of_a_chosen_size_and_noise(user):
    user.menu("Examples", "Size and Noise")
    dialog = QApplication.activeModalWidget()
    for box, text in ((dialog.findChild(QDoubleSpinBox), "0"), (dialog.findChild(QSpinBox), "300")):
        user.focus(box)
        user.keys("Ctrl+A")
        user.type(text)
    user.keys("Return")
    assert len(user.column(Column.X1)) == 300 and user.results["Errors"] == "0 of 300"


def test_sliding_C_from_the_hard_margin_makes_it_soft(user, settings):
    slider = settings.slider
    handle = user.pixel(slider) + QPoint(slider.width() // 2 - 6, 0)
    user.drag(handle, handle - QPoint(slider.width() * 3 // 4, 0))
    assert not user.document.scene.model.hard and user.document.scene.model.C < 0.5
    user.assert_table_is_fresh()
    user.keys("Ctrl+Z")
    assert settings.C.text() == "∞" and slider.value() == slider.maximum()


def test_escape_drops_what_was_typed_and_returns_to_the_plot(user, settings):
    user.keys("F5")
    user.click(settings.C)
    user.keys("Ctrl+A")
    user.type("12")
    user.keys("Esc", "5")
    assert user.document.scene.model.hard and settings.C.text() == "∞"
    assert user.window.presenting.is_active and "hulls" in user.document.scene.display.overlays


def test_a_variant_that_is_in_force_stays_in_view_when_the_others_fold_away(user, settings):
    variants = settings.variants
    user.click(variants.fold)
    user.click(variants.loss.buttons["squared"])
    user.click(variants.fold)
    assert variants.loss.isVisible() and not variants.bias.isVisible()
    user.click(variants.fold)
    user.focus(variants.balanced)
    user.keys("Space")
    user.click(variants.loss.buttons["hinge"])
    user.click(variants.fold)
    assert user.document.scene.model.in_force == ["balanced"]
    assert variants.weights[0].isVisible() and not variants.loss.isVisible()
