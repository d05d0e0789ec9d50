"""Regenerates the pictures in docs/images from the real window. It needs no display.

uv run python -m tests.screenshots
"""

import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import tempfile

import numpy as np
from PIL import Image
from PySide6.QtTest import QTest

from marginlab.gui.app import application
from marginlab.solver import Kernel
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import example
from marginlab.solver.scene.scene import Scene
from tests.gui.user import User
from tests.program import ROOT


def soft_margin(user):
    X = [
        [1, 2],
        [2, 0],
        [2.5, 1.5],
        [4, 0.5],
        [5, 2],
        [5.5, 3],
        [1.5, 3],
        [6, 1],
        [0, 0.5],
        [3.5, 3],
    ]
    y = [-1, -1, 1, -1, 1, 1, -1, 1, -1, 1]
    user.document.open(Scene.of(X, y), "Homework")


def lesson(user):
    user.menu("Lessons", "Lecture B")
    user.menu("Lessons", "Smooth Motion")
    user.menu("Lessons", "Go to Section", "12.")
    user.keys(*["PgDown"] * 2)


def kernel(user):
    scene = example(Recipe("moons", size=80), Kernel("rbf", gamma=1.5))
    user.document.open(scene.but(C=10.0), "Moons")
    user.keys("Ctrl+2", "Alt+5")


def record_drag(path):
    """A support vector of the first screen goes round a loop."""
    user, frames = User(), []
    turn = np.linspace(0, 2 * np.pi, 40)
    user.press((2, 0))
    for place in np.column_stack([2 - 0.7 * np.sin(turn), 0.45 * (1 - np.cos(turn)) / 1.5]):
        user.move(tuple(place))
        user.settle()
        frames.append(Image.fromqpixmap(user.window.grab()).convert("RGB"))
    user.release((2, 0))
    user.leave()
    colours = frames[10].quantize(128)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=[900] + [90] * len(rest), loop=0)


def main():
    application()
    folder = ROOT / "docs" / "images"
    folder.mkdir(exist_ok=True)
    record_drag(folder / "drag.gif")
    for arrange in (soft_margin, lesson, kernel):
        user = User()
        arrange(user)
        QTest.qWait(300)
        user.settle()
        assert user.window.grab().save(str(folder / f"{arrange.__name__.replace('_', '-')}.png"))
        user.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MARGINLAB_HOME"] = home
        main()
