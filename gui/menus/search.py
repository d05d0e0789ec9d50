"""The search popup (Ctrl+F), which finds any command, study view or setting by its words."""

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
from marginlab.gui.look.gallery import Popup
from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import ENTER_KEYS, ExpandButton, plain_label, with_tip
from marginlab.gui.state.panel_area import Panel
from marginlab.gui.tabs.dock import StudyPanel
from marginlab.solver.study.tabs import TABS

from .shortcut_table import menu_text, shortcut_text

_NAVIGATION_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_STOP_WORDS = {"a", "an", "the", "of", "to", "my", "how", "do", "i", "data"}
"""Typed words that are ignored beside others."""
_SYNONYMS = {
    "standardise": "normalise scale scaling rescale preprocess",
    "open": "import load read excel xlsx spreadsheet csv upload",
    "export": "download",
    "scikit": "sklearn",
    "figure": "image picture screenshot",
    "examples": "dataset generate toy",
    "lessons": "tutorial course lecture quiz",
    "predict": "query classify inference",
    "rbf": "gaussian radial",
    "bias": "intercept offset",
    "options": "imbalanced unbalanced balanced",
    "boundary": "hyperplane",
    "regression": "svr",
    "novelty": "anomaly outlier",
    "classes": "multiclass ovr ovo",
    "tune": "hyperparameter",
    "mark": "grade grading",
    "exact": "fraction fractions surd rational",
    "presenting": "projector slideshow fullscreen",
    "spray": "brush",
    "pen": "draw annotate",
    "theme": "colour color preferences settings mode",
    "keys": "shortcuts keyboard hotkeys",
    "manual": "documentation guide",
    "delete": "remove",
    "quit": "exit",
}
"""Other words that users type for a word of ours. One command's own are in its `keywords`."""


@dataclass(frozen=True)
class SearchItem:
    """Something that a search can find, with the action that runs it."""

    action: QAction
    place: str
    """Its place in the window, such as "File › Export"."""

    @property
    def title(self) -> str:
        return menu_text(self.action)

    @cached_property
    def _word_lists(self) -> list[list[str]]:
        """The words of its title, its keywords, its place and its tip, in that order."""
        keywords, about = self.action.property("keywords") or "", self.action.whatsThis()
        return [_search_words(text) for text in (self.title, keywords, self.place, about)]

    def rank_of(self, typed: str) -> float | None:
        """Returns how well a typed word matches: 0 is best, and None is not at all.

        It may be one of the item's words, its start, its plural or a synonym.
        """
        meant = {word for word, others in _SYNONYMS.items() if typed in others.split()}
        meant.add(typed.removesuffix("s"))
        for rank, words in enumerate(self._word_lists):
            if typed in words:
                return rank
            if any(word.startswith(typed) or word in meant for word in words):
                return rank + 0.5
        return None


def _best_matches(items: Iterable[SearchItem], text: str) -> list[SearchItem]:
    """Returns the items that have the most of the typed words, the best first."""
    words = _search_words(text)
    typed = [word for word in words if word not in _STOP_WORDS] or words
    ranks = {item: [r for r in map(item.rank_of, typed) if r is not None] for item in items}
    most = max(map(len, ranks.values()))
    found = [item for item in ranks if len(ranks[item]) == most and (most or not typed)]
    return sorted(found, key=lambda item: (not item.action.isEnabled(), sum(ranks[item])))


