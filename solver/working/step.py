"""One step of a worked (by-hand) SVM solution, and the context that all steps are written from."""

from collections.abc import Iterable
from dataclasses import dataclass

from marginlab.solver.exact.answer import ExactAnswer
from marginlab.solver.exact.arithmetic import Number
from marginlab.solver.exact.kkt import ExactOptimum
from marginlab.solver.exact.printable import PrintableNumber
from marginlab.solver.study.problem_formulas import formulas_for

from .notation import WorkedLine, paragraph, row_symbol

MAX_COORDINATES = 10  # that a page has room to write out for every point

DraftLine = WorkedLine | str
"""A line of a step, where a string stands for a `paragraph`."""


@dataclass(frozen=True)
class WorkedStep:
    title: str
    lines: tuple[WorkedLine, ...]
    highlighted_points: tuple[int, ...]


class StepContext:
    """A solved problem, with its rows grouped by whether their α is free or at its upper bound.

    A row is one constraint, with one multiplier. In classification, row n is point n. In
    regression, the rows are α for each point and then α* for each point.
    """

    def __init__(self, optimum: ExactOptimum) -> None:
        self.optimum, self.answer, self.exact = optimum, ExactAnswer(optimum), optimum.exact
        self.problem, self.arithmetic = self.exact.problem, self.exact.arithmetic
        self.printable = self.arithmetic.printable
        self.is_regression = self.problem.is_regression
        self.points = tuple(range(len(self.problem.y)))
        self.rows = rows = self.exact.rows
        self.K = self.exact.gram(rows, rows)
        alpha, upper = optimum.alpha, self.exact.upper_bounds
        fixed = [n for n in rows if not any(each[n] for each in optimum.free_directions.values())]
        self.bounded_rows = [n for n in fixed if upper[n] is not None and not upper[n] - alpha[n]]
        at_bounds = self.bounded_rows + [n for n in fixed if not alpha[n]]
        self.free_rows = [n for n in rows if n not in at_bounds]
        """The unknowns: the rows whose α is strictly between its bounds in some optimum."""
        self.support_rows = [n for n in rows if alpha[n]]
        self.active_f = self.exact.y * self.exact.r
        """The value of f at which each row's constraint is just met: yₙ, or tₙ ∓ ε."""
        self.statement = formulas_for(self.problem)
        """The formulas of the primal and the dual, in symbols."""
        self.C = "C" if self.problem.weights is None else "Cₙ"

    def step(self, title: str, lines: Iterable[DraftLine], rows: Iterable[int]) -> WorkedStep:
        """Returns a step of these lines, during which the plot highlights these rows' points."""
        worked = tuple(paragraph(line) if isinstance(line, str) else line for line in lines)
        return WorkedStep(title, worked, tuple(sorted(set(map(self.point_of, rows)))))

    def as_decimal(self, number: Number) -> PrintableNumber:
        """Returns a number to be printed as data is typed: 4.7 rather than 47/10."""
        return self.printable(number, decimal=True)

    def feature_vector(self, point: int, times: int = 1) -> list[PrintableNumber]:
        """The coordinates of Φ(xₙ), multiplied by `times`."""
        pairs = zip(self.exact.squared_scales, self.exact.Z[point] * times, strict=True)
        root = self.arithmetic.printable_root
        return [root(square, z) if square - 1 else self.as_decimal(z) for square, z in pairs]

    def point_of(self, row: int) -> int:
        return row % len(self.points)

    def rows_of(self, point: int) -> list[int]:
        return self.rows[point :: len(self.points)]

    def row_symbol(self, letter: str, row: int) -> str:
        """The variable of this row, such as α₂ or ξ₂*."""
        return row_symbol(letter, row, len(self.points))

    def equation_number(self, row: int) -> str:
        """The number of this row's constraint or equation, such as (2) or (2*)."""
        return f"({self.point_of(row) + 1}{'' if row == self.point_of(row) else '*'})"
