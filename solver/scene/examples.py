"""The classic shapes, generated from a seed."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.problem import MAX_POINTS

from .data import Recipe
from .scene import Scene

Shape = Callable[[Floats, float, Generator], Floats]
"""Places one point for each label, given the amount of noise."""


def four_points() -> Scene:
    """The lecture's example: w = (1, −1), b = −1."""
    X = np.array([[0.0, 0], [2, 2], [2, 0], [3, 0]])
    return Scene.of(X, np.array([-1.0, -1, 1, 1]), hard=True)


def _separable(y: Floats, noise: float, rng: Generator) -> Floats:
    across = y * (0.6 + np.abs(rng.normal(0.6, 2 * noise, len(y))))
    along = rng.normal(0, 0.4 + 2 * noise, len(y))
    return np.column_stack([0.8 * across - 0.6 * along, 0.6 * across + 0.8 * along])


def _overlapping(y: Floats, noise: float, rng: Generator) -> Floats:
    return rng.normal(np.outer(y, [0.9, 0.6]), 0.3 + 2 * noise)


def _xor(y: Floats, noise: float, rng: Generator) -> Floats:
    side = np.where(np.arange(len(y)) % 4 < 2, 1.0, -1.0)
    return rng.normal(np.column_stack([side, -side * y]), noise)


def _rings(y: Floats, noise: float, rng: Generator) -> Floats:
    angle = rng.uniform(0, 2 * np.pi, len(y))
    radius = np.where(y > 0, 0.8, 2.0) + rng.normal(0, noise / 2, len(y))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _moons(y: Floats, noise: float, rng: Generator) -> Floats:
    angle = rng.uniform(0, np.pi, len(y))
    arcs = y[:, None] * np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    return arcs + rng.normal(0, noise / 2, (len(y), 2))


SHAPES: dict[str, tuple[str, Shape]] = {
    "separable": ("Separable", _separable),
    "overlapping": ("Overlapping", _overlapping),
    "outlier": ("An outlier", _separable),
    "xor": ("XOR", _xor),
    "rings": ("Rings", _rings),
    "moons": ("Moons", _moons),
}
"""Each shape's key, title and generator."""


def sample(recipe: Recipe, size: int, stream: int = 0) -> tuple[Floats, Floats]:
    """Points and labels from the recipe's distribution. Each `stream` is independent."""
    if recipe.shape not in SHAPES:
        raise InputError(f"There is no example shape called “{recipe.shape}”.")
    if not 2 <= size <= MAX_POINTS:
        raise InputError(f"An example has from 2 to {MAX_POINTS:,} points.")
    y = np.where(np.arange(size) % 2 == 0, 1.0, -1.0)
    X = SHAPES[recipe.shape][1](y, recipe.noise, np.random.default_rng([recipe.seed, stream]))
    return X.round(3), y  # few digits, so that students can retype them


def example(recipe: Recipe, kernel: Kernel = LINEAR) -> Scene:
    X, y = sample(recipe, recipe.size)
    if recipe.shape == "outlier":
        X[0] = (-0.5, -0.1)  # a positive point that all but closes the gap
    hard = recipe.shape in ("separable", "outlier")
    return Scene.of(X, y, hard=hard, kernel=kernel, recipe=recipe)
