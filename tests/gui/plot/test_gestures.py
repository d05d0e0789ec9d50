"""The mouse and the keyboard on the plot. The window opens on the four-point example."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from tests.gui.user import LEFT, MIDDLE, RIGHT, Column

FOUR = [[0, 0], [2, 2], [2, 0], [3, 0]]


def points(user):
    return np.column_stack([user.numbers(Column.X1), user.numbers(Column.X2)])


def near(values):
    """Within a pixel or two."""
    return pytest.approx(np.array(values), abs=0.015)


def test_the_first_screen_is_the_solved_example(user):
    assert points(user).tolist() == FOUR
    assert user.column(Column.ALPHA) == ["0.5000", "0.5000", "1.0000", "0.0000"]
    assert user.column(Column.SUPPORT) == ["yes", "yes", "yes", "no"]
    assert user.results["Hyperplane"] == "x₁ − x₂ − 1 = 0"
    assert user.status.startswith("Optimal")
    assert "Click to add" in user.window.status_bar.hint.text()
    shown = {name for name, dock in user.window.area.panels.items() if dock.isVisible()}
    assert shown == {"side", "table"}
    unit = user.plot.mapping().pixel_size
    assert unit[0] == pytest.approx(unit[1])


def test_clicks_add_the_current_class_and_right_clicks_the_other(user):
    user.click((4, 1))
    user.click((-1, 1), RIGHT)
    user.keys("N")
    user.click((0, 2))
    user.click((3.5, 0.5), RIGHT)
    assert points(user)[4:] == near([[4, 1], [-1, 1], [0, 2], [3.5, 0.5]])
    assert user.column(Column.Y)[4:] == ["+1", "−1", "−1", "+1"]
    user.assert_table_is_fresh()


def test_the_tool_bar_chooses_the_class(user):
    user.click(user.window.tool_bar.widgetForAction(user.window.commands["class.negative"]))
    user.click((0, 2))
    assert user.column(Column.Y)[-1] == "−1"


def test_everything_follows_a_drag_which_is_one_undo_step(user):
    view = user.plot.mapping()
    user.keys("G")
    user.press((2, 0))
    user.move((2.5, 0))
    user.settle()
    assert user.results["w"] == "(0.8000, −0.8000)"
    user.move((4, 0))
    user.settle()
    assert user.column(Column.ALPHA) == ["0.1111", "0.3333", "0.0000", "0.4444"]
    user.release((4, 0))
    assert user.plot.mapping() == view
    user.keys("Ctrl+Z")
    assert points(user).tolist() == FOUR
    assert not user.window.commands["edit.undo"].isEnabled()
    user.keys("Ctrl+Shift+Z")
    assert points(user)[2].tolist() == [4, 0]


def test_escape_takes_back_a_drag(user):
    user.press((2, 0))
    user.move((2.5, 1))
    user.keys("Esc")
    user.move((3, 1))
    user.release((3, 1))
    assert points(user).tolist() == FOUR
    assert not user.window.commands["edit.undo"].isEnabled()


def test_deleting_the_dragged_point_ends_the_drag(user):
    user.press((3, 0))
    user.move((3.5, 1))
    user.keys("Del")
    user.move((4, 1))
    user.release((4, 1))
    assert points(user).tolist() == FOUR[:3]


def test_a_rubber_band_selects_and_the_selection_moves_together(user):
    user.drag((1.5, 0.4), (3.5, -0.4))
    assert user.document.selection.tolist() == [2, 3]
    user.drag((3, 0), (4, 0.5))
    assert points(user) == near([[0, 0], [2, 2], [3, 0.5], [4, 0.5]])
    user.assert_table_is_fresh()


def test_shift_adds_to_the_selection_and_takes_from_it(user):
    user.click((0, 0))
    user.click((3, 0), LEFT, Qt.ShiftModifier)
    user.drag((1.5, 2.3), (2.5, 1.5), LEFT, Qt.ShiftModifier)
    assert user.document.selection.tolist() == [0, 1, 3]
    user.click((0, 0), LEFT, Qt.ControlModifier)
    assert user.document.selection.tolist() == [1, 3]
    user.keys("Esc")
    assert not len(user.document.selection)


def test_flip_delete_and_clear(user):
    user.click((2, 0))
    user.keys("F")
    assert user.column(Column.Y) == ["−1", "−1", "−1", "+1"]
    assert user.results["w"] == "(2.0000, 0.0000)"
    user.keys("Del")
    assert user.column(Column.ALPHA) == ["0.1111", "0.3333", "0.4444"]
    user.menu("points.clear")
    assert user.column(Column.NUMBER) == []
    assert "add a point of each class" in user.status
    user.click((1, 1))
    assert "add a point of class −1" in user.status
    user.keys(*["Ctrl+Z"] * 4)
    assert user.column(Column.ALPHA) == ["0.5000", "0.5000", "1.0000", "0.0000"]


def test_a_right_click_on_a_point_offers_its_commands(user):
    user.click((3, 0), RIGHT)
    popup = user.window.editing.context_menu
    QTest.mouseClick(popup, LEFT, pos=popup.actionGeometry(popup.actions()[1]).center())
    assert points(user).tolist() == FOUR[:3]


def test_arrow_keys_nudge_by_round_steps(user):
    user.keys(*"JJJJ", "Shift+J", *["Right"] * 4, "Shift+Up")
    assert user.document.scene.data.X[2].tolist() == [2.2, 0.5]
    user.assert_table_is_fresh()


def test_snap_is_off_at_first(user):
    user.click((3.6, 1.1))
    user.keys("G")
    user.click((3.1, 1.6))
    assert points(user)[4] == near([3.6, 1.1])
    assert user.document.scene.data.X[5].tolist() == [3, 1.5]


def test_a_stroke_of_the_brush_is_one_undo_step(user):
    user.keys("B")
    user.drag((3.5, 0.3), (4.2, 1.2), steps=8)
    sprayed = len(points(user)) - 4
    assert sprayed > 12 and set(user.column(Column.Y)[4:]) == {"+1"}
    user.drag((-1, 1), (0, 1.5), RIGHT)
    assert set(user.column(Column.Y)[4 + sprayed :]) == {"−1"}
    user.assert_table_is_fresh()
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert points(user).tolist() == FOUR


@pytest.mark.parametrize(("key", "button"), [("V", RIGHT), ("V", MIDDLE), ("H", LEFT)])
def test_panning_and_fitting(user, key, button):
    first, start = user.plot.mapping(), user.pixel((4, 2))
    user.keys(key)
    user.drag(start, start + QPoint(-80, 40), button)
    assert user.pixel((4, 2)) == start + QPoint(-80, 40)
    assert points(user).tolist() == FOUR
    user.keys("Ctrl+0")
    assert user.plot.mapping() == first


def test_the_wheel_zooms_about_the_mouse_and_keys_about_the_middle(user):
    at, unit = user.pixel((2, 2)), user.plot.mapping().pixel_size
    QTest.wheelEvent(user.window.windowHandle(), QPointF(at), QPoint(0, 480))
    assert (user.pixel((2, 2)) - at).manhattanLength() <= 1
    zoomed = user.plot.mapping().pixel_size
    assert zoomed == pytest.approx(unit / 1.0015**480)
    user.keys("Ctrl+-")
    assert user.plot.mapping().pixel_size == pytest.approx(zoomed * 1.4)


def test_the_readout_gives_f_under_the_mouse(user):
    user.move((4, 1))
    words = user.window.status_bar.readout.text.split()
    assert float(words[-3]) == pytest.approx(2, abs=0.02)
    assert words[-2:] == ["predicts", "+1"]


@pytest.mark.parametrize(("key", "button"), [("V", LEFT), ("V", RIGHT), ("B", LEFT)])
def test_a_click_on_the_legend_adds_no_point(user, key, button):
    user.keys(key)
    at = user.plot.mapTo(user.window, user.plot.legend.area.center().toPoint())
    user.click(at, button)
    assert points(user).tolist() == FOUR
    user.menu("View", "Legend")
    user.click(at, button)
    assert len(points(user)) > 4