class SearchBox(Popup):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window, "Search")
        self._items = [*_menu_items(window.menuBar().actions()), *self._study_items(window.study)]
        self._items += self._setting_items(window.area.panels["side"])
        self.field = QLineEdit(placeholderText="Search, such as “test set”, “export” or “RBF”")
        self.field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        with_tip(self.field, "Search", "The arrows choose a command, and Enter runs it")
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Commands")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.description = plain_label(wrap=True, muted=True)
        column = QVBoxLayout(self)
        for part in (self.field, self.list, self.description):
            column.addWidget(part)

        self.field.textChanged.connect(self._update_results)
        self.list.currentItemChanged.connect(self._show_description)
        self.list.itemClicked.connect(self._run_current)
        self._update_results("")
        line, room = self.fontMetrics().height(), self.available_area()
        size = QSize(42 * line, 25 * line)
        self.list.setColumnWidth(0, 17 * line)
        self.list.setColumnWidth(1, 15 * line)
        self.show_at(QPoint(room.center().x() - size.width() // 2, room.top() + 5 * line), size)
        self.field.setFocus()

    def _new_item(
        self, title: str, place: str, about: str, run: Callable[[], object], keywords: str = ""
    ) -> SearchItem:
        action = QAction(title.replace("&", "&&"), self, whatsThis=about)
        action.setProperty("keywords", keywords)
        action.triggered.connect(lambda *_: run())
        return SearchItem(action, place)

    def _study_items(self, study: StudyPanel) -> Iterator[SearchItem]:
        for tab_name, tab in TABS.items():
            for name, view in tab.views.items():
                title = f"{view.group}: {view.title}" if view.group else view.title
                run = partial(study.open, tab_name, name)
                place = f"Study › {tab.title}"
                yield self._new_item(title, place, view.about, run, view.keywords)

    def _setting_items(self, side: Panel) -> Iterator[SearchItem]:
        """Yields the side panel's controls, and each choice in its lists, unless greyed."""
        controls = _usable_controls(side.content)

        def use(control: QWidget, row: int = 0) -> None:
            side.show()
            if expand_button := controls[control]:
                expand_button.click()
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
                    yield self._new_item(control.itemText(row), f"Side panel › {name}", about, run)
            elif isinstance(control, QAbstractButton | QLineEdit) and name:
                yield self._new_item(name, "Side panel", tip, partial(use, control))

    def _update_results(self, text: str) -> None:
        self.results = _best_matches(self._items, text)
        self.list.clear()
        for item in self.results:
            title = f"{item.title} ✓" if item.action.isChecked() else item.title
            row = QTreeWidgetItem(self.list, [title, item.place, shortcut_text(item.action)])
            for column in (1, 2) if item.action.isEnabled() else (0, 1, 2):
                row.setForeground(column, self.palette().placeholderText())
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._show_description()

    def _current_action(self) -> QAction | None:
        row = self.list.currentIndex().row()
        return self.results[row].action if 0 <= row < len(self.results) else None

    def _show_description(self) -> None:
        text = "No command has these words. The manual (F1) has a search too."
        if action := self._current_action():
            text = action.whatsThis() if action.isEnabled() else "Not available now."
        self.description.setText(text)

    def _run_current(self) -> None:
        if (action := self._current_action()) and action.isEnabled():
            self.close_and_trigger(action)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._run_current()
        elif event.key() in _NAVIGATION_KEYS:
            self.list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)


def _usable_controls(panel: QWidget) -> dict[QWidget, ExpandButton | None]:
    """Returns each enabled widget, with the button that must be clicked to show it, if any."""

    def usable() -> list[QWidget]:
        return [w for w in panel.findChildren(QWidget) if w.isVisibleTo(panel) and w.isEnabled()]

    controls: dict[QWidget, ExpandButton | None] = dict.fromkeys(usable())
    for button in [w for w in controls if isinstance(w, ExpandButton) and not w.is_expanded]:
        button.click()
        controls |= {widget: button for widget in usable() if widget not in controls}
        button.click()
    return controls


def _menu_items(actions: Iterable[QAction], path: tuple[str, ...] = ()) -> Iterator[SearchItem]:
    for action in actions:
        if action.isSeparator() or not action.isVisible():
            continue
        if isinstance(menu := action.menu(), QMenu):
            menu.aboutToShow.emit()  # some are filled only then
            yield from _menu_items(menu.actions(), (*path, menu_text(action)))
        else:
            yield SearchItem(action, " › ".join(path))


def _search_words(text: str) -> list[str]:
    """Returns the words as they can be typed: α is "alpha", x₁ is "x1", and -ize is -ise."""
    text = unicodedata.normalize("NFKD", text).casefold()
    spelt = re.sub("[α-ω]", lambda letter: f" {unicodedata.name(letter[0]).split()[-1]} ", text)
    return re.findall(r"\w+", spelt.lower().replace("iz", "is"))
