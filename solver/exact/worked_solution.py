"""The worked solution, step by step, as data."""

from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from . import problem_steps, solution_steps
from .answer import answer_of
from .exact_problem import exact_problem, float_problem
from .kkt import from_floats, solve_exactly
from .values import NoExactForm
from .working import StepContext, WorkedStep

MAX_POINTS = 12


@dataclass(frozen=True)
class WorkedSolution:
    steps: tuple[WorkedStep, ...]
    statement_steps: int
    """How many of the first steps only state the problem, and give nothing away."""
    note: str
    """Why some numbers are rounded, if they are."""


def check_size(problem: Problem) -> None:
    if (n := len(problem.y)) > MAX_POINTS:
        raise InputError(f"The working is shown for up to {MAX_POINTS} points; there are {n:,}.")


def worked_solution(optimum: Optimum) -> WorkedSolution:
    """Exact where it can be, and otherwise with the certified answer's decimals."""
    check_size(optimum.problem)
    try:
        solved = solve_exactly(exact_problem(optimum.problem), optimum)
        answer = answer_of(solved)
        short = all(each.short for each in (*answer.alpha, *answer.margins, answer.objective))
        note = "" if short else "Numbers whose exact form is long are rounded to four digits."
        work, unique = StepContext(solved, answer), answer.family is None
    except NoExactForm as reason:
        solved = from_floats(float_problem(optimum.problem), optimum)
        note = f"Numbers are rounded to four digits. {reason}"
        work, unique = StepContext(solved, answer_of(solved)), optimum.alpha_unique
    question = (
        problem_steps.the_problem(work),
        problem_steps.feature_space(work),
        problem_steps.constraints(work),
        problem_steps.gram_matrix(work),
        problem_steps.the_dual(work),
    )
    solution = (
        solution_steps.roles(work),
        solution_steps.linear_system(work),
        solution_steps.multipliers(work, unique),
        solution_steps.weights(work),
        solution_steps.bias(work),
        solution_steps.margin(work),
        solution_steps.kkt_check(work),
    )
    return WorkedSolution(tuple(filter(None, question + solution)), sum(map(bool, question)), note)
