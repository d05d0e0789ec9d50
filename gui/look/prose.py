r"""Wrapped text with mathematics in it, for any painter: the screen, a slide or a page.

$…$ is LaTeX within a line, and $$…$$ has lines of its own, which \\ divides. **Two stars** make
bold type. \name{…} takes the colour of that name. A backslash keeps \ $ * or { as it is.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtSvg import QSvgRenderer

from marginlab.solver import InputError
from marginlab.solver.text.markup import Piece, latex_of, pieces, plain

from .typeset import SIZE, formula_svg

_MATH = 1.16  # the formulas' font looks smaller than a screen font of the same size
_GAP = "\xa0"  # stands in for a formula, and is widened to make room for it
_MOST_NESTED = 5  # each level of brackets doubles the time to typeset
_INDENT = 1.2  # of a formula's later rows, in ems


@lru_cache(maxsize=512)
def _renderer(latex: str, colour: str, inline: bool) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(formula_svg(latex, colour, inline)))


@dataclass(frozen=True)
class _Formula:
    renderer: QSvgRenderer
    scale: float

    @property
    def box(self) -> QRectF:
        """From the start of its baseline."""
        box = self.renderer.viewBoxF()
        return QRectF(QPointF(0, box.top()) * self.scale, box.size() * self.scale)

    def within(self, width: float) -> "_Formula":
        return _Formula(self.renderer, self.scale * min(1, width / max(self.box.width(), 1)))


class Prose:
    """A formula that cannot be typeset is shown as it was typed, and is named in `faults`."""

    def __init__(
        self, text: str, size: float, colour: str, colours: Mapping[str, str] | None = None
    ) -> None:
        """`size` is in pixels."""
        self.text, self.size, self.colour, self._colours = text, size, colour, colours or {}
        self.faults: list[str] = []
        self.least_size = size
        """Of its type, after any formula was shrunk to fit."""
        self._width, self._height = -1.0, 0.0
        self._layouts: list[QTextLayout] = []
        self._placed: list[tuple[_Formula, QPointF]] = []

    @property
    def plain(self) -> str:
        return plain(self.text)

    def height(self, width: float) -> float:
        if width != self._width:
            self._width, self._height, self.least_size = width, 0, self.size
            self._layouts, self._placed, self.faults = [], [], []
            run: list[Piece] = []
            for piece in pieces(self.text):
                if piece.kind == "display" and (rows := self._rows(piece)):
                    self._lay_out_run(run)
                    self._lay_out_rows(rows)
                    run = []
                else:
                    run.append(piece)
            self._lay_out_run(run)
        return self._height

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        self.height(rect.width())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(self.colour))
        for layout in self._layouts:
            layout.draw(painter, rect.topLeft())
        for formula, at in self._placed:
            formula.renderer.render(painter, formula.box.translated(rect.topLeft() + at))
        painter.restore()

    def _formula(self, source: str, piece: Piece, room: float) -> _Formula | None:
        colour = self._colours.get(piece.colour, self.colour)
        brackets = re.findall(r"(\{|\\left\b)|\}|\\right\b", source)
        try:
            if max(accumulate(1 if b else -1 for b in brackets), default=0) > _MOST_NESTED:
                raise InputError(f"nests more than {_MOST_NESTED} brackets deep")
            try:
                drawn = _renderer(latex_of(source, self._colours), colour, piece.kind == "inline")
            except InputError:
                raise InputError("cannot be typeset") from None
        except InputError as reason:
            if (fault := f"The formula “{source}” {reason}.") not in self.faults:
                self.faults.append(fault)
            return None
        formula = _Formula(drawn, _MATH * self.size / SIZE).within(max(room, 1))
        self.least_size = min(self.least_size, formula.scale * SIZE)
        return formula

    def _rows(self, piece: Piece) -> list[_Formula]:
        sources = [piece.text] if r"\begin" in piece.text else piece.text.split(r"\\")
        rows = [
            # After {}, a sign that begins a later row is spaced as a sum's.
            self._formula("{}" + source, piece, self._width - _INDENT * self.size)
            if place
            else self._formula(source, piece, self._width)
            for place, source in enumerate(sources)
        ]
        return [row for row in rows if row] if all(rows) else []

    def _lay_out_rows(self, rows: list[_Formula]) -> None:
        for place, row in enumerate(rows):
            above, below = max(-row.box.top(), 0.9 * self.size), row.box.bottom()
            baseline = self._height + above + 0.1 * self.size
            self._placed.append((row, QPointF(_INDENT * self.size * bool(place), baseline)))
            self._height = baseline + max(below, 0.3 * self.size) + 0.1 * self.size

    def _lay_out_run(self, run: list[Piece]) -> None:
        if not any(piece.text.strip() for piece in run):
            return
        font = QFont(QFontInfo(QFont()).family())  # a real font, not Qt's alias
        font.setPixelSize(max(1, round(self.size)))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # it may be magnified
        text, formats, formulas = "", [], {}
        for part, style, formula in self._styled(run, font):
            span = QTextLayout.FormatRange()
            span.start, span.length, span.format = _length(text), _length(part), style
            formats.append(span)
            if formula:
                formulas[_length(text)] = formula
            text += part
        layout = QTextLayout(text, font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout.setTextOption(option)
        layout.setFormats(formats)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        lines = []
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._width)
            start = line.textStart()
            own = {at: f for at, f in formulas.items() if start <= at < start + line.textLength()}
            above = max([0.97 * self.size, *(-f.box.top() for f in own.values())])
            below = max([0.31 * self.size, *(f.box.bottom() for f in own.values())])
            line.setPosition(QPointF(0, self._height + above - line.ascent()))
            lines.append((line, own, self._height + above))
            self._height += above + below
        layout.endLayout()
        for line, own, baseline in lines:
            for at, formula in own.items():
                left = min(line.cursorToX(end)[0] for end in (at, at + 1))  # type: ignore[index]
                self._placed.append((formula, QPointF(left, baseline)))
        self._layouts.append(layout)

    def _styled(
        self, run: list[Piece], font: QFont
    ) -> Iterator[tuple[str, QTextCharFormat, _Formula | None]]:
        for place, piece in enumerate(run):
            style, text = QTextCharFormat(), piece.text
            style.setForeground(QColor(self._colours.get(piece.colour, self.colour)))
            if piece.kind == "inline" and (formula := self._formula(text, piece, self._width - 2)):
                room = formula.box.width() - QFontMetricsF(font).horizontalAdvance(_GAP)
                style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
                style.setFontLetterSpacing(room)
                yield _GAP, style, formula
            else:
                if piece.bold:
                    style.setFontWeight(QFont.Weight.Bold)
                text = text if place else text.lstrip()
                yield _unbroken(text).replace("\n", "\u2028"), style, None


def _length(text: str) -> int:
    """As Qt counts it."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _unbroken(text: str) -> str:
    """With no-break spaces in “w = 0”, “(1, −1)” and “point 3”."""
    inside = (
        r"(?<=[=<>≤≥+−]) | (?=[=<>≤≥+−] |[+−]\d)|(?<=\d,) (?=[−\d][^ ()]*[,)])"
        r"|(?<=[Pp]oint) (?=\d)"
    )
    return re.sub(inside, "\xa0", text)
