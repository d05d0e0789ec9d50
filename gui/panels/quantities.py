"""Declares the hyperparameters that have a slider (C, γ, ν, ε and others): each one's meaning, its
range, and how it is read from and written to a `Scene` (the data and the model's settings)."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from marginlab.solver import InputError
from marginlab.solver.basics import conversions
from marginlab.solver.learning.param_grid import SCALE
from marginlab.solver.scene import model_edits as edits
from marginlab.solver.scene.scene import Scene

Range = tuple[float, float]
Limits = Range | Callable[[Scene], Range]


@dataclass(frozen=True, eq=False)
class SliderQuantity:
    """One way to give a hyperparameter, such as C or λ: how to read it from a scene and set it."""

    symbol: str
    meaning: str
    read: Callable[[Scene], float]
    write: Callable[[Scene, float], Scene]
    limits: Limits
    """The slider's least and greatest value, or a function of the scene that gives them."""
    step: float | None = None
    """The change for each tick of the slider. None makes the slider logarithmic."""
    applies: Callable[[Scene], bool] = lambda scene: True
    keywords: Mapping[str, Callable[[Scene], Scene]] = field(default_factory=dict)
    """The words that can be typed in place of a number, each with its edit."""


def _setting(
    name: str, symbol: str, meaning: str, limits: Limits, step: float | None = None
) -> SliderQuantity:
    """A quantity that is stored just as it is shown, in the model's setting of this name."""
    write = partial(edits.with_setting, name=name)
    return SliderQuantity(symbol, meaning, lambda s: s.model.setting(name), write, limits, step)


def _with_C(scene: Scene, C: float) -> Scene:
    if C == 0:
        raise InputError(conversions.ZERO_C_MESSAGE)
    return scene.with_C(C)


def _lambda(scene: Scene) -> float:
    n = len(scene.training.y)
    return 0 if scene.model.hard else conversions.lambda_from_C(scene.model.C, n) if n else math.nan


def _with_lambda(scene: Scene, value: float) -> Scene:
    n = len(scene.training.y)
    return scene.with_C(conversions.C_from_lambda(value, n) if value else math.inf)


def _target_range(scene: Scene) -> float:
    """The range of the targets, rounded up to a power of ten. C and ε scale with it."""
    targets = scene.training.y
    spread = float(targets.max() - targets.min()) if len(targets) else 0
    return 10.0 ** math.ceil(math.log10(spread)) if spread > 0 else 10.0


def _side_weight(side: int, sign: str) -> SliderQuantity:
    return SliderQuantity(
        f"{sign} ×",
        f"What C is multiplied by for the points of class {sign}",
        lambda scene: edits.side_weights(scene)[side],
        lambda scene, value: edits.with_side_weight(scene, side, value),
        (0.01, 100),
    )


def class_weight(code: Callable[[], int]) -> SliderQuantity:
    """The slider's quantity for the weight of the class whose index `code()` returns."""
    return SliderQuantity(
        "Class weight",
        "What C is multiplied by for the points of this class",
        lambda scene: dict(enumerate(edits.weights_by_class(scene))).get(code(), math.nan),
        lambda scene, value: edits.with_weights_by_class(scene.but(hard=False), {code(): value}),
        (0.01, 100),
    )


SIDE_WEIGHTS = (_side_weight(0, "+1"), _side_weight(1, "−1"))
C = SliderQuantity(
    "C",
    "The penalty on slack. A small C widens the margin, and inf is the hard margin",
    lambda scene: scene.model.setting("C"),
    _with_C,
    (1e-3, 1e4),
    applies=lambda scene: scene.data.task.has_classes,
)
LAMBDA = SliderQuantity(
    "λ",
    "As in λ‖w‖² + the mean slack of n points: C = 1/(2λn)",
    _lambda,
    _with_lambda,
    (1e-5, 100),
    applies=C.applies,
)
REGRESSION_C = SliderQuantity(
    "C",
    "The penalty on errors beyond ε. A small C makes f flatter",
    C.read,
    lambda scene, value: scene.but(C=value),
    lambda scene: (min(1e-3, _target_range(scene) / 1e4), max(1e4, _target_range(scene) * 1e3)),
    applies=lambda scene: scene.data.task.has_targets,
)
EPSILON = _setting(
    "epsilon",
    "ε",
    "The half-width of the tube. An error of up to ε has no penalty",
    lambda scene: (_target_range(scene) / 1000, _target_range(scene)),
)
NU = _setting(
    "nu",
    "ν",
    "An upper bound on the fraction of margin errors, and a lower one on that of support vectors",
    lambda scene: (min(0.01, largest := edits.largest_nu(scene)), largest),
    step=0.01,
)
GAMMA = replace(
    _setting("gamma", "γ", "A larger γ makes the boundary bend more sharply", (1e-3, 1e3)),
    keywords={SCALE: edits.with_scale_gamma},
)
SIGMA = SliderQuantity(
    "σ",
    "The width of exp(−‖x − z‖²/(2σ²)): γ = 1/(2σ²)",
    lambda scene: conversions.sigma_from_gamma(scene.model.kernel.gamma),
    lambda scene, value: edits.with_kernel(scene, gamma=conversions.gamma_from_sigma(value)),
    (0.01, 100),
    applies=lambda scene: scene.model.kernel.name == "rbf",
    keywords=GAMMA.keywords,
)
DEGREE = _setting("degree", "Degree", "The power in (γ x·z + coef0)^degree", (1, 10), 1)
COEF0 = replace(
    _setting("coef0", "coef0", "The constant in (γ x·z + coef0)^degree", (0, 10), 0.1),
    applies=lambda scene: scene.model.kernel.name != "sigmoid",
)
SIGMOID_COEF0 = replace(
    _setting("coef0", "coef0", "The constant in tanh(γ x·z + coef0)", (-5, 5), 0.1),
    applies=lambda scene: scene.model.kernel.name == "sigmoid",
)
BY_SETTING = {
    "C": (C, LAMBDA, REGRESSION_C),
    "epsilon": (EPSILON,),
    "nu": (NU,),
    "degree": (DEGREE,),
    "gamma": (GAMMA, SIGMA),
    "coef0": (COEF0, SIGMOID_COEF0),
}
"""For each of the model's numbers, the ways to give it. The first that applies is the usual one."""
