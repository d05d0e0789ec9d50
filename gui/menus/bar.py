"""Where each command is shown. A word is an identifier or a pattern, and "|" is a separator."""

from functools import partial

from PySide6.QtWidgets import QMenu, QMenuBar

from marginlab.gui.state.commands import Commands

MENUS = {
    "file": (
        "&File",
        """file.new file.open file.recent | file.columns file.test
        | file.save file.save_as export | file.quit""",
    ),
    "edit": (
        "&Edit",
        """edit.undo edit.redo | clipboard.* | data.* | points.* | select.* | class.* | tool.*
        | edit.snap""",
    ),
    "view": (
        "&View",
        """zoom.* | view.fractions view.legend view.caption sort | panel.side panel.table
        | view.present to_present | theme view.reset""",
    ),
    "examples": (
        "E&xamples",
        "examples.first | shape.* | gallery.examples examples.another examples.size",
    ),
    "overlays": (
        "&Overlays",
        "overlay.* overlays.reason | overlays.reveal own_line | overlays.off",
    ),
    "study": ("&Study", "tab.* | gallery.study panel.study"),
    "teach": ("&Teach", "pins.* | answer.* show | chalk.* ink.erase | query.type"),
    "lessons": (
        "&Lessons",
        "lesson.* gallery.lessons | player.* playing.* | author.* arrange | material.*",
    ),
    "help": ("&Help", "help.manual help.shortcuts help.search | help.about"),
}
SUBMENUS = {
    "arrange": ("&Move or Remove", "arrange.step.* | arrange.beat.*"),
    "export": ("&Export", "export.figure.* | export.table.* | export.paper.* | export.code.*"),
    "sort": ("&Sort Table By", "sort.*"),
    "to_present": ("Panels to Prese&nt", "to_present.*"),
    "show": ("Sho&w", "show.picture.* | show.value.* | show.other.*"),
    "theme": ("T&heme", "theme.*"),
    "own_line": ("&Adjust Your Line", "own_line.*"),
}


def build_menus(bar: QMenuBar, commands: Commands) -> dict[str, QMenu]:
    """Returns every menu and submenu, by its identifier."""
    menus: dict[str, QMenu] = {}
    for name, (title, words) in MENUS.items():
        menus[name] = bar.addMenu(title)
        _fill(menus[name], words, commands, menus)
    return menus


def _fill(holder: QMenu, words: str, commands: Commands, menus: dict[str, QMenu]) -> None:
    holder.setToolTipsVisible(True)
    for word in words.split():
        if word == "|":
            holder.addSeparator()
        elif word in SUBMENUS:
            title, items = SUBMENUS[word]
            menu = menus[word] = QMenu(title, holder)
            _fill(menu, items, commands, menus)
            holder.addAction(menu.menuAction())
            for action in menu.actions():
                action.enabledChanged.connect(partial(_follow_items, menu))
            _follow_items(menu)
        else:
            holder.addActions(commands.matching(word))


def _follow_items(menu: QMenu, *_: object) -> None:
    """A submenu is greyed while all of its items are."""
    menu.menuAction().setEnabled(any(action.isEnabled() for action in menu.actions()))
