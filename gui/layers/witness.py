"""Why a hard margin is impossible: the two hulls, and a point that lies in both."""

from functools import partial

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.geometry import Hulls, hulls

from . import marks
from .layer import Key, Layer, line_key
from .overlay import MEDIUM


def paint_hulls(canvas: Canvas, found: Hulls) -> Key:
    for label, corners in ((1, found.positive), (-1, found.negative)):
        colour = canvas.side(label)
        canvas.shape(corners, canvas.pen(colour), faded(colour, 0.14))
    return line_key(canvas, "convex hulls", canvas.pen(canvas.theme.muted))


def paint_shared(canvas: Canvas, place: Floats) -> None:
    marks.put(canvas, marks.clash, place, 19 * canvas.scale)
    canvas.tag(place, "in both hulls", canvas.theme.bad, MEDIUM, away=19)


class HullsMeet(Layer):
    def job(self, frame: Frame) -> Job | None:
        witness = None if frame.overview or not frame.solution else frame.solution.witness
        model = frame.scene.model
        meet = witness and model.kernel.linear and model.bias and frame.projection.whole
        return partial(hulls, frame.X, frame.y) if meet else None

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        witness = None if frame.overview or not frame.solution else frame.solution.witness
        if not (witness and frame.shows(Part.STATUS)):
            return []
        model = frame.scene.model
        keys = [paint_hulls(canvas, self.result)] if self.result else []
        if model.kernel.linear and model.bias and frame.projection.whole:
            if witness.point is not None:
                paint_shared(canvas, witness.point)
            return keys
        marks.put(canvas, marks.clash, frame.X[witness.rows], 15 * canvas.scale)
        text = "points whose hulls meet" if model.bias else "points that b = 0 cannot separate"
        text += "" if model.kernel.linear else " after Φ"
        return [Key(text, marks.symbol(canvas, marks.clash, 8))]
