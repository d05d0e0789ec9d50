"""Draws the lines that the perceptron finds when it visits the points in different orders, so that
their margins can be compared with the SVM's maximum margin."""

from functools import partial
from string import ascii_uppercase

from marginlab.gui.drawing.canvas import DOTTED, Canvas
from marginlab.gui.drawing.palette import dashed, series_colour
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import counted
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.geometry import ClassHulls
from marginlab.solver.study.needs import BIAS, LINEAR, PLANE
from marginlab.solver.study.perceptron import PerceptronLine, lines_and_hulls

from .helpers import label_boundary, why_no_optimum
from .layer import MEDIUM_FONT, Layer, LegendRow, line_row


class PerceptronLines(Layer):
    name = "perceptron"
    title = "&Perceptron Lines"
    shortcut = "2"
    tooltip = "The perceptron's line depends on the order in which it visits the points"
    needs = (LINEAR, PLANE, BIAS)

    def __init__(self) -> None:
        self._last: list[PerceptronLine] = []

    def job(self, frame: Frame) -> Job | None:
        return partial(lines_and_hulls, frame.X, frame.y)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        green = canvas.theme.good
        if self.result is None:
            pen = canvas.pen(faded(green, 0.5), 1.3, DOTTED)
            for found in self._last:
                canvas.level_curve(found.line, 0, pen)
            return [line_row(canvas, "out of date; running…", pen)]
        self._last, hulls = self.result
        if not self._last:
            return [LegendRow("add points of both classes")]
        legend = []
        for index, (letter, found) in enumerate(zip(ascii_uppercase, self._last, strict=False)):
            colour = series_colour(canvas.theme, index)
            pen = dashed(canvas.pen(colour, 1.9), index)
            if found.converged and found.margin:
                tag = frame.number_text(found.margin)
                text = f"margin {tag}, {frame.number_text(counted(found.updates, 'update'))}"
            else:
                errors = frame.number_text(f"{found.errors:,}")
                tag = f"{errors} misclassified"
                text = f"{errors} misclassified, stopped at update {found.updates:,}"
            canvas.level_curve(found.line, 0, pen)
            label_boundary(canvas, found.line, f"{letter} {tag}", colour, MEDIUM_FONT)
            legend.append(line_row(canvas, f"{letter}: {text}", pen))
        return legend + _paint_maximum_margin(canvas, frame, hulls)


def _paint_maximum_margin(canvas: Canvas, frame: Frame, hulls: ClassHulls) -> list[LegendRow]:
    if hulls.common_point is not None:
        return [LegendRow("not linearly separable: the convex hulls meet")]
    best = hulls.optimum
    if frame.hides_optimum or best is None or best.w is None or best.margin is None:
        return why_no_optimum(frame, "maximum margin")
    line, hard = Hyperplane(best.w, best.b), frame.scene.model.hard
    pen = canvas.pen(canvas.theme.ink, 2.4) if hard else canvas.pen(canvas.theme.muted, 4)
    margin = frame.number_text(best.margin, Part.WIDTH)
    if not hard:  # the boundary on show may be another line
        canvas.level_curve(line, 0, pen)
    if frame.shows(Part.BOUNDARY) or not hard:
        label_boundary(canvas, line, f"maximum {margin}", pen.color())
    return [line_row(canvas, f"maximum margin {margin}", pen)]
