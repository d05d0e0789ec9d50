"""A student's α, line and margin, marked together."""

from collections.abc import Mapping
from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.solution import Solution

from .check_alpha import check_alpha
from .check_hyperplane import check_hyperplane, check_margin
from .verdict import Verdict

ALPHA, LINE, MARGIN = "alpha", "line", "margin"


@dataclass(frozen=True)
class PartMark:
    right: bool
    words: str
    verdict: Verdict | None = None
    """None for a margin, and for what cannot be read."""


def marked(solution: Solution, answers: Mapping[str, str]) -> dict[str, PartMark]:
    """What was left blank gets no mark."""
    return {name: _mark(solution, name, text) for name, text in answers.items() if text.strip()}


def _mark(solution: Solution, name: str, text: str) -> PartMark:
    optimum = solution.optimum
    try:
        if name == MARGIN:
            return PartMark(*check_margin(optimum, text))
        verdict = (check_alpha if name == ALPHA else check_hyperplane)(
            solution.problem, text, optimum
        )
    except InputError as error:
        return PartMark(False, str(error))
    return PartMark(verdict.optimal, verdict.summary, verdict)
