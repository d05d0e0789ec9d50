"""The two convex hulls, and the shortest segment between them."""

from functools import partial

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import show_fixed
from marginlab.solver.study.geometry import Hulls, hulls

from .layer import Key, Layer, line_key
from .overlay import CROSS, cross_key, without_optimum
from .witness import paint_hulls


class ConvexHulls(Layer):
    name = "hulls"
    title = "&Convex Hulls"
    key = "5"
    tip = "The fattest line cuts the shortest segment between the two hulls in half"
    straight_only = True

    def job(self, frame: Frame) -> Job | None:
        return partial(hulls, frame.X, frame.y)

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        found: Hulls | None = self.result
        if frame.solution and frame.solution.witness:  # `HullsMeet` has drawn them
            return [Key("the hulls meet: no shortest segment")]
        if found is None:
            return [Key("convex hulls: working…")]
        keys = [paint_hulls(canvas, found)]
        if found.shared is not None:
            pen = canvas.pen(canvas.theme.bad, 2.5)
            canvas.crosses(found.shared, CROSS, pen)
            return [*keys, cross_key(canvas, "in both hulls: not separable", pen)]
        if found.bridge is None or found.distance is None:
            return keys
        if frame.concealed:
            return keys + without_optimum("shortest segment", frame)
        colour, length = canvas.theme.good, show_fixed(found.distance, frame.fractions)
        pen = canvas.pen(colour, 3.5)
        canvas.segments(found.bridge[0], found.bridge[1], pen)
        canvas.rings(found.bridge, 3.5, pen, colour)
        return [
            *keys,
            line_key(canvas, f"shortest segment {length}", pen),
            Key("= the hard margin’s width"),
        ]
