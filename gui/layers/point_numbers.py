"""Writes each point's row number in the table beside it on the plot. A number that has no room
appears only while the mouse is over its point."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.slices import PlotFunction

from .layer import Layer, LegendRow
from .markers import Marker
from .points import marker_styles, selection_radius

_MAX_NUMBERED = 40
_CLEARLY_NEARER = 2  # pixels by which a number must be nearer to its own point than to any other
_PART_OF_LEVEL = {-1: Part.MARGINS, 0: Part.BOUNDARY, 1: Part.MARGINS}
_CROWDED_COUNT = 16  # from this many points on, the numbers are smaller


class PointNumbers(Layer):
    def boundary(self, frame: Frame) -> PlotFunction | None:
        """Returns the decision function whose lines the numbers should avoid, if any."""
        return frame.f if frame.drawn_answer and frame.drawn_answer.norm else None

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        count = len(frame.places)
        few = count <= (_CROWDED_COUNT if frame.is_3d else _MAX_NUMBERED)
        rows = np.arange(count) if few else frame.highlighted_rows
        if not (0 < len(rows) <= _MAX_NUMBERED and frame.shows(Part.POINT_NUMBERS)):
            return []
        styles = marker_styles(frame)
        if not (together := _rows_by_pixel(canvas, frame, rows[styles[rows] >= 0])):
            return []

        marker = Marker.for_count(canvas.theme, count)
        selected = set(frame.selection.tolist())
        metrics = canvas.use_font(13 if count < _CROWDED_COUNT else 11)
        texts, choices, closer = [], [], []
        for (x, y), group in together.items():
            reach = marker.radius_of(int(styles[group].max()))
            if canvas.on_screen and selected.intersection(group):
                reach = max(reach, 1.4 * selection_radius(canvas, frame))
            texts.append(", ".join(str(row + 1) for row in group))
            size = QSizeF(metrics.horizontalAdvance(texts[-1]), metrics.capHeight())
            at, near = QPointF(x, y), marker.radius + 1
            choices.append(_boxes_around(at, max(0.75 * reach + 2, near), size))
            closer.append(_boxes_around(at, near, size))
        # A number that stepped aside for a hidden line would give that line away.
        levels = [level for level, part in _PART_OF_LEVEL.items() if frame.shows(part)]
        if few and levels and (f := self.boundary(frame)):
            choices = _uncrossed_first(canvas, f, levels, choices)
        choices = [first + then for first, then in zip(choices, closer, strict=True)]

        canvas.painter.setPen(canvas.theme.ink)
        r = marker.radius
        taken = [QRectF(x - r, y - r, 2 * r, 2 * r) for x, y in together] + canvas.label_boxes
        pointed_at = set(frame.highlighted_rows.tolist())
        owned = _unambiguous_boxes(np.array(list(together)), choices)
        for group, text, boxes, own in zip(together.values(), texts, choices, owned, strict=True):
            whole = filter(canvas.viewport.rect.contains, own)
            clear = [box for box in whole if not any(map(box.intersects, taken))]
            if clear or (len(pointed_at) <= 2 and pointed_at.intersection(group)):
                box = (clear or boxes)[0]
                taken.append(box.adjusted(-r / 2, -1, r / 2, 1))
                canvas.label_boxes.append(box)
                canvas.painter.drawText(box.bottomLeft(), text)
        return []


def _rows_by_pixel(
    canvas: Canvas, frame: Frame, rows: Rows
) -> dict[tuple[float, float], list[int]]:
    """Returns the rows that are in view, by their pixel: coincident points share one label."""
    pixels = canvas.viewport.to_pixels(frame.places[rows])
    seen = canvas.viewport.in_view(pixels)
    together = defaultdict(list)
    for row, (x, y) in zip(rows[seen].tolist(), pixels[seen].round().tolist(), strict=True):
        together[x, y].append(row)
    return together


def _boxes_around(point: QPointF, away: float, size: QSizeF) -> list[QRectF]:
    """Returns boxes off the point's four corners, the top right first, then above and below it."""
    width, height = size.width(), size.height()
    corners = [(dx, dy) for dy in (-away - height, away) for dx in (away, -away - width)]
    sides = [(-width / 2, -1.3 * away - height), (-width / 2, 1.3 * away)]
    return [QRectF(point + QPointF(dx, dy), size) for dx, dy in corners + sides]


def _unambiguous_boxes(pixels: Floats, choices: list[list[QRectF]]) -> list[list[QRectF]]:
    """Leaves out the boxes that would be read as another point's number."""
    if len(pixels) == 1:
        return choices
    middles = np.array([[box.center().toTuple() for box in boxes] for boxes in choices])
    distances = np.linalg.norm(middles[:, :, None] - pixels, axis=3)
    own = np.arange(len(choices))
    distances[own, :, own] += _CLEARLY_NEARER
    nearest = distances.argmin(axis=2).tolist()
    return [
        [box for box, owner in zip(boxes, nearest[n], strict=True) if owner == n]
        for n, boxes in enumerate(choices)
    ]


def _uncrossed_first(
    canvas: Canvas, f: PlotFunction, levels: list[int], choices: list[list[QRectF]]
) -> list[list[QRectF]]:
    """Puts last the boxes that a line at one of these levels of f would strike through."""
    sides = np.array([box.getCoords() for boxes in choices for box in boxes])
    corners = sides[:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 2)
    zones = np.digitize(f(canvas.viewport.to_plane(corners)), levels)
    crossed = np.ptp(zones.reshape(len(choices), -1, 4), axis=2) > 0
    orders = crossed.argsort(axis=1, kind="stable").tolist()
    return [[boxes[i] for i in order] for boxes, order in zip(choices, orders, strict=True)]
