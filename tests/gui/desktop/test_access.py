"""The whole window, with every tab open in turn: names, tooltips and the keyboard."""

import re
from collections import defaultdict

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QMenu,
    QMenuBar,
    QScrollBar,
    QTableView,
    QWidget,
)

from marginlab.gui.tabs.dock import TABS
from marginlab.solver.kernels import FAMILIES

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
)
# What is inside these is worked through them.
COMPOUND = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QMenuBar)


def items_of(menu):
    for action in menu.actions():
        yield from items_of(action.menu()) if action.menu() else [action]


def leads_to(button):
    return {item for a in button.actions() for item in (items_of(a.menu()) if a.menu() else [a])}


def ancestors(widget):
    while widget := widget.parentWidget():
        yield widget


def controls(window):
    return [
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible()
        and widget.window() is window
        and (isinstance(widget, CONTROLS) or widget.focusPolicy() & Qt.TabFocus)
        and not isinstance(widget, QScrollBar)
        and not widget.focusProxy()
        and not any(isinstance(parent, COMPOUND) for parent in ancestors(widget))
        and not widget.objectName().startswith("qt_")
    ]


def tab_stops(window):
    stops = []
    for _ in range(200):
        QTest.keyClick(window.windowHandle(), Qt.Key_Tab)
        if (focus := QApplication.focusWidget()) not in stops:
            stops.append(focus)
        elif focus is not stops[-1]:  # a text keeps the focus while Tab goes through its links
            return stops
    raise AssertionError(f"Tab is trapped in {focus}.")


def tooltip(widget):
    """A table may have one on each heading instead."""
    if isinstance(widget, QTableView) and not widget.toolTip():
        columns = range(widget.model().columnCount())
        return all(widget.model().headerData(n, Qt.Horizontal, Qt.ToolTipRole) for n in columns)
    return widget.toolTip()


def faults(window, menu_items):
    stops = tab_stops(window)
    for widget in controls(window):
        name = widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(
            QAccessible.Name
        )
        label = f"{type(widget).__name__} “{name}” in {type(widget.parentWidget()).__name__}"
        if not re.search(r"\w", name):
            yield f"{label} has no name"
        # OK and Cancel need none, and on a plot or a text it would cover what one is looking at.
        self_evident = isinstance(widget.parentWidget(), QDialogButtonBox)
        if not tooltip(widget) and isinstance(widget, CONTROLS) and not self_evident:
            yield f"{label} has no tooltip"
        in_a_menu = isinstance(widget, QAbstractButton) and leads_to(widget) & menu_items
        group = widget.group() if isinstance(widget, QAbstractButton) else None
        by_arrows = group and set(group.buttons()) & set(stops)
        if widget.isEnabled() and not (widget in stops or in_a_menu or by_arrows):
            yield f"{label} cannot be reached by keyboard"


def assert_accessible(user, window=None):
    user.settle()
    menu_items = set(items_of(user.window.menuBar()))
    window = window or user.window
    assert controls(window)
    assert not list(faults(window, menu_items))


@pytest.mark.parametrize("tab", TABS)
def test_each_tab(user, tab):
    study = user.window.study
    for view in TABS[tab].views:
        study.open(tab, view)
        assert_accessible(user)


def test_the_controls_that_come_and_go(user):
    for kernel in FAMILIES.values():
        user.choose(user.window.side.settings.kernel, kernel.title)
        assert_accessible(user)
    user.menu("Examples", "XOR")
    user.choose(user.window.side.settings.kernel, FAMILIES["linear"].title)
    user.click(user.window.side.settings.margin.buttons["hard"])
    assert_accessible(user)
    user.plot.setFocus()
    user.keys("1", "8")
    assert_accessible(user)


def test_a_lesson(user):
    user.menu("Lessons", "Lecture A")
    lessons = user.window.lessons
    slides = enumerate(lessons.lesson.slides)
    for index in {(b.question and b.question.kind, bool(b.slider)): n for n, b in slides}.values():
        lessons.go_to(index)
        assert_accessible(user)


@pytest.mark.parametrize(
    "path",
    [
        ("Help", "Manual"),
        ("Help", "Keys"),
        ("Help", "About"),
        ("Edit", "Rename"),
        ("File", "Export", "Figure as PNG"),
        ("Lessons", "New Lesson"),
    ],
    ids=lambda path: path[1],
)
def test_each_dialog(user, path):
    user.action(*path)[1].trigger()
    (dialog,) = (each for each in user.window.findChildren(QDialog) if each.isVisible())
    assert QTest.qWaitForWindowActive(dialog)
    assert_accessible(user, dialog)
    buttons = dialog.findChildren(QAbstractButton) + dialog.findChildren(QLabel)
    assert not doubled((mnemonic(each.text()), each.text()) for each in buttons)


def mnemonic(text):
    return QKeySequence.mnemonic(text).toString()


def doubled(pairs):
    owners = defaultdict(list)
    for key, owner in pairs:
        owners[key].append(owner)
    return {key: names for key, names in owners.items() if key and len(names) > 1}


def test_no_two_things_share_a_key(user):
    window = user.window
    for tab in TABS:
        window.study.open(tab)
    actions = {*window.findChildren(QAction), *window.actions()}
    keys = [(key.toString(), action.text()) for action in actions for key in action.shortcuts()]
    labelled = [*window.menuBar().actions(), *window.findChildren(QAbstractButton)]
    labelled += [label for label in window.findChildren(QLabel) if label.buddy()]
    assert not doubled(keys + [(mnemonic(each.text()), each.text()) for each in labelled])


def test_no_two_items_of_a_menu_share_a_letter(user):
    found = {}
    for menu in user.window.findChildren(QMenu):
        menu.aboutToShow.emit()
        if twice := doubled((mnemonic(item.text()), item.text()) for item in menu.actions()):
            found[menu.title()] = twice
    assert not found


def test_every_shortcut_is_in_a_menu_and_so_on_the_sheet(user):
    in_menus = set(items_of(user.window.menuBar()))
    actions = {*user.window.findChildren(QAction), *user.window.actions()}
    assert not [action.text() for action in actions - in_menus if action.shortcuts()]
