"""Paints a slide's picture, which is the plot or a study view, without a window."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QImage, QPaintDevice, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QSlider,
)
from shiboken6 import delete

from marginlab.gui.jobs.background import InPlace
from marginlab.gui.lessons.board import EMS_ACROSS, MARGINS, Board, Style, entries_of
from marginlab.gui.lessons.cover import new_page, show_bare
from marginlab.gui.look.pages import start_qt
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.surface import Surface
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame, Sketch
from marginlab.gui.tabs.sheet import Sheet
from marginlab.gui.tabs.study_view import StudyView
from marginlab.solver.lessons.lesson import Slide
from marginlab.solver.lessons.printing import Picture
from marginlab.solver.lessons.slide_text import facts_of, section_texts

from .figure import paint_figure, painted_bytes

_SHARPNESS = 3  # a study view's pixels for each of the page's
_THUMBNAIL_HEIGHT = 340  # pixels at which a thumbnail is laid out, before it is scaled


def thumbnail_png(slide: Slide, width: int, height: int) -> bytes:
    """The slide's picture or, if it has none, its text."""
    start_qt()
    facts, box = facts_of(slide.scene, slide.selection), QRectF(0, 0, width, height)

    def paint(device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            painter.fillRect(box, LIGHT.paper)
            if slide.layout == "text":
                style = Style(LIGHT, width / EMS_ACROSS)
                entries = list(entries_of(section_texts([slide], facts)[0]))
                Board(entries, style, box - MARGINS * style.size).paint(painter)
            else:
                zoom = height / _THUMBNAIL_HEIGHT
                paint_picture(painter, Picture(slide, facts.solutions), box, zoom, 14 * zoom)

    return painted_bytes(paint, ".png", (width, height))


def paint_picture(
    painter: QPainter, picture: Picture, box: QRectF, zoom: float, type_size: float
) -> None:
    """What the player has in the plot's place, and under it the slide's tab, if it has one.

    The picture is magnified by `zoom`. Its tables and charts have type of `type_size` pixels.
    """
    slide = picture.slide
    painter.save()
    painter.translate(box.topLeft())
    painter.scale(zoom, zoom)
    area = QRectF(0, 0, box.width() / zoom, box.height() / zoom / len(slide.views))
    sketch = None
    for place, view in reversed(list(enumerate(slide.views))):  # a tab may draw on the plot
        area.moveTop(place * area.height())
        if view:
            sketch = _paint_view(painter, slide, view, area, round(type_size / zoom))
        else:
            solution = picture.solutions[slide.scene.class_pair]
            chosen = np.array(slide.selection, np.intp)
            frame = Frame(slide.scene, solution, selection=chosen, solutions=picture.solutions)
            paint_figure(painter, replace(frame, sketch=sketch), area, highlights=True)
    painter.restore()


def view_height(slide: Slide, picture: str, size: QSizeF, type_size: int) -> float:
    """The height at which a study view needs no scaling down. A chart fills at least `size`."""
    with _bare_view(slide, picture, size, type_size) as page:
        least = page.minimumSizeHint().height()
        return max(least, size.height()) if page.findChild(Surface) else least


def _paint_view(
    painter: QPainter, slide: Slide, picture: str, box: QRectF, type_size: int
) -> Sketch | None:
    """As an image, since its pens are made for a screen. Returns what it draws on the plot."""
    with _bare_view(slide, picture, box.size(), type_size) as page:
        # Paper cannot scroll, so what does not fit is given more room and then scaled down.
        bars = [sheet.horizontalScrollBar() for sheet in page.findChildren(Sheet)]
        wider = 1 + max((bar.maximum() for bar in bars), default=0) / box.width()
        size = box.size() * max(wider, page.minimumSizeHint().height() / box.height())
        page.resize(size.toSize())
        _lay_out()
        image = QImage((size * _SHARPNESS).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SHARPNESS)
        image.fill(LIGHT.paper)
        page.render(image, renderFlags=page.RenderFlag.DrawChildren)
        hints = QPainter.RenderHint
        painter.setRenderHints(hints.LosslessImageRendering | hints.SmoothPixmapTransform)
        painter.drawImage(box, image)
        return page.document.sketch


@contextmanager
def _bare_view(slide: Slide, picture: str, size: QSizeF, type_size: int) -> Iterator[StudyView]:
    """The study view, laid out off the screen, with no controls and no scroll bars."""
    name, _, view = picture.partition("/")
    document = Document(slide.scene, "", worker=InPlace)
    document.appearance.set_scheme("light")
    document.select(slide.selection)
    page, font = new_page(document, name), QFont()
    font.setPixelSize(type_size)
    try:
        page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        page.setMinimumSize(1, 1)  # so that its layout does not choose its size
        page.resize(size.toSize())
        page.show()
        show_bare(page, view, (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider))
        page.set_type(font)
        for sheet in page.findChildren(Sheet):
            if len(sheet.lines) == 1:  # a readout for the mouse
                sheet.hide()
        for area in page.findChildren(QAbstractScrollArea):
            area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        _lay_out()
        if page.minimumSizeHint().height() > size.height() and page.findChild(Surface):
            show_bare(page, view, (Sheet, QLabel))
            _lay_out()
        yield page
    finally:
        page.hide()
        delete(page)
        delete(document)


def _lay_out() -> None:
    for _ in range(4):  # each pass does one level of widgets
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
