"""A second plot, drawn by the main plot's layers, for a tab to fill."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF

from marginlab.gui.layers.axes import Grid
from marginlab.gui.layers.boundary import paint_lines, paint_regions
from marginlab.gui.layers.layer import Key, Layer
from marginlab.gui.layers.legend import HIDDEN
from marginlab.gui.layers.stack import paint_plot
from marginlab.gui.plot.canvas import Canvas
from marginlab.gui.plot.viewport import Viewport, fitted, plot_area
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Boundary
from marginlab.solver.scene.scene import Names, Scene

from .drawing import Drawing


class _Part(Layer):
    """The regions or the lines of a boundary that is not the frame's own."""

    def __init__(self, plot: "SmallPlot", draw: Callable[[Canvas, Boundary], list[Key]]) -> None:
        self._plot, self._draw = plot, draw

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        return self._draw(canvas, self._plot.boundary) if self._plot.boundary else []


class SmallPlot(Drawing):
    def __init__(
        self, document: Document, name: str, tip: str, under: Sequence[Layer], over: Sequence[Layer]
    ) -> None:
        """The layers go `under` and `over` the boundary's lines."""
        super().__init__(document, name, tip, lines=13, stretch=1)
        self.scene = Scene()
        self.view = fitted(self.scene.X)
        self.boundary: Boundary | None = None
        self._layers = [_Part(self, paint_regions), Grid(), *under, _Part(self, paint_lines), *over]

    def show_points(self, X: Floats, y: Floats, names: Names, boundary: Boundary | None) -> None:
        overlays = self.document.scene.overlays & {"support_only"} | {HIDDEN}
        self.scene = replace(self.scene, X=X, y=y, names=names, overlays=overlays)
        self.boundary = boundary
        self.update()

    def frame(self) -> Frame:
        return Frame(self.scene, None)

    def mapping(self) -> Viewport:
        area = plot_area(QRectF(self.rect()), self.document.appearance.theme.scale)
        return Viewport.showing(self.view, area)

    def draw(self, canvas: Canvas) -> None:
        paint_plot(canvas, QRectF(self.rect()), self.frame(), self._layers)
