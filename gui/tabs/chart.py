"""A small pyqtgraph chart, with a cursor that the mouse and the arrow keys can move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem

from marginlab.gui.drawing.canvas import NO_BRUSH, NO_PEN, SOLID, Canvas, Colour
from marginlab.gui.drawing.label_placement import paint_tags
from marginlab.gui.look.theme import faded
from marginlab.gui.plot.axes import AxesView, AxisLabels
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.numbers import show, superscript
from marginlab.solver.scene.display import ViewRange

from .pictures import Drag, StudyPicture

_ALIGN, _CACHE = Qt.AlignmentFlag, QGraphicsItem.CacheMode
_LINE_HEIGHT, _SAMPLE_WIDTH = 20, 32  # pixels: of the heading, and of a curve's legend sample


@dataclass(frozen=True)
class Axis:
    """The title, range and scale of one of a chart's axes."""

    title: str
    low: float
    high: float
    log: bool = False
    integer: bool = False
    """Whether ticks fall only on whole numbers."""

    @classmethod
    def fitting(cls, title: str, values: ArrayLike, log: bool = False) -> "Axis":
        """An axis that holds the finite values with a little room, and 0 too unless it is `log`."""
        seen = np.ravel(values)
        seen = seen[np.isfinite(seen) & (seen > 0 if log else True)]
        if log:
            low, high = (seen.min(), seen.max()) if len(seen) else (1, 1)
            return cls(title, low / 2, high * 2, log=True)
        low, high = seen.min(initial=0), seen.max(initial=0)
        high = high if high > low else 1
        room = 0.06 * (high - low)
        return cls(title, low - room, high + room)

    def fraction_of(self, values: ArrayLike) -> Floats:
        """Each value's position: 0 at `low` and 1 at `high`. It is clipped far outside those."""
        with np.errstate(divide="ignore"):
            low, high, at = map(np.log10 if self.log else np.asarray, (self.low, self.high, values))
        shares: Floats = np.clip((at - low) / (high - low), -5.0, 6.0)
        return shares

    def value_at(self, share: float) -> float:
        if self.log:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + share * (self.high - self.low)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        """About `most` round values, each with its text."""
        low, high = map(math.log10 if self.log else float, (self.low, self.high))
        least = max((high - low) / max(most, 2.5), 1 if self.log or self.integer else 0)
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(decade * k for k in (1, 2, 5, 10) if decade * k >= least)
        marks = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
        if self.log:
            return [(10.0**k, _power_of_ten(round(k))) for k in marks]
        return [(mark, show(mark, digits=3)) for mark in marks]


def _power_of_ten(k: int) -> str:
    return show(10.0**k) if abs(k) < 3 else "10" + superscript(k)


@dataclass(frozen=True, eq=False)
class Curve:
    """A line in a chart. NaN breaks it, so that many lines can be one. Width 1 draws quickest."""

    x: ArrayLike
    y: ArrayLike
    colour: Colour
    label: str = ""
    width: float = 2
    style: Qt.PenStyle = SOLID
    dots: bool = False
    filled: bool = False
    """Whether it is closed, and shaded within."""


@dataclass(frozen=True)
class Cursor:
    """A chart's marker: a vertical line at x or, if y is given, a ring at (x, y). An x beyond the
    axis is drawn at the axis's end, with an arrow."""

    x: float
    y: float | None = None
    text: str = ""


