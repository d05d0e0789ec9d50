"""Keeps the list of recently opened or saved files, and fills File > Open Recent from it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from marginlab.gui.desktop.user_storage import settings

_SETTINGS_KEY = "files/recent"
_MAX_FILES = 9


def add_file(path: Path) -> None:
    name = str(path.absolute())
    others = [other for other in _stored_paths() if other != name]
    settings().setValue(_SETTINGS_KEY, [name, *others][:_MAX_FILES])


def fill_menu(menu: QMenu, open_path: Callable[[Path], object]) -> None:
    menu.clear()
    paths = [Path(name) for name in _stored_paths()]
    for number, path in enumerate(paths, 1):
        text = " ".join(f"{path.name} — {path.parent}".split())
        text = menu.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 640)
        menu.addAction(f"&{number}  {text.replace('&', '&&')}", partial(open_path, path))
    menu.addSeparator()
    menu.addAction("&Clear List", lambda: settings().remove(_SETTINGS_KEY)).setEnabled(bool(paths))


def _stored_paths() -> list[str]:
    stored = settings().value(_SETTINGS_KEY)
    names = stored if isinstance(stored, list) else [stored]  # a list of one comes back as text
    return [n for n in names if isinstance(n, str) and n and "\0" not in n][:_MAX_FILES]
