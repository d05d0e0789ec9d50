import pytest
from PySide6.QtCore import QSize

from marginlab.gui.menus.presenting import presenting_scale
from marginlab.solver.scene.scene import Scene
from tests.gui.plot.seeing import show
from tests.gui.plot_text import drawing


def layout(window):
    parts = (window.menuBar(), window.tool_bar, window.status_bar, *window.area.panels.values())
    return [part.size() if part.isVisible() else None for part in parts], window.size()


def type_sizes(window):
    results, margin = window.side.results, window.side.settings.margin
    widgets = (window.table, results.status, results.figures, margin.buttons["hard"])
    return [widget.font().pointSizeF() for widget in widgets]


@pytest.mark.parametrize("way_out", ["F5", "F11", "Esc", "the desktop"])
def test_presenting_enlarges_everything_and_leaving_restores_it(user, way_out):
    window = user.window
    user.keys("Alt+2")
    before, sizes = layout(window), type_sizes(window)
    user.keys("F5")
    assert window.isFullScreen() and user.document.appearance.theme.scale > 1.4
    assert all(now > 1.4 * old for now, old in zip(type_sizes(window), sizes, strict=True))
    assert not any(w.isVisible() for w in (window.menuBar(), window.tool_bar, window.table))
    user.keys("Ctrl+3")
    if way_out == "the desktop":
        window.showNormal()
    else:
        user.keys(way_out)
    user.settle()
    assert not (window.presenting.is_active or window.isFullScreen())
    assert (layout(window), type_sizes(window)) == (before, sizes)


def test_the_panels_to_present_are_chosen_apart_from_the_ordinary_ones(user):
    window = user.window
    user.menu("View", "Panels to Present", "Table")
    user.keys("F5")
    assert window.table.isVisible() and window.side.isVisible()
    user.keys("Ctrl+1", "F5")
    assert window.side.isVisible()
    user.keys("F5")
    assert window.table.isVisible() and not window.side.isVisible()


def test_a_study_tab_shares_the_side_panels_place_on_a_small_screen(user):
    user.keys("F5", "Alt+1")
    assert user.window.width() <= 1024 and not user.window.side.isVisible()
    assert min(user.plot.width(), user.window.study.width()) > 0.4 * user.window.width()
    user.keys("Ctrl+3")
    assert user.window.side.isVisible()


def test_large_markers_leave_room_for_their_numbers(user):
    show(user, Scene.of([[x, y] for x in range(6) for y in range(3)], [-1] * 9 + [1] * 9))
    user.keys("F5")
    assert all(f">{number}<" in drawing(user).decode() for number in range(10, 19))


def test_an_overlays_tool_bar_goes_by_the_scene(user):
    user.keys("F5", "1", "F5")
    assert user.window.overlays.line_bar.isVisible()


def test_the_page_keys_move_through_the_steps_wherever_the_focus_is(user):
    window, side = user.window, user.window.side.settings
    user.menu("Lessons", "Cases")
    user.keys("F5")
    for widget in (side.C, side.slider, side.kernel, window.table, window.lessons.panel):
        for key, index in (("PgUp", 0), ("PgDown", 1), ("PgUp", 0)):
            for name in ("side", "table"):
                window.area.panels[name].show()
            widget.setFocus()
            assert widget.hasFocus()
            user.keys(key)
            assert user.document.scene is window.lessons.lesson.slides[index].scene


def test_a_lesson_and_presenting_can_end_in_either_order(user):
    window, before = user.window, layout(user.window)
    user.menu("Lessons", "Lecture B")
    user.keys("F5")
    user.click(window.lessons.panel.buttons["leave"])
    assert window.side.isVisible() and not window.study.isVisible()
    user.keys("F5")
    assert layout(window) == before
    user.keys("F5")
    user.menu("Lessons", "Lecture B")
    user.keys("F5")
    assert window.lessons.panel.isVisible() and not window.side.isVisible()
    user.menu("Lessons", "Leave")
    assert layout(window) == before


def test_a_sharper_projector_gets_larger_type():
    sizes = ((800, 600), (1024, 768), (1920, 1080))
    assert [round(presenting_scale(QSize(*size)), 2) for size in sizes] == [1.45, 1.45, 1.72]


def test_the_numbers_keep_still_after_presenting(user):
    figures = user.window.side.results.figures
    before = figures.y()
    user.keys("F5", "Ctrl+/", "F5")
    assert figures.y() == before
