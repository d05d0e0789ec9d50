"""One step of a worked (by-hand) SVM solution, and the context that all steps are written from."""

from dataclasses import dataclass

from marginlab.solver.exact.answer import ExactAnswer
from marginlab.solver.exact.field import Number
from marginlab.solver.exact.kkt import ExactOptimum
from marginlab.solver.exact.values import Value
from marginlab.solver.study.statement import statement

from .notation import WorkedLine, row_symbol

MAX_LISTED = 10  # coordinates that a page has room to write out for every point


@dataclass(frozen=True)
class WorkedStep:
    title: str
    lines: tuple[WorkedLine, ...]
    rows: tuple[int, ...] = ()
    """The points that the plot highlights during this step."""


class StepContext:
    """A solved problem, with its rows sorted by their roles.

    A row is one constraint, with one multiplier. In classification, row n is point n. In
    regression, the rows are α for each point and then α* for each point.
    """

    def __init__(self, solved: ExactOptimum) -> None:
        self.solved, self.answer, self.exact = solved, ExactAnswer(solved), solved.exact
        self.problem, self.field = self.exact.problem, self.exact.field
        """`field` does the arithmetic, and turns a `Number` into a `Value` that can be printed."""
        self.regression = self.problem.is_regression
        self.points = tuple(range(len(self.problem.y)))
        self.rows = rows = list(range(self.exact.n))
        self.K = self.exact.gram(rows, rows)
        alpha, upper = solved.alpha, self.exact.upper
        varying = {n for each in solved.directions.values() for n in rows if each[n]}
        self.zero = [n for n in rows if n not in varying and not alpha[n]]
        at_upper = [n for n in rows if upper[n] is not None and not upper[n] - alpha[n]]
        self.bounded = [n for n in at_upper if n not in varying]
        self.free = [n for n in rows if n not in self.zero + self.bounded]
        """The unknowns: the α that are off their bounds in some optimum."""
        self.support = [n for n in rows if alpha[n]]
        self.levels = self.exact.y * self.exact.r
        """The value of f at which each row's constraint is just met: yₙ, or tₙ ∓ ε."""
        self.statement = statement(self.problem)
        self.C = "C" if self.problem.weights is None else "Cₙ"

    def given(self, number: Number) -> Value:
        """A number that is made of the data alone, and so is shown as the data was typed."""
        return self.field.value(number, decimal=True)

    def image(self, point: int, times: int = 1) -> list[Value]:
        """The coordinates of Φ(xₙ), multiplied by `times`."""
        return [
            self.field.root(square, z * times) if square - 1 else self.given(z * times)
            for square, z in zip(self.exact.squares, self.exact.Z[point], strict=True)
        ]

    def point(self, row: int) -> int:
        return row % len(self.points)

    def points_of(self, rows: list[int]) -> tuple[int, ...]:
        return tuple(sorted(set(map(self.point, rows))))

    def rows_of(self, point: int) -> list[int]:
        return self.rows[point :: len(self.points)]

    def symbol(self, letter: str, row: int) -> str:
        """The variable of this row, such as α₂ or ξ₂*."""
        return row_symbol(letter, row, len(self.points))

    def label(self, row: int) -> str:
        """The number of this row's constraint or equation, such as (2) or (2*)."""
        return f"({self.point(row) + 1}{'' if row == self.point(row) else '*'})"
