"""A drag ends where it is when its release cannot arrive, in every picture that drags."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QWidget

from marginlab.solver import Kernel
from tests.gui.tabs.reading import on_chart, opened
from tests.gui.user import LEFT


def inside(user, picture, point):
    return picture.mapTo(user.window, QPoint(*map(round, picture.mapping().to_pixels(point))))


def point(user):
    return user.pixel((3, 0)), lambda: user.document.scene.data.X.tolist()


def pan(user):
    user.keys("H")
    return user.pixel((3, 1)), user.plot.mapping


def feature(user):
    user.document.edit("Φ", lambda scene: scene.but(kernel=Kernel("transform")))
    plot = opened(user, "kernels", "features").plot
    return inside(user, plot, (4, 4)), lambda: user.document.scene.data.X.tolist()


def chart(user):
    return on_chart(user, opened(user, "path").margin, 2), lambda: user.document.scene.model.C


def disc(user):
    tab = opened(user, "theory", "three")
    return inside(user, tab.disc, tab.X[0]), lambda: tab.X.tolist()


def dialog(user):
    box = QDialog(user.window)
    box.open()
    return box


def menu(user):
    popup = QMenu(user.window)
    popup.addAction("Nothing")
    popup.popup(QPoint(0, 0))
    return popup


def other_window(user):
    other = QWidget(user.window, Qt.Window)
    other.show()
    user.focus(other)
    return other


@pytest.mark.parametrize(
    ("picture", "intruder"),
    [
        (point, menu),
        (point, other_window),
        *((p, dialog) for p in (point, pan, feature, chart, disc)),
    ],
)
def test_a_drag_ends_when_something_else_takes_the_mouse(user, picture, intruder):
    start, state = picture(user)
    before = state()
    user.press(start)
    user.move(start + QPoint(-20, 15))
    user.settle()
    dragged = state()
    assert dragged != before
    over = intruder(user)
    user.settle()
    over.close()
    user.activate()
    user.move(start + QPoint(-40, 30))
    user.release(start + QPoint(-40, 30))
    assert state() == dragged


@pytest.mark.parametrize("picture", [point, feature, chart, disc])
def test_a_drag_ends_when_the_button_is_found_to_be_up(user, picture):
    start, state = picture(user)
    user.press(start)
    user.move(start + QPoint(-20, 15))
    user.settle()
    dragged, target = state(), user.window.childAt(start)
    at = QPointF(target.mapFrom(user.window, start + QPoint(-40, 30)))
    none = (Qt.NoButton, Qt.NoButton, Qt.NoModifier)
    QApplication.sendEvent(target, QMouseEvent(QEvent.MouseMove, at, target.mapToGlobal(at), *none))
    user.release(start + QPoint(-40, 30))
    assert state() == dragged


def test_a_press_that_a_dialog_interrupts_is_no_click(user):
    at = user.pixel((4, 1))
    user.press(at)
    box = dialog(user)
    QTest.mouseRelease(user.window.windowHandle(), LEFT, pos=at)
    box.close()
    user.activate()
    user.click((3, 0))
    assert len(user.document.scene.data) == 4 and user.document.selection.tolist() == [3]


def test_a_drag_does_not_carry_on_into_another_scene(user):
    other = user.document.scene.but(X=user.document.scene.data.X + 1)
    user.document.open(other, "Other")
    user.press((4, 1))
    user.keys("Ctrl+Z")
    user.move((3, 1))
    user.release((3, 1))
    assert np.array_equal(user.document.scene.data.X, other.data.X - 1)
