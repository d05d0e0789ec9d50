"""Two pages that write out the primal SVM problem for the current points as a quadratic programme:
one lists each point's constraint, and the other shows the matrices."""

from functools import cache, partial

from PySide6.QtWidgets import QLabel

from marginlab.gui.look.typeset import FormulaLabel
from marginlab.gui.look.widgets import plain_label
from marginlab.solver.basics.numbers import show
from marginlab.solver.study.problem_formulas import formulas_for
from marginlab.solver.study.qp import ExplicitQP
from marginlab.solver.text.status_messages import status_sentence

from .controls import note_label, unbroken
from .formulas import FormulaBlock, symbol_definitions
from .result_view import ResultView
from .text_table import TextLine, TextTable, heading

_MAX_FULL_MATRIX = 8
_INFEASIBLE_NO_BIAS = "There is no hard margin: no w satisfies the rows of points {} together."
_INFEASIBLE = "There is no hard margin: no w and b satisfy the rows of points {} together."


class _QPView(ResultView[ExplicitQP]):
    """The base class of the two views, which both show an `ExplicitQP` and a note on its status."""

    note: QLabel

    def refresh(self) -> None:
        scene = self.scene
        qp = ExplicitQP(scene.problem(), self.optimum, self.fractions, scene.training.rows)
        self.accept_result(qp)
        self.note.setText(self._status())

    def _status(self) -> str:
        solution = self.document.solution
        if self.optimum:
            return "Bold rows are active: at the optimum they hold with equality."
        if self.is_answer_hidden:
            return "The active rows stay hidden until you reveal the answer."
        if solution is None:
            return "The active rows are marked once the problem is solved."
        if solution.hull_overlap:
            points = self.point_name(*sorted(solution.hull_overlap.rows))
            return (_INFEASIBLE if solution.problem.bias else _INFEASIBLE_NO_BIAS).format(points)
        return status_sentence(solution, self.scene.names)


class ConstraintsView(_QPView):
    def build(self) -> None:
        self.formula, self.symbols, self.note = FormulaBlock(), note_label(), note_label()
        tip = "Each point's constraint, and the value of its left side"
        self.sheet = TextTable(self.document, "Constraints", tip)
        self.answer = plain_label(wrap=True)
        self.arrange(self.formula, self.symbols, self.sheet, self.answer, self.note)

    def show_result(self, qp: ExplicitQP) -> None:
        maths, fractions = formulas_for(self.scene.problem()), self.fractions
        self.formula.show_primal(maths, maths.qp_rows)
        self.symbols.setText(symbol_definitions(maths, self.optimum, alpha=False))
        left = qp.left_sides
        values = [""] * len(qp.r) if left is None else [show(v, fractions) for v in left]
        lines = [heading("point", "constraint", "" if qp.left_sides is None else "left side")]
        for k, n in enumerate(qp.points):
            cells = [self.point_name(*n), qp.constraints[k], values[k]]
            lines.append(TextLine(cells, self.data_rows(*n), bool(qp.active[k])))
        if qp.u is not None:
            best = list(zip(qp.unknowns, qp.u, strict=True))[: len(qp.u) - qp.slack_count]
            result = ", ".join(unbroken(f"{name} = {show(v, fractions)}") for name, v in best)
            self.answer.setText(f"At the optimum, {result}.")
        self.answer.setVisible(qp.u is not None)
        self.sheet.show_lines(lines)


class MatricesView(_QPView):
    def build(self) -> None:
        formula = FormulaLabel(
            r"\text{minimise}\ \ \tfrac{1}{2}\mathbf{u}^T\!A\mathbf{u}+\mathbf{c}^T\mathbf{u}"
            r"\quad\text{subject to}\ \ P\mathbf{u}\geq\mathbf{r}"
        )
        self.objective = TextTable(self.document, "A and c", "The objective; b is never penalised")
        self.constraints = TextTable(self.document, "P and r", "A row of P for each constraint")
        self.symbols, self.note = note_label(), note_label()
        self.arrange(formula, self.symbols, self.objective, self.constraints, self.note)

    def show_result(self, qp: ExplicitQP) -> None:
        number = cache(partial(show, fractions=self.fractions))  # most entries are 0 or 1
        maths, size = formulas_for(self.scene.problem()), len(qp.unknowns)
        columns = "The vector u holds the unknowns that head the columns."
        self.symbols.setText(f"{columns} {symbol_definitions(maths, self.optimum, alpha=False)}")
        whole = size if size <= _MAX_FULL_MATRIX else size - qp.slack_count
        folded = [f"{qp.unknowns[whole]}…{qp.unknowns[-1]}"] if whole < size else []
        names = [*qp.unknowns[:whole], *folded]
        brackets = (1, len(names)), (len(names) + 1, len(names) + 1)

        def written(row: list[float]) -> list[str]:
            """The row as text. A column that stands for all the slacks lists their values."""
            rest = " or ".join(map(number, sorted(set(row[whole:]))))
            return [*map(number, row[:whole]), *(rest for _ in folded)]

        if size <= _MAX_FULL_MATRIX:
            lines = [heading("A", *names, "c")]
            for name, row, c in zip(names, qp.A.tolist(), qp.c, strict=True):
                lines.append(TextLine([name, *written(row), number(c)]))
        else:
            lines = [
                heading("", *names),
                TextLine(["diag A", *written(qp.A.diagonal().tolist())]),
                TextLine(["c", *written(qp.c.tolist())]),
            ]
        self.objective.brackets = brackets if size <= _MAX_FULL_MATRIX else ()
        self.objective.show_lines(lines)

        lines = [heading("P", *names, "r")]
        for n, row, r, active in zip(qp.points, qp.P.tolist(), qp.r, qp.active, strict=True):
            own = [name for name, entry in zip(qp.unknowns, row, strict=True) if entry][-1:]
            slack = [f"1 at {own[0]}" if any(row[whole:]) else "0" for _ in folded]
            entries = [self.point_name(*n), *map(number, row[:whole]), *slack, number(r)]
            lines.append(TextLine(entries, self.data_rows(*n), bool(active)))
        self.constraints.brackets = brackets
        self.constraints.show_lines(lines)
