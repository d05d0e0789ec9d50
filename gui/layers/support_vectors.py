"""Two overlays that show that only the support vectors decide the boundary. One hides every other
point. The other trains the SVM again without the selected points, and draws that boundary."""

from dataclasses import replace
from functools import partial

from marginlab.gui.drawing.canvas import DOTTED, Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import counted
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.subproblem import Subproblem
from marginlab.solver.solution import Solution, Status
from marginlab.solver.study.needs import ANY_KIND
from marginlab.solver.study.removal import Retraining, strongest_support_vector

from . import marks
from .helpers import label_boundary, why_no_optimum, with_slice_note
from .layer import Layer, LegendRow, line_row
from .points import selection_radius

_MAX_MARKED = 100
_NO_BOUNDARY_REASONS = {
    Status.NEEDS_BOTH_CLASSES: "a class would have no points left",
    Status.NOT_SEPARABLE: "the rest is still not separable",
    Status.NOT_CONVEX: "the problem on the rest is not convex",
    Status.NOT_CERTIFIED: "no answer for the rest could be certified",
}


class SupportOnly(Layer):
    """Adds only a line to the legend. The layers that draw points leave out `Frame.hidden_rows`."""

    name = "support_only"
    title = "Only &Support Vectors"
    shortcut = "S"
    tooltip = "Hide every point with α = 0. The points stay in the scene"
    needs = (ANY_KIND,)
    needs_one_pair = False

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if (hidden := frame.non_support_rows) is None:
            return why_no_optimum(frame)
        count = frame.number_text(counted(int(hidden.sum()), "point"), Part.SUPPORT)
        return [LegendRow(f"{count} with α = 0 hidden")]


def _left_out_points(frame: Frame) -> Rows:
    """The selected points, or else the support vector with the largest α."""
    best, points = frame.optimum, frame.selected_points
    return strongest_support_vector(best) if best and not len(points) else points


def _retrain_without(solution: Solution, subproblem: Subproblem, points: Rows) -> Retraining:
    rest = replace(subproblem, data=subproblem.data.without_rows(subproblem.training.rows[points]))
    return Retraining(solution, points, rest.problem())  # balanced weights change with the counts


class RetrainedBoundary(Layer):
    name = "without"
    title = "&What If It Were Gone?"
    shortcut = "7"
    tooltip = "The boundary without the selected points. Only a support vector can change w"
    follows_selection = True

    def job(self, frame: Frame) -> Job | None:
        if frame.hides_optimum or not frame.solution or not len(points := _left_out_points(frame)):
            return None
        return partial(_retrain_without, frame.solution, frame.scene.subproblem, points)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if frame.hides_optimum or frame.solution is None:
            return why_no_optimum(frame)
        if not len(points := _left_out_points(frame)):
            return [LegendRow("no point is selected")]
        if len(points) <= _MAX_MARKED:
            reach = selection_radius(canvas, frame)
            marks.draw_on_points(canvas, marks.strike_through, frame.X[points], reach)
        text = f"as if point {frame.point_number(points[0])} were gone"
        if len(points) > 1:
            text = f"as if {len(points):,} points were gone"
        legend = [LegendRow(text, marks.for_legend(canvas, marks.strike_through))]
        legend += _paint_boundary(canvas, frame, self.result)
        if not len(frame.selection):
            legend.append(LegendRow("select any other", is_hint=True))
        return legend


def _paint_boundary(canvas: Canvas, frame: Frame, removal: Retraining | None) -> list[LegendRow]:
    if removal is None:
        return [LegendRow("solving…")]
    if (rest := removal.solution.optimum) is None:
        return [LegendRow(_NO_BOUNDARY_REASONS[removal.solution.status])]
    if rest.margin is None:
        return [LegendRow("the rest has w = 0, and no boundary")]
    pen, ink = canvas.pen(faded(canvas.theme.ink, 0.28), 7), canvas.theme.ink
    if not removal.has_changed:
        outcome = "the boundary does not move"
    elif removal.w_change is not None and removal.b_change and not removal.w_change.any():
        outcome = f"w stays, b moves by {frame.number_text(removal.b_change, Part.B)}"
    else:
        margins = (frame.optimum.margin if frame.optimum else None, rest.margin)
        change = " → ".join(frame.number_text(each, Part.WIDTH) for each in margins if each)
        outcome = f"margin {change}"
    shown = frame.optimum if frame.optimum and not removal.has_changed else rest
    if (f := frame.projection.function_in_plot(shown.boundary)) is None:
        return [LegendRow(outcome), LegendRow("choose two features to see that boundary")]
    dots = canvas.pen(canvas.theme.muted, 1.3, DOTTED)
    canvas.boundary(f, pen, dots if removal.has_changed else None)
    label_boundary(canvas, f, outcome, ink)
    return [line_row(canvas, with_slice_note(frame, shown.boundary, f"without: {outcome}"), pen)]
