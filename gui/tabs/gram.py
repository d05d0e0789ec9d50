"""A page of the study panel that shows the Gram (kernel) matrix as a heat map, with its
eigenvalues. For a chosen cell, it gives the two points' distance and angle in feature space."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter

from marginlab.gui.drawing.canvas import NO_BRUSH, NO_PEN, Canvas
from marginlab.gui.drawing.colour_map import heat_map_image
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import NO_ROWS
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.kernels import Kernel
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.gram import GramMatrix, PairGeometry, eigenvalues

from .cell_grid import CellGrid
from .chart import Axis, Chart, Curve
from .controls import as_note, bold_label, note_label, unbroken
from .result_view import ResultView
from .text_table import TextLine, TextTable

_DISTANCE = "distance² =\u200b K(x, x) + K(z, z) − 2K(x, z)"
_COSINE = "cosine =\u200b K(x, z)/√(K(x, x) K(z, z))"
_ALIGN = Qt.AlignmentFlag
_COLOUR_DEPTH = 0.9
_MIN_FONT_SIZE = 9
_MAX_FRAMED = 12  # more selected points than this are only ticked at the edge


class GramHeatMap(CellGrid):
    """The matrix as a picture, whose rows and columns are the table's points."""

    cell_changed = Signal()
    """The mouse or the arrow keys reached another cell."""

    def __init__(self, document: Document) -> None:
        tip = "Click a cell, or use the arrow keys, to select its points"
        super().__init__(document, "Gram matrix", tip, lines=15, stretch=1)
        self.add_drawing(self.draw)
        self.gram: GramMatrix | None = None
        self.under_mouse: tuple[int, int] | None = None
        self.rows, self._chosen = NO_ROWS, (0, 0)

    def show_gram(self, gram: GramMatrix, rows: Rows) -> None:
        """Show the matrix. `rows` has the data's row for each of its points."""
        if len(rows) != len(self.rows):
            self.under_mouse, self._chosen = None, (0, 0)
        self.rows = rows
        self.gram, self._max_abs = gram, float(np.abs(gram.K).max()) or 1.0
        self._image = self._shaded(gram.K / self._max_abs)
        self.redraw()

    def _shaded(self, values: Floats) -> QImage:
        theme = self.theme  # not the classes' colours: K knows no labels
        return heat_map_image(values, theme, theme.accent, theme.good, _COLOUR_DEPTH)

    def current_cell(self) -> tuple[int, int] | None:
        """The row and column that the mouse, or else the selection, points to."""
        if self.under_mouse or self.gram is None:
            return self.under_mouse
        places = self._highlighted_indices()
        if set(places) == set(self._chosen):
            return self._chosen
        return (places[0], places[-1]) if len(places) in (1, 2) else None

    def _highlighted_indices(self) -> list[int]:
        return np.flatnonzero(np.isin(self.rows, self.document.frame().highlighted_rows)).tolist()

    def mapping(self) -> Viewport:
        n, s = len(self.gram.K) if self.gram else 1, self.theme.scale
        width = self.full_rect.width() - 42 * s
        side = max(1, int(min(width, self.full_rect.height() - 62 * s)))
        left = round(34 * s + (width - side) / 2)
        return Viewport(ViewRange(0.0, n, -n, 0.0), QRectF(left, round(34 * s), side, side))

    def draw(self, canvas: Canvas) -> None:
        if gram := self.gram:
            area = canvas.viewport.rect
            canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            canvas.image(area, self._image, smooth=len(gram.K) > area.width())
            self._paint_numbers(canvas, gram)
            self._paint_edges(canvas, gram)
            self._paint_scale(canvas, gram)
            if canvas.on_screen:
                self._paint_highlights(canvas, gram)

    def _paint_numbers(self, canvas: Canvas, gram: GramMatrix) -> None:
        if (side := 1 / canvas.viewport.pixel_size[0]) < 30 * canvas.scale:
            return
        texts = [[show(k, self.document.fractions, digits=3) for k in row] for row in gram.K]
        wanted = 1.15 * self.fontInfo().pixelSize() / canvas.scale  # a lesson's type is larger
        advance = canvas.use_font(wanted).horizontalAdvance
        widest = max(advance(text) for row in texts for text in row)
        if (size := int(wanted * min(1, 0.9 * side / widest))) < _MIN_FONT_SIZE:
            return
        canvas.use_font(size)
        for (i, j), value in np.ndenumerate(gram.K):
            colour = canvas.theme.paper if abs(value) > 0.7 * self._max_abs else canvas.theme.ink
            canvas.text(self.cell_rect(i, j), texts[i][j], colour, _ALIGN.AlignCenter)

    def _paint_edges(self, canvas: Canvas, gram: GramMatrix) -> None:
        """The classes' blocks, and the points' numbers where they fit."""
        painter, theme, s, r = canvas.painter, canvas.theme, canvas.scale, canvas.viewport.rect
        n, metrics = len(gram.K), canvas.use_font(12)
        widest = metrics.horizontalAdvance(str(self.rows.max() + 1))
        numbered = r.width() / n >= max(widest + 2, metrics.ascent())
        focused = canvas.on_screen and self.hasFocus()
        out, positives = (34 if numbered else 18) * s, gram.positive_count
        for label, first, count in ((1, 0, positives), (-1, positives, n - positives)):
            if not count or not self.document.scene.data.task.has_classes:
                continue
            block = self.cell_rect(first, first, count, count)
            text = "y = +1" if label > 0 else "y = −1"
            above = QRectF(block.left(), r.top() - out, block.width(), 16 * s)
            for turned in (False, True):
                painter.save()
                if turned:  # the same strip, read upwards along the left edge
                    shift = r.left() - r.top()
                    painter.translate(shift, 2 * block.center().y() + shift)
                    painter.rotate(-90)
                painter.fillRect(above, theme.tint(theme.class_colour(label), 0.3))
                if metrics.horizontalAdvance(text) < block.width():
                    canvas.text(above, text, theme.ink, _ALIGN.AlignCenter)
                painter.restore()
            painter.setPen(theme.tint(theme.ink, 0.6))
            painter.drawRect(block)
        painter.setPen(self.palette().highlight().color() if focused else theme.muted)
        painter.drawRect(r)
        for place, row in enumerate(self.rows.tolist() if numbered else []):
            middle = self.cell_rect(place, place).center()
            for x, y in ((middle.x(), r.top() - 9 * s), (r.left() - 9 * s, middle.y())):
                canvas.text(QRectF(x, y, 0, 0), str(row + 1), theme.ink, _ALIGN.AlignCenter)

    def _paint_scale(self, canvas: Canvas, gram: GramMatrix) -> None:
        r, s, low = canvas.viewport.rect, canvas.scale, -1 if gram.K.min() < 0 else 0
        line = QRectF(r.left(), r.bottom() + 8 * s, r.width(), 14 * s)
        ends = [show(share * self._max_abs, digits=3) for share in (low, 1)]
        left, right = (canvas.use_font(12).horizontalAdvance(end) + 6 for end in ends)
        canvas.image(line.adjusted(left, 0, -right, 0), self._shaded(np.linspace(low, 1, 64)[None]))
        for end, side in zip(ends, (_ALIGN.AlignLeft, _ALIGN.AlignRight), strict=True):
            canvas.text(line, end, canvas.theme.ink, side | _ALIGN.AlignVCenter)

    def _paint_highlights(self, canvas: Canvas, gram: GramMatrix) -> None:
        painter, n, ink = canvas.painter, len(gram.K), QColor(canvas.theme.ink)
        places = self._highlighted_indices()
        painter.setPen(canvas.pen(ink, 1))
        painter.setBrush(NO_BRUSH)
        for place in places:
            row, column = self.cell_rect(place, 0, 1, n), self.cell_rect(0, place, n, 1)
            if len(places) <= _MAX_FRAMED:
                painter.drawRects([row, column])
            else:
                row.setWidth(6 * canvas.scale)
                column.setHeight(6 * canvas.scale)
                painter.fillRect(row, ink)
                painter.fillRect(column, ink)
        if cell := self.current_cell():
            painter.setPen(canvas.pen(ink, 3))
            painter.drawRect(self.cell_rect(*cell))

    def _choose(self, cell: tuple[int, int]) -> None:
        if self.gram:
            self._chosen = cell
            self.document.select(self.rows[list(cell)])
            self.cell_changed.emit()

    def hover(self, pixel: Floats | None) -> None:
        self.under_mouse = cell = self.cell_at(pixel)
        self.document.hover(int(self.rows[cell[0]]) if cell and self.gram else None)
        self.cell_changed.emit()

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> None:
        self.hover(pixel)
        if self.under_mouse:
            self._choose(self.under_mouse)

    def arrow_step(self, by: Rows) -> None:
        self.hover(None)
        self._choose(self.cell_after(here, by) if (here := self.current_cell()) else self._chosen)


