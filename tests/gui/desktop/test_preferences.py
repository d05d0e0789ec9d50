import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QCheckBox

from marginlab.gui.app import open_window
from marginlab.gui.desktop.user_storage import settings
from marginlab.gui.look.theme import DARK, LIGHT
from tests.gui import user as driving


@pytest.fixture(autouse=True)
def remembering(monkeypatch):
    monkeypatch.setattr(driving, "MainWindow", open_window)


def layout(user):
    user.settle()
    window = user.window
    side, table = window.area.panels["side"], window.area.panels["table"]
    shown = {name for name, dock in window.area.panels.items() if dock.isVisible()}
    return window.size(), shown, side.width(), table.height() if table.isVisible() else None


def rearrange(user):
    user.window.resize(770, 600)
    user.settle()
    for name, corner, by in (
        ("side", QPoint(0, 60), QPoint(-50, 0)),
        ("table", QPoint(60, 0), QPoint(0, -40)),
    ):
        edge = user.window.area.panels[name].mapTo(user.window, corner)
        user.drag(edge, edge + by)


def test_the_layout_is_remembered_and_can_be_reset(new_user):
    user = new_user()
    first = layout(user)
    rearrange(user)
    changed = layout(user)
    assert changed[2] > first[2] and changed[3] > first[3]
    user.window.close()

    user = new_user()
    assert layout(user) == changed
    user.keys("Ctrl+2")
    user.window.close()

    user = new_user()
    assert layout(user)[1] == {"side"}
    user.menu("View", "Reset Layout")
    assert layout(user) == first


@pytest.mark.parametrize("borrower", ["presenting", "lesson"])
def test_a_borrowed_layout_is_not_remembered(new_user, borrower):
    user = new_user()
    rearrange(user)
    own = layout(user)
    if borrower == "lesson":
        user.menu("Lessons", "Lecture A")
    else:
        user.keys("F5")
    assert layout(user) != own
    user.window.close()
    user = new_user()
    assert layout(user) == own
    assert not user.window.isFullScreen()


def test_the_study_dock_starts_closed(new_user):
    user = new_user()
    user.keys("Alt+2")
    assert "study" in layout(user)[1]
    user.window.close()
    assert layout(new_user())[1] == {"side", "table"}


def assert_usable(user):
    screen = user.window.screen().availableGeometry()
    assert screen.contains(user.window.geometry())
    user.menu("View", "Legend")  # it can fill a small plot, and takes the clicks on it
    user.click((1, 1.5))
    assert len(user.document.scene.data) == 5


def test_a_window_from_a_screen_that_has_gone_comes_back(new_user):
    user = new_user()
    user.window.setGeometry(5000, -3000, 2400, 1300)
    user.window.close()
    assert_usable(new_user())


@pytest.mark.parametrize(
    "value",
    ["", -5, 9999, "9" * 5000, "²", [1, "b"], QRect(700, 9, -600, 0), QRect(-9000, 0, 18500, 700)],
    ids=lambda value: repr(value)[:12],
)
def test_damaged_settings_never_stop_a_launch(app, new_user, value):
    for key in ("theme", "layout/place", "layout/state", "layout/side", "layout/table"):
        settings().setValue(key, value)
    assert_usable(new_user())


def test_a_maximised_window_comes_back_so(new_user):
    user = new_user()
    user.window.showMaximized()
    user.window.close()
    assert new_user().window.isMaximized()


def test_the_theme_is_chosen_and_remembered(new_user):
    user = new_user()
    user.menu("View", "Theme", "Dark")
    assert QApplication.palette().base().color().name() == DARK.paper
    user.window.close()

    user = new_user()
    assert user.document.appearance.theme == DARK
    assert user.action("View", "Theme", "Dark")[1].isChecked()
    user.menu("View", "Theme", "Follow the System")
    assert QGuiApplication.styleHints().colorScheme() != Qt.ColorScheme.Dark
    assert user.document.appearance.theme == LIGHT


def lightness(widget, rect):
    picture = widget.grab(rect).toImage()
    places = ((x, y) for x in range(picture.width()) for y in range(picture.height()))
    return sorted(picture.pixelColor(x, y).lightness() for x, y in places)


def test_the_dark_theme_shows_what_is_on_and_what_is_off(user):
    window = user.window
    user.document.show_error("From before")
    user.menu("View", "Theme", "Dark")
    assert lightness(window.notices, QRect(4, 8, 2, 2))[-1] < 80

    box = QCheckBox(window)
    box.show()
    shades = lightness(window, box.geometry())
    assert shades[-1] - shades[0] > 60

    inside = QRect(3, 6, 2, 2)
    on, off = (window.tool_bar.buttons[name] for name in ("class.positive", "class.negative"))
    shades = [
        lightness(window, inside.translated(user.pixel(b) - b.rect().center())) for b in (on, off)
    ]
    assert shades[0][0] - shades[1][-1] > 20
    user.menu("View", "Theme", "Light")
