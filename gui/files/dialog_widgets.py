"""Two widgets that the file dialogs share: a field for a file's path, and a read-only table."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QTableView, QWidget

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.look.widgets import with_tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole


class FileField(QWidget):
    """A text field for a file's path, with a button that opens a file chooser."""

    changed = Signal()

    def __init__(self, name: str, hint: str, path: Path | None = None) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)  # for its label's shortcut
        line = QLineEdit(str(path or ""), placeholderText=hint, clearButtonEnabled=True)
        self.line = with_tip(line, name, hint)
        self.browse = QPushButton("Choose…", autoDefault=False)
        with_tip(self.browse, f"Choose: {name}", hint)
        self.line.editingFinished.connect(self._emit_if_edited)
        self.line.textEdited.connect(lambda text: None if text else self._emit_if_edited())
        self.browse.clicked.connect(lambda: ask_to_open(self.window(), self._set_path))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.line)
        row.addWidget(self.browse)
        self.setFocusProxy(self.line)

    @property
    def path(self) -> Path | None:
        return Path(text) if (text := self.line.text().strip()) else None

    def _emit_if_edited(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)
            self.changed.emit()

    def _set_path(self, path: Path) -> None:
        self.line.setText(str(path))
        self.changed.emit()


class ReadOnlyTable(QTableView):
    """A table of text that cannot be edited. `cells.set_rows` fills it."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(wordWrap=False)
        with_tip(self, name, tip)
        self.cells = TextTableModel(self)
        self.setModel(self.cells)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.cells.modelReset.connect(self.resizeColumnsToContents)


class TextTableModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self.colour: Callable[[int, int], QColor | None] = lambda row, column: None
        """The colour of a cell's text, or None for the usual one."""

    def set_rows(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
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
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if role != _ROLE.DisplayRole:
            return None
        return self.headings[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role == _ROLE.ForegroundRole:
            return self.colour(index.row(), index.column())
        return self.rows[index.row()][index.column()] if role == _ROLE.DisplayRole else None
