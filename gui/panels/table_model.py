"""The Qt item model of the table of points, which lists each point's features, label, α and slack.
It sorts with numpy, formats cells on demand, and turns typed values into edits of the data."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import parse_number, show_lossless
from marginlab.solver.problem import checked_points
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.own_boundary import score_own_boundary
from marginlab.solver.tasks import NO_LABEL_TEXT
from marginlab.solver.text.points_table import Column, ColumnKey, ColumnKind, ResultsTable

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_MOST_FEATURES_FIRST = 4
"""With more features than this, their columns come last, so that α and ξ stay in sight."""
_EDITABLE_KINDS = (ColumnKind.FEATURE, ColumnKind.Y)
LEFT_ALIGNED = (ColumnKind.SUPPORT, ColumnKind.ROLE)


class PointsModel(QAbstractTableModel):
    """The sorted table. A "line" is a position in it, and a "row" is an index in the data."""

    reordered = Signal()
    typed = Signal(int)
    """The row whose point took a typed value."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.table, self.columns = self._build_table()
        self.order: Rows = np.arange(self.table.size)
        self.draft: dict[int, str] | None = None
        """The cells of a point that is being typed, in a line below the others."""
        self._sorting = (self.columns[0].key, False)
        document.changed.connect(self.refresh)

    def _build_table(self) -> tuple[ResultsTable, list[Column]]:
        scene = (frame := self.document.frame()).scene
        table = ResultsTable(
            scene, frame.answer, frame.usable_model, score_own_boundary(scene), file_units=True
        )
        table.hide(scene.display)
        many = len(scene.data.features) > _MOST_FEATURES_FIRST
        return table, sorted(table.columns, key=lambda c: many and c.kind == ColumnKind.FEATURE)

    def column_index(self, key: ColumnKey) -> int | None:
        return next((i for i, column in enumerate(self.columns) if column.key == key), None)

    @property
    def sort_column(self) -> int:
        return self.column_index(self._sorting[0]) or 0

    @property
    def editable_columns(self) -> list[int]:
        """The columns in the order that a point is typed: its features, and any label."""
        kinds = [column.kind for column in self.columns]
        return [i for typed in _EDITABLE_KINDS for i, kind in enumerate(kinds) if kind == typed]

    def refresh(self) -> None:
        """Rebuild and sort the table, and tell Qt of any lines or columns that came or went."""
        before, (table, columns) = self.table, self._build_table()
        key, descending = self._sorting
        keys = next((c for c in columns if c.key == key), columns[0]).values
        order = self.order
        if keys is not None or table.size != before.size:  # else keep still while solving
            keys = np.arange(table.size, dtype=float) if keys is None else keys.astype(float)
            order = np.argsort(-keys if descending else keys, kind="stable")
        moved = not np.array_equal(order, self.order)
        renamed = _width_inputs(columns) != _width_inputs(self.columns)
        end = None
        if len(columns) != len(self.columns):
            self.beginResetModel()
            end, moved = self.endResetModel, True
        elif table.size > before.size:
            self.beginInsertRows(_ROOT, before.size, table.size - 1)
            end = self.endInsertRows
        elif table.size < before.size:
            self.beginRemoveRows(_ROOT, table.size, before.size - 1)
            end = self.endRemoveRows
        self.table, self.columns, self.order = table, columns, order
        if end:
            end()
        if renamed:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
        if moved:
            self.reordered.emit()

    def row_at(self, line: int) -> int | None:
        return int(self.order[line]) if 0 <= line < self.table.size else None

    def lines_of(self, rows: Rows) -> Rows:
        """Returns the lines, in order, that show these rows of the data."""
        wanted = np.zeros(len(self.order), dtype=bool)
        wanted[rows[rows < len(wanted)]] = True
        return wanted[self.order].nonzero()[0]

    def text(self, line: int, column: int) -> str:
        if line >= self.table.size:
            return (self.draft or {}).get(column, "")
        return self.columns[column].text(int(self.order[line]), self.document.fractions)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (self.columns[column].key, order == Qt.SortOrder.DescendingOrder)
        self.refresh()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.table.size + (self.draft is not None)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        if role == _ROLE.DisplayRole:
            return " {} ".format(" ".join(column.heading.split()))
        if role == _ROLE.ToolTipRole:
            return column.kind.tip
        left = column.kind in LEFT_ALIGNED
        side = Qt.AlignmentFlag.AlignLeft if left else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter if role == _ROLE.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        typed = index.isValid() and self.columns[index.column()].kind in _EDITABLE_KINDS
        return flags | Qt.ItemFlag.ItemIsEditable if typed else flags

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role in (_ROLE.DisplayRole, _ROLE.AccessibleTextRole):
            return self.text(index.row(), index.column())
        if role != _ROLE.EditRole or index.row() >= self.table.size:
            return None
        column, scene, row = self.columns[index.column()], self.table.scene, self.order[index.row()]
        if column.kind == ColumnKind.Y:
            return scene.label_text(scene.data.label_values[row])
        if column.kind == ColumnKind.FEATURE:
            return show_lossless(scene.data.in_file_units[row, column.feature])
        return None

    def set_draft(self, draft: dict[int, str] | None) -> None:
        """Show the cells of a point that is being typed, in an extra last line. None hides it."""
        line, had_one = self.table.size, self.draft is not None
        if had_one == (draft is not None):
            self.draft = draft
            return
        (self.beginRemoveRows if had_one else self.beginInsertRows)(_ROOT, line, line)
        self.draft = draft
        (self.endRemoveRows if had_one else self.endInsertRows)()

    def set_draft_cell(self, column: int, text: str) -> bool:
        """Put typed text in a cell of the new point. Returns whether it was valid."""
        try:
            if self.columns[column].kind == ColumnKind.Y:
                self.document.scene.parse_label(text)
            else:
                checked_points([[parse_number(text)]], [1])
        except InputError as error:
            self.document.show_error(str(error))
            return False
        self.set_draft({**(self.draft or {}), column: text})
        return True

    def add_point(self, cells: list[str]) -> bool:
        """Add a point from its typed features, and its label if the task has labels."""

        def change(scene: Scene) -> Scene:
            d = len(scene.data.features)
            label = cells[d] if len(cells) > d else "1"
            code = scene.parse_label(label)
            use = Use.NEW_POINT if label.strip() == NO_LABEL_TEXT else Use.TRAINING
            point = [parse_number(cell) for cell in cells[:d]]
            return scene.but(data=scene.data.with_points(point, code, use, file_units=True))

        if added := self.document.edit("Type a point", change):
            self.typed.emit(len(self.document.scene.data) - 1)
        return added

    def edit_cell(self, row: int, place: int, text: str, gesture: object) -> bool:
        """Change a point's feature or label to the typed text. Returns whether it was valid."""
        rows, column = np.array([row]), self.columns[place]

        def change(scene: Scene) -> Scene:
            if column.kind == ColumnKind.Y:
                return scene.but(data=scene.data.with_labels(rows, scene.parse_label(text)))
            point = scene.data.in_file_units[row].copy()
            point[column.feature] = parse_number(text)
            return scene.but(data=scene.data.with_moved(rows, point, file_units=True))

        if taken := self.document.edit("Type a value", change, gesture):
            self.typed.emit(row)
        return taken


def _width_inputs(columns: list[Column]) -> list[object]:
    """What decides the columns' widths."""
    return [(column.heading, column.words) for column in columns]