class Chart(StudyPicture, AxesView):
    """Draws curves against two axes. Its box runs from 0 to 1 both ways, because Qt cannot invert
    the transform of a range like 10²⁰."""

    dragged = Signal(object)
    """The pixel under the mouse, for the press and every move after it."""
    stepped = Signal(int)
    """−1 for ← and +1 for →, or ten times that with Shift."""
    shift_step = 10

    def __init__(
        self, document: Document, name: str, tip: str, lines: float, stretch: int = 0
    ) -> None:
        super().__init__(document, name, tip, lines, stretch, ViewRange(0, 1, 0, 1, False))
        self.x_axis = self.y_axis = Axis("", 0, 1)
        self.curves: Sequence[Curve] = ()
        self.shown_cursor: Cursor | None = None
        self.highlights: Sequence[Curve] = ()
        self.add_drawing(self._paint_grid, self.box).setZValue(-1)
        self._curves_item = self.add_drawing(lambda on: self._paint(on, self.curves), self.box)
        self._curves_item.setCacheMode(_CACHE.DeviceCoordinateCache)
        self.add_drawing(lambda on: self._paint(on, self.highlights), self.box)
        self.add_drawing(self._paint_cursor, self.box)
        self.add_drawing(self._paint_heading)
        self.lay_out()

    def show_curves(self, x_axis: Axis, y_axis: Axis, curves: Sequence[Curve]) -> None:
        self.x_axis, self.y_axis, self.curves = x_axis, y_axis, curves
        self.lay_out()

    def show_cursor(self, cursor: Cursor | None, highlights: Sequence[Curve] = ()) -> None:
        """Show the cursor and the highlighted curves, over a cached picture of the others."""
        self.shown_cursor, self.highlights = cursor, highlights
        self.setAccessibleDescription(cursor.text if cursor else "")
        self.redraw()

    def export(self, painter: QPainter) -> None:
        """Paint the chart without its cached picture, so that the curves stay sharp in a file."""
        self._curves_item.setCacheMode(_CACHE.NoCache)
        super().export(painter)
        self._curves_item.setCacheMode(_CACHE.DeviceCoordinateCache)

    def _paint(self, canvas: Canvas, curves: Sequence[Curve]) -> None:
        painter, radius = canvas.painter, 3 * canvas.scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in curves:
            pixels = self.to_pixels(curve.x, curve.y).reshape(-1, 2)
            if not len(known := pixels[np.isfinite(pixels).all(axis=1)]):
                continue
            hairline = canvas.on_screen and curve.width <= 1
            painter.setPen(canvas.pen(curve.colour, 0 if hairline else curve.width, curve.style))
            painter.setBrush(faded(QColor(curve.colour).name(), 0.25) if curve.filled else NO_BRUSH)
            painter.drawPath(pg.arrayToQPath(*pixels.T, connect="finite"))
            painter.setPen(NO_PEN)
            painter.setBrush(QColor(curve.colour))
            for x, y in known.tolist() if curve.dots else ():
                painter.drawEllipse(QPointF(x, y), radius, radius)

    def to_fractions(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """The points in the chart's box, which runs from 0 to 1 on both axes."""
        fractions = self.x_axis.fraction_of(x), self.y_axis.fraction_of(y)
        return np.stack(np.broadcast_arrays(*fractions), axis=-1)

    def to_pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return self.mapping().to_pixels(self.to_fractions(x, y))

    def nearest_index(self, pixel: Floats, x: ArrayLike, y: ArrayLike) -> int:
        """Which of these points is drawn nearest to the pixel."""
        return int(np.hypot(*(self.to_pixels(x, y) - pixel).T).argmin())

    def x_at(self, pixel: Floats) -> float:
        """The value along the lower axis, kept within it."""
        share = self.mapping().to_plane(pixel)[0]
        return self.x_axis.value_at(float(np.clip(share, 0, 1)))

    def margins(self) -> QMarginsF:
        line, bottom = (round(n * self.theme.scale) for n in (_LINE_HEIGHT, 18))
        left = round(44 * max(self.theme.scale, self.wanted_scale))  # so that stacked charts align
        top = line * (1 + max((row for _, row, _ in self._legend()), default=0))
        return QMarginsF(left, top, 8, 2 * bottom if self.x_axis.title else bottom)

    def lay_out(self) -> None:
        super().lay_out()
        self._curves_item.update()
        size = self.mapping().rect.size() / self.theme.scale
        self._ticks = [
            {float(axis.fraction_of(at)): text for at, text in axis.ticks(most)}
            for axis, most in ((self.x_axis, size.width() / 44), (self.y_axis, size.height() / 20))
        ]

    def axis_labels(self, canvas: Canvas, axis: int) -> AxisLabels:
        return AxisLabels(self._ticks[axis], "" if axis else self.x_axis.title)

    def _paint_grid(self, canvas: Canvas) -> None:
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        r, theme = canvas.viewport.rect, canvas.theme
        canvas.painter.fillRect(r, theme.paper)
        canvas.painter.setPen(theme.tint(theme.ink, 0.1))
        for share in self._ticks[0]:
            x = r.left() + share * r.width()
            canvas.painter.drawLine(QLineF(x, r.top(), x, r.bottom()))
        for share in self._ticks[1]:
            y = r.bottom() - share * r.height()
            canvas.painter.drawLine(QLineF(r.left(), y, r.right(), y))

    def _legend(self) -> list[tuple[Curve, int, float]]:
        """Each labelled curve, with its line of the heading and the x at which its sample starts.
        The labels follow the upright axis's title, and wrap."""
        font, s = QFont(self.font().family()), self.theme.scale
        font.setPixelSize(round(13 * s))
        advance = QFontMetricsF(font).horizontalAdvance
        entries, line, x = [], 0, 2 + advance(self.y_axis.title) + 8 * s
        for curve in (curve for curve in self.curves if curve.label):
            width = _SAMPLE_WIDTH * s + advance(curve.label)
            if x + width > self.full_rect.width():
                line, x = line + 1, 0
            entries.append((curve, line, x))
            x += width + 2 * s
        return entries

    def _paint_heading(self, canvas: Canvas) -> None:
        ink, s = canvas.theme.ink, canvas.scale
        canvas.use_font(13)
        canvas.text(QRectF(2, 0, 0, _LINE_HEIGHT * s), self.y_axis.title, ink, _ALIGN.AlignVCenter)
        for curve, line, x in self._legend():
            box = QRectF(x + _SAMPLE_WIDTH * s, line * _LINE_HEIGHT * s, 0, _LINE_HEIGHT * s)
            canvas.text(box, curve.label, ink, _ALIGN.AlignVCenter)
            canvas.painter.setPen(canvas.pen(curve.colour, 2, curve.style))
            y = box.center().y()
            canvas.painter.drawLine(QLineF(x + 8 * s, y, x + 28 * s, y))

    def _paint_cursor(self, canvas: Canvas) -> None:
        if (cursor := self.shown_cursor) is None:
            return
        accent = canvas.theme.accent
        x = float(np.clip(self.x_axis.fraction_of(cursor.x), 0.003, 0.997))
        y = 0.99 if cursor.y is None else float(np.clip(self.y_axis.fraction_of(cursor.y), 0, 1))
        if cursor.y is None:
            canvas.curve(np.array([[x, 0], [x, 1]]), canvas.pen(accent, 2))
        else:
            canvas.circles((x, y), 6, canvas.pen(accent, 2.5))
        before = "← " if cursor.x < self.x_axis.low else ""
        text = before + cursor.text + (" →" if cursor.x > self.x_axis.high else "")
        if cursor.text:
            dots = [self.to_pixels(each.x, each.y) for each in self.curves if each.dots]
            canvas.tag((x, y), text, accent, 13, 9)
            paint_tags(canvas, np.vstack([np.empty((0, 2)), *dots]), 4 * canvas.scale)

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> Drag | None:
        drag = Drag(self, pixel, self.dragged.emit)
        drag.move(pixel)
        return drag

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().keyPressEvent(event)
        else:
            event.ignore()  # ↑ and ↓ scroll the view

    def arrow_step(self, by: Rows) -> None:
        self.stepped.emit(int(by[0]))
