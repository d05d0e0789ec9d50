import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication


def send(user, kind, at, value=0.0):
    pad, at = QPointingDevice.primaryPointingDevice(), QPointF(at)
    on_screen = user.window.mapToGlobal(at)
    event = QNativeGestureEvent(kind, pad, 2, at, at, on_screen, value, QPointF())
    QApplication.sendEvent(user.window.windowHandle(), event)
    user.settle()


def test_a_pinch_zooms_about_the_fingers_and_edits_nothing(user):
    scene, at, unit = user.document.scene, user.pixel((2, 2)), user.plot.mapping().pixel_size
    send(user, Qt.BeginNativeGesture, at)
    for _ in range(5):
        send(user, Qt.ZoomNativeGesture, at, 0.1)
    send(user, Qt.RotateNativeGesture, at, 20)
    send(user, Qt.EndNativeGesture, at)
    assert unit / user.plot.mapping().pixel_size == pytest.approx(np.full(2, 1.1**5), rel=0.01)
    assert (user.pixel((2, 2)) - at).manhattanLength() <= 2
    assert user.document.scene is scene
