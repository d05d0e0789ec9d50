"""Paints short lines of text quickly, for the panels that repaint on every step of a drag."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTransform

_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)


@lru_cache(maxsize=32)
def _measures(font_description: str) -> tuple[int, Callable[[str], int]]:
    """Returns the font's ascent, and a function that gives a text's width and remembers it."""
    font = QFont()
    font.fromString(font_description)
    metrics = QFontMetrics(font)
    return metrics.ascent(), lru_cache(maxsize=1024)(metrics.horizontalAdvance)


class TextPainter:
    """Writes single lines of plain text in the painter's font. All positions are in pixels."""

    def __init__(self, painter: QPainter) -> None:
        self._painter, self._colour = painter, ""
        self._ascent, self._width = _measures(painter.font().toString())

    def width_of(self, text: str) -> int:
        # The font's digits are all equally wide, so a changing number is measured only once.
        return self._width(text.translate(_DIGITS_TO_ZERO))

    def set_colour(self, colour: str) -> None:
        if colour != self._colour:  # a change of pen costs as much as a line of text
            self._colour = colour
            self._painter.setPen(QColor(colour))

    def draw_left_aligned(self, left: int, top: int, text: str) -> None:
        self._painter.drawText(left, top + self._ascent, text)

    def draw_right_aligned(self, right: int, top: int, text: str, room: int) -> None:
        """Write text that ends at `right`. If it is wider than `room` it is squeezed, as cutting a
        number would change its value."""
        if (width := self.width_of(text)) <= room:
            self._painter.drawText(right - width, top + self._ascent, text)
        else:
            self._painter.setTransform(QTransform(room / width, 0, 0, 1, right - room, top))
            self._painter.drawText(0, self._ascent, text)
            self._painter.resetTransform()
