"""What the steps of a worked solution share."""

from dataclasses import dataclass

from .answer import Answer
from .field import Number
from .kkt import Solved
from .notation import Line
from .values import Value


@dataclass(frozen=True)
class Step:
    title: str
    lines: tuple[Line, ...]
    rows: tuple[int, ...] = ()
    """The points to light up."""


class Working:
    """A solved problem, with its points sorted by their roles."""

    def __init__(self, solved: Solved, answer: Answer) -> None:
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
