"""Draws the boundaries that a student makes by hand, to compare with the SVM's: “Your Line”, which
is dragged on the plot in search of the maximum margin, and “Your Formula”, a typed f(x)."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from marginlab.gui.drawing.canvas import DOTTED, Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import OWN_LINE_NEEDS, Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import counted, show_sum
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.units import rescaled_boundary
from marginlab.solver.study import own_line
from marginlab.solver.study.boundary_scores import BoundaryScores
from marginlab.solver.study.geometry import perpendiculars
from marginlab.solver.study.own_boundary import formula_of, score_own_boundary

from . import marks
from .helpers import label_boundary, least_crowded, places_along, why_no_optimum
from .layer import DragHandle, Layer, LegendRow, line_row, swatch_row
from .markers import Marker

_KNOB_RADIUS, _GRAB_DISTANCE = 7, 7  # pixels: a knob's radius, and how far off the mouse may be
_KNOB_POSITIONS = ((0.2, 0.27, 0.14, 0.34), (0.7, 0.77, 0.63, 0.86))  # of the line, best first
_DIAMOND_RADIUS, _CROSS_RADIUS = 17, 11
_MAX_CROSSES = 60


class YourLine(Layer):
    name = "own_line"
    title = "&Your Line"
    shortcut = "1"
    tooltip = "Drag a line of your own to widen its margin. The optimum is hidden until revealed"
    needs = OWN_LINE_NEEDS

    _last_drag: tuple[object, Floats] = (None, np.empty((0, 2)))
    """A line that was dragged, and where that left its knobs."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        line, accent = own_line.current_line(frame.scene), canvas.theme.accent
        w1, w2, b = own_line.coefficients_of(line)
        if not (w1 or w2):
            return [LegendRow("your line: there is none, as w = 0")]
        pen, thin = canvas.pen(accent, 3), canvas.pen(accent, 1.3, DOTTED)
        equation = show_sum([(w1, "x₁"), (w2, "x₂"), (b, "")], frame.fractions)
        text = f"your line: {equation} = 0"
        if places_along(line, canvas.viewport, 0) is None:
            text = f"your line (out of view): {equation} = 0"
        legend = [line_row(canvas, text, pen), line_row(canvas, "your f = ±1", thin)]
        if scores := own_line.score_line(line, frame.scene.problem()):
            legend += _paint_margin(canvas, frame, line, scores)
            legend += _objective_rows(frame, scores)
        else:
            legend.append(LegendRow(f"width 2/‖w‖ = {frame.number_text(2 / math.hypot(w1, w2))}"))
        canvas.boundary(line, pen, thin)
        knobs = self.knobs(line, frame.X, canvas.viewport)
        if canvas.on_screen and knobs is not None:
            canvas.circles(knobs, _KNOB_RADIUS, canvas.pen(accent, 2.5), canvas.theme.paper)
        _paint_side_signs(canvas, line)
        return legend

    def handle_at(self, frame: Frame, viewport: Viewport, pixel: Floats) -> DragHandle | None:
        line = own_line.current_line(frame.scene)
        if (knobs := self.knobs(line, frame.X, viewport)) is None:
            return None
        mouse, offsets = viewport.to_plane(pixel), viewport.to_pixels(knobs) - pixel
        held = int(np.hypot(*offsets.T).argmin())

        def turn(scene: Scene, to: Floats) -> Scene:
            moved = knobs.copy()
            moved[held] = to
            turned = own_line.rotated_towards(line, knobs[1 - held], knobs[held], to)
            return self._finish_move(scene, turned, moved)

        def shift(scene: Scene, to: Floats) -> Scene:
            shifted = own_line.shifted_through(line, to)
            unit = viewport.pixel_size  # the knobs move square to the line as it looks
            feet = perpendiculars(Hyperplane(shifted.weights * unit, shifted.b), knobs / unit)
            return self._finish_move(scene, shifted, feet.feet * unit if feet else knobs)

        if math.hypot(*offsets[held]) <= _KNOB_RADIUS + _GRAB_DISTANCE:
            return DragHandle("Turn your line", turn)
        f_per_pixel = math.hypot(*(line.weights * viewport.pixel_size))
        near = abs(line(mouse[None])[0]) <= _GRAB_DISTANCE * f_per_pixel
        return DragHandle("Move your line", shift) if near else None

    def _finish_move(self, scene: Scene, line: Hyperplane, knobs: Floats) -> Scene:
        self._last_drag = (own_line.coefficients_of(line), knobs)
        return own_line.with_line(scene, line)

    def knobs(self, line: Hyperplane, X: Floats, viewport: Viewport) -> Floats | None:
        """The places of the two round handles that turn the line, or None if it is out of view."""
        numbers, knobs = self._last_drag
        if numbers == own_line.coefficients_of(line):
            pixels = viewport.to_pixels(knobs)
            if viewport.in_view(pixels).all() and math.dist(*pixels) > 2 * _KNOB_RADIUS:
                return knobs
        if (places := places_along(line, viewport, _KNOB_POSITIONS)) is None:
            return None
        return np.array([each[least_crowded(each, X, viewport)] for each in places])


