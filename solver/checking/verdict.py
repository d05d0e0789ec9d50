"""What is said of the user's own answer. It never gives the right one away."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Boundary
from marginlab.solver.study.scoring import Scores

TOLERANCE = 1e-7  # as near as the certified answer is promised to be
ROUNDING = 1e-9  # what floating point may leave in a sum that should be exact


class Fault(NamedTuple):
    """One thing that is wrong with an answer."""

    kind: str
    """A sentence with no numbers in it, by which a class's mistakes are counted."""
    detail: str = ""
    """The same about this very answer, where there is more to say."""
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
    """The judgement of an α or of a hyperplane."""

    found: Sequence[Fault]
    """A usual slip, if it is one, and the first condition that is broken. Empty if optimal."""
    rounded: bool
    """Whether it is optimal only to the digits that were given."""
    feasible: bool
    objective: float
    """D for α, and P for a hyperplane."""
    scores: Scores
    boundary: Boundary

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
        return " ".join(self.faults) or praise(self.rounded)

    def json(self) -> dict[str, object]:
        pairs = zip(self.scores.f.tolist(), self.scores.xi.tolist(), strict=True)
        return {
            "optimal": self.optimal,
            "feasible": self.feasible,
            "objective": self.objective,
            "points": [{"f": f, "xi": xi} for f, xi in pairs],
            "faults": self.faults,
        }


def praise(rounded: bool) -> str:
    return "Right, to the digits given." if rounded else "Right."


def show_apart(value: float, other: float = 1.0) -> str:
    """The value, with enough digits to differ from the other one."""
    return show(value, digits=4 if abs(value - other) > 1e-3 * abs(other) else 9)
