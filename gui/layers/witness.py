"""Why a hard margin is impossible: the two hulls, and a point that lies in both."""

from functools import partial

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.study.geometry import Hulls, hulls

from .layer import Key, Layer, line_key


def paint_hulls(canvas: Canvas, found: Hulls) -> Key:
    for label, corners in ((1, found.positive), (-1, found.negative)):
        colour = canvas.theme.of_class(label)
        canvas.shape(corners, canvas.pen(colour), faded(colour, 0.14))
    return line_key(canvas, "convex hulls", canvas.pen(canvas.theme.muted))


class HullsMeet(Layer):
    def job(self, frame: Frame) -> Job | None:
        scene = frame.scene
        meet = frame.solution and frame.solution.witness and scene.model.kernel.linear
        return partial(hulls, frame.X, frame.y) if meet else None

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if not (frame.solution and (witness := frame.solution.witness)):
            return []
        keys = [paint_hulls(canvas, self.result)] if self.result else []
        pen = canvas.pen(canvas.theme.bad, 2.5)
        if witness.point is None:
            canvas.rings(frame.X[witness.rows], 13, pen)
            return [line_key(canvas, "points whose hulls meet after Φ", pen)]
        canvas.crosses(witness.point, 6, pen)
        canvas.rings(witness.point, 13, pen)
        canvas.label(witness.point, "in both hulls", canvas.theme.bad, (12, 12))
        return keys
