"""The sliders that a slide can offer to the class."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from marginlab.solver.scene.choices import with_kernel
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line


@dataclass(frozen=True)
class SceneSlider:
    """A number that a slide lets the class change. It takes only round values."""

    label: str
    stops: tuple[float, ...]
    read: Callable[[Scene], float]
    write: Callable[[Scene, float], Scene]

    def nearest(self, scene: Scene) -> int:
        """The index of the stop that is nearest to the scene's value."""
        return int(np.abs(np.subtract(self.stops, min(self.read(scene), self.stops[-1]))).argmin())


def _decades(low: int, high: int) -> tuple[float, ...]:
    """Round values from 10^low to 10^high."""
    leading = (1, 1.5, 2, 2.5, 3, 4, 5, 7)
    return (*(float(f"{a}e{power}") for power in range(low, high) for a in leading), 10.0**high)


def _scale(scene: Scene) -> float:
    """The larger of |w₁| and |w₂|, so that round values of it make round weights."""
    return float(np.abs(own_line.line_of(scene).weights).max())


def _rescaled(scene: Scene, scale: float) -> Scene:
    k = scale / (_scale(scene) or 1)
    return own_line.with_line(scene, own_line.scaled(own_line.line_of(scene), k))


_WIDE, _SHARES = _decades(-2, 2), tuple(n / 20 for n in range(21))
_DEGREES, _WIDTHS = tuple(range(1, 9)), (0, *_decades(-2, 1))
SLIDERS = {
    "C": SceneSlider("C", _WIDE, lambda s: math.inf if s.model.hard else s.model.C, Scene.with_C),
    "gamma": SceneSlider(
        "γ", _WIDE, lambda s: s.model.kernel.gamma, lambda s, v: with_kernel(s, gamma=v)
    ),
    "degree": SceneSlider(
        "degree", _DEGREES, lambda s: s.model.kernel.degree, lambda s, v: with_kernel(s, degree=v)
    ),
    "rho": SceneSlider("ρ", _SHARES, lambda s: s.display.rho, lambda s, v: s.but(rho=v)),
    "epsilon": SceneSlider("ε", _WIDTHS, lambda s: s.model.epsilon, lambda s, v: s.but(epsilon=v)),
    "nu": SceneSlider("ν", _SHARES[1:], lambda s: s.model.nu, lambda s, v: s.but(nu=v)),
    "scale": SceneSlider("scale", _decades(-1, 1), _scale, _rescaled),
}
