"""Seeded families of hard problems. Each takes a generator and returns X, y and C."""

import numpy as np

from marginlab.solver import Problem
from marginlab.solver.tasks import POSITIVE


def sample_with_signs(recipe, size, stream=0):
    """Points from an example's distribution, and y = ±1."""
    X, codes = recipe.generate(size, stream)
    return X, np.where(codes == POSITIVE, 1.0, -1.0)


def labels(rng, n):
    y = rng.choice([-1.0, 1.0], n)
    y[:2] = 1, -1
    return y


def size(rng):
    return int(rng.choice([rng.integers(3, 12), rng.integers(12, 31), rng.integers(31, 200)]))


def any_C(rng, low=-2, high=2):
    return float(10 ** rng.uniform(low, high))


def blobs(rng, n=None, apart=1.0):
    y = labels(rng, n or size(rng))
    return rng.normal(size=(len(y), 2)) + apart * np.outer(y, [0.8, 0.6]), y


def rotation(rng):
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def split(rng, gap, n=None):
    """Two classes either side of x₁ = 0, exactly `gap` apart."""
    y = labels(rng, max(4, n or size(rng)))
    y[2] = 1
    X = np.column_stack([y * (gap / 2 + rng.exponential(size=len(y))), rng.normal(size=len(y))])
    X[:3] = [[gap / 2, 1], [-gap / 2, rng.uniform(-0.9, 0.9)], [gap / 2, -1]]
    return X, y


def either(rng):
    """Overlapping with a soft margin, or separable with either."""
    if rng.random() < 0.5:
        return *blobs(rng), any_C(rng)
    X, y = split(rng, rng.uniform(0.2, 2))
    return X @ rotation(rng), y, None if rng.random() < 0.6 else any_C(rng)


def overlapping(rng):
    return *blobs(rng), any_C(rng, -1, 1)


def separable(rng):
    X, y = split(rng, rng.uniform(0.2, 2))
    return X @ rotation(rng), y, None if rng.random() < 0.5 else any_C(rng, -1, 2)


def extreme_C(rng):
    return *either(rng)[:2], any_C(rng, -6, 6)


def grid(rng, n=None):
    X = rng.integers(0, rng.integers(2, 7), (n or size(rng), 2)).astype(float)
    y = labels(rng, len(X))
    if rng.random() < 0.5:
        score = X @ rng.integers(-2, 3, 2)
        y[2:] = np.where(score > np.median(score), 1, -1)[2:]
        if rng.random() < 0.6 and score.max() > np.median(score):
            y = np.where(score > np.median(score), 1.0, -1.0)
    return X, y, [None, 1e-6, 0.01, 0.25, 0.5, 1.0, 2.0, 10.0, 1e3, 1e6][rng.integers(10)]


def decimal_grid(rng):
    X, y, C = grid(rng)
    return np.round(X / 10 + rng.integers(-3, 4, 2), 1), y, C


def one_line(rng):
    X, y, C = either(rng)
    t = np.round(X[:, :1], rng.choice([1, 8]))
    return t * [[1, 0], [1, 2], [0.3, -0.7], [0, 1]][rng.integers(4)] + rng.integers(-2, 3, 2), y, C


def both_labels(rng):
    X, y, C = either(rng)
    rows = rng.integers(len(y), size=rng.integers(1, 4))
    return np.vstack([X, X[rows]]), np.append(y, -y[rows]), C


def rare_point(rng):
    X = rng.normal(size=(size(rng) + 5, 2))
    y = np.full(len(X), rng.choice([-1.0, 1.0]))
    X[0], y[0] = X[1:].mean(axis=0) + rng.normal(0, 0.3, 2), -y[0]
    return X, y, any_C(rng, -4, 4)


def units(rng):
    X, y, C = either(rng)
    return X * 10 ** rng.uniform(-6, 6), y, C


