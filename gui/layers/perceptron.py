"""The perceptron's lines, one for each order of visits, against the fattest."""

from functools import partial

import numpy as np

from solver.boundary import Hyperplane
from solver.lectures.geometry import Hulls
from solver.lectures.perceptron import PerceptronLine, against_the_fattest
from solver.numbers import counted, show_fixed

from ..background import Job
from ..frame import Frame
from ..plot.canvas import DASHED, DOTTED, SOLID, Canvas
from ..theme import faded
from .layer import Key, Layer, line_key
from .overlay import along, without_optimum


class PerceptronLines(Layer):
    name = "perceptron"
    title = "&Perceptron Lines"
    tip = "The perceptron's line depends on the order in which it visits the points"
    straight_only = True

    def __init__(self) -> None:
        self._last: list[PerceptronLine] = []

    def job(self, frame: Frame) -> Job | None:
        return partial(against_the_fattest, frame.scene.X, frame.scene.y)

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        green = canvas.theme.good
        if self.result is None:
            pen = canvas.pen(faded(green, 0.5), 1.3, DOTTED)
            for found in self._last:
                canvas.level(found.line, 0, pen)
            return [line_key(canvas, "perceptron: out of date; running…", pen)]
        self._last, hulls = self.result
        if not self._last:
            return [Key("perceptron: add points of both classes")]
        keys = []
        for letter, found in zip("ABCDE", self._last, strict=True):
            pen = canvas.pen(green, 1.5, SOLID if found.converged else DASHED)
            updates = counted(found.updates, "update")
            if found.converged and found.margin:
                edge = found.margin * float(np.hypot(*found.line.weights))
                canvas.between(found.line, -edge, edge, faded(green, 0.06))
                outcome = f"margin {show_fixed(found.margin, frame.fractions)}, {updates}"
            else:
                outcome = f"stopped at {updates}, at best {found.errors:,} wrong"
            canvas.level(found.line, 0, pen)
            keys.append(line_key(canvas, f"perceptron {letter}: {outcome}", pen))
        for index, found in enumerate(self._last):
            # Staggered, because two orders may find the same line.
            if (place := along(found.line, canvas.viewport, 0.05 + 0.05 * index)) is not None:
                canvas.label(place, "ABCDE"[index], green, (-8, 9))
        return keys + _paint_fattest(canvas, frame, hulls)


def _paint_fattest(canvas: Canvas, frame: Frame, hulls: Hulls) -> list[Key]:
    if hulls.shared is not None:
        return [Key("no line separates the classes: their hulls meet")]
    fattest = hulls.fattest
    if frame.concealed or fattest is None or fattest.w is None or fattest.margin is None:
        return without_optimum("fattest line", frame)
    pen = canvas.pen(canvas.theme.ink, 2.4)
    if not frame.scene.hard:  # the boundary on show may be another line
        pen = canvas.pen(canvas.theme.good, 3)
        canvas.level(Hyperplane(fattest.w, fattest.b), 0, pen)
    return [
        line_key(canvas, f"fattest line: margin {show_fixed(fattest.margin, frame.fractions)}", pen)
    ]
