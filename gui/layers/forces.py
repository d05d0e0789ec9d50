"""Draws each support vector's Lagrange multiplier α on the plot, as an arrow that pushes on the
margin. At the optimum these forces, and their torques, sum to zero."""

import math

import numpy as np

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.geometry import support_forces
from marginlab.solver.study.needs import BIAS, CLASSES, LINEAR, PLANE

from .helpers import why_no_optimum
from .layer import LARGE_FONT, MEDIUM_FONT, Layer, LegendRow, line_row

_MAX_ARROWS, _MAX_LABELLED = 40, 8
_ARROW_LENGTHS = (70, 120)  # pixels, between which the strongest arrow follows the margin


class ForceArrows(Layer):
    name = "forces"
    title = "&Forces"
    shortcut = "6"
    tooltip = "Draw each Lagrange multiplier α as a force on the margin. The forces balance"
    needs = (CLASSES, LINEAR, PLANE, BIAS)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        best, theme = frame.optimum, canvas.theme
        if not (best and best.w is not None and (found := support_forces(best))):
            return why_no_optimum(frame)
        margin = math.hypot(*(best.w / canvas.viewport.pixel_size)) / best.norm**2  # in pixels
        longest = np.clip(0.9 * margin, *np.multiply(_ARROW_LENGTHS, canvas.scale))
        arrows = found.vectors * (longest / margin / best.norm / best.alpha.max())
        count = len(found.rows)
        font = LARGE_FONT if count <= 4 else MEDIUM_FONT
        for index in map(round, np.linspace(0, count - 1, min(count, _MAX_ARROWS)).tolist()):
            row, place, arrow = found.rows[index], found.places[index], arrows[index]
            colour = canvas.sign_colour(frame.y[row])
            canvas.arrow(place, place + arrow, canvas.pen(colour, 3 if count <= 20 else 1.5))
            if count <= _MAX_LABELLED:
                alpha = frame.number_text(show(best.alpha[row], frame.fractions), Part.ALPHA)
                text = f"α{subscript(frame.point_number(row))} = {alpha}"
                canvas.tag(place + arrow, text, colour, font, away=3)
        plus, minus = (frame.number_text(total, Part.ALPHA) for total in found.totals)
        force = frame.number_text(show(math.hypot(*found.net_force)))
        legend = [
            line_row(canvas, "force on the margin, of size α", canvas.pen(theme.muted, 3)),
            LegendRow(f"Σα: {plus} from +1, {minus} from −1"),
            LegendRow(f"net force {force}, net torque {frame.number_text(show(found.net_torque))}"),
        ]
        if count > _MAX_ARROWS:
            legend.append(LegendRow(f"{_MAX_ARROWS} of {count:,} forces drawn"))
        return legend
