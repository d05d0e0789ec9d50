"""Draws the slack of a linear soft-margin SVM on the plot: a segment from each point with ξ > 0 to
its class's margin line, labelled with ξ."""

import numpy as np

from marginlab.gui.drawing.canvas import Canvas, is_straight
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Mask, Rows
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.geometry import perpendiculars

from .helpers import visible_points
from .layer import SMALL_FONT, Layer, LegendRow, line_row

_MAX_SEGMENTS, _MAX_LABELLED = 150, 8
"""The most segments and labels. Beyond that, only selected and hovered points get them."""


def slack_points_to_draw(frame: Frame, slack: Mask) -> tuple[Rows, Rows]:
    """The points whose slack is drawn as a segment, and those whose slack is labelled too."""
    training, slack = frame.scene.training, slack & visible_points(frame)
    every, wanted = slack.nonzero()[0], training.indices_of_rows(frame.highlighted_rows)
    wanted = wanted[slack[wanted]]
    points = every if len(every) <= _MAX_SEGMENTS else wanted[:_MAX_SEGMENTS]
    labelled = every if len(every) <= _MAX_LABELLED else wanted[:_MAX_LABELLED]
    return points, labelled if frame.shows(Part.XI) else labelled[:0]


class SlackSegments(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        optimum, f = None if frame.step else frame.drawn_answer, frame.f
        if not (optimum and optimum.margin_levels and f and is_straight(f)):
            return []
        if not frame.projection.is_exact_for(optimum.boundary):
            return []
        row = line_row(canvas, "slack ξ/‖w‖", canvas.pen(canvas.theme.muted), Part.SLACK)
        if not frame.shows(Part.SLACK):
            return [row]
        points, labelled = slack_points_to_draw(frame, optimum.xi > 0)
        X = frame.X[points]
        if not len(points) or (found := perpendiculars(f, X, frame.y[points])) is None:
            return []
        for label in (-1, 1):
            if (mine := frame.y[points] == label).any():
                pen = canvas.pen(faded(canvas.sign_colour(label), 0.75), 1.6)
                canvas.segments(found.points[mine], found.feet[mine], pen)
        for index in points.searchsorted(labelled).tolist():
            point, start, end = points[index], found.points[index], found.feet[index]
            text = f"ξ = {show(optimum.xi[point], frame.fractions, digits=3)}"
            places = start + np.outer((0.55, 0.8, 0.35), end - start)
            canvas.tag(places, text, canvas.sign_colour(frame.y[point]), SMALL_FONT, away=3)
        return [row] if np.count_nonzero(optimum.xi) <= _MAX_SEGMENTS else []
