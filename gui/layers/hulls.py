"""Draws the two classes' convex hulls on the plot, with the shortest segment between them. If they
overlap, it marks a point in both: the proof that no hard margin exists."""

from functools import partial

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.parts import Part
from marginlab.solver.solution import HullOverlap
from marginlab.solver.study.geometry import ClassHulls
from marginlab.solver.study.needs import BIAS, CLASSES, LINEAR, PLANE, first_unmet

from . import marks
from .helpers import why_no_optimum
from .layer import LARGE_FONT, MEDIUM_FONT, Layer, LegendRow, line_row

_OVERLAP_LABELS = {
    (True, True): "points whose hulls meet",
    (True, False): "points whose hulls meet in feature space",
    (False, True): "points that b = 0 cannot separate",
    (False, False): "points that b = 0 cannot separate in feature space",
}
"""The legend for the points of the proof, by (whether there is a bias, whether K is linear)."""


def _paint_hulls(canvas: Canvas, found: ClassHulls) -> LegendRow:
    for label, corners in ((1, found.positive), (-1, found.negative)):
        colour = canvas.sign_colour(label)
        canvas.convex_polygon(corners, canvas.pen(colour), faded(colour, 0.14))
    return line_row(canvas, "convex hulls", canvas.pen(canvas.theme.muted))


def _paint_shared_point(canvas: Canvas, place: Floats) -> None:
    marks.draw_on_points(canvas, marks.star, place, 19 * canvas.scale)
    canvas.tag(place, "in both hulls", canvas.theme.bad, MEDIUM_FONT, away=19)


def _hull_overlap(frame: Frame) -> HullOverlap | None:
    return None if frame.is_overview or not frame.solution else frame.solution.hull_overlap


def _can_draw_hulls(frame: Frame) -> bool:
    return first_unmet(frame.scene, (LINEAR, PLANE, BIAS)) is None


class InseparabilityProof(Layer):
    """Marks where the hulls meet, or the points that make them meet, when a hard margin fails."""

    def job(self, frame: Frame) -> Job | None:
        meet = _hull_overlap(frame) and _can_draw_hulls(frame)
        return partial(ClassHulls, frame.X, frame.y) if meet else None

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if not ((overlap := _hull_overlap(frame)) and frame.shows(Part.STATUS)):
            return []
        if _can_draw_hulls(frame):
            legend = [_paint_hulls(canvas, self.result)] if self.result else []
            if overlap.point is not None:
                _paint_shared_point(canvas, overlap.point)
            return legend
        marks.draw_on_points(canvas, marks.star, frame.X[overlap.rows], 15 * canvas.scale)
        text = _OVERLAP_LABELS[frame.scene.model.bias, frame.scene.model.kernel.is_linear]
        return [LegendRow(text, marks.for_legend(canvas, marks.star, 8))]


class ConvexHulls(Layer):
    name = "hulls"
    title = "&Convex Hulls"
    shortcut = "5"
    tooltip = "The maximum-margin hyperplane bisects the shortest segment between the two hulls"
    needs = (CLASSES, LINEAR, PLANE, BIAS)

    def job(self, frame: Frame) -> Job | None:
        return partial(ClassHulls, frame.X, frame.y)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        found: ClassHulls | None = self.result
        if _hull_overlap(frame) and frame.shows(Part.STATUS):  # `InseparabilityProof` drew them
            return [LegendRow("the hulls meet: no shortest segment")]
        if found is None:
            return [LegendRow("convex hulls: working…")]
        legend = [_paint_hulls(canvas, found)]
        if found.common_point is not None:
            _paint_shared_point(canvas, found.common_point)
            star = marks.for_legend(canvas, marks.star, 8)
            return [*legend, LegendRow("in both hulls: not separable", star)]
        if found.shortest_segment is None or found.distance is None:
            return legend
        if frame.hides_optimum:
            return legend + why_no_optimum(frame, "shortest segment")
        colour, length = canvas.theme.good, frame.number_text(found.distance, Part.WIDTH)
        pen = canvas.pen(colour, 3.5)
        canvas.segments(found.shortest_segment[0], found.shortest_segment[1], pen)
        canvas.circles(found.shortest_segment, 3.5, pen, colour)
        canvas.tag(found.shortest_segment.mean(axis=0), length, colour, LARGE_FONT)
        legend.append(line_row(canvas, f"shortest segment {length}", pen))
        return [*legend, LegendRow("= the hard margin’s width")]
