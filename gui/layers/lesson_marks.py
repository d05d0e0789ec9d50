"""Draws the labelled dots, arrows and circles that a lesson's slide adds to the plot, to point out
what its text is about."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.rich_text import RichText
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.lessons.marks import PlacedMark, placed_marks
from marginlab.solver.scene.parts import Part

from .layer import Layer, LegendRow

_FONT_SIZE = 19  # pixels
_ANGLES = np.linspace(0, 2 * np.pi, 121)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LABEL_DIRECTIONS = _CIRCLE[15::15]  # where a name may stand, beginning above and to the right
_ENOUGH_ROOM = 24  # pixels between the middle of a name and anything else
_MAX_OBSTACLES = 300


class LessonMarks(Layer):
    def job(self, frame: Frame) -> Job | None:
        if not (frame.scene.display.marks and frame.shows(Part.INK)):
            return None
        return partial(placed_marks, frame.scene, {} if frame.hides_optimum else frame.solutions)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        for mark in self.result or ():
            colour = canvas.theme.text_colours.get(mark.colour, canvas.theme.ink)
            anchor = _paint_shape(canvas, mark, colour)
            pixel = canvas.viewport.to_pixels(anchor)
            if mark.label and canvas.viewport.in_view(pixel[None])[0]:
                _paint_label(canvas, frame, pixel, mark.label, colour)
        return []


def _paint_shape(canvas: Canvas, mark: PlacedMark, colour: str) -> Floats:
    """Draw the arrow, circle or dot, and return the place that its name belongs beside."""
    if mark.to is not None:
        canvas.arrow(mark.at, mark.to, canvas.pen(colour, 3))
        return mark.to
    if mark.radius is not None:
        outline: Floats = mark.at + mark.radius * _CIRCLE
        canvas.segments(outline[:-1], outline[1:], canvas.pen(colour, 1.5))
        return np.array(outline[15])
    canvas.circles(mark.at, 3.5, canvas.pen(canvas.theme.paper, 1), colour)
    return mark.at


def _paint_label(canvas: Canvas, frame: Frame, pixel: Floats, label: str, colour: str) -> None:
    """Write the label on the side that is farthest from the points, lines and other labels."""
    viewport, name = canvas.viewport, RichText(label, _FONT_SIZE * canvas.scale, colour)
    size = np.array([0, name.height(viewport.rect.width())])
    size[0] = name.used_width
    middles = pixel + _LABEL_DIRECTIONS * (size / 2 + 9 * canvas.scale)
    ends = np.vstack([np.empty((0, 4)), *canvas.drawn_lines])[:_MAX_OBSTACLES]
    on_lines = np.linspace(ends[:, :2], ends[:, 2:], 60).reshape(-1, 2)
    labels = np.reshape([box.center().toTuple() for box in canvas.label_boxes], (-1, 2))
    taken = np.vstack([viewport.to_pixels(frame.places[:_MAX_OBSTACLES]), on_lines, labels])
    room = np.hypot(*(middles[:, None] - taken).T).min(axis=0, initial=_ENOUGH_ROOM * canvas.scale)
    box = QRectF(0, 0, *size)
    box.moveCenter(QPointF(*middles[np.where(viewport.in_view(middles, -10), room, -1).argmax()]))
    canvas.label_boxes.append(box)
    canvas.label_backdrop(box)
    name.paint(canvas.painter, QRectF(box.left(), box.top(), viewport.rect.width(), size[1]))
