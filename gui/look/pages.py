"""Page layout for PDFs and printing: it fills pages with blocks of text, formulas and figures.

Lengths are in pixels at 96 to the inch, whatever the device's own resolution.
"""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QPagedPaintDevice,
    QPageSize,
    QPainter,
    QPainterStateGuard,
    QPdfWriter,
    QPicture,
)
from PySide6.QtWidgets import QApplication

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import progress_stage, report_progress

from .fonts import resolved_font, use_bundled_font
from .theme import LIGHT

DPI = 96
_MARGINS = QMarginsF(72, 72, 72, 72)
_LETTER_PAPER_COUNTRIES = "BZ CA CL CO CR GT MX NI PA PH PR SV US VE"
_PDF_RESOLUTION = 960  # dots per inch; high, because Qt rounds some lengths to dots
_PaintPage = Callable[[QPainter], None]


class Block(Protocol):
    """A piece of a page. It is never split between pages, and is shrunk if taller than one."""

    def height(self, width: float, /) -> float: ...

    def paint(self, painter: QPainter, box: QRectF, /) -> None: ...


@dataclass(frozen=True)
class PaintedBlock:
    """A block of a fixed height, which a function paints."""

    fixed_height: float
    paint: Callable[[QPainter, QRectF], None]

    def height(self, width: float) -> float:
        return self.fixed_height


@dataclass(frozen=True)
class Gap(PaintedBlock):
    """Empty space, which is left out at the top of a page."""

    paint: Callable[[QPainter, QRectF], None] = lambda painter, box: None


PAGE_BREAK = Gap(float("inf"))


class KeepTogether:
    """Blocks that stay on one page, such as a heading and what follows it."""

    def __init__(self, *blocks: Block) -> None:
        self.blocks = blocks

    def height(self, width: float) -> float:
        return sum(block.height(width) for block in self.blocks)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        top = box.top()
        for block in self.blocks:
            height = block.height(box.width())
            with QPainterStateGuard(painter):
                block.paint(painter, QRectF(box.left(), top, box.width(), height))
            top += height


def start_headless_qt() -> None:
    """Start an application, for fonts and plots, that needs no display and no place in the Dock."""
    if QApplication.instance() is None:
        if sys.platform != "win32":  # where it would find none of the system's fonts
            os.environ.update(QT_QPA_PLATFORM="offscreen", QT_QPA_PLATFORMTHEME="")
        QApplication(sys.argv[:1])
        use_bundled_font()


def new_buffer() -> QBuffer:
    """Returns a file in memory, open for writing. `buffer_bytes` reads it."""
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    return file


def buffer_bytes(file: QBuffer) -> bytes:
    return bytes(file.data().data())


def pdf_writer(file: QBuffer, resolution: int, size: QSizeF | None) -> QPdfWriter:
    """Returns a PDF writer with no margins, whose pages have this size, or else A4 or Letter."""
    pdf = QPdfWriter(file)
    pdf.setCreator("MarginLab")
    pdf.setResolution(resolution)
    if size:
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(size / DPI, QPageSize.Unit.Inch, "", exact))
    elif QLocale.territoryToCode(QLocale().territory()) in _LETTER_PAPER_COUNTRIES.split():
        pdf.setPageSize(QPageSize(QPageSize.PageSizeId.Letter))
    pdf.setPageMargins(QMarginsF())
    return pdf


def pdf_bytes(blocks: Iterable[Block], title: str, slide: QSizeF | None = None) -> bytes:
    """Returns a PDF of the blocks, on A4 or Letter, or on marginless pages of size `slide`."""
    start_headless_qt()
    pdf = pdf_writer(file := new_buffer(), _PDF_RESOLUTION, slide)
    pdf.setTitle(title)
    paper = QSizeF(pdf.pageLayout().fullRectPixels(DPI).size())
    _paint_on_device(pdf, _page_painters(blocks, title, paper, bare=slide is not None))
    return buffer_bytes(file)


def recorded_pages(blocks: Iterable[Block], title: str, paper: QSizeF, bare: bool) -> list[bytes]:
    """Returns each page as a saved QPicture, so that a worker can do the slow part of printing."""
    recorded = []
    for paint in _page_painters(blocks, title, paper, bare):
        with QPainter(picture := QPicture()) as painter:
            paint(painter)
        recorded.append(bytes(picture.data()))  # type: ignore[call-overload]
    return recorded


def print_pages(printer: QPagedPaintDevice, recorded: Iterable[bytes]) -> None:
    """Send some of the `recorded_pages` to the printer."""

    def play(page: bytes, painter: QPainter) -> None:
        picture = QPicture()
        picture.setData(page)
        own = picture.logicalDpiX() / printer.logicalDpiX()  # Qt would magnify it a second time
        painter.scale(own, own)
        painter.drawPicture(0, 0, picture)

    _paint_on_device(printer, [partial(play, page) for page in recorded])


def _paint_on_device(device: QPagedPaintDevice, pages: Iterable[_PaintPage]) -> None:
    painter, zoom = QPainter(), device.logicalDpiX() / DPI
    if not painter.begin(device):
        raise InputError("The printer, or its file, cannot be opened.")
    with painter:
        for number, paint in enumerate(pages):
            if number:
                device.newPage()
            with QPainterStateGuard(painter):
                painter.scale(zoom, zoom)
                paint(painter)


def _page_painters(
    blocks: Iterable[Block], title: str, paper: QSizeF, bare: bool
) -> list[_PaintPage]:
    """Returns a function for each page that paints it. `bare` pages have no margins or footer."""
    body = QRectF(0, 0, *paper.toTuple()) - (QMarginsF() if bare else _MARGINS)
    pages = list(_paginate(blocks, body.size()))

    def paint(number: int, painter: QPainter) -> None:
        page = pages[number - 1]
        height = page.height(body.width())
        shrink = min(1, body.height() / max(height, 1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(resolved_font(11))
        text = f"Writing page {number} of {len(pages)}"
        with progress_stage(text, number, len(pages)), QPainterStateGuard(painter):
            painter.translate(body.left() + body.width() * (1 - shrink) / 2, body.top())
            painter.scale(shrink, shrink)
            page.paint(painter, QRectF(0, 0, body.width(), height))
        if not bare:
            footer = QRectF(body.left(), body.bottom() + 24, body.width(), 20)
            painter.setFont(resolved_font(14))
            painter.setPen(LIGHT.muted)
            painter.drawText(footer.adjusted(0, 0, -40, 0), Qt.AlignmentFlag.AlignLeft, title)
            painter.drawText(footer, Qt.AlignmentFlag.AlignRight, str(number))

    return [partial(paint, number) for number in range(1, len(pages) + 1)]


def _paginate(blocks: Iterable[Block], size: QSizeF) -> Iterable[KeepTogether]:
    """Yields the blocks of each page in turn."""
    page: list[Block] = []
    used = 0.0
    for block in blocks:
        report_progress("Laying out the pages")
        height = block.height(size.width())
        if page and used + height > size.height():
            yield KeepTogether(*page)
            page, used = [], 0.0
        if page or not isinstance(block, Gap):
            page.append(block)
            used += height
    if page:
        yield KeepTogether(*page)
