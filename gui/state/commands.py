"""Everything that a user can ask of a window, by identifier. Menus and tool bars show these."""

import re
import sys
from collections.abc import Callable
from fnmatch import fnmatchcase

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from marginlab.solver.scene.scene import Scene

Shortcut = str | QKeySequence.StandardKey


class Commands(dict[str, QAction]):
    """An identifier, such as "file.save", is never shown, and stays when the text changes."""

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self._window = window
        self.scenes: dict[str, Callable[[], Scene]] = {}
        """For each command that opens a scene, the scene that its gallery card shows."""

    def add(
        self,
        name: str,
        text: str,
        run: Callable[..., object],
        *shortcuts: Shortcut,
        tip: str = "",
        keywords: str = "",
        checkable: bool = False,
        scene: Callable[[], Scene] | None = None,
    ) -> QAction:
        """Returns the new command. A checkable one's `run` is told whether it is now checked.

        Search finds it by its text, its tip, and `keywords`: other words that users know it by.
        """
        action = QAction(text, self._window, checkable=checkable)
        action.triggered.connect(lambda *_: run(action.isChecked()) if checkable else run())
        action.setProperty("keywords", keywords)
        self.adopt(name, action, *shortcuts)
        if scene:
            self.scenes[name] = scene
        if tip:
            action.setWhatsThis(tip)
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{tip} ({key})" if key else tip)
        return action

    def add_list(self, name: str, text: str) -> QMenu:
        """Returns a new submenu whose items come and go, such as the recent files."""
        menu = QMenu(text, self._window)
        self.adopt(name, menu.menuAction())
        return menu

    def adopt(self, name: str, action: QAction, *shortcuts: Shortcut) -> None:
        """Register an action that Qt made, such as the one that shows a dock."""
        if name in self:
            raise ValueError(f"Two commands are called {name}.")
        self[name] = action
        # A key that is listed twice would be ambiguous, and do nothing.
        keys = {key.toString(): key for each in shortcuts for key in _keys(each)}
        if keys:
            action.setShortcuts(list(keys.values()))
            self._window.addAction(action)  # it must go on working while the menu bar is hidden

    def matching(self, pattern: str) -> list[QAction]:
        """Returns the commands for an identifier, or a pattern such as "tab.*", oldest first."""
        if pattern in self:
            return [self[pattern]]
        if actions := [action for name, action in self.items() if fnmatchcase(name, pattern)]:
            return actions
        raise KeyError(pattern)


def add_item(menu: QMenu, text: str, run: Callable[[], object]) -> QAction:
    """Add an item to a menu from `Commands.add_list`."""
    action = menu.addAction(text)
    action.triggered.connect(lambda *_: run())
    return action


def _keys(shortcut: Shortcut) -> list[QKeySequence]:
    if not isinstance(shortcut, str):
        return QKeySequence.keyBindings(shortcut)
    if sys.platform == "darwin" and re.fullmatch(r"Alt\+.", shortcut):
        return [QKeySequence(f"Ctrl+{shortcut}")]  # Option alone types a character, such as #
    return [QKeySequence(shortcut)]
