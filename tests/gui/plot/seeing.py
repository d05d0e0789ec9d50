"""What is really on the screen, and the scenes that these tests look at."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

from marginlab.solver.scene.scene import Scene


def show(user, scene, **changes):
    user.document.open(scene.but(**changes), "Test")
    user.settle()


def picture(user):
    image = user.window.grab().toImage()
    shape = (image.height(), image.width(), 4)
    return np.frombuffer(image.constBits(), np.uint8).reshape(shape)[..., 2::-1].astype(int)


def painted(user, point, colour, reach=2):
    at = user.pixel(point)
    patch = picture(user)[at.y() - reach : at.y() + reach + 1, at.x() - reach : at.x() + reach + 1]
    return (np.abs(patch - QColor(colour).getRgb()[:3]).max(axis=2) < 60).any()


def heard(user):
    """What a screen reader is told of the plot."""
    user.plot.grab()
    return user.plot.accessibleDescription()


def legend_key(user, text):
    """The place in the window of the legend's key that starts so."""
    heard(user)
    legend = user.plot.legend
    box = next(each.box for each in legend._entries if each.row.text.startswith(text))
    at = box.translated(legend.area.topLeft()).center()
    return user.plot.viewport().mapTo(user.window, QPoint(round(at.x()), round(at.y())))


def place_of(user, row):
    return user.plot.frame().places[row]


def deep(d, size=30, **settings):
    """Two overlapping classes with d features."""
    rng = np.random.default_rng(d)
    y = np.resize([1.0, -1.0], size)
    return Scene.of((rng.normal(size=(size, d)) + 0.7 * y[:, None]).round(2), y, **settings)
