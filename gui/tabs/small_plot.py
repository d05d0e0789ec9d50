"""A second plot, drawn by the main plot's layers, for a tab to fill."""

from collections.abc import Callable, Sequence

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.layers.boundary import paint_lines, paint_regions
from marginlab.gui.layers.grid import Grid
from marginlab.gui.layers.layer import Key, Layer
from marginlab.gui.look.widgets import described
from marginlab.gui.plot.points import PointsPlot
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Boundary
from marginlab.solver.scene.display import LEGEND
from marginlab.solver.scene.scene import Names, Scene


class _Part(Layer):
    """The regions or the lines of a boundary that is not the frame's own."""

    def __init__(self, plot: "SmallPlot", draw: Callable[[Canvas, Boundary], list[Key]]) -> None:
        self._plot, self._draw = plot, draw

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        return self._draw(canvas, self._plot.boundary) if self._plot.boundary else []


class SmallPlot(PointsPlot):
    def __init__(
        self, document: Document, name: str, tip: str, under: Sequence[Layer], over: Sequence[Layer]
    ) -> None:
        """The layers go `under` and `over` the boundary's lines."""
        regions, lines = _Part(self, paint_regions), _Part(self, paint_lines)
        super().__init__(document, [regions, Grid(), *under, lines, *over])
        described(self, name, tip)
        self.stand_in_column(lines=13, stretch=1)
        self.points = Scene()
        self.boundary: Boundary | None = None

    @property
    def linked(self) -> bool:
        return False

    def show_points(self, X: Floats, y: Floats, names: Names, boundary: Boundary | None) -> None:
        overlays = self.document.scene.display.overlays & {"support_only"}
        renamed = names != self.points.names
        self.points = Scene.of(X, y, names, overlays=overlays, hidden=frozenset({LEGEND}))
        self.boundary = boundary
        (self.viewport().update if renamed else self.redraw)()

    def frame(self) -> Frame:
        return Frame(self.points, None)
