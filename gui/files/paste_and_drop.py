"""Opens a file, or rows from a spreadsheet, that the user pastes into the window or drops on it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence

from marginlab.gui.desktop.base_window import BaseWindow

from .opening import FileOpener


class PasteAndDrop(QObject):
    def __init__(self, window: BaseWindow, opener: FileOpener) -> None:
        super().__init__(window)
        self.document, self.opener = window.document, opener
        keys, tip = QKeySequence.StandardKey.Paste, "Open rows from a spreadsheet"
        window.commands.add("clipboard.paste", "Paste Cells", self._paste, keys, tip=tip)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def _paste(self) -> None:
        if content := _file_or_text(QGuiApplication.clipboard().mimeData()):
            self.opener.open(content)
        else:
            self.document.show_error("There are no cells to paste. Copy rows of x₁, x₂ and label.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (content := _file_or_text(event.mimeData())):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would empty the spreadsheet's cells
        event.accept()
        if event.type() == QEvent.Type.Drop:  # later, so that the other program is not kept waiting
            QTimer.singleShot(0, self, partial(self.opener.open, content))
        return True


def _file_or_text(data: QMimeData | None) -> Path | str:
    """Returns the first file, or else the text. A link to the web is neither."""
    if data and data.hasUrls():
        return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), "")
    return data.text() if data else ""
