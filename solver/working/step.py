"""What the steps of a worked solution share."""

from dataclasses import dataclass

from marginlab.solver.exact.answer import ExactAnswer
from marginlab.solver.exact.field import Number
from marginlab.solver.exact.kkt import ExactOptimum
from marginlab.solver.exact.scope import is_regression
from marginlab.solver.exact.values import Value

from .notation import WorkedLine, points, prose, row_symbol

WEAK_DUALITY = "By weak duality no feasible $P$ is below any feasible $D$, so both are optimal."


@dataclass(frozen=True)
class WorkedStep:
    title: str
    lines: tuple[WorkedLine, ...]
    rows: tuple[int, ...] = ()
    """The points to light up."""


class StepContext:
    """A solved problem, with its rows sorted by their roles.

    A row is one constraint, with one multiplier. In classification, row n is point n. In
    regression, the rows are α for each point and then α* for each point.
    """

    def __init__(self, solved: ExactOptimum, answer: ExactAnswer) -> None:
        self.solved, self.answer, self.model = solved, answer, solved.model
        self.problem, self.field = self.model.problem, self.model.field
        self.regression = is_regression(self.problem)
        self.points = tuple(range(len(self.problem.y)))
        self.rows = rows = list(range(self.model.n))
        self.K = self.model.gram(rows, rows)
        alpha, upper = solved.alpha, self.model.upper
        varying = {n for each in solved.directions.values() for n in rows if each[n]}
        self.zero = [n for n in rows if n not in varying and not alpha[n]]
        self.bounded = [
            n for n in rows if n not in varying and upper[n] is not None and not upper[n] - alpha[n]
        ]
        self.free = [n for n in rows if n not in self.zero + self.bounded]
        """The unknowns: the α that are off their bounds in some optimum."""
        self.support = [n for n in rows if alpha[n]]
        self.phi = "xₙ" if self.problem.kernel.linear else "Φ(xₙ)"
        self.C = "C" if self.problem.weights is None else "Cₙ"
        self.plus_b = " + b" if self.problem.bias else ""
        self.coefficient = "(αₙ − αₙ*)" if self.regression else "αₙyₙ"
        """Of Φ(xₙ) in w."""

    def given(self, number: Number) -> Value:
        """A number that is made of the data alone, and so is shown as the data was typed."""
        return self.field.value(number, decimal=True)

    def point(self, row: int) -> int:
        return row % len(self.points)

    def points_of(self, rows: list[int]) -> tuple[int, ...]:
        return tuple(sorted(set(map(self.point, rows))))

    def symbol(self, letter: str, row: int) -> str:
        """The variable of this row, such as α₂ or ξ₂*."""
        return row_symbol(letter, row, len(self.points))

    def label(self, row: int) -> str:
        """The number of this row's constraint or equation, such as (2) or (2*)."""
        return f"({self.point(row) + 1}{'' if row == self.point(row) else '*'})"


def roles_step(work: StepContext, groups: dict[str, list[int]]) -> WorkedStep:
    """`groups` holds the points in each role, such as “on the margin, with αₙ > 0”."""
    words = (
        "Where a point lies decides its multiplier. By hand, these roles are a guess from the "
        "picture. The last step proves that the guess is right."
    )
    sentences = (
        f"{points(rows).capitalize()} {'lies' if len(rows) == 1 else 'lie'} {role}."
        for role, rows in groups.items()
    )
    lines = tuple(map(prose, (words, *sentences)))
    return WorkedStep("The roles", lines, work.points_of(work.free + work.bounded))
