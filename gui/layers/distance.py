"""Draws on the plot the weight vector w, and the perpendicular from a selected point to the
decision boundary, with its length |w·x + b| / ‖w‖."""

import math

import numpy as np
from PySide6.QtGui import QPen

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.geometry import farthest_row, perpendiculars
from marginlab.solver.study.needs import CLASSES, LINEAR, PLANE

from .helpers import least_crowded, places_along, users_line, visible_points, why_no_optimum
from .layer import LARGE_FONT, MEDIUM_FONT, Layer, LegendRow, line_row

_MAX_MEASURED = 3
_MIN_ARROW_LENGTH = 24  # pixels: a shorter w would be all arrowhead
_ARROW_POSITIONS = (0.3, 0.2, 0.4, 0.1, 0.5, 0.6, 0.7, 0.8, 0.9)  # along the line, best first


class DistanceAndW(Layer):
    name = "distance"
    title = "&Distance and w"
    shortcut = "4"
    tooltip = "The distance from the selected point to the line is |w·x + b| / ‖w‖"
    needs = (CLASSES, LINEAR, PLANE)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        X, best = frame.X, frame.optimum if frame.optimum and frame.optimum.norm else None
        line = Hyperplane(best.w, best.b) if best and best.w is not None else users_line(frame)
        if line is None or not line.weights.any():
            return why_no_optimum(frame)

        def number(value: float, part: Part) -> str:
            return frame.number_text(value, part) if best else frame.number_text(value)

        colour = canvas.theme.ink if best else canvas.theme.accent
        pen, norm = canvas.pen(colour, 1.8), math.hypot(*line.weights)
        weights = ", ".join(number(value, Part.W) for value in line.weights)
        label = f"w = ({weights})" if best else f"your w = ({weights})"
        if not _paint_w(canvas, line, X):
            label = f"{label}, not to scale"
        legend = [line_row(canvas, label, canvas.pen(canvas.theme.good, 3))]

        rows = frame.selected_points[:_MAX_MEASURED]
        if not len(rows):
            seen = canvas.viewport.in_view(canvas.viewport.to_pixels(X))
            seen = (seen & visible_points(frame)).nonzero()[0]
            rows = seen[farthest_row(line, X[seen])]
        found = perpendiculars(line, X[rows])
        assert found
        legend.append(line_row(canvas, "distance = |w·x + b| / ‖w‖", pen))
        for row, foot, signed in zip(rows, found.feet, found.distances, strict=True):
            distance = abs(best.margins[row] / norm if best else signed)  # free of rounding
            canvas.segments(X[row], foot, pen)
            _paint_right_angle(canvas, foot, arm := X[row] - foot, pen)
            text = number(distance, Part.F)
            canvas.tag(foot + np.outer((0.5, 0.3, 0.7), arm), text, colour, LARGE_FONT, 4)
            division = f"{number(distance * norm, Part.F)} / {number(norm, Part.WIDTH)} = {text}"
            legend.append(LegendRow(f"point {frame.point_number(row)}: {division}"))
        if not len(frame.selection):
            legend.append(LegendRow("select a point to measure it", is_hint=True))
        return legend


def _paint_w(canvas: Canvas, line: Hyperplane, X: Floats) -> bool:
    """Draw w. Returns False if the arrow cannot have its true length."""
    viewport, green = canvas.viewport, canvas.theme.good
    if (feet := places_along(line, viewport, _ARROW_POSITIONS)) is None:
        return True
    length = math.hypot(*(line.weights / viewport.pixel_size))
    longest = 0.5 * min(viewport.rect.width(), viewport.rect.height())
    drawn = min(max(length, _MIN_ARROW_LENGTH * canvas.scale), longest)
    arrow = line.weights * (drawn / length)
    foot = feet[least_crowded(feet[:, None] + np.outer((0.35, 0.7, 1), arrow), X, viewport)]
    canvas.arrow(foot, foot + arrow, canvas.pen(green, 3))
    _paint_right_angle(canvas, foot, arrow, canvas.pen(green))
    canvas.tag(foot + arrow, "w", green, MEDIUM_FONT, away=3)
    return drawn == length


def _paint_right_angle(canvas: Canvas, corner: Floats, arm: Floats, pen: QPen) -> None:
    if (length := math.hypot(*(arm / canvas.viewport.pixel_size))) > 14 * canvas.scale:
        out = arm * (9 * canvas.scale / length)
        side = out[::-1] * (-1, 1)
        side *= 9 * canvas.scale / math.hypot(*(side / canvas.viewport.pixel_size))
        canvas.segments(corner + np.array([out, side]), [corner + out + side] * 2, pen)
