"""The verdict on a student's answer: right, or its faults. It never gives the right one away."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Boundary
from marginlab.solver.study.scoring import Scores

from .typed_numbers import TypedNumbers

TOLERANCE = 1e-7  # as near as the certified answer is promised to be
ROUNDING = 1e-9  # what floating point may leave in a sum that should be exact
_FOUR_DIGITS = 1e-3  # two numbers nearer than this can look alike with four digits


class Fault(NamedTuple):
    """One thing that is wrong with an answer."""

    kind: str
    """A sentence with no numbers in it, by which a class's mistakes are counted."""
    detail: str = ""
    """A sentence with this answer's own numbers, where there is more to say."""
    rows: tuple[int, ...] = ()
    """The points that it names."""

    @property
    def text(self) -> str:
        return self.detail or self.kind


TOO_FEW_DIGITS = Fault(
    "A decimal with one significant digit is taken as exact. If you rounded it, give two or more."
)


@dataclass(frozen=True, eq=False)
class Verdict:
    """The judgement of one part of an answer."""

    found: Sequence[Fault]
    """What is wrong, beginning with the slip if it is a usual one. Empty if the part is right."""
    rounded: bool = False
    """Whether it is right only to the digits that were given."""
    readable: bool = True

    @property
    def optimal(self) -> bool:
        return not self.found

    @property
    def faults(self) -> list[str]:
        return [fault.text for fault in self.found]

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(row for fault in self.found for row in fault.rows)

    @property
    def summary(self) -> str:
        right = "Right, to the digits given." if self.rounded else "Right."
        return " ".join(self.faults) or right

    def json(self) -> dict[str, object]:
        return {"optimal": self.optimal, "faults": self.faults}


@dataclass(frozen=True, eq=False, kw_only=True)
class BoundaryVerdict(Verdict):
    """The judgement of an α or of a hyperplane, with the decision boundary that it gives."""

    feasible: bool
    objective: float
    """D for α, and P for a hyperplane."""
    scores: Scores
    boundary: Boundary

    def json(self) -> dict[str, object]:
        pairs = zip(self.scores.f.tolist(), self.scores.xi.tolist(), strict=True)
        points = [{"f": f, "xi": xi} for f, xi in pairs]
        own = {"feasible": self.feasible, "objective": self.objective, "points": points}
        return super().json() | own


Slip = tuple[TypedNumbers, Fault]
"""A usual mistake: the typed numbers with that mistake undone, and what to say if they then fit."""


def judge(
    typed: TypedNumbers, fits: Callable[[TypedNumbers], bool], slips: Iterable[Slip], fault: Fault
) -> Verdict:
    """Right if the numbers fit the optimum. If not, the first slip that explains them is named, or
    else `fault`. Too few digits is a slip in any answer."""
    if fits(typed):
        return Verdict([], rounded=not fits(replace(typed, rounding=0 * typed.rounding)))
    slips = [(typed.loosened(), TOO_FEW_DIGITS), *slips]
    return Verdict([next((slip for undone, slip in slips if fits(undone)), fault)])


def show_apart(value: float, other: float = 1.0) -> str:
    """The value, with enough digits to differ from the other one."""
    return show(value, digits=4 if abs(value - other) > _FOUR_DIGITS * abs(other) else 9)
