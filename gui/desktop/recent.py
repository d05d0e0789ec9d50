"""Keeps the list of recently opened or saved files, and fills File > Open Recent from it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from marginlab.gui.desktop.places import settings
from marginlab.gui.state.commands import add_item

_KEY = "files/recent"
_MOST = 9


def remember(path: Path) -> None:
    name = str(path.absolute())
    settings().setValue(_KEY, [name, *(other for other in _names() if other != name)][:_MOST])


def fill_menu(menu: QMenu, open_path: Callable[[Path], object]) -> None:
    names = _names()
    if menu.property("listed") == repr(names):
        return
    menu.setProperty("listed", repr(names))
    menu.clear()
    paths = [Path(name) for name in names]
    for number, path in enumerate(paths, 1):
        text = " ".join(f"{path.name} — {path.parent}".split())
        text = menu.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 640)
        add_item(menu, f"&{number}  {text.replace('&', '&&')}", partial(open_path, path))
    menu.addSeparator()
    add_item(menu, "&Clear List", lambda: settings().remove(_KEY)).setEnabled(bool(paths))


def _names() -> list[str]:
    stored = settings().value(_KEY)
    names = stored if isinstance(stored, list) else [stored]  # a list of one comes back as text
    return [name for name in names if isinstance(name, str) and name and "\0" not in name][:_MOST]
