"""Builds the menu bar from `MENUS`, a table of each menu's title and items.

An item is a command's identifier, a pattern of identifiers or a submenu; "|" is a separator.
A command appears once, in the first place that lists it.
"""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from marginlab.gui.state.commands import Commands

_TOP_LEVEL_MENUS = "file edit view study lessons help"
MENUS = {
    "file": (
        "&File",
        """new examples file.open file.recent | file.columns file.test file.predict
        | file.save file.save_as export print homework.mark | file.quit""",
    ),
    "edit": ("&Edit", "edit.undo edit.redo | clipboard.* | points.* select | tools classes data.*"),
    "view": (
        "&View",
        """zoom.* | view.fractions view.legend view.caption show sort | panel.side panel.table
        | view.present to_present answer.* | theme view.reset""",
    ),
    "study": ("&Study", "tab.* | overlays saved_boundaries | gallery.study panel.study"),
    "lessons": ("&Lessons", "lesson.* gallery.lessons author.open | play write"),
    "help": ("&Help", "help.manual help.shortcuts help.search | help.about"),
    "new": ("&New", "file.new | new.*"),
    "examples": (
        "E&xamples",
        """examples.first | shape.* | regression novelty
        | gallery.examples examples.another examples.size""",
    ),
    "regression": ("&Regression", "regression.*"),
    "novelty": ("&Novelty Detection", "novelty.*"),
    "export": ("&Export", "export.figure.* | export.table.* | export.paper.* | export.code.*"),
    "print": ("Print a &Lesson", "material.*"),
    "select": ("&Select", "select.*"),
    "tools": ("Mouse T&ool", "tool.* | ink.erase | edit.snap"),
    "classes": ("Cl&asses", "class.*"),
    "show": ("Sho&w", "show.picture.* | show.value.* | show.other.*"),
    "sort": ("&Sort Table By", "sort.*"),
    "to_present": ("Panels to Prese&nt", "to_present.*"),
    "theme": ("Th&eme", "theme.*"),
    "overlays": (
        "&Overlays",
        "boundaries.save | overlay.* overlays.reason | overlays.reveal own_line | overlays.off",
    ),
    "own_line": ("&Adjust Your Line", "own_line.*"),
    "saved_boundaries": ("Saved &Boundaries", "boundaries.*"),
    "play": ("&Play", "player.* | playing.*"),
    "write": ("&Write a Lesson", "author.* arrange"),
    "arrange": ("&Move or Remove", "arrange.*"),
}


def build_menus(bar: QMenuBar, commands: Commands) -> dict[str, QMenu]:
    """Fill the menu bar, and return every menu and submenu by its identifier."""
    menus: dict[str, QMenu] = {}
    unplaced = set(commands.values())

    def build_menu(name: str, parent: QWidget) -> QAction:
        title, words = MENUS[name]
        menu = menus[name] = QMenu(title, parent, toolTipsVisible=True)
        for word in words.split():
            if word == "|":
                menu.addSeparator()
            elif word in MENUS:
                menu.addAction(build_menu(word, menu))
            else:
                menu.addActions([each for each in commands.matching(word) if each in unplaced])
                unplaced.difference_update(menu.actions())
        for action in menu.actions():
            action.enabledChanged.connect(partial(_update_menu_enabled, menu))
        _update_menu_enabled(menu)
        return menu.menuAction()

    bar.addActions([build_menu(name, bar) for name in _TOP_LEVEL_MENUS.split()])
    return menus


def _update_menu_enabled(menu: QMenu, *_: object) -> None:
    """Disable the menu if all of its items are disabled, and enable it otherwise."""
    items = [action for action in menu.actions() if not action.isSeparator()]
    menu.menuAction().setEnabled(any(action.isEnabled() for action in items))
