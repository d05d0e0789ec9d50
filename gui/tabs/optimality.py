"""Two views of why the optimum is one: the Lagrangian, and the KKT conditions."""

from functools import partial

import numpy as np

from marginlab.gui.look.typeset import Formula
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import counted, show, subscript
from marginlab.solver.study.duality import BiasRule, Duality, explain
from marginlab.solver.study.statement import Statement, latex

from .section import Section, prose, stack, title
from .sheet import Line, Sheet, heading, listed, support_first
from .tab import Tab

_RULES = {
    BiasRule.HARD: (
        "The line is midway between the classes.",
        r"b={-}\tfrac{1}{2}[\,\text{max}_{y_n=-1}\ w\cdot x_n+\text{min}_{y_n=+1}\ w\cdot x_n]",
    ),
    BiasRule.FREE: ("A point with 0 < α < C is on its margin.", r"b=y_n-w\cdot x_n"),
    BiasRule.INTERVAL: (
        "No α is strictly between 0 and C, so b is the midpoint of what KKT allows.",
        "",
    ),
    BiasRule.SQUARED: (
        "Any support vector will do, as its slack is α/(2C).",
        r"b=y_n(1-\xi_n)-w\cdot x_n",
    ),
    BiasRule.NONE: ("This model has no bias.", "b=0"),
}
"""Each in words, and as LaTeX."""
_MOST_COLUMNS = 3


class _Explained(Tab):
    section: Section

    def refresh(self) -> None:
        self.section.ask_about_optimum(lambda optimum: partial(explain, optimum))

    def point(self) -> None:
        self.section.show_again()  # the selection decides which points are listed


class Lagrangian(_Explained):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.formula, self.stationary, self.b = Formula(), Formula(), Formula()
        self.rule = prose()
        self.terms = Sheet(document, "The Lagrangian", "Each term of L at the optimum")
        self.weights = Sheet(document, "w term by term", "Each support vector's share of w")
        self.bias = Sheet(document, "How b was found", "The points that decide b")
        self.section = Section(
            document,
            self._show,
            *(self.formula, self.terms, title("Where L is flat"), self.stationary),
            *(self.weights, title("How b was found"), self.rule, self.b, self.bias),
        )
        stack(self, self.section)

    def _show(self, duality: Duality) -> None:
        problem, L = duality.optimum.problem, duality.lagrangian
        says = Statement(problem)
        self.formula.set_latex(f"L={latex(says.lagrangian)}")
        self.stationary.set_latex(latex(*says.stationarity.values()))
        terms = [
            ("½‖w‖²", L.regulariser),
            *[(f"+ {says.penalty}", L.penalty)] * says.soft,
            (f"− Σαₙ({says.surplus})", -L.margin_term),
            *[("− Σrₙξₙ", -L.slack_term)] * says.boxed,
        ]
        lines = [Line([name, self.fixed(value)]) for name, value in terms]
        self.terms.show_lines([*lines, Line(["= L", self.fixed(L.value)], lit=True)])
        self.weights.show_lines(self._weights(duality))
        words, formula = _RULES[duality.bias.rule]
        self.rule.setText(words.replace("C", says.C))
        self.b.set_latex(formula.replace("x_n", latex(says.x)))
        self.bias.show_lines(self._bias(duality) if problem.bias else [])

    def _weights(self, duality: Duality) -> list[Line]:
        x = "x" if duality.optimum.problem.kernel.linear else "z"
        terms = duality.coefficients[:, None]
        sums = [duality.balance]
        if duality.w_terms is not None and duality.w_sum is not None:
            terms, sums = np.hstack([terms, duality.w_terms]), [*sums, *duality.w_sum]
        omitted = max(0, len(sums) - 1 - _MOST_COLUMNS)
        terms, sums = terms[:, : 1 + _MOST_COLUMNS], sums[: 1 + _MOST_COLUMNS]
        rows, rest = listed(duality.support, self.document.frame().selected_points, 8)
        shown = zip(rows, terms[np.searchsorted(duality.support, rows)], strict=True)
        endless = [Line(["Φ's coordinates cannot be listed, so w stays a sum"])]
        return [
            heading("point", "αy", *(f"αy{x}{subscript(k)}" for k in range(1, len(sums)))),
            *(
                Line([self.number(n), *map(self.fixed, values)], self.rows(n))
                for n, values in shown
            ),
            *rest,
            Line(["sum", *map(self.fixed, sums)], lit=True),
            *[Line([f"and {counted(omitted, 'more coordinate')} of w"])] * bool(omitted),
            *endless * (duality.w_terms is None),
        ]

    def _bias(self, duality: Duality) -> list[Line]:
        bias, y = duality.bias, duality.optimum.problem.y
        product = "w·x" if duality.optimum.problem.kernel.linear else "w·Φ(x)"
        lines = [heading("point", "y", product)]
        for n, score in zip(bias.rows, bias.scores, strict=True):
            lines.append(
                Line([self.number(n), "+1" if y[n] > 0 else "−1", self.fixed(score)], self.rows(n))
            )
        if bias.rule is BiasRule.INTERVAL:
            low, high = map(self.fixed, bias.interval)
            lines.append(Line([f"their y − {product} give {low} ≤ b ≤ {high}"]))
        return [*lines, Line(["b", "", self.fixed(bias.b)], lit=True)]


class Conditions(_Explained):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.conditions = Sheet(document, "KKT conditions", "The worst violation of each")
        self.points = Sheet(document, "Each point's part", "In each pair, one number must be 0")
        self.note = prose()
        self.section = Section(document, self._show, self.conditions, self.note, self.points)
        stack(self, self.section)

    def _show(self, duality: Duality) -> None:
        groups: dict[str, list[Line]] = {}
        for each in duality.conditions:
            line = Line([each.formula, show(each.residual, digits=2)])
            groups.setdefault(each.name, [heading(each.name, "" if groups else "residual")])
            groups[each.name].append(line)
        self.conditions.show_lines([line for group in groups.values() for line in group])

        optimum, r, says = duality.optimum, duality.r, Statement(duality.optimum.problem)
        if r is None:
            columns = {"α": optimum.alpha, "m−1+ξ" if says.soft else "m − 1": duality.surplus}
            self.note.setText("In each line below, one of the two numbers is 0.")
        else:
            columns = {
                "α": optimum.alpha,
                "m−1+ξ": duality.surplus,
                f"r = {says.C}−α": r,
                "ξ": optimum.xi,
            }
            self.note.setText(
                "In each line below, one of the first two numbers is 0, and one of the last two."
            )
        rows, rest = listed(support_first(optimum), self.document.frame().selected_points)
        lines = [
            Line(
                [self.number(n), *(self.fixed(each[n]) for each in columns.values())], self.rows(n)
            )
            for n in rows
        ]
        self.points.show_lines([heading("point", *columns), *lines, *rest])
