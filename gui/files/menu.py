"""The File menu, the clipboard's part of the Edit menu, and dropped files."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QTextEdit

from marginlab.gui.look.widgets import add_action
from marginlab.solver.scene.scene import Names

from . import recent
from .dialogs import ask_names
from .exporting import Exporting
from .opening import Opening
from .recovery import Recovery
from .saving import Saving
from .writing import Writing

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

_KEY = QKeySequence.StandardKey
_EXPORTS = {
    ".png": ("Figure as &PNG…", "Ctrl+E"),
    ".pdf": ("Figure as P&DF…",),
    ".svg": ("Figure as &SVG…",),
    ".csv": ("Table as &CSV…", "Ctrl+Shift+E"),
    ".tex": ("Table as &LaTeX…",),
    ".libsvm": ("Points for L&IBSVM…",),
    ".py": ("P&ython Script…",),
}


class Files(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.document = window, window.document
        writing = Writing(self.document)
        self.opening = Opening(window)
        self.saving = Saving(window, writing)
        self.exporting = Exporting(window, writing)
        self.recovery = Recovery(window)
        self._fill_file_menu(window.menus["File"])
        self._fill_edit_menu(window.menus["Edit"])
        window.closed.connect(writing.stop)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def start(self, args: Namespace) -> None:
        self.recovery.restore()
        if args.file:
            self.opening.open_path(args.file, args)
        else:
            self.opening.apply(args)

    def open_path(self, path: Path | str) -> None:
        self.opening.open_path(Path(path))

    def _fill_file_menu(self, menu: QMenu) -> None:
        add, opening = partial(add_action, menu), self.opening
        add("&New", opening.new, _KEY.New, tip="Start with no points")
        add("&Open…", opening.ask, _KEY.Open, tip="Open data, a scene or a lesson")
        recents = menu.addMenu("Open &Recent")
        recents.aboutToShow.connect(partial(recent.fill_menu, recents, self.open_path))
        again = add("&Choose Columns and Classes…", opening.choose_again, "Ctrl+Shift+O")
        again.setEnabled(False)
        for signal in (self.document.changed, opening.table_shown):
            signal.connect(lambda: again.setEnabled(opening.can_choose_again))
        menu.addSeparator()
        add("&Save", self._save, _KEY.Save, tip="Save a lesson's new steps, or else the scene")
        add("Save &As…", self.saving.save_as, "Ctrl+Shift+S")
        exports = menu.addMenu("&Export")
        for extension, (text, *shortcuts) in _EXPORTS.items():
            if extension in (".csv", ".libsvm"):
                exports.addSeparator()
            add_action(exports, text, partial(self.exporting.ask, extension), *shortcuts)
        menu.addSeparator()
        add("&Quit", self.window.close, "Ctrl+Q", "Ctrl+W")

    def _fill_edit_menu(self, menu: QMenu) -> None:
        add = partial(add_action, menu)
        actions = [
            add("&Copy Table", self._copy, _KEY.Copy, tip="Copy it for a spreadsheet"),
            add("Copy Fi&gure", self.exporting.copy_figure, "Ctrl+Shift+C", tip="Copy the plot"),
            add("Paste Cells", self._paste, _KEY.Paste, tip="Open rows from a spreadsheet"),
            menu.addSeparator(),
            add("Rena&me Axes and Classes…", self._rename),
            add(
                "S&tandardise", self.opening.standardise, tip="Mean 0 and deviation 1 on each axis"
            ),
        ]
        menu.insertActions(self.window.editing.after_clipboard, actions)

    def _save(self) -> None:
        lessons = self.window.lessons
        if lessons.unsaved:
            lessons.authoring.save()
        else:
            self.saving.save()

    def _rename(self) -> None:
        def rename(names: Names) -> None:
            self.document.edit("Rename", lambda scene: replace(scene, names=names))

        ask_names(self.window, self.document.scene.names, rename)

    def _copy(self) -> None:
        """Text that can be typed into takes the shortcut first; text that cannot does not."""
        focus = QApplication.focusWidget()
        if isinstance(focus, QTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
        elif isinstance(focus, QLabel) and focus.hasSelectedText():
            QGuiApplication.clipboard().setText(focus.selectedText())
        else:
            self.exporting.copy_table()

    def _paste(self) -> None:
        if content := _content(QGuiApplication.clipboard().mimeData()):
            self._open(content)
        else:
            self.document.complain("There are no cells to paste. Copy rows of x₁, x₂ and label.")

    def _open(self, content: Path | str) -> None:
        if isinstance(content, Path):
            self.opening.open_path(content)
        else:
            self.opening.open_text(content)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (content := _content(event.mimeData())):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would empty the spreadsheet's cells
        event.accept()
        if event.type() == QEvent.Type.Drop:  # later, so that the other program is not kept waiting
            QTimer.singleShot(0, self, partial(self._open, content))
        return True


def _content(data: QMimeData | None) -> Path | str:
    """The first file, or else the text. A link to the web is neither."""
    if data and data.hasUrls():
        return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), "")
    return data.text() if data else ""
