"""A segment from each point with ξ > 0 to its own margin line."""

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.study.geometry import slack_segments

from .layer import Key, Layer, line_key

_MOST = 150
"""More would hide the points; then only the selected and the hovered get theirs."""


class Slack(Layer):
    straight_only = True

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if (optimum := frame.optimum) is None:
            return []
        rows = (optimum.xi > 0).nonzero()[0]
        if crowded := len(rows) > _MOST:
            rows = frame.pointed_at[optimum.xi[frame.pointed_at] > 0][:_MOST]
        if not len(rows) or (slack := slack_segments(optimum, rows)) is None:
            return []
        for label in (-1, 1):
            mine = frame.y[slack.rows] == label
            pen = canvas.pen(faded(canvas.theme.of_class(label), 0.75), 1.6)
            canvas.segments(slack.points[mine], slack.feet[mine], pen)
        return [] if crowded else [line_key(canvas, "slack ξ/‖w‖", canvas.pen(canvas.theme.muted))]
