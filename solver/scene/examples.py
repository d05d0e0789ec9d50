"""The classic shapes of data for each task, generated from a seed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.problem import MAX_POINTS

from .data import NEGATIVE, POSITIVE, SIGNS, Codes, Data, Recipe, Use
from .model import Model
from .scene import Scene
from .tasks import CLASSIFICATION, NOVELTY, REGRESSION, LearningTask

Shape = Callable[[Floats, float, Generator], Floats]
"""Places one point for each label, given the amount of noise."""
Source = Callable[[Recipe, int, Generator], tuple[Floats, NDArray[Any]]]
"""Makes this many points, and their class codes or targets."""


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


def _halves(shape: Shape) -> Source:
    def source(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, Codes]:
        labels = np.where(np.arange(size) % 2 == 0, POSITIVE, NEGATIVE)
        return _rounded(shape(2.0 * labels - 1, recipe.noise, rng)), labels

    return source


def _random_line(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, Codes]:
    """The seed alone picks the line, through two points of the square. There is no noise."""
    p, q = np.random.default_rng([recipe.seed, 0, 1]).uniform(-1, 1, (2, 2))
    X = _rounded(rng.uniform(-1, 1, (size, 2)))
    return X, np.where((X - p) @ [q[1] - p[1], p[0] - q[0]] > 0, POSITIVE, NEGATIVE)


def _three_classes(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, Codes]:
    labels = np.arange(size, dtype=np.int32) % 3
    centres = np.array([[-1.4, -0.7], [1.5, -0.9], [0.2, 1.4]])
    return _rounded(rng.normal(centres[labels], 0.2 + 1.3 * recipe.noise)), labels


def _noisy(f: Callable[[Floats], Floats], d: int = 1) -> Source:
    """Targets f(x) + noise, for points that are uniform between −3 and 3 in each of d features."""

    def source(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, Floats]:
        X = _rounded(rng.uniform(-3, 3, (size, d)))
        return X, _rounded(f(X) + rng.normal(0, recipe.noise, size))

    return source


def _two_clusters(recipe: Recipe, size: int, rng: Generator) -> tuple[Floats, Codes]:
    """Every tenth point is scattered widely."""
    centres = np.resize([[-1.1, -0.6], [1.2, 0.7]], (size, 2))
    spread = np.where(np.arange(size) % 10 == 9, 3, 1)[:, None] * (0.15 + recipe.noise)
    return _rounded(rng.normal(centres, spread)), np.full(size, POSITIVE, np.int32)


def _rounded(X: Floats) -> Floats:
    return X.round(3)  # few digits, so that students can retype them


SHAPES: dict[str, tuple[str, Source]] = {
    "separable": ("Separable", _halves(_separable)),
    "overlapping": ("Overlapping", _halves(_overlapping)),
    "outlier": ("An outlier", _halves(_separable)),
    "line": ("A random line", _random_line),
    "xor": ("XOR", _halves(_xor)),
    "rings": ("Rings", _halves(_rings)),
    "moons": ("Moons", _halves(_moons)),
    "three": ("Three classes", _three_classes),
    "nu": ("Overlapping, with ν-SVC", _halves(_overlapping)),
    "trend": ("A trend with an outlier", _noisy(lambda X: 0.5 * X[:, 0] + 1)),
    "wave": ("A wave", _noisy(lambda X: 1.5 * np.sin(1.5 * X[:, 0]))),
    "nu_wave": ("A wave, with ν-SVR", _noisy(lambda X: 1.5 * np.sin(1.5 * X[:, 0]))),
    "plane": ("Three features", _noisy(lambda X: X @ [0.6, -0.4, 0.1] + 2, 3)),
    "clusters": ("Two clusters", _two_clusters),
}
"""Each shape's key, title and generator."""
_MODELS = {
    **dict.fromkeys(("separable", "outlier", "line"), Model(hard=True)),
    "nu": Model(type="nu-svc", nu=0.33),
    "trend": Model(type="epsilon-svr", epsilon=0.4),
    "wave": Model(type="epsilon-svr", C=10, epsilon=0.4, kernel=Kernel("rbf", gamma=0.5)),
    "nu_wave": Model(type="nu-svr", C=10, nu=0.3, kernel=Kernel("rbf", gamma=0.5)),
    "plane": Model(type="epsilon-svr", epsilon=0.4),
    "clusters": Model(type="one-class", nu=0.2, kernel=Kernel("rbf", gamma=0.5)),
}


def task_of(shape: str) -> LearningTask:
    return _MODELS.get(shape, Model()).task


def blank(task: LearningTask) -> Scene:
    """No points yet, and a model that suits those that are clicked into the first view."""
    shape = {REGRESSION: "trend", NOVELTY: "clusters"}.get(task, "")
    return Scene(Data.empty(task), _MODELS.get(shape, Model()))


def _drawn(recipe: Recipe, size: int, stream: int) -> tuple[Floats, NDArray[Any]]:
    """Points and their labels. Each `stream` is independent. Stream 0 makes the example itself."""
    if recipe.shape not in SHAPES:
        raise InputError(f"There is no example shape called “{recipe.shape}”.")
    if not 2 <= size <= MAX_POINTS:
        raise InputError(f"An example has from 2 to {MAX_POINTS:,} points.")
    return SHAPES[recipe.shape][1](recipe, size, np.random.default_rng([recipe.seed, stream]))


def _classes_of(recipe: Recipe) -> tuple[str, ...]:
    return ("A", "B", "C") if recipe.shape == "three" else SIGNS


def sample(recipe: Recipe, size: int, stream: int = 0) -> tuple[Floats, Floats]:
    """Points from the recipe's distribution, and y = ±1."""
    X, labels = _drawn(recipe, size, stream)
    return X, np.where(labels == POSITIVE, 1.0, -1.0)


def example(recipe: Recipe, kernel: Kernel = LINEAR) -> Scene:
    """The example's scene. Only a classifier takes `kernel`; the others have their own."""
    X, labels = _drawn(recipe, recipe.size, 0)
    model = _MODELS.get(recipe.shape, Model())
    if recipe.shape == "outlier":
        X[0] = (-0.5, -0.1)  # a positive point that all but closes the gap
    if recipe.shape == "trend":
        labels[X[:, 0].argmax()] -= 5
    empty = Data.of(X[:0], labels[:0], model.task, classes=_classes_of(recipe), recipe=recipe)
    scene = Scene(empty.added(X, labels), model).with_overlay(
        "least_squares", recipe.shape == "trend"
    )
    return scene.but(kernel=kernel) if model.task is CLASSIFICATION else scene


def has_generator(data: Data) -> bool:
    """Whether the example that these points came from can make more of their kind."""
    if (recipe := data.recipe) is None or data.scaling or data.task is not task_of(recipe.shape):
        return False
    d = _drawn(recipe, 2, 0)[0].shape[1]
    return (len(data.features), len(data.classes)) == (d, len(_classes_of(recipe)))


def fresh_rows(data: Data, size: int, stream: int = 1) -> Data:
    """The training rows, and for testing this many new ones from their generator."""
    if not (data.recipe and has_generator(data)):
        raise InputError("Only an example can make fresh points.")
    training = data.subset(data.rows_for(Use.TRAINING))
    size = max(min(size, MAX_POINTS - len(training)), 2)
    return training.added(*_drawn(data.recipe, size, stream), Use.TEST)
