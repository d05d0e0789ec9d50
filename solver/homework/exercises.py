"""Generates random SVM exercises to solve by hand, with small integer coordinates and a unique
answer in simple fractions. A kind and a seed must always give the same exercises, because sheets
may have been handed out."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

Sizes = tuple[int | None, int | None]  # the numbers of points and of support vectors; None varies


@dataclass(frozen=True)
class ExerciseKind:
    """A kind of exercise, such as the hard margin, and the sizes that it can have."""

    title: str
    short_title: str
    points: range
    support_vectors: range
    """The numbers that can be asked for. There must also be more points than this."""
    default_sizes: tuple[int, int]
    """The numbers of points and of support vectors that a whole class gets by default."""


EXERCISE_KINDS = {
    "hard": ExerciseKind("Hard margin", "Hard", range(4, 9), range(2, 4), (5, 3)),
    "soft": ExerciseKind("Soft margin", "Soft", range(4, 9), range(3, 6), (5, 4)),
    "kernel": ExerciseKind("Kernel", "Kernel", range(4, 7), range(3, 5), (5, 4)),
    "svr": ExerciseKind("ε-SVR", "ε-SVR", range(3, 8), range(2, 5), (4, 3)),
}
MAX_DENOMINATOR = 25
"""The largest common denominator of an exercise's α, w and b."""

_QUADRATIC_KERNEL = Kernel("poly", degree=2, gamma=1.0, coef0=1.0)
_MAX_FREE = 4  # free support vectors, each of which adds an equation to solve
_ROUNDING = 1e-9  # rounding error, beside these problems' small numbers
_RECENT_LAYOUTS = 4  # a variant differs in layout from this many before it
_MAX_PASSED_OVER = 12  # good candidates passed over before a layout may come again
_MAX_MISSES = 100_000  # candidates in a row, after which there is taken to be no other
RELEASED_KINDS, RELEASED_VARIANTS = ("hard", "soft", "kernel"), 100
"""The kinds of exercise that version 1.0 could make, and how many of each. These keep its rules:
neighbours differ in `_layout_of` if they can, and the same points with other labels count as
another exercise. About 2 in 100 kernel exercises repeat a set of points in this way."""


def random_exercises(
    kind: str, seed: int, sizes: Sizes = (None, None), as_released: bool = False
) -> Iterator[Optimum]:
    """Yields solved exercises of this kind, each on a different set of points.

    `as_released` gives version 1.0's sequence, in which a set may come again with other labels.
    Otherwise each such repeat is replaced, and the rest of the sequence stays the same.
    """
    spares, seen = _draw_exercises(kind, f"{seed} spare", sizes), set()
    for optimum in _draw_exercises(kind, str(seed), sizes):
        while not as_released and _point_set(optimum.problem) in seen:
            optimum = next(spares)
        seen.add(_point_set(optimum.problem))
        yield optimum


def _point_set(problem: Problem, labelled: bool = False) -> frozenset[tuple[float, ...]]:
    """The set of points. In regression, a point's target is part of its place."""
    table = np.c_[problem.X, problem.y] if labelled or problem.is_regression else problem.X
    return frozenset(map(tuple, table.tolist()))


def _draw_exercises(kind: str, seed: str, sizes: Sizes) -> Iterator[Optimum]:
    """Random problems that suit hand work. Raises InputError once there seem to be no more."""
    rng, (points, support_vectors) = random.Random(f"{kind} {seed}"), sizes
    varied = kind in RELEASED_KINDS and sizes == (None, None)
    seen: set[frozenset[tuple[float, ...]]] = set()
    layouts: list[object] = []
    passed = misses = 0
    while (misses := misses + 1) <= _MAX_MISSES:
        report_progress("Drawing points")
        X, y, settings = _random_candidate(kind, rng, points)
        if "C" not in settings and not _may_be_simple(X, y, kind == "kernel", support_vectors):
            continue
        problem = Problem(X, y, **settings)
        old_rules = varied and len(layouts) < RELEASED_VARIANTS
        if _point_set(problem, labelled=old_rules) in seen:
            continue
        optimum = solve(problem).optimum
        has_size = optimum and support_vectors in (None, optimum.support.sum())
        if not (optimum and has_size and _suits_hand_work(optimum)):
            continue
        is_recent = _layout_of(optimum) in layouts[-_RECENT_LAYOUTS:]
        if old_rules and is_recent and passed < _MAX_PASSED_OVER:
            passed += 1
            continue
        seen |= {_point_set(problem), _point_set(problem, labelled=True)}
        layouts.append(_layout_of(optimum))
        passed = misses = 0
        yield optimum
    advice = "Ask for fewer, or for more points."
    raise InputError(f"Only {len(layouts):,} different exercises were found. {advice}")


