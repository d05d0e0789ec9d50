"""Finds room for a label: near its object, and off the points, the lines and other labels."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt

from marginlab.gui.look.theme import faded
from marginlab.solver.basics.arrays import Floats

from .canvas import Canvas

_CELL = 6  # pixels
_SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)], float)
_DIRECTIONS = _SIDES / np.hypot(*_SIDES.T)[:, None]
_FARTHER = np.array([0.0, 22, 55, 100])
"""The extra distances, in pixels, at which a label is tried."""
_ON_A_POINT, _ON_A_LINE, _EACH_PIXEL_AWAY, _EACH_LATER_CHOICE = 30.0, 0.35, 0.07, 0.012
"""What counts against a place for a label."""
_MOST_POINTS = 4000


class Clearing:
    """What a box covers is looked up in running sums, so it costs the same for any crowd."""

    def __init__(self, canvas: Canvas, points: Floats, radius: float) -> None:
        """`points` are in pixels. The lines are those that the canvas has drawn so far."""
        self._canvas, self._radius = canvas, radius
        area = canvas.viewport.rect
        self._low, self._high = np.array(area.getCoords()).reshape(2, 2)
        self._shape = ((self._high - self._low) // _CELL + 1).astype(np.intp)
        self._points = self._summed(points[:: len(points) // _MOST_POINTS + 1])
        self._lines = self._summed(_traced(canvas.drawn))

    def _cells(self, pixels: Floats) -> np.ndarray:
        return np.asarray(((pixels - self._low) / _CELL).clip(0, self._shape - 1), np.intp)

    def _summed(self, pixels: Floats) -> np.ndarray:
        taken = np.zeros(self._shape + 1, np.int32)
        x, y = self._cells(pixels[self._canvas.viewport.sees(pixels)]).T
        taken[x + 1, y + 1] = 1
        return taken.cumsum(axis=0, out=taken).cumsum(axis=1, out=taken)

    def _covered(self, sums: np.ndarray, low: Floats, high: Floats) -> np.ndarray:
        (x0, y0), (x1, y1) = self._cells(low).T, self._cells(high).T + 1
        return np.asarray(sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0])

    def take(
        self, anchors: Floats, away: float, size: QSizeF, essential: bool
    ) -> tuple[QRectF, Floats] | None:
        """Returns the best box at least `away` from one of the anchors, and that anchor.

        Earlier anchors are preferred. Returns None if every box would cover a label or a point;
        an `essential` label may cover points, where a crowd leaves it no other place.
        """
        extent = np.array([size.width(), size.height()])
        steps = _FARTHER[:, None, None] * self._canvas.scale
        offsets = (_DIRECTIONS * (away + steps) + (_SIDES - 1) * extent / 2).reshape(-1, 2)
        wanted = (anchors[:, None] + offsets).reshape(-1, 2)
        low = np.maximum(np.minimum(wanted, self._high - extent - 2), self._low + 2)
        high, order = low + extent, np.arange(len(low))
        distance = _FARTHER[order // len(_SIDES) % len(_FARTHER)] + np.abs(low - wanted).sum(axis=1)
        cost = _EACH_PIXEL_AWAY * distance + _EACH_LATER_CHOICE * order
        covered = self._covered(self._points, low - self._radius, high + self._radius)
        cost += _ON_A_POINT * covered + _ON_A_LINE * self._covered(self._lines, low, high)
        if not essential:
            cost[covered > 0] = np.inf
        if labelled := self._canvas.labelled:
            others = np.array([box.getCoords() for box in labelled])
            meets = (low[:, None] < others[:, 2:] + 2) & (high[:, None] > others[:, :2] - 2)
            cost[meets.all(axis=2).any(axis=1)] = np.inf
        if np.isinf(cost[best := int(cost.argmin())]):
            return None
        labelled.append(QRectF(*low[best].round().tolist(), *extent.tolist()))
        return labelled[-1], anchors[best // len(offsets)]


def paint_tags(canvas: Canvas, points: Floats, radius: float) -> None:
    """Paint the labels, the largest first as they matter most. One with no room is left out."""
    clearing, s = Clearing(canvas, points, radius), canvas.scale
    for rank, tag in enumerate(sorted(canvas.tags, key=lambda each: -each.size)):
        metrics = canvas.use_font(tag.size, bold=tag.size > 12)
        room = canvas.viewport.rect.width() - 16 * s
        text = metrics.elidedText(tag.text, Qt.TextElideMode.ElideRight, room)
        size = QSizeF(metrics.horizontalAdvance(text) + 8 * s, metrics.height() + 1)
        if not (place := clearing.take(tag.anchors, tag.away, size, essential=rank == 0)):
            continue
        box, anchor = place
        nearest = anchor.clip(*np.array(box.getCoords()).reshape(2, 2))
        if np.hypot(*(nearest - anchor)) > tag.away + 12 * s:  # a line leads to a distant one
            canvas.painter.setPen(canvas.pen(faded(canvas.theme.ink, 0.45), 1))
            canvas.painter.drawLine(QLineF(QPointF(*anchor), QPointF(*nearest)))
        canvas.card(box, outlined=False)
        canvas.text(box, text, tag.colour, Qt.AlignmentFlag.AlignCenter)


def _traced(segments: list[Floats]) -> Floats:
    """Returns a pixel in each cell along these segments, whose rows are x, y, x, y."""
    rows = np.vstack([np.empty((0, 4)), *segments])
    starts, along = rows[:, :2], rows[:, 2:] - rows[:, :2]
    counts = (np.abs(along).max(axis=1, initial=0) // _CELL + 1).astype(np.intp)
    which = np.repeat(np.arange(len(rows)), counts)
    shares = (np.arange(len(which)) - (counts.cumsum() - counts)[which] + 0.5) / counts[which]
    places: Floats = starts[which] + shares[:, None] * along[which]
    return places
