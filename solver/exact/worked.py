"""The worked solution, step by step, as data."""

from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from . import posing, solving
from .answer import answer_of
from .kkt import from_floats, solve_exactly
from .model import exact_model, rounded_model
from .values import NoExactForm
from .working import Step, Working

MAX_POINTS = 12


@dataclass(frozen=True)
class Worked:
    steps: tuple[Step, ...]
    subproblem: int
    """So many of the steps only state the problem, and give nothing away."""
    note: str
    """Why some numbers are rounded, if they are."""


def check_size(problem: Problem) -> None:
    if (n := len(problem.y)) > MAX_POINTS:
        raise InputError(f"The working is shown for up to {MAX_POINTS} points; there are {n:,}.")


def worked_solution(optimum: Optimum) -> Worked:
    """Exact where it can be, and otherwise with the certified answer's decimals."""
    check_size(optimum.problem)
    try:
        solved = solve_exactly(exact_model(optimum.problem), optimum)
        answer = answer_of(solved)
        short = all(each.short for each in (*answer.alpha, *answer.margins, answer.objective))
        note = "" if short else "Numbers whose exact form is long are rounded to four digits."
        work, unique = Working(solved, answer), answer.family is None
    except NoExactForm as reason:
        solved = from_floats(rounded_model(optimum.problem), optimum)
        note = f"Numbers are rounded to four digits. {reason}"
        work, unique = Working(solved, answer_of(solved)), optimum.alpha_unique
    question = (
        posing.the_problem(work),
        posing.feature_space(work),
        posing.constraints(work),
        posing.gram_matrix(work),
        posing.the_dual(work),
    )
    solution = (
        solving.roles(work),
        solving.linear_system(work),
        solving.multipliers(work, unique),
        solving.weights(work),
        solving.bias(work),
        solving.margin(work),
        solving.kkt_check(work),
    )
    return Worked(tuple(filter(None, question + solution)), sum(map(bool, question)), note)
