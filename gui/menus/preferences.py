"""The Help menu, the choice of theme, and the remembered layout."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.saved_layout import SavedLayout
from marginlab.gui.desktop.user_storage import settings

from .presenting import Presenting

_SCHEMES = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}


class HelpAndPreferences:
    def __init__(self, window: BaseWindow, presenting: Presenting) -> None:
        self.window, self._appearance = window, window.document.appearance
        self._presenting, self.layout = presenting, SavedLayout(window.workspace)
        self.dialogs: dict[str, QDialog] = {}

        add, group, show = window.commands.add, QActionGroup(window), self._show
        saved = str(settings().value("theme"))
        for scheme, text in _SCHEMES.items():
            choose = partial(self._choose_theme, scheme)
            action = add(f"theme.{scheme}", text, choose, checkable=True)
            group.addAction(action).setChecked(scheme in ("system", saved))
        if saved in _SCHEMES:
            self._appearance.set_scheme(saved)
        tip = "Restore the size of the window and its panels"
        add("view.reset", "Reset La&yout", self._reset_layout, tip=tip)

        keys = ("F1", QKeySequence.StandardKey.HelpContents)
        add("help.manual", "&Manual", partial(show, "manual"), *keys)
        add("help.shortcuts", "&Keys and Mouse", partial(show, "shortcuts"), "?")
        about = add("help.about", "&About MarginLab", partial(show, "about"))
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _reset_layout(self) -> None:
        self._presenting.leave()
        self.window.study.open(None)
        self.layout.reset()

    def _choose_theme(self, scheme: str, _: bool) -> None:
        self._appearance.set_scheme(scheme)
        settings().setValue("theme", scheme)

    def _show(self, name: str) -> None:
        # Late, to keep the start quick.
        from marginlab.gui.desktop.help import AboutWindow, ManualWindow, ShortcutsWindow

        if name not in self.dialogs:
            kind = {"manual": ManualWindow, "shortcuts": ShortcutsWindow, "about": AboutWindow}[
                name
            ]
            self.dialogs[name] = kind(self.window)
        self.dialogs[name].show()
        self.dialogs[name].raise_()
        self.dialogs[name].activateWindow()
