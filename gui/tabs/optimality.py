"""Two views of why a solution is optimal: the Lagrangian, and the KKT conditions."""

from functools import partial

import numpy as np

from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import counted, show, subscript
from marginlab.solver.study.duality import BiasRule, Duality, explain
from marginlab.solver.study.rounding import tidy_sum

from .formulas import Formulas, symbols_of
from .section import prose, title, unbroken
from .sheet import Line, Sheet, heading, listed, support_first
from .study_view import StudyView

_BIAS_RULES = {
    BiasRule.HARD: "The boundary is midway between the nearest points x⁺ and x⁻ of the classes.",
    BiasRule.FREE: "This support vector's slack is known, so its constraint gives b.",
    BiasRule.INTERVAL: (
        "Every α is at one of its bounds, so the KKT conditions only give an interval for b. "
        "Its midpoint is used, or its finite end."
    ),
    BiasRule.NONE: "This model has no bias.",
}
_MOST_COLUMNS = 3


class _OptimalityView(StudyView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.symbols = prose()

    def refresh(self) -> None:
        self.section.ask_about_optimum(lambda optimum: partial(explain, optimum))

    def point(self) -> None:
        self.section.show_again()  # the selection decides which points are listed

    def define_symbols(self, duality: Duality) -> None:
        text = symbols_of(duality.statement, duality.optimum)
        if duality.r is not None:
            text += f" rₙ is the Lagrange multiplier of {unbroken('ξₙ ≥ 0')}."
        self.symbols.setText(text)


class Lagrangian(_OptimalityView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.formula, self.stationary, self.b = Formulas(), Formulas(), Formulas()
        self.rule = prose()
        self.terms = Sheet(document, "The Lagrangian", "Each term of L at the optimum")
        self.weights = Sheet(document, "w term by term", "Each support vector's term of w")
        self.bias = Sheet(document, "How b is found", "The points that decide b")
        self.arrange(
            *(self.formula, self.symbols, self.terms),
            *(title("Setting the gradient of L to zero"), self.stationary, self.weights),
            *(title("How b is found"), self.rule, self.b, self.bias),
        )

    def show_answer(self, duality: Duality) -> None:
        says, L, bias = duality.statement, duality.lagrangian, duality.bias
        self.define_symbols(duality)
        self.formula.show_sum("L", list(L))
        lines = [Line([term, self.fixed(value)]) for term, value in L.items()]
        self.terms.show_lines([*lines, Line(["= L", self.fixed(sum(L.values()))], lit=True)])
        slack_rules = [f"αₙ{star} + rₙ{star} = {says.bound}" for star in says.stars if says.bound]
        self.stationary.show_list(
            [each for each in (says.w, *says.equalities, *slack_rules, says.slack_rule) if each]
        )
        self.weights.show_lines(self._weights(duality))
        self.rule.setText(_BIAS_RULES[bias.rule])
        nearest = (says.x.replace("ₙ", f"^{{{sign}}}") for sign in "+-")
        formulas = {
            BiasRule.HARD: ["b = −½(w·{} + w·{})".format(*nearest)],
            BiasRule.FREE: [says.bias_rules[bias.side]],
        }
        self.b.show_list(formulas.get(bias.rule, []))
        self.bias.show_lines([] if bias.rule is BiasRule.NONE else self._bias(duality))

    def _weights(self, duality: Duality) -> list[Line]:
        terms, notes = duality.coefficients[:, None], []
        if duality.w_terms is None:
            notes = [Line(["Φ cannot be listed, so w stays a sum"])]
        else:
            terms = np.hstack([terms, duality.w_terms[:, :_MOST_COLUMNS]])
            if (omitted := duality.w_terms.shape[1] - _MOST_COLUMNS) > 0:
                notes = [Line([f"and {counted(omitted, 'more coordinate')} of w"])]
        points, rest = listed(duality.support, self.document.frame().selected_points, 8)
        shown = zip(points, terms[np.searchsorted(duality.support, points)], strict=True)
        names = (f"term of w{subscript(k)}" for k in range(1, terms.shape[1]))
        return [
            heading("point", duality.statement.coefficient.strip("()"), *names),
            *(Line([self.number(n), *map(self.fixed, each)], self.rows(n)) for n, each in shown),
            *rest,
            Line(["sum", *map(self.fixed, tidy_sum(terms))], lit=True),
            *notes,
        ]

    def _bias(self, duality: Duality) -> list[Line]:
        bias, answer = duality.bias, duality.optimum.general
        lines = [heading("point", f"w·{duality.statement.x}")]
        for n, score in zip(bias.points, bias.scores, strict=True):
            lines.append(Line([self.number(n), self.fixed(score)], self.rows(n)))
        if bias.rule is BiasRule.INTERVAL:
            low, high = map(self.fixed, answer.b_range)
            lines.append(Line(["interval", f"{low} ≤ b ≤ {high}"]))
        return [*lines, Line(["b", self.fixed(answer.boundary.b)], lit=True)]


class Conditions(_OptimalityView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.conditions = Sheet(document, "KKT conditions", "The worst violation of each", 24)
        self.points = Sheet(document, "Each point's part", "In each pair, one number must be 0")
        self.note = prose()
        parts = (self.symbols, self.conditions, self.note, self.points)
        self.arrange(*parts)

    def show_answer(self, duality: Duality) -> None:
        self.define_symbols(duality)
        lines: list[Line] = []
        for name, formulas in duality.violations.items():
            lines.append(heading(name, "" if lines else "violation"))
            lines += [Line([formula, show(worst, digits=2)]) for formula, worst in formulas.items()]
        self.conditions.show_lines(lines)

        optimum, says, answer = duality.optimum, duality.statement, duality.optimum.general
        surplus = says.surpluses[0].replace("ₙ", "").replace(" ", "")
        columns = {"α": answer.alpha, surplus: duality.surplus}
        note = "By complementary slackness, one of the two numbers in each line below is 0."
        if duality.r is not None:
            columns |= {"r": duality.r, "ξ": answer.xi}
            note = (
                "By complementary slackness, in each line below one of the first two numbers "
                "is 0, and one of the last two."
            )
        if len(says.stars) > 1:
            note += f" A line marked * holds α*, {unbroken('ε + ξ* + e')}, r* and ξ*."
        self.note.setText(note)
        selected = self.document.frame().selected_points
        points, rest = listed(support_first(optimum), selected, 12 // len(says.stars))
        lines = [heading("point", *columns)]
        for n in points:
            for side, star in enumerate(says.stars):
                values = (each[side * len(optimum.alpha) + n] for each in columns.values())
                lines.append(Line([self.number(n) + star, *map(self.fixed, values)], self.rows(n)))
        self.points.show_lines(lines + rest)
