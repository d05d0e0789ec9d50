"""Regenerates the pictures in docs/images from the real window. It needs no display.

uv run python -m tests.screenshots
"""

import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import tempfile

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
    user.menu("Lessons", "Go to Step", "12.")
    user.keys(*["PgDown"] * 5)


def kernel(user):
    scene = example(Recipe("moons", size=80), Kernel("rbf", gamma=1.5))
    user.document.open(scene.but(C=10.0), "Moons")
    user.keys("Ctrl+2", "Alt+6")


def main():
    application()
    folder = ROOT / "docs" / "images"
    folder.mkdir(exist_ok=True)
    for arrange in (soft_margin, lesson, kernel):
        user = User()
        arrange(user)
        QTest.qWait(300)
        user.settle()
        assert user.window.grab().save(str(folder / f"{arrange.__name__.replace('_', '-')}.png"))
        user.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = home
        main()
