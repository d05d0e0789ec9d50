"""Typing points and values never makes an edit that nobody meant."""

import pytest
from PySide6.QtWidgets import QApplication

from marginlab.gui.look.widgets import ValueField
from tests.gui.user import Column


def typed(user, text):
    for word in text.split():
        (user.keys if word[0].isupper() else user.type)(word)


def points(user):
    scene = user.document.scene
    return [[*x, y] for x, y in zip(scene.data.X.tolist(), scene.training.y.tolist(), strict=True)]


@pytest.mark.parametrize(
    "keys",
    [
        "1 Tab 3 Tab -1 Return 1/2 Tab 4 Tab -1 Return 5 Tab 0 Tab 1 Return Return",
        "1 Tab 3 Tab - Tab 0,5 Tab 4 Tab Tab 5 Tab Tab + Tab Esc",
        "1 Return 3 Return -1 Return .5 Return 4 Return Return 5 Return Return 1 Return Esc",
        "1 Tab x Tab 3 Tab -1 Return 9 Tab Backtab .5 Tab 4 Return 5 Tab 0 Tab 1 Return 7 Tab Esc",
    ],
)
def test_a_list_of_points_with_one_step_for_each(user, keys):
    typed(user, f"Ins {keys}")
    wanted = [[1, 3, -1], [0.5, 4, -1], [5, 0, 1]]
    assert not user.document.scene.display.overlays and user.plot.hasFocus()
    for left in (3, 2, 1, 0):
        assert points(user)[4:] == wanted[:left] and len(user.column(Column.Y)) == 4 + left
        user.keys("Ctrl+Z")


def test_undo_in_the_middle_of_a_list(user):
    typed(user, "Ins 1 Tab 3 Return Ctrl+Z 1 Tab 2 Return Esc")
    assert points(user)[4:] == [[1, 2, 1]]


def test_typing_over_the_points_runs_on_into_new_ones(user):
    user.click(user.cell(2, Column.X1))
    user.keys("4")
    typed(user, "Tab 1 Tab 1 Return 5 Tab 1 Tab -1 Return 6 Tab 1 Tab 1 Return Esc")
    assert points(user)[2:] == [[4, 1, 1], [5, 1, -1], [6, 1, 1]]
    assert len(user.document.history.past) == 4


def test_after_one_cell_a_digit_is_a_shortcut_again(user):
    user.click(user.cell(2, Column.Y))
    typed(user, "Return -1 Return")
    user.keys("1")
    assert points(user)[2] == [2, 0, -1] and user.document.scene.display.overlays


@pytest.mark.parametrize(("keys", "added"), [("", []), ("7", []), ("7 Tab 1", [[7, 1, 1]])])
def test_a_click_elsewhere_keeps_only_a_whole_point(user, keys, added):
    typed(user, f"Ins {keys}")
    user.click(user.window.side.settings.C)
    assert points(user)[4:] == added and len(user.column(Column.Y)) == 4 + len(added)


def test_a_look_at_another_window_ends_nothing(user, new_user):
    typed(user, "Ins 7 Tab 1")
    new_user()
    user.activate()
    typed(user, "Tab -1 Return")
    assert points(user)[4:] == [[7, 1, -1]]


def test_enter_in_any_field_returns_to_the_plot(user):
    user.document.edit("Your line", lambda scene: scene.with_overlay("own_line", True))
    user.settle()
    fields = [field for field in user.window.findChildren(ValueField) if field.isVisible()]
    assert len(fields) >= 5
    for field in fields:
        user.fill(field, "0.25")
        assert QApplication.focusWidget() is user.plot
