"""Writes a lesson with real events."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.files.dialogs import answer, control


def write(**texts):
    for name, text in texts.items():
        control(name).selectAll()
        QTest.keyClick(control(name), Qt.Key_Delete)
        QTest.keyClicks(control(name), text)


def add_section(user, title, **texts):
    user.keys("Ctrl+L")
    write(Section=title, **texts)
    answer(user, "OK")


def titles(user):
    return titles_of(user.window.lessons.lesson)


def titles_of(lesson):
    return [slide.title for slide in lesson.slides if slide.title]


def add_slide(user, **texts):
    user.keys("Ctrl+B")
    write(**texts)
    answer(user, "OK")


def turn_to(page):
    bar = control("Pages")
    place = [bar.tabText(n) for n in range(bar.count())].index(page)
    QTest.mouseClick(bar, Qt.LeftButton, pos=bar.tabRect(place).center())


def board(user):
    return user.window.lessons.panel.text_view.column.text


def button(user, name):
    return user.window.lessons.panel.buttons[name]
