"""Paints the figure of a lesson's slide off the screen, for handouts, exported slides and
thumbnails. The figure is the plot, or a study view: a panel of tables, formulas and charts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QImage, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QSlider,
)
from shiboken6 import delete

from marginlab.gui.jobs.background import SynchronousWorker
from marginlab.gui.lessons.picture_stack import new_study_view
from marginlab.gui.lessons.text_column import EMS_ACROSS, MARGINS, TextColumn, TextStyle, items_of
from marginlab.gui.look.pages import start_headless_qt
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.canvas_view import CanvasView
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.gui.tabs.study_view import StudyView
from marginlab.gui.tabs.text_table import TextLine, TextTable
from marginlab.solver.lessons.lesson import Slide
from marginlab.solver.lessons.printing import SlidePicture
from marginlab.solver.lessons.quantities import SolvedScene
from marginlab.solver.lessons.slide_text import section_texts

from .figure import paint_figure, painted_bytes

_PIXEL_RATIO = 3  # a study view's pixels for each of the page's
_MIN_PLOT_HEIGHT = 250  # pixels
_MAX_ROWS = 21  # of a table
_THUMBNAIL_HEIGHT = 340  # pixels at which a thumbnail is laid out, before it is scaled
_Page = StudyView | None  # None stands for the plot


def thumbnail_png(slide: Slide, width: int, height: int) -> bytes:
    """Returns a PNG of the slide's picture or, if it has none, of its text."""
    start_headless_qt()
    solved = SolvedScene.of(slide.scene, slide.selection)

    def paint(painter: QPainter, box: QRectF) -> None:
        if slide.layout == "text":
            style = TextStyle(LIGHT, width / EMS_ACROSS)
            items = list(items_of(section_texts([slide], solved)[0]))
            TextColumn(items, style, box - MARGINS * style.size).paint(painter)
        else:
            zoom = height / _THUMBNAIL_HEIGHT
            paint_picture(SlidePicture(slide, solved.solutions), zoom, 14 * zoom, painter, box)

    return painted_bytes(paint, ".png", (width, height))


def paint_picture(
    picture: SlidePicture, zoom: float, font_size: float, painter: QPainter, box: QRectF
) -> None:
    """Paint the slide's plot or study view, and under it any second view (`slide.tab`).

    The picture is magnified by `zoom`. Its tables and charts have text of `font_size` pixels.
    """
    slide, room, sketch = picture.slide, box.size() / zoom, None
    with _offscreen_views(slide, room, round(font_size / zoom)) as pages:
        # Paper cannot scroll, so what does not fit is given more room and then scaled down.
        heights = list(map(_min_height, pages))
        room *= max(sum(heights) / room.height(), 1 + max(map(_excess_width, pages)) / room.width())
        painter.save()
        painter.translate(box.topLeft())
        painter.scale(box.width() / room.width(), box.width() / room.width())
        bottom = room.height()
        for page, minimum in reversed(list(zip(pages, heights, strict=True))):
            height = minimum * room.height() / sum(heights)
            area = QRectF(0, bottom := bottom - height, room.width(), height)
            if page:
                page.resize(area.size().toSize())
                _process_layout_requests()
                _paint_view(painter, page, area)
                sketch = page.document.sketch  # what the view draws on the plot, which is next
            else:
                solution = picture.solutions[slide.scene.class_pair]
                chosen = np.array(slide.selection, np.intp)
                frame = Frame(slide.scene, solution, selection=chosen, solutions=picture.solutions)
                paint_figure(replace(frame, sketch=sketch), painter, area, highlights=True)
        painter.restore()


def picture_height(slide: Slide, size: QSizeF, font_size: int) -> float:
    """Returns the height that the picture needs. A plot or a chart fills at least `size`."""
    with _offscreen_views(slide, size, font_size) as pages:
        drawn = any(page is None or page.findChild(CanvasView) for page in pages)
        return max(sum(map(_min_height, pages)), size.height() if drawn else 0)


def _min_height(page: _Page) -> int:
    if page is None:
        return _MIN_PLOT_HEIGHT
    return max(1, page.minimumSizeHint().height(), page.heightForWidth(page.width()))


def _excess_width(page: _Page) -> int:
    """Returns the pixels by which the view's widest table is too wide."""
    sheets = page.findChildren(TextTable) if page else []
    return max((sheet.horizontalScrollBar().maximum() for sheet in sheets), default=0)


def _paint_view(painter: QPainter, page: StudyView, box: QRectF) -> None:
    """Paint a study view as an image, since its pens are made for a screen."""
    image = QImage(page.size() * _PIXEL_RATIO, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PIXEL_RATIO)
    image.fill(LIGHT.paper)
    page.render(image, renderFlags=page.RenderFlag.DrawChildren)
    hints = QPainter.RenderHint
    painter.setRenderHints(hints.LosslessImageRendering | hints.SmoothPixmapTransform)
    painter.drawImage(box, image)


@contextmanager
def _offscreen_views(slide: Slide, size: QSizeF, font_size: int) -> Iterator[list[_Page]]:
    """Yields a page for each of `slide.view_names`, and deletes them afterwards."""
    pages = [_offscreen_view(slide, v, size, font_size) if v else None for v in slide.view_names]
    try:
        yield pages
    finally:
        for page in filter(None, pages):
            page.hide()
            delete(page)
            delete(page.document)


def _offscreen_view(slide: Slide, picture: str, size: QSizeF, font_size: int) -> StudyView:
    """Returns the study view, laid out off the screen, with no controls and no scroll bars."""
    name, _, view = picture.partition("/")
    document = Document(slide.scene, "", worker=SynchronousWorker)
    document.appearance.set_scheme("light")
    document.select(slide.selection)
    page, font = new_study_view(document, name), QFont()
    font.setPixelSize(font_size)
    page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    page.setMinimumSize(1, 1)  # so that its layout does not choose its size
    page.resize(size.toSize())
    page.show()
    page.show_without_controls(view, (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider))
    page.set_lesson_font(font)
    for sheet in page.findChildren(TextTable):
        sheet.max_lines = _MAX_ROWS
        sheet.updateGeometry()
        if len(sheet.lines) == 1:  # a readout for the mouse
            sheet.hide()
        elif len(sheet.lines) > _MAX_ROWS:
            more = TextLine([f"and {len(sheet.lines) - _MAX_ROWS + 1:,} more"])
            sheet.show_lines([*sheet.lines[: _MAX_ROWS - 1], more])
    for area in page.findChildren(QAbstractScrollArea):
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    _process_layout_requests()
    return page


def _process_layout_requests() -> None:
    for _ in range(4):  # each pass does one level of widgets
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
