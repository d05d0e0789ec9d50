"""Places text labels on a plot: each near the thing that it names, and where possible clear of the
points, the lines and the other labels."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt

from marginlab.gui.look.theme import faded
from marginlab.solver.basics.arrays import Floats

from .canvas import Canvas, Tag

_CELL_PIXELS = 6  # pixels
_SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)], float)
_DIRECTIONS = _SIDES / np.hypot(*_SIDES.T)[:, None]
_EXTRA_DISTANCES = np.array([0.0, 22, 55, 100, 160, 240])
"""The extra distances, in pixels, at which a label is tried."""
_POINT_COST, _LINE_COST, _DISTANCE_COST, _ORDER_COST = 1000.0, 0.35, 0.07, 0.012
"""What counts against a place for a label."""
_MOST_POINTS = 4000

TagOffsets = dict[object, tuple[int, Floats]]
"""For each label of the last painting: which anchor it took, and its offset from it in pixels."""


class LabelPlacer:
    """Finds free boxes. What a box covers is read from a summed-area table, in constant time."""

    def __init__(self, canvas: Canvas, points: Floats, radius: float) -> None:
        """`points` are in pixels. The lines are those that the canvas has drawn so far."""
        self._canvas, self._points, self._radius = canvas, points, radius
        self._low, self._high = np.array(canvas.viewport.rect.getCoords()).reshape(2, 2)
        self._shape = ((self._high - self._low) // _CELL_PIXELS + 1).astype(np.intp)

    @cached_property
    def _point_sums(self) -> np.ndarray:
        return self._summed_area_table(self._points[:: len(self._points) // _MOST_POINTS + 1])

    @cached_property
    def _line_sums(self) -> np.ndarray:
        return self._summed_area_table(_points_along(self._canvas.drawn_lines))

    def _cells(self, pixels: Floats) -> np.ndarray:
        return np.asarray(((pixels - self._low) / _CELL_PIXELS).clip(0, self._shape - 1), np.intp)

    def _summed_area_table(self, pixels: Floats) -> np.ndarray:
        taken = np.zeros(self._shape + 1, np.int32)
        x, y = self._cells(pixels[self._canvas.viewport.in_view(pixels)]).T
        taken[x + 1, y + 1] = 1
        return taken.cumsum(axis=0, out=taken).cumsum(axis=1, out=taken)

    def _count_covered(self, sums: np.ndarray, low: Floats, high: Floats) -> np.ndarray:
        (x0, y0), (x1, y1) = self._cells(low).T, self._cells(high).T + 1
        return np.asarray(sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0])

    def best_place(
        self, anchors: Floats, away: float, size: QSizeF, essential: bool
    ) -> tuple[int, Floats] | None:
        """Returns the anchor, and the offset from it, of the best box at least `away` from one.

        Earlier anchors are preferred. Returns None if every box would cover a label or a point;
        an `essential` label may cover points, but only if there is no other place.
        """
        extent = np.array([size.width(), size.height()])
        steps = _EXTRA_DISTANCES[:, None, None] * self._canvas.scale
        offsets = (_DIRECTIONS * (away + steps) + (_SIDES - 1) * extent / 2).reshape(-1, 2)
        wanted = (anchors[:, None] + offsets).reshape(-1, 2)
        low = np.maximum(np.minimum(wanted, self._high - extent - 2), self._low + 2)
        high, order = low + extent, np.arange(len(low))
        distance = _EXTRA_DISTANCES[order // len(_SIDES) % len(_EXTRA_DISTANCES)] + np.abs(
            low - wanted
        ).sum(axis=1)
        cost = _DISTANCE_COST * distance + _ORDER_COST * order
        covered = self._count_covered(self._point_sums, low - self._radius, high + self._radius)
        cost += _POINT_COST * covered + _LINE_COST * self._count_covered(self._line_sums, low, high)
        if not essential:
            cost[covered > 0] = np.inf
        if labelled := self._canvas.label_boxes:
            others = np.array([box.getCoords() for box in labelled])
            meets = (low[:, None] < others[:, 2:] + 2) & (high[:, None] > others[:, :2] - 2)
            cost[meets.all(axis=2).any(axis=1)] = np.inf
        if np.isinf(cost[best := int(cost.argmin())]):
            return None
        return best // len(offsets), low[best] - anchors[best // len(offsets)]


def paint_tags(
    canvas: Canvas, points: Floats, radius: float, offsets: TagOffsets | None = None
) -> None:
    """Paint the labels, the largest first as they matter most. One with no room is left out.

    During a drag a label keeps its offset while that is free, so that it does not jump about.
    """
    placer, s, area = LabelPlacer(canvas, points, radius), canvas.scale, canvas.viewport.rect
    offsets = {} if offsets is None else offsets
    if not canvas.dragging:
        offsets.clear()
    for rank, tag in enumerate(sorted(canvas.tags, key=lambda each: -each.size)):
        metrics = canvas.use_font(tag.size, bold=tag.size > 12)
        text, room = tag.text, area.width() - 16 * s
        if (width := metrics.horizontalAdvance(text)) > room:
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
            width = metrics.horizontalAdvance(text)
        size = QSizeF(width + 8 * s, metrics.height() + 1)
        place = offsets.get(name := (rank, tag.size, len(tag.anchors)))
        box = _box_at(tag, place, size) if place else QRectF()
        if not (place and area.contains(box)) or any(map(box.intersects, canvas.label_boxes)):
            if not (place := placer.best_place(tag.anchors, tag.away, size, essential=rank == 0)):
                continue
            box = _box_at(tag, place, size)
        offsets[name] = place
        canvas.label_boxes.append(box)
        x, y = tag.anchors[place[0]].tolist()
        leader = QLineF(
            x, y, min(max(x, box.left()), box.right()), min(max(y, box.top()), box.bottom())
        )
        if leader.length() > tag.away + 12 * s:  # a line leads to a distant one
            canvas.painter.setPen(canvas.pen(faded(canvas.theme.ink, 0.45), 1))
            canvas.painter.drawLine(leader)
        canvas.label_backdrop(box)
        canvas.painter.setPen(tag.colour)
        canvas.painter.drawText(box.topLeft() + QPointF(4 * s, metrics.ascent() + 0.5), text)


def _box_at(tag: Tag, place: tuple[int, Floats], size: QSizeF) -> QRectF:
    anchor, offset = place
    return QRectF(QPointF(*(tag.anchors[anchor] + offset).round().tolist()), size)


def _points_along(segments: list[Floats]) -> Floats:
    """Returns a pixel in each cell along these segments, whose rows are x, y, x, y."""
    rows = np.vstack([np.empty((0, 4)), *segments])
    starts, along = rows[:, :2], rows[:, 2:] - rows[:, :2]
    counts = (np.abs(along).max(axis=1, initial=0) // _CELL_PIXELS + 1).astype(np.intp)
    which = np.repeat(np.arange(len(rows)), counts)
    shares = (np.arange(len(which)) - (counts.cumsum() - counts)[which] + 0.5) / counts[which]
    places: Floats = starts[which] + shares[:, None] * along[which]
    return places
