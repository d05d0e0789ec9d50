"""A worksheet: a different exercise for each student, with its wording and its exact answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.exact.answer import ExactAnswer, exact_answer
from marginlab.solver.exact.printable import printable_input
from marginlab.solver.problem import Problem
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.working.notation import Paragraph, paragraph

from .exercises import EXERCISE_KINDS, RELEASED_VARIANTS, Sizes, random_exercises

MAX_VARIANTS = 1000
MAX_WORKED_VARIANTS = 10
"""A key for more variants than this leaves out the worked solutions, unless they are asked for."""


class Student(NamedTuple):
    id: str
    name: str = ""


@dataclass(frozen=True)
class WorksheetPlan:
    """What the lecturer asks for. Raises InputError, with the limit, for a number out of range."""

    kind: str = "hard"
    variants: int = 1
    seed: int = 0
    roster: Sequence[Student] = ()
    """If there is one, it takes the place of `variants`."""
    points: int | None = None
    support_vectors: int | None = None
    workings: bool | None = None
    """Whether the key has worked solutions. None leaves it to the number of variants."""

    def __post_init__(self) -> None:
        if self.kind not in EXERCISE_KINDS:
            kinds = ", ".join(EXERCISE_KINDS)
            raise InputError(f"The kind must be one of {kinds}, not “{self.kind}”.")
        kind, (points, support) = EXERCISE_KINDS[self.kind], self.sizes
        message = "The number of variants must be from {} to {:,}, not {:,}."
        _check_count(len(self.roster) or self.variants, range(1, MAX_VARIANTS + 1), message)
        _check_count(points, kind.points, "The number of points must be from {} to {}, not {:,}.")
        message = "The number of support vectors must be from {} to {}, not {:,}."
        _check_count(support, kind.support_vectors, message)
        if points and support and support >= points and self.kind != "kernel":
            raise InputError(f"With {points} points, at most {points - 1} can be support vectors.")

    @property
    def sizes(self) -> Sizes:
        """The numbers of points and of support vectors. With a roster, both are always fixed."""
        points, support = self.points, self.support_vectors
        if not self.roster:
            return points, support
        default_points, default_support = EXERCISE_KINDS[self.kind].default_sizes
        points = max(default_points, (support or 0) + 1) if points is None else points
        return points, min(default_support, points - 1) if support is None else support

    @property
    def has_workings(self) -> bool:
        return len(self.students) <= MAX_WORKED_VARIANTS if self.workings is None else self.workings

    @property
    def students(self) -> Sequence[Student]:
        """The roster or, without one, a student for each variant, whose number is the ID."""
        return self.roster or [Student(str(number + 1)) for number in range(self.variants)]


def _check_count(number: int | None, allowed: range, message: str) -> None:
    if number is not None and number not in allowed:
        raise InputError(message.format(allowed[0], allowed[-1], number))


@dataclass(frozen=True, eq=False)
class Exercise:
    """One student's problem (a variant), with its optimum and that answer in exact numbers."""

    title: str
    student: Student
    optimum: Optimum
    answer: ExactAnswer

    @property
    def problem(self) -> Problem:
        return self.optimum.problem

    def json(self) -> dict[str, object]:
        problem, kernel = self.problem, self.problem.kernel
        parameters = {name: getattr(kernel, name) for name in kernel.family.parameters}
        return {
            "id": self.student.id,
            **({"name": self.student.name} if self.student.name else {}),
            "points": np.column_stack([problem.X, problem.y]).astype(int).tolist(),
            **({"type": problem.type, "epsilon": problem.epsilon} if problem.is_regression else {}),
            "C": problem.C,
            "kernel": {"name": kernel.name} | parameters,
            "exact": self.answer.json(),
        }


def make_exercises(plan: WorksheetPlan) -> list[Exercise]:
    """An exercise for each student. Asking for more with the same seed keeps the first ones."""
    total, made = len(plan.students), []
    drawn = random_exercises(plan.kind, plan.seed, plan.sizes, total <= RELEASED_VARIANTS)
    for number, student in enumerate(plan.students, 1):
        with progress_stage(f"Making variant {number:,} of {total:,}", number, total):
            title = f"{EXERCISE_KINDS[plan.kind].title}, variant {number} (seed {plan.seed})"
            made.append(Exercise(title, student, optimum := next(drawn), exact_answer(optimum)))
    return made


def exercise_scene(problem: Problem) -> Scene:
    """An exercise's problem, as a scene for the window."""
    scene = Scene.of(problem.X, problem.y, type=problem.type, epsilon=problem.epsilon)
    return scene.but(hard=problem.C is None, C=problem.C or 1, kernel=problem.kernel)


def practice_scene(kind: str, seed: int) -> Scene:
    """The first variant of that seed's worksheet."""
    return exercise_scene(next(random_exercises(kind, seed)).problem)


def exercise_statement(problem: Problem) -> Paragraph:
    """What an exercise asks, with its C, ε or K."""
    C, epsilon = (printable_input(each).unicode for each in (problem.C or 0, problem.epsilon))
    if problem.is_regression:
        return paragraph(
            "Fit $f(x) = wx + b$ to these points by ε-SVR, which minimises $½w² + CΣ(ξₙ + ξₙ*)$, "
            f"with $ε = {epsilon}$ and $C = {C}$. A point above the tube has the multiplier $αₙ$, "
            "and one below it has $αₙ*$."
        )
    if not problem.kernel.is_linear:
        return paragraph(
            "These points are not linearly separable. Find the hard-margin SVM with the kernel "
            "$K(x, x′) = (1 + x·x′)²$. Give $w$ in the coordinates "
            "$Φ(x) = (1, √2x_1, √2x_2, x_1², √2x_1x_2, x_2²)$."
        )
    if problem.C is None:
        return paragraph("Find the hard-margin SVM for these points.")
    return paragraph(
        f"Find the soft-margin SVM for these points, which minimises $½‖w‖² + CΣξₙ$, "
        f"with $C = {C}$."
    )


def exercise_steps(problem: Problem) -> list[Paragraph]:
    """The numbered steps that the student is asked for."""
    constraints = "Write down the constraints that the points give."
    dual = "Write down the Gram matrix, and the dual problem with its numbers."
    if problem.is_regression:
        steps = [
            constraints,
            dual,
            "Decide which points lie inside, on and outside the tube, and find each $αₙ − αₙ*$.",
            "Find $w$ and $b$, and draw $f$ with its tube.",
        ]
    elif not problem.kernel.is_linear:
        steps = [
            dual,
            "Decide which points are support vectors, and find $α$, $w$ and $b$.",
            "Write $f(x)$ as a polynomial in the two coordinates, and sketch the curve $f(x) = 0$.",
            "Find the margin $1/‖w‖$ in the feature space.",
        ]
    else:
        steps = [
            constraints,
            dual,
            "Decide which points are support vectors, and find $α$."
            if problem.C is None
            else "Decide which $αₙ$ are 0, which are $C$ and which lie between, and find $α$.",
            "Find $w$, $b$ and the margin $1/‖w‖$.",
            "Draw the decision boundary and both margins.",
        ]
    steps.append("Check the KKT conditions at every point.")
    return [paragraph(f"({letter}) {step}") for letter, step in zip("abcdef", steps, strict=False)]
