"""A plot of the plane, with an item for each layer and one for the legend."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import fitted
from marginlab.gui.layers.layer import Key, Layer
from marginlab.gui.layers.legend import paint_legend
from marginlab.gui.look.theme import Theme
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.display import View
from marginlab.solver.scene.scene import Scene

from .axes import Axes, Scale


class LayeredPlot(Axes):
    def __init__(self, theme: Theme, layers: Sequence[Layer]) -> None:
        self._frame = Frame(Scene(), None)
        super().__init__(theme, fitted(self._frame.places))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.layers = list(layers)
        self.legend = QRectF()
        """Where it was last painted."""
        self._keys: dict[Layer, list[Key]] = {}
        for layer in layers:
            self.add_drawing(partial(self._paint_layer, layer), self.box)
        self.add_drawing(self._paint_legend, self.box)

    def frame(self) -> Frame:
        """What to draw. A plot that follows a document makes a new one each time."""
        return self._frame

    def show_frame(self, frame: Frame, view: View) -> None:
        self._frame = frame
        self.set_view(view)

    def lay_out(self) -> None:
        self.setBackground(self.theme.paper)
        super().lay_out()

    def prepare(self) -> None:
        super().prepare()
        self._frame, self._keys = self.frame(), {}

    def _paint_layer(self, layer: Layer, canvas: Canvas) -> None:
        if layer.shown(self._frame.scene):
            self._keys[layer] = layer.paint(canvas, self._frame)
        elif layer.name in self._frame.scene.display.overlays:
            self._keys[layer] = [Key(f"{layer.title.replace('&', '')}: needs a straight line")]

    def _paint_legend(self, canvas: Canvas) -> None:
        scene, topmost_first = self._frame.scene, list(self._keys.items())[::-1]
        basics = [key for layer, keys in topmost_first if not layer.name for key in keys]
        overlays = [keys for layer, keys in topmost_first if layer.name and layer.shown(scene)]
        suspended = [keys[0] for layer, keys in self._keys.items() if not layer.shown(scene)]
        box = paint_legend(canvas, self._frame, basics, [*overlays, suspended])
        if canvas.on_screen:
            self.legend = box

    def scale_of(self, canvas: Canvas, axis: int) -> Scale:
        names, viewport = self._frame.scene.names, canvas.viewport
        title = (names.x1, names.x2)[axis]
        values, step = viewport.grid_lines(axis, canvas.scale)
        # Far from the origin, ticks count from a round number that the title gives.
        if origin := values[0] if values and abs(values[0]) > 1e4 * step else 0.0:
            title += f", counted from {show(origin, digits=15)}"
        ticks = {v: show(round((v - origin) / step) * step, digits=5) for v in values}
        widest = max(map(canvas.use_font(12).horizontalAdvance, ticks.values()), default=0)
        if axis == 0 and widest + 8 > step / viewport.unit[0]:
            ticks = {v: text for v, text in ticks.items() if round(v / step) % 2 == 0}
        return Scale(ticks, title)
