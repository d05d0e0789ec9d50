"""The registry of a window's commands (QActions), which menus, tool bars and search show."""

import re
import sys
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from marginlab.solver.scene.scene import Scene

from .document import Document

Shortcut = str | QKeySequence.StandardKey
Condition = Callable[[Scene], object]


class Commands(dict[str, QAction]):
    """Maps an identifier such as "file.save", which users never see, to its QAction."""

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__()
        self._window, self._document = window, document
        self.gallery_scenes: dict[str, Callable[[], Scene]] = {}
        """For each command that opens a scene, the scene that its gallery card shows."""
        self._bindings: list[tuple[Callable[[Any], object], Callable[[Scene], object]]] = []
        for signal in (document.changed, document.highlight_changed, document.view_requested):
            signal.connect(lambda: self._refresh())

    def add(
        self,
        name: str,
        text: str,
        run: Callable[..., object],
        *shortcuts: Shortcut,
        tip: str = "",
        keywords: str = "",
        checkable: bool = False,
        checked: Condition | None = None,
        enabled: Condition | None = None,
        scene: Callable[[], Scene] | None = None,
    ) -> QAction:
        """Returns the new command. A checkable one's `run` is told whether it is now checked.

        Search finds it by its text, its tip, and `keywords`: other words that users know it by.
        With `checked` or `enabled`, its state follows the document.
        """
        checkable = checkable or checked is not None
        action = QAction(text, self._window, checkable=checkable)
        action.triggered.connect(lambda *_: run(action.isChecked()) if checkable else run())
        action.setProperty("keywords", keywords)
        self.register(name, action, *shortcuts)
        if checked:
            self.bind(action.setChecked, lambda now: bool(checked(now)))
            action.triggered.connect(lambda *_: self._refresh())  # the change may have been refused
        if enabled:
            self.bind(action.setEnabled, lambda now: bool(enabled(now)))
        if scene:
            self.gallery_scenes[name] = scene
        if tip:
            action.setWhatsThis(tip)
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{tip} ({key})" if key else tip)
        return action

    def undoable(self, label: str, change: Callable[..., Scene]) -> Callable[..., object]:
        """Returns a `run` for `add` that makes one undoable change to the scene.

        `change` gets the scene and then, if the command is checkable, whether it is checked.
        """
        return lambda *on: self._document.edit(label, lambda scene: change(scene, *on))

    def bind(self, setter: Callable[[Any], object], value: Callable[[Scene], object]) -> None:
        """Call `setter(value(scene))` now, and whenever the document changes."""
        self._bindings.append((setter, value))
        setter(value(self._document.scene))

    def _refresh(self) -> None:
        scene = self._document.scene
        for setter, value in self._bindings:
            setter(value(scene))

    def add_submenu(self, name: str, text: str) -> QMenu:
        """Returns a new submenu whose items come and go, such as the recent files."""
        menu = QMenu(text, self._window)
        self.register(name, menu.menuAction())
        return menu

    def register(self, name: str, action: QAction, *shortcuts: Shortcut) -> None:
        """Register an action that Qt made, such as the one that shows a dock."""
        if name in self:
            raise ValueError(f"Two commands are called {name}.")
        self[name] = action
        # A key that is listed twice would be ambiguous, and do nothing.
        keys = {key.toString(): key for each in shortcuts for key in _key_sequences(each)}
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


def _key_sequences(shortcut: Shortcut) -> list[QKeySequence]:
    if not isinstance(shortcut, str):
        return QKeySequence.keyBindings(shortcut)
    if sys.platform == "darwin" and re.fullmatch(r"Alt\+.", shortcut):
        return [QKeySequence(f"Ctrl+{shortcut}")]  # Option alone types a character, such as #
    return [QKeySequence(shortcut)]
