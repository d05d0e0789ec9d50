"""Builds the Help menu's table of keyboard shortcuts and mouse actions, as HTML. The shortcuts are
read from the menus, so that the table cannot go out of date."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, combinations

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


def _menu_sections(menus: Iterable[QAction]) -> Iterator[tuple[str, Rows]]:
    """Yields the title and the rows of each menu or submenu that has shortcuts."""
    for title in menus:
        if isinstance(menu := title.menu(), QMenu):
            if rows := [(menu_text(a), shortcut_text(a)) for a in menu.actions() if a.shortcuts()]:
                yield menu_text(title), rows
            yield from _menu_sections(menu.actions())


def menu_text(action: QAction) -> str:
    """Returns the text as its menu shows it, without the & that marks a letter."""
    return re.sub("&(.)", r"\1", action.text())


def shortcut_text(action: QAction) -> str:
    """Returns the action's first two shortcuts, as the user's system writes them."""
    # Qt also binds keys that few keyboards have, named Undo, Zoom In, F14 and so on.
    keys = [key for key in action.shortcuts() if key[0].key() <= Qt.Key.Key_F12]  # type: ignore[index]
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys[:2])


def shortcuts_html(menus: Iterable[QAction]) -> str:
    """Returns the table as HTML, in three columns that are as even as the sections allow."""
    lines = [
        [f"<td colspan=2><h3>{escape(title)}</h3></td>"]
        + [f"<td>{escape(what)}&nbsp;</td><td><b>{escape(how)}</b></td>" for what, how in rows]
        + ["<td></td>"]
        for title, rows in (*GESTURES.items(), *_menu_sections(menus))
    ]
    splits = (
        [list(chain(*part)) for part in (lines[:a], lines[a:b], lines[b:])]
        for a, b in combinations(range(len(lines)), 2)
    )
    columns = min(splits, key=lambda split: max(map(len, split)))
    tables = ("".join(f"<tr>{line}</tr>" for line in column) for column in columns)
    cells = "".join(f"<td><table cellpadding=1>{table}</table></td>" for table in tables)
    return f"<table width=100% cellpadding=6><tr>{cells}</tr></table>"
