"""The text field with which the user edits or adds points in the table. As in a spreadsheet, Tab
moves to a point's next cell, and Enter to the next point."""

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QTableView

from marginlab.gui.look.widgets import ENTER_KEYS, LineEdit, focus_plot

from .table_model import PointsModel

_KEY = Qt.Key
_COLUMN_STEPS: dict[int, int] = {_KEY.Key_Tab: 1, _KEY.Key_Backtab: -1}
_ROW_STEPS: dict[int, int] = {_KEY.Key_Down: 1, _KEY.Key_Up: -1}
_NAVIGATION_KEYS = (*ENTER_KEYS, *_COLUMN_STEPS, *_ROW_STEPS, _KEY.Key_Escape)
_TEMPORARY_FOCUS_LOSS = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)


class CellEditor(LineEdit):
    """The text field over the cell being edited. A new point is a draft until it is complete."""

    def __init__(self, table: QTableView, points: PointsModel) -> None:
        super().__init__(table.viewport(), alignment=Qt.AlignmentFlag.AlignRight)
        self.setAccessibleName("Cell")
        self.hide()
        self._table, self._points, self._document = table, points, points.document
        self._is_open = False
        self._row: int | None = None
        """The data row being edited, or None for a new point. Sorting may move its line."""
        self._next_row: int | None = None
        """The row that was below the edited one when the typing began."""
        self._position = 0
        """The cell's index among the editable columns, of which any label is the last."""
        self._has_tabbed = False
        self._gesture = object()
        self._remember_table()
        self._default_label = "1"
        self._document.changed.connect(self.follow_cell)
        points.reordered.connect(self.follow_cell)

    def begin(self, row: int | None, position: int = 0, label: str = "") -> None:
        """Start to edit a point, or with None a new one. All that is typed is one undo step."""
        if label:
            self._default_label = label
        self._is_open = False
        self._points.set_draft(None if row is not None else {})
        self._row, self._has_tabbed, self._gesture = row, False, object()
        self._next_row = self._neighbour_row(1)
        self._remember_table()
        if row is not None:
            self._document.select([row])
        self._open_cell(position)

    def _remember_table(self) -> None:
        self._origin, self._row_count = self._document.origin, self._points.table.size
        self._columns = self._points.editable_columns
        self._last_position = len(self._columns) - 1

    @property
    def _column(self) -> int:
        return self._columns[self._position]

    @property
    def _last_required(self) -> int:
        """The position of the last cell that a new point needs. Its class has a default."""
        has_classes = self._document.scene.data.task.has_classes
        return self._last_position - 1 if has_classes else self._last_position

    def follow_cell(self) -> None:
        """Stay over the cell, or close if an undo or an opened file has changed the rows."""
        if not self._is_open:
            return
        renumbered = self._row is not None and self._row_count != self._points.table.size
        opened = self._origin is not self._document.origin
        if renumbered or opened or self._columns != self._points.editable_columns:
            self._close()
        else:
            self.setGeometry(self._table.visualRect(self._index_of(self._column)))

    def _index_of(self, column: int) -> QModelIndex:
        return self._points.index(self._table_line(), column)

    def _table_line(self) -> int:
        """The edited point's line in the table, which differs from its row after sorting."""
        if self._row is None:
            return self._points.table.size
        return int(self._points.lines_of(np.array([self._row]))[0])

    def _neighbour_row(self, offset: int) -> int | None:
        return self._points.row_at(max(self._table_line() + offset, 0))

    def _cell_text(self, position: int) -> str:
        column = self._columns[position]
        if (draft := self._points.draft) is None:
            return str(self._index_of(column).data(Qt.ItemDataRole.EditRole))
        if position > self._last_required:
            return draft.get(column, self._default_label)
        return draft.get(column, "0" if position else "")

    def _open_cell(self, position: int) -> None:
        self._position, self._is_open = position, True
        index = self._index_of(self._column)
        self._table.setCurrentIndex(index)
        self._table.scrollTo(index)
        self.setText(self._cell_text(position))
        self.selectAll()
        self.follow_cell()
        self._table.viewport().update()
        self.show()
        self.setFocus()

    def _commit_cell(self) -> bool:
        """Commit the cell, and return whether it was accepted. Refused text stays in it."""
        if self._row is None:
            accepted = self._points.set_draft_cell(self._column, self.text())
        else:
            accepted = not self.isModified() or self._points.edit_cell(
                self._row, self._column, self.text(), self._gesture
            )
        self.selectAll()
        return accepted

    def _add_draft(self) -> bool:
        if self._row is not None:
            return True
        cells = [*map(self._cell_text, range(self._last_position + 1))]
        self._default_label = cells[-1]
        return self._points.add_point(cells)

    def _is_blank_draft(self) -> bool:
        return self._row is None and not self._points.draft and not self.text().strip()

    def _close(self) -> None:
        self._is_open = False
        if self.hasFocus():
            focus_plot(self)
        self.hide()
        self._points.set_draft(None)

    def _handle_key(self, key: int) -> None:
        position, new = self._position, self._row is None
        last = self._last_required if self._has_tabbed else self._last_position
        if key == _KEY.Key_Escape or (self._is_blank_draft() and key != _KEY.Key_Up):
            self._close()
        elif not self._is_blank_draft() and not self._commit_cell():
            return
        elif key in _COLUMN_STEPS and position + _COLUMN_STEPS[key] <= self._last_position:
            self._has_tabbed = True
            self._open_cell(max(position + _COLUMN_STEPS[key], 0))
        elif key in ENTER_KEYS and new and position < last:
            self._open_cell(position + 1)  # some press Enter after every cell
        elif key in ENTER_KEYS and not (new or self._has_tabbed):
            self._close()
        else:
            following = self._neighbour_row(-1) if key == _KEY.Key_Up else self._next_row
            if self._is_blank_draft() or self._add_draft():
                along = key in _ROW_STEPS and following is not None
                self.begin(following, position if along else 0)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _NAVIGATION_KEYS:
            commanding = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if event.type() != QEvent.Type.KeyRelease and not commanding:
                if event.type() == QEvent.Type.KeyPress:
                    self._handle_key(event.key())
                event.accept()
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """Commit the cell, and add a complete draft, unless a window or popup took the focus."""
        super().focusOutEvent(event)
        if self._is_open and event.reason() not in _TEMPORARY_FOCUS_LOSS:
            self._is_open = False
            final = self._columns[self._last_required]
            committed = not self._is_blank_draft() and self._commit_cell()
            if committed and final in (self._points.draft or ()):
                self._add_draft()
            self._close()
