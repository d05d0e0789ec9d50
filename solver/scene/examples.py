"""The built-in examples: generated data, such as moons or XOR, with SVM settings that suit them.
Each is a `Scene`, the document that the user edits. A `Recipe` says how its data are generated."""

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.problem import MAX_POINTS
from marginlab.solver.tasks import NOVELTY, REGRESSION, LearningTask

from .data import SIGN_NAMES, Data, Use
from .model import Model
from .recipes import Recipe
from .scene import Scene

_CLASS_NAMES = {"three": ("A", "B", "C")}  # where they are not −1 and +1
_MODELS = {
    **dict.fromkeys(("separable", "outlier", "line"), Model(hard=True)),
    "nu": Model(type="nu-svc", nu=0.33),
    "trend": Model(type="epsilon-svr", epsilon=0.4),
    "wave": Model(type="epsilon-svr", C=10, epsilon=0.4, kernel=Kernel("rbf", gamma=0.5)),
    "nu_wave": Model(type="nu-svr", C=10, nu=0.3, kernel=Kernel("rbf", gamma=0.5)),
    "plane": Model(type="epsilon-svr", epsilon=0.4),
    "clusters": Model(type="one-class", nu=0.2, kernel=Kernel("rbf", gamma=0.5)),
}


def four_points() -> Scene:
    """The lecture's example: w = (1, −1), b = −1."""
    X = np.array([[0.0, 0], [2, 2], [2, 0], [3, 0]])
    return Scene.of(X, np.array([-1.0, -1, 1, 1]), hard=True)


def task_of_shape(shape: str) -> LearningTask:
    """The task, such as regression, of the example whose name is `shape`."""
    return _MODELS.get(shape, Model()).task


def blank_scene(task: LearningTask) -> Scene:
    """A scene with no points, whose model suits points placed within the plot's initial axes."""
    shape = {REGRESSION: "trend", NOVELTY: "clusters"}.get(task, "")
    return Scene(Data.empty(task), _MODELS.get(shape, Model()))


def example_scene(recipe: Recipe, kernel: Kernel = LINEAR) -> Scene:
    """The example's scene. Only a classifier takes `kernel`; the others have their own."""
    X, labels = recipe.generate(recipe.size)
    model = _MODELS.get(recipe.shape, Model())
    if recipe.shape == "outlier":
        X[0] = (-0.5, -0.1)  # a positive point that all but closes the gap
    if recipe.shape == "trend":
        labels[X[:, 0].argmax()] -= 5
    classes = _CLASS_NAMES.get(recipe.shape, SIGN_NAMES)
    empty = Data.of(X[:0], labels[:0], model.task, classes=classes, recipe=recipe)
    scene = Scene(empty.with_points(X, labels), model)
    scene = scene.with_overlay("least_squares", recipe.shape == "trend")
    return scene.but(kernel=kernel) if model.task.has_classes else scene


def has_generator(data: Data) -> bool:
    """Whether the example that these points came from can make more of their kind."""
    recipe = data.recipe
    if recipe is None or data.scaling or data.task is not task_of_shape(recipe.shape):
        return False
    d, classes = recipe.generate(2)[0].shape[1], _CLASS_NAMES.get(recipe.shape, SIGN_NAMES)
    return (len(data.features), len(data.classes)) == (d, len(classes))


def with_fresh_test_points(data: Data, size: int, stream: int = 1) -> Data:
    """The training rows, with `size` newly generated points of the same example as a test set."""
    if not (data.recipe and has_generator(data)):
        raise InputError("Only an example can make fresh points.")
    training = data.subset(data.rows_for(Use.TRAINING))
    size = max(min(size, MAX_POINTS - len(training)), 2)
    return training.with_points(*data.recipe.generate(size, stream), Use.TEST)
