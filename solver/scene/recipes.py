"""Generates toy data sets from a seed, such as moons, rings, XOR and a noisy wave."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import ClassCodes, Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.problem import MAX_POINTS
from marginlab.solver.tasks import NEGATIVE, POSITIVE


@dataclass(frozen=True)
class Recipe:
    """How an example was generated, so that fresh test points can be drawn the same way."""

    shape: str
    size: int = 40
    noise: float = 0.3
    seed: int = 1

    def __post_init__(self) -> None:
        if not (2 <= self.size <= MAX_POINTS and 0 <= self.noise <= 1e6 and self.seed >= 0):
            raise InputError(
                f"An example's “recipe” needs a size from 2 to {MAX_POINTS:,} points, noise from 0 "
                "to 1,000,000 and a seed of 0 or more."
            )

    def generate(self, size: int, stream: int = 0) -> tuple[Floats, NDArray[Any]]:
        """Points and their labels. Each `stream` is independent, and 0 gives the example itself."""
        if self.shape not in SHAPES:
            raise InputError(f"There is no example shape called “{self.shape}”.")
        return SHAPES[self.shape][1](self, size, np.random.default_rng([self.seed, stream]))


PointPlacer = Callable[[Floats, float, Generator], Floats]
"""Places one point for each label, given the amount of noise."""
Sampler = Callable[[Recipe, int, Generator], tuple[Floats, NDArray[Any]]]
"""Makes this many points, and their class codes or targets."""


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


def _two_classes(shape: PointPlacer) -> Sampler:
    """A sampler whose classes alternate between +1 and −1, and whose points `shape` places."""

    def source(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, ClassCodes]:
        labels = np.where(np.arange(size) % 2 == 0, POSITIVE, NEGATIVE)
        return _rounded(shape(2.0 * labels - 1, recipe.noise, rng)), labels

    return source


def _random_line(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, ClassCodes]:
    """Points labelled by their side of a line, with no noise. The seed alone picks the line."""
    p, q = np.random.default_rng([recipe.seed, 0, 1]).uniform(-1, 1, (2, 2))
    X = _rounded(rng.uniform(-1, 1, (size, 2)))
    return X, np.where((X - p) @ [q[1] - p[1], p[0] - q[0]] > 0, POSITIVE, NEGATIVE)


def _three_classes(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, ClassCodes]:
    labels = np.arange(size, dtype=np.int32) % 3
    centres = np.array([[-1.4, -0.7], [1.5, -0.9], [0.2, 1.4]])
    return _rounded(rng.normal(centres[labels], 0.2 + 1.3 * recipe.noise)), labels


def _noisy_targets(f: Callable[[Floats], Floats], d: int = 1) -> Sampler:
    """Targets f(x) + noise, for points that are uniform between −3 and 3 in each of d features."""

    def source(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, Floats]:
        X = _rounded(rng.uniform(-3, 3, (size, d)))
        return X, _rounded(f(X) + rng.normal(0, recipe.noise, size))

    return source


def _two_clusters(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, ClassCodes]:
    """Two Gaussian clusters, in which every tenth point is scattered widely."""
    centres = np.resize([[-1.1, -0.6], [1.2, 0.7]], (size, 2))
    spread = np.where(np.arange(size) % 10 == 9, 3, 1)[:, None] * (0.15 + recipe.noise)
    return _rounded(rng.normal(centres, spread)), np.full(size, POSITIVE, np.int32)


def _rounded(X: Floats) -> Floats:
    return X.round(3)  # few digits, so that students can retype them


SHAPES: dict[str, tuple[str, Sampler]] = {
    "separable": ("Separable", _two_classes(_separable)),
    "overlapping": ("Overlapping", _two_classes(_overlapping)),
    "outlier": ("An outlier", _two_classes(_separable)),
    "line": ("A random line", _random_line),
    "xor": ("XOR", _two_classes(_xor)),
    "rings": ("Rings", _two_classes(_rings)),
    "moons": ("Moons", _two_classes(_moons)),
    "three": ("Three classes", _three_classes),
    "nu": ("Overlapping, with ν-SVC", _two_classes(_overlapping)),
    "trend": ("A trend with an outlier", _noisy_targets(lambda X: 0.5 * X[:, 0] + 1)),
    "wave": ("A wave", _noisy_targets(lambda X: 1.5 * np.sin(1.5 * X[:, 0]))),
    "nu_wave": ("A wave, with ν-SVR", _noisy_targets(lambda X: 1.5 * np.sin(1.5 * X[:, 0]))),
    "plane": ("Three features", _noisy_targets(lambda X: X @ [0.6, -0.4, 0.1] + 2, 3)),
    "clusters": ("Two clusters", _two_clusters),
}
"""Each shape's key, title and generator."""
