"""Random use of any control, in the window or in a dialog, with real events."""

import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from tests.gui.files import dialogs
from tests.gui.user import LEFT

TYPED = ["1/3", "0,5", "-2", "4", "1e3", "0", "inf", "nan", "x1^2", "<b>", "", "-1", "0.01"]
SENSIBLE = ["0.3", "2", "0.5", "1, -1, -1", "0.1, 10", "40%", "x1 - x2 - 1", "1/2, 1/2, 1, 0"]
WRITTEN = [
    *("Next", "<b>", "The margin is {{margin}}, and $b = {{b}}$.", "{{alpha[1]}}", "{{w}}"),
    *("margin", "margin > 1", "alpha > 0", "x[1]", "x[99]", "hard and solved", r"\frac{1}{", ""),
]


class Hands:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.folder = user, user.window, folder
        self.random = random.Random(seed)
        self.pick = self.random.choice

    @property
    def scene(self):
        return self.user.document.scene

    def chance(self, probability):
        return self.random.random() < probability

    def somewhere(self, widget):
        """A place on the widget, in its window's coordinates."""
        size = widget.size()
        at = QPoint(self.random.randrange(size.width()), self.random.randrange(size.height()))
        return widget.mapTo(widget.window(), at)

    def controls(self, parent):
        """Those that can be used now, apart from a dialog's OK and Cancel."""
        return [
            control
            for control in parent.findChildren(QWidget)
            if control.isVisible()
            and control.isEnabled()
            and control.window() is parent.window()
            and control.accessibleName()
            and (control.focusPolicy() or isinstance(control, QAbstractButton))
            and not control.focusProxy()
            and not control.size().isEmpty()
            and not isinstance(control.parent(), QDialogButtonBox)
        ]

    def named(self, parent, name):
        """The control with this accessible name, if it can be used now."""
        return next((c for c in self.controls(parent) if c.accessibleName() == name), None)

    def use(self, control, texts=(*TYPED, *SENSIBLE)):
        print("   ", control.accessibleName())
        _scroll_to(control)
        if isinstance(control, QAbstractSpinBox):
            self.enter(control, self.pick("2345"))
        elif isinstance(control, QLineEdit | QPlainTextEdit):
            self.enter(control, self.pick(texts))
        elif isinstance(control, QComboBox):
            self.choose(control)
        elif isinstance(control, QAbstractButton):
            self.press(control)
        else:
            handle = control.window().windowHandle()
            start, end = self.somewhere(control), self.somewhere(control)
            QTest.mousePress(handle, LEFT, pos=start)
            if dragged := self.chance(0.5):
                QTest.mouseMove(handle, end)
            QTest.mouseRelease(handle, LEFT, pos=end if dragged else start)
            if self.chance(0.5) and control.hasFocus():
                self.user.keys(self.pick(["Left", "Up", "Shift+Right", "Down", "Space"]))
        self.user.settle()
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            item = self.pick([action for action in menu.actions() if action.isEnabled()])
            menu.setActiveAction(item)
            QTest.keyClick(menu, Qt.Key_Return)
            self.user.settle()

    def use_some(self, parent, count, **options):
        """It stops early if a control opens another dialog."""
        dialog = dialogs.dialog()
        for _ in range(count):
            if dialogs.dialog() is dialog and (controls := self.controls(parent)):
                self.use(self.pick(controls), **options)

    def press(self, button):
        # A check box answers only on its mark and its text.
        at = QPoint(8, button.height() // 2) if isinstance(button, QCheckBox) else QPoint()
        QTest.mouseClick(button, LEFT, pos=at)
        self.user.settle()

    def enter(self, field, text):
        """Return would accept a dialog, so there the field is left with Tab."""
        print("   ", repr(text))
        self.user.focus(field)
        QTest.keyClick(field, Qt.Key_A, Qt.ControlModifier)
        QTest.keyClick(field, Qt.Key_Backspace)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key_Return if field.window() is self.window else Qt.Key_Tab)
        self.user.settle()

    def choose(self, box):
        if box.count():
            row = self.random.randrange(box.count())
            print("   ", box.itemText(row))
            box.showPopup()
            box.view().setCurrentIndex(box.model().index(row, 0))
            QTest.keyClick(box.view(), Qt.Key_Return)
            box.hidePopup()  # a greyed row leaves it open
            self.user.focus(box)
            self.user.settle()

    def command(self, *patterns):
        """Click the menu item of a command that matches. Returns whether one was enabled."""
        commands = self.window.commands
        actions = [action for pattern in patterns for action in commands.matching(pattern)]
        names = [name for name, action in commands.items() if action in actions]
        if names := [n for n in names if commands[n].isEnabled() and commands[n].isVisible()]:
            print("   ", name := self.pick(names))
            self.user.menu(name)
        return bool(names)

    def accept(self):
        """Click the open form's OK. Returns whether that closed it."""
        form = dialogs.dialog()
        ok = form.findChild(QDialogButtonBox).button(QDialogButtonBox.Ok)
        if ok and ok.isEnabled():  # a file dialog has none
            self.press(ok)
        return dialogs.dialog() is not form

    def name_file(self, name):
        """If a file is asked for, give it this one of the monkey's, and return its path."""
        if isinstance(dialogs.dialog(), QFileDialog):
            print("   ", name)
            dialogs.name_file(self.user, self.folder / name)
            return self.folder / name
        return None

    def close_dialogs(self):
        while top := QApplication.activePopupWidget() or dialogs.dialog():
            buttons = top.buttons() if isinstance(top, QMessageBox) else ()
            discard = [b for b in buttons if b.text().replace("&", "") == "Discard"]
            if discard and top.parent() is not self.window:  # Esc would return to the editor
                self.press(discard[0])
            else:
                QTest.keyClick(top, Qt.Key_Escape)
        self.user.activate()


def _scroll_to(control):
    parent = control
    while parent := parent.parentWidget():
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(control)
