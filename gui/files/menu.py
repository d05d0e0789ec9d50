"""The commands for files and the clipboard, and dropped files."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QTextEdit

from marginlab.gui.desktop import recent
from marginlab.gui.lessons.library import Library
from marginlab.gui.panels.notice import NoticeBar
from marginlab.gui.panels.table import PointsTable
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace

from .dialogs import ask_names
from .exporting import Exporting
from .homework import Homework
from .materials import Materials
from .opening import Opening
from .predicting import ask_to_predict
from .recovery import Recovery
from .saving import Saving
from .writing import Writing

_KEY = QKeySequence.StandardKey
_EXPORTS = {
    "figure.png": ("Figure as &PNG…", "Ctrl+E"),
    "figure.pdf": ("Figure as P&DF…",),
    "figure.svg": ("Figure as &SVG…",),
    "table.csv": ("Table as &CSV…", "Ctrl+Shift+E"),
    "table.tex": ("Table as &LaTeX…",),
    "code.libsvm": ("Points for L&IBSVM…",),
    "code.py": ("P&ython Script for scipy…",),
}


class Files(QObject):
    def __init__(
        self,
        workspace: Workspace,
        commands: Commands,
        plot: PlotView,
        table: PointsTable,
        notices: NoticeBar,
        library: Library,
    ) -> None:
        super().__init__(workspace)
        self.window, self.document, self._library = workspace.window, workspace.document, library
        writing = self.writing = Writing(self.document)
        self.opening = Opening(workspace, plot, notices, library)
        self.saving = Saving(workspace, plot, library.player, writing)
        self.exporting = Exporting(workspace, plot, table, writing)
        self.homework = Homework(workspace, commands, writing)
        self.materials = Materials(workspace, commands, plot, library.player, writing)
        self.recovery = Recovery(workspace, plot, library)
        self._add_file_commands(commands)
        self._add_edit_commands(commands)
        workspace.closed.connect(writing.stop)
        self.window.setAcceptDrops(True)
        self.window.installEventFilter(self)

    def may_close(self) -> bool:
        return self.exporting.may_close() and self.saving.may_close()

    def start(self, args: Namespace) -> None:
        self.recovery.restore()
        if args.file:
            self.opening.open_path(args.file, args)
        else:
            self.opening.apply(args)

    def open_path(self, path: Path | str) -> None:
        self.opening.open_path(Path(path))

    def _add_file_commands(self, commands: Commands) -> None:
        add, opening = commands.add, self.opening
        add(
            "file.new",
            "Same &Task and Settings",
            opening.new,
            _KEY.New,
            tip="Start with no points, and the same settings",
        )
        add("file.open", "&Open…", opening.ask, _KEY.Open, tip="Open data, a scene or a lesson")
        tip = "Points with the same columns and classes, which never train"
        add("file.test", "Open &Test Points…", opening.ask_for_test_points, tip=tip)
        recents = commands.add_list("file.recent", "Open &Recent")
        recents.aboutToShow.connect(partial(recent.fill_menu, recents, self.open_path))
        tip = "Predict each row of a file of new points, and save the results beside its columns"
        predict = partial(ask_to_predict, self.window, self.document, self.writing)
        add("file.predict", "&Predict…", predict, tip=tip, keywords="classify new rows unlabelled")
        add(
            "file.columns",
            "&Choose Columns and Classes…",
            opening.choose_again,
            "Ctrl+Shift+O",
            keywords="import features label threshold sheet encoding schema",
            enabled=lambda scene: scene.data.schema,
        )
        add("file.save", "&Save", self._save, _KEY.Save, tip="Save the scene, or your own lesson")
        add("file.save_as", "Save &As…", self.saving.save_as, "Ctrl+Shift+S")
        for name, (text, *shortcuts) in _EXPORTS.items():
            add(f"export.{name}", text, partial(self.exporting.ask, Path(name).suffix), *shortcuts)
        tip = "The same data, split, scaling and model, as code to carry on from"
        as_sklearn = partial(self.exporting.ask, ".py", "sklearn")
        add("export.code.sklearn", "Python Script for scikit-learn…", as_sklearn, tip=tip)
        add("file.quit", "&Quit", self.window.close, "Ctrl+Q", "Ctrl+W")

    def _add_edit_commands(self, commands: Commands) -> None:
        add, copy_figure = commands.add, self.exporting.copy_figure
        add(
            "clipboard.table", "&Copy Table", self._copy, _KEY.Copy, tip="Copy it for a spreadsheet"
        )
        add("clipboard.figure", "Copy Fi&gure", copy_figure, "Ctrl+Shift+C", tip="Copy the plot")
        tip = "Open rows from a spreadsheet"
        add("clipboard.paste", "Paste Cells", self._paste, _KEY.Paste, tip=tip)
        add("data.rename", "Rena&me Axes and Classes…", self._rename)
        add(
            "data.standardise",
            "S&tandardise",
            self.opening.standardise,
            tip="Give each feature mean 0 and standard deviation 1",
            keywords="standardize scale normalise z-score",
            checked=lambda scene: scene.data.scaling,
        )

    def _save(self) -> None:
        self.saving.finish_typing()
        if self._library.takes_save:
            self._library.save()
        else:
            self.saving.save()

    def _rename(self) -> None:
        def rename(names: dict[str, object]) -> None:
            self.document.edit("Rename", lambda scene: scene.but(**names))

        ask_names(self.window, self.document.scene.data, rename)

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
