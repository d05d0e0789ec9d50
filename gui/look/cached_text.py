"""Fast text painting, with cached layouts, for panels that repaint on every step of a drag."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPainter, QStaticText, QTransform


@lru_cache(maxsize=32)  # a new font would have to look its glyphs up again
def _font(description: str) -> QFont:
    font = QFont()
    font.fromString(description)
    return font


@lru_cache(maxsize=1024)
def _static_text_and_width(text: str, font_description: str) -> tuple[QStaticText, int]:
    line = QStaticText(text)
    line.setTextFormat(Qt.TextFormat.PlainText)
    line.prepare(QTransform(), _font(font_description))
    return line, round(line.size().width())


class CachedTextPainter:
    """Writes single lines of plain text in the painter's font."""

    def __init__(self, painter: QPainter) -> None:
        self._painter, self._font_description = painter, painter.font().toString()
        self._colour = ""

    def set_colour(self, colour: str) -> None:
        if colour != self._colour:  # a change of pen costs as much as a line of text
            self._colour = colour
            self._painter.setPen(QColor(colour))

    def width(self, text: str) -> int:
        return _static_text_and_width(text, self._font_description)[1]

    def draw_left_aligned(self, left: int, top: int, text: str) -> None:
        self._painter.drawStaticText(
            left, top, _static_text_and_width(text, self._font_description)[0]
        )

    def draw_right_aligned(self, right: int, top: int, text: str, room: int) -> None:
        """Write right-aligned. A long number is squeezed, as cutting it would change its value."""
        line, width = _static_text_and_width(text, self._font_description)
        if width <= room:
            self._painter.drawStaticText(right - width, top, line)
        else:
            self._painter.setTransform(QTransform(room / width, 0, 0, 1, right - room, top))
            self._painter.drawStaticText(0, 0, line)
            self._painter.resetTransform()
