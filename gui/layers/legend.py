"""Lays out and paints the plot's legend. A click on a row hides or reveals what it names. Rows that
have no room go on further pages, which a click turns."""

import math
import re
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from marginlab.gui.drawing.cached_picture import CachedPicture
from marginlab.gui.drawing.canvas import Canvas
from marginlab.solver.scene.display import Display

from .layer import LegendRow

Groups = list[list[LegendRow]]
"""The rows that every plot has, and then those of each overlay under its heading."""

COLUMN_WIDTHS, ROW_HEIGHT = (214, 290), 19
"""In pixels: the least and most width beside the plot, and the height of a line above it."""
MOST_ROWS_ABOVE = 2
NEXT_PAGE = LegendRow("more", is_hint=True)
_FONT_SIZES = (13, 12, 11)  # of the type, tried in turn
_SYMBOL_WIDTH, _GAP, _PAGER_WIDTH = 27, 10, 50  # pixels
_MOST_WRAPPED, _LONG_GROUP = 3, 14
"""The lines that one row may take in the column, and the rows beyond which they share lines."""
_TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop


@dataclass(frozen=True)
class _Entry:
    """A row as it is laid out, with its text wrapped."""

    row: LegendRow
    text: str
    box: QRectF
    """From the legend's top left corner."""


class Legend:
    """The legend of one plot. It fills the rectangle `area`, beside the plot or above it."""

    def __init__(self) -> None:
        self.area, self.is_beside = QRectF(), True
        self.hovered: LegendRow | None = None
        self.page = 0
        self.wanted_height = 0.0
        """The height in pixels that it asks for above the plot."""
        self._entries: list[_Entry] = []
        self._picture = CachedPicture()

    def clickable_row_at(self, pixel: QPointF) -> LegendRow | None:
        """Returns the row at this place, if a click on it does something."""
        at = pixel - self.area.topLeft()
        rows = (each.row for each in self._entries if each.box.contains(at))
        row = next(rows, None) if self.area.contains(pixel) else None
        return row if row and (row.part or row.overlay or row is NEXT_PAGE) else None

    def paint_cached(self, canvas: Canvas) -> None:
        """Paint what it showed last."""
        self._picture.paint_cached(canvas, self.area.toRect())

    def paint(self, canvas: Canvas, groups: Groups, display: Display) -> bool:
        """Paint the legend, and return whether it has changed since the last time."""
        if not canvas.on_screen:  # on the screen, the rows of what is hidden bring it back
            groups = rows_for_export(groups, display)
        texts = [[(row.text, row.part) for row in group] for group in groups]
        hovered = self.hovered and self.hovered.text
        state = (texts, display.hidden, canvas.sign_colours, hovered, self.is_beside, self.page)
        return self._picture.paint(
            canvas, self.area.toRect(), state, lambda: self._draw(canvas, groups, display)
        )

    def height_of(self, canvas: Canvas, groups: Groups) -> float:
        """Returns the height in pixels that all the rows take on one page."""
        return _bottom(self._place_entries(canvas, groups, _FONT_SIZES[1], self.area.width()))

    def _draw(self, canvas: Canvas, groups: Groups, display: Display) -> None:
        entries, size = self._fit_entries(canvas, groups)
        if canvas.on_screen:
            self._entries, most = entries, math.ceil(MOST_ROWS_ABOVE * ROW_HEIGHT * canvas.scale)
            self.wanted_height = 0 if self.is_beside else min(self.height_of(canvas, groups), most)
        theme, painter = canvas.theme, canvas.painter
        for entry in entries:
            row, box = entry.row, entry.box.translated(self.area.topLeft())
            off = bool(row.part) and not display.shows(row.part)
            if canvas.on_screen and self.hovered and self.hovered.text == row.text:
                painter.fillRect(box, theme.tint(theme.ink, 0.08))
            line = canvas.use_font(size, bold=row.is_heading).height()
            top = box.top() + (self._row_spacing(canvas, line) - line) / 2
            if row.draw:
                painter.setOpacity(0.3 if off else 1)
                row.draw(QPointF(box.left() + 12 * canvas.scale, top + line / 2))
                painter.setOpacity(1)
            font = painter.font()
            font.setStrikeOut(off)
            painter.setFont(font)
            box.setTopLeft(QPointF(box.left() + _indent(canvas, row), top))
            colour = theme.muted if off or row.is_hint else theme.ink
            canvas.text(box, entry.text, theme.positive if row is NEXT_PAGE else colour, _TOP_LEFT)

    def _fit_entries(self, canvas: Canvas, groups: Groups) -> tuple[list[_Entry], int]:
        """Returns the entries to draw, and the largest type size at which all fit; or one page."""
        width, height = self.area.width(), self.area.height() + 1
        for size in _FONT_SIZES if self.is_beside else _FONT_SIZES[1:]:
            if _bottom(entries := self._place_entries(canvas, groups, size, width)) <= height:
                return entries, size
        size, row = _FONT_SIZES[1], ROW_HEIGHT * canvas.scale
        if self.is_beside:
            pager = QRectF(0, height - row, width, row)
            height = pager.top()
        else:
            pager = QRectF(0, 0, _PAGER_WIDTH * canvas.scale, height)
            pager.moveRight(width)
            width = pager.left()
        # What an overlay says matters more than the rows that are always there.
        pages = _pages(self._place_entries(canvas, groups[1:] + groups[:1], size, width), height)
        self.page %= len(pages)
        text = f"more ›\n{self.page + 1} of {len(pages)}" if canvas.on_screen else "…"
        text = text.replace("\n", "  ") if self.is_beside else text
        return [*pages[self.page], _Entry(NEXT_PAGE, text, pager)], size

    def _row_spacing(self, canvas: Canvas, line: float) -> float:
        """Returns the distance between two rows, one above the other."""
        return line * 1.45 if self.is_beside else ROW_HEIGHT * canvas.scale

    def _place_entries(
        self, canvas: Canvas, groups: Groups, size: int, width: float
    ) -> list[_Entry]:
        """Returns every row, placed as words are in a paragraph of this width."""
        fonts = {bold: canvas.use_font(size, bold) for bold in (False, True)}
        line = fonts[False].height()
        pitch, entries = self._row_spacing(canvas, line), list[_Entry]()
        x = y = 0.0
        for group in groups:
            if self.is_beside and entries:
                x, y = 0.0, _bottom(entries) + 0.5 * pitch
            for row in group:
                metrics, indent = fonts[row.is_heading], _indent(canvas, row)
                lines = _wrapped(metrics, row.text, width - indent - 2, self.is_beside)
                wide = indent + metrics.horizontalAdvance(lines[0]) + 2
                if len(lines) > 1 or (self.is_beside and len(group) <= _LONG_GROUP):
                    wide = width
                if x and x + wide > width:
                    x, y = 0.0, _bottom(entries)
                box = QRectF(x, y, wide, pitch + (len(lines) - 1) * line)
                entries.append(_Entry(row, "\n".join(lines), box))
                x += wide + _GAP * canvas.scale
        return entries


