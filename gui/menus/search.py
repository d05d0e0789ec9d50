"""One box that finds any command, study view or setting, by the words that users know."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.shortcut_table import menu_text, shortcut_text
from marginlab.gui.look.gallery import Popup
from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import ENTER_KEYS, ExpandButton, plain_label, with_tip
from marginlab.gui.state.panel_area import Panel
from marginlab.gui.tabs.dock import Study
from marginlab.solver.study.tabs import TABS

from .synonyms import FILLERS, SYNONYMS

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def add_search(window: BaseWindow) -> None:
    tip = "Find any command, study view or setting by typing a few letters"
    show, keys = partial(SearchBox, window), ("Ctrl+F", "Ctrl+K")
    window.commands.add("help.search", "&Search…", show, *keys, tip=tip, keywords="find")


@dataclass(frozen=True)
class SearchItem:
    action: QAction
    place: str
    """Where it is otherwise found, such as "File › Export"."""

    @property
    def title(self) -> str:
        return menu_text(self.action)

    @cached_property
    def _texts(self) -> list[list[str]]:
        """The words of its title, its keywords, its place and its tip, in that order."""
        keywords, about = self.action.property("keywords") or "", self.action.whatsThis()
        return [_words(text) for text in (self.title, keywords, self.place, about)]

    def rank_of(self, typed: str) -> float | None:
        """Returns how well a typed word matches: 0 is best, and None is not at all.

        It may be one of the item's words, its start, its plural or a synonym.
        """
        meant = {word for word, others in SYNONYMS.items() if typed in others.split()}
        meant.add(typed.removesuffix("s"))
        for rank, words in enumerate(self._texts):
            if typed in words:
                return rank
            if any(word.startswith(typed) or word in meant for word in words):
                return rank + 0.5
        return None


def matching(items: Iterable[SearchItem], text: str) -> list[SearchItem]:
    """Returns the items that have the most of the typed words, the best first."""
    typed = [word for word in _words(text) if word not in FILLERS] or _words(text)
    ranks = {item: [r for r in map(item.rank_of, typed) if r is not None] for item in items}
    most = max(map(len, ranks.values()))
    found = [item for item in ranks if len(ranks[item]) == most and (most or not typed)]
    return sorted(found, key=lambda item: (not item.action.isEnabled(), sum(ranks[item])))


class SearchBox(Popup):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window, "Search")
        menus, study, side = window.menuBar().actions(), window.study, window.docks["side"]
        self._items = [*_in_menus(menus), *self._study_views(study), *self._settings(side)]
        self.field = QLineEdit(placeholderText="Search, such as “test set”, “export” or “RBF”")
        self.field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        with_tip(self.field, "Search", "The arrows choose a command, and Enter runs it")
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Commands")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.about = plain_label(wrap=True, muted=True)
        column = QVBoxLayout(self)
        for part in (self.field, self.list, self.about):
            column.addWidget(part)

        self.field.textChanged.connect(self._find)
        self.list.currentItemChanged.connect(self._explain)
        self.list.itemClicked.connect(self._run_current)
        self._find("")
        line, room = self.fontMetrics().height(), self.available_area()
        size = QSize(42 * line, 25 * line)
        self.list.setColumnWidth(0, 17 * line)
        self.list.setColumnWidth(1, 15 * line)
        self.show_at(QPoint(room.center().x() - size.width() // 2, room.top() + 5 * line), size)
        self.field.setFocus()

    def _item(
        self, title: str, place: str, about: str, run: Callable[[], object], keywords: str = ""
    ) -> SearchItem:
        action = QAction(title.replace("&", "&&"), self, whatsThis=about)
        action.setProperty("keywords", keywords)
        action.triggered.connect(lambda *_: run())
        return SearchItem(action, place)

    def _study_views(self, study: Study) -> Iterator[SearchItem]:
        for tab_name, tab in TABS.items():
            for name, view in tab.views.items():
                title = f"{view.group}: {view.title}" if view.group else view.title
                run = partial(study.open, tab_name, name)
                yield self._item(title, f"Study › {tab.title}", view.about, run, view.keywords)

    def _settings(self, side: Panel) -> Iterator[SearchItem]:
        """Yields the side panel's controls, and each choice in its lists, unless greyed."""
        controls = _controls_in(side.content)

        def use(control: QWidget, row: int = 0) -> None:
            side.show()
            if fold := controls[control]:
                fold.click()
            if isinstance(control, QComboBox):
                control.setCurrentIndex(row)
                control.activated.emit(row)
            elif isinstance(control, QAbstractButton):
                control.click()
            else:
                control.setFocus()

        for control in controls:
            name, tip = control.accessibleName(), control.toolTip()
            if isinstance(control, QComboBox):
                for row in range(control.count()):
                    about = control.itemData(row, Qt.ItemDataRole.ToolTipRole) or tip
                    run = partial(use, control, row)
                    yield self._item(control.itemText(row), f"Side panel › {name}", about, run)
            elif isinstance(control, QAbstractButton | QLineEdit) and name:
                yield self._item(name, "Side panel", tip, partial(use, control))

    def _find(self, text: str) -> None:
        self.found = matching(self._items, text)
        self.list.clear()
        for item in self.found:
            title = f"{item.title} ✓" if item.action.isChecked() else item.title
            row = QTreeWidgetItem(self.list, [title, item.place, shortcut_text(item.action)])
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
            self.close_and_trigger(action)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._run_current()
        elif event.key() in _MOVES:
            self.list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)


def _controls_in(panel: QWidget) -> dict[QWidget, ExpandButton | None]:
    """Returns each widget that can be used, with the closed fold that it is under, if any."""

    def usable() -> list[QWidget]:
        return [w for w in panel.findChildren(QWidget) if w.isVisibleTo(panel) and w.isEnabled()]

    controls: dict[QWidget, ExpandButton | None] = dict.fromkeys(usable())
    for fold in [
        each for each in controls if isinstance(each, ExpandButton) and not each.is_expanded
    ]:
        fold.click()
        controls |= {widget: fold for widget in usable() if widget not in controls}
        fold.click()
    return controls


def _in_menus(actions: Iterable[QAction], path: tuple[str, ...] = ()) -> Iterator[SearchItem]:
    for action in actions:
        if action.isSeparator() or not action.isVisible():
            continue
        if isinstance(menu := action.menu(), QMenu):
            menu.aboutToShow.emit()  # some are filled only then
            yield from _in_menus(menu.actions(), (*path, menu_text(action)))
        else:
            yield SearchItem(action, " › ".join(path))


def _words(text: str) -> list[str]:
    """Returns the words as they can be typed: α is "alpha", x₁ is "x1", and -ize is -ise."""
    text = unicodedata.normalize("NFKD", text).casefold()
    spelt = re.sub("[α-ω]", lambda letter: f" {unicodedata.name(letter[0]).split()[-1]} ", text)
    return re.findall(r"\w+", spelt.lower().replace("iz", "is"))
