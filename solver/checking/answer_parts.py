"""Marks each part of a student's typed answer (α, w, b, the hyperplane, the margin)."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from marginlab.solver.basics.errors import InputError
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum, Solution

from . import hyperplane
from .alpha import check_alpha
from .verdict import Fault, Verdict

ALPHA, HYPERPLANE, WEIGHTS, BIAS, MARGIN = "alpha", "line", "w", "b", "margin"
_CHECKS: dict[str, Callable[[Problem, str, Optimum | None], Verdict]] = {
    ALPHA: check_alpha,
    HYPERPLANE: hyperplane.check_hyperplane,
    WEIGHTS: hyperplane.check_weights,
    BIAS: hyperplane.check_bias,
    MARGIN: hyperplane.check_margin,
}


def mark_parts(solution: Solution, answers: Mapping[str, str]) -> dict[str, Verdict]:
    """Returns the verdict on each part that is not blank. Both mappings are by the part's name."""
    marks = {}
    for name, text in answers.items():
        try:
            if text.strip():
                marks[name] = _CHECKS[name](solution.problem, text, solution.optimum)
        except InputError as error:
            marks[name] = Verdict([Fault(str(error))], is_readable=False)
    # With its b, a w can be drawn, and the constraint that it breaks can be named.
    if all(name in marks and marks[name].is_readable for name in (WEIGHTS, BIAS)):
        w = hyperplane.read_weights(solution.problem, answers[WEIGHTS])
        b = hyperplane.read_one_number(answers[BIAS])
        both = hyperplane.judge_hyperplane(solution.problem, w, b, solution.optimum)
        marks[WEIGHTS] = replace(both, faults=marks[WEIGHTS].faults and both.faults)
    return marks
