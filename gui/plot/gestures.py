"""The mouse drags that only the main plot has: moving a line, rotating a 3-D plot, and spraying new
points. A whole drag is one undo step."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from marginlab.gui.layers.layer import DragHandle
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.scene import Scene

from .points_plot import PlotGesture, PointsPlot

BRUSH_RADIUS = 28  # pixels
DEGREES_PER_PIXEL = 0.45
_BUTTON = Qt.MouseButton


class MoveHandle(PlotGesture):
    """A drag of a layer's `DragHandle`, such as the user's line or the edge of the tube."""

    def __init__(self, plot: PointsPlot, at: Floats, handle: DragHandle, clicks: bool) -> None:
        super().__init__(plot, at, _BUTTON.LeftButton if clicks else _BUTTON.NoButton)
        self.handle = handle

    def drag(self, to: Floats) -> None:
        self.edit(self.handle.label, lambda scene: self.handle.move(scene, self.plot.places_at(to)))


class Rotate(PlotGesture):
    """A drag on empty space, which turns a three-dimensional picture."""

    def __init__(self, plot: PointsPlot, at: Floats) -> None:
        super().__init__(plot, at, click_as=_BUTTON.LeftButton)
        self.pose = self.document.scene.display.pose

    def drag(self, to: Floats) -> None:
        pose = self.pose.rotated_by(*(DEGREES_PER_PIXEL * (to - self.start)))
        self.edit("Turn the picture", lambda scene: scene.but(pose=pose))


class Spray(PlotGesture):
    """A drag of the brush. `add` gives the scene with new points at some pixels."""

    def __init__(self, plot: PointsPlot, at: Floats, add: Callable[[Scene, Floats], Scene]) -> None:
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
