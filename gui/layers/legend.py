"""The legend has a place of its own, beside the data or above them. Its keys are switches."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from marginlab.gui.drawing.cached_picture import Kept
from marginlab.gui.drawing.canvas import Canvas
from marginlab.solver.scene.display import Display

from .layer import Key

Groups = list[list[Key]]

COLUMNS, ROW = (214, 290), 19
"""The least and the most width of the legend beside the data, and a row’s height above them."""
_SIZES = (13, 12, 11, 10)  # of the type, tried in turn
_SYMBOL, _GAP, _MOST_LINES = 29, 12, 3
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_MORE = Key("… and more, in a larger plot")


@dataclass(frozen=True)
class _Entry:
    key: Key
    text: str
    box: QRectF
    """From the legend's top left corner."""


class Legend:
    def __init__(self) -> None:
        self.area, self.beside = QRectF(), True
        self.hovered: Key | None = None
        self.wanted = 0.0
        """The height that the keys take, in rows above the data."""
        self._entries: list[_Entry] = []
        self._kept = Kept()

    def switch_at(self, pixel: QPointF) -> Key | None:
        at = pixel - self.area.topLeft()
        keys = (each.key for each in self._entries if each.box.contains(at))
        key = next(keys, None) if self.area.contains(pixel) else None
        return key if key and (key.part or key.overlay) else None

    def repeat(self, canvas: Canvas) -> None:
        """Paint what it showed last."""
        self._kept.repeat(canvas, self.area.toRect())

    def paint(self, canvas: Canvas, groups: Groups, display: Display) -> bool:
        """Returns whether it has changed."""
        if not canvas.on_screen:  # on the screen, the keys of what is hidden bring it back
            groups = for_figure(groups, display)
        says = [[(key.text, key.part) for key in group] for group in groups]
        of = (says, display.hidden, canvas.sides, self.hovered and self.hovered.text, self.beside)
        return self._kept.paint(
            canvas, self.area.toRect(), of, lambda: self._draw(canvas, groups, display)
        )

    def height_of(self, canvas: Canvas, groups: Groups) -> float:
        return _bottom(self._flowed(canvas, groups, _SIZES[1]))

    def _draw(self, canvas: Canvas, groups: Groups, display: Display) -> None:
        entries, size = self._fitted(canvas, groups)
        if canvas.on_screen:
            self._entries = entries
            self.wanted = 0 if self.beside else self.height_of(canvas, groups)
        theme, painter = canvas.theme, canvas.painter
        for entry in entries:
            key, box = entry.key, entry.box.translated(self.area.topLeft())
            off = bool(key.part) and not display.shows(key.part)
            hovered = canvas.on_screen and self.hovered and self.hovered.text == key.text
            if hovered:
                painter.fillRect(box, theme.tint(theme.ink, 0.08))
            line = canvas.use_font(size, bold=key.heads).height()
            top = box.top() + (self._pitch(canvas, line) - line) / 2
            if key.draw:
                painter.setOpacity(0.3 if off else 1)
                key.draw(QPointF(box.left() + 13 * canvas.scale, top + line / 2))
                painter.setOpacity(1)
            font = painter.font()
            font.setStrikeOut(off)
            painter.setFont(font)
            box.setTopLeft(QPointF(box.left() + self._indent(canvas, key), top))
            flags = _WRAPPED if self.beside else Qt.AlignmentFlag.AlignTop
            canvas.text(box, entry.text, theme.muted if off or key.hint else theme.ink, flags)

    def _fitted(self, canvas: Canvas, groups: Groups) -> tuple[list[_Entry], int]:
        """In smaller type if need be, then without the first group, and then cut short."""
        height = self.area.height() + 1
        for kept in (groups, groups[1:] or groups):
            for size in _SIZES if self.beside else _SIZES[1:]:
                if _bottom(entries := self._flowed(canvas, kept, size)) <= height:
                    return entries, size
        count = sum(entry.box.bottom() <= height for entry in entries)
        last = entries[max(count - 1, 0)].box
        text = canvas.use_font(size).elidedText(
            _MORE.text, Qt.TextElideMode.ElideRight, last.width()
        )
        return [*entries[: max(count - 1, 0)], _Entry(_MORE, text, last)], size

    def _pitch(self, canvas: Canvas, line: float) -> float:
        return line * 1.45 if self.beside else min(ROW * canvas.scale, line * 1.4)

    def _indent(self, canvas: Canvas, key: Key) -> float:
        return canvas.scale * (_SYMBOL if key.draw else 2)

    def _flowed(self, canvas: Canvas, groups: Groups, size: int) -> list[_Entry]:
        fonts = {bold: canvas.use_font(size, bold) for bold in (False, True)}
        width, line = self.area.width(), fonts[False].height()
        pitch, entries = self._pitch(canvas, line), list[_Entry]()
        for group in groups:
            x, y = 0.0, _bottom(entries) + (0.5 * pitch if entries and self.beside else 0)
            for key in group:
                metrics, indent = fonts[key.heads], self._indent(canvas, key)
                text, lines = _cut(metrics, key.text, width - indent, self.beside)
                wide = width if self.beside else indent + metrics.horizontalAdvance(text) + 2
                if x and x + wide > width:
                    x, y = 0.0, entries[-1].box.bottom()
                entries.append(_Entry(key, text, QRectF(x, y, wide, pitch + (lines - 1) * line)))
                x += wide + _GAP * canvas.scale
        return entries


def for_figure(groups: Groups, display: Display) -> Groups:
    kept = ([k for k in group if not k.hint and display.shows(k.part)] for group in groups)
    return [group for group in kept if group]


def _bottom(entries: list[_Entry]) -> float:
    return entries[-1].box.bottom() if entries else 0.0


def _cut(metrics: QFontMetricsF, text: str, width: float, wrap: bool) -> tuple[str, int]:
    """The text that there is room for, and the lines that it takes."""
    text, elide = " ".join(text.split()), Qt.TextElideMode.ElideRight
    if metrics.horizontalAdvance(text) <= width:
        return text, 1
    if not wrap:
        return metrics.elidedText(text, elide, width), 1
    lines: list[str] = []
    for phrase in re.split(r"(?<=[,:;]) ", text):  # a number stays beside what it counts
        if lines and metrics.horizontalAdvance(longer := f"{lines[-1]} {phrase}") <= width:
            lines[-1] = longer
        else:
            lines.append(phrase)
    if len(lines) <= 2 and max(map(metrics.horizontalAdvance, lines)) <= width:
        return "\n".join(lines), len(lines)
    text = " ".join(metrics.elidedText(word, elide, width) for word in text.split())
    text = metrics.elidedText(text, elide, _MOST_LINES * width)
    height = metrics.boundingRect(QRectF(0, 0, width, 1e4), _WRAPPED, text).height()
    return text, round(height / metrics.lineSpacing())
