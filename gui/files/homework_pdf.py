"""Typesets a worked solution, a homework worksheet or its answer key as a PDF, with Qt alone."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF, QTextLayout

from marginlab.gui.look import pages
from marginlab.gui.look.equations import Equation
from marginlab.gui.look.fonts import resolved_font
from marginlab.gui.look.pages import Block, Gap, KeepTogether, PaintedBlock
from marginlab.gui.look.rich_text import RichText
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.homework.diagram import Diagram
from marginlab.solver.homework.printouts import BoxRow, Heading, KeyTable, Printout, PrintoutPart
from marginlab.solver.working.notation import DisplayedFormula, FormulaGrid, Paragraph, WorkedLine

_INK, _PAPER, _FAINT = "#000000", "#ffffff", "#d0d0d0"
_FONT_SIZE = 13
_ALIGN = Qt.AlignmentFlag
_LABEL_ALIGNMENTS = {
    "t": _ALIGN.AlignHCenter | _ALIGN.AlignTop,
    "b": _ALIGN.AlignHCenter | _ALIGN.AlignBottom,
    "l": _ALIGN.AlignLeft | _ALIGN.AlignVCenter,
    "r": _ALIGN.AlignRight | _ALIGN.AlignVCenter,
    "bl": _ALIGN.AlignLeft | _ALIGN.AlignBottom,
}
_POINT = pages.DPI / 72  # pixels in a printer's point


def printout_pdf(printout: Printout) -> bytes:
    pages.start_headless_qt()
    blocks: list[Block] = []
    total = len(printout.sections)
    for number, section in enumerate(printout.sections, 1):
        text = f"{printout.title}: typesetting part {number:,} of {total:,}"
        with progress_stage(text, number, total):
            blocks += _section_blocks(section)
    return pages.pdf_bytes(blocks, printout.title)


def has_font(text: str) -> bool:
    """Whether the installed fonts have every character. A missing one would print as a box."""
    pages.start_headless_qt()
    layout = QTextLayout(text)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


def _section_blocks(parts: list[PrintoutPart]) -> Iterator[Block]:
    """Yields a section's blocks. Headings, and the words before a formula, stay with it."""
    pending: list[Block] = []
    for part, following in zip_longest(parts, parts[1:]):
        if isinstance(part, KeyTable):
            yield from pending
            for texts in part.texts:
                yield PaintedBlock(18, partial(_paint_key_row, texts, part.width_fractions))
            pending = []
            continue
        if isinstance(part, Heading):
            yield Gap(14)
        pending += [_part_block(part), Gap(6)]
        before_formula = isinstance(following, DisplayedFormula | FormulaGrid)
        if not (isinstance(part, Heading) or (isinstance(part, Paragraph) and before_formula)):
            yield KeepTogether(*pending)
            pending = []
    yield pages.PAGE_BREAK


def _part_block(part: Heading | BoxRow | WorkedLine | Diagram) -> Block:
    match part:
        case Heading(text, minor):
            return RichText(f"**{text}**", 16 if minor else 21, _INK)
        case BoxRow():
            return PaintedBlock(34, partial(_paint_boxes, part))
        case Paragraph(latex):
            return RichText(latex, _FONT_SIZE, _INK)
        case Diagram():
            return PaintedBlock(part.height * _POINT + 52, partial(_paint_diagram, part))
    return Equation(part, _FONT_SIZE, _INK)


def _draw_squeezed_text(painter: QPainter, box: QRectF, text: str) -> None:
    """Write plain text on one line, narrowed if it would not fit."""
    narrowing = min(1, box.width() / max(QFontMetricsF(painter.font()).horizontalAdvance(text), 1))
    painter.save()
    painter.setPen(QColor(_INK))
    painter.translate(box.topLeft())
    painter.scale(narrowing, 1)
    flags = _ALIGN.AlignVCenter | Qt.TextFlag.TextDontClip
    painter.drawText(QRectF(0, 0, box.width(), box.height()), flags, text)
    painter.restore()


def _cell_boxes(row: QRectF, shares: Sequence[float]) -> Iterator[QRectF]:
    """Yields the row's cells, each of which has its share of the width."""
    left = row.left()
    for share in shares:
        yield QRectF(left, row.top(), share * row.width(), row.height())
        left += share * row.width()


def _paint_boxes(boxes: BoxRow, painter: QPainter, row: QRectF) -> None:
    painter.setFont(resolved_font(_FONT_SIZE))
    painter.setPen(QPen(QColor(_INK), 0.8))
    cells = _cell_boxes(row, boxes.width_fractions)
    for label, text, cell in zip(boxes.labels, boxes.texts, cells, strict=True):
        painter.drawRect(cell)
        shown = f"{label.text} {text}" if has_font(text) else label.text
        _draw_squeezed_text(painter, cell.adjusted(8, 0, -8, 0), shown)


def _paint_key_row(texts: list[str], shares: list[float], painter: QPainter, row: QRectF) -> None:
    """Paint a row of the answer key as plain text, which is far quicker than typesetting."""
    for text, cell in zip(texts, _cell_boxes(row, shares), strict=True):
        _draw_squeezed_text(painter, cell.adjusted(0, 0, -8, 0), text)
    painter.setPen(QPen(QColor(_FAINT), 0.6))
    painter.drawLine(row.bottomLeft(), row.bottomRight())


def _paint_diagram(figure: Diagram, painter: QPainter, box: QRectF) -> None:
    def at(x: float, y: float) -> QPointF:
        across = box.center().x() + (x - figure.width / 2) * _POINT
        return QPointF(across, box.top() + 26 + (figure.height - y) * _POINT)

    for vertices, width, grey, dashed in figure.strokes:
        pen = QPen(QColor.fromRgbF(grey, grey, grey), width * _POINT)
        if dashed:
            pen.setDashPattern([6, 5])
        painter.setPen(pen)
        painter.drawPolyline(QPolygonF([at(x, y) for x, y in vertices.tolist()]))
    painter.setPen(QPen(QColor(_INK), 0.9))
    for x, y, filled, boxed in figure.dots:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if boxed:
            painter.drawRect(QRectF(at(x - 5.5, y + 5.5), at(x + 5.5, y - 5.5)))
        painter.setBrush(QColor(_INK if filled else _PAPER))
        painter.drawEllipse(at(x, y), 4.2, 4.2)
    for x, y, text, side in figure.labels:
        flags = _LABEL_ALIGNMENTS[side] | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(at(x, y), at(x, y)), flags, text.replace("-", "−"))
