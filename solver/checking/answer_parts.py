"""The parts of a student's answer, marked together: α, the hyperplane or w and b, the margin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from marginlab.solver.basics.errors import InputError
from marginlab.solver.solution import Solution

from . import hyperplane as hyperplanes
from .alpha import check_alpha
from .typed_numbers import joined
from .verdict import Fault, Verdict, praise

ALPHA, LINE, WEIGHTS, BIAS, MARGIN = "alpha", "line", "w", "b", "margin"


@dataclass(frozen=True)
class PartMark:
    found: Sequence[Fault]
    """What is wrong, beginning with the slip if it is a usual one. Empty if the part is right."""
    rounded: bool = False
    verdict: Verdict | None = None
    """With the decision boundary that the part gives, if it gives one."""
    readable: bool = True

    @property
    def right(self) -> bool:
        return not self.found

    @property
    def words(self) -> str:
        return " ".join(fault.text for fault in self.found) or praise(self.rounded)


def mark_parts(solution: Solution, answers: Mapping[str, str]) -> dict[str, PartMark]:
    """A mark for each part that is not blank. `answers` holds each part's text, by its name."""
    marks = {}
    for name, text in answers.items():
        try:
            if text.strip():
                marks[name] = _mark(solution, name, text)
        except InputError as error:
            marks[name] = PartMark([Fault(str(error))], readable=False)
    if all(name in marks and marks[name].readable for name in (WEIGHTS, BIAS)):
        problem = solution.problem
        w, b = hyperplanes.read_weights(problem, answers[WEIGHTS]), answers[BIAS]
        typed = joined(w, hyperplanes.read_one(b, "b"))
        verdict = hyperplanes.judge_hyperplane(problem, typed, solution.optimum)
        found = marks[WEIGHTS].found and verdict.found
        marks[WEIGHTS] = replace(marks[WEIGHTS], found=found, verdict=verdict)
    return marks


def _mark(solution: Solution, name: str, text: str) -> PartMark:
    problem, optimum = solution.problem, solution.optimum
    if name in (ALPHA, LINE):
        check = check_alpha if name == ALPHA else hyperplanes.check_hyperplane
        verdict = check(problem, text, optimum)
        return PartMark(verdict.found, verdict.rounded, verdict)
    if name == MARGIN:
        if problem.regression:
            raise InputError("Regression has a tube, and no margin to give.")
        typed = hyperplanes.read_one(text, "The margin")
        fault = hyperplanes.margin_fault(optimum, typed)
        rounded = bool(hyperplanes.margin_fault(optimum, typed.exact()))
        return PartMark([fault] if fault else [], rounded)
    if name == WEIGHTS:
        typed = hyperplanes.read_weights(problem, text)
        fits, slip = hyperplanes.weights_fit, hyperplanes.weights_slip
    else:
        typed = hyperplanes.read_one(text, "b")
        fits, slip = hyperplanes.bias_fits, hyperplanes.bias_slip
    if optimum and fits(optimum, typed):
        return PartMark([], not fits(optimum, typed.exact()))
    return PartMark([(optimum and slip(optimum, typed)) or Fault(f"{name} is not optimal.")])