def _random_candidate(
    kind: str, rng: random.Random, count: int | None
) -> tuple[Floats, Floats, dict[str, Any]]:
    """Random points, their labels or targets, and the other arguments of their `Problem`."""

    def pick(*choices: float) -> float:
        # Python promises the same stream for a seed from `random` alone.
        return choices[int(rng.random() * len(choices))]

    def places(low: int, high: int, d: int, usual_counts: tuple[int, ...]) -> Floats:
        wanted, found = count or pick(*usual_counts), dict[tuple[float, ...], None]()
        while len(found) < wanted:
            found[tuple(pick(*range(low, high + 1)) for _ in range(d))] = None
        return np.array(list(found), dtype=np.float64)

    if kind == "svr":
        X, slope = np.sort(places(-2, 5, 1, (4, 5)), axis=0), pick(-1, -0.5, 0.5, 1)
        t = np.array([round(slope * x) + pick(0, 1, 2, 3, 4) for x in X[:, 0].tolist()], float)
        return X, t, {"C": pick(0.5, 1, 2), "type": "epsilon-svr", "epsilon": pick(0.5, 1)}
    if kind == "kernel":
        X = places(-2, 2, 2, (4, 4, 5))
        y = np.array([1.0, 1, -1, -1, pick(-1, 1), *(pick(-1, 1) for _ in X[5:])])
        return X, y[: len(X)], {"kernel": _QUADRATIC_KERNEL}
    X = places(*((-3, 3), (0, 5), (-1, 4))[int(pick(0, 1, 2))], 2, (4, 5, 6))
    # Split along a random direction, and for a soft margin sometimes swap a label.
    order = np.argsort(X @ [pick(-3, -2, -1, 0, 1, 2, 3), pick(-2, -1, 1, 2)], kind="stable")
    y = np.ones(len(X))
    y[order[: int(pick(*range(2, len(X) - 1)))]] = -1
    if kind == "hard":
        return X, y, {}
    y[0] *= pick(1, -1)
    return X, y, {"C": pick(0.5, 1, 1, 2)}


def _may_be_simple(X: Floats, y: Floats, quadratic: bool, support_vectors: int | None) -> bool:
    """Whether some few support vectors give a hard margin with α in small fractions.

    Most candidates fail this, and it is many times quicker than a certified solve.
    """
    n, chosen = len(y), _support_sets(len(y), support_vectors)
    K = (1 + X @ X.T) ** 2 if quadratic else X @ X.T
    whole = np.block([[K * np.outer(y, y), y[:, None]], [y, 0]])  # times (α, b) gives (y·f, Σαy)
    systems = np.where(chosen[:, :, None], whole, np.eye(n + 1))  # any other α is set to 0
    regular = np.abs(np.linalg.det(systems)) > 0.5  # a determinant here is a whole number
    sides = chosen[regular] * np.append(np.ones(n), 0)
    solutions = np.linalg.solve(systems[regular], sides[:, :, None])[:, :, 0]
    feasible = np.minimum(solutions[:, :n], solutions @ whole[:, :n] - 1).min(axis=1) > -_ROUNDING
    return any(map(_are_small_fractions, solutions[feasible]))


@cache
def _support_sets(n: int, size: int | None) -> Mask:
    """A row for each choice of support vectors among n points, with a last column for b."""
    sizes = [size] if size else range(2, _MAX_FREE + 1)
    sets = (rows for k in sizes for rows in combinations(range(n), k))
    return np.array([np.isin(range(n + 1), (*rows, n)) for rows in sets])


def _are_small_fractions(numbers: Floats) -> bool:
    multiples = np.outer(np.arange(1, MAX_DENOMINATOR + 1), numbers)
    return bool((np.abs(multiples - multiples.round()) < _ROUNDING).all(axis=1).any())


def _suits_hand_work(optimum: Optimum) -> bool:
    """Whether the answer is unique and small, and shows what its kind is meant to."""
    problem, (low, high) = optimum.problem, optimum.b_range
    free = np.count_nonzero(optimum.support & ~optimum.bounded)
    unique = optimum.alpha_unique and high - low < _ROUNDING
    if not (unique and optimum.norm and 2 <= free <= _MAX_FREE):
        return False
    if np.count_nonzero(optimum.on_margin) > free:  # a role that the picture cannot show
        return False
    if optimum.support.all() and problem.kernel.is_linear:
        return False
    if problem.type == "c-svc":
        lone_point = abs(problem.y.sum()) > len(problem.y) - 4
        if lone_point or (problem.C is not None and optimum.xi.max() <= _ROUNDING):
            return False
    w = () if optimum.w is None else optimum.w
    if not _are_small_fractions(np.array([*optimum.candidate.alpha, optimum.b, *w])):
        return False
    return problem.kernel.is_linear or solve(problem.replace(kernel=LINEAR)).optimum is None


def _layout_of(optimum: Optimum) -> object:
    """How many points and support vectors there are, and whether the hyperplane is slanted."""
    slanted = optimum.w is None or bool((np.abs(optimum.w) > _ROUNDING).all())
    return len(optimum.alpha), int(optimum.support.sum()), slanted
