"""What a press, its moves and its release do. Each gesture is at most one undo step."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from marginlab.gui.layers.layer import Handle
from marginlab.solver.basics.arrays import Floats

from .canvas import Canvas
from .pointing import is_drag, paint_band, within_band

if TYPE_CHECKING:
    from .view import PlotView

BRUSH_RADIUS = 28


class Gesture:
    """Positions are in pixels."""

    def __init__(self, plot: PlotView, at: Floats) -> None:
        self.plot, self.document = plot, plot.document
        self.start = self.at = at
        self.dragging = False
        self.token = object()

    def move(self, to: Floats) -> None:
        self.dragging = self.dragging or is_drag(self.start, to)
        if self.dragging:
            self.drag(to)
            self.at = to

    def drag(self, to: Floats) -> None:
        pass

    def release(self) -> None:
        pass

    def paint(self, canvas: Canvas) -> None:
        pass

    def add_point(self, label: float) -> None:
        point = self.plot.place(self.plot.mapping().to_plane(self.start))
        self.document.edit("Add point", lambda scene: scene.added(point, label))


class AddOrSelect(Gesture):
    """On empty space, a click adds a point and a drag pulls a rubber band."""

    def __init__(self, plot: PlotView, at: Floats, extend: bool) -> None:
        super().__init__(plot, at)
        self.extend = extend
        self.kept = self.document.selection if extend else self.document.selection[:0]

    def drag(self, to: Floats) -> None:
        inside = within_band(self.plot.point_pixels(), self.start, to)
        self.document.select(np.append(self.kept, inside))
        self.plot.redraw()

    def release(self) -> None:
        if not self.dragging and not self.extend:
            self.add_point(self.plot.label)

    def paint(self, canvas: Canvas) -> None:
        if self.dragging:
            paint_band(canvas, self.start, self.at)


class MovePoints(Gesture):
    def __init__(self, plot: PlotView, at: Floats, row: int) -> None:
        super().__init__(plot, at)
        if row not in self.document.selection:
            self.document.select([row])
        self.row, self.rows = row, self.document.selection
        self.before = self.document.scene.X
        self.hold = self.before[row] - plot.mapping().to_plane(at)

    def drag(self, to: Floats) -> None:
        target = self.plot.place(self.plot.mapping().to_plane(to) + self.hold)
        points = self.before[self.rows] + (target - self.before[self.row])
        points[self.rows == self.row] = target
        label = "Move point" if len(self.rows) == 1 else "Move points"
        self.document.edit(label, lambda scene: scene.moved(self.rows, points), self.token)

    def release(self) -> None:
        if not self.dragging:
            self.document.select([self.row])


class MoveHandle(Gesture):
    def __init__(self, plot: PlotView, at: Floats, handle: Handle) -> None:
        super().__init__(plot, at)
        self.handle = handle

    def drag(self, to: Floats) -> None:
        point = self.plot.place(self.plot.mapping().to_plane(to))
        self.document.edit(self.handle.label, lambda s: self.handle.move(s, point), self.token)


class Pan(Gesture):
    """A drag pans. A click adds a point, if there is a label for it."""

    def __init__(self, plot: PlotView, at: Floats, label: float | None = None) -> None:
        super().__init__(plot, at)
        self.label = label

    def drag(self, to: Floats) -> None:
        self.plot.pan(to - self.at)

    def release(self) -> None:
        if not self.dragging and self.label:
            self.add_point(self.label)


class Spray(Gesture):
    def __init__(self, plot: PlotView, at: Floats, label: float) -> None:
        super().__init__(plot, at)
        self.label = label
        self.random = np.random.default_rng(len(self.document.scene.y))
        self._puff(at)

    def move(self, to: Floats) -> None:
        if np.hypot(*(to - self.at)) >= BRUSH_RADIUS / 3:
            self._puff(to)

    def _puff(self, at: Floats) -> None:
        self.at = at
        pixels = self.random.normal(at, BRUSH_RADIUS / 2, (3, 2))
        points = self.plot.place(self.plot.mapping().to_plane(pixels))
        self.document.edit("Spray points", lambda s: s.added(points, self.label), self.token)
