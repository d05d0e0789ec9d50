"""The two convex hulls, and the shortest segment between them."""

from functools import partial

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.geometry import Hulls, hulls
from marginlab.solver.study.needs import BIAS, CLASSES, LINEAR, PLANE

from . import marks
from .layer import Key, Layer, line_key
from .overlay import LARGE, without_optimum
from .witness import paint_hulls, paint_shared


class ConvexHulls(Layer):
    name = "hulls"
    title = "&Convex Hulls"
    key = "5"
    tip = "The maximum-margin hyperplane bisects the shortest segment between the two hulls"
    needs = (CLASSES, LINEAR, PLANE, BIAS)

    def job(self, frame: Frame) -> Job | None:
        return partial(hulls, frame.X, frame.y)

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        found: Hulls | None = self.result
        if frame.solution and frame.solution.witness and frame.shows(Part.STATUS):
            # `HullsMeet` has drawn them
            return [Key("the hulls meet: no shortest segment")]
        if found is None:
            return [Key("convex hulls: working…")]
        keys = [paint_hulls(canvas, found)]
        if found.shared is not None:
            paint_shared(canvas, found.shared)
            star = marks.symbol(canvas, marks.clash, 8)
            return [*keys, Key("in both hulls: not separable", star)]
        if found.bridge is None or found.distance is None:
            return keys
        if frame.concealed:
            return keys + without_optimum(frame, "shortest segment")
        colour, length = canvas.theme.good, frame.number_text(found.distance, Part.WIDTH)
        pen = canvas.pen(colour, 3.5)
        canvas.segments(found.bridge[0], found.bridge[1], pen)
        canvas.rings(found.bridge, 3.5, pen, colour)
        canvas.tag(found.bridge.mean(axis=0), length, colour, LARGE)
        return [
            *keys,
            line_key(canvas, f"shortest segment {length}", pen),
            Key("= the hard margin’s width"),
        ]
