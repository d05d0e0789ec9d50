"""Paints the charts of the open study tab as one picture, to be exported or copied."""

from PySide6.QtCore import QPoint, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterStateGuard

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.look.fonts import resolved_font
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.canvas_view import CanvasView
from marginlab.gui.tabs.result_view import ResultArea
from marginlab.solver import InputError

from .figure import Size, magnification, painted_bytes

_PADDING = 8  # pixels around the charts
_FONT_SIZE, _WRAP = 12, Qt.TextFlag.TextWordWrap


class ChartPicture:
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
