"""What is said of the user's own answer. It never gives the right one away."""

from dataclasses import dataclass

from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Boundary

from .scoring import Scores

SAME = 1e-7  # as near as the certified answer is promised to be


@dataclass(frozen=True, eq=False)
class Verdict:
    optimal: bool
    rounded: bool
    """It is optimal only to the digits that were given."""
    feasible: bool
    objective: float
    """D for α, and P for a line."""
    scores: Scores
    boundary: Boundary
    faults: tuple[str, ...]
    """A usual slip, if it is one, and the first condition that is broken."""
    rows: tuple[int, ...]
    """The points that the faults name."""

    @property
    def summary(self) -> str:
        return praise(self.rounded) if self.optimal else " ".join(self.faults)

    def json(self) -> dict[str, object]:
        pairs = zip(self.scores.f.tolist(), self.scores.xi.tolist(), strict=True)
        return {
            "optimal": self.optimal,
            "feasible": self.feasible,
            "objective": self.objective,
            "points": [{"f": f, "xi": xi} for f, xi in pairs],
            "faults": list(self.faults),
        }


Fault = tuple[str, tuple[int, ...]]


def praise(rounded: bool) -> str:
    return "Right, to the digits given." if rounded else "Right."


def apart(margin: float) -> str:
    """With enough digits to differ from 1."""
    return show(margin, digits=4 if abs(margin - 1) > 1e-3 else 9)
