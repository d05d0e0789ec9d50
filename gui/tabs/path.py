"""A page that charts the regularisation path: how α, the margin and the slack change with C.
Dragging a chart's cursor sets the model's C."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from marginlab.gui.drawing.canvas import DASHED, DOTTED, NO_PEN, SOLID
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.state.frame import NO_ROWS
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import (
    Fractions,
    counted,
    digits_to_distinguish,
    round_to_3_digits,
    show,
)
from marginlab.solver.study.path import RegularisationPath, SampledPath
from marginlab.solver.study.path_piece import BOUNDED, FREE, ZERO

from .chart import Axis, Chart, Cursor, Curve
from .controls import unbroken
from .result_view import ResultView
from .text_table import TextLine, TextTable, heading

_TIP = "Drag, or use ← and →, to set C. Shift+← and Shift+→ go from breakpoint to breakpoint"
_CHANGES = {
    (ZERO, FREE): "{} rises from 0",
    (FREE, ZERO): "{} falls to 0",
    (FREE, BOUNDED): "{} reaches the bound C",
    (BOUNDED, FREE): "{} leaves the bound C",
    (ZERO, BOUNDED): "{} jumps from 0 to C",
    (BOUNDED, ZERO): "{} jumps from C to 0",
}
_PICK_RADIUS = 5  # pixels within which the mouse is on a curve or a breakpoint
_MAX_LISTED, _MAX_HIGHLIGHTED, _MAX_BOLD, _MAX_DOTS = 6, 20, 12, 100


class _AlphaChart(Chart):
    find_row: Callable[[Floats | None], int | None]

    def row_at(self, pixel: Floats | None) -> int | None:
        return self.find_row(pixel)


class PathView(ResultView[SampledPath]):
    def build(self) -> None:
        self._chart_key: tuple[object, ...] = ()
        tip = f"{_TIP}. Ctrl+click selects a curve's point"
        self.alphas = _AlphaChart(self.document, "α against C", tip, lines=9, stretch=3)
        self.alphas.find_row = self._row_at
        self.margin = Chart(self.document, "Margin against C", _TIP, lines=5, stretch=2)
        self.slack = Chart(self.document, "Slack against C", _TIP, lines=6, stretch=2)
        self.trade = Chart(self.document, "Slack against ½‖w‖²", _TIP, lines=13, stretch=1)
        self.charts = (self.alphas, self.margin, self.slack, self.trade)
        for chart in self.charts:
            chart.dragged.connect(partial(self._drag, chart))
            chart.stepped.connect(partial(self._step, chart))
        self.summary = plain_label(wrap=True)
        tip = "Those nearest to C. Choose one to go there"
        self.sheet = TextTable(self.document, "Breakpoints", tip)
        self.arrange(*self.charts, self.summary, self.sheet)

    def refresh(self) -> None:
        for chart in self.charts:
            chart.setVisible((chart is self.trade) == (self.view_name == "trade"))
        self.request(SampledPath, self.scene.training.X, self.scene.training.y)
        if self.runner.busy:
            self.refresh_selection()

    @property
    def C(self) -> float:
        return float(self.scene.model.setting("C"))

    def show_result(self, result: SampledPath) -> None:
        if (drawn := (result, self.view_name, self.theme)) != self._chart_key:
            self._chart_key = drawn
            (self._draw_trade if self.view_name == "trade" else self._draw_against_C)(result)
        has_tangent = self.view_name == "trade" and math.isfinite(self.C)
        tangent = " The dashed tangent has the slope −1/C." if has_tangent else ""
        self.summary.setText(_summary(result, self.fractions) + tangent)
        self._list_breakpoints(result.path)
        self.refresh_selection()

    def _draw_trade(self, result: SampledPath) -> None:
        """Chart the trade-off between the total slack Σξ and ½‖w‖²."""
        ink, curves, path = self.theme.ink, result.samples, result.path
        lines = [Curve(curves.regulariser, curves.slack, ink, "optimum")]
        if 0 < len(path.breakpoints) <= _MAX_DOTS:
            corners = path.at(path.breakpoints)
            lines.append(Curve(corners.regulariser, corners.slack, ink, style=NO_PEN, dots=True))
        axes = Axis.fitting("½‖w‖²", curves.regulariser), Axis.fitting("Σξ", curves.slack)
        self.trade.show_curves(*axes, lines)

    def _draw_against_C(self, result: SampledPath) -> None:
        theme, curves, path = self.theme, result.samples, result.path

        def draw(chart: Chart, up: Axis, *lines: Curve) -> None:
            heights = np.tile([up.low, up.value_at(0.07), np.nan], len(path.breakpoints))
            breaks = [Curve(path.breakpoints.repeat(3), heights, theme.ink, width=1)]
            if C := path.hard_margin_C:
                label = "soft = hard" if chart is self.alphas else ""
                breaks.append(Curve([C, C], [up.low, up.high], theme.good, label, 1.5, DOTTED))
            across = Axis("C" if chart is self.slack else "", curves.C[0], curves.C[-1], log=True)
            chart.show_curves(across, up, [*breaks, *lines])

        few, lines = curves.alpha.shape[1] <= _MAX_BOLD, []
        for label, (C, share) in result.alpha_lines.items():
            name, style = ("y = +1", SOLID) if label > 0 else ("y = −1", DASHED if few else SOLID)
            heights = self._height(share * C, C)
            lines.append(Curve(C, heights, theme.class_colour(label), name, 2 if few else 1, style))
        alphas = Axis("α", curves.C[0] / 2, curves.alpha.max() * 4, log=True)
        margins = Axis.fitting("margin 1/‖w‖", curves.margin, log=True)
        draw(self.alphas, Axis.fitting("α/C", 1) if self.view_name == "share" else alphas, *lines)
        draw(self.margin, margins, Curve(curves.C, curves.margin, theme.ink))
        slacks = Axis.fitting("total slack Σξ", curves.slack)
        draw(self.slack, slacks, Curve(curves.C, curves.slack, theme.ink))

    def _height(self, alpha: Floats, C: Floats | float) -> Floats:
        """The value on the chart's vertical axis: α, or α/C."""
        return alpha / C if self.view_name == "share" else alpha

    def refresh_selection(self) -> None:
        """Put the cursors at the scene's C, and light up the curves of the points pointed at."""
        if not self._chart_key:
            return
        result, curves, hard = self.result, self.result.samples, math.isinf(self.C)
        accent, fractions = self.theme.accent, self.fractions
        pointed_at = self.scene.training.indices_of_rows(self.document.frame().highlighted_rows)
        rows = pointed_at[:_MAX_HIGHLIGHTED] if self.up_to_date else NO_ROWS
        heights = self._height(curves.alpha[:, rows].T, curves.C)
        lit = [Curve(curves.C, height, faded(accent, 0.6), width=5) for height in heights]
        if hard and not result.path.hard_margin_C:  # no place on the path is this problem's answer
            for chart in self.charts:
                chart.show_cursor(None, lit if chart is self.alphas else [])
            return
        C = curves.C[-1] if hard else self.C
        here, text = result.path.at(C), "hard" if hard else f"C = {show(C, fractions)}"
        self.alphas.show_cursor(Cursor(C, text=text), lit)
        self.margin.show_cursor(Cursor(C, text=show(here.margin[0], fractions)))
        self.slack.show_cursor(Cursor(C, text=show(here.slack[0], fractions)))
        x, y = here.tangent(self.trade.x_axis.high, self.trade.y_axis.high)
        tangent = [] if hard else [Curve(x, y, accent, width=1.5, style=DASHED)]
        self.trade.show_cursor(Cursor(here.regulariser[0], here.slack[0], text), tangent)

    def _list_breakpoints(self, path: RegularisationPath) -> None:
        nearest = path.breakpoints_near(self.C, _MAX_LISTED)
        lines = [heading("breakpoint C", "as C grows past it")] if nearest else []
        digits = digits_to_distinguish(path.breakpoints[nearest].tolist())
        for k in nearest:
            C, changes = float(path.breakpoints[k]), path.state_changes(k)
            first, old, new = changes[0]
            words = _CHANGES[old, new].format(self.alpha_name(first))
            if len(changes) > 1:
                words += f" (and {len(changes) - 1} more)"
            cells = [show(C, self.fractions, digits), words]
            rows = self.data_rows(*(n for n, _, _ in changes))
            lines.append(TextLine(cells, rows, bold=C == self.C, action=partial(self._set_C, C)))
        self.sheet.show_lines(lines)

    def _set_C(self, C: float, chart: Chart | None = None) -> None:
        """One drag on a chart, or one held key, is one step of Undo."""
        token = chart.edit_token if chart else None
        self.document.edit("Set C", lambda scene: scene.with_C(float(C)), token)

    def _drag(self, chart: Chart, pixel: Floats) -> None:
        curves, breaks = self.result.samples, self.result.path.breakpoints
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            if chart is self.alphas and (row := self._row_at(pixel)) is not None:
                self.document.select([row])
        elif chart is self.trade:
            C = curves.C[chart.nearest_index(pixel, curves.regulariser, curves.slack)]
            self._set_C(C if C in breaks else round_to_3_digits(C), chart)
        else:
            away = np.abs(chart.to_pixels(breaks, 1)[:, 0] - pixel[0])
            near = away.min(initial=math.inf) <= _PICK_RADIUS
            C = breaks[away.argmin()] if near else round_to_3_digits(chart.x_at(pixel))
            self._set_C(C, chart)

    def _step(self, chart: Chart, by: int) -> None:
        C, breaks, direction = self.C, self.result.path.breakpoints, np.sign(by)
        if abs(by) > 1:  # with Shift
            if len(ahead := breaks[breaks > C] if direction > 0 else breaks[breaks < C][::-1]):
                self._set_C(ahead[0], chart)
        elif math.isfinite(C) or direction < 0:
            tenths = round(10 * math.log10(C if math.isfinite(C) else self.result.samples.C[-1]))
            self._set_C(round_to_3_digits(10 ** ((tenths + direction) / 10)), chart)

    def _row_at(self, pixel: Floats | None) -> int | None:
        if pixel is None or not self.up_to_date:
            return None
        C = self.alphas.x_at(pixel)
        heights = self._height(self.result.path.at(C).alpha[0], C)
        away = np.abs(self.alphas.to_pixels(C, heights)[:, 1] - pixel[1])
        return self.data_rows(int(away.argmin()))[0] if away.min() <= _PICK_RADIUS else None


def _summary(result: SampledPath, fractions: Fractions) -> str:
    if C := result.path.hard_margin_C:
        C_is = unbroken(f"C = {show(C, fractions)}")
        outcome = f"The soft margin equals the hard margin from {C_is}."
    else:
        outcome = "The points are not linearly separable, so there is no hard margin."
    if not result.samples.w.any():
        outcome += f" At every C, {unbroken('w = 0')}."
    count = counted(len(result.path.breakpoints), "breakpoint")
    return f"The path has {count}, where some α reaches or leaves 0 or C. {outcome}"
