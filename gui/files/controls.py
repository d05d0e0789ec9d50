"""The controls that the dialogs for importing, predicting and homework share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTableView,
    QWidget,
)

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.jobs.background import Job, Task, Worker
from marginlab.gui.look.widgets import described

from .import_job import without_options

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DATA = Qt.ItemDataRole


class FileField(QWidget):
    """A file's path, typed or chosen."""

    changed = Signal()

    def __init__(self, name: str, hint: str, path: Path | None = None) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)  # for its label's shortcut
        self.line = QLineEdit(str(path or ""), placeholderText=hint, clearButtonEnabled=True)
        self.browse = QPushButton("Choose…", autoDefault=False)
        described(self.line, f"{name} file", hint)
        described(self.browse, f"Choose the {name.lower()} file", hint)
        self.line.editingFinished.connect(self._typed)
        self.line.textEdited.connect(lambda text: None if text else self._typed())
        self.browse.clicked.connect(lambda: ask_to_open(self.window(), self._chosen))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.line)
        row.addWidget(self.browse)
        self.setFocusProxy(self.line)

    @property
    def path(self) -> Path | None:
        return Path(text) if (text := self.line.text().strip()) else None

    def _typed(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            self.changed.emit()

    def _chosen(self, path: Path) -> None:
        self.line.setText(str(path))
        self.changed.emit()


class JobReport(QPlainTextEdit):
    """Runs a dialog's job, and shows its progress or its failure. `button` waits for the result,
    which goes to `then`."""

    def __init__(self, worker: Worker, button: QPushButton, then: Callable[[Any], object]) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        described(self, "Summary", "What was found, and what needs your attention")
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 12)
        self._button, self.task = button, Task(worker)
        self.task.progress.connect(lambda progress: self.setPlainText(progress.text))
        self.task.failed.connect(lambda error: self.refuse(str(error)))
        self.task.done.connect(then)

    def start(self, job: Job, text: str, quick: bool) -> None:
        self.show_text(text, ready=False)
        self.task.start(job, try_here=quick)

    def refuse(self, reason: str) -> None:
        self.show_text(f"⚠ {reason}", ready=False)

    def show_text(self, text: str, ready: bool = True) -> None:
        """Show this in place of any job's result. The button is greyed unless it is `ready`."""
        self.task.cancel()
        self.setPlainText(without_options(text))
        self._button.setEnabled(ready)


class CellsTable(QTableView):
    """Rows of text under headings, to be read and not edited."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(wordWrap=False)
        described(self, name, tip)
        self.cells = CellsModel(self)
        self.setModel(self.cells)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.cells.modelReset.connect(self.resizeColumnsToContents)


class CellsModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self.colour: Callable[[int, int], QColor | None] = lambda row, column: None
        """The colour of a cell's text, or None for the usual one."""

    def show(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        if rows == self.rows and len(headings) == len(self.headings):  # the scroll bars stay put
            self.headings = headings
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headings) - 1)
            return
        self.beginResetModel()
        self.headings, self.rows = headings, rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _DATA.DisplayRole
    ) -> Any:
        if role != _DATA.DisplayRole:
            return None
        return self.headings[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def data(self, index: Index, role: int = _DATA.DisplayRole) -> Any:
        if role == _DATA.ForegroundRole:
            return self.colour(index.row(), index.column())
        return self.rows[index.row()][index.column()] if role == _DATA.DisplayRole else None
