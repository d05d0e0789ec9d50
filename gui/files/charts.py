"""Exports or copies the charts of the open study tab, as one picture."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QGuiApplication, QImage, QPainter, QPainterStateGuard

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.look.fonts import resolved_font
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.canvas_view import CanvasView
from marginlab.gui.tabs.result_view import ResultArea
from marginlab.solver import InputError
from marginlab.solver.files.exporting import FIGURE_FORMATS
from marginlab.solver.study.needs import ANY_KIND

from .figure import Size, magnification, painted_bytes
from .figure_size import ask_figure_size, default_figure_size
from .file_writer import FileWriter

_PADDING = 8  # pixels around the charts
_FONT_SIZE, _WRAP = 12, Qt.TextFlag.TextWordWrap


def add_chart_commands(window: BaseWindow, writer: FileWriter) -> None:
    def copy() -> None:
        with window.document.showing_errors():
            picture = _ChartPicture(window)
            size = default_figure_size(picture.natural_size)
            QGuiApplication.clipboard().setImage(QImage.fromData(picture.to_bytes(".png", size)))
            window.document.show_notice(f"Copied the chart, {size[0]} × {size[1]} pixels.")

    def ask_for_size() -> None:
        size = default_figure_size(_ChartPicture(window).natural_size)
        ask_figure_size(window, size, size, ask_for_path)

    def ask_for_path(size: Size) -> None:
        name = writer.default_name(f" {window.study.current}.png")
        writer.ask_for_path(name, partial(write, size), FIGURE_FORMATS)

    def write(size: Size, path: Path) -> None:
        writer.write_bytes({path: _ChartPicture(window).to_bytes(path.suffix.lower(), size)})

    tip = "Copy the study view's charts as a picture"
    action = window.commands.add("clipboard.chart", "Copy C&hart", copy, "Ctrl+Shift+H", tip=tip)
    window.study.add_button(action, "copy")
    tip = "Save the study view's charts as a PNG, a PDF or an SVG"
    action = writer.add_export("figure.chart", "Study C&hart…", ask_for_size, [ANY_KIND], tip=tip)
    window.study.add_button(action, "download")


class _ChartPicture:
    """A picture of the visible charts and their caption. Raises InputError if none is ready."""

    def __init__(self, window: BaseWindow) -> None:
        page, self._document = window.study.page, window.document
        charts = [c for c in page.findChildren(CanvasView) if c.isVisible()] if page else []
        if not (page and charts):
            raise InputError("There is no chart in view. Open one from the Study menu.")
        if any(area.dimmer.isVisible() for area in page.findChildren(ResultArea)):
            raise InputError("The chart is out of date. Try again once it is ready.")
        self._charts = sorted(charts, key=lambda chart: chart.mapTo(window, QPoint()).y())
        self._caption = page.caption() if window.document.scene.display.caption else ""
        self._charts_height = sum(chart.height() for chart in charts)
        width = max(chart.width() for chart in charts)
        height = self._charts_height + self._caption_height(width)
        self.natural_size = QSizeF(width + 2 * _PADDING, height + 2 * _PADDING)
        """The whole picture's size, with the charts as large as they are on the screen."""

    def to_bytes(self, extension: str, size: Size) -> bytes:
        zoom = magnification(size, self.natural_size, minimum=0)
        with self._document.appearance.export_theme():
            return painted_bytes(self._paint, extension, size, zoom)

    def _caption_height(self, width: float) -> float:
        metrics, text = QFontMetricsF(resolved_font(_FONT_SIZE)), self._caption
        return metrics.boundingRect(QRectF(0, 0, width, 0), _WRAP, text).height() + 4 if text else 0

    def _paint(self, painter: QPainter, box: QRectF) -> None:
        width = box.width() - 2 * _PADDING
        below = self._caption_height(width)
        stretch = (box.height() - 2 * _PADDING - below) / self._charts_height
        painter.fillRect(box, LIGHT.paper)
        painter.setFont(resolved_font(_FONT_SIZE))
        painter.translate(_PADDING, _PADDING)
        for chart in self._charts:
            own, chart.full_rect = chart.full_rect, QRectF(0, 0, width, stretch * chart.height())
            try:
                with QPainterStateGuard(painter):
                    chart.lay_out()
                    chart.export(painter)
            finally:
                chart.full_rect = own
                chart.lay_out()
            painter.translate(0, stretch * chart.height())
        painter.setPen(LIGHT.muted)
        painter.drawText(QRectF(0, 4, width, below), _WRAP, self._caption)
