"""The shortcut sheet, read from the menus so that it cannot go out of date."""

from collections.abc import Iterator, Mapping
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

Rows = list[tuple[str, str]]

# What the plot and the table handle themselves, with no menu item.
GESTURES: dict[str, Rows] = {
    "Mouse on the plot": [
        ("Add a point", "Click"),
        ("Add one of the other class", "Right click"),
        ("Move points", "Drag a point"),
        ("Select many", "Drag on empty space"),
        ("Extend the selection", "Shift+click, Shift+drag"),
        ("Flip or delete", "Right click a point"),
        ("Pan", "Right drag, middle drag"),
        ("Zoom", "Wheel"),
    ],
    "Keys on the plot and the table": [
        ("Nudge the selection, or else pan", "Arrows"),
        ("The same, in longer steps", "Shift+arrows"),
        ("Type in a cell", "F2, double click"),
        ("Next or previous control", "Tab, Shift+Tab"),
    ],
}


def actions_in(menu: QMenu) -> Iterator[QAction]:
    for action in menu.actions():
        submenu = action.menu()
        yield from actions_in(submenu) if isinstance(submenu, QMenu) else [action]


def sections(menus: Mapping[str, QMenu]) -> dict[str, Rows]:
    found = {
        title: [(each.iconText(), _keys(each)) for each in actions_in(menu) if each.shortcuts()]
        for title, menu in menus.items()
    }
    return GESTURES | {title: rows for title, rows in found.items() if rows}


def _keys(action: QAction) -> str:
    # Qt also binds keys that few keyboards have, named Undo, Zoom In, F14 and so on.
    keys = [key for key in action.shortcuts() if key[0].key() <= Qt.Key.Key_F12]  # type: ignore[index]
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys[:3])


def sheet(menus: Mapping[str, QMenu], columns: int = 3) -> str:
    """Rich text, with the sections dealt into columns of about the same length."""
    parts = sections(menus)
    total, done = sum(len(rows) + 2 for rows in parts.values()), 0
    cells = [""] * columns
    for title, rows in parts.items():
        column = int((done + (len(rows) + 2) / 2) / total * columns)
        cells[column] += f"<tr><td colspan=2><h3>{escape(title)}</h3></td></tr>"
        for what, how in rows:
            cells[column] += f"<tr><td>{escape(what)}</td><td><b>{escape(how)}</b></td></tr>"
        cells[column] += "<tr><td></td></tr>"
        done += len(rows) + 2
    tables = "".join(f"<td><table cellpadding=2>{cell}</table></td>" for cell in cells)
    return f"<table width=100% cellpadding=4><tr>{tables}</tr></table>"
