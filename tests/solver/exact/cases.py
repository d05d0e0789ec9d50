"""Exercises from public courses, and seeded problems of every variant."""

import numpy as np

from marginlab.solver import Kernel, Problem, solve

QUADRATIC = Kernel("poly", degree=2, gamma=1, coef0=1)


def problem_of(points, C=None, kernel=None, **variant):
    table = np.array(points, dtype=float)
    return Problem(table[:, :-1], table[:, -1], C, kernel, **variant)


def optimum_of(problem):
    optimum = solve(problem).optimum
    assert optimum
    return optimum


FOUR_POINTS = [(0, 0, -1), (2, 2, -1), (2, 0, 1), (3, 0, 1)]
FOUR = problem_of(FOUR_POINTS)
SEVEN = problem_of(
    [(1, 0, -1), (0, 1, -1), (0, -1, -1), (-1, 0, 1), (0, 2, 1), (0, -2, 1), (-2, 0, 1)],
    kernel=QUADRATIC,
)
MIT = problem_of([(1, 3, 1), (1, 1, 1), (2, 2, -1), (3, 2, -1)])
MURPHY = problem_of([(0, -1), (2**0.5, 1)], kernel=Kernel("transform", phi="1; √2x; x²"))
NO_BIAS = problem_of([(1, 1, 1), (1, 0, -1)], bias=False)
SQUARED = problem_of([(1, 1, 1), (-1, 1, -1), (0, -1, -1)], 1, loss="squared")
QUIZ = problem_of([(2, 2, 1), (3, 3, 1), (4, 1, 1), (0, 0, -1), (1, 1, -1), (2.5, 2.5, -1)], 1)
INTERVAL = problem_of(FOUR_POINTS, 0.1)
XOR = [(0, 0, -1), (0, 1, 1), (1, 0, 1), (1, 1, -1)]
SVR = problem_of([(0, 0), (1, 1), (4, 3)], 1, type="epsilon-svr", epsilon=0.5)
NO_FREE = problem_of([(0, 0), (1, 2), (2, 1), (3, 5)], 1 / 8, type="epsilon-svr", epsilon=1 / 4)
WIDE_TUBE = problem_of(
    [(0, 1), (1, 1.5), (2, 1.25), (3, 2), (4, 1.5)], 1, type="epsilon-svr", epsilon=1
)

VARIANTS = ("hard", "soft", "weights", "no bias", "squared", "all")
KERNELS = {
    "linear": None,
    "poly": Kernel("poly", degree=2, gamma=0.5, coef0=1),
    "transform": Kernel("transform", phi="x1; sqrt(3) x1^2; x1/3 - 1"),
}


def seeded(seed, variant, kernel=None, most=12):
    """On a coarse grid, so that ties and duplicates are common."""
    rng = np.random.default_rng(seed)
    n, d = rng.integers(4, most + 1), (2, 2, 1, 3)[seed // 3 % 4]
    X = rng.integers(-3, 4, (n, d)) / rng.choice([1, 1, 3, 10])
    y = np.append([1, -1], rng.choice([1, -1], n - 2))
    if variant == "hard":
        X[:, 0] = y * rng.integers(1, 3, n)
    return Problem(
        X,
        y,
        None if variant == "hard" else rng.choice([0.1, 1 / 3, 1, 10]),
        kernel,
        loss="squared" if variant in ("squared", "all") else "hinge",
        bias=variant not in ("no bias", "all"),
        weights=rng.choice([0.5, 1, 2], n) if variant in ("weights", "all") else None,
    )
