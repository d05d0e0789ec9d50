"""The numbers that can be set in the side panel: what each means, and its slider's range."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from marginlab.solver import InputError
from marginlab.solver.basics import conventions
from marginlab.solver.basics.numbers import typable
from marginlab.solver.learning.grid import SCALE
from marginlab.solver.scene.choices import (
    class_weights,
    largest_nu,
    weights_by_class,
    with_class_weight,
    with_kernel,
    with_scale,
    with_slack,
    with_weights_by_class,
)
from marginlab.solver.scene.scene import Scene

TICKS = 20
"""Of a logarithmic slider, for each factor of 10."""


@dataclass(frozen=True, eq=False)
class SliderQuantity:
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
    limits: Callable[[Scene], tuple[float, float]] | None = None
    """The slider's ends, where they depend on the points."""

    def for_scene(self, scene: Scene) -> "SliderQuantity":
        """With the slider's ends that suit this scene."""
        low, high = self.limits(scene) if self.limits else (self.low, self.high)
        return replace(self, low=low, high=high)

    def tick(self, value: float) -> int:
        """The slider's position for a value."""
        value = min(max(value, self.low), self.high)
        return round(value / self.step if self.step else TICKS * math.log10(value))

    def value(self, tick: int) -> float:
        """The value at a position of the slider. The last position gives exactly `high`."""
        if tick >= self.tick(self.high):
            return self.high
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


def _spread(scene: Scene) -> float:
    """The range of the targets, rounded up to a power of ten. C and ε scale with it."""
    targets = scene.training.y
    spread = float(targets.max() - targets.min()) if len(targets) else 0
    return 10.0 ** math.ceil(math.log10(spread)) if spread > 0 else 10.0


def _of_kernel(name: str, symbol: str, meaning: str, *slider: float) -> SliderQuantity:
    low, high, *step = slider
    return SliderQuantity(
        symbol,
        meaning,
        lambda scene: getattr(scene.model.kernel, name),
        lambda scene, value: with_kernel(scene, **{name: value}),
        low,
        high,
        step[0] if step else None,
    )


def _weight(side: int, sign: str) -> SliderQuantity:
    return SliderQuantity(
        f"{sign} ×",
        f"What C is multiplied by for the points of class {sign}",
        lambda scene: class_weights(scene)[side],
        lambda scene, value: with_class_weight(scene, side, value),
        0.01,
        100,
    )


def weight_of_class(code: int) -> SliderQuantity:
    return SliderQuantity(
        "Class weight",
        "What C is multiplied by for the points of this class",
        lambda scene: dict(enumerate(weights_by_class(scene))).get(code, math.nan),
        lambda scene, value: with_weights_by_class(with_slack(scene), {code: value}),
        0.01,
        100,
    )


C = SliderQuantity(
    "C",
    "The penalty on slack. A small C widens the margin, and inf is the hard margin",
    lambda scene: math.inf if scene.model.hard else scene.model.C,
    _with_C,
    1e-3,
    1e4,
)
TUBE_C = replace(
    C,
    meaning="The penalty on errors beyond ε. A small C makes f flatter",
    write=lambda scene, value: scene.but(C=value),
    limits=lambda scene: (min(C.low, _spread(scene) / 1e4), max(C.high, _spread(scene) * 1e3)),
)
EPSILON = SliderQuantity(
    "ε",
    "The half-width of the tube. An error of up to ε has no penalty",
    lambda scene: scene.model.epsilon,
    lambda scene, value: scene.but(epsilon=value),
    0.001,
    10,
    limits=lambda scene: (_spread(scene) / 1000, _spread(scene)),
)
NU = SliderQuantity(
    "ν",
    "An upper bound on the fraction of margin errors, and a lower one on that of support vectors",
    lambda scene: scene.model.nu,
    lambda scene, value: scene.but(nu=value),
    0.01,
    1,
    0.01,
    limits=lambda scene: (min(0.01, largest := largest_nu(scene)), largest),
)
LAMBDA = SliderQuantity(
    "λ", "As in λ‖w‖² + the mean slack of n points: C = 1/(2λn)", _lambda, _with_lambda, 1e-5, 100
)
GAMMA = replace(
    _of_kernel("gamma", "γ", "A larger γ makes the boundary bend more sharply", 1e-3, 1e3),
    words={SCALE: with_scale},
)
SIGMA = SliderQuantity(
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
