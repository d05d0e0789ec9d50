"""The table under the plot, with a row for each point: its features, label, α, slack and so on.
Selecting or hovering over a row highlights that point on the plot, and the other way round."""

from bisect import bisect_left
from functools import partial

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
)
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from marginlab.gui.look.text_painter import TextPainter
from marginlab.gui.look.widgets import ENTER_KEYS
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.document import Document
from marginlab.solver.scene.scene import Scene
from marginlab.solver.text.points_table import Column, ColumnKey, ColumnKind, ResultsTable

from .cell_editor import CellEditor
from .table_model import LEFT_ALIGNED, PointsModel

_NUMBER_DIGITS, _MOST_DIGITS = 7.8, 30
"""The width of a column of numbers, and the most for one of words, in digits."""
_ROLE_DIGITS = 8  # enough of a role to tell it from the others
_MOST_STRETCH = 1.8
_UNSIGNED = (ColumnKind.ALPHA, ColumnKind.ALPHA_STAR, ColumnKind.XI, ColumnKind.XI_STAR)
_MOST_RANGES = 500
_SELECTING = QItemSelectionModel.SelectionFlag
_ROOMY_LINES, _ROW_PADDING = 9, {True: 8, False: 1}
"""In a table lower than this many lines of text, the rows close up, so that more of them show."""
_EMPTY_HINT = "Choose Type a Point, or paste rows from a spreadsheet."