def small_units_small_C(rng):
    X, y, _ = either(rng)
    return X * 10 ** rng.uniform(-6, -2), y, any_C(rng, -6, -2)


def large_units_large_C(rng):
    X, y, _ = either(rng) if rng.random() < 0.7 else grid(rng)
    return X * 10.0 ** rng.integers(3, 7), y, any_C(rng, 2, 6)


def far_away(rng):
    X, y, C = either(rng) if rng.random() < 0.7 else grid(rng)
    return X + rng.choice([-1e6, 1e6], 2), y, C


def age_and_salary(rng):
    X, y, C = either(rng)
    X = X * [10, 10 ** rng.uniform(4, 5)] + [40, 70_000]
    return (X.round() if rng.random() < 0.5 else X), y, C


def thin_gap(rng):
    X, y = split(rng, 1e-5)
    return X @ rotation(rng), y, None if rng.random() < 0.7 else any_C(rng, 0, 6)


def crossing(rng):
    X, y = split(rng, 1.0)
    X[3, 0], y[3] = abs(X[3, 0]), 1
    X[1] = 0.495 * (X[0] + X[2]) + 0.01 * X[3]  # just inside the positive hull
    return X @ rotation(rng), y, None


def touching(rng):
    X, y = split(rng, 0.0)
    return X @ rotation(rng) + rng.normal(size=2), y, None


def two_points(rng):
    X = rng.normal(size=(2, 2)) * 10 ** rng.uniform(-3, 3)
    return X, np.array([1.0, -1.0]), None if rng.random() < 0.4 else any_C(rng, -6, 6)


CLASSROOM = [overlapping, separable]
FAMILIES = [
    *CLASSROOM,
    extreme_C,
    grid,
    decimal_grid,
    one_line,
    both_labels,
    rare_point,
    units,
    small_units_small_C,
    large_units_large_C,
    far_away,
    age_and_salary,
    thin_gap,
    crossing,
    touching,
    two_points,
]
ROUTES = [(f, m) for f in ("primal", "dual") for m in ("slsqp", "trust-constr")]


def words(rng, n=4000, d=1900):
    """Which words each message has, as in a course's spam exercise. Not one of the families."""
    y = np.where(rng.random(n) < 0.32, 1.0, -1.0)
    common = 0.6 / (1 + np.arange(d)) ** 0.55
    leaning = np.exp(np.outer([-0.25, 0.25], rng.normal(size=d)))
    return np.array([rng.random(d) < common * leaning[int(s > 0)] for s in y], float), y


SHAPES = ("plain", "grid", "badly scaled")


def of_kind(rng, type, shape, kernel, n=None):
    """A problem of this type. A grid has duplicates and ties."""
    n, d = n or int(rng.choice([rng.integers(4, 12), rng.integers(12, 60)])), rng.integers(1, 4)
    y = labels(rng, n)
    X = rng.normal(size=(n, d)) + 0.7 * y[:, None]
    targets = np.sin(2 * X[:, 0]) + X[:, -1] + 0.3 * rng.normal(size=n)
    C, epsilon, nu = any_C(rng, -1.5, 1.5), rng.uniform(0, 0.6), rng.uniform(0.05, 1)
    if shape == "grid":
        X, targets = X.round(), targets.round()
        C, epsilon, nu = (
            rng.choice([0.25, 1, 5]),
            rng.choice([0, 0.5, 1, 3]),
            rng.integers(1, 11) / 10,
        )
    if shape == "badly scaled":
        unit = 10.0 ** rng.integers(-6, 7)
        targets, epsilon = unit * (targets + rng.choice([0, 1e4])), unit * epsilon
        C, nu = C * unit ** rng.choice([0.5, 1]), nu ** rng.choice([1, 3])
    if type == "nu-svc":
        nu *= 1 - abs(y.mean())
    y = targets if type.endswith("svr") else y
    return Problem(X, y, C, kernel, type=type, epsilon=epsilon, nu=nu)
