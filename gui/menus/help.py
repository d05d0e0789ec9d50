"""The Help menu's commands, and its modeless windows: the manual, the shortcut sheet and About."""

import platform
from functools import partial
from pathlib import Path

import numpy as np
import scipy
from PySide6.QtCore import QSize, Qt, QUrl, qVersion
from PySide6.QtGui import QAction, QKeySequence, QShortcut, QShowEvent, QTextCursor
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QLineEdit, QListWidget, QPushButton

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.user_storage import data_folder
from marginlab.gui.look.widgets import plain_label, with_tip
from marginlab.solver.basics.installation import installed_path
from marginlab.solver.basics.version import VERSION

from .search import SearchBox
from .shortcut_table import shortcuts_html

PAGE_ORDER = (
    *("tutorial", "homework", "lab", "lecture", "writing-lessons", "marking"),
    *("window", "kinds", "overlays", "study-views", "glossary", "limits"),
    *("command-line", "file-formats", "lesson-format", "installing", "changelog"),
    *("solver", "performance", "architecture", "contributing"),
)
"""The manual's guides, its reference pages, and then the pages for contributors."""


def add_help_commands(window: BaseWindow) -> None:
    def show(kind: type[ManualWindow | ShortcutsWindow | AboutWindow]) -> None:
        dialog = window.findChild(kind) or kind(window)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()

    add, keys = window.commands.add, ("F1", QKeySequence.StandardKey.HelpContents)
    add("help.manual", "&Manual", partial(show, ManualWindow), *keys)
    add("help.shortcuts", "&Keys and Mouse", partial(show, ShortcutsWindow), "?")
    search = partial(SearchBox, window)
    tip = "Find any command, study view or setting by typing a few letters"
    add("help.search", "&Search…", search, "Ctrl+F", "Ctrl+K", tip=tip, keywords="find")
    about = add("help.about", "&About MarginLab", partial(show, AboutWindow))
    about.setMenuRole(QAction.MenuRole.AboutRole)


class _HelpWindow(QDialog):
    """A `MarkdownViewer` over a Close button, with room in the grid above it and to its left."""

    def __init__(self, window: BaseWindow, title: str, size: QSize) -> None:
        from .markdown_viewer import MarkdownViewer  # late, to keep the start quick

        super().__init__(window)
        self.setWindowTitle(title)
        self.resize(size.boundedTo(window.screen().availableSize() * 0.92))
        self.viewer = MarkdownViewer(title)
        close = with_tip(QPushButton("Close", autoDefault=False), "Close", "Close the window (Esc)")
        close.clicked.connect(self.close)
        self.addAction("Close", QKeySequence.StandardKey.Close).triggered.connect(self.close)
        self.grid = QGridLayout(self)
        self.grid.addWidget(self.viewer, 1, 1)
        self.grid.addWidget(close, 2, 1, Qt.AlignmentFlag.AlignRight)
        self.grid.setColumnStretch(1, 1)


class ManualWindow(_HelpWindow):
    def __init__(self, window: BaseWindow, folder: Path | None = None) -> None:
        super().__init__(window, "MarginLab Manual", QSize(1040, 720))
        files = sorted((folder or installed_path("docs")).glob("*.md"), key=_manual_sort_key)
        self.pages = {file: file.read_text("utf-8") for file in files}
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        with_tip(self.search, "Find", "List the pages with these words; Enter finds the next")
        self.contents = with_tip(QListWidget(), "Contents", "Choose a page")
        self.contents.setSpacing(3)
        self.contents.setWordWrap(True)
        self.contents.addItems([text.split("\n")[0].lstrip("# ") for text in self.pages.values()])
        self.back = QPushButton("Back", autoDefault=False)
        self.back.setEnabled(False)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        with_tip(self.back, "Back", "Return to the previous page")
        for row, widget in enumerate((self.search, self.contents, self.back)):
            widget.setMaximumWidth(self.fontMetrics().averageCharWidth() * 32)
            self.grid.addWidget(widget, row, 0)
        self.grid.addWidget(self.viewer, 0, 1, 2, 1)
        self.setTabOrder(self.search, self.contents)

        self.contents.currentRowChanged.connect(self._open_page)
        self.viewer.sourceChanged.connect(self._select_in_contents)
        self.viewer.backwardAvailable.connect(self.back.setEnabled)
        self.back.clicked.connect(self.viewer.backward)
        self.search.textChanged.connect(self._filter_pages)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self, lambda: self.search.setFocus())
        self.contents.setCurrentRow(0)

    def _open_page(self, row: int) -> None:
        if row >= 0 and (file := list(self.pages)[row]) != Path(self.viewer.page_url.toLocalFile()):
            self.viewer.setSource(QUrl.fromLocalFile(file))

    def _select_in_contents(self, url: QUrl) -> None:
        file = Path(url.toLocalFile())
        self.contents.setCurrentRow(list(self.pages).index(file) if file in self.pages else -1)

    def _filter_pages(self, words: str) -> None:
        matches = [words.casefold() in text.casefold() for text in self.pages.values()]
        if any(matches) and not matches[self.contents.currentRow()]:
            self.contents.setCurrentRow(matches.index(True))
        for row, match in enumerate(matches):
            self.contents.setRowHidden(row, not match)
        self.viewer.moveCursor(QTextCursor.MoveOperation.Start)
        self.viewer.find(words)

    def _find_next(self) -> None:
        """Find the next match on this page, or else on the next page that is listed."""
        if not self.viewer.find(self.search.text()):
            listed = [row for row in range(len(self.pages)) if not self.contents.isRowHidden(row)]
            if rows := [row for row in listed if row > self.contents.currentRow()] or listed:
                self.contents.setCurrentRow(rows[0])
                self._filter_pages(self.search.text())


def _manual_sort_key(file: Path) -> tuple[list[bool], str]:
    return [file.stem != name for name in PAGE_ORDER], file.stem


class ShortcutsWindow(_HelpWindow):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window, "Keys and Mouse", QSize(1180, 860))
        self._menus = window.menuBar().actions()

    def showEvent(self, event: QShowEvent) -> None:
        self.viewer.setHtml(shortcuts_html(self._menus))
        super().showEvent(event)


class AboutWindow(_HelpWindow):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window, "About MarginLab", QSize(760, 600))
        icon = QLabel()
        icon.setPixmap(self.windowIcon().pixmap(QSize(96, 96), self.devicePixelRatio()))
        self.summary = plain_label(
            f"MarginLab {VERSION}\n"
            "A laboratory for support vector machines. It never uses the network.\n\n"
            f"Python {platform.python_version()}, Qt {qVersion()}, "
            f"NumPy {np.__version__}, SciPy {scipy.__version__}\n"
            f"The log is in {data_folder()}",
            wrap=True,
        )
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.grid.addWidget(icon, 0, 0)
        self.grid.addWidget(self.summary, 0, 1)
        self.grid.addWidget(self.viewer, 1, 0, 1, 2)
        self.viewer.setSource(QUrl.fromLocalFile(installed_path("resources/licences/README.md")))
