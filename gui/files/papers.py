"""A worked solution, a worksheet or its key as a PDF. It needs no window, and no TeX."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF, QTextLayout

from marginlab.gui.look.equations import Equation
from marginlab.gui.look.pages import DPI, PAGE_BREAK, Block, Gap, Together, pdf_bytes, start_qt
from marginlab.gui.look.prose import Prose
from marginlab.solver.basics.watch import stage
from marginlab.solver.homework.diagram import Diagram
from marginlab.solver.homework.papers import Boxes, Heading, KeyTable, Paper, Part
from marginlab.solver.working.notation import Paragraph, WorkedLine

_INK, _PAPER, _FAINT = "#000000", "#ffffff", "#d0d0d0"
_SIZE = 13
_ALIGN = Qt.AlignmentFlag
_SIDES = {
    "t": _ALIGN.AlignHCenter | _ALIGN.AlignTop,
    "b": _ALIGN.AlignHCenter | _ALIGN.AlignBottom,
    "l": _ALIGN.AlignLeft | _ALIGN.AlignVCenter,
    "r": _ALIGN.AlignRight | _ALIGN.AlignVCenter,
    "bl": _ALIGN.AlignLeft | _ALIGN.AlignBottom,
}
_POINT = DPI / 72  # pixels in a printer's point


def paper_pdf(paper: Paper) -> bytes:
    start_qt()
    blocks: list[Block] = []
    for number, section in enumerate(paper.sections, 1):
        total = len(paper.sections)
        with stage(f"{paper.title}: typesetting part {number:,} of {total:,}", number, total):
            blocks += _blocks(section)
    return pdf_bytes(blocks, paper.title)


def has_font(text: str) -> bool:
    """Whether the installed fonts have every character. A missing one would print as a box."""
    start_qt()
    layout = QTextLayout(text)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


def _blocks(parts: list[Part]) -> Iterator[Block]:
    """A heading, and words that lead up to a formula, stay with what follows them."""
    held: list[Block] = []
    for part in parts:
        if isinstance(part, KeyTable):
            shares = part.shares
            yield from (*held, *(_KeyLine(row, shares) for row in part.texts))
            held = []
            continue
        if isinstance(part, Heading):
            yield Gap(14)
        held += [_block(part), Gap(6)]
        leads = isinstance(part, Paragraph) and not part.text.endswith(".")
        if not (leads or isinstance(part, Heading)):
            yield Together(*held)
            held = []
    yield PAGE_BREAK


def _block(part: Heading | Boxes | WorkedLine | Diagram) -> Block:
    match part:
        case Heading(text, minor):
            return Prose(f"**{text}**", 16 if minor else 21, _INK)
        case Boxes():
            return _BoxRow(part)
        case Paragraph(latex):
            return Prose(latex, _SIZE, _INK)
        case Diagram():
            return _Picture(part)
    return Equation(part, _SIZE, _INK)


def _write_within(painter: QPainter, box: QRectF, text: str) -> None:
    """Plain text on one line, narrowed if it would not fit."""
    narrowing = min(1, box.width() / max(QFontMetricsF(painter.font()).horizontalAdvance(text), 1))
    painter.save()
    painter.setPen(QColor(_INK))
    painter.translate(box.topLeft())
    painter.scale(narrowing, 1)
    flags = _ALIGN.AlignVCenter | Qt.TextFlag.TextDontClip
    painter.drawText(QRectF(0, 0, box.width(), box.height()), flags, text)
    painter.restore()


@dataclass(frozen=True)
class _BoxRow:
    boxes: Boxes

    def height(self, width: float) -> float:
        return 34

    def paint(self, painter: QPainter, box: QRectF) -> None:
        boxes, left, font = self.boxes, box.left(), painter.font()
        font.setPixelSize(_SIZE)
        painter.setFont(font)
        painter.setPen(QPen(QColor(_INK), 0.8))
        for label, share, text in zip(boxes.labels, boxes.shares, boxes.texts, strict=True):
            painter.drawRect(cell := QRectF(left, box.top(), share * box.width(), box.height()))
            shown = f"{label.text} {text}" if has_font(text) else label.text
            _write_within(painter, cell.adjusted(8, 0, -8, 0), shown)
            left = cell.right()


@dataclass(frozen=True)
class _KeyLine:
    """Plain text, which is far quicker and smaller than a typeset formula."""

    cells: list[str]
    shares: list[float]

    def height(self, width: float) -> float:
        return 18

    def paint(self, painter: QPainter, box: QRectF) -> None:
        left = box.left()
        for text, share in zip(self.cells, self.shares, strict=True):
            cell = QRectF(left, box.top(), share * box.width(), box.height())
            _write_within(painter, cell.adjusted(0, 0, -8, 0), text)
            left = cell.right()
        painter.setPen(QPen(QColor(_FAINT), 0.6))
        painter.drawLine(box.bottomLeft(), box.bottomRight())


@dataclass(frozen=True)
class _Picture:
    figure: Diagram

    def height(self, width: float) -> float:
        return self.figure.height * _POINT + 52

    def paint(self, painter: QPainter, box: QRectF) -> None:
        figure = self.figure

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
            flags = _SIDES[side] | Qt.TextFlag.TextDontClip
            painter.drawText(QRectF(at(x, y), at(x, y)), flags, text.replace("-", "−"))
