"""Exercises for hand work: small whole coordinates, and one answer with small denominators."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum

from .answer import ExactAnswer, exact_answer
from .notation import Paragraph, WorkedLine, formula, kernel_formula, prose
from .problem_steps import points_table
from .values import typed_value

KINDS = {"hard": "Hard margin", "soft": "Soft margin", "kernel": "Kernel"}
MAX_VARIANTS = 100
MAX_DENOMINATOR = 25
"""Of α, w and b together."""

_QUADRATIC = Kernel("poly", degree=2, gamma=1.0, coef0=1.0)
_RECENT = 4  # a variant differs in shape from this many before it
_PATIENCE = 12  # good candidates passed over before a shape may come again


@dataclass(frozen=True, eq=False)
class Exercise:
    title: str
    statement: tuple[WorkedLine, ...]
    tasks: tuple[Paragraph, ...]
    optimum: Optimum
    answer: ExactAnswer

    @property
    def problem(self) -> Problem:
        return self.optimum.problem

    def json(self) -> dict[str, object]:
        problem, kernel = self.problem, self.problem.kernel
        parameters = {name: getattr(kernel, name) for name in kernel.family.parameters}
        return {
            "points": np.column_stack([problem.X, problem.y]).astype(int).tolist(),
            "C": problem.C,
            "kernel": {"name": kernel.name} | parameters,
            "exact": self.answer.json(),
        }


def worksheet(kind: str = "hard", variants: int = 1, seed: int = 0) -> list[Exercise]:
    """Different exercises. Asking for more with the same seed keeps the first ones."""
    if kind not in KINDS:
        raise InputError(f"The kind must be one of {', '.join(KINDS)}, not “{kind}”.")
    if not 1 <= variants <= MAX_VARIANTS:
        raise InputError(f"A worksheet can have from 1 to {MAX_VARIANTS} variants, not {variants}.")
    return [
        Exercise(
            f"{KINDS[kind]}, variant {number} (seed {seed})",
            _statement(optimum.problem),
            _tasks(optimum.problem),
            optimum,
            exact_answer(optimum),
        )
        for number, optimum in enumerate(islice(_varied(kind, seed), variants), 1)
    ]


def practice(kind: str, seed: int) -> Scene:
    """The first variant of that seed's worksheet."""
    problem = next(_varied(kind, seed)).problem
    hard = problem.C is None
    return Scene.of(problem.X, problem.y, hard=hard, C=problem.C or 1, kernel=problem.kernel)


def _varied(kind: str, seed: int) -> Iterator[Optimum]:
    chance = random.Random(f"{kind} {seed}")
    seen: set[frozenset[tuple[float, ...]]] = set()
    shapes: list[object] = []
    passed = 0
    while True:
        checkpoint(f"Making variant {len(seen) + 1}")
        problem = _candidate(kind, chance)
        points = frozenset(map(tuple, np.column_stack([problem.X, problem.y]).tolist()))
        if points in seen or not (optimum := solve(problem).optimum) or not _by_hand(optimum):
            continue
        if (shape := _shape(optimum)) in shapes[-_RECENT:] and passed < _PATIENCE:
            passed += 1
            continue
        seen.add(points)
        shapes.append(shape)
        passed = 0
        yield optimum


