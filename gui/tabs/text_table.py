"""`TextTable`: the read-only table widget in which the study pages list numbers, such as each α. A
row can stand for some data points, and a click on it then selects them on the plot."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, zip_longest

import numpy as np
from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSizePolicy

from marginlab.gui.look.widgets import with_tip
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Rows

_ALIGN = Qt.AlignmentFlag
_MIN_FONT_SCALE = 0.8  # type shrinks to this share of its size, and then the sheet scrolls sideways
_PADDING = 8
_LONGEST_NAME = 16
_BRACKET_GAP = 8  # pixels that keep a matrix clear of the one before it


@dataclass(frozen=True)
class TextLine:
    """One row of a `TextTable`."""

    cells: Sequence[str]
    """Plain text. The first is aligned left and the others right. A single cell spans the table."""
    points: tuple[int, ...] = ()
    bold: bool = False
    """Whether it is bold, with a coloured bar beside it."""
    is_mistake: bool = False
    """Whether a bold line is marked as wrong."""
    is_heading: bool = False
    action: Callable[[], object] | None = None
    """What a click on it does, besides selecting its points."""


def heading(*cells: str) -> TextLine:
    return TextLine(cells, is_heading=True)


def comparison_lines(
    columns: Mapping[str, Mapping[str, str]],
    corner: str = "",
    missing: str = "",
    bold: Collection[str] = (),
    points: Mapping[str, tuple[int, ...]] | None = None,
) -> list[TextLine]:
    """The lines of a side-by-side table, whose cells are `columns[column name][line name]`.
    `corner` is the top left cell, `missing` fills gaps, and `bold` and `points` use line names."""
    lines = [heading(corner, *columns)]
    for name in dict.fromkeys(chain(*columns.values())):
        cells = [each.get(name, missing) for each in columns.values()]
        if any(cells):
            lines.append(TextLine([name, *cells], (points or {}).get(name, ()), name in bold))
    return lines


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


def short_name(name: str) -> str:
    """A class's name, with its middle left out if it is long."""
    return name if len(name) <= _LONGEST_NAME else f"{name[:7]}…{name[8 - _LONGEST_NAME :]}"


def rows_to_list(rows: Rows, selection: Rows, most: int = 12) -> tuple[list[int], list[TextLine]]:
    """About `most` of the rows, selected ones preferred; and a line “and n more” if needed."""
    if len(rows) == most + 1:  # that line would take the room of the last row
        most += 1
    shown = rows[np.argsort(~np.isin(rows, selection), kind="stable")[:most]]
    rest = TextLine([f"and {len(rows) - most:,} more"])
    return sorted(shown.tolist()), [rest] if len(rows) > most else []


