"""Draws the boundary f(x) = 0 of a decision function that the user types as a formula, so that it
can be compared with the SVM's."""

from marginlab.gui.drawing.canvas import DOTTED, Canvas
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.units import rescaled_boundary
from marginlab.solver.study.own_boundary import formula_of, score_own_boundary

from .layer import Layer, LegendRow, line_row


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
