"""Writes a lesson with real events."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.files.dialogs import answer, control


def write(**texts):
    for name, text in texts.items():
        control(name).selectAll()
        QTest.keyClick(control(name), Qt.Key_Delete)
        QTest.keyClicks(control(name), text)


def add_step(user, title, **texts):
    user.keys("Ctrl+L")
    write(Step=title, **texts)
    answer(user, "OK")


def titles(user):
    return [step.title for step in user.window.lessons.lesson.steps]
