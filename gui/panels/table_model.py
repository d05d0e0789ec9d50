"""The table's model. It sorts with `argsort` and formats only the cells that are asked for."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import parse_number, show_exact
from marginlab.solver.problem import checked_points
from marginlab.solver.scene.data import code_of
from marginlab.solver.scene.scene import Scene
from marginlab.solver.text.table import Column, Table, headings

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_EDITABLE = (Column.X1, Column.X2, Column.Y)
_TIPS = {
    Column.NUMBER: "The point's number on the plot",
    Column.Y: "The label, +1 or −1",
    Column.MARGIN: "The functional margin: 1 on the margin, below 0 on the wrong side",
    Column.ALPHA: "The Lagrange multiplier: how hard the point pushes on the band",
    Column.XI: "The slack, max(0, 1 − y·f(x))",
    Column.SUPPORT: "Whether α > 0; bounded means α = C",
    Column.ROLE: "Where the point stands",
}


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if column >= Column.SUPPORT else Qt.AlignmentFlag.AlignRight
    return side | Qt.AlignmentFlag.AlignVCenter


class PointsModel(QAbstractTableModel):
    """A "line" is a position in the table; a "row" is a point's place in the scene."""

    reordered = Signal()
    typed = Signal(int)
    """The row whose point took a typed value."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.table = Table(document.scene, document.optimum)
        self.order: Rows = np.arange(self.table.size)
        self.draft: dict[int, str] | None = None
        """The cells of a point that is being typed, in a line below the others."""
        self._sorting = (Column.NUMBER, False)
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        before, table = self.table, Table(self.document.scene, self.document.optimum)
        column, descending = self._sorting
        order = self.order
        if column in table.values or table.size != before.size:  # else keep still while solving
            keys = table.values.get(column, table.values[Column.NUMBER]).astype(float)
            order = np.argsort(-keys if descending else keys, kind="stable")
        moved = not np.array_equal(order, self.order)
        if table.size > before.size:
            self.beginInsertRows(_ROOT, before.size, table.size - 1)
            self.table, self.order = table, order
            self.endInsertRows()
        elif table.size < before.size:
            self.beginRemoveRows(_ROOT, table.size, before.size - 1)
            self.table, self.order = table, order
            self.endRemoveRows()
        self.table, self.order = table, order
        if table.names != before.names:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, Column.X1, Column.Y)
        if moved:
            self.reordered.emit()

    def lines_of(self, rows: Rows) -> Rows:
        wanted = np.zeros(len(self.order), dtype=bool)
        wanted[rows[rows < len(wanted)]] = True
        return wanted[self.order].nonzero()[0]

    def text(self, line: int, column: int) -> str:
        if line >= self.table.size:
            return (self.draft or {}).get(column, "")
        return self.table.text(int(self.order[line]), Column(column), self.document.fractions)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (Column(column), order == Qt.SortOrder.DescendingOrder)
        self.refresh()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.table.size + (self.draft is not None)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _ROLE.DisplayRole:
            return " {} ".format(" ".join(headings(self.table.names)[section].split()))
        if role == _ROLE.ToolTipRole:
            return _TIPS.get(Column(section), "A coordinate; type one like 2.5, 2,5 or 1/3")
        return _alignment(section) if role == _ROLE.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() in _EDITABLE else flags

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role in (_ROLE.DisplayRole, _ROLE.AccessibleTextRole):
            return self.text(index.row(), index.column())
        if role == _ROLE.EditRole and index.column() in _EDITABLE and index.row() < self.table.size:
            return show_exact(
                self.table.values[Column(index.column())].item(self.order[index.row()])
            )
        return None

    def set_draft(self, draft: dict[int, str] | None) -> None:
        line = self.table.size
        if self.draft is None and draft is not None:
            self.beginInsertRows(_ROOT, line, line)
            self.draft = draft
            self.endInsertRows()
        elif self.draft is not None and draft is None:
            self.beginRemoveRows(_ROOT, line, line)
            self.draft = draft
            self.endRemoveRows()
        self.draft = draft

    def type_draft(self, column: int, text: str) -> bool:
        try:
            if column == Column.Y:
                _label(text, self.document.scene)
            else:
                checked_points([[parse_number(text), 0]], [1])
        except InputError as error:
            self.document.complain(str(error))
            return False
        self.set_draft({**(self.draft or {}), column: text})
        return True

    def add(self, x1: str, x2: str, label: str) -> bool:
        def change(scene: Scene) -> Scene:
            return scene.added([parse_number(x1), parse_number(x2)], code_of(_label(label, scene)))

        if added := self.document.edit("Type a point", change):
            self.typed.emit(len(self.document.scene.data) - 1)
        return added

    def type_into(self, row: int, column: int, text: str, gesture: object) -> bool:
        rows = np.array([row])

        def change(scene: Scene) -> Scene:
            if column == Column.Y:
                return (
                    scene if _label(text, scene) == scene.training.y[row] else scene.flipped(rows)
                )
            point = scene.data.X[row].copy()
            point[column - Column.X1] = parse_number(text)
            return scene.moved(rows, point)

        if taken := self.document.edit("Type a value", change, gesture):
            self.typed.emit(row)
        return taken


def _label(text: str, scene: Scene) -> float:
    names, typed = scene.names, text.strip().replace("−", "-").casefold()
    for label, name, spellings in (
        (1.0, names.positive, ("1", "+1", "+", "1.0", "+1.0")),
        (-1.0, names.negative, ("-1", "-", "-1.0")),
    ):
        if typed in spellings or (typed == name.casefold() and typed not in ("1", "-1")):
            return label
    raise InputError(f"“{text}” is not a label. Type +1 or −1.")
