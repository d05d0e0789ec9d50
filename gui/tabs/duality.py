"""The primal and the dual problem, each solved separately, side by side."""

from functools import partial

from marginlab.gui.state.document import Document
from marginlab.solver import Solution
from marginlab.solver.basics.numbers import show
from marginlab.solver.methods import TITLES
from marginlab.solver.solution import Optimum
from marginlab.solver.study.duality import BothSolutions, nu_variable, solve_both
from marginlab.solver.study.statement import Statement, statement
from marginlab.solver.text.report import work_sentence

from .formulas import Formulas, symbols_of
from .section import prose, title
from .sheet import Line, Sheet, heading, listed, support_first, weights_listed
from .study_view import StudyView


class BothProblems(StudyView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.primal, self.dual = Formulas(), Formulas()
        self.sheet = Sheet(document, "Both solutions", "Each column is solved separately")
        self.symbols, self.work = prose(), prose()
        parts = (title("Primal problem"), self.primal, title("Dual problem"), self.dual)
        self.arrange(*parts, self.symbols, self.sheet, self.work)

    def refresh(self) -> None:
        method = self.document.scene.model.method
        self.section.ask_about_optimum(lambda best: partial(solve_both, best.problem, method))

    def point(self) -> None:
        self.section.show_again()  # the selection decides which points are listed

    def show_answer(self, both: BothSolutions) -> None:
        says = statement(both.dual.problem)
        self.primal.show_problem("minimise P", says.primal, [*says.constraints, *says.signs])
        self.dual.show_problem("maximise D", says.dual, [*says.equalities, says.box])
        self.symbols.setText(symbols_of(says, both.dual.optimum))
        self.sheet.show_lines(self._lines(both, says))
        work = (_work(each) if each else both.refusal for each in (both.primal, both.dual))
        self.work.setText("\n".join(work))

    def _lines(self, both: BothSolutions, says: Statement) -> list[Line]:
        solutions = both.primal, both.dual
        primal, dual = (each.optimum if each else None for each in solutions)
        lines = [heading("", "primal", "dual"), Line(["method", *map(_method, solutions)])]
        if (known := dual or primal) is None:
            return lines
        selected = self.document.frame().selected_points
        points, rest = listed(support_first(known), selected, 6 // len(says.stars))
        alphas = {
            f"α{self.number(n, lowered=True)}{star}": (n, side * len(known.alpha) + n)
            for n in points
            for side, star in enumerate(says.stars)
        }

        def column(optimum: Optimum | None) -> dict[str, str]:
            if optimum is None:
                return {}
            answer = optimum.general
            objective = answer.primal_objective if optimum is primal else answer.dual_objective
            values = {"P, D": objective, **weights_listed(optimum, answer.boundary)}
            values |= {"b": answer.boundary.b, "‖w‖": answer.norm}
            if says.variable:
                values[says.variable] = nu_variable(answer)
            values |= {name: answer.alpha[row] for name, (_, row) in alphas.items()}
            return {name: self.fixed(value) for name, value in values.items()}

        columns = column(primal), column(dual)
        for name in columns[1] or columns[0]:
            about = self.rows(alphas[name][0]) if name in alphas else ()
            lines.append(Line([name, *(each.get(name, "–") for each in columns)], about))
        if both.gap is not None and both.disagreement is not None:
            lines[3:3] = [
                Line([f"duality gap |P − D| = {show(both.gap, digits=2)}"], lit=True),
                Line([f"f(x) differs by at most {show(both.disagreement, digits=2)}"]),
            ]
        return lines + rest


def _method(solution: Solution | None) -> str:
    return TITLES[solution.run.method] if solution and solution.run.rounds else "–"


def _work(solution: Solution) -> str:
    failure = "" if solution.optimum else f" The {solution.run.formulation} was not certified."
    return work_sentence(solution) + failure
