"""Three pages that show why the SVM's solution is optimal: the primal problem beside the dual, the
Lagrangian term by term, and the KKT conditions."""

import numpy as np

from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import counted, show, subscript
from marginlab.solver.methods import METHOD_TITLES
from marginlab.solver.solution import Optimum, Solution
from marginlab.solver.study.duality import BiasRule, OptimalityTerms, PrimalAndDual, nu_variable
from marginlab.solver.study.problem_formulas import ProblemFormulas, formulas_for
from marginlab.solver.study.rounding import snapped_sum
from marginlab.solver.text.status_messages import optimiser_report

from .controls import bold_label, note_label, unbroken
from .formulas import FormulaBlock, symbol_definitions
from .result_view import ResultView
from .text_table import TextLine, TextTable, comparison_lines, heading, rows_to_list

_NOT_CERTIFIED = {"primal": "The primal was not certified.", "dual": "The dual was not certified."}
_MAX_COLUMNS = 3


def _support_first(optimum: Optimum) -> Rows:
    """The free support vectors, then the bounded ones, then the rest."""
    return np.lexsort((optimum.bounded, ~optimum.support))


class PrimalDualView(ResultView[PrimalAndDual]):
    lists_selection = True

    def build(self) -> None:
        self.primal, self.dual = FormulaBlock(), FormulaBlock()
        self.sheet = TextTable(self.document, "Both solutions", "Each column is solved separately")
        self.symbols, self.work = note_label(), note_label()
        parts = (bold_label("Primal problem"), self.primal, bold_label("Dual problem"), self.dual)
        self.arrange(*parts, self.symbols, self.sheet, self.work)

    def refresh(self) -> None:
        self.request(PrimalAndDual, self.require_optimum().problem, self.scene.model.method)

    def show_result(self, both: PrimalAndDual) -> None:
        maths = formulas_for(both.dual.problem)
        self.primal.show_primal(maths, maths.constraints)
        self.dual.show_problem("maximise D", maths.dual_terms, [*maths.equalities, maths.box])
        self.symbols.setText(symbol_definitions(maths, both.dual.optimum))
        self.sheet.show_lines(self._lines(both, maths))
        primal = _solver_report(both.primal) if both.primal else both.no_primal_reason
        work = primal, _solver_report(both.dual)
        self.work.setText("\n".join(work))

    def _lines(self, both: PrimalAndDual, maths: ProblemFormulas) -> list[TextLine]:
        solutions = {"primal": both.primal, "dual": both.dual}
        columns = {name: {"method": _method_title(each)} for name, each in solutions.items()}
        known = both.dual.optimum or (both.primal.optimum if both.primal else None)
        if known is None:
            return comparison_lines(columns)
        points, rest = rows_to_list(_support_first(known), self.selected, 6 // len(maths.stars))
        alphas = [(self.alpha_name(n) + star, n, star) for n in points for star in maths.stars]
        for name, solution in solutions.items():
            if not (solution and (optimum := solution.optimum)):
                continue
            answer, w = optimum.candidate, optimum.candidate.boundary.weights
            objective = answer.primal_objective if name == "primal" else answer.dual_objective
            values = {"P, D": objective}
            if optimum.w is not None and w is not None:
                values |= {f"w{subscript(k)}": v for k, v in enumerate(w[:4].tolist(), 1)}
            values |= {"b": answer.boundary.b, "‖w‖": answer.norm}
            if maths.nu_unknown:
                values[maths.nu_unknown] = nu_variable(answer)
            for text, n, star in alphas:
                values[text] = answer.alpha[n + len(known.alpha) if star else n]
            columns[name] |= {text: self.cell_text(value) for text, value in values.items()}
        rows = {text: self.data_rows(n) for text, n, _ in alphas}
        lines = comparison_lines(columns, missing="–", points=rows)
        if both.gap is not None and both.max_f_difference is not None:
            lines[3:3] = [
                TextLine([f"duality gap |P − D| = {show(both.gap, digits=2)}"], bold=True),
                TextLine([f"f(x) differs by at most {show(both.max_f_difference, digits=2)}"]),
            ]
        return lines + rest


def _method_title(solution: Solution | None) -> str:
    return METHOD_TITLES[solution.run.method] if solution and solution.run.rounds else "–"


def _solver_report(solution: Solution) -> str:
    work = optimiser_report(solution)
    return work if solution.optimum else f"{work} {_NOT_CERTIFIED[solution.run.formulation]}"


class _OptimalityView(ResultView[OptimalityTerms]):
    """The base class of the two views that show the `OptimalityTerms` of the optimum."""

    lists_selection = True

    def refresh(self) -> None:
        self.request(OptimalityTerms, self.require_optimum())


def _symbols(duality: OptimalityTerms) -> str:
    """Sentences that define the symbols of the Lagrangian."""
    r = "" if duality.r is None else f" rₙ is the Lagrange multiplier of {unbroken('ξₙ ≥ 0')}."
    return symbol_definitions(duality.maths, duality.optimum) + r


class LagrangianView(_OptimalityView):
    def build(self) -> None:
        self.formula, self.stationary, self.b = FormulaBlock(), FormulaBlock(), FormulaBlock()
        self.symbols, self.rule = note_label(), note_label()
        self.terms = TextTable(self.document, "The Lagrangian", "Each term of L at the optimum")
        self.weights = TextTable(self.document, "w term by term", "Each support vector's term of w")
        self.bias = TextTable(self.document, "How b is found", "The points that decide b")
        self.arrange(
            *(self.formula, self.symbols, self.terms),
            *(bold_label("Setting the gradient of L to zero"), self.stationary, self.weights),
            *(bold_label("How b is found"), self.rule, self.b, self.bias),
        )

    def show_result(self, duality: OptimalityTerms) -> None:
        maths, L, bias = duality.maths, duality.lagrangian_terms, duality.bias
        self.symbols.setText(_symbols(duality))
        self.formula.show_sum("L", list(L))
        lines = [self.value_line(term, [value]) for term, value in L.items()]
        self.terms.show_lines([*lines, self.value_line("= L", [sum(L.values())], bold=True)])
        stars = maths.stars if maths.alpha_max else ()
        slack_rules = [f"αₙ{star} + rₙ{star} = {maths.alpha_max}" for star in stars]
        rules = maths.w, *maths.equalities, *slack_rules, maths.slack_rule
        self.stationary.show_list([rule for rule in rules if rule])
        self.weights.show_lines(self._w_lines(duality))
        self.rule.setText(bias.rule.value)
        nearest = (maths.x.replace("ₙ", f"^{{{sign}}}") for sign in "+-")
        formulas = {
            BiasRule.HARD: ["b = −½(w·{} + w·{})".format(*nearest)],
            BiasRule.FREE: [maths.bias_rules[bias.side]],
        }
        self.b.show_list(formulas.get(bias.rule, []))
        self.bias.show_lines([] if bias.rule is BiasRule.NONE else self._bias_lines(duality))

    def _w_lines(self, duality: OptimalityTerms) -> list[TextLine]:
        terms, notes = duality.coefficients[:, None], []
        if duality.w_terms is None:
            notes = [TextLine(["Φ cannot be listed, so w stays a sum"])]
        else:
            terms = np.hstack([terms, duality.w_terms[:, :_MAX_COLUMNS]])
            if (omitted := duality.w_terms.shape[1] - _MAX_COLUMNS) > 0:
                notes = [TextLine([f"and {counted(omitted, 'more coordinate')} of w"])]
        points, rest = rows_to_list(duality.support, self.selected, 8)
        shown = zip(points, terms[np.searchsorted(duality.support, points)], strict=True)
        names = (f"term of w{subscript(k)}" for k in range(1, terms.shape[1]))
        return [
            heading("point", duality.maths.coefficient.strip("()"), *names),
            *(self.value_line(self.point_name(n), each, n) for n, each in shown),
            *rest,
            self.value_line("sum", snapped_sum(terms), bold=True),
            *notes,
        ]

    def _bias_lines(self, duality: OptimalityTerms) -> list[TextLine]:
        bias, answer = duality.bias, duality.optimum.candidate
        lines = [heading("point", f"w·{duality.maths.x}")]
        for n, score in zip(bias.points, bias.scores, strict=True):
            lines.append(self.value_line(self.point_name(n), [score], n))
        if bias.rule is BiasRule.INTERVAL:
            low, high = map(self.cell_text, answer.b_range)
            lines.append(TextLine(["interval", f"{low} ≤ b ≤ {high}"]))
        return [*lines, self.value_line("b", [answer.boundary.b], bold=True)]


class KKTView(_OptimalityView):
    def build(self) -> None:
        tip = "The worst violation of each"
        self.conditions = TextTable(self.document, "KKT conditions", tip, 24)
        tip = "In each pair, one number must be 0"
        self.points = TextTable(self.document, "Each point's part", tip)
        self.symbols, self.note = note_label(), note_label()
        self.arrange(self.symbols, self.conditions, self.note, self.points)

    def show_result(self, duality: OptimalityTerms) -> None:
        self.symbols.setText(_symbols(duality))
        lines: list[TextLine] = []
        for name, formulas in duality.violations.items():
            lines.append(heading(name, "" if lines else "violation"))
            lines += [TextLine([text, show(worst, digits=2)]) for text, worst in formulas.items()]
        self.conditions.show_lines(lines)

        optimum, maths, answer = duality.optimum, duality.maths, duality.optimum.candidate
        surplus = maths.surpluses[0].replace("ₙ", "").replace(" ", "")
        columns = {"α": answer.alpha, surplus: duality.surplus}
        note = "By complementary slackness, one of the two numbers in each line below is 0."
        if duality.r is not None:
            columns |= {"r": duality.r, "ξ": answer.xi}
            note = (
                "By complementary slackness, in each line below one of the first two numbers "
                "is 0, and one of the last two."
            )
        if len(maths.stars) > 1:
            note += f" A line marked * holds α*, {unbroken('ε + ξ* + e')}, r* and ξ*."
        self.note.setText(note)
        points, rest = rows_to_list(_support_first(optimum), self.selected, 12 // len(maths.stars))
        lines = [heading("point", *columns)]
        for n in points:
            for side, star in enumerate(maths.stars):
                values = (each[side * len(optimum.alpha) + n] for each in columns.values())
                lines.append(self.value_line(self.point_name(n) + star, values, n))
        self.points.show_lines(lines + rest)
