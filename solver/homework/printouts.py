"""Assembles printable documents (a worked solution, a homework worksheet, its answer key) from
headings, answer boxes, formulas and diagrams. They are then rendered as LaTeX or PDF."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.exact.answer import ExactAnswer
from marginlab.solver.exact.printable import PrintableNumber
from marginlab.solver.solution import Optimum, Solution, Status
from marginlab.solver.working.notation import FormulaGrid, Paragraph, WorkedLine, paragraph
from marginlab.solver.working.problem_steps import points_table
from marginlab.solver.working.worked_solution import worked_solution

from .diagram import Diagram, build_diagram
from .worksheets import Exercise, exercise_statement, exercise_steps

_WIDEST_CELL = 50  # characters, so that one long ID cannot squeeze the answers
_STUDENT_BOXES = {"ID:": 0.3, "Name:": 0.7}
_WHY_UNSOLVED = {
    Status.NOT_SEPARABLE: "The classes are not separable, so the constraints cannot all hold and "
    "the dual is unbounded. A soft margin always has a solution.",
    Status.NOT_CONVEX: "The Gram matrix has a negative eigenvalue, so $K$ is not a kernel and the "
    "problem is not convex.",
}


@dataclass(frozen=True)
class Heading:
    text: str
    is_subheading: bool = False


@dataclass(frozen=True)
class BoxRow:
    """A row of labelled boxes across the page. Its height never depends on what they hold."""

    labels: tuple[Paragraph, ...]
    width_fractions: tuple[float, ...]
    """Each box's share of the page's width."""
    texts: tuple[str, ...]
    """The user's own text for each box, or "" for one to write in."""


@dataclass(frozen=True)
class KeyTable:
    """The answer key's table: headings, then a line for each exercise. It may fill many pages."""

    ids: tuple[str, ...]
    """The first column, which is the user's own text."""
    rows: tuple[tuple[Paragraph, ...], ...]

    @property
    def texts(self) -> list[list[str]]:
        """Every cell, as plain text."""
        return [[id, *(c.text for c in row)] for id, row in zip(self.ids, self.rows, strict=True)]

    @property
    def width_fractions(self) -> list[float]:
        """Each column's share of the page's width."""
        columns = zip(*self.texts, strict=True)
        widths = [min(max(map(len, column)), _WIDEST_CELL) + 3 for column in columns]
        return [width / sum(widths) for width in widths]


PrintoutPart: TypeAlias = Heading | BoxRow | KeyTable | WorkedLine | Diagram


@dataclass(frozen=True)
class Printout:
    """A printable document: a worksheet, a key or a worked solution."""

    title: str
    sections: list[list[PrintoutPart]]
    """Each begins a new page."""


def worked_solution_printout(solution: Solution) -> Printout:
    title, problem = "Worked solution", solution.problem
    if solution.status == Status.NEEDS_BOTH_CLASSES:
        raise InputError("There is nothing to work out yet: add a point of each class.")
    if solution.status == Status.NEEDS_POINTS:
        raise InputError("There is nothing to work out yet: add a point.")
    if optimum := solution.optimum:
        return Printout(title, [[Heading(title), *_solution_parts(optimum)]])
    reason = _WHY_UNSOLVED.get(solution.status, "No answer was certified, so there is no working.")
    parts = (Heading(title), build_diagram(problem), points_table(problem), paragraph(reason))
    return Printout(title, [list(filter(None, parts))])


def worksheet_printout(exercises: Sequence[Exercise]) -> Printout:
    return Printout("Worksheet", list(map(_exercise_page, exercises)))


def _box_row(widths: dict[str, float], *texts: str) -> BoxRow:
    labels = tuple(map(paragraph, widths))
    return BoxRow(labels, tuple(widths.values()), texts or ("",) * len(labels))


def _exercise_page(exercise: Exercise) -> list[PrintoutPart]:
    """One page. The boxes come first, so that they are in the same place on every sheet."""
    problem = exercise.problem
    if problem.is_regression:
        answers, caption = [{"$w$ =": 0.5, "$b$ =": 0.5}, {"$α − α*$ =": 1.0}], None
    else:
        answers = [{"$w$ =": 0.7, "$b$ =": 0.3}, {"$α$ =": 0.7, "Margin =": 0.3}]
        caption = paragraph("Filled points have $yₙ = +1$, and open ones have $yₙ = −1$.")
    across = zip(*points_table(problem).rows, strict=True)
    parts = (
        Heading(exercise.title),
        _box_row(_STUDENT_BOXES, *exercise.student),
        *map(_box_row, answers),
        exercise_statement(problem),
        FormulaGrid("c" * (len(problem.y) + 1), tuple(across), has_header=True),
        build_diagram(problem),
        caption,
        *exercise_steps(problem),
    )
    return list(filter(None, parts))


def key_printout(exercises: Sequence[Exercise], workings: bool) -> Printout:
    """The answer key: a table of answers and, with `workings`, each exercise's worked solution."""
    answers, total = [_key_cells(each.answer) for each in exercises], len(exercises)
    rows = [("Variant", *answers[0]), *((str(k), *a.values()) for k, a in enumerate(answers, 1))]
    ids = ("ID", *(each.student.id for each in exercises))
    table = KeyTable(ids, tuple(tuple(map(paragraph, row)) for row in rows))
    sections: list[list[PrintoutPart]] = [[Heading("Answer key"), table]]
    for number, each in enumerate(exercises if workings else (), 1):
        with progress_stage(f"Working variant {number:,} of {total:,}", number, total):
            top = (Heading(f"Key: {each.title}"), _box_row(_STUDENT_BOXES, *each.student))
            sections.append([*top, *_solution_parts(each.optimum)])
    return Printout("Answer key", sections)


def _key_cells(answer: ExactAnswer) -> dict[str, str]:
    """One exercise's answers (w, b, α and so on), by their headings in the answer key."""

    def listed(values: Iterable[PrintableNumber]) -> str:
        return f"${', '.join(each.unicode for each in values)}$"

    cells = {"$w$": listed(answer.w or ()), "$b$": listed([answer.b]), "$α$": listed(answer.alpha)}
    if answer.alpha_star:  # as the sheet asks for it. With ε > 0, one of each pair is 0.
        del cells["$α$"]
        pairs = zip(answer.alpha, answer.alpha_star, strict=True)
        cells["$α − α*$"] = listed(alpha if alpha.number else -star for alpha, star in pairs)
    if margin := answer.margin:
        decimal = "" if margin.text.isdecimal() else f" ≈ {margin.number:.3g}"
        cells["Margin"] = f"${margin.unicode}{decimal}$"
    return cells


def _solution_parts(optimum: Optimum) -> Iterable[PrintoutPart]:
    """The diagram of the answer, and then the numbered steps."""
    if figure := build_diagram(optimum.problem, optimum):
        yield figure
        yield paragraph(
            "Support vectors are boxed. $f$ is solid, and the edges of the tube are dashed."
            if optimum.problem.is_regression
            else "Filled points are positive, open ones negative, and support vectors are boxed. "
            "The decision boundary is solid, and the margins are dashed."
        )
    if (worked := worked_solution(optimum)).rounding_note:
        yield paragraph(worked.rounding_note)
    for number, step in enumerate(worked.steps, 1):
        yield Heading(f"{number}. {step.title}", is_subheading=True)
        yield from step.lines
