"""Caches a part of the plot that seldom changes, such as the legend, as a QPixmap, so that a
repaint copies it and need not draw it again."""

from collections.abc import Callable

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPixmap

from .canvas import Canvas


class CachedPicture:
    """One cached picture, with the state that it was drawn for."""

    def __init__(self) -> None:
        self._key: object = None
        self._picture = QPixmap()

    def paint(self, canvas: Canvas, area: QRect, key: object, draw: Callable[[], None]) -> bool:
        """Paint the area. Call `draw`, and return True, only if `key` has changed."""
        if not canvas.on_screen:
            draw()
            return True
        painter = canvas.painter
        ratio = painter.device().devicePixelRatioF()
        key = (key, area, canvas.theme, ratio)
        if changed := key != self._key:
            self._key, self._picture = key, QPixmap(area.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(canvas.theme.paper)
            with QPainter(self._picture) as canvas.painter:
                canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                canvas.painter.setFont(painter.font())
                canvas.painter.translate(-area.topLeft())
                draw()
            canvas.painter = painter
        self.paint_cached(canvas, area)
        return changed

    def paint_cached(self, canvas: Canvas, area: QRect) -> None:
        """Paint the cached picture as it is."""
        canvas.painter.drawPixmap(area.topLeft(), self._picture)
