"""Changes one SVM setting, such as the kernel or a class weight, with any others that must follow.
Each `with_…` takes a `Scene` (the data, model and display), and returns a new one. The other
functions give the class weights and the limit on ν. A class's *code* is its index."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import LINEAR, Kernel

from .data import Use
from .scene import Scene
from .subproblem import Subproblem


def with_kernel(scene: Scene, **parameters: Any) -> Scene:
    """With other values for the kernel's parameters, such as `gamma`."""
    return scene.but(kernel=replace(scene.model.kernel, **parameters))


def with_setting(scene: Scene, value: Any, name: str) -> Scene:
    """With another value for one of the model's fields, or of its kernel's."""
    if hasattr(Kernel, name):
        return with_kernel(scene, **{name: value})
    if name in ("loss", "balanced"):  # they are about slack, which a hard margin does not have
        return scene.but(hard=False, **{name: value})
    if value == "smo":  # it takes only the dual
        return scene.but(formulation="dual", method=value)
    if value == "primal" and scene.model.method == "smo":
        return scene.but(formulation=value, method=None)
    return scene.with_C(value) if name == "C" else scene.but(**{name: value})


def with_scale_gamma(scene: Scene) -> Scene:
    """With γ = 1/(d · the variance of X), which scikit-learn calls “scale”."""
    return with_kernel(scene, gamma=scene.model.scale_gamma(scene.data))


def with_model_of(scene: Scene, other: Scene) -> Scene:
    """With the other scene's kind of SVM, kernel and parameters, as far as they suit these data."""
    model = replace(other.model, class_pair=scene.model.class_pair, kernel=LINEAR)
    if model.has_weight_per_class and other.data.classes != scene.data.classes:
        model = replace(model, class_weights=scene.model.class_weights)
    if model.task is not scene.data.task:
        model = model.with_type(scene.model.type)
        if not model.task.has_labels:  # a hyperplane cannot enclose the points
            return with_scale_gamma(scene.but(model=model, kernel=Kernel("rbf")))
    try:
        return scene.but(model=model, kernel=other.model.kernel)
    except InputError:  # Φ uses a feature that is not there
        return scene.but(model=model)


def with_kernel_family(scene: Scene, name: str) -> Scene:
    """With the kernel of this name, keeping the parameters that suit it and the points. Unless the
    user has set γ, it becomes `scale` for RBF, and otherwise 1."""
    old = scene.model.kernel
    try:
        chosen = with_kernel(scene, name=name)
    except InputError:
        phi = "x1; x1^2" if len(scene.data.features) == 1 else Kernel.phi
        chosen = scene.but(kernel=Kernel(name, gamma=old.gamma, phi=phi))
    if name == old.name or old.gamma not in (Kernel.gamma, scene.model.scale_gamma(scene.data)):
        return chosen
    return with_scale_gamma(chosen) if name == "rbf" else with_kernel(chosen, gamma=Kernel.gamma)


def with_phi_coordinate(scene: Scene, text: str, place: int) -> Scene:
    """With another formula for one coordinate of Φ. An empty text removes it,
    and "F1; F2" puts several in its place."""
    coordinates = list(scene.model.kernel.phi_formulas)
    coordinates[place : place + 1] = [part for part in text.split(";") if part.strip()]
    if not coordinates:
        raise InputError("Φ needs a coordinate, such as x1^2.")
    return with_kernel(scene, phi=coordinates)


def largest_nu(scene: Scene) -> float:
    """The largest ν that is feasible for every pair of classes that the scene trains on."""
    model = replace(scene.model, kernel=LINEAR)  # the limit is that of any kernel
    problems = (Subproblem(scene.data, model, pair).problem() for pair in scene.class_pairs)
    limits = (problem.largest_nu for problem in problems)
    return min(filter(None, limits), default=1.0)  # it is 0 for a pair that lacks a class


def with_side_weight(scene: Scene, side: int, weight: float) -> Scene:
    """With this weight for class +1 (side 0) or −1 (side 1). The other keeps its weight."""
    weights = list(side_weights(scene))
    weights[side] = weight
    return scene.but(hard=False, class_weights=tuple(weights), balanced=False)


def with_weights_by_class(scene: Scene, given: Mapping[int, float]) -> Scene:
    """With these weights, by class code. The other classes keep theirs."""
    weights = [given.get(code, weight) for code, weight in enumerate(weights_by_class(scene))]
    if len(weights) == 2:
        weights = [weights[scene.class_pair.positive], weights[1 - scene.class_pair.positive]]
    even = set(weights) == {1}
    return scene.but(class_weights=(1.0, 1.0) if even else tuple(weights), balanced=False)


def weights_by_class(scene: Scene) -> list[float]:
    """The weight in force for each of the data's classes, which balancing may have chosen."""
    data, model = scene.data, scene.model
    codes = range(len(data.classes))
    if model.has_weight_per_class and not model.balanced:
        return list(model.class_weights)
    if len(scene.class_pairs) == 1:
        positive, negative = side_weights(scene)
        return [positive if code == scene.class_pair.positive else negative for code in codes]
    counts = np.bincount(data.labels[data.rows_for(Use.TRAINING)], minlength=len(codes))
    each = counts.sum() / max(np.count_nonzero(counts), 1)
    return [float(each / count) if model.balanced and count else 1.0 for count in counts]


def side_weights(scene: Scene) -> tuple[float, ...]:
    """The weights of the classes +1 and −1 in the problem that is shown."""
    if not scene.model.balanced and not scene.model.has_weight_per_class:
        return scene.model.class_weights
    if (weights := scene.subproblem.weights) is None:
        return 1.0, 1.0
    positive, negative = (weights[scene.training.y == sign].max(initial=0) for sign in (1, -1))
    return float(positive) or 1.0, float(negative) or 1.0
