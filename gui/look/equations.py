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

from .typeset import MATH_FONT_SIZE, MATH_TO_TEXT_RATIO, Formula, typeset

# In the formulas' own units, where the type is SIZE high.
_SPACE, _LEADING, _INDENT, _BRACKET = (
    0.8 * MATH_FONT_SIZE,
    0.3 * MATH_FONT_SIZE,
    2 * MATH_FONT_SIZE,
    0.6 * MATH_FONT_SIZE,
)
_ABOVE, _BELOW, _AXIS = 0.75 * MATH_FONT_SIZE, 0.25 * MATH_FONT_SIZE, 0.25 * MATH_FONT_SIZE
_SHARES = {"l": 0, "c": 0.5, "r": 1}


def _piece(latex: str, colour: str) -> Formula:
    report_progress("Typesetting")
    return typeset(latex.strip() or r"\,", colour)


def _baselines(rows: list[list[Formula]]) -> tuple[list[float], float]:
    """Returns the y of each row's baseline, and the height of all the rows."""
    baselines, bottom = [], 0.0
    for row in rows:
        baselines.append(bottom + _LEADING / 2 + max(_ABOVE, *(-each.box.top() for each in row)))
        bottom = baselines[-1] + _LEADING / 2 + max(_BELOW, *(each.box.bottom() for each in row))
    return baselines, bottom


@dataclass(frozen=True)
class _Layout:
    width: float
    height: float
    places: list[tuple[Formula, QPointF]]
    rules: QPainterPath


class Equation:
    """A centred formula or grid. It is broken to fit the width, and shrunk if still too wide."""

    def __init__(self, line: DisplayedFormula | FormulaGrid, size: float, colour: str) -> None:
        self._line, self._scale, self._colour = (
            line,
            MATH_TO_TEXT_RATIO * size / MATH_FONT_SIZE,
            colour,
        )
        if isinstance(line, DisplayedFormula):
            # After an empty group, a sign is spaced as a sum's. The first term's is not one.
            after = ["=", *line.pieces]
            texts = [
                text if before.endswith(("=", "(")) else "{}" + text
                for before, text in zip(after, line.pieces, strict=False)
            ]
            self._cells = [[_piece(text, colour) for text in texts]]
        else:
            self._cells = [[_piece(text, colour) for text in row] for row in line.rows]
            self._name = _piece(line.name, colour)

    def height(self, width: float) -> float:
        layout, scale = self._fitted(width)
        return layout.height * scale

    def paint(self, painter: QPainter, box: QRectF) -> None:
        layout, scale = self._fitted(box.width())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(box.center().x() - layout.width * scale / 2, box.top())
        painter.scale(scale, scale)
        for piece, at in layout.places:
            piece.paint(painter, at)
        painter.strokePath(layout.rules, QPen(QColor(self._colour), 0.9, c=Qt.PenCapStyle.RoundCap))
        painter.restore()

    def _fitted(self, width: float) -> tuple[_Layout, float]:
        line, room = self._line, width / self._scale
        layout = self._grid(line) if isinstance(line, FormulaGrid) else self._flow(room)
        return layout, min(self._scale, width / max(layout.width, 1))

    def _flow(self, room: float) -> _Layout:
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
        downs = [baseline for row, baseline in zip(rows, baselines, strict=True) for _ in row]
        places = list(zip(self._cells[0], map(QPointF, lefts, downs), strict=True))
        return _Layout(widest, height, places, QPainterPath())

    def _grid(self, grid: FormulaGrid) -> _Layout:
        widths = [max(cell.box.width() for cell in each) for each in zip(*self._cells, strict=True)]
        start = self._name.box.width() + _BRACKET if grid.name else 0
        *lefts, end = accumulate((width + _SPACE for width in widths), initial=start + _SPACE / 2)
        end -= _SPACE / 2
        baselines, height = _baselines(self._cells)
        places = [
            (cell, QPointF(left + (width - cell.box.width()) * _SHARES[side], baseline))
            for row, baseline in zip(self._cells, baselines, strict=True)
            for cell, left, width, side in zip(row, lefts, widths, grid.columns, strict=True)
        ]
        rules = QPainterPath()
        if grid.ruled:
            under_heading = _baselines(self._cells[:1])[1]
            rules.addPolygon([QPointF(0, under_heading), QPointF(end, under_heading)])
        if grid.name:
            places.append((self._name, QPointF(0, height / 2 + _AXIS)))
            for edge, out in ((start, -_BRACKET / 2), (end, _BRACKET / 2)):
                rules.moveTo(edge, 1)
                rules.cubicTo(
                    edge + out,
                    MATH_FONT_SIZE / 2,
                    edge + out,
                    MATH_FONT_SIZE / 2,
                    edge + out,
                    height / 2,
                )
                bend = height - MATH_FONT_SIZE / 2
                rules.cubicTo(edge + out, bend, edge + out, bend, edge, height - 1)
            end += _BRACKET
        return _Layout(end, height, places, rules)
