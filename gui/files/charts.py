"""The charts of the open study tab, one under another, as a file or on the clipboard."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPainter,
    QPainterStateGuard,
)

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.look.fonts import real_font
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.surface import Surface
from marginlab.gui.tabs.result_view import ResultArea
from marginlab.solver.files.exporting import FIGURE_FORMATS
from marginlab.solver.study.needs import ANY_KIND

from .figure import Size, magnification, painted_bytes
from .figure_size import ask_size, sharp_size
from .writing import Writing

_EDGE = 8  # pixels around the charts
_TYPE, _WRAP = 12, Qt.TextFlag.TextWordWrap


class Charts:
    def __init__(self, window: BaseWindow, writing: Writing) -> None:
        self.window, self.document, self._writing = window, window.document, writing
        self._study, add = window.study, window.commands.add
        tip = "Copy the study view's charts as a picture"
        copy = add("clipboard.chart", "Copy C&hart", self.copy, "Ctrl+Shift+H", tip=tip)
        tip = "Save the study view's charts as a PNG, a PDF or an SVG"
        export = writing.add_export("figure.chart", "Study C&hart…", self.ask, [ANY_KIND], tip=tip)
        self._study.offer(copy, "copy")
        self._study.offer(export, "download")

    def copy(self) -> None:
        if size := self._size_shown():
            QGuiApplication.clipboard().setImage(QImage.fromData(self._bytes(".png", size)))
            self.document.tell(f"Copied the chart, {size[0]} × {size[1]} pixels.")

    def ask(self) -> None:
        def ask_where(size: Size) -> None:
            name = self._writing.suggest(f" {self._study.current}.png")
            self._writing.ask_where(name, partial(self.export, size), FIGURE_FORMATS)

        if size := self._size_shown():
            ask_size(self.window, size, size, ask_where)

    def export(self, size: Size, path: Path) -> None:
        if self._size_shown():
            self._writing.write({path: self._bytes(path.suffix.lower(), size)})

    def _charts(self) -> list[Surface]:
        page = self._study.page
        charts = [each for each in page.findChildren(Surface) if each.isVisible()] if page else []
        return sorted(
            charts, key=lambda chart: chart.mapTo(self.window, chart.rect().topLeft()).y()
        )

    def _size_shown(self) -> Size | None:
        """Returns the default size. If there is no chart to export, it tells the user why."""
        page, charts = self._study.page, self._charts()
        if not (page and charts):
            self.document.complain("There is no chart in view. Open one from the Study menu.")
        elif any(area.veil.isVisible() for area in page.findChildren(ResultArea)):
            self.document.complain("The chart is out of date. Try again once it is ready.")
        else:
            return sharp_size(_extent(charts, self._caption()))
        return None

    def _caption(self) -> str:
        page = self._study.page
        return page.caption() if page and self.document.scene.display.caption else ""

    def _bytes(self, extension: str, size: Size) -> bytes:
        charts, caption = self._charts(), self._caption()
        zoom = magnification(size, _extent(charts, caption), least=0)
        with self.document.appearance.for_paper():
            return painted_bytes(partial(_paint, charts, caption), extension, size, zoom)


def _height_of(caption: str, width: float) -> float:
    room, metrics = QRectF(0, 0, width - 2 * _EDGE, 0), QFontMetricsF(real_font(_TYPE))
    return metrics.boundingRect(room, _WRAP, caption).height() + 4 if caption else 0


def _extent(charts: list[Surface], caption: str) -> QSizeF:
    """Returns the size of the whole picture, with the charts as large as on the screen."""
    width = max(chart.width() for chart in charts) + 2 * _EDGE
    height = sum(chart.height() for chart in charts) + 2 * _EDGE
    return QSizeF(width, height + _height_of(caption, width))


def _paint(charts: list[Surface], caption: str, painter: QPainter, box: QRectF) -> None:
    """Paint the charts, stretched to fill the box, and the caption under them."""
    width, below = box.width() - 2 * _EDGE, _height_of(caption, box.width())
    stretch = (box.height() - 2 * _EDGE - below) / sum(chart.height() for chart in charts)
    painter.fillRect(box, LIGHT.paper)
    painter.setFont(real_font(_TYPE))
    painter.translate(_EDGE, _EDGE)
    for chart in charts:
        room = QRectF(0, 0, width, stretch * chart.height())
        own, chart.whole = chart.whole, room
        try:
            with QPainterStateGuard(painter):
                chart.lay_out()
                chart.export(painter)
        finally:
            chart.whole = own
            chart.lay_out()
        painter.translate(0, room.height())
    painter.setPen(LIGHT.muted)
    painter.drawText(QRectF(0, 4, width, below), _WRAP, caption)
