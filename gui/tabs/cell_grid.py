"""A table of coloured cells that can be clicked: a confusion matrix, or a grid search."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from marginlab.gui.drawing.canvas import NO_BRUSH, NO_PEN, Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.display import ViewRange

from .pictures import BarePicture

_ALIGN = Qt.AlignmentFlag
_WIDEST_NAME = 92
_NARROW_COLUMN = 50  # pixels

CellIndex = tuple[int, int]
"""A cell's row and column."""


@dataclass(frozen=True)
class Cell:
    text: str = ""
    fill: QColor | None = None
    bold: bool = False
    faint: bool = False
    tooltip: str = ""


@dataclass(frozen=True)
class CellTable:
    """The contents of a `CellTableView`: each axis's title and names, and the cells by row."""

    column_title: str = ""
    columns: Sequence[str] = ()
    row_title: str = ""
    rows: Sequence[str] = ()
    cells: Sequence[Sequence[Cell]] = field(default_factory=list)


class CellGrid(BarePicture):
    """A picture of rows and columns. Cell (i, j) reaches from (j, −i) to (j + 1, −i − 1)."""

    shift_step = 10

    def cell_rect(self, row: int, column: int, rows: int = 1, columns: int = 1) -> QRectF:
        """The pixels of so many rows and columns, from this cell on."""
        first, last = self.mapping().to_pixels([(column, -row), (column + columns, -row - rows)])
        return QRectF(QPointF(*first), QPointF(*last))

    def cell_at(self, pixel: Floats | None) -> CellIndex | None:
        """The row and column under this pixel, or None outside the grid."""
        if pixel is None:
            return None
        viewport = self.mapping()
        j, i = np.floor(viewport.to_plane(pixel) * (1, -1)).astype(int).tolist()
        return (i, j) if 0 <= i < -viewport.view.bottom and 0 <= j < viewport.view.right else None

    def cell_after(self, cell: CellIndex, by: Rows) -> CellIndex:
        """The cell that so many steps to the right and down lead to, within the grid."""
        view = self.mapping().view
        i, j = np.clip(cell + by[::-1], 0, (-view.bottom - 1, view.right - 1))
        return int(i), int(j)


class CellTableView(CellGrid):
    """Draws a `CellTable`, with a frame around one marked cell."""

    chosen = Signal(int, int)
    """The row and the column that were clicked, or reached with the arrow keys."""

    def __init__(self, document: Document, name: str, tip: str, lines: float, stretch: int) -> None:
        super().__init__(document, name, tip, lines, stretch)
        self.add_drawing(self.draw)
        self.table, self._tip = CellTable(), tip
        self.marked: CellIndex | None = None

    def show_table(self, table: CellTable, marked: CellIndex | None) -> None:
        self.table, self.marked = table, marked
        self.setAccessibleDescription(table.cells[marked[0]][marked[1]].tooltip if marked else "")
        self.redraw()

    def mapping(self) -> Viewport:
        table, s = self.table, self.theme.scale
        names = min(7.5 * max(map(len, table.rows), default=0), _WIDEST_NAME)
        area = self.full_rect.adjusted((names + 32) * s, 42 * s, -6 * s, -6 * s)
        cells = ViewRange(0, len(table.columns) or 1, -len(table.rows) or -1, 0, False)
        return Viewport(cells, area)

    def draw(self, canvas: Canvas) -> None:
        table, painter, theme, s = self.table, canvas.painter, canvas.theme, canvas.scale
        painter.fillRect(self.full_rect, theme.paper)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        first, texts = self.cell_rect(0, 0), {cell.text for row in table.cells for cell in row}
        most = round(1.15 * self.fontInfo().pixelSize() / s)  # a lesson's type is larger
        widest = max(map(canvas.use_font(most, bold=True).horizontalAdvance, texts), default=0)
        size = min(most, most * (first.width() - 7 * s) / (widest or 1), 0.62 * first.height() / s)
        gap = min(1.5 * s, first.height() / 12)
        for i, row in enumerate(table.cells):
            for j, cell in enumerate(row):
                box = first.translated(j * first.width(), i * first.height())
                if cell.fill:
                    painter.setPen(NO_PEN)
                    painter.setBrush(cell.fill)
                    painter.drawRoundedRect(box.adjusted(gap, gap, -gap, -gap), 2 * gap, 2 * gap)
                if size >= 8:
                    canvas.use_font(size, cell.bold)
                    colour = theme.muted if cell.faint else theme.ink
                    canvas.text(box, cell.text, colour, _ALIGN.AlignCenter)
        if self.marked:
            painter.setPen(canvas.pen(theme.accent, 2.5))
            painter.setBrush(NO_BRUSH)
            painter.drawRoundedRect(self.cell_rect(*self.marked), 3 * gap, 3 * gap)
        self._paint_names(canvas, first)

    def _paint_names(self, canvas: Canvas, first: QRectF) -> None:
        """The titles, and the names of the rows and columns that there is room for."""
        table, theme, area, s = self.table, canvas.theme, canvas.viewport.rect, canvas.scale
        metrics, elide = canvas.use_font(12), Qt.TextElideMode.ElideRight
        widest = max(map(metrics.horizontalAdvance, table.columns), default=0) + 6 * s
        # Names that are cut short may all look alike, so narrow columns name only some of theirs.
        room = 0 if first.width() > _NARROW_COLUMN * s else min(widest, _WIDEST_NAME * s)
        every = max(math.ceil(room / max(first.width(), 1)), 1)
        for j, name in list(enumerate(table.columns))[::every]:
            box = QRectF(self.cell_rect(0, j).left(), area.top() - 20 * s, first.width(), 18 * s)
            name = metrics.elidedText(" ".join(name.split()), elide, every * first.width())
            canvas.text(box, name, theme.muted, _ALIGN.AlignCenter)
        every = math.ceil(13 * s / max(first.height(), 1))
        for i, name in list(enumerate(table.rows))[::every]:
            box = QRectF(0, self.cell_rect(i, 0).top(), area.left() - 5 * s, first.height())
            name = metrics.elidedText(" ".join(name.split()), elide, (_WIDEST_NAME + 6) * s)
            canvas.text(box, name, theme.muted, _ALIGN.AlignRight | _ALIGN.AlignVCenter)
        canvas.use_font(14)
        above = QRectF(area.left(), 2 * s, area.width(), 20 * s)
        canvas.text(above, table.column_title, theme.ink, _ALIGN.AlignCenter)
        canvas.painter.save()
        canvas.painter.translate(13 * s, area.center().y())
        canvas.painter.rotate(-90 if len(table.row_title) > 2 else 0)
        canvas.text(QRectF(), table.row_title, theme.ink, _ALIGN.AlignCenter)
        canvas.painter.restore()

    def hover(self, pixel: Floats | None) -> None:
        cell = self.cell_at(pixel) if self.table.cells else None
        about = (cell and self.table.cells[cell[0]][cell[1]].tooltip) or self._tip
        self.setToolTip(f"<span>{html.escape(about)}</span>")  # a class's name is never markup

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> None:
        if cell := self.cell_at(pixel):
            self.chosen.emit(*cell)

    def arrow_step(self, by: Rows) -> None:
        self.chosen.emit(*self.cell_after(self.marked, by) if self.marked else (0, 0))
