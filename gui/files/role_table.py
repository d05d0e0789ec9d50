"""The import dialog's table: a file's first rows, under headings that set each column's role."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QTableView

from marginlab.solver.basics.numbers import subscript
from marginlab.solver.scene.schema import ColumnRole

from .dialog_widgets import ReadOnlyTable
from .import_job import ImportAttempt

_ROLE_TITLES = {
    ColumnRole.FEATURE: "&Feature",
    ColumnRole.LABEL: "&Label",
    ColumnRole.ID: "&ID",
    ColumnRole.UNUSED: "&Unused",
}


class ColumnRoleTable(ReadOnlyTable):
    role_chosen = Signal(list, object)
    """Some columns' numbers, counted from 1, and the role that the user gave them."""

    def __init__(self) -> None:
        tip = "Click a heading, or press Space, to change the role of the selected columns"
        super().__init__("Columns", tip)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setMinimumHeight(6 * self.fontMetrics().lineSpacing())
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("Feature x₁₀ ▾") + 20)
        header.setMaximumSectionSize(240)
        header.setResizeContentsPrecision(0)  # the rows in view are enough to judge by
        header.setHighlightSections(False)
        header.sectionClicked.connect(self._show_menu)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda at: self._show_menu(self.columnAt(at.x())))

    def show_preview(self, attempt: ImportAttempt) -> None:
        choice, faint = attempt.choice, self.palette().placeholderText().color()
        roles: dict[object, str] = dict.fromkeys(choice.ids or (), "ID")
        for place, number in enumerate(choice.features or (), 1):
            roles[number] = f"Feature x{subscript(place)}"
        if choice.task.has_labels:
            roles[choice.label] = "Target" if choice.task.has_targets else "Label"
        used, named = {choice.label, *(choice.features or ())}, enumerate(attempt.head.names, 1)
        self.cells.colour = lambda row, column: None if column + 1 in used else faint
        headings = [f"{name}\n{roles.get(number, 'Unused')} ▾" for number, name in named]
        rows = zip(*(column.texts for column in attempt.head.columns), strict=True)
        self.cells.set_rows(headings, list(rows))
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._show_menu(max(self.currentIndex().column(), 0))
        else:
            super().keyPressEvent(event)

    def _show_menu(self, column: int) -> None:
        """Offer the roles for this column, or for all that are selected if it is among them."""
        if column < 0:
            return
        selected = sorted(index.column() + 1 for index in self.selectionModel().selectedColumns())
        numbers = selected if column + 1 in selected else [column + 1]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for role, text in _ROLE_TITLES.items():
            action = menu.addAction(text, partial(self.role_chosen.emit, numbers, role))
            action.setEnabled(role != ColumnRole.LABEL or len(numbers) == 1)
        header = self.horizontalHeader()
        corner = QPoint(max(header.sectionViewportPosition(column), 0), header.height())
        menu.popup(header.mapToGlobal(corner))
