"""Weak duality by hand: whatever feasible α is chosen, D(α) stays below P."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSpinBox

from solver import InputError
from solver.arrays import Floats
from solver.lectures.weak_duality import Sweep, attempt, sweep, with_alpha
from solver.numbers import parse_number, show, show_fixed, subscript

from ..document import Document
from ..frame import Sketch
from ..plot.canvas import DASHED
from ..widgets import Field, described, plain_label
from .chart import Axis, Chart, Cursor, Curve
from .section import Section, prose, stack
from .sheet import Line, Sheet, heading, listed
from .tab import Tab


class HandAlpha(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.row = 0
        self.alpha = self._start = np.empty(0)
        """α now, and as it was when this row was taken up; the chart's curve goes from there."""
        self._y: Floats | None = None
        self.number = QSpinBox(minimum=1, prefix="Point ")
        self.number.setKeyboardTracking(False)
        described(
            self.number, "Point", "Whose α to set; selecting a point on the plot does the same"
        )
        self.number.valueChanged.connect(lambda number: document.select([number - 1]))
        self.field = Field("α", "This point's α, such as 0.5 or 1/3")
        self.field.entered.connect(self._type)
        self.zero, self.best = QPushButton("All α = 0"), QPushButton("Optimal α")
        described(self.zero, "All α = 0", "Start again")
        described(self.best, "Optimal α", "Close the gap")
        self.zero.clicked.connect(lambda: self._take_up(np.zeros_like(self.alpha)))
        self.best.clicked.connect(self._close_gap)
        self.chart = Chart(
            document, "D against one α", "Drag, or use the arrow keys, to set this α", 11
        )
        self.chart.dragged.connect(self._drag)
        self.chart.stepped.connect(self._step)
        self.sheet = Sheet(document, "Your α", "D(α) beside the least P")
        typed, buttons = QHBoxLayout(), QHBoxLayout()
        for widget in (self.number, plain_label("α ="), self.field):
            typed.addWidget(widget)
        buttons.addWidget(self.zero)
        buttons.addWidget(self.best)
        note = prose(
            "Drag in the chart to set one α; others make way to keep the balance. Can D pass P?"
        )
        self.section = Section(document, self._show, note, typed, self.chart, buttons, self.sheet)
        stack(self, self.section)

    def refresh(self) -> None:
        if optimum := self.document.optimum:
            y, problem = self._y, optimum.problem
            # Moving points leaves α feasible; other labels or a smaller C do not.
            if y is None or not np.array_equal(y, problem.y) or self.alpha.max() > problem.bound:
                self._y, self.alpha = problem.y, np.zeros(len(problem.y))
                self._start, self.row = self.alpha, int(optimum.alpha.argmax())
            elif self._start.max() > problem.bound:
                self._start = self.alpha
        self.section.ask_about_optimum(lambda best: partial(sweep, best, self._start, self.row))
        if not self.section.current:
            self.rest()

    def point(self) -> None:
        selection = self.document.selection
        if len(selection) == 1 and self.row != selection[0] < len(self.alpha):
            self.row = int(selection[0])
            self._take_up(self.alpha)

    def rest(self) -> None:
        if self.document.sketch:
            self.document.set_sketch(None)

    def _close_gap(self) -> None:
        if optimum := self.document.optimum:
            self._take_up(optimum.alpha)

    def _take_up(self, alpha: Floats) -> None:
        self.alpha = self._start = alpha
        self.refresh()

    def _show(self, found: Sweep) -> None:
        theme, name = self.document.appearance.theme, f"α{subscript(found.row + 1)}"
        P, top = found.optimum.primal_objective, found.values[-1]
        curves = [
            Curve([0, top], [P, P], theme.ink, "least P", style=DASHED),
            Curve(found.values, found.objectives, theme.positive, "D(α)"),
        ]
        self.chart.show_curves(Axis(name, 0, top), Axis("", -0.3 * P, 1.2 * P), curves)
        if self.section.current:
            self.number.blockSignals(True)
            self.number.setMaximum(len(self.alpha))
            self.number.setValue(self.row + 1)
            self.number.blockSignals(False)
            self._show_alpha()

    def _drag(self, pixel: QPointF) -> None:
        self._set(float(f"{self.chart.x_at(pixel):.3g}"))

    def _step(self, direction: int, large: bool) -> None:
        if self.section.current:
            step = self.chart.across.high / (10 if large else 100)
            self._set(round(self.alpha[self.row] / step + direction) * step)

    def _type(self, text: str) -> None:
        try:
            self._set(parse_number(text))
        except InputError as error:
            self.document.complain(str(error))

    def _set(self, value: float) -> None:
        if self.section.current and (optimum := self.document.optimum):
            self.alpha = with_alpha(optimum.problem, self._start, self.row, value)
            self._show_alpha()

    def _show_alpha(self) -> None:
        document = self.document
        if (optimum := document.optimum) is None:
            return
        tried, P = attempt(optimum.problem, self.alpha), optimum.primal_objective
        number = partial(show_fixed, fractions=document.fractions)
        self.field.show_value(show(self.alpha[self.row], document.fractions))
        self.chart.show_cursor(Cursor(self.alpha[self.row], tried.objective))
        wanted = (self.alpha > 0) | optimum.support
        wanted[self.row] = True
        rows, rest = listed(wanted.nonzero()[0], np.array([self.row]), 8)
        self.sheet.show_lines(
            [
                heading("", "yours", "optimal"),
                Line(["D(α)", number(tried.objective), number(optimum.dual_objective)]),
                Line(["P − D(α)", number(P - tried.objective), number(optimum.gap)], lit=True),
                Line(["Σαy", number(tried.balance), ""]),
                *(
                    Line(
                        [f"α{subscript(n + 1)}", number(self.alpha[n]), number(optimum.alpha[n])],
                        (n,),
                    )
                    for n in rows
                ),
                *rest,
            ]
        )
        boundary = tried.boundary if self.alpha.any() else None
        document.set_sketch(Sketch(boundary, "from your α", (self.row,)))
