"""The mouse drags on a plot of points, one class for each: select, move points, move a line, pan,
rotate a 3-D plot, and spray new points. A whole drag is one undo step."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from marginlab.gui.drawing.canvas import DASHED, Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.layers.layer import DragHandle
from marginlab.gui.look.theme import faded
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.scene import Scene

from .canvas_view import Gesture

BRUSH_RADIUS = 28  # pixels
DEGREES_PER_PIXEL = 0.45
_LEFT, _NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


class Plot(Protocol):
    """What the gestures use of a `PointsPlot`."""

    document: Document

    @property
    def is_editable(self) -> bool: ...
    def frame(self) -> Frame: ...
    def mapping(self) -> Viewport: ...
    def point_pixels(self) -> Floats: ...
    def places_at(self, pixels: Floats) -> Floats: ...
    def grab_points(self, row: int) -> tuple[Rows, Callable[[Floats], Floats]]: ...
    def click_background(self, pixel: Floats, left: bool) -> None: ...
    def pan(self, pixels: Floats) -> None: ...
    def redraw(self) -> None: ...


class PlotGesture(Gesture):
    """A gesture whose edits of the document are all one undo step."""

    def __init__(self, plot: Plot, at: Floats, click_as: Qt.MouseButton = _NO_BUTTON) -> None:
        """If the mouse is not dragged, it is a click of the button `click_as` on the background."""
        super().__init__(at)
        self.plot, self.document, self.click_as = plot, plot.document, click_as
        self.token = object()
        self._known_rows = self._rows_now()

    def _rows_now(self) -> tuple[int, int]:
        return id(self.document.origin), len(self.document.scene.data)

    def is_valid(self) -> bool:
        return self.plot.is_editable and self._rows_now() == self._known_rows

    def edit(self, label: str, change: Callable[[Scene], Scene]) -> None:
        self.document.edit(label, change, self.token)
        self._known_rows = self._rows_now()

    def click(self) -> None:
        if self.click_as != _NO_BUTTON:
            self.plot.click_background(self.start, left=self.click_as == _LEFT)

    def cancel(self) -> None:
        self.document.undo_gesture(self.token)


class Select(PlotGesture):
    """A drag on empty space, which selects the points within a rectangle."""

    def __init__(self, plot: Plot, at: Floats, extend: bool) -> None:
        super().__init__(plot, at, click_as=_NO_BUTTON if extend else _LEFT)
        self.extend = extend
        self.already_selected = self.document.selection if extend else self.document.selection[:0]

    def drag(self, to: Floats) -> None:
        pixels = self.plot.point_pixels()
        inside = (pixels >= np.minimum(self.start, to)) & (pixels <= np.maximum(self.start, to))
        rows = (inside[:, 0] & inside[:, 1]).nonzero()[0]
        self.document.select(np.append(self.already_selected, rows))
        self.plot.redraw()

    def paint(self, canvas: Canvas) -> None:
        if self.dragging:
            canvas.painter.setPen(canvas.pen(canvas.theme.accent, 1, DASHED))
            canvas.painter.setBrush(faded(canvas.theme.accent, 0.1))
            box = QRectF(QPointF(*self.start), QPointF(*self.position))
            canvas.painter.drawRect(box.normalized())


class MovePoints(PlotGesture):
    """A drag of a point, which also moves the others that are selected with it."""

    def __init__(self, plot: Plot, at: Floats, row: int) -> None:
        super().__init__(plot, at)
        self.row, (self.rows, self.points_for) = row, plot.grab_points(row)
        self.grab_offset = plot.frame().places[row] - plot.mapping().to_plane(at)
        self.document.select(self.rows)

    def drag(self, to: Floats) -> None:
        place = self.plot.mapping().to_plane(to) + self.grab_offset
        label = "Move point" if len(self.rows) == 1 else "Move points"
        self.edit(label, lambda scene: scene.with_moved(self.rows, self.points_for(place)))

    def click(self) -> None:
        self.document.select([self.row])


class MoveHandle(PlotGesture):
    """A drag of a layer's `DragHandle`, such as the user's line or the edge of the tube."""

    def __init__(self, plot: Plot, at: Floats, handle: DragHandle, clicks: bool) -> None:
        super().__init__(plot, at, click_as=_LEFT if clicks else _NO_BUTTON)
        self.handle = handle

    def drag(self, to: Floats) -> None:
        self.edit(self.handle.label, lambda scene: self.handle.move(scene, self.plot.places_at(to)))


class Pan(PlotGesture):
    def drag(self, to: Floats) -> None:
        self.plot.pan(to - self.position)


class Rotate(PlotGesture):
    """A drag on empty space, which turns a three-dimensional picture."""

    def __init__(self, plot: Plot, at: Floats) -> None:
        super().__init__(plot, at, click_as=_LEFT)
        self.pose = self.document.scene.display.pose

    def drag(self, to: Floats) -> None:
        pose = self.pose.rotated_by(*(DEGREES_PER_PIXEL * (to - self.start)))
        self.edit("Turn the picture", lambda scene: scene.but(pose=pose))


class Spray(PlotGesture):
    """A drag of the brush. `add` gives the scene with new points at some pixels."""

    def __init__(self, plot: Plot, at: Floats, add: Callable[[Scene, Floats], Scene]) -> None:
        super().__init__(plot, at)
        self.add = add
        self.random = np.random.default_rng(len(self.document.scene.data))
        self._spray_at(at)

    def move(self, to: Floats) -> None:
        if np.hypot(*(to - self.position)) >= BRUSH_RADIUS / 3:
            self._spray_at(to)

    def _spray_at(self, at: Floats) -> None:
        self.position = at
        pixels = self.random.normal(at, BRUSH_RADIUS / 2, (3, 2))
        self.edit("Spray points", lambda scene: self.add(scene, pixels))
