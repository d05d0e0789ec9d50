import pytest
from PySide6.QtCore import Qt

from marginlab.solver import Kernel
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.tabs.reading import cells, on_chart, on_line, opened


def test_the_four_points_breakpoints(user):
    user.document.set_fractions(True)
    tab = opened(user, "path")
    assert list(cells(tab.sheet))[1:] == ["2/9", "1/3", "2/3", "1"]
    assert cells(tab.sheet)["2/3"] == ["α₄ falls to 0"]
    assert tab.summary.text().split()[-3:] == ["C", "=", "1."]
    assert (tab.alphas.shown_cursor.text, tab.slack.shown_cursor.text) == ("hard", "0")


def test_dragging_the_cursor_sets_C_as_one_step(user):
    tab = opened(user, "path")
    found = tab.result
    user.drag(on_chart(user, tab.margin, 5), on_chart(user, tab.margin, 0.1))
    assert pytest.approx(0.1, rel=0.02) == user.document.scene.problem().C
    assert float(tab.slack.shown_cursor.text) == pytest.approx(
        user.document.optimum.xi.sum(), rel=1e-3
    )
    assert tab.result is found
    user.click(on_chart(user, tab.alphas, 0.345))
    assert pytest.approx(1 / 3, rel=1e-12) == user.document.scene.model.C
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.document.scene.model.hard


def test_a_view_that_no_longer_applies_ignores_the_selection(user):
    tab = opened(user, "path")
    user.window.study.open(None)
    user.document.open(example_scene(Recipe("moons"), Kernel("rbf")), "Moons")
    user.settle()
    user.click(tuple(user.document.scene.data.X[30]))
    assert opened(user, "path") is tab and user.document.selection.size and tab.why_unavailable()


def test_the_keyboard_sets_C(user):
    opened(user, "path").alphas.setFocus()
    user.keys("Shift+Left", "Shift+Left")
    assert pytest.approx(2 / 3) == user.document.scene.model.C
    assert user.window.side.settings.C.text() == "2/3"
    user.keys("Shift+Right", "Right")
    assert user.document.scene.model.C == 1.26


def test_the_trade_off_sets_C_too(user):
    tab = opened(user, "path", "trade")
    there = tab.result.path.at(0.1)
    user.click(on_chart(user, tab.trade, there.regulariser[0], there.slack[0]))
    optimum = user.document.optimum
    assert pytest.approx(0.1, rel=0.06) == user.document.scene.model.C
    assert (tab.trade.shown_cursor.x, tab.trade.shown_cursor.y) == pytest.approx(
        (optimum.norm**2 / 2, optimum.xi.sum())
    )


def test_curves_and_breakpoints_are_linked_with_the_points(user):
    tab = opened(user, "path")
    on_curve = on_chart(user, tab.alphas, 4, 1)
    user.move(on_curve)
    assert user.document.hovered == 2
    user.click(on_curve, modifier=Qt.ControlModifier)
    assert user.document.selection.tolist() == [2] and user.document.scene.model.hard
    user.click(on_line(user, tab.sheet, 3))
    assert user.document.selection.tolist() == [3]
    assert pytest.approx(2 / 3) == user.document.scene.model.C
    user.click((0, 0))
    assert [curve.y[-1] for curve in tab.alphas.highlights] == pytest.approx([0.5])


def test_the_path_follows_the_points(user):
    tab = opened(user, "path")
    user.drag((2, 0), (1.5, 0.5))
    assert tab.result.path.hard_margin_C == pytest.approx(user.document.optimum.alpha.max())
    user.drag((1.5, 0.5), (0.5, 1.5))
    assert tab.result.path.hard_margin_C is None


@pytest.mark.parametrize("view", ["alpha", "trade"])
def test_escape_cancels_a_drag_of_the_cursor(user, view):
    tab = opened(user, "path", view)
    chart = tab.trade if view == "trade" else tab.margin
    user.document.select([1])
    user.press(on_chart(user, chart, 0.5))
    user.move(on_chart(user, chart, 0.1))
    assert not user.document.scene.model.hard
    user.keys("Esc")
    user.move(on_chart(user, chart, 0.2))
    user.release(on_chart(user, chart, 0.2))
    assert user.document.scene.model.hard and len(user.document.history.past) == 1
    assert user.document.selection.tolist() == [1]
    user.click(on_chart(user, chart, 0.1))
    user.keys("Esc")  # after the release it is the window's again
    assert not user.document.scene.model.hard and not len(user.document.selection)


def test_a_hard_margin_that_does_not_exist_has_no_cursor(user):
    user.document.open(example_scene(Recipe("xor", 8)).but(hard=True), "XOR")
    tab = opened(user, "path")
    assert [chart.shown_cursor for chart in tab.charts] == [None] * 4
    user.click(on_chart(user, tab.margin, 1))
    assert float(tab.margin.shown_cursor.text) == pytest.approx(
        user.document.optimum.margin, rel=1e-3
    )


def test_the_charts_take_the_spare_height(user):
    tab = opened(user, "path")
    assert tab.margin.height() > tab.margin.sizeHint().height()


def test_breakpoints_get_the_digits_that_tell_them_apart(user):
    tab = opened(user, "path")
    assert list(cells(tab.sheet))[1:] == ["0.2222", "0.3333", "0.6667", "1"]
    user.document.open(example_scene(Recipe("overlapping", 600)).with_C(3e-4), "Crowded")
    user.settle()
    assert len(cells(tab.sheet)) == len(tab.sheet.lines) == 7
