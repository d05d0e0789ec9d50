"""The worked solution, step by step, as data."""

from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.exact.answer import answer_of
from marginlab.solver.exact.exact_problem import exact_problem, float_problem
from marginlab.solver.exact.kkt import from_floats, solve_exactly
from marginlab.solver.exact.scope import is_regression, require_covered
from marginlab.solver.exact.values import NoExactForm
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from . import problem_steps, regression_steps, solution_steps, system_steps
from .step import StepContext, WorkedStep

MAX_POINTS = 12


@dataclass(frozen=True)
class WorkedSolution:
    steps: tuple[WorkedStep, ...]
    statement_steps: int
    """How many of the first steps only state the problem, and give nothing away."""
    note: str
    """Why some numbers are rounded, if they are."""


def require_workable(problem: Problem) -> None:
    """Raise InputError, with the reason, unless this problem has a worked solution."""
    require_covered(problem)
    if is_regression(problem) and (
        problem.squared or problem.weights is not None or not problem.bias
    ):
        raise InputError("The working for ε-SVR needs a bias, and the same C on every slack.")
    if (n := len(problem.y)) > MAX_POINTS:
        raise InputError(f"The working is shown for up to {MAX_POINTS} points; there are {n:,}.")


def worked_solution(optimum: Optimum) -> WorkedSolution:
    """Exact where it can be, and otherwise with the certified answer's decimals."""
    require_workable(optimum.problem)
    try:
        solved = solve_exactly(exact_problem(optimum.problem), optimum)
        answer = answer_of(solved)
        short = all(
            each.short
            for each in (*answer.alpha, *answer.alpha_star, *answer.margins, answer.objective)
        )
        note = "" if short else "Numbers whose exact form is long are rounded to four digits."
        work, unique = StepContext(solved, answer), answer.family is None
    except NoExactForm as reason:
        solved = from_floats(float_problem(optimum.problem), optimum)
        note = f"Numbers are rounded to four digits. {reason}"
        work, unique = StepContext(solved, answer_of(solved)), optimum.alpha_unique
    # These two modules word the steps that differ between the kinds, under the same names.
    stating = regression_steps if work.regression else problem_steps
    solving = regression_steps if work.regression else solution_steps
    question = (
        stating.the_problem(work),
        problem_steps.feature_space(work),
        stating.constraints(work),
        problem_steps.gram_matrix(work),
        stating.the_dual(work),
    )
    solution = (
        solving.roles(work),
        system_steps.linear_system(work),
        system_steps.elimination(work),
        solution_steps.multipliers(work, unique),
        solution_steps.weights(work),
        solution_steps.bias(work),
        None if work.regression else solution_steps.margin(work),
        solving.kkt_check(work),
    )
    return WorkedSolution(tuple(filter(None, question + solution)), sum(map(bool, question)), note)
