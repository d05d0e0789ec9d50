"""The Help menu, the choice of theme, and the remembered layout."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog

from marginlab.gui.look.widgets import add_action

from .layout import Layout

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

_SCHEMES = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}


class Manners:
    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self.layout = Layout(window)
        self.dialogs: dict[str, QDialog] = {}

        view = window.menus["View"]
        view.addSeparator()
        themes = view.addMenu("T&heme")
        group = QActionGroup(themes)
        saved = str(QSettings().value("theme"))
        for scheme, text in _SCHEMES.items():
            action = add_action(themes, text, partial(self._choose_theme, scheme), checkable=True)
            group.addAction(action).setChecked(scheme in ("system", saved))
        if saved in _SCHEMES:
            window.document.appearance.set_scheme(saved)
        add_action(view, "Reset La&yout", self.layout.reset, tip="Lay the window out as at first")

        add = partial(add_action, window.menus["Help"])
        add("&Manual", partial(self._show, "manual"), "F1", QKeySequence.StandardKey.HelpContents)
        add("&Keys and Mouse", partial(self._show, "shortcuts"), "?")
        window.menus["Help"].addSeparator()
        about = add("&About MarginLab", partial(self._show, "about"))
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _choose_theme(self, scheme: str, _: bool) -> None:
        self.window.document.appearance.set_scheme(scheme)
        QSettings().setValue("theme", scheme)

    def _show(self, name: str) -> None:
        from .help import About, Manual, Shortcuts  # late, to keep the start quick

        if name not in self.dialogs:
            kind = {"manual": Manual, "shortcuts": Shortcuts, "about": About}[name]
            self.dialogs[name] = kind(self.window)
        self.dialogs[name].show()
        self.dialogs[name].raise_()
        self.dialogs[name].activateWindow()