def _paint_side_signs(canvas: Canvas, line: Hyperplane) -> None:
    if (place := places_along(line, canvas.viewport, 0.07)) is not None:
        across = line.weights * canvas.viewport.pixel_size * (1, -1)
        across *= 15 * canvas.scale / math.hypot(*across)
        canvas.use_font(18, bold=True)
        for sign, text in ((1, "+"), (-1, "−")):
            x, y = canvas.viewport.to_pixels(place) + sign * across
            canvas.text(QRectF(x, y, 0, 0), text, canvas.theme.accent, Qt.AlignmentFlag.AlignCenter)


def _paint_margin(
    canvas: Canvas, frame: Frame, line: Hyperplane, own: BoundaryScores
) -> list[LegendRow]:
    """Shade the line's margin, or cross out its errors, and mark the point with least margin."""
    theme, X = canvas.theme, frame.X
    fill, number = faded(theme.accent, 0.16), frame.number_text
    if own.margin and own.width:
        canvas.fill_between(line, -own.functional_margin, own.functional_margin, fill)
        margin, width = number(own.margin), number(own.width)
        label_boundary(canvas, line, f"your margin {margin}", theme.accent)
        outcome = swatch_row(canvas, f"your margin {margin}, width {width}", fill)
    else:
        wrong = number(counted(len(own.error_rows), "point"))
        label_boundary(canvas, line, f"{wrong} wrong", theme.accent)
        if len(crossed := X[own.error_rows]) <= _MAX_CROSSES:
            marks.draw_on_points(canvas, _error_cross, crossed, _CROSS_RADIUS * canvas.scale)
        outcome = LegendRow(f"no margin: {wrong} wrong", marks.for_legend(canvas, _error_cross, 5))
    if found := perpendiculars(line, X[[own.worst_point]]):
        canvas.segments(found.points, found.feet, canvas.pen(theme.accent, 2))
    marks.draw_on_points(canvas, marks.diamond, X[own.worst_point], _DIAMOND_RADIUS * canvas.scale)
    least, point = number(own.functional_margin), frame.point_number(own.worst_point)
    text = f"functional margin {least}, at point {point}"
    return [outcome, LegendRow(text, marks.for_legend(canvas, marks.diamond))]


def _error_cross(canvas: Canvas, at: QPointF, reach: float) -> None:
    """Draw a cross on a point that the user's line misclassifies, in that line's colour."""
    theme = replace(canvas.theme, bad=canvas.theme.accent)
    Marker(theme, 5.5 * canvas.scale).draw_cross(canvas.painter, at, reach)


def _objective_rows(frame: Frame, scores: BoundaryScores) -> list[LegendRow]:
    number, problem, best = frame.number_text, frame.scene.problem(), frame.optimum
    slack = ("CΣξ" if problem.weights is None else "ΣCₙξₙ") + ("²" if problem.squared_loss else "")
    yours = "none" if scores.objective is None else number(scores.objective)
    text = f"your ½‖w‖² + {slack}: {yours}" if problem.C else f"your ½‖w‖² at min m = 1: {yours}"
    legend = [LegendRow(text)]
    if best is None:
        return legend + why_no_optimum(frame, "optimum")
    least = number(best.primal_objective, Part.OBJECTIVE)
    if problem.C is None and best.margin:
        return [*legend, LegendRow(f"optimum: {least}, margin {number(best.margin, Part.WIDTH)}")]
    return [*legend, LegendRow(f"optimum: {least}")]


class YourFormula(Layer):
    name = "own_formula"
    title = "Your For&mula"
    tooltip = "Type any f(x), to draw its boundary and score each point in the table"

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if (typed := formula_of(frame.scene)) is None:
            return [LegendRow("type one in the bar")]
        data = frame.scene.data
        drawn = rescaled_boundary(typed, None, data.scaling)  # it is typed in the file's own units
        if len(data.features) > 2 or (f := frame.projection.function_in_plot(drawn)) is None:
            return [LegendRow("its values are in the table")]
        accent = canvas.theme.accent
        pen, thin = canvas.pen(accent, 3), canvas.pen(accent, 1.3, DOTTED)
        canvas.fill_positive(f, faded(accent, 0.1))
        canvas.boundary(f, pen, thin)
        legend = [
            line_row(canvas, "your f = 0; shaded where f > 0", pen),
            line_row(canvas, "your f = ±1", thin),
        ]
        if (scored := score_own_boundary(frame.scene)) and scored.objective is not None:
            legend.append(LegendRow(f"your objective: {frame.number_text(scored.objective)}"))
            if scored.norm:
                legend.append(LegendRow(f"width 2/‖w‖ = {frame.number_text(2 / scored.norm)}"))
        return legend
