"""Lays out and paints the formulas, matrices and tables of a worked solution, for screen or PDF.

The LaTeX renderer, ziamath, breaks no lines and is slow on nested formulas. So each term or cell
is rendered alone, and this file arranges them. The result can be sent between processes.
"""

from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from marginlab.solver.basics.progress import report_progress
from marginlab.solver.working.notation import DisplayedFormula, FormulaGrid

from .typeset import EM, MATH_SCALE, Formula, typeset

# Lengths before scaling, when the font size is EM pixels:
_COLUMN_GAP, _LEADING, _INDENT, _BRACKET = 0.8 * EM, 0.3 * EM, 2 * EM, 0.6 * EM
_ASCENT, _DESCENT, _MATH_AXIS = 0.75 * EM, 0.25 * EM, 0.25 * EM
_ALIGNMENTS = {"l": 0, "c": 0.5, "r": 1}


def _typeset_term(latex: str, colour: str) -> Formula:
    report_progress("Typesetting")
    return typeset(latex.strip() or r"\,", colour)


def _baselines(rows: list[list[Formula]]) -> tuple[list[float], float]:
    """Returns the y of each row's baseline, and the height of all the rows."""
    baselines, bottom = [], 0.0
    for row in rows:
        baselines.append(bottom + _LEADING / 2 + max(_ASCENT, *(-each.box.top() for each in row)))
        bottom = baselines[-1] + _LEADING / 2 + max(_DESCENT, *(each.box.bottom() for each in row))
    return baselines, bottom


@dataclass(frozen=True)
class _Layout:
    width: float
    height: float
    places: list[tuple[Formula, QPointF]]
    """Each term or cell, with the start of its baseline."""
    strokes: QPainterPath
    """A matrix's brackets, or the line under a table's heading."""


class Equation:
    """A centred formula or grid. It is broken to fit the width, and shrunk if still too wide."""

    def __init__(self, line: DisplayedFormula | FormulaGrid, size: float, colour: str) -> None:
        self._source, self._scale, self._colour = line, MATH_SCALE * size / EM, colour
        if isinstance(line, DisplayedFormula):
            # After an empty group, a sign is spaced as a sum's. The first term's is not one.
            after = ["=", *line.pieces]
            texts = [
                text if before.endswith(("=", "(")) else "{}" + text
                for before, text in zip(after, line.pieces, strict=False)
            ]
            self._cells = [[_typeset_term(text, colour) for text in texts]]
        else:
            self._cells = [[_typeset_term(text, colour) for text in row] for row in line.rows]
            self._name = _typeset_term(line.name, colour)

    def height(self, width: float) -> float:
        layout, scale = self._layout_and_scale(width)
        return layout.height * scale

    def paint(self, painter: QPainter, box: QRectF) -> None:
        layout, scale = self._layout_and_scale(box.width())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(box.center().x() - layout.width * scale / 2, box.top())
        painter.scale(scale, scale)
        for piece, at in layout.places:
            piece.paint(painter, at)
        pen = QPen(QColor(self._colour), 0.9, c=Qt.PenCapStyle.RoundCap)
        painter.strokePath(layout.strokes, pen)
        painter.restore()

    def _layout_and_scale(self, width: float) -> tuple[_Layout, float]:
        if isinstance(self._source, FormulaGrid):
            layout = self._lay_out_grid(self._source)
        else:
            layout = self._lay_out_lines(width / self._scale)
        return layout, min(self._scale, width / max(layout.width, 1))

    def _lay_out_lines(self, room: float) -> _Layout:
        rows: list[list[Formula]] = [[]]
        lefts, right, widest = [], 0.0, 0.0
        for piece in self._cells[0]:
            if rows[-1] and right + piece.box.width() > room:
                rows.append([])
                right = _INDENT
            rows[-1].append(piece)
            lefts.append(right)
            right += piece.box.width() - 1
            widest = max(widest, right + 1)
        baselines, height = _baselines(rows)
        ys = [baseline for row, baseline in zip(rows, baselines, strict=True) for _ in row]
        places = list(zip(self._cells[0], map(QPointF, lefts, ys), strict=True))
        return _Layout(widest, height, places, QPainterPath())

    def _lay_out_grid(self, grid: FormulaGrid) -> _Layout:
        widths = [max(cell.box.width() for cell in each) for each in zip(*self._cells, strict=True)]
        start = self._name.box.width() + _BRACKET if grid.name else 0
        *lefts, end = accumulate((w + _COLUMN_GAP for w in widths), initial=start + _COLUMN_GAP / 2)
        end -= _COLUMN_GAP / 2
        baselines, height = _baselines(self._cells)
        places = [
            (cell, QPointF(left + (width - cell.box.width()) * _ALIGNMENTS[side], baseline))
            for row, baseline in zip(self._cells, baselines, strict=True)
            for cell, left, width, side in zip(row, lefts, widths, grid.alignments, strict=True)
        ]
        strokes = QPainterPath()
        if grid.has_header:
            under_heading = _baselines(self._cells[:1])[1]
            strokes.addPolygon([QPointF(0, under_heading), QPointF(end, under_heading)])
        if grid.name:
            places.append((self._name, QPointF(0, height / 2 + _MATH_AXIS)))
            for edge, x in ((start, start - _BRACKET / 2), (end, end + _BRACKET / 2)):
                strokes.moveTo(edge, 1)
                strokes.cubicTo(x, EM / 2, x, EM / 2, x, height / 2)
                strokes.cubicTo(x, height - EM / 2, x, height - EM / 2, edge, height - 1)
            end += _BRACKET
        return _Layout(end, height, places, strokes)
