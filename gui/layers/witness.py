"""Why a hard margin is impossible: the two hulls, and a point that lies in both."""

from functools import partial

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.parts import Part
from marginlab.solver.solution import Witness
from marginlab.solver.study.geometry import Hulls, hulls
from marginlab.solver.study.needs import BIAS, LINEAR, PLANE, unmet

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


def _witness(frame: Frame) -> Witness | None:
    return None if frame.overview or not frame.solution else frame.solution.witness


def _hulls_are_seen(frame: Frame) -> bool:
    return unmet(frame.scene, (LINEAR, PLANE, BIAS)) is None


class HullsMeet(Layer):
    def job(self, frame: Frame) -> Job | None:
        meet = _witness(frame) and _hulls_are_seen(frame)
        return partial(hulls, frame.X, frame.y) if meet else None

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if not ((witness := _witness(frame)) and frame.shows(Part.STATUS)):
            return []
        if _hulls_are_seen(frame):
            keys = [paint_hulls(canvas, self.result)] if self.result else []
            if witness.point is not None:
                paint_shared(canvas, witness.point)
            return keys
        model = frame.scene.model
        marks.put(canvas, marks.clash, frame.X[witness.rows], 15 * canvas.scale)
        text = "points whose hulls meet" if model.bias else "points that b = 0 cannot separate"
        text += "" if model.kernel.linear else " in feature space"
        return [Key(text, marks.symbol(canvas, marks.clash, 8))]
