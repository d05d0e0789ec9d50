"""Three pages that show why the SVM's solution is optimal: the primal problem beside the dual, the
Lagrangian term by term, and the KKT conditions. A `Sheet` is a table of numbers."""

import numpy as np

from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import counted, show, subscript
from marginlab.solver.methods import METHOD_TITLES
from marginlab.solver.solution import Optimum, Solution
from marginlab.solver.study.duality import BiasRule, BothSolutions, Duality, nu_variable
from marginlab.solver.study.rounding import tidy_sum
from marginlab.solver.study.statement import Statement, statement
from marginlab.solver.text.status_messages import optimiser_report

from .controls import prose, title, unbroken
from .formulas import Formulas, symbols_of
from .result_view import ResultView
from .sheet import Line, Sheet, heading, listed, side_by_side

_NOT_CERTIFIED = {"primal": "The primal was not certified.", "dual": "The dual was not certified."}
_MOST_COLUMNS = 3


def _support_first(optimum: Optimum) -> Rows:
    """The free support vectors, then the bounded ones, then the rest."""
    return np.lexsort((optimum.bounded, ~optimum.support))


class PrimalDualView(ResultView[BothSolutions]):
    lists_selection = True

    def build(self) -> None:
        self.primal, self.dual = Formulas(), Formulas()
        self.sheet = Sheet(self.document, "Both solutions", "Each column is solved separately")
        self.symbols, self.work = prose(), prose()
        parts = (title("Primal problem"), self.primal, title("Dual problem"), self.dual)
        self.arrange(*parts, self.symbols, self.sheet, self.work)

    def refresh(self) -> None:
        self.ask(BothSolutions, self.needed_optimum().problem, self.scene.model.method)

    def show_result(self, both: BothSolutions) -> None:
        says = statement(both.dual.problem)
        self.primal.show_problem("minimise P", says.primal, [*says.constraints, *says.signs])
        self.dual.show_problem("maximise D", says.dual, [*says.equalities, says.box])
        self.symbols.setText(symbols_of(says, both.dual.optimum))
        self.sheet.show_lines(self._lines(both, says))
        work = (_work(each) if each else both.refusal for each in (both.primal, both.dual))
        self.work.setText("\n".join(work))

    def _lines(self, both: BothSolutions, says: Statement) -> list[Line]:
        solutions = {"primal": both.primal, "dual": both.dual}
        columns = {name: {"method": _method(each)} for name, each in solutions.items()}
        known = both.dual.optimum or (both.primal.optimum if both.primal else None)
        if known is None:
            return side_by_side(columns)
        points, rest = listed(_support_first(known), self.selected, 6 // len(says.stars))
        alphas = [(self.alpha_name(n) + star, n, star) for n in points for star in says.stars]
        for name, solution in solutions.items():
            if not (solution and (optimum := solution.optimum)):
                continue
            answer, w = optimum.candidate, optimum.candidate.boundary.weights
            objective = answer.primal_objective if name == "primal" else answer.dual_objective
            values = {"P, D": objective}
            if optimum.w is not None and w is not None:
                values |= {f"w{subscript(k)}": v for k, v in enumerate(w[:4].tolist(), 1)}
            values |= {"b": answer.boundary.b, "‖w‖": answer.norm}
            if says.variable:
                values[says.variable] = nu_variable(answer)
            for text, n, star in alphas:
                values[text] = answer.alpha[n + len(known.alpha) if star else n]
            columns[name] |= {text: self.fixed(value) for text, value in values.items()}
        rows = {text: self.rows(n) for text, n, _ in alphas}
        lines = side_by_side(columns, missing="–", points=rows)
        if both.gap is not None and both.disagreement is not None:
            lines[3:3] = [
                Line([f"duality gap |P − D| = {show(both.gap, digits=2)}"], lit=True),
                Line([f"f(x) differs by at most {show(both.disagreement, digits=2)}"]),
            ]
        return lines + rest


def _method(solution: Solution | None) -> str:
    return METHOD_TITLES[solution.run.method] if solution and solution.run.rounds else "–"


def _work(solution: Solution) -> str:
    work = optimiser_report(solution)
    return work if solution.optimum else f"{work} {_NOT_CERTIFIED[solution.run.formulation]}"


class _OptimalityView(ResultView[Duality]):
    lists_selection = True

    def refresh(self) -> None:
        self.ask(Duality, self.needed_optimum())


def _symbols(duality: Duality) -> str:
    """Sentences that define the symbols of the Lagrangian."""
    r = "" if duality.r is None else f" rₙ is the Lagrange multiplier of {unbroken('ξₙ ≥ 0')}."
    return symbols_of(duality.statement, duality.optimum) + r


class LagrangianView(_OptimalityView):
    def build(self) -> None:
        self.formula, self.stationary, self.b = Formulas(), Formulas(), Formulas()
        self.symbols, self.rule = prose(), prose()
        self.terms = Sheet(self.document, "The Lagrangian", "Each term of L at the optimum")
        self.weights = Sheet(self.document, "w term by term", "Each support vector's term of w")
        self.bias = Sheet(self.document, "How b is found", "The points that decide b")
        self.arrange(
            *(self.formula, self.symbols, self.terms),
            *(title("Setting the gradient of L to zero"), self.stationary, self.weights),
            *(title("How b is found"), self.rule, self.b, self.bias),
        )

    def show_result(self, duality: Duality) -> None:
        says, L, bias = duality.statement, duality.lagrangian, duality.bias
        self.symbols.setText(_symbols(duality))
        self.formula.show_sum("L", list(L))
        lines = [Line([term, self.fixed(value)]) for term, value in L.items()]
        self.terms.show_lines([*lines, Line(["= L", self.fixed(sum(L.values()))], lit=True)])
        slack_rules = [f"αₙ{star} + rₙ{star} = {says.bound}" for star in says.stars if says.bound]
        rules = says.w, *says.equalities, *slack_rules, says.slack_rule
        self.stationary.show_list([rule for rule in rules if rule])
        self.weights.show_lines(self._weights(duality))
        self.rule.setText(bias.rule.value)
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
        points, rest = listed(duality.support, self.selected, 8)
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
        bias, answer = duality.bias, duality.optimum.candidate
        lines = [heading("point", f"w·{duality.statement.x}")]
        for n, score in zip(bias.points, bias.scores, strict=True):
            lines.append(Line([self.number(n), self.fixed(score)], self.rows(n)))
        if bias.rule is BiasRule.INTERVAL:
            low, high = map(self.fixed, answer.b_range)
            lines.append(Line(["interval", f"{low} ≤ b ≤ {high}"]))
        return [*lines, Line(["b", self.fixed(answer.boundary.b)], lit=True)]


class KKTView(_OptimalityView):
    def build(self) -> None:
        self.conditions = Sheet(self.document, "KKT conditions", "The worst violation of each", 24)
        tip = "In each pair, one number must be 0"
        self.points = Sheet(self.document, "Each point's part", tip)
        self.symbols, self.note = prose(), prose()
        self.arrange(self.symbols, self.conditions, self.note, self.points)

    def show_result(self, duality: Duality) -> None:
        self.symbols.setText(_symbols(duality))
        lines: list[Line] = []
        for name, formulas in duality.violations.items():
            lines.append(heading(name, "" if lines else "violation"))
            lines += [Line([formula, show(worst, digits=2)]) for formula, worst in formulas.items()]
        self.conditions.show_lines(lines)

        optimum, says, answer = duality.optimum, duality.statement, duality.optimum.candidate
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
        points, rest = listed(_support_first(optimum), self.selected, 12 // len(says.stars))
        lines = [heading("point", *columns)]
        for n in points:
            for side, star in enumerate(says.stars):
                values = (each[side * len(optimum.alpha) + n] for each in columns.values())
                lines.append(Line([self.number(n) + star, *map(self.fixed, values)], self.rows(n)))
        self.points.show_lines(lines + rest)
