"""A plane with numbered axes, for a study view to draw in."""

import numpy as np
from PySide6.QtCore import QMarginsF

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.clearing import paint_tags
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import described
from marginlab.gui.plot.axes import Axes, Scale
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.display import View


class Plane(Axes):
    def __init__(self, document: Document, name: str, tip: str) -> None:
        super().__init__(document.appearance.theme, View(-1, 1, -1, 1))
        self.document, self.titles = document, ("", "")
        self.obstacles: Floats = np.empty((0, 2))
        """Points that labels must not cover."""
        described(self, name, tip)
        self.follow(document.appearance)
        self.stand_in_column(lines=14, stretch=1)
        self.add_drawing(self._paint_ground, self.box)
        self.add_drawing(self.draw, self.box)
        self.add_drawing(self._paint_labels, self.box)

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def margins(self) -> QMarginsF:
        return QMarginsF(round(64 * self.theme.scale), 4, 4, round(40 * self.theme.scale))

    def scale_of(self, canvas: Canvas, axis: int) -> Scale:
        values, step = canvas.viewport.grid_lines(axis, 1.2 * canvas.scale)
        return Scale({v: show(round(v / step) * step) for v in values}, self.titles[axis])

    def _paint_labels(self, canvas: Canvas) -> None:
        if canvas.tags:
            paint_tags(canvas, canvas.viewport.to_pixels(self.obstacles), 8 * canvas.scale)

    def _paint_ground(self, canvas: Canvas) -> None:
        view, theme = canvas.viewport.view, canvas.theme
        canvas.painter.fillRect(canvas.viewport.rect, theme.paper)
        starts, ends = [(view.left, 0), (0, view.bottom)], [(view.right, 0), (0, view.top)]
        canvas.segments(starts, ends, canvas.pen(faded(theme.ink, 0.3), 1))
