"""The value of f everywhere, as a colour."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.shades import shaded
from marginlab.gui.look.theme import Theme
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.display import View
from marginlab.solver.scene.sampling import sampled
from marginlab.solver.scene.slices import Drawn

from .layer import Key, Layer
from .overlay import without_optimum

_FULL = 2
"""The |f| of the deepest colour. It is fixed, so that colours keep their meaning in a drag."""
_DEPTH = 0.55  # any deeper, and the points would sink into it


class HeatMap(Layer):
    name = "heat_map"
    title = "&Heat Map of f"
    key = "9"
    tip = "Colour the plane by f(x): the deeper the colour, the surer the prediction"

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if frame.f is None:
            return [Key("choose two features to see it")] if frame.drawn else without_optimum(frame)
        rect, theme, cell = canvas.viewport.rect, canvas.theme, 3 if canvas.on_screen else 1
        columns, rows = (int(side / cell) + 2 for side in (rect.width(), rect.height()))
        canvas.image(rect, _heat(frame.f, canvas.viewport.view, columns, rows, theme, canvas.sides))

        def draw_scale(at: QPointF) -> None:
            box = QRectF(0, 0, 24 * canvas.scale, 11 * canvas.scale)
            box.moveCenter(at)
            canvas.image(box, _shaded(np.linspace(-_FULL, _FULL, 24)[None], theme, canvas.sides))

        return [Key(f"f, from −{_FULL} to +{_FULL}", draw_scale)]


@lru_cache(maxsize=2)
def _heat(
    f: Drawn, view: View, columns: int, rows: int, theme: Theme, sides: tuple[str, str]
) -> QImage:
    """Each pixel shows f at its centre."""
    xs = np.linspace(view.left, view.right, 2 * columns + 1)[1::2]
    ys = np.linspace(view.bottom, view.top, 2 * rows + 1)[1::2]
    return _shaded(sampled(f, xs, ys)[::-1], theme, sides)


def _shaded(values: Floats, theme: Theme, sides: tuple[str, str]) -> QImage:
    return shaded(values / _FULL, theme, *sides, _DEPTH)
