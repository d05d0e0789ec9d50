"""One box that finds any command, and any of the side panel's choices, by a few of its letters."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMainWindow,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from marginlab.gui.desktop.shortcuts import keys_of, title_of
from marginlab.gui.look.gallery import Popup
from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import ENTER, Choice, described, plain_label
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def add_search(workspace: Workspace, commands: Commands) -> None:
    def show() -> None:
        Search(workspace.window, workspace.docks["side"]).open()

    tip = "Find any command by typing a few letters"
    commands.add("help.search", "&Search Commands…", show, "Ctrl+F", "Ctrl+K", tip=tip)


@dataclass(frozen=True)
class Item:
    action: QAction
    place: str
    """Where it is otherwise found, such as "File › Export"."""

    @property
    def title(self) -> str:
        return title_of(self.action)

    def distance(self, typed: list[str]) -> int | None:
        """How well it matches: 0 is best. Each typed word must begin one of its words."""
        known: list[str] = []
        for distance, text in enumerate((self.title, self.place, self.action.whatsThis())):
            known += _words(text)
            if all(any(word.startswith(start) for word in known) for start in typed):
                return distance
        return None


class Search(Popup):
    def __init__(self, window: QMainWindow, side: QWidget) -> None:
        super().__init__(window, "Search")
        self._items = [*_in_menus(window.menuBar().actions()), *self._in_panel(side)]
        self.found: list[Item] = []
        self.field = QLineEdit(placeholderText="Search, such as “export”, “rings” or “RBF”")
        self.field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        described(self.field, "Search", "The arrows choose a command, and Enter runs it")
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Commands")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.about = plain_label(wrap=True, muted=True)
        column = QVBoxLayout(self)
        for part in (self.field, self.list, self.about):
            column.addWidget(part)

        self.field.textChanged.connect(self._find)
        self.list.currentItemChanged.connect(self._explain)
        self.list.itemClicked.connect(self._run_current)
        self._find("")

    def open(self) -> None:
        line, room = self.fontMetrics().height(), self.room()
        size = QSize(42 * line, 25 * line)
        self.show_at(QPoint(room.center().x() - size.width() // 2, room.top() + 5 * line), size)
        self.field.setFocus()

    def _in_panel(self, side: QWidget) -> Iterator[Item]:
        def item(text: str, control: QWidget, place: str) -> Item:
            action = QAction(text.replace("&", "&&"), self, enabled=control.isEnabled())
            action.setWhatsThis(control.toolTip())
            return Item(action, place)

        for choice in side.findChildren(Choice):
            for button in choice.buttons.values() if choice.isVisibleTo(side) else ():
                yield (each := item(button.text(), button, "Side panel"))
                each.action.triggered.connect(button.click)
        for box in side.findChildren(QComboBox):
            for row in range(box.count() if box.isVisibleTo(side) else 0):
                yield (each := item(box.itemText(row), box, f"Side panel › {box.accessibleName()}"))
                each.action.triggered.connect(lambda *_, box=box, row=row: _choose(box, row))

    def _find(self, text: str) -> None:
        typed = _words(text)
        matches = [(item, d) for item in self._items if (d := item.distance(typed)) is not None]
        matches.sort(key=lambda match: (not match[0].action.isEnabled(), match[1]))
        self.found = [item for item, _ in matches]
        self.list.clear()
        for item in self.found:
            tick = " ✓" if item.action.isChecked() else ""
            row = QTreeWidgetItem(self.list, [item.title + tick, item.place, keys_of(item.action)])
            for column in (1, 2) if item.action.isEnabled() else (0, 1, 2):
                row.setForeground(column, self.palette().placeholderText())
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._explain()

    def _current(self) -> QAction | None:
        row = self.list.currentIndex().row()
        return self.found[row].action if 0 <= row < len(self.found) else None

    def _explain(self) -> None:
        if not (action := self._current()):
            self.about.setText("No command has these words. The manual (F1) has a search too.")
        else:
            self.about.setText(action.whatsThis() if action.isEnabled() else "Not available now.")

    def _run_current(self) -> None:
        if (action := self._current()) and action.isEnabled():
            self.run(action)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._run_current()
        elif event.key() in _MOVES:
            self.list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)


def _in_menus(actions: Iterable[QAction], path: tuple[str, ...] = ()) -> Iterator[Item]:
    for action in actions:
        if action.isSeparator() or not action.isVisible():
            continue
        if isinstance(menu := action.menu(), QMenu):
            menu.aboutToShow.emit()  # some are filled only then
            yield from _in_menus(menu.actions(), (*path, title_of(action)))
        else:
            yield Item(action, " › ".join(path))


def _choose(box: QComboBox, row: int) -> None:
    box.setCurrentIndex(row)
    box.activated.emit(row)


def _words(text: str) -> list[str]:
    """As they can be typed: α is "alpha", and x₁ is "x1"."""
    text = unicodedata.normalize("NFKD", text).casefold()
    spelt = re.sub("[α-ω]", lambda letter: f" {unicodedata.name(letter[0]).split()[-1]} ", text)
    return re.findall(r"\w+", spelt.lower())
