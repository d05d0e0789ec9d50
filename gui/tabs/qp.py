"""Two pages that write out the primal SVM problem for the current points as a quadratic programme:
one lists each point's constraint, and the other shows the matrices."""

from functools import cache, partial

from PySide6.QtWidgets import QLabel

from marginlab.gui.look.typeset import FormulaLabel
from marginlab.gui.look.widgets import plain_label
from marginlab.solver.basics.numbers import show
from marginlab.solver.study.qp import WrittenQP
from marginlab.solver.study.statement import statement
from marginlab.solver.text.status_messages import status_sentence

from .controls import prose, unbroken
from .formulas import Formulas, symbols_of
from .result_view import ResultView
from .sheet import Line, Sheet, heading

_LARGEST_SQUARE = 8
_NO_W = "There is no hard margin: no w satisfies the rows of points {} together."
_NO_W_AND_B = "There is no hard margin: no w and b satisfy the rows of points {} together."


class _QPView(ResultView[WrittenQP]):
    note: QLabel

    def refresh(self) -> None:
        scene = self.scene
        qp = WrittenQP(scene.problem(), self.optimum, self.fractions, scene.training.rows)
        self.take_result(qp)
        self.note.setText(self._status())

    def _status(self) -> str:
        solution = self.document.solution
        if self.optimum:
            return "Bold rows are active: at the optimum they hold with equality."
        if self.withheld:
            return "The active rows stay hidden until you reveal the answer."
        if solution is None:
            return "The active rows are marked once the problem is solved."
        if solution.hull_overlap:
            points = self.number(*sorted(solution.hull_overlap.rows))
            return (_NO_W_AND_B if solution.problem.bias else _NO_W).format(points)
        return status_sentence(solution, self.scene.names)


class ConstraintsView(_QPView):
    def build(self) -> None:
        self.problem, self.symbols, self.note = Formulas(), prose(), prose()
        tip = "Each point's constraint, and the value of its left side"
        self.sheet, self.solution = Sheet(self.document, "Constraints", tip), plain_label(wrap=True)
        self.arrange(self.problem, self.symbols, self.sheet, self.solution, self.note)

    def show_result(self, qp: WrittenQP) -> None:
        says, fractions = statement(self.scene.problem()), self.fractions
        self.problem.show_problem("minimise P", says.primal, [*says.rows, *says.signs])
        self.symbols.setText(symbols_of(says, self.optimum, multipliers=False))
        values = [""] * len(qp.r) if qp.left is None else [show(v, fractions) for v in qp.left]
        lines = [heading("point", "constraint", "" if qp.left is None else "left side")]
        for k, n in enumerate(qp.points):
            cells = [self.number(*n), qp.constraints[k], values[k]]
            lines.append(Line(cells, self.rows(*n), bool(qp.active[k])))
        if qp.u is not None:
            best = list(zip(qp.unknowns, qp.u, strict=True))[: len(qp.u) - qp.slacks]
            found = ", ".join(unbroken(f"{name} = {show(v, fractions)}") for name, v in best)
            self.solution.setText(f"At the optimum, {found}.")
        self.solution.setVisible(qp.u is not None)
        self.sheet.show_lines(lines)


class MatricesView(_QPView):
    def build(self) -> None:
        formula = FormulaLabel(
            r"\text{minimise}\ \ \tfrac{1}{2}\mathbf{u}^T\!A\mathbf{u}+\mathbf{c}^T\mathbf{u}"
            r"\quad\text{subject to}\ \ P\mathbf{u}\geq\mathbf{r}"
        )
        self.objective = Sheet(self.document, "A and c", "The objective; b is never penalised")
        self.constraints = Sheet(self.document, "P and r", "A row of P for each constraint")
        self.symbols, self.note = prose(), prose()
        self.arrange(formula, self.symbols, self.objective, self.constraints, self.note)

    def show_result(self, qp: WrittenQP) -> None:
        number = cache(partial(show, fractions=self.fractions))  # most entries are 0 or 1
        says, size = statement(self.scene.problem()), len(qp.unknowns)
        columns = "The vector u holds the unknowns that head the columns."
        self.symbols.setText(f"{columns} {symbols_of(says, self.optimum, multipliers=False)}")
        whole = size if size <= _LARGEST_SQUARE else size - qp.slacks
        folded = [f"{qp.unknowns[whole]}…{qp.unknowns[-1]}"] if whole < size else []
        names = [*qp.unknowns[:whole], *folded]
        brackets = (1, len(names)), (len(names) + 1, len(names) + 1)

        def written(row: list[float]) -> list[str]:
            """Many slacks share a column, with each value that they have."""
            rest = " or ".join(map(number, sorted(set(row[whole:]))))
            return [*map(number, row[:whole]), *(rest for _ in folded)]

        if size <= _LARGEST_SQUARE:
            lines = [heading("A", *names, "c")]
            for name, row, c in zip(names, qp.A.tolist(), qp.c, strict=True):
                lines.append(Line([name, *written(row), number(c)]))
        else:
            lines = [
                heading("", *names),
                Line(["diag A", *written(qp.A.diagonal().tolist())]),
                Line(["c", *written(qp.c.tolist())]),
            ]
        self.objective.brackets = brackets if size <= _LARGEST_SQUARE else ()
        self.objective.show_lines(lines)

        lines = [heading("P", *names, "r")]
        for n, row, r, active in zip(qp.points, qp.P.tolist(), qp.r, qp.active, strict=True):
            own = [name for name, entry in zip(qp.unknowns, row, strict=True) if entry][-1:]
            slack = [f"1 at {own[0]}" if any(row[whole:]) else "0" for _ in folded]
            entries = [self.number(*n), *map(number, row[:whole]), *slack, number(r)]
            lines.append(Line(entries, self.rows(*n), bool(active)))
        self.constraints.brackets = brackets
        self.constraints.show_lines(lines)
