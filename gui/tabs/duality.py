"""Primal and dual: each solved by its own route, side by side."""

from functools import partial

from marginlab.gui.look.typeset import Formula
from marginlab.gui.state.document import Document
from marginlab.solver import Solution
from marginlab.solver.basics.numbers import show
from marginlab.solver.methods import TITLES
from marginlab.solver.solution import Optimum
from marginlab.solver.study.duality import Comparison, both_routes
from marginlab.solver.study.statement import Statement, latex
from marginlab.solver.text.report import work_sentence

from .section import Section, prose, stack, title
from .sheet import Line, Sheet, heading, listed, support_first, weights_listed
from .tab import Tab


class BothProblems(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.formulas = [Formula() for _ in range(4)]
        self.sheet = Sheet(document, "Both routes", "Each column is solved by itself, from cold")
        self.work = prose()
        self.section = Section(
            document,
            self._show,
            *(title("Primal"), *self.formulas[:2], title("Dual"), *self.formulas[2:]),
            *(self.sheet, self.work),
        )
        stack(self, self.section)

    def refresh(self) -> None:
        method = self.document.scene.model.method
        self.section.ask_about_optimum(lambda best: partial(both_routes, best.problem, method))

    def point(self) -> None:
        self.section.show_again()  # the selection decides which points are listed

    def _show(self, both: Comparison) -> None:
        problem, routes = both.dual.problem, (both.primal, both.dual)
        says = Statement(problem)
        formulas = (
            rf"\min\ P={latex(says.primal)}",
            latex(*says.primal_constraints),
            rf"\max\ D={latex(says.dual)}",
            latex(*says.dual_constraints),
        )
        for formula, text in zip(self.formulas, formulas, strict=True):
            formula.set_latex(text)
        self.sheet.show_lines(self._lines(both))
        self.work.setText("\n".join(_work(route) if route else both.refusal for route in routes))

    def _lines(self, both: Comparison) -> list[Line]:
        routes = both.primal, both.dual
        optima = [route.optimum if route else None for route in routes]
        primal, dual = optima
        lines = [heading("", "primal", "dual"), Line(["method", *map(_method, routes)])]
        if (known := dual or primal) is None:
            return lines
        rows, rest = listed(support_first(known), self.document.frame().selected_points, 6)
        names = ["P, D", *weights_listed(known), "b", "‖w‖"]
        points = [()] * len(names) + [self.rows(n) for n in rows]
        names += [f"α{self.number(n, lowered=True)}" for n in rows]

        def column(optimum: Optimum | None) -> list[str]:
            if optimum is None:
                return ["–"] * len(names)
            objective = optimum.primal_objective if optimum is primal else optimum.dual_objective
            w = weights_listed(optimum).values()
            values = (objective, *w, optimum.b, optimum.norm, *optimum.alpha[rows])
            return [self.fixed(value) for value in values]

        table = zip(names, *map(column, optima), strict=True)
        lines += [Line(cells, about) for cells, about in zip(table, points, strict=True)]
        if both.gap is not None and both.disagreement is not None:
            lines[3:3] = [
                Line([f"gap |P − D| = {show(both.gap, digits=2)}"], lit=True),
                Line([f"f differs by at most {show(both.disagreement, digits=2)}"]),
            ]
        return lines + rest


def _method(solution: Solution | None) -> str:
    return TITLES[solution.run.method] if solution and solution.run.rounds else "–"


def _work(solution: Solution) -> str:
    failure = "" if solution.optimum else f" The {solution.run.formulation} was not certified."
    return work_sentence(solution) + failure
