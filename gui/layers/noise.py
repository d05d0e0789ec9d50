"""Draws a circle around each training point, with the geometric margin as its radius, to show how
far the points could move before one crossed the decision boundary."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPen

from marginlab.gui.drawing.canvas import DASHED, NO_BRUSH, Canvas
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import counted
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.geometry import ClearanceCircles
from marginlab.solver.study.needs import CLASSES, LINEAR, PLANE

from .helpers import users_line, visible_points, why_no_optimum
from .layer import LARGE_FONT, Layer, LegendRow, line_row

_OF_THE_SVM, _OF_YOUR_LINE = "the SVM tolerates noise of {}", "your line tolerates noise of {}"
_MAX_CIRCLES, _MAX_FILLED = 60, 16
_MAX_RADIUS, _MAX_DASHED_RADIUS = 1e5, 1e3  # pixels; past these Qt draws wrongly, or slowly


class NoiseCircles(Layer):
    name = "noise"
    title = "&Noise Circles"
    shortcut = "3"
    tooltip = "How far each point can move before it crosses the line"
    needs = (CLASSES, LINEAR, PLANE)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        theme, legend = canvas.theme, []
        if (best := frame.optimum) and best.margin:
            circles = ClearanceCircles(best.margins * best.margin, best.margin, _MAX_CIRCLES)
            legend += _paint_noise(canvas, frame, circles, _OF_THE_SVM, theme.muted, Part.WIDTH)
        if (line := users_line(frame)) and line.weights.any() and len(frame.y):
            distances = frame.y * line(frame.X) / math.hypot(*line.weights)
            if (radius := float(distances.min())) > 0:
                circles = ClearanceCircles(distances, radius, _MAX_CIRCLES)
                legend += _paint_noise(canvas, frame, circles, _OF_YOUR_LINE, theme.accent)
            else:
                legend.append(LegendRow("your line tolerates no noise at all"))
        return legend or why_no_optimum(frame)


def _paint_noise(
    canvas: Canvas, frame: Frame, circles: ClearanceCircles, verdict: str, colour: str, *parts: str
) -> list[LegendRow]:
    centres, gaps, count = frame.X[circles.rows], circles.gaps, len(frame.y)
    touching, crossing = canvas.pen(colour, 1.8), canvas.pen(canvas.theme.bad, 1.3, DASHED)
    fill, few = faded(colour, 0.1), count <= _MAX_FILLED
    shown = visible_points(frame)[circles.rows]
    for which, pen, inside in (
        (gaps > 0, canvas.pen(faded(colour, 0.7 if few else 0.3), 1), fill if few else None),
        (gaps < 0, crossing, None),
        (gaps == 0, touching, fill),
    ):
        _draw_circles(canvas, centres[shown & which], circles.radius, pen, inside)
    radius = frame.number_text(circles.radius, *parts)
    around = circles.radius * np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])
    closest = centres[np.abs(gaps).argsort()[:3]]
    canvas.tag(closest[:, None] + around, f"radius {radius}", colour, LARGE_FONT, away=3)
    over = frame.number_text(counted(circles.crossings, "circle"))
    if circles.crossings:
        legend = [
            line_row(canvas, f"noise of radius 1/‖w‖ = {radius}", touching),
            line_row(canvas, f"{over} over the line: ξ > 0", crossing),
        ]
    else:
        legend = [line_row(canvas, verdict.format(radius), touching)]
    if count > _MAX_CIRCLES:
        legend.append(LegendRow(f"{_MAX_CIRCLES} of {count:,} circles drawn"))
    return legend


def _draw_circles(canvas: Canvas, X: Floats, radius: float, pen: QPen, fill: QColor | None) -> None:
    """Draw circles whose radius is in the data's units. Unequal axes make ellipses of them."""
    radii, pixels = radius / canvas.viewport.pixel_size, canvas.viewport.to_pixels(X)
    if radii.max() <= _MAX_RADIUS:
        canvas.painter.setPen(pen if radii.max() < _MAX_DASHED_RADIUS else QPen(pen.color()))
        canvas.painter.setBrush(NO_BRUSH if fill is None else fill)
        for x, y in pixels[canvas.viewport.in_view(pixels, radii.max())].tolist():
            canvas.painter.drawEllipse(QPointF(x, y), *radii.tolist())
