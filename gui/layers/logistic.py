"""Fits logistic regression to the same points with the same C, and draws its decision boundary on
the plot, for comparison with the SVM's."""

from functools import partial

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.palette import dashed, series_colour
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import show
from marginlab.solver.study.loss import LogisticRegression
from marginlab.solver.study.needs import INNER_PRODUCT, SOFT

from .helpers import label_boundary, why_no_optimum, with_slice_note
from .layer import Layer, LegendRow, line_row, result_or_message


class LogisticLine(Layer):
    name = "logistic"
    title = "&Logistic Regression"
    shortcut = "L"
    tooltip = "The boundary that the logistic loss gives, with the same C. Every point pulls on it"
    needs = (INNER_PRODUCT, SOFT)

    def job(self, frame: Frame) -> Job | None:
        if frame.solution is None:
            return None
        return partial(result_or_message, LogisticRegression, frame.solution.problem)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        found: LogisticRegression | str | None = self.result
        if frame.hides_optimum or not frame.solution:  # it lies close to the optimum
            return why_no_optimum(frame)
        if not isinstance(found, LogisticRegression):
            return [LegendRow(found or "fitting…")]
        if (f := frame.projection.function_in_plot(found.boundary)) is None:
            return [LegendRow("choose two features to see it")]
        colour = series_colour(canvas.theme, 4)
        pen = dashed(canvas.pen(colour, 2.6), 2)
        canvas.level_curve(f, 0, pen)
        wrong = frame.number_text(f"{int((found.margins <= 0).sum()):,}")
        label_boundary(canvas, f, f"logistic: {wrong} wrong", colour)
        return [
            line_row(canvas, with_slice_note(frame, found.boundary, "probability ½"), pen),
            LegendRow(f"C = {show(frame.scene.model.C)}, ‖w‖ = {frame.number_text(found.norm)}"),
        ]
