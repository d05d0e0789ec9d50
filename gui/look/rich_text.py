r"""Lays out Markdown with mathematics in it, for any painter: the screen, a slide or a page.

`solver/text/markup.py` parses the Markdown. In a displayed formula, \\ begins a new row.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPaintEngine,
    QPainter,
    QPen,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from marginlab.solver import InputError
from marginlab.solver.text.lesson_latex import formula_to_latex, split_formula_rows
from marginlab.solver.text.markup import Span, strip_markup, text_blocks

from .fonts import resolved_font
from .typeset import EM, MATH_SCALE, Formula, check_formula, typeset

_PLACEHOLDER = "\xa0"  # a no-break space, which stands in for an inline formula
_UNLIMITED_WIDTH = 1e6  # pixels
# In ems:
_ROW_INDENT, _LIST_INDENT, _BETWEEN_BLOCKS, _BETWEEN_COLUMNS = 1.2, 1.4, 0.35, 0.9
_MAX_IMAGE_HEIGHT = 14


@lru_cache(maxsize=16)
def _image_from_png(png: bytes) -> QImage:
    return QImage.fromData(png)


class RichText:
    """Laid-out Markdown. A formula that cannot be drawn is shown as typed, and is in `faults`."""

    def __init__(
        self,
        text: str,
        size: float,
        colour: str,
        colours: Mapping[str, str] | None = None,
        images: Mapping[str, bytes] | None = None,
    ) -> None:
        """`size` is in pixels. `colours` and the PNG `images` are by their names in the text."""
        self.text, self.size, self.colour = text, size, colour
        self._colours, self._images = colours or {}, images or {}
        self._reset_layout(-1)

    def _reset_layout(self, width: float) -> None:
        self.faults: list[str] = []
        self.smallest_font_size = self.size
        """The smallest font size in it, after any formula was shrunk to fit."""
        self.used_width = 0.0
        """The width of its widest line."""
        self._width, self._height = width, 0.0
        self._layouts: list[QTextLayout] = []
        self._formulas: list[tuple[Formula, QPointF]] = []
        self._placed_images: list[tuple[QImage, QRectF]] = []
        self._table_lines: list[QLineF] = []

    @property
    def plain_text(self) -> str:
        return strip_markup(self.text)

    def height(self, width: float) -> float:
        """Lay the text out at this width, ready for `paint`, and return its height."""
        if width != self._width:
            self._reset_layout(width)
            for block in text_blocks(self.text):
                if self._height:
                    self._height += _BETWEEN_BLOCKS * self.size / (2 if block.bullet else 1)
                indent, top = _LIST_INDENT * self.size, self._height
                left = min(block.depth * indent, width / 2)
                if block.bullet:
                    self._add_paragraph([Span(block.bullet)], left - indent, width)
                    self._height = top
                if block.is_table:
                    self._add_table(block.rows, left, width - left)
                else:
                    self._add_cell(block.rows[0][0], left, width - left)
        return self._height

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        self.height(rect.width())
        painter.save()
        painter.translate(rect.topLeft())
        hints = QPainter.RenderHint
        painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
        painter.setPen(QPen(QColor(self.colour), self.size / 20))
        painter.drawLines(self._table_lines)
        for layout in self._layouts:
            layout.draw(painter, QPointF())
        for formula, at in self._formulas:
            formula.paint(painter, at)
        for image, box in self._placed_images:
            if painter.paintEngine().type() == QPaintEngine.Type.Raster:  # it would skip pixels
                pixels = painter.deviceTransform().mapRect(box).size().toSize()
                image = image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
            painter.drawImage(box, image)
        painter.restore()

    def _add_table(self, rows: list[list[list[Span]]], left: float, room: float) -> None:
        """Add a table, with a rule above it, one under its heading and one below it."""
        gap, padding = _BETWEEN_COLUMNS * self.size, self.size / 6
        wanted = [max(map(self._natural_width, column)) + 3 for column in zip(*rows, strict=True)]
        widths = _column_widths(wanted, max(room - gap * (len(wanted) - 1), len(wanted)))
        *lefts, end = accumulate((width + gap for width in widths), initial=left)
        rules = [self._height]
        for row in rows:
            top = bottom = self._height + padding
            for cell, cell_left, width in zip(row, lefts, widths, strict=True):
                self._height = top
                self._add_cell(cell, cell_left, width)
                bottom = max(bottom, self._height)
            self._height = bottom + padding
            rules[2:] = [self._height]
        self._table_lines += [QLineF(left, y, end - gap, y) for y in rules]

    def _natural_width(self, cell: list[Span]) -> float:
        trial = RichText("", self.size, self.colour, self._colours, self._images)
        trial._add_cell(cell, 0, _UNLIMITED_WIDTH)
        return trial.used_width

    def _add_cell(self, cell: list[Span], left: float, room: float) -> None:
        """Add a paragraph or a cell. A displayed formula or an image has lines of its own."""
        run: list[Span] = []
        for span in cell:
            rows = self._display_rows(span, room) if span.kind == "display" else []
            if rows or span.kind == "image":
                self._add_paragraph(run, left, room)
                run = []
            if rows:
                self._add_display_rows(rows, left)
            elif span.kind == "image":
                self._add_image(span.text, left, room)
            else:
                run.append(span)
        self._add_paragraph(run, left, room)

    def _add_image(self, name: str, left: float, room: float) -> None:
        if (image := _image_from_png(self._images.get(name, b""))).isNull():
            self.faults.append(f"The lesson holds no image “{name}” that can be read.")
            return
        natural = image.size().toSizeF() * self.size / EM
        width, height = min(room, natural.width()), _MAX_IMAGE_HEIGHT * self.size
        size = natural.scaled(width, height, Qt.AspectRatioMode.KeepAspectRatio)
        self._placed_images.append((image, QRectF(QPointF(left, self._height), size)))
        self._height += size.height()
        self.used_width = max(self.used_width, left + size.width())

    def _try_typeset(self, source: str, span: Span, room: float) -> Formula | None:
        colour = self._colours.get(span.colour, self.colour)
        try:
            check_formula(latex := formula_to_latex(source, self._colours))
            drawn = typeset(latex, colour, span.kind == "inline")
        except InputError as reason:
            if (fault := f"“{span.text.strip()}”: {reason}") not in self.faults:
                self.faults.append(fault)
            return None
        formula = drawn.scaled(MATH_SCALE * self.size / EM).shrunk_to_width(max(room, 1))
        self.smallest_font_size = min(self.smallest_font_size, formula.size)
        return formula

    def _display_rows(self, span: Span, room: float) -> list[Formula]:
        """Returns a displayed formula's rows, or none if any of them cannot be drawn."""
        first, *later = split_formula_rows(span.text)
        rows = [self._try_typeset(first, span, room)]
        # After {}, a sign that begins a later row is spaced as a sum's.
        room -= _ROW_INDENT * self.size
        rows += [self._try_typeset("{}" + row, span, room) for row in later]
        return [row for row in rows if row] if all(rows) else []

    def _add_display_rows(self, rows: list[Formula], left: float) -> None:
        for place, row in enumerate(rows):
            above, below = max(-row.box.top(), 0.9 * self.size), row.box.bottom()
            baseline = self._height + above + 0.1 * self.size
            start = left + _ROW_INDENT * self.size if place else left
            self._formulas.append((row, QPointF(start, baseline)))
            self._height = baseline + max(below, 0.3 * self.size) + 0.1 * self.size
            self.used_width = max(self.used_width, start + row.box.width())

    def _add_paragraph(self, run: list[Span], left: float, room: float) -> None:
        if not any(span.text.strip() for span in run):
            return
        font = resolved_font(max(1, round(self.size)))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # it may be magnified
        text, formats, formulas = "", [], {}
        for part, style, formula in self._formatted_runs(run, font, room):
            formats.append(entry := QTextLayout.FormatRange())
            entry.start, entry.length = _utf16_length(text), _utf16_length(part)
            entry.format = style
            if formula:
                formulas[entry.start] = formula
            text += part
        layout = QTextLayout(text.rstrip("\u2028"), font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout.setTextOption(option)
        layout.setFormats(formats)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        lines = []
        while (line := layout.createLine()).isValid():
            line.setLineWidth(room)
            start = line.textStart()
            own = {at: f for at, f in formulas.items() if start <= at < start + line.textLength()}
            above = max([0.97 * self.size, *(-f.box.top() for f in own.values())])
            below = max([0.31 * self.size, *(f.box.bottom() for f in own.values())])
            line.setPosition(QPointF(left, self._height + above - line.ascent()))
            lines.append((line, own, self._height + above))
            self._height += above + below
        layout.endLayout()
        for line, own, baseline in lines:
            self.used_width = max(self.used_width, left + line.naturalTextWidth())
            for at, formula in own.items():
                x = min(line.cursorToX(end)[0] for end in (at, at + 1))  # type: ignore[index]
                self._formulas.append((formula, QPointF(x, baseline)))
        self._layouts.append(layout)

    def _formatted_runs(
        self, run: list[Span], font: QFont, room: float
    ) -> Iterator[tuple[str, QTextCharFormat, Formula | None]]:
        """Yields each span's text and format. A formula's text is a space as wide as it is."""
        for place, span in enumerate(run):
            style, text = QTextCharFormat(), span.text
            style.setForeground(QColor(self._colours.get(span.colour, self.colour)))
            if span.kind == "inline" and (formula := self._try_typeset(text, span, room - 2)):
                extra = formula.box.width() - QFontMetricsF(font).horizontalAdvance(_PLACEHOLDER)
                style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
                style.setFontLetterSpacing(extra)
                yield _PLACEHOLDER, style, formula
            else:
                style.setFontItalic(span.italic)
                if span.bold:
                    style.setFontWeight(QFont.Weight.Bold)
                text = text if place else text.lstrip()
                yield _with_no_break_spaces(text).replace("\n", "\u2028"), style, None


def _column_widths(wanted: list[float], room: float) -> list[float]:
    """Returns the columns' widths. Narrow ones get what they want, and the rest share alike."""
    widths = list(wanted)
    for done, column in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[column] = min(wanted[column], room / (len(wanted) - done))
        room -= widths[column]
    return widths


def _utf16_length(text: str) -> int:
    """Returns the length in UTF-16 units, as Qt counts it."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _with_no_break_spaces(text: str) -> str:
    """Returns the text with no-break spaces in “w = 0”, “(1, −1)” and “point 3”."""
    inside = (
        r"(?<=[=<>≤≥+−]) | (?=[=<>≤≥+−] |[+−]\d)|(?<=\d,) (?=[−\d][^ ()]*[,)])"
        r"|(?<=[Pp]oint) (?=\d)"
    )
    return re.sub(inside, "\xa0", text)
