import numpy as np
import pytest
from PySide6.QtCore import QPoint

from tests.gui.tabs.reading import cells, opened


def in_disc(user, tab, point):
    return tab.disc.mapTo(user.window, QPoint(*map(round, tab.disc.mapping().to_pixels(point))))


def test_the_triangle_stops_being_shattered_past_three_quarters(user):
    tab = opened(user, "theory", "three")
    user.fill(tab.field, "3/4")
    assert tab.verdict.text().startswith("8 of 8")
    assert cells(tab.sheet) == {
        "VC dimension ≤": ["min(2, 2) + 1 = 3"],
        "These are shattered for": ["ρ ≤ 0.75"],
    }
    tab.slider.setFocus()
    user.keys("Right")
    assert tab.verdict.text().startswith("2 of 8")
    assert tab.gallery.caption(1) == "✗ 0.75"
    user.keys("End")
    assert cells(tab.sheet)["VC dimension ≤"] == ["min(1, 2) + 1 = 2"]
    user.keys("Home")
    assert cells(tab.sheet)["VC dimension ≤"] == ["min(∞, 2) + 1 = 3"]
    user.fill(tab.field, "-1")
    assert "from 0 to 1" in user.notice and tab.field.text() == "0"


def test_four_points_are_never_shattered(user):
    tab = opened(user, "theory", "three")
    user.click(user.window.study.page.subchoices["three"].buttons["four"])
    assert tab.verdict.text().startswith("14 of 16")
    assert cells(tab.sheet)["These are shattered for"] == ["no ρ"]
    user.click(tab.gallery.mapTo(user.window, tab.gallery.cell(5).center()))
    assert (tab.chosen, tab.gallery.caption(5)) == (5, "✗ no line")
    user.keys("Down")
    assert tab.chosen == 9


def test_points_move_by_mouse_and_keys_and_stay_in_the_disc(user):
    tab = opened(user, "theory", "three")
    user.drag(in_disc(user, tab, (0, 1)), in_disc(user, tab, (0, 0)))
    assert tab.X[0] == pytest.approx([0, 0], abs=0.02)
    assert "not shattered" in tab.verdict.text()
    user.drag(in_disc(user, tab, (0, 0)), in_disc(user, tab, (2, 0.5)))
    assert np.hypot(*tab.X[0]) == pytest.approx(1)
    user.keys("Space", "Shift+Left")
    assert tab.X[1] == pytest.approx([0.75**0.5 - 0.2, -0.5])
    user.keys("Ctrl+Z", "Ctrl+Z")  # each drag and each key is one step
    assert tab.X[0] == pytest.approx([0, 0], abs=0.02)


def test_a_narrow_gallery_is_no_shorter_so_the_scroll_bar_settles(user):
    gallery = opened(user, "theory", "four").gallery
    width, height = gallery.width(), gallery.sizeHint().height()
    user.window.area.resize_panel("study", 1)
    user.settle()
    assert gallery.width() < width and gallery.sizeHint().height() == height


def test_escape_cancels_a_drag(user):
    tab = opened(user, "theory", "three")
    user.press(in_disc(user, tab, (0, 1)))
    user.move(in_disc(user, tab, (0, 0)))
    user.keys("Esc")
    user.move(in_disc(user, tab, (0.2, 0)))
    user.release(in_disc(user, tab, (0.2, 0)))
    assert tab.X[0].tolist() == [0, 1]
