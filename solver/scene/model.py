"""The kind of SVM, its parameters, and the formulation and method. It holds no data."""

import math
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

import numpy as np

from marginlab.solver.basics.arrays import Codes, Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.kinds import KINDS
from marginlab.solver.kinds.kind import Kind
from marginlab.solver.methods import check_method
from marginlab.solver.problem import LOSSES, Problem, checked_C, checked_epsilon, checked_nu
from marginlab.solver.tasks import LearningTask

from .class_pair import ClassPair
from .data import Data, Use

SCHEMES = {"ovo": "one against one", "ovr": "one against the rest"}
MAX_CLASSES = 50
_VARIANTS = {
    "hard": "hard margin",
    "loss": "squared loss",
    "bias": "form without b",
    "class_weights": "class weights",
    "balanced": "class weights",
}
"""The fields that vary a kind of SVM, and what a message calls each."""


@dataclass(frozen=True)
class Model:
    hard: bool = False
    C: float = 1.0
    """The soft margin's C; it is remembered while the margin is hard."""
    formulation: str = "dual"
    method: str | None = None
    """None leaves the choice to `methods`."""
    kernel: Kernel = LINEAR
    loss: str = "hinge"
    bias: bool = True
    class_weights: tuple[float, ...] = (1.0, 1.0)
    """What C is multiplied by: for class +1 and class −1, or for each of three classes or more."""
    balanced: bool = False
    """In place of `class_weights`, those that give both classes the same total."""
    multiclass: str = "ovo"
    class_pair: ClassPair | None = field(default=None, metadata={"key": "contrast"})
    """The only pair of classes to train on. None trains a classifier for all the classes."""
    type: str = "c-svc"
    """The kind of SVM. The parameters that it does not have are remembered, but not used."""
    epsilon: float = 0.1
    nu: float = 0.5

    def __post_init__(self) -> None:
        object.__setattr__(self, "C", checked_C(self.C))
        check_method(self.formulation, self.method)
        for name, known in (("loss", LOSSES), ("multiclass", SCHEMES), ("type", KINDS)):
            if (value := getattr(self, name)) not in known:
                raise InputError(f"“{name}” must be one of {', '.join(known)}, not “{value}”.")
        if not all(1e-12 <= weight <= 1e12 for weight in self.class_weights):
            raise InputError("A class's weight must be between 1e-12 and 1e12.")
        checked_epsilon(self.epsilon)
        checked_nu(self.nu)
        for name in self.variants:
            if not self.offers(name):
                raise InputError(f"{self.kind.title} has no {_VARIANTS[name]}.")

    @property
    def variants(self) -> list[str]:
        """The names of the variants that are in force: those not at their defaults."""
        return [name for name in _VARIANTS if getattr(self, name) != getattr(Model, name)]

    def offers(self, name: str) -> bool:
        """Whether this kind of SVM has the setting of this name."""
        if name in ("class_weights", "balanced"):
            return "weights" in self.kind.parameters and self.task.has_classes
        return name in self.kind.parameters

    @property
    def kind(self) -> Kind:
        return KINDS[self.type]

    @property
    def task(self) -> LearningTask:
        return self.kind.task

    def class_pairs(self, classes: int) -> list[ClassPair]:
        """The pair of classes of each binary subproblem, for data with this many classes."""
        if self.class_pair or classes == 2:
            return [self.class_pair or ClassPair()]
        if classes > MAX_CLASSES:
            raise InputError(
                f"A classifier can have up to {MAX_CLASSES} classes, but there are {classes:,}. "
                "Choose one class to be +1."
            )
        if self.multiclass == "ovr":
            return [ClassPair(code, None) for code in range(classes)]
        return [ClassPair(*pair) for pair in combinations(range(classes), 2)]

    def scale_gamma(self, data: Data) -> float:
        """scikit-learn's default γ: 1/(d · the variance of all the training values together)."""
        pair = self.class_pair
        X = data.training(pair).X if pair else data.X[data.rows_for(Use.TRAINING)]
        variance = float(X.var()) if len(X) else 0
        return 1 / (X.shape[1] * variance) if variance > 0 else 1.0

    def following_scale(self, old: Data, new: Data) -> Self:
        """An RBF kernel whose γ is `scale` for the old data gets `scale` for the new data."""
        kernel = self.kernel
        if kernel.name != "rbf" or not math.isclose(kernel.gamma, self.scale_gamma(old)):
            return self
        return replace(self, kernel=replace(kernel, gamma=self.scale_gamma(new)))

    def problem(
        self, X: Floats, y: Floats, class_total: float | None = None, labels: Codes | None = None
    ) -> Problem:
        """Balanced weights sum to `class_total` in each class; by default, to half the points.
        `labels` are the points' class codes, which a weight for each class needs."""
        positive, negative = self.class_weights if len(self.class_weights) == 2 else (1, 1)
        if self.balanced:
            counts = (max(int(np.count_nonzero(y == sign)), 1) for sign in (1, -1))
            positive, negative = ((class_total or len(y) / 2) / count for count in counts)
        even = self.hard or positive == negative == 1
        weights = None if even else np.where(y > 0, positive, negative)
        if labels is not None and len(self.class_weights) > 2 and not (self.hard or self.balanced):
            weights = np.take(self.class_weights, labels)
        C = None if self.hard else self.C
        return Problem(
            X,
            y,
            C,
            self.kernel,
            loss=self.loss,
            bias=self.bias,
            weights=weights,
            type=self.type,
            epsilon=self.epsilon,
            nu=self.nu,
        )

    def with_type(self, name: str) -> Self:
        """Another kind of SVM. Within one task, the variants that both kinds have are kept."""
        plain = Model(type=name)
        lost = (n for n in _VARIANTS if plain.task is not self.task or not plain.offers(n))
        return replace(self, type=name, **{n: getattr(plain, n) for n in lost})

    def with_C(self, C: float) -> Self:
        """A soft margin with this C, or the hard margin for infinity."""
        return replace(self, hard=True) if math.inf == C else replace(self, hard=False, C=C)

    def with_formulation(self, formulation: str) -> Self:
        """SMO cannot take the primal, so that choice returns to the default method."""
        stranded = formulation == "primal" and self.method == "smo"
        return replace(self, formulation=formulation, method=None if stranded else self.method)

    def with_method(self, method: str | None) -> Self:
        formulation = "dual" if method == "smo" else self.formulation
        return replace(self, formulation=formulation, method=method)
