"""The verdict on a student's answer: right, or its faults. It never gives the right one away."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Boundary
from marginlab.solver.study.boundary_scores import BoundaryScores

from .typed_numbers import TypedNumbers

TOLERANCE = 1e-7  # as near as the certified answer is promised to be
FLOAT_ERROR = 1e-9  # what floating point may leave in a sum that should be exact
_FOUR_DIGIT_RESOLUTION = 1e-3  # two numbers nearer than this can look alike with four digits


class Fault(NamedTuple):
    """One thing that is wrong with an answer."""

    category: str
    """A sentence with no numbers in it, used to count the students who made this mistake."""
    detail: str = ""
    """A sentence with this answer's own numbers, where there is more to say."""
    points: tuple[int, ...] = ()
    """The indices of the points that it names, for the plot to highlight."""


TOO_FEW_DIGITS = Fault(
    "A decimal with one significant digit is taken as exact. If you rounded it, give two or more."
)


@dataclass(frozen=True, eq=False)
class Verdict:
    """The judgement of one part of an answer."""

    faults: Sequence[Fault]
    """What is wrong, beginning with any common mistake. Empty if the part is right."""
    is_rounded: bool = False
    """Whether it is right only to the digits that were given."""
    is_readable: bool = True

    @property
    def is_optimal(self) -> bool:
        return not self.faults

    @property
    def messages(self) -> list[str]:
        return [fault.detail or fault.category for fault in self.faults]

    @property
    def points(self) -> tuple[int, ...]:
        return tuple(point for fault in self.faults for point in fault.points)

    @property
    def summary(self) -> str:
        right = "Right, to the digits given." if self.is_rounded else "Right."
        return " ".join(self.messages) or right

    def json(self) -> dict[str, object]:
        return {"optimal": self.is_optimal, "faults": self.messages}


@dataclass(frozen=True, eq=False, kw_only=True)
class BoundaryVerdict(Verdict):
    """The judgement of an α or of a hyperplane, with the decision boundary that it gives."""

    is_feasible: bool
    objective: float
    """The dual objective of an α, or the primal objective of a hyperplane."""
    scores: BoundaryScores
    boundary: Boundary

    def json(self) -> dict[str, object]:
        pairs = zip(self.scores.f.tolist(), self.scores.xi.tolist(), strict=True)
        points = [{"f": f, "xi": xi} for f, xi in pairs]
        own = {"feasible": self.is_feasible, "objective": self.objective, "points": points}
        return super().json() | own


Mistake = tuple[TypedNumbers, Fault]
"""The typed numbers with one common mistake undone, and what to say if they are then right."""


def judge(
    typed: TypedNumbers, is_right: Callable[..., bool], mistakes: Iterable[Mistake], fault: Fault
) -> Verdict:
    """Returns a verdict of right if `is_right(typed)`. Otherwise it names the first common mistake
    that explains the numbers, or else `fault`. Giving too few digits is always tried first."""
    if is_right(typed):
        return Verdict([], is_rounded=not is_right(typed.without_rounding()))
    mistakes = [(typed.with_loose_rounding(), TOO_FEW_DIGITS), *mistakes]
    return Verdict([next((mistake for undone, mistake in mistakes if is_right(undone)), fault)])


def show_unlike(value: float, other: float = 1.0) -> str:
    """Formats the value with enough digits to look different from `other`."""
    return show(value, digits=4 if abs(value - other) > _FOUR_DIGIT_RESOLUTION * abs(other) else 9)
