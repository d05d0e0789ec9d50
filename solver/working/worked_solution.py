"""Puts together the steps of the worked solution for an optimum."""

from dataclasses import dataclass

from marginlab.solver.exact.exact_problem import exact_problem, float_problem
from marginlab.solver.exact.kkt import from_floats, solve_exactly
from marginlab.solver.exact.values import NoExactForm
from marginlab.solver.solution import Optimum

from . import kernel_step, problem_steps, solution_steps, system_steps
from .step import StepContext, WorkedStep


@dataclass(frozen=True)
class WorkedSolution:
    steps: tuple[WorkedStep, ...]
    statement_steps: int
    """How many of the first steps only state the problem, and give nothing away."""
    note: str
    """Why some numbers are rounded, if they are."""


def worked_solution(optimum: Optimum) -> WorkedSolution:
    """The steps to this optimum, in exact numbers where it has them and otherwise in the certified
    answer's decimals. The problem must meet `needs.WORKED_SOLUTION_NEEDS`."""
    try:
        work = StepContext(solve_exactly(exact_problem(optimum.problem), optimum))
        short, unique = work.answer.short and work.answer.objective.short, not work.answer.family
        note = "" if short else "Numbers whose exact form is long are rounded to four digits."
    except NoExactForm as reason:
        work = StepContext(from_floats(float_problem(optimum.problem), optimum))
        note, unique = f"Numbers are rounded to four digits. {reason}", optimum.alpha_unique
    question = (
        problem_steps.the_problem(work),
        kernel_step.feature_space(work),
        problem_steps.constraints(work),
        problem_steps.gram_matrix(work),
        problem_steps.the_dual(work),
    )
    solution = (
        solution_steps.roles(work),
        system_steps.linear_system(work),
        system_steps.elimination(work),
        solution_steps.multipliers(work, unique),
        solution_steps.weights(work),
        solution_steps.bias(work),
        None if work.regression else solution_steps.margin(work),
        solution_steps.kkt_check(work),
    )
    return WorkedSolution(tuple(filter(None, question + solution)), sum(map(bool, question)), note)
