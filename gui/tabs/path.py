"""The optimum for every C at once. The cursor is the scene's C."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from solver.arrays import Floats
from solver.lectures.path import Survey, survey
from solver.numbers import counted, show, subscript

from ..document import Document
from ..frame import NO_ROWS
from ..plot.canvas import DASHED, DOTTED, NO_PEN, SOLID
from ..theme import faded
from ..widgets import Choice, plain_label
from .chart import Axis, Chart, Cursor, Curve
from .section import CONCEALED, MOST_HERE, Section, stack
from .sheet import Line, Sheet, heading
from .tab import MARGINS, Tab

_VIEWS = {
    "alpha": ("α", "Every α, the margin and the slack, against C"),
    "share": ("α/C", "The same, with each α as a share of its bound"),
    "trade": ("Trade-off", "The slack against ½‖w‖²: what regularisation trades"),
}
_TIP = "Drag, or use ← and →, to set C. Shift+← and Shift+→ go from breakpoint to breakpoint"
_REACH = 5  # pixels within which the mouse is on a curve or a breakpoint
_LISTED, _MOST_LIT, _MOST_BOLD = 6, 20, 12


class Page(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.found: Survey | None = None
        self._drawn: tuple[object, ...] = ()
        self._gesture = object()
        self.choice = Choice(_VIEWS)
        self.choice.chosen.connect(self.show_view)
        self.alphas = Chart(
            document, "α against C", f"{_TIP}. Ctrl+click selects a curve's point", 11
        )
        self.margin = Chart(document, "Margin against C", _TIP, 5)
        self.slack = Chart(document, "Slack against C", _TIP, 6)
        self.trade = Chart(document, "Slack against ½‖w‖²", _TIP, 18)
        self.charts = (self.alphas, self.margin, self.slack, self.trade)
        for chart in self.charts:
            chart.pressed.connect(lambda: setattr(self, "_gesture", object()))
            chart.dragged.connect(partial(self._drag, chart))
            chart.stepped.connect(self._step)
        self.alphas.hovered.connect(lambda pixel: document.hover(self._point_at(pixel)))
        self.summary = plain_label(wrap=True)
        self.sheet = Sheet(document, "Breakpoints", "Those nearest to C. Choose one to go there")
        self.sheet.chosen.connect(self._go_to_line)
        self._listed: list[float] = []
        self.section = Section(document, self._show, *self.charts, self.summary, self.sheet)
        stack(self, self.choice, self.section).setContentsMargins(*MARGINS)
        self.show_view(None)

    def show_view(self, view: str | None) -> None:
        self.view_name = view if view in _VIEWS else "alpha"
        self.choice.show_value(self.view_name)
        for chart in self.charts:
            chart.setVisible((chart is self.trade) == (self.view_name == "trade"))
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        scene = self.document.scene
        if not scene.kernel.linear:
            self.section.excuse(
                "The C path is followed only for a straight line. Choose the linear kernel."
            )
        elif self.document.frame().concealed:
            self.section.excuse(CONCEALED)
        else:
            self.section.ask(partial(survey, scene.X, scene.y), len(scene.y) <= MOST_HERE)
            if self.section.busy:
                self.point()

    @property
    def C(self) -> float:
        return math.inf if self.document.scene.hard else self.document.scene.C

    def _show(self, found: Survey) -> None:
        self.found, fractions = found, self.document.fractions
        if (drawn := (found, self.view_name, self.document.appearance.theme)) != self._drawn:
            self._drawn = drawn
            self._draw(found)
        path = found.path
        self.summary.setText(
            f"{counted(len(path.breakpoints), 'breakpoint')}. "
            + (
                f"Soft equals hard from C\u00a0=\u00a0{show(path.hard_from, fractions, 6)}."
                if path.hard_from
                else "Not separable, so no C makes soft equal hard."
            )
        )
        self._list_breakpoints(found)
        self.point()

    def _draw(self, found: Survey) -> None:
        theme, curves, path = self.document.appearance.theme, found.curves, found.path
        if self.view_name == "trade":
            corners = path.at(path.breakpoints) if 0 < len(path.breakpoints) <= 100 else None
            lines = [Curve(curves.regulariser, curves.slack, theme.ink, "optimum")]
            if corners:
                lines.append(
                    Curve(corners.regulariser, corners.slack, theme.ink, style=NO_PEN, dots=True)
                )
            axes = Axis.around("½‖w‖²", curves.regulariser), Axis.around("Σξ", curves.slack)
            self.trade.show_curves(*axes, lines)
            return

        def against_C(chart: Chart, up: Axis, *lines: Curve) -> None:
            marks = path.breakpoints.repeat(3)
            heights = np.tile([up.low, up.value(0.07), np.nan], len(path.breakpoints))
            extra = [Curve(marks, heights, theme.ink, width=1)]
            if path.hard_from:
                label = "soft = hard" * (chart is self.alphas)
                extra.append(
                    Curve([path.hard_from] * 2, [up.low, up.high], theme.good, label, 1.5, DOTTED)
                )
            across = Axis("C" * (chart is self.slack), curves.C[0], curves.C[-1], log=True)
            chart.show_curves(across, up, [*extra, *lines])

        few = curves.alpha.shape[1] <= _MOST_BOLD
        strands = [
            Curve(
                C,
                self._height(share * C, C),
                theme.of_class(label),
                show(label).rjust(2, "+"),
                2 if few else 1,
                DASHED if few and label < 0 else SOLID,
            )
            for label, (C, share) in found.strands.items()
        ]
        if self.view_name == "share":
            against_C(self.alphas, Axis.around("α/C", [1]), *strands)
        else:
            against_C(
                self.alphas, Axis("α", curves.C[0] / 2, curves.alpha.max() * 4, log=True), *strands
            )
        margins = Axis.around("margin 1/‖w‖", curves.margin, log=True)
        against_C(self.margin, margins, Curve(curves.C, curves.margin, theme.ink))
        against_C(
            self.slack, Axis.around("Σξ", curves.slack), Curve(curves.C, curves.slack, theme.ink)
        )

    def _height(self, alpha: Floats, C: Floats | float) -> Floats:
        return alpha / C if self.view_name == "share" else alpha

    def point(self) -> None:
        if (found := self.found) is None:
            return
        document, curves = self.document, found.curves
        theme, fractions = document.appearance.theme, document.fractions
        C = curves.C[-1] if math.isinf(self.C) else self.C
        text = "hard" if math.isinf(self.C) else f"C = {show(C, fractions)}"
        here = found.path.at(C)
        rows = document.frame().pointed_at[:_MOST_LIT] if self.section.current else NO_ROWS
        lit = [
            Curve(
                curves.C,
                self._height(curves.alpha[:, n], curves.C),
                faded(theme.accent, 0.6),
                width=5,
            )
            for n in rows
        ]
        self.alphas.show_cursor(Cursor(C, text=text), lit)
        self.margin.show_cursor(Cursor(C, text=show(here.margin[0], fractions)))
        self.slack.show_cursor(Cursor(C, text=show(here.slack[0], fractions)))
        # Along this line the objective ½‖w‖² + CΣξ is constant, so it touches the curve here.
        x, y = here.regulariser[0], here.slack[0]
        run = min(self.trade.across.high, C * self.trade.up.high)
        level = Curve([x - run, x + run], [y + run / C, y - run / C], theme.accent, "", 1.5, DASHED)
        self.trade.show_cursor(Cursor(x, y, text), [] if math.isinf(self.C) else [level])

    def _list_breakpoints(self, found: Survey) -> None:
        marks = found.path.breakpoints
        first = max(0, min(int(marks.searchsorted(self.C)) - _LISTED // 2, len(marks) - _LISTED))
        self._listed = marks[first : first + _LISTED].tolist()
        lines = [heading("C", "which α changes")] if self._listed else []
        for k, C in enumerate(self._listed, first):
            changes = found.path.changes(k)
            words = [f"α{subscript(n + 1)}: {old} → {new}" for n, old, new in changes[:2]]
            text = (
                ", ".join(words)
                if len(changes) <= 2
                else f"{words[0]}, and {len(changes) - 1} more"
            )
            points = tuple(n for n, _, _ in changes)
            lines.append(Line([show(C, self.document.fractions, 6), text], points, C == self.C))
        self.sheet.show_lines(lines)

    def _set_C(self, C: float) -> None:
        self.document.edit("Set C", lambda scene: scene.with_C(C), self._gesture)

    def _go_to_line(self, number: int) -> None:
        self._gesture = object()
        self._set_C(self._listed[number - 1])

    def _drag(self, chart: Chart, pixel: QPointF) -> None:
        if (found := self.found) is None:
            return
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            if chart is self.alphas and (row := self._point_at(pixel)) is not None:
                self.document.select([row])
            return
        curves, marks = found.curves, found.path.breakpoints
        if chart is self.trade:
            offsets = chart.to_pixels(curves.regulariser, curves.slack) - (pixel.x(), pixel.y())
            C = float(curves.C[np.hypot(*offsets.T).argmin()])
            self._set_C(C if C in marks else float(f"{C:.3g}"))
            return
        away = np.abs(chart.to_pixels(marks, 1)[:, 0] - pixel.x())
        near = away.min(initial=math.inf) <= _REACH
        self._set_C(float(marks[away.argmin()] if near else f"{chart.x_at(pixel):.3g}"))

    def _step(self, direction: int, to_breakpoint: bool) -> None:
        if (found := self.found) is None:
            return
        C, marks = self.C, found.path.breakpoints
        if not to_breakpoint:
            if math.isfinite(C) or direction < 0:
                C = found.curves.C[-1] if math.isinf(C) else C
                self._set_C(float(f"{10 ** (round(10 * math.log10(C) + direction) / 10):.3g}"))
        elif len(ahead := marks[marks > C] if direction > 0 else marks[marks < C][::-1]):
            self._set_C(float(ahead[0]))

    def _point_at(self, pixel: QPointF | None) -> int | None:
        if pixel is None or self.found is None or not self.section.current:
            return None
        C = self.alphas.x_at(pixel)
        heights = self._height(self.found.path.at(C).alpha[0], C)
        away = np.abs(self.alphas.to_pixels(C, heights)[:, 1] - pixel.y())
        return int(away.argmin()) if away.min() <= _REACH else None
