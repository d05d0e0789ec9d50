"""Settings that bring others with them, so that choosing one always takes effect."""

from dataclasses import replace
from typing import Any

from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import Kernel

from .scene import Scene


def with_kernel(scene: Scene, **parameters: Any) -> Scene:
    return scene.but(kernel=replace(scene.model.kernel, **parameters))


def with_family(scene: Scene, name: str) -> Scene:
    """The parameters stay, unless they do not suit this kind of kernel or these points."""
    try:
        return with_kernel(scene, name=name)
    except InputError:
        phi = "x1; x1^2" if len(scene.data.features) == 1 else Kernel.phi
        return scene.but(kernel=Kernel(name, gamma=scene.model.kernel.gamma, phi=phi))


def with_coordinate(scene: Scene, place: int, text: str) -> Scene:
    """One of Φ's. An empty text removes it, and "F1; F2" puts several in its place."""
    coordinates = list(scene.model.kernel.coordinates)
    coordinates[place : place + 1] = [part for part in text.split(";") if part.strip()]
    if not coordinates:
        raise InputError("Φ needs a coordinate, such as x1^2.")
    return with_kernel(scene, phi=coordinates)


def with_slack(scene: Scene, **settings: Any) -> Scene:
    """A loss or a weight prices slack, which only a soft margin has."""
    return scene.but(hard=False, **settings)


def with_class_weight(scene: Scene, side: int, weight: float) -> Scene:
    """Side 0 is class +1. The other class keeps the weight that it has now."""
    weights = list(class_weights(scene))
    weights[side] = weight
    return with_slack(scene, class_weights=tuple(weights), balanced=False)


def class_weights(scene: Scene) -> tuple[float, float]:
    """Those in force in the problem that is shown, which balancing may have chosen."""
    if not scene.model.balanced:
        return scene.model.class_weights
    problem = scene.but(hard=False).problem()
    if problem.weights is None:
        return 1.0, 1.0
    positive, negative = (problem.weights[problem.y == sign].max(initial=0) for sign in (1, -1))
    return float(positive) or 1.0, float(negative) or 1.0
