"""What the steps of a worked solution share."""

from dataclasses import dataclass

from .answer import ExactAnswer
from .field import Number
from .kkt import ExactOptimum
from .notation import WorkedLine
from .values import Value


@dataclass(frozen=True)
class WorkedStep:
    title: str
    lines: tuple[WorkedLine, ...]
    rows: tuple[int, ...] = ()
    """The points to light up."""


class StepContext:
    """A solved problem, with its points sorted by their roles."""

    def __init__(self, solved: ExactOptimum, answer: ExactAnswer) -> None:
        self.solved, self.answer, self.model = solved, answer, solved.model
        self.problem, self.field = self.model.problem, self.model.field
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

    def given(self, number: Number) -> Value:
        """A number that is made of the data alone, and so is shown as the data was typed."""
        return self.field.value(number, decimal=True)
