"""The perceptron's lines, one for each order of visits, against the fattest."""

import math
from functools import partial
from string import ascii_uppercase

import numpy as np

from marginlab.gui.drawing.canvas import DASHED, DOTTED, SOLID, Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import counted, show_fixed
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.study.geometry import Hulls
from marginlab.solver.study.perceptron import PerceptronLine, against_the_fattest

from .layer import Key, Layer, line_key
from .overlay import GuardedKey, along, paint_glyph, roomiest, without_optimum


class PerceptronLines(Layer):
    name = "perceptron"
    title = "&Perceptron Lines"
    key = "2"
    tip = "The perceptron's line depends on the order in which it visits the points"
    straight_only = True

    def __init__(self) -> None:
        self._last: list[PerceptronLine] = []

    def job(self, frame: Frame) -> Job | None:
        return partial(against_the_fattest, frame.X, frame.y)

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
        for letter, found in zip(ascii_uppercase, self._last, strict=False):
            pen = canvas.pen(green, 1.5, SOLID if found.converged else DASHED)
            if found.converged and found.margin:
                edge = found.margin * math.hypot(*found.line.weights)
                canvas.between(found.line, -edge, edge, faded(green, 0.06))
                margin = show_fixed(found.margin, frame.fractions)
                outcome = f"margin {margin}, {counted(found.updates, 'update')}"
            else:
                outcome = f"{found.errors:,} wrong, cut off at update {found.updates:,}"
            canvas.level(found.line, 0, pen)
            keys.append(line_key(canvas, f"{letter}: {outcome}", pen))
        keys += _paint_fattest(canvas, frame, hulls)
        letters = _paint_letters(canvas, [found.line for found in self._last])
        return [GuardedKey("perceptron, by order of visits", places=letters), *keys]


def _paint_letters(canvas: Canvas, lines: list[Hyperplane]) -> Floats:
    """Each sits on its line, towards the end where the other lines leave more room."""
    viewport, green, places = canvas.viewport, canvas.theme.good, []
    traces = [along(line, viewport, np.linspace(0, 1, 50)) for line in lines]
    canvas.use_font(12, bold=True)
    for index, line in enumerate(lines):
        inset = 0.04 + 0.05 * index  # staggered, as the lines may lie close together
        if (ends := along(line, viewport, (inset, 1 - inset))) is not None:
            others = [t for t in traces if t is not None and t is not traces[index]]
            places.append(ends[roomiest(ends, np.reshape(others, (-1, 2)), viewport)])
            canvas.rings(places[-1], 9, canvas.pen(green, 1.2), canvas.theme.paper)
            paint_glyph(canvas, viewport.to_pixels(places[-1]), ascii_uppercase[index], green)
    return np.reshape(places, (-1, 2))


def _paint_fattest(canvas: Canvas, frame: Frame, hulls: Hulls) -> list[Key]:
    if hulls.shared is not None:
        return [Key("no line can separate: the hulls meet")]
    fattest = hulls.fattest
    if frame.concealed or fattest is None or fattest.w is None or fattest.margin is None:
        return without_optimum("fattest line", frame)
    pen = canvas.pen(canvas.theme.ink, 2.4)
    if not frame.scene.model.hard:  # the boundary on show may be another line
        pen = canvas.pen(canvas.theme.good, 3)
        canvas.level(Hyperplane(fattest.w, fattest.b), 0, pen)
    return [
        line_key(canvas, f"fattest line: margin {show_fixed(fattest.margin, frame.fractions)}", pen)
    ]
