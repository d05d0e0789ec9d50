"""A second plot, drawn by the main plot's layers, for a tab to fill."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.layers.boundary import paint_lines, paint_regions
from marginlab.gui.layers.grid import GridLines
from marginlab.gui.layers.layer import Key, Layer
from marginlab.gui.look.widgets import described
from marginlab.gui.plot.points import PointsPlot
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Boundary
from marginlab.solver.kernels import LINEAR
from marginlab.solver.scene.display import LEGEND, Display
from marginlab.solver.scene.scene import Scene


class _BoundaryLayer(Layer):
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
        regions, lines = _BoundaryLayer(self, paint_regions), _BoundaryLayer(self, paint_lines)
        super().__init__(document, [regions, GridLines(), *under, lines, *over])
        described(self, name, tip)
        self.stand_in_column(lines=13, stretch=1)
        self.points = Scene()
        self.boundary: Boundary | None = None

    @property
    def linked(self) -> bool:
        return False

    def show_points(
        self, scene: Scene, places: Floats, titles: Sequence[str], boundary: Boundary | None
    ) -> None:
        """The scene's rows, with their classes and uses, at other places."""
        renamed, display = tuple(titles) != self.points.data.features, scene.display
        self.points = Scene(
            replace(scene.data, X=places, features=tuple(titles), recipe=None, scaling=None),
            replace(scene.model, kernel=LINEAR),
            Display(display.overlays & {"support_only"}, display.hidden | {LEGEND}),
        ).but(shown=scene.class_pair)
        self.boundary = boundary
        (self.lay_out if renamed else self.redraw)()

    def frame(self) -> Frame:
        return Frame(self.points, None)
