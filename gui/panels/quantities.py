"""The numbers that can be set in the side panel: what each means, and its slider's range."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from marginlab.solver import InputError
from marginlab.solver.basics.numbers import typable
from marginlab.solver.exact import conventions
from marginlab.solver.learning.grid import SCALE
from marginlab.solver.scene.choices import class_weights, with_class_weight, with_kernel
from marginlab.solver.scene.scene import Scene
from marginlab.solver.text.remedies import with_scale

TICKS = 20
"""Of a logarithmic slider, for each factor of 10."""


@dataclass(frozen=True, eq=False)
class Quantity:
    symbol: str
    meaning: str
    read: Callable[[Scene], float]
    write: Callable[[Scene, float], Scene]
    low: float
    high: float
    step: float | None = None
    """None makes the slider logarithmic."""
    words: Mapping[str, Callable[[Scene], Scene]] = field(default_factory=dict)
    """What can be typed in place of a number."""

    def tick(self, value: float) -> int:
        value = min(max(value, self.low), self.high)
        return round(value / self.step if self.step else TICKS * math.log10(value))

    def value(self, tick: int) -> float:
        return typable(tick * self.step if self.step else 10 ** (tick / TICKS))


def _with_C(scene: Scene, C: float) -> Scene:
    if C == 0:
        raise InputError(conventions.AT_C_ZERO)
    return scene.with_C(C)


def _lambda(scene: Scene) -> float:
    n = len(scene.training.y)
    return 0 if scene.model.hard else conventions.lambda_from_C(scene.model.C, n) if n else math.nan


def _with_lambda(scene: Scene, value: float) -> Scene:
    n = len(scene.training.y)
    return scene.with_C(conventions.C_from_lambda(value, n) if value else math.inf)


def _of_kernel(name: str, symbol: str, meaning: str, *slider: float) -> Quantity:
    low, high, *step = slider
    return Quantity(
        symbol,
        meaning,
        lambda scene: getattr(scene.model.kernel, name),
        lambda scene, value: with_kernel(scene, **{name: value}),
        low,
        high,
        step[0] if step else None,
    )


def _weight(side: int, sign: str) -> Quantity:
    return Quantity(
        f"{sign} ×",
        f"What C is multiplied by for the points of class {sign}",
        lambda scene: class_weights(scene)[side],
        lambda scene, value: with_class_weight(scene, side, value),
        0.01,
        100,
    )


C = Quantity(
    "C",
    "The price of slack: a small C widens the margin, and inf is the hard margin",
    lambda scene: math.inf if scene.model.hard else scene.model.C,
    _with_C,
    1e-3,
    1e4,
)
LAMBDA = Quantity(
    "λ", "As in λ‖w‖² + the mean slack of n points: C = 1/(2λn)", _lambda, _with_lambda, 1e-5, 100
)
GAMMA = replace(
    _of_kernel("gamma", "γ", "A larger γ makes the boundary bend more sharply", 1e-3, 1e3),
    words={SCALE: with_scale},
)
SIGMA = Quantity(
    "σ",
    "The width of exp(−‖x − z‖²/(2σ²)): γ = 1/(2σ²)",
    lambda scene: conventions.sigma_from_gamma(scene.model.kernel.gamma),
    lambda scene, value: with_kernel(scene, gamma=conventions.gamma_from_sigma(value)),
    0.01,
    100,
    words=GAMMA.words,
)
DEGREE = _of_kernel("degree", "Degree", "The power in (γ x·z + coef0)^degree", 1, 10, 1)
COEF0 = _of_kernel("coef0", "coef0", "The constant in (γ x·z + coef0)^degree", 0, 10, 0.1)
SHIFT = _of_kernel("coef0", "coef0", "The constant in tanh(γ x·z + coef0)", -5, 5, 0.1)
WEIGHTS = (_weight(0, "+1"), _weight(1, "−1"))