class PointsTable(QTableView):
    """The Qt view of `PointsModel`. It paints its own cells, and shares the plot's selection."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.points = PointsModel(document)
        self._syncing = False
        self._selection, self._origin = document.selection, document.origin
        self.cell_editor = CellEditor(self, self.points)
        self.setModel(self.points)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.doubleClicked.connect(self._edit_current_cell)
        self.setAccessibleName("Table of points")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)  # Tab leaves the table, except while typing in a cell
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        # To paint itself, a header would ask of every selected cell whether it is selectable.
        header.setSelectionModel(QItemSelectionModel(self.points, self))
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_header_menu)
        self.setSortingEnabled(True)
        self.points.reordered.connect(self._show_selection)
        self.points.headerDataChanged.connect(self._size_columns)
        self.points.rowsAboutToBeRemoved.connect(self.selectionModel().clearCurrentIndex)
        self.points.rowsInserted.connect(self._size_columns)
        document.changed.connect(self._on_document_changed)
        document.highlight_changed.connect(self._on_document_changed)
        document.appearance.changed.connect(self._on_document_changed)

    def add_commands(self, commands: Commands) -> None:
        """Add a command to sort by each of the columns that every table has."""
        for column in ResultsTable(Scene(), None).columns:
            is_feature = column.kind is ColumnKind.FEATURE
            name = f"x{column.feature + 1}" if is_feature else column.kind.name.lower()
            commands.add(f"sort.{name}", column.heading, partial(self._sort, column.key))

    def _sort(self, key: ColumnKey) -> None:
        """Sort by this column, or reverse the order if it is sorted by it already."""
        header, up = self.horizontalHeader(), Qt.SortOrder.AscendingOrder
        if (place := self.points.column_index(key)) is not None:
            again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (place, up)
            header.setSortIndicator(place, Qt.SortOrder.DescendingOrder if again else up)

    def _show_header_menu(self, position: QPoint) -> None:
        """Offer to hide or reveal the values of the column that was clicked."""
        header = self.horizontalHeader()
        column = self.points.columns[header.logicalIndexAt(position)]
        if column.is_own or not (part := column.kind.part):
            return

        def change(scene: Scene) -> Scene:
            return scene.with_revealed(part) if column.hidden else scene.with_hidden(part)

        menu, title = QMenu(self), "" if column.kind is ColumnKind.FEATURE else column.heading
        if column.hidden:
            text = f"Reveal {title}" if title else "Reveal the Coordinates"
        else:
            text = f"Hide {title}" if title else "Hide the Coordinates"
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(text, partial(self.document.edit, text, change))
        menu.popup(header.mapToGlobal(position))

    def start_new_point(self, code: int) -> None:
        """Start typing new points, of this class until another is typed."""
        self.setFocus()  # finishes the cell that is being typed
        self.cell_editor.begin(None, label=self.document.scene.label_text(code))

    def _edit_current_cell(self) -> None:
        index = self.currentIndex()
        if self._current_is_editable() and (row := self.points.row_at(index.row())) is not None:
            self.cell_editor.begin(row, self.points.editable_columns.index(index.column()))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.cell_editor.follow_cell()

    def sizeHint(self) -> QSize:
        return QSize(600, 7 * (self.fontMetrics().height() + 8))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _least_width(self, column: Column) -> float:
        """Returns the pixels that its heading and each of its possible entries need."""
        width_of = self.fontMetrics().horizontalAdvance
        digit = width_of("0")
        if column.kind is ColumnKind.NUMBER:
            return max(4, len(str(self.points.table.size)) + 2) * digit
        words = max(map(width_of, (column.heading, *column.words))) + 2.5 * digit
        number = _NUMBER_DIGITS - 0.8 if column.kind in _UNSIGNED else _NUMBER_DIGITS
        return min(max(words, (4 if column.words else number) * digit), _MOST_DIGITS * digit)

    def _size_columns(self) -> None:
        """Share the width among the columns, and choose the height of the rows."""
        metrics, columns, room = self.fontMetrics(), self.points.columns, self.viewport().width()
        widths = np.array([self._least_width(column) for column in columns], float)
        # If the numbers fit, the words make way: the role narrows, and the flag goes first.
        in_words = [n for n, column in enumerate(columns) if column.kind in LEFT_ALIGNED]
        if in_words and widths.sum() - widths[in_words].sum() <= room:
            (flag, role), least = in_words, _ROLE_DIGITS * metrics.horizontalAdvance("0")
            if widths.sum() - room > widths[role] / 4:
                widths[flag] = 0
            left = room - widths.sum() + widths[role]
            widths[role] = min(widths[role], left) if left >= least else 0
        widths = np.floor(widths * np.clip(room / widths.sum(), 1, _MOST_STRETCH))
        widths[widths.nonzero()[0][-1]] += max(room - widths.sum(), 0)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(1)
        for index, width in enumerate(widths):
            self.setColumnHidden(index, not width)
            self.setColumnWidth(index, int(width))
        with QSignalBlocker(header):
            header.setSortIndicator(self.points.sort_column, header.sortIndicatorOrder())
        padding = _ROW_PADDING[self.height() >= _ROOMY_LINES * metrics.height()]
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(metrics.height() + padding)
        if header.maximumHeight() != (height := metrics.height() + padding + 3):
            header.setFixedHeight(height)
            QTimer.singleShot(0, self, self.updateGeometries)  # Qt ignores it during a resize
        self.cell_editor.follow_cell()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint all the cells at once. Qt's ten calls to Python for each would slow a drag."""
        theme, viewport = self.document.appearance.theme, self.viewport()
        height, width = self.verticalHeader().defaultSectionSize(), viewport.width()
        first, last = max(self.rowAt(0), 0), self.rowAt(viewport.height() - 1)
        rows = self.points.order[first : last + 1 if last >= 0 else None].tolist()
        top, inset = self.rowViewportPosition(first), (height - self.fontMetrics().height()) // 2
        tops = [top + inset + offset * height for offset in range(len(rows))]
        with QPainter(viewport) as painter:
            painter.fillRect(event.rect(), self.palette().base())
            if not self.points.rowCount():
                painter.setPen(QColor(theme.muted))
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(viewport.rect(), centred, _EMPTY_HINT)
            for offset, row in enumerate(rows):
                if stripe := self._row_colour(row, first + offset):
                    painter.fillRect(0, top + offset * height, width, height, stripe)
            letters = TextPainter(painter)
            self._write_cells(letters, rows, tops)
            letters.set_colour(theme.ink)
            for cell, text in (self.points.draft or {}).items():
                left, room = self.columnViewportPosition(cell), self.columnWidth(cell)
                below = self.rowViewportPosition(self.points.table.size) + inset
                letters.draw_right_aligned(left + room - 5, below, text, room - 8)
            if self.hasFocus() and (current := self.currentIndex()).isValid():
                painter.setPen(QColor(theme.accent))
                painter.drawRect(self.visualRect(current).adjusted(0, 0, -1, -1))

    def _row_colour(self, row: int, line: int) -> QColor | None:
        theme, selection = self.document.appearance.theme, self.document.selection
        place = bisect_left(selection, row)
        strength = 0.22 if place < len(selection) and selection[place] == row else 0
        if row == self.document.hovered:
            strength += 0.09
        if strength:
            return theme.tint(theme.accent, strength)
        return theme.tint(theme.ink, 0.035) if line % 2 else None

    def _write_cells(self, letters: TextPainter, rows: list[int], tops: list[int]) -> None:
        """Write the rows, with support vectors darker and each of two classes in its colour."""
        theme, table = self.document.appearance.theme, self.points.table
        fractions, room = self.document.fractions, self.viewport().width()
        support = flags.values if (flags := table.find(ColumnKind.SUPPORT)) else None
        inks = [theme.ink if support is None or support[row] > 0 else theme.muted for row in rows]
        for place, column in enumerate(self.points.columns):
            left, width = self.columnViewportPosition(place), self.columnWidth(place)
            if left >= room:
                break
            if not width or left + width <= 0:
                continue
            colours, from_left = inks, column.kind in LEFT_ALIGNED
            of_classes = column.kind is ColumnKind.Y and column.words
            if of_classes and not (column.hidden or table.is_multiclass):
                y = table.scene.data.signs(table.scene.class_pair)[rows].tolist()
                colours = [
                    theme.class_colour(s) if s else ink for s, ink in zip(y, inks, strict=True)
                ]
            for row, top, colour in zip(rows, tops, colours, strict=True):
                text = column.text(row, fractions)
                if column.words and letters.width_of(text) > width - 10:
                    elide = Qt.TextElideMode.ElideRight
                    text = self.fontMetrics().elidedText(text, elide, width - 10)
                letters.set_colour(colour)
                if from_left:
                    letters.draw_left_aligned(left + 8, top, text)
                else:
                    letters.draw_right_aligned(left + width - 5, top, text, width - 8)

    def _on_document_changed(self) -> None:
        if self._origin is not self.document.origin:
            # Or a digit meant for an overlay would be typed into the new scene's cell.
            self._origin = self.document.origin
            self.selectionModel().clearCurrentIndex()
            self.scrollToTop()
        if self._selection is not self.document.selection and not self._syncing:
            self._show_selection()
            if len(lines := self.points.lines_of(self._selection)):
                index = self.points.index(int(lines[0]), max(self.currentIndex().column(), 1))
                self.selectionModel().setCurrentIndex(index, _SELECTING.NoUpdate)
                self.scrollTo(index)
        self.viewport().update()

    def _show_selection(self) -> None:
        """Make Qt's selection of lines match the document's selected points."""
        self._selection = self.document.selection
        lines, chosen = self.points.lines_of(self._selection), QItemSelection()
        # Qt is slow with many ranges, and the painting goes by the document in any case.
        breaks = (np.diff(lines) > 1).nonzero()[0] + 1
        for run in np.split(lines, breaks) if len(lines) and len(breaks) < _MOST_RANGES else []:
            ends = (int(run[0]), 0), (int(run[-1]), self.points.columnCount() - 1)
            chosen.select(*(self.points.index(*end) for end in ends))
        self._syncing = True
        self.selectionModel().select(chosen, _SELECTING.ClearAndSelect)
        self._syncing = False
        self.viewport().update()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        # Rows that are being removed change Qt's selection too, but that is not the user's doing.
        if self._syncing or self.points.table.size != len(self.document.scene.data):
            return
        ranges = self.selectionModel().selection()
        spans = map(ranges.at, range(ranges.count()))
        runs = [self.points.order[span.top() : span.bottom() + 1] for span in spans]
        self._syncing = True
        self.document.select(np.concatenate(runs) if runs else [])
        self._syncing = False
        self._selection = self.document.selection
        self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        line = self.rowAt(int(event.position().y()))
        self.document.hover(self.points.row_at(line))

    def leaveEvent(self, event: QEvent) -> None:
        self.document.hover(None)

    def event(self, event: QEvent) -> bool:
        # In a cell that can be typed into, a digit is a digit and not an overlay's shortcut.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            commanding = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            digit = Qt.Key.Key_0 <= event.key() <= Qt.Key.Key_9  # a Mac's menus send no text
            if digit and not event.modifiers() & commanding and self._current_is_editable():
                event.accept()
                return True
        return super().event(event)

    def _current_is_editable(self) -> bool:
        return bool(self.points.flags(self.currentIndex()) & Qt.ItemFlag.ItemIsEditable)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.cell_editor.hasFocus():  # a key that it had no use for
            return
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_F2):
            self._edit_current_cell()
        elif self._current_is_editable() and event.text().strip() and event.text().isprintable():
            self._edit_current_cell()
            self.cell_editor.insert(event.text())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, because Qt's search would format every row."""
