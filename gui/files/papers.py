"""A worked solution, a worksheet or its key as a PDF. It needs no window, and no TeX."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from marginlab.gui.look.equations import Equation
from marginlab.gui.look.pages import DPI, PAGE_BREAK, Block, Gap, Together, pdf_bytes, start_qt
from marginlab.gui.look.prose import Prose
from marginlab.solver.basics.watch import stage
from marginlab.solver.homework.diagram import Diagram
from marginlab.solver.homework.papers import Boxes, Heading, KeyTable, Paper, Part
from marginlab.solver.working.notation import Paragraph, WorkedLine

_INK, _PAPER, _FAINT, _AXIS = "#000000", "#ffffff", "#d0d0d0", "#707070"
_SIZE = 13
_ALIGN = Qt.AlignmentFlag


def paper_pdf(paper: Paper) -> bytes:
    start_qt()
    blocks: list[Block] = []
    for number, section in enumerate(paper.sections, 1):
        total = len(paper.sections)
        with stage(f"{paper.title}: typesetting part {number:,} of {total:,}", number, total):
            blocks += _blocks(section)
    return pdf_bytes(blocks, paper.title)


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
            _write_within(painter, cell.adjusted(8, 0, -8, 0), f"{label.text} {text}")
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
    """In black and white, for a photocopier."""

    figure: Diagram

    @property
    def _unit(self) -> float:
        figure = self.figure
        return float(figure.size * DPI / 72 / max(np.ptp(figure.xs), np.ptp(figure.ys)))

    def height(self, width: float) -> float:
        return float(np.ptp(self.figure.ys)) * self._unit + 52

    def paint(self, painter: QPainter, box: QRectF) -> None:
        figure, unit = self.figure, self._unit
        (left, right), (bottom, top) = figure.xs[[0, -1]], figure.ys[[0, -1]]

        def at(x: float, y: float) -> QPointF:
            across = box.center().x() + (x - (left + right) / 2) * unit
            return QPointF(across, box.top() + 26 + (top - y) * unit)

        def write(place: QPointF, dx: float, dy: float, side: Qt.AlignmentFlag, text: str) -> None:
            painter.setPen(QColor(_INK))
            anchor = QRectF(place.x() + dx, place.y() + dy, 0, 0)
            painter.drawText(anchor, side | Qt.TextFlag.TextDontClip, text.replace("-", "−"))

        for k, x in enumerate(figure.xs):
            painter.setPen(QPen(QColor(_FAINT if x else _AXIS), 0.6))
            painter.drawLine(QLineF(at(x, bottom), at(x, top)))
            if k % figure.label_step == 0:
                write(at(x, bottom), 0, 4, _ALIGN.AlignHCenter | _ALIGN.AlignTop, f"{x:g}")
        for y in figure.ys:
            painter.setPen(QPen(QColor(_FAINT if y else _AXIS), 0.6))
            painter.drawLine(QLineF(at(left, y), at(right, y)))
            write(at(left, y), -6, 0, _ALIGN.AlignRight | _ALIGN.AlignVCenter, f"{y:g}")
        write(at(right, bottom), 10, 0, _ALIGN.AlignLeft | _ALIGN.AlignVCenter, figure.axes[0])
        write(at(left, top), 0, -8, _ALIGN.AlignHCenter | _ALIGN.AlignBottom, figure.axes[1])
        for level, vertices in figure.curves:
            pen = QPen(QColor(_INK), 0.8 if level else 1.6)
            if level:
                pen.setDashPattern([6, 5])
            painter.setPen(pen)
            painter.drawPolyline(QPolygonF([at(x, y) for x, y in vertices.tolist()]))
        for n, point in enumerate(at(x, y) for x, y in figure.points.tolist()):
            painter.setPen(QPen(QColor(_INK), 0.9))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if n in figure.support:
                painter.drawRect(QRectF(point.x() - 7.5, point.y() - 7.5, 15, 15))
            painter.setBrush(QColor(_INK if figure.labels[n] > 0 else _PAPER))
            painter.drawEllipse(point, 4.2, 4.2)
            write(point, 9, -4, _ALIGN.AlignLeft | _ALIGN.AlignBottom, str(n + 1))
