"""The import dialog's controls: a table whose header sets each column's role, and a file slot."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QSizePolicy, QTableView, QWidget

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.look.widgets import described
from marginlab.solver.scene.schema import ColumnRole

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DATA = Qt.ItemDataRole
ROLE_TITLES = {
    ColumnRole.FEATURE: "Feature",
    ColumnRole.LABEL: "Label",
    ColumnRole.ID: "ID",
    ColumnRole.UNUSED: "Unused",
}


class CellsModel(QAbstractTableModel):
    """Rows of text under headings, to be read and not edited."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self.faint: set[int] = set()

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
        if role == _DATA.ForegroundRole and index.column() in self.faint:
            return QPalette().placeholderText()
        return self.rows[index.row()][index.column()] if role == _DATA.DisplayRole else None


class RoleTable(QTableView):
    chosen = Signal(list, object)
    """Some columns' indices, and the role that the user gave them."""

    def __init__(self) -> None:
        super().__init__()
        tip = "Click a heading, or press Space, to change the role of the selected columns"
        described(self, "Columns", tip)
        self.cells = CellsModel(self)
        self.setModel(self.cells)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("Feature x₁₀ ▾") + 20)
        header.setResizeContentsPrecision(0)  # the rows in view are enough to judge by
        self.cells.modelReset.connect(self.resizeColumnsToContents)
        header.setMaximumSectionSize(240)
        header.setHighlightSections(False)
        header.sectionClicked.connect(self._ask_role)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda at: self._ask_role(self.columnAt(at.x())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._ask_role(max(self.currentIndex().column(), 0))
        else:
            super().keyPressEvent(event)

    def _ask_role(self, column: int) -> None:
        if column < 0:
            return
        selected = sorted(index.column() for index in self.selectionModel().selectedColumns())
        columns = selected if column in selected else [column]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, title in ROLE_TITLES.items():
            action = menu.addAction(f"&{title}", partial(self.chosen.emit, columns, role))
            action.setEnabled(role != ColumnRole.LABEL or len(columns) == 1)
        header = self.horizontalHeader()
        corner = QPoint(max(header.sectionViewportPosition(column), 0), header.height())
        menu.popup(header.mapToGlobal(corner))


class FileSlot(QWidget):
    chosen = Signal(object)
    """A path, or None."""

    def __init__(self, name: str, tip: str, path: Path | None) -> None:
        super().__init__()
        self._open, self._remove = (QPushButton(text, autoDefault=False) for text in ("", "Remove"))
        self._open.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        described(self._open, name, tip)
        described(self._remove, f"Remove the {name.lower()}", "Do without this file")
        self._open.clicked.connect(lambda: ask_to_open(self.window(), self._choose))
        self._remove.clicked.connect(lambda: self._choose(None))
        self.setFocusProxy(self._open)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._open, 1)
        row.addWidget(self._remove)
        self._show(path)

    def _choose(self, path: Path | None) -> None:
        self._show(path)
        self.chosen.emit(path)

    def _show(self, path: Path | None) -> None:
        self._open.setText(path.name.replace("&", "&&") if path else "Choose…")
        self._remove.setVisible(path is not None)
