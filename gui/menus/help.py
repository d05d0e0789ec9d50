"""The Help menu's commands, which open the manual, the list of shortcuts, the search and About."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence

from marginlab.gui.desktop.base_window import BaseWindow

from .search import SearchBox


def add_help_commands(window: BaseWindow) -> None:
    def show(class_name: str) -> None:
        from marginlab.gui.desktop import help as help_windows  # late, to keep the start quick

        window_class = getattr(help_windows, class_name)
        dialog = window.findChild(window_class) or window_class(window)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()

    add, keys = window.commands.add, ("F1", QKeySequence.StandardKey.HelpContents)
    add("help.manual", "&Manual", partial(show, "ManualWindow"), *keys)
    add("help.shortcuts", "&Keys and Mouse", partial(show, "ShortcutsWindow"), "?")
    search = partial(SearchBox, window)
    tip = "Find any command, study view or setting by typing a few letters"
    add("help.search", "&Search…", search, "Ctrl+F", "Ctrl+K", tip=tip, keywords="find")
    about = add("help.about", "&About MarginLab", partial(show, "AboutWindow"))
    about.setMenuRole(QAction.MenuRole.AboutRole)
