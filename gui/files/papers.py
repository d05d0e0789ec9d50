"""A worked solution, a worksheet or its key as a PDF. It needs no window, and no TeX."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from marginlab.gui.look.equations import Equation
from marginlab.gui.look.pages import DPI, PAGE_BREAK, Block, Gap, Together, pdf_bytes, start_qt
from marginlab.gui.look.prose import Prose
from marginlab.solver.exact.diagram import Diagram
from marginlab.solver.exact.notation import Paragraph
from marginlab.solver.exact.papers import Blank, Heading, Paper, Part
from marginlab.solver.text.markup import escaped

_INK, _PAPER, _FAINT, _AXIS = "#000000", "#ffffff", "#d0d0d0", "#707070"
_SIZE = 13
_ALIGN = Qt.AlignmentFlag


def paper_pdf(paper: Paper) -> bytes:
    start_qt()
    return pdf_bytes((block for each in paper.sections for block in _blocks(each)), paper.title)


def _blocks(parts: list[Part]) -> Iterator[Block]:
    """A heading, and words that lead up to a formula, stay with what follows them."""
    held: list[Block] = []
    for part in parts:
        if isinstance(part, Heading):
            yield Gap(14)
        held += [_block(part), Gap(6)]
        leads = isinstance(part, Paragraph) and not part.text.endswith(".")
        if not (leads or isinstance(part, Heading)):
            yield Together(*held)
            held = []
    yield PAGE_BREAK


def _block(part: Part) -> Block:
    match part:
        case Heading(text, minor):
            return Prose(f"**{text}**", 16 if minor else 21, _INK)
        case Blank(label):
            return Together(Gap(10), Prose(f"{label} {escaped('_' * 40)}", _SIZE, _INK), Gap(6))
        case Paragraph(latex):
            return Prose(latex, _SIZE, _INK)
        case Diagram():
            return _Picture(part)
    return Equation(part, _SIZE, _INK)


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
        write(at(right, bottom), 10, 0, _ALIGN.AlignLeft | _ALIGN.AlignVCenter, "x₁")
        write(at(left, top), 0, -8, _ALIGN.AlignHCenter | _ALIGN.AlignBottom, "x₂")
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
