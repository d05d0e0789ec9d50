"""A small line chart with a cursor that the mouse and the arrow keys can move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.functions import arrayToQPath
from PySide6.QtCore import QEvent, QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPixmap

from marginlab.gui.plot.canvas import NO_BRUSH, SOLID, Canvas, Colour
from marginlab.gui.plot.pointing import pixel_of
from marginlab.gui.plot.viewport import Viewport
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show, superscript
from marginlab.solver.scene.scene import View

from .drawing import Drawing

_ALIGN = Qt.AlignmentFlag


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    """Whether ticks fall only on whole numbers."""

    @classmethod
    def around(cls, title: str, values: ArrayLike, log: bool = False) -> "Axis":
        """One that holds the finite values with a little room, and 0 too unless it is `log`."""
        seen = np.ravel(values)
        seen = seen[np.isfinite(seen) & (seen > 0 if log else True)]
        if log:
            low, high = (seen.min(), seen.max()) if len(seen) else (1, 1)
            return cls(title, low / 2, high * 2, log=True)
        low, high = seen.min(initial=0), seen.max(initial=0)
        high = high if high > low else 1
        room = 0.06 * (high - low)
        return cls(title, low - room, high + room)

    def share(self, values: ArrayLike) -> Floats:
        """0 at `low` and 1 at `high`. What lies far outside is drawn in, to keep pixels small."""
        with np.errstate(divide="ignore"):
            low, high, at = map(np.log10 if self.log else np.asarray, (self.low, self.high, values))
        shares: Floats = np.clip((at - low) / (high - low), -5.0, 6.0)
        return shares

    def value(self, share: float) -> float:
        if self.log:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + share * (self.high - self.low)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        low, high = map(math.log10 if self.log else float, (self.low, self.high))
        least = max((high - low) / max(most, 2.5), self.log or self.whole)
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(decade * k for k in (1, 2, 5, 10) if decade * k >= least)
        marks = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
        if self.log:
            return [(10.0**k, _power(round(k))) for k in marks]
        return [(mark, show(mark, digits=3)) for mark in marks]


def _power(k: int) -> str:
    return show(10.0**k) if abs(k) < 3 else "10" + superscript(k)


@dataclass(frozen=True, eq=False)
class Curve:
    """NaN breaks it, so that many lines can be one curve. Width 1 is by far the quickest."""

    x: ArrayLike
    y: ArrayLike
    colour: Colour
    label: str = ""
    width: float = 2
    style: Qt.PenStyle = SOLID
    dots: bool = False


@dataclass(frozen=True)
class Cursor:
    """An upright line at x, or with y a ring. Off the axis, it waits at the end with an arrow."""

    x: float
    y: float | None = None
    text: str = ""


class Chart(Drawing):
    pressed = Signal()
    """A drag, or a run of one held key, begins."""
    dragged = Signal(object)
    """The pixel under the mouse, for the press and every move after it."""
    cancelled = Signal()
    """Esc ended the drag."""
    hovered = Signal(object)
    """The pixel under the mouse while no button is down, or None when it leaves."""
    stepped = Signal(int, bool)
    """−1 or +1 for an arrow key, and whether Shift is down."""

    def __init__(
        self, document: Document, name: str, tip: str, lines: float, stretch: int = 0
    ) -> None:
        super().__init__(document, name, tip, lines, stretch)
        self._held = False
        self.across = self.up = Axis("", 0, 1)
        self.curves: Sequence[Curve] = ()
        self.marker: Cursor | None = None
        self.highlights: Sequence[Curve] = ()
        self._picture = QPixmap()

    def show_curves(self, across: Axis, up: Axis, curves: Sequence[Curve]) -> None:
        self.across, self.up, self.curves = across, up, curves
        self._picture = QPixmap()
        self.update()

    def show_cursor(self, cursor: Cursor | None, highlights: Sequence[Curve] = ()) -> None:
        """These are drawn over a kept picture of the rest, so moving them is cheap."""
        self.marker, self.highlights = cursor, highlights
        self.setAccessibleDescription(cursor.text if cursor else "")
        self.update()

    def to_pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        shares = np.broadcast_arrays(self.across.share(x), self.up.share(y))
        return self.mapping().to_pixels(np.stack(shares, axis=-1))

    def x_at(self, pixel: Floats) -> float:
        """The value along the lower axis, kept within it."""
        share = self.mapping().to_plane(pixel)[0]
        return self.across.value(float(np.clip(share, 0, 1)))

    def mapping(self) -> Viewport:
        s = self.document.appearance.theme.scale
        area = QRectF(self.rect()).adjusted(
            44 * s, 20 * s, -8, -(34 if self.across.title else 18) * s
        )
        return Viewport(View(0.0, 1.0, 0.0, 1.0, equal_aspect=False), area)

    def draw(self, canvas: Canvas) -> None:
        ratio = self.devicePixelRatioF()
        if self._picture.size() != self.size() * ratio:
            self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(self.palette().window().color())
            with QPainter(self._picture) as painter:
                kept = Canvas(painter, canvas.viewport, canvas.theme)
                self._paint_axes(kept)
                self._paint_curves(kept, self.curves)
        canvas.painter.drawPixmap(0, 0, self._picture)
        self.draw_focus(canvas)
        self._paint_curves(canvas, self.highlights)
        if self.marker:
            self._paint_cursor(canvas, self.marker)

    def _paint_axes(self, canvas: Canvas) -> None:
        painter, theme, r, s = canvas.painter, canvas.theme, canvas.viewport.rect, canvas.scale
        painter.fillRect(r, theme.paper)
        advance = canvas.use_font(12).horizontalAdvance
        for value, text in self.across.ticks(r.width() / (44 * s)):
            x = self.to_pixels(value, self.up.low)[0]
            painter.setPen(theme.tint(theme.ink, 0.1))
            painter.drawLine(QLineF(x, r.top(), x, r.bottom()))
            x = min(x, self.width() - advance(text) / 2)
            canvas.text(QRectF(x, r.bottom(), 0, 18 * s), text, theme.muted, _ALIGN.AlignCenter)
        for value, text in self.up.ticks(r.height() / (20 * s)):
            y = self.to_pixels(self.across.low, value)[1]
            painter.setPen(theme.tint(theme.ink, 0.1))
            painter.drawLine(QLineF(r.left(), y, r.right(), y))
            align = _ALIGN.AlignRight | _ALIGN.AlignVCenter
            y = max(y, r.top() + 4 * s)  # clear of the title
            canvas.text(QRectF(0, y, r.left() - 4, 0), text, theme.muted, align)
        painter.setPen(theme.tint(theme.ink, 0.35))
        painter.drawRect(r)

        metrics = canvas.use_font(13)
        below = QRectF(r.left(), r.bottom() + 17 * s, r.width(), 17 * s)
        canvas.text(below, self.across.title, theme.ink, _ALIGN.AlignCenter)
        above = QRectF(2, 0, r.right() - 2, r.top())
        canvas.text(above, self.up.title, theme.ink, _ALIGN.AlignVCenter)
        for curve in reversed([curve for curve in self.curves if curve.label]):
            canvas.text(above, curve.label, theme.ink, _ALIGN.AlignRight | _ALIGN.AlignVCenter)
            above.setRight(above.right() - metrics.horizontalAdvance(curve.label) - 32 * s)
            x, y = above.right(), above.center().y()
            painter.setPen(canvas.pen(curve.colour, 2, curve.style))
            painter.drawLine(QLineF(x + 8 * s, y, x + 28 * s, y))

    def _paint_curves(self, canvas: Canvas, curves: Sequence[Curve]) -> None:
        painter = canvas.painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(canvas.viewport.rect.toRect())
        for curve in curves:
            pixels = self.to_pixels(curve.x, curve.y).reshape(-1, 2)
            pen = canvas.pen(curve.colour, curve.width, curve.style)
            if curve.width <= 1:
                pen.setWidth(0)
            painter.setPen(pen)
            painter.setBrush(NO_BRUSH)
            painter.drawPath(arrayToQPath(*pixels.T, connect="finite"))
            if curve.dots:
                canvas.rings(
                    canvas.viewport.to_plane(pixels), 2.5, canvas.pen(curve.colour, 1), curve.colour
                )

    def _paint_cursor(self, canvas: Canvas, cursor: Cursor) -> None:
        accent = canvas.theme.accent
        x = float(np.clip(self.across.share(cursor.x), 0.003, 0.997))
        y = 0.99 if cursor.y is None else float(np.clip(self.up.share(cursor.y), 0, 1))
        if cursor.y is None:
            canvas.curves([np.array([[x, 0], [x, 1]])], canvas.pen(accent, 2))
        else:
            canvas.rings((x, y), 6, canvas.pen(accent, 2.5))
        if cursor.text:
            shift = (-6 if x > 0.55 else 6, 1 if cursor.y is None else -8)
            before = "← " if cursor.x < self.across.low else ""
            after = " →" if cursor.x > self.across.high else ""
            canvas.label((x, y), before + cursor.text + after, accent, shift)

    @property
    def dragging(self) -> bool:
        return self._held

    def cancel_drag(self) -> None:
        self._held = False
        self.cancelled.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = True
            self.pressed.emit()
            self.dragged.emit(pixel_of(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._held &= bool(event.buttons() & Qt.MouseButton.LeftButton)
        (self.dragged if self._held else self.hovered).emit(pixel_of(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = False

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            event.ignore()
            return
        if not event.isAutoRepeat():
            self.pressed.emit()
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.stepped.emit(1 if event.key() == Qt.Key.Key_Right else -1, shift)