def _candidate(kind: str, chance: random.Random) -> Problem:
    def pick(*choices: float) -> float:
        # Python promises the same stream for a seed from `random` alone.
        return choices[int(chance.random() * len(choices))]

    low, high = (-2, 2) if kind == "kernel" else ((-3, 3), (0, 5), (-1, 4))[int(pick(0, 1, 2))]
    n = pick(4, 4, 5) if kind == "kernel" else pick(4, 5, 6)
    places: list[tuple[float, float]] = []
    while len(places) < n:
        if (place := (pick(*range(low, high + 1)), pick(*range(low, high + 1)))) not in places:
            places.append(place)
    X = np.array(places)
    if kind == "kernel":
        return Problem(X, [1, 1, -1, -1, pick(-1, 1)][: len(X)], None, _QUADRATIC)
    # Split along a random direction, and for a soft margin sometimes swap a label.
    order = np.argsort(X @ [pick(-3, -2, -1, 0, 1, 2, 3), pick(-2, -1, 1, 2)], kind="stable")
    y = np.ones(len(X))
    y[order[: int(pick(*range(2, len(X) - 1)))]] = -1
    if kind == "soft":
        y[0] *= pick(1, -1)
    return Problem(X, y, pick(0.5, 1, 1, 2) if kind == "soft" else None, LINEAR)


def _by_hand(optimum: Optimum) -> bool:
    """Whether the answer is unique and small, and shows what its kind is meant to."""
    problem, (low, high) = optimum.problem, optimum.b_range
    free = np.count_nonzero(optimum.support & ~optimum.bounded)
    if not (optimum.alpha_unique and high - low < 1e-9 and optimum.norm and 2 <= free <= 4):
        return False
    if np.count_nonzero(optimum.on_margin) > free:  # a role that the picture cannot show
        return False
    if abs(problem.y.sum()) > len(problem.y) - 4:  # a class of one point
        return False
    if optimum.support.all() and problem.kernel.linear:
        return False
    if problem.C is not None and not optimum.xi.max() > 1e-9:
        return False
    numbers = np.concatenate([optimum.alpha, [optimum.b], [] if optimum.w is None else optimum.w])
    multiples = np.outer(np.arange(1, MAX_DENOMINATOR + 1), numbers)
    if not (np.abs(multiples - multiples.round()) < 1e-9).all(axis=1).any():
        return False
    return problem.kernel.linear or solve(problem.replace(kernel=LINEAR)).optimum is None


def _shape(optimum: Optimum) -> object:
    """How many points there are, how many hold the margin, and whether the line is slanted."""
    slanted = optimum.w is None or bool((np.abs(optimum.w) > 1e-9).all())
    return len(optimum.alpha), int(optimum.support.sum()), slanted


def _statement(problem: Problem) -> tuple[WorkedLine, ...]:
    key = "In the picture, filled points have $yₙ = +1$ and open ones $yₙ = −1$."
    if not problem.kernel.linear:
        words = "No line separates these points. Find the hard-margin SVM with the kernel"
        K = formula(f"K(x, x') = {kernel_formula(problem.kernel)}")
        return prose(words), K, prose(key), points_table(problem)
    words = "Find the hard-margin SVM for these points."
    if problem.C is not None:
        words = (
            "Find the soft-margin SVM for these points, which minimises $½‖w‖² + CΣξₙ$, "
            f"with $C = {typed_value(problem.C).display}$."
        )
    return prose(f"{words} {key}"), points_table(problem)


def _tasks(problem: Problem) -> tuple[Paragraph, ...]:
    dual = "Write down the Gram matrix, and the dual problem with its numbers."
    check = "Check the KKT conditions at every point."
    if not problem.kernel.linear:
        tasks = [
            dual,
            "Decide which points are support vectors, and find $α$ and $b$.",
            "Write $f(x)$ as a polynomial in the two coordinates, and sketch the curve $f(x) = 0$.",
            "Find the margin $1/‖w‖$ in the feature space.",
        ]
    else:
        tasks = [
            "Write down the constraint that each point gives.",
            dual,
            "Decide which points are support vectors, and find $α$."
            if problem.C is None
            else "Decide which $αₙ$ are 0, which are $C$ and which lie between, and find $α$.",
            "Find $w$, $b$ and the margin $1/‖w‖$"
            + ("." if problem.C is None else ", and each point's slack $ξₙ$."),
            "Draw the boundary and both edges of the margin.",
        ]
    return tuple(prose(f"{number}. {task}") for number, task in enumerate([*tasks, check], 1))
