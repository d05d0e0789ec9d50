"""What a worked solution, a worksheet and its key say. LaTeX and PDF are both made from this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from marginlab.solver.basics.errors import InputError
from marginlab.solver.solution import Optimum, Solution, Status

from .answer import ExactAnswer
from .diagram import Diagram, diagram
from .notation import WorkedLine, equals, grid, prose, vector
from .problem_steps import points_table
from .worked_solution import WorkedSolution, check_size, worked_solution
from .worksheets import Exercise

_UNSOLVED = {
    Status.NOT_SEPARABLE: "The classes are not separable, so the constraints cannot all hold and "
    "the dual is unbounded. A soft margin always has a solution.",
    Status.NOT_CONVEX: "The Gram matrix has a negative eigenvalue, so $K$ is not a kernel and the "
    "problem is not convex.",
}


@dataclass(frozen=True)
class Heading:
    text: str
    minor: bool = False


@dataclass(frozen=True)
class Blank:
    """A rule to write on."""

    label: str


Part: TypeAlias = Heading | Blank | WorkedLine | Diagram


@dataclass(frozen=True)
class Paper:
    title: str
    sections: list[list[Part]]
    """Each begins a new page."""


def worked_paper(solution: Solution) -> Paper:
    title, problem = "Worked solution", solution.problem
    check_size(problem)
    if solution.status == Status.NEEDS_BOTH_CLASSES:
        raise InputError("There is nothing to work out yet: add a point of each class.")
    if optimum := solution.optimum:
        return Paper(title, [[Heading(title), *_working(optimum, worked_solution(optimum))]])
    reason = _UNSOLVED.get(solution.status, "No answer was certified, so there is no working.")
    parts = (Heading(title), diagram(problem), points_table(problem), prose(reason))
    return Paper(title, [list(filter(None, parts))])


def worksheet_paper(exercises: Sequence[Exercise]) -> Paper:
    def page(each: Exercise) -> list[Part]:
        parts = (Heading(each.title), Blank("Name:"), *each.statement, diagram(each.problem))
        return [*filter(None, parts), *each.tasks]

    return Paper("Worksheet", list(map(page, exercises)))


def key_paper(exercises: Sequence[Exercise]) -> Paper:
    def pages(each: Exercise) -> list[Part]:
        working = _working(each.optimum, worked_solution(each.optimum))
        return [Heading(f"Key: {each.title}"), _in_brief(each.answer), *working]

    return Paper("Answer key", list(map(pages, exercises)))


def _in_brief(answer: ExactAnswer) -> WorkedLine:
    """What a marker looks for."""
    results = [["α", "= " + "".join(vector(answer.alpha))]]
    results += [["f(x)", f"= {{{answer.formula(latex=True)}}}"]]
    results += [["1/‖w‖", equals(answer.margin)]] if answer.margin else []
    return grid("rl", results)


def _working(optimum: Optimum, worked: WorkedSolution) -> Iterable[Part]:
    if figure := diagram(optimum.problem, optimum):
        yield figure
        yield prose(
            "Filled points are positive, open ones negative, and support vectors are boxed. "
            "The boundary is solid, and the edges of the margin are dashed."
        )
    if worked.note:
        yield prose(worked.note)
    for number, step in enumerate(worked.steps, 1):
        yield Heading(f"{number}. {step.title}", minor=True)
        yield from step.lines
