"""The view in which a student sets α by hand, and sees that D(α) never exceeds P (weak duality)."""

import numpy as np
from PySide6.QtCore import QSignalBlocker

from marginlab.gui.drawing.canvas import DASHED
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import round_to_3_digits, show
from marginlab.solver.solution import Optimum
from marginlab.solver.study.weak_duality import (
    DualCurve,
    DualPoint,
    gap_to_optimum,
    is_feasible,
    with_alpha,
)

from .chart import Axis, Chart, Cursor, Curve
from .controls import button, in_row, note_label, number_field, spin_box, unbroken
from .result_view import ResultView
from .text_table import TextLine, TextTable, heading, rows_to_list


class WeakDualityView(ResultView[DualCurve]):
    def build(self) -> None:
        self.row = 0
        self.alpha = self._base_alpha = np.empty(0)
        """α now, and as it was when this row was taken up; the chart's curve goes from there."""
        self._y: Floats | None = None
        tip = "Whose α to set; selecting a point on the plot does the same"
        self.point_box = spin_box("Point", tip, 1, 1, 1, prefix="Point ")
        self.point_box.valueChanged.connect(self._choose)
        self.field = number_field(self, "α", "This point's α, such as 0.5 or 1/3", self._set_alpha)
        self.zero = button("All α = 0", "Start again", lambda: self._store_alpha(np.empty(0)))
        self.best = button("Optimal α", "Close the duality gap", self._use_optimal_alpha)
        tip = "Drag, or use the arrow keys, to set this α"
        self.chart = Chart(self.document, "D against one α", tip, 11)
        self.chart.dragged.connect(self._drag)
        self.chart.stepped.connect(self._step)
        self.note = note_label()
        self.sheet = TextTable(self.document, "Your α", "D(α) beside the optimal P")
        typed, buttons = in_row(self.point_box, "α =", self.field), in_row(self.zero, self.best)
        self.arrange(self.note, typed, self.chart, buttons, self.sheet)

    def refresh(self) -> None:
        optimum = self.require_optimum()
        problem, alpha = optimum.problem, np.array(self.settings.alpha)
        if not is_feasible(problem, alpha):  # after other labels or a smaller C, but no move
            alpha = np.zeros(len(problem.y))
        if self._y is None or not np.array_equal(self._y, problem.y):
            selected = self.selected
            self.row = int(selected[0] if len(selected) == 1 else optimum.alpha.argmax())
            self._y, self._base_alpha = problem.y, alpha
        if not (np.array_equal(alpha, self.alpha) and is_feasible(problem, self._base_alpha)):
            self.alpha = self._base_alpha = alpha
        self.request(DualCurve, optimum, self._base_alpha, self.row)

    def _choose(self, number: int) -> None:
        """Select the point with this number. A row that does not train has no α, and is skipped."""
        rows = self.scene.training.rows
        upwards = self.data_rows(self.row) < (number - 1,)
        place = rows.searchsorted(number - 1) if upwards else rows.searchsorted(number) - 1
        self.document.select(self.data_rows(max(int(place), 0)))

    def refresh_selection(self) -> None:
        if len(self.selected) == 1 and self.row != self.selected[0] < len(self.alpha):
            self.row, self._base_alpha = int(self.selected[0]), self.alpha
            self.refresh_if_shown()

    def _use_optimal_alpha(self) -> None:
        if self.up_to_date:
            self._store_alpha(self.result.optimum.alpha)

    def _store_alpha(self, alpha: Floats, gesture: object = None) -> None:
        self.edit_settings("Set α", gesture, alpha=tuple(alpha.tolist()))

    def show_result(self, result: DualCurve) -> None:
        theme, name = self.theme, self.alpha_name(result.row)
        P, top = result.optimum.primal_objective, result.alphas[-1]
        curves = [
            Curve([0, top], [P, P], theme.ink, "optimal P", style=DASHED),
            Curve(result.alphas, result.objectives, theme.positive, "D(α)"),
        ]
        self.chart.show_curves(Axis(name, 0, top), Axis("", -0.3 * P, 1.2 * P), curves)
        if self.up_to_date:
            with QSignalBlocker(self.point_box):
                first, chosen, last = self.data_rows(0, self.row, len(self.alpha) - 1)
                self.point_box.setRange(first + 1, last + 1)
                self.point_box.setValue(chosen + 1)
            note = "Drag in the chart, or type, to set one point's α. The plot shows the result."
            if result.optimum.problem.bias:
                note += f" The other α change to keep {unbroken('Σαₙyₙ = 0')}."
            self.note.setText(note)
            self._show_alpha(result.optimum)

    def _drag(self, pixel: Floats) -> None:
        self._set_alpha(round_to_3_digits(self.chart.x_at(pixel)), self.chart.edit_token)

    def _step(self, by: int) -> None:
        """A step is a hundredth of the axis. It ends on a multiple of its own size."""
        if self.up_to_date:
            step = self.chart.x_axis.high * abs(by) / 100
            steps = round(self.alpha[self.row] / step) + np.sign(by)
            self._set_alpha(steps * step, self.chart.edit_token)

    def _set_alpha(self, value: float, gesture: object = None) -> None:
        if self.up_to_date:
            self.alpha = with_alpha(self.result.optimum.problem, self._base_alpha, self.row, value)
            self._store_alpha(self.alpha, gesture)

    def _show_alpha(self, optimum: Optimum) -> None:
        tried, mine = DualPoint(optimum.problem, self.alpha), self.alpha[self.row]
        self.field.show_value(show(mine, self.fractions))
        self.chart.show_cursor(Cursor(mine, tried.objective))
        wanted = (self.alpha > 0) | optimum.support
        wanted[self.row] = True
        rows, rest = rows_to_list(wanted.nonzero()[0], np.array([self.row]), 8)
        both = tried.objective, optimum.dual_objective
        gaps = [gap_to_optimum(optimum, D) for D in both]
        lines = [heading("", "yours", "optimal"), self.value_line("D(α)", both)]
        lines.append(self.value_line("P − D(α)", gaps, bold=gaps[0] == 0))
        if optimum.problem.bias:
            lines.append(TextLine(["Σαy", self.cell_text(tried.sum_alpha_y), ""]))
        for n in rows:
            values = self.alpha[n], optimum.alpha[n]
            lines.append(self.value_line(self.alpha_name(n), values, n))
        self.sheet.show_lines(lines + rest)
        boundary = tried.boundary if self.alpha.any() else None
        self.show_sketch(Sketch(boundary, "from your α", (self.row,)))