def rows_for_export(groups: Groups, display: Display) -> Groups:
    """Returns the rows without those for the mouse, or for what is hidden."""
    kept = ([k for k in group if not k.is_hint and display.shows(k.part)] for group in groups)
    return [group for group in kept if group]


def _indent(canvas: Canvas, row: LegendRow) -> float:
    return canvas.scale * (_SYMBOL_WIDTH if row.draw else 2)


def _bottom(entries: list[_Entry]) -> float:
    return entries[-1].box.bottom() if entries else 0.0


def _pages(entries: list[_Entry], height: float) -> list[list[_Entry]]:
    pages: list[list[_Entry]] = [[]]
    top = 0.0
    for entry in entries:
        if entry.box.bottom() > top + height and entry.box.top() > top:
            pages.append([])
            top = entry.box.top()
        pages[-1].append(replace(entry, box=entry.box.translated(0, -top)))
    return pages


def _wrapped(metrics: QFontMetricsF, text: str, width: float, beside: bool) -> list[str]:
    """Returns the lines that a row's text takes. Only a text that overflows them is cut short."""
    lines: list[str] = []
    for phrase in re.split(r"(?<=[,:;]) ", " ".join(text.split())):
        # A phrase is kept whole where it can be, so that a number stays beside what it counts.
        for part in [phrase] if metrics.horizontalAdvance(phrase) <= width else phrase.split():
            if lines and metrics.horizontalAdvance(longer := f"{lines[-1]} {part}") <= width:
                lines[-1] = longer
            else:
                lines.append(part)
    last = (_MOST_WRAPPED if beside else MOST_ROWS_ABOVE) - 1
    if len(lines) > last:
        lines[last:] = [" ".join(lines[last:])]
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width + 1) for line in lines]