class TextTable(QAbstractScrollArea):
    """A table of `TextLine`s. It paints them itself, because labels would lay out on every drag."""

    def __init__(self, document: Document, name: str, tip: str, max_lines: int = 20) -> None:
        """With more lines than `max_lines`, it scrolls under its first."""
        super().__init__()
        self.document, self.max_lines = document, max_lines
        self.lines: Sequence[TextLine] = ()
        self.brackets: Sequence[tuple[int, int]] = ()
        """The first and last column of each matrix."""
        self._widths: list[int] = []
        self._current, self._selection = -1, document.selection
        with_tip(self, name, tip)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.horizontalScrollBar().setSingleStep(30)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMouseTracking(True)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)
        document.highlight_changed.connect(self._follow_selection)

    def show_lines(self, lines: Sequence[TextLine]) -> None:
        if len(lines) != len(self.lines):
            self._widths = []
            self.updateGeometry()
        self.lines = lines
        self.setAccessibleDescription("; ".join(" ".join(line.cells) for line in lines))
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Set the columns' widths and the scroll bars. Columns only widen, so numbers stay put."""
        font = self.font()
        font.setBold(any(line.bold for line in self.lines))
        advance = QFontMetrics(font).horizontalAdvance
        rows = [line.cells for line in self.lines if len(line.cells) > 1]
        widths = [
            max(map(advance, set(column))) + advance("0") * 3 // 2
            for column in zip_longest(*rows, fillvalue="")
        ]
        for first, _ in self.brackets:
            widths[first] += _BRACKET_GAP
        kept = [max(pair) for pair in zip_longest(widths, self._widths[: len(widths)], fillvalue=0)]
        room = self.viewport().width() - 2 * _PADDING
        self._widths = kept if sum(kept) <= room else widths
        spans = [advance(line.cells[0]) for line in self.lines if len(line.cells) == 1]
        needed = max([sum(self._widths), *spans]) * self._min_scale
        self.horizontalScrollBar().setRange(0, max(0, round(needed) - room))
        self.horizontalScrollBar().setPageStep(room)
        self.verticalScrollBar().setRange(0, len(self.lines) - self._lines_in_view)
        self.verticalScrollBar().setPageStep(self._lines_in_view - 1)
        keyed = self.horizontalScrollBar().maximum() or self._clickable_lines()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if keyed else Qt.FocusPolicy.NoFocus)
        self.viewport().update()

    @property
    def _min_scale(self) -> float:
        """The least factor by which type, and so a column, may shrink. Type has whole pixels."""
        pixels = self.fontInfo().pixelSize()
        return math.ceil(_MIN_FONT_SCALE * pixels) / pixels

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height() + 4

    @property
    def _lines_in_view(self) -> int:
        """How many lines show: up to `max_lines`, but fewer where a slide has no room for them."""
        fitting = max(2, self.height() // self.line_height)
        return min(len(self.lines), self.max_lines, fitting)

    def sizeHint(self) -> QSize:
        bar = self.horizontalScrollBar()
        below = bar.sizeHint().height() if bar.maximum() else 0
        return QSize(200, min(len(self.lines), self.max_lines) * self.line_height + below)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._widths = []
            self._fit_columns()
        elif event.type() == QEvent.Type.Leave:
            self.document.hover(None)
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, height = self.document.appearance.theme, self.line_height
        width = self.viewport().width()
        stretch = max(self._min_scale, (width - 2 * _PADDING) / max(1, sum(self._widths)))
        left = _PADDING - self.horizontalScrollBar().value()
        edges = [left + round(x * stretch) for x in accumulate(self._widths, initial=0)]
        count = self._lines_in_view
        with QPainter(self.viewport()) as painter:
            for y in range(0, count * height, height):
                number, box = self._line_at(y), QRect(0, y, width, height)
                line = self.lines[number]
                self._paint_background(painter, box, line)
                if number == self._current and self.hasFocus():
                    painter.setPen(self.palette().highlight().color())
                    painter.drawRect(box.adjusted(0, 0, -1, -1))
                painter.setPen(theme.muted if line.is_heading else theme.ink)
                self._paint_text(painter, box, line, edges, min(1, stretch))
            painter.setPen(theme.ink)
            for first, last in self.brackets:
                # Numbers are set right, so a stretched column begins with empty room.
                used = round((self._widths[first] - _BRACKET_GAP) * min(1, stretch))
                left = edges[first + 1] - used
                top, bottom = height + 2, height * count - 2  # under the heading
                for x, serif in ((left + 5, 4), (edges[last + 1] + 6, -4)):
                    painter.drawLine(x, top, x, bottom)
                    for y in (top, bottom):
                        painter.drawLine(x, y, x + serif, y)

    def _paint_background(self, painter: QPainter, box: QRect, line: TextLine) -> None:
        document, theme = self.document, self.document.appearance.theme
        colour = theme.bad if line.is_mistake else theme.good
        if line.bold:
            painter.fillRect(box, theme.tint(colour, 0.12))
        if any(point in document.selection for point in line.points):
            painter.fillRect(box, theme.tint(theme.accent, 0.3))
        elif document.hovered in line.points:
            painter.fillRect(box, theme.tint(theme.accent, 0.14))
        if line.bold:
            painter.fillRect(0, box.top(), 3, box.height(), colour)
        if line.is_heading:
            painter.fillRect(0, box.bottom(), box.width(), 1, theme.tint(theme.ink, 0.2))

    def _paint_text(
        self, painter: QPainter, box: QRect, line: TextLine, edges: list[int], size: float
    ) -> None:
        font = QFont(self.font())
        font.setBold(line.bold)
        if len(line.cells) == 1:
            edges = [edges[0], box.width() - _PADDING + self.horizontalScrollBar().maximum()]
            needed = QFontMetrics(font).horizontalAdvance(line.cells[0])
            fitting = 0.97 * (box.width() - 2 * _PADDING) / max(1, needed)
            size = min(1, max(self._min_scale, fitting))
        if size < 1:
            font.setPixelSize(max(4, int(self.fontInfo().pixelSize() * size + 0.01)))
        painter.setFont(font)
        for column, text in enumerate(line.cells):
            left, right = edges[column : column + 2]
            if right > 0 and left < box.width():
                cell = QRect(left, box.top(), right - left, box.height())
                side = _ALIGN.AlignRight if column else _ALIGN.AlignLeft
                painter.drawText(cell, side | _ALIGN.AlignVCenter | Qt.TextFlag.TextDontClip, text)

    def _points(self, number: int) -> list[int]:
        """The points of a line, without any that no longer exist."""
        points = self.lines[number].points if 0 <= number < len(self.lines) else ()
        return [point for point in points if point < len(self.document.scene.data)]

    def _line_at(self, y: float) -> int:
        place = int(y) // self.line_height
        return place and place + self.verticalScrollBar().value()  # the first line stays put

    def _bring_into_view(self, number: int) -> None:
        bar = self.verticalScrollBar()
        if number > 0:
            bar.setValue(min(max(bar.value(), number + 1 - self._lines_in_view), number - 1))

    def _follow_selection(self) -> None:
        selection = self.document.selection
        if selection is not self._selection and len(selection) == 1 and not self.hasFocus():
            about = (n for n, line in enumerate(self.lines) if selection[0] in line.points)
            self._bring_into_view(next(about, 0))
        self._selection = selection
        self.viewport().update()

    def _clickable_lines(self) -> list[int]:
        return [number for number, line in enumerate(self.lines) if line.points or line.action]

    def _choose(self, number: int) -> None:
        if number in self._clickable_lines():
            self._current, action = number, self.lines[number].action
            if points := self._points(number):
                self.document.select(points)
            self._bring_into_view(number)
            self.viewport().update()
            if action:
                action()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(self._line_at(event.position().y()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        points = self._points(self._line_at(event.position().y()))
        self.document.hover(points[0] if points else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        linked = self._clickable_lines()
        if event.key() == Qt.Key.Key_Down:
            self._choose(min((n for n in linked if n > self._current), default=-1))
        elif event.key() == Qt.Key.Key_Up:
            self._choose(max((n for n in linked if n < self._current), default=-1))
        else:
            super().keyPressEvent(event)
