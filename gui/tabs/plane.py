"""A plane with numbered axes, for a study view to draw in."""

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.clearing import paint_tags
from marginlab.gui.look.theme import faded
from marginlab.gui.plot.axes import Axes, Scale
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.display import View

from .drawing import StudyPicture


class Plane(StudyPicture, Axes):
    def __init__(self, document: Document, name: str, tip: str) -> None:
        super().__init__(document, name, tip, 14, 1, View(-1, 1, -1, 1))
        self.titles = ("", "")
        self.add_drawing(self._paint_ground, self.box)
        self.add_drawing(self.draw, self.box)
        self.add_drawing(self._paint_labels, self.box)

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def scale_of(self, canvas: Canvas, axis: int) -> Scale:
        values, step = canvas.viewport.grid_lines(axis, 1.2 * canvas.scale)
        return Scale({v: show(round(v / step) * step) for v in values}, self.titles[axis])

    def _paint_labels(self, canvas: Canvas) -> None:
        if canvas.tags:
            paint_tags(canvas, self.linked_points.pixels, 8 * canvas.scale)

    def _paint_ground(self, canvas: Canvas) -> None:
        view, theme = canvas.viewport.view, canvas.theme
        canvas.painter.fillRect(canvas.viewport.rect, theme.paper)
        starts, ends = [(view.left, 0), (0, view.bottom)], [(view.right, 0), (0, view.top)]
        canvas.segments(starts, ends, canvas.pen(faded(theme.ink, 0.3), 1))
