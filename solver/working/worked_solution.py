"""Writes the worked (by-hand) solution of a small SVM, for the window and for answer keys."""

from dataclasses import dataclass

from marginlab.solver.exact.kkt import in_float_arithmetic, solve_exactly
from marginlab.solver.exact.printable import NoExactForm
from marginlab.solver.solution import Optimum

from . import kernel_step, problem_steps, solution_steps, system_steps
from .step import StepContext, WorkedStep


@dataclass(frozen=True)
class WorkedSolution:
    steps: tuple[WorkedStep, ...]
    problem_step_count: int
    """How many of the first steps only state the problem, and give nothing away."""
    rounding_note: str


def worked_solution(optimum: Optimum) -> WorkedSolution:
    """The steps to this optimum, in exact numbers where it has them and otherwise in the certified
    answer's decimals. The problem must meet `needs.WORKED_SOLUTION_NEEDS`."""
    try:
        context = StepContext(solve_exactly(optimum))
        answer, unique = context.answer, not context.answer.alpha_family
        short = answer.prints_exactly and answer.objective.prints_exactly
        note = "" if short else "Numbers whose exact form is long are rounded to four digits."
    except NoExactForm as reason:
        context = StepContext(in_float_arithmetic(optimum))
        note, unique = f"Numbers are rounded to four digits. {reason}", optimum.alpha_unique
    question = (
        problem_steps.primal_step(context),
        kernel_step.feature_space_step(context),
        problem_steps.constraints_step(context),
        problem_steps.gram_matrix_step(context),
        problem_steps.dual_step(context),
    )
    solution = (
        solution_steps.roles_step(context),
        system_steps.linear_system_step(context) if context.free_rows else None,
        system_steps.elimination_step(context) if context.free_rows else None,
        solution_steps.alpha_step(context, unique),
        solution_steps.w_step(context),
        solution_steps.bias_step(context),
        None if context.is_regression else solution_steps.margin_step(context),
        solution_steps.kkt_check_step(context),
    )
    return WorkedSolution(tuple(filter(None, question + solution)), sum(map(bool, question)), note)