def _formula(kernel: Kernel) -> str:
    """K(x, z) as a formula, and on a second line the values of its parameters."""
    symbols, values = {"gamma": "γ", "phi": "Φ"}, []
    for name in kernel.family.parameters:
        text = value if isinstance(value := getattr(kernel, name), str) else show(value)
        values.append(f"{symbols.get(name, name)} = {text}")
    return f"K(x, z) = {kernel.family.description}\n{', '.join(values)}".strip()


class GramView(ResultView[GramMatrix]):
    def build(self) -> None:
        self.formula, self.notes = bold_label(), note_label()
        self.map = GramHeatMap(self.document)
        self.map.cell_changed.connect(self._show_cell_values)
        self.reading = TextTable(self.document, "Kernel value", "K at the cell that is pointed to")
        tip = "K is an inner product on these points only if none is negative"
        self.spectrum, self.verdict = Chart(self.document, "Eigenvalues of K", tip, 7), bold_label()
        tip = "Between the two points of the cell, after Φ"
        self.pair = as_note(TextTable(self.document, "Distance and cosine", tip))
        parts = (self.reading, self.map, self.pair, self.notes, self.spectrum, self.verdict)
        self.arrange(*parts, above=[self.formula])

    def refresh(self) -> None:
        scene = self.scene
        self.formula.setText(_formula(scene.model.kernel))
        self.map.gram, training = None, scene.training
        wanted = training.indices_of_rows(self.document.frame().highlighted_rows)
        signs = training.y if scene.data.task.has_classes else np.ones(len(training.y))
        # It has at most a few hundred rows, so it needs no job.
        self.accept_result(GramMatrix(scene.model.kernel, training.X, signs, wanted))

    def refresh_selection(self) -> None:
        if self.map.gram and self.map.gram.is_subsampled and not self.map.under_mouse:
            self.refresh_if_shown()  # to bring in the points that were left out
        self._show_cell_values()

    def show_result(self, result: GramMatrix) -> None:
        scene = self.scene
        self.map.show_gram(result, scene.training.rows[result.points])
        doubtful = not scene.model.kernel.family.always_convex
        for part in (self.spectrum, self.verdict):
            part.setVisible(doubtful)
        if doubtful:
            self._show_eigenvalues(eigenvalues(result.K))
        notes = f"In feature space, {unbroken(_DISTANCE)}, and {unbroken(_COSINE)}."
        if result.is_subsampled:
            notes += f" The matrix shows {len(result.K)} of the {len(scene.training.y):,} points."
        self.notes.setText(notes)
        self._show_cell_values()

    def _show_eigenvalues(self, values: Floats) -> None:
        theme, places, below = self.theme, np.arange(1.0, len(values) + 1), values < 0
        curves = [
            Curve(places[~below], values[~below], theme.ink, style=NO_PEN, dots=True),
            Curve(places[below], values[below], theme.bad, style=NO_PEN, dots=True),
        ]
        across = Axis("", 0.5, len(values) + 0.5, integer=True)
        self.spectrum.show_curves(across, Axis.fitting("eigenvalues", values), curves)
        verdict = "No eigenvalue is negative here, which proves nothing for other points."
        if below.any():
            verdict = f"The eigenvalue {show(values[-1])} proves that K is not a kernel."
            if self.optimum and self.scene.display.shows(Part.STATUS):
                verdict += " On these points the problem is convex all the same, given Σαy = 0."
        self.verdict.setText(verdict)

    def _show_cell_values(self) -> None:
        text, result, scene = "Point at a cell to read it.", self.map.gram, self.scene
        distance = cosine = "–"
        if result and (cell := self.map.current_cell()):
            rows, fractions = self.map.rows[list(cell)], self.fractions
            n, m = (subscript(row + 1) for row in rows)
            text = f"K(x{n}, x{m}) = {show(result.K[cell], fractions)}"
            pair = PairGeometry(scene.model.kernel, *scene.data.X[rows])
            distance = f"√{show(pair.squared_distance)} = {show(pair.distance)}"
            distance = "undefined" if math.isnan(pair.distance) else distance
            cosine = "undefined" if math.isnan(pair.cosine) else show(pair.cosine, fractions)
        self.reading.show_lines([TextLine([text])])
        self.pair.show_lines([TextLine(["distance", distance]), TextLine(["cosine", cosine])])
        self.map.redraw()
