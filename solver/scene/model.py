"""`Model`, the SVM's settings: its type, kernel, hyperparameters and optimiser."""

import math
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Self

from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.kinds import KINDS
from marginlab.solver.kinds.kind import Kind
from marginlab.solver.methods import check_method
from marginlab.solver.problem import LOSSES, checked_C, checked_epsilon, checked_nu
from marginlab.solver.tasks import LearningTask

from .class_pair import ClassPair
from .data import Data, Use

MULTICLASS_SCHEMES = {"ovo": "one against one", "ovr": "one against the rest"}
MAX_CLASSES = 50
_MIN_WEIGHT, _MAX_WEIGHT = 1e-12, 1e12
VARIANTS = {
    "hard": "{kind} has no hard margin.",
    "bias": "{kind} has no form without b.",
    "loss": "{kind} has no squared loss.",
    "class_weights": "{kind} has no class weights.",
    "balanced": "{kind} has no class weights.",
}
"""The options that only some kinds of SVM have, each with the message for a kind that lacks it."""


@dataclass(frozen=True)
class Model:
    """An SVM's hyperparameters, like an unfitted estimator in scikit-learn."""

    hard: bool = False
    C: float = 1.0
    """The soft margin's C; it is remembered while the margin is hard."""
    formulation: str = "dual"
    method: str | None = None
    """The optimiser, such as "smo". None lets the solver choose."""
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
        for name, known in (("loss", LOSSES), ("multiclass", MULTICLASS_SCHEMES), ("type", KINDS)):
            if (value := getattr(self, name)) not in known:
                raise InputError(f"“{name}” must be one of {', '.join(known)}, not “{value}”.")
        if not all(_MIN_WEIGHT <= weight <= _MAX_WEIGHT for weight in self.class_weights):
            raise InputError("A class's weight must be between 1e-12 and 1e12.")
        checked_epsilon(self.epsilon)
        checked_nu(self.nu)
        for name in self.changed_variants:
            if not self.offers(name):
                raise InputError(VARIANTS[name].format(kind=self.kind.title))

    @property
    def changed_variants(self) -> list[str]:
        """The names of the variants that are not at their defaults."""
        return [name for name in VARIANTS if getattr(self, name) != getattr(Model, name)]

    @property
    def in_force(self) -> list[str]:
        """The variants that change the problem. A hard margin has no loss and no weights."""
        if self.hard:
            return ["hard"] if self.bias else ["hard", "bias"]
        unused = "class_weights" if self.balanced else None
        return [name for name in self.changed_variants if name != unused]

    @property
    def has_weight_per_class(self) -> bool:
        """Whether `class_weights` is indexed by class, and not by the sides +1 and −1."""
        return len(self.class_weights) > 2

    def offers(self, name: str) -> bool:
        """Whether this kind of SVM, or its kernel, has the setting of this name."""
        if name in ("class_weights", "balanced"):
            return "weights" in self.kind.parameters and self.task.has_classes
        return name in self.kind.parameters or name in self.kernel.family.parameters

    def setting(self, name: str) -> Any:
        """The value of the model's or kernel's field `name`. C is infinite for the hard margin."""
        if name == "C" and self.hard:
            return math.inf
        return getattr(self.kernel if hasattr(Kernel, name) else self, name)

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

    def with_updated_gamma(self, old: Data, new: Data) -> Self:
        """The model with γ = `scale` for the new data, if its RBF kernel had that for the old."""
        kernel = self.kernel
        if kernel.name != "rbf" or not math.isclose(kernel.gamma, self.scale_gamma(old)):
            return self
        return replace(self, kernel=replace(kernel, gamma=self.scale_gamma(new)))

    def with_type(self, name: str) -> Self:
        """The model changed to the kind of SVM `name`. The `VARIANTS` that this kind lacks return
        to their defaults. If the task changes, all of them do."""
        plain = Model(type=name)
        lost = (n for n in VARIANTS if plain.task is not self.task or not plain.offers(n))
        return replace(self, type=name, **{n: getattr(plain, n) for n in lost})

    def with_C(self, C: float) -> Self:
        """A soft margin with this C, or the hard margin for infinity."""
        return replace(self, hard=True) if math.inf == C else replace(self, hard=False, C=C)
