"""The primal as a quadratic programme, written out for the current points."""

from functools import cache, partial

from marginlab.gui.look.typeset import FormulaLabel
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.study.qp import WrittenQP, written_qp
from marginlab.solver.study.statement import statement
from marginlab.solver.text.report import status_sentence

from .formulas import Formulas, symbols_of
from .section import prose, unbroken
from .sheet import Line, Sheet, heading
from .study_view import StudyView

_LARGEST_SQUARE = 8


class _QPView(StudyView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.note, self.symbols = prose(), prose()

    def refresh(self) -> None:
        scene, fractions = self.document.scene, self.document.fractions
        try:
            qp = written_qp(scene.problem(), self.optimum, fractions, scene.training.rows)
        except InputError as error:
            self.section.show_unavailable(str(error))
        else:
            self.note.setText(self._status())
            self.section.answer(qp)

    def _owner(self, points: tuple[int, ...]) -> str:
        return "".join(map(self.number, points))

    def _status(self) -> str:
        document, solution = self.document, self.document.solution
        if self.optimum:
            return "Bold rows are active: at the optimum they hold with equality."
        if self.withheld:
            return "The active rows stay hidden until you reveal the answer."
        if solution is None:
            return "The active rows are marked once the problem is solved."
        if solution.witness:
            points = ", ".join(map(self.number, sorted(solution.witness.rows)))
            unknowns = "w and b satisfy" if solution.problem.bias else "w satisfies"
            return f"There is no hard margin: no {unknowns} the rows of points {points} together."
        return status_sentence(solution, document.scene.names)


class Constraints(_QPView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.problem = Formulas()
        self.sheet = Sheet(
            document, "Constraints", "Each point's constraint, and the value of its left side"
        )
        self.solution = plain_label(wrap=True)
        parts = (self.problem, self.symbols, self.sheet, self.solution, self.note)
        self.arrange(*parts)

    def show_answer(self, qp: WrittenQP) -> None:
        says, fractions = statement(self.document.scene.problem()), self.document.fractions
        self.problem.show_problem("minimise P", says.primal, [*says.rows, *says.signs])
        self.symbols.setText(symbols_of(says, self.optimum, multipliers=False))
        values = [""] * len(qp.r) if qp.left is None else [show(v, fractions) for v in qp.left]
        lines = [heading("point", "constraint", "" if qp.left is None else "left side")]
        for n, text, value, active in zip(
            qp.points, qp.constraints, values, qp.active, strict=True
        ):
            lines.append(Line([self._owner(n), text, value], self.rows(*n), bool(active)))
        if qp.u is not None:
            best = zip(qp.unknowns, qp.u, strict=True)
            found = ", ".join(
                unbroken(f"{name} = {show(v, fractions)}") for name, v in best if name[0] != "ξ"
            )
            self.solution.setText(f"At the optimum, {found}.")
        self.solution.setVisible(qp.u is not None)
        self.sheet.show_lines(lines)


class Matrices(_QPView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        formula = FormulaLabel(
            r"\text{minimise}\ \ \tfrac{1}{2}\mathbf{u}^T\!A\mathbf{u}+\mathbf{c}^T\mathbf{u}"
            r"\quad\text{subject to}\ \ P\mathbf{u}\geq\mathbf{r}"
        )
        self.objective = Sheet(document, "A and c", "The objective; b is never penalised")
        self.constraints = Sheet(document, "P and r", "A row of P for each constraint")
        parts = (formula, self.symbols, self.objective, self.constraints, self.note)
        self.arrange(*parts)

    def show_answer(self, qp: WrittenQP) -> None:
        number = cache(partial(show, fractions=self.document.fractions))  # most entries are 0 or 1
        says, size = statement(self.document.scene.problem()), len(qp.unknowns)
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
            entries = [self._owner(n), *map(number, row[:whole]), *slack, number(r)]
            lines.append(Line(entries, self.rows(*n), bool(active)))
        self.constraints.brackets = brackets
        self.constraints.show_lines(lines)
