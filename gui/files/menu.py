"""Sets up the features of the File menu, and opens what is pasted or dropped on the window."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence

from marginlab.gui.lessons.library import Library
from marginlab.gui.panels.notice import NoticeBar
from marginlab.gui.panels.table import PointsTable
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace

from .exporting import Exporting
from .homework import add_homework_commands
from .materials import Materials
from .opening import Opening
from .predicting import ask_to_predict
from .recovery import Recovery
from .saving import Saving
from .writing import Writing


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
        window, self.document = workspace.window, workspace.document
        writing = self.writing = Writing(self.document)
        workspace.closed.connect(writing.stop)
        self.opening = Opening(workspace, commands, plot, notices, library)
        self.saving = Saving(workspace, commands, plot, library, writing)
        self.exporting = Exporting(workspace, commands, plot, table, writing)
        self.materials = Materials(workspace, commands, plot, library.player, writing)
        self.recovery = Recovery(workspace, plot, library)
        add_homework_commands(workspace, commands, writing)
        add, predict = commands.add, partial(ask_to_predict, window, writing)
        tip = "Predict each row of a file of new points, and save the results beside its columns"
        add("file.predict", "&Predict…", predict, tip=tip, keywords="classify new rows unlabelled")
        add("file.quit", "&Quit", window.close, "Ctrl+Q", "Ctrl+W")
        tip = "Open rows from a spreadsheet"
        add("clipboard.paste", "Paste Cells", self._paste, QKeySequence.StandardKey.Paste, tip=tip)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def start(self, args: Namespace) -> None:
        """Bring back any work from a crash, and then do what the command line asks."""
        self.recovery.restore()
        if args.file:
            self.opening.open(args.file, args)
        else:
            self.opening.apply(args)

    def _paste(self) -> None:
        if content := _content(QGuiApplication.clipboard().mimeData()):
            self.opening.open(content)
        else:
            self.document.complain("There are no cells to paste. Copy rows of x₁, x₂ and label.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (content := _content(event.mimeData())):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would empty the spreadsheet's cells
        event.accept()
        if event.type() == QEvent.Type.Drop:  # later, so that the other program is not kept waiting
            QTimer.singleShot(0, self, partial(self.opening.open, content))
        return True


def _content(data: QMimeData | None) -> Path | str:
    """Returns the first file, or else the text. A link to the web is neither."""
    if data and data.hasUrls():
        return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), "")
    return data.text() if data else ""
