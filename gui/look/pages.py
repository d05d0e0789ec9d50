"""Blocks of text, formulas and figures, flowed onto the pages of a PDF or a printer.

Lengths are in pixels at 96 to the inch, whatever the device's own resolution.
"""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontInfo, QPagedPaintDevice, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication

from marginlab.solver.basics.watch import checkpoint

from .fonts import use_own_font
from .theme import LIGHT

DPI = 96
_MARGIN = 72
_FINE = 960  # a PDF's own resolution, to which Qt rounds some lengths


class Block(Protocol):
    """It is never split between pages. One that is taller than a page is shrunk."""

    def height(self, width: float, /) -> float: ...

    def paint(self, painter: QPainter, box: QRectF, /) -> None: ...


@dataclass(frozen=True)
class Gap:
    """Empty space, which is left out at the top of a page."""

    size: float

    def height(self, width: float) -> float:
        return self.size

    def paint(self, painter: QPainter, box: QRectF) -> None:
        pass


PAGE_BREAK = Gap(float("inf"))


class Together:
    """Blocks that stay on one page, such as a heading and what follows it."""

    def __init__(self, *blocks: Block) -> None:
        self.blocks = blocks

    def height(self, width: float) -> float:
        return sum(block.height(width) for block in self.blocks)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        top = box.top()
        for block in self.blocks:
            height = block.height(box.width())
            painter.save()
            block.paint(painter, QRectF(box.left(), top, box.width(), height))
            painter.restore()
            top += height


def start_qt() -> None:
    """Fonts and plots need an application, which must want no display and no place in the Dock."""
    if QApplication.instance() is None:
        if sys.platform != "win32":  # where it would find none of the system's fonts
            os.environ.update(QT_QPA_PLATFORM="offscreen", QT_QPA_PLATFORMTHEME="")
        QApplication(sys.argv[:1])
        use_own_font()


def pdf_bytes(blocks: Iterable[Block], title: str, slide: QSizeF | None = None) -> bytes:
    """On the country's usual paper, or on bare pages of a slide's size."""
    start_qt()
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(file)
    pdf.setCreator("MarginLab")
    pdf.setTitle(title)
    pdf.setResolution(_FINE)
    if slide:
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(slide / DPI, QPageSize.Unit.Inch, "", exact))
    elif QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem:
        pdf.setPageSize(QPageSize(QPageSize.PageSizeId.Letter))
    pdf.setPageMargins(QMarginsF())
    write_pages(pdf, blocks, title, bare=slide is not None)
    return bytes(file.data().data())


def write_pages(
    device: QPagedPaintDevice, blocks: Iterable[Block], title: str, bare: bool = False
) -> None:
    """Unless they are `bare`, pages have margins, and the title and their number at the foot."""
    zoom, layout = device.logicalDpiX() / DPI, device.pageLayout()
    paper = layout.fullRectPixels(DPI).toRectF()
    paper.translate(-layout.paintRectPixels(DPI).toRectF().topLeft())  # a printer's own margins
    body = paper if bare else paper - QMarginsF(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
    with QPainter(device) as painter:
        painter.scale(zoom, zoom)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = QFont(QFontInfo(QFont()).family())  # a real font, not Qt's alias
        font.setPixelSize(11)
        painter.setFont(font)
        for number, page in enumerate(_paged(blocks, body.size()), 1):
            checkpoint(f"Writing page {number}")
            if number > 1:
                device.newPage()
            _paint_page(painter, page, body)
            if not bare:
                foot = QRectF(body.left(), body.bottom() + 24, body.width(), 20)
                painter.setPen(LIGHT.muted)
                painter.drawText(foot.adjusted(0, 0, -40, 0), Qt.AlignmentFlag.AlignLeft, title)
                painter.drawText(foot, Qt.AlignmentFlag.AlignRight, str(number))


def _paged(blocks: Iterable[Block], size: QSizeF) -> Iterable[Together]:
    page: list[Block] = []
    used = 0.0
    for block in blocks:
        height = block.height(size.width())
        if page and used + height > size.height():
            yield Together(*page)
            page, used = [], 0.0
        if page or not isinstance(block, Gap):
            page.append(block)
            used += height
    if page:
        yield Together(*page)


def _paint_page(painter: QPainter, page: Together, body: QRectF) -> None:
    height = page.height(body.width())
    shrink = min(1, body.height() / max(height, 1))
    painter.save()
    painter.translate(body.left() + body.width() * (1 - shrink) / 2, body.top())
    painter.scale(shrink, shrink)
    page.paint(painter, QRectF(0, 0, body.width(), height))
    painter.restore()
