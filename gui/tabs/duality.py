"""Primal and dual: each solved by its own route, side by side."""

from functools import partial

from marginlab.gui.look.typeset import Formula
from marginlab.gui.state.document import Document
from marginlab.solver import Solution
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.routes import METHODS
from marginlab.solver.solution import Optimum
from marginlab.solver.study.duality import Comparison, both_routes
from marginlab.solver.text.report import work_sentence

from .hand_alpha import HandAlpha
from .optimality import Conditions, Lagrangian
from .section import Section, prose, stack, title
from .sheet import Line, Sheet, heading, listed, support_first
from .tab import Tab, Views


class Page(Views):
    def __init__(self, document: Document) -> None:
        views = {
            "routes": (Routes, "Routes", "The primal beside the dual, and the gap between them"),
            "lagrangian": (Lagrangian, "Lagrangian", "Its terms, and how w and b follow from α"),
            "kkt": (Conditions, "KKT", "Each condition of optimality, with its residual"),
            "try": (HandAlpha, "Try α", "Set α by hand, and watch D(α) stay below P"),
        }
        super().__init__(document, views)


class Routes(Tab):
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
        soft, linear = problem.C is not None, problem.kernel.linear
        x, inner = ("x_n", r"x_n\cdot x_m") if linear else (r"\Phi(x_n)", "K(x_n,x_m)")
        latex = (
            r"\min\ P=\tfrac{1}{2}\|w\|^2" + r"+C\,\Sigma\,\xi_n" * soft,
            rf"y_n(w\cdot {x}+b)\geq 1" + r"-\xi_n,\quad\xi_n\geq 0" * soft,
            r"\max\ D=\Sigma\,\alpha_n-\tfrac{1}{2}\Sigma\Sigma\,\alpha_n\alpha_m y_n y_m\,"
            + inner,
            r"\Sigma\,\alpha_n y_n=0,\quad 0\leq\alpha_n" + r"\leq C" * soft,
        )
        for formula, text in zip(self.formulas, latex, strict=True):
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
        rows, rest = listed(support_first(known), self.document.selection, 6)
        names = ["P, D", *["w₁", "w₂"] * (known.w is not None), "b", "‖w‖"]
        points = [()] * len(names) + [(n,) for n in rows]
        names += [f"α{subscript(n + 1)}" for n in rows]

        def column(optimum: Optimum | None) -> list[str]:
            if optimum is None:
                return ["–"] * len(names)
            objective = optimum.primal_objective if optimum is primal else optimum.dual_objective
            w = [] if optimum.w is None else optimum.w.tolist()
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
    return METHODS[solution.run.method] if solution and solution.run.rounds else "–"


def _work(solution: Solution) -> str:
    failure = "" if solution.optimum else f" The {solution.run.formulation} was not certified."
    return work_sentence(solution) + failure
