"""The machine that is asked for, and the route to it. It knows nothing of any data."""

import math
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.methods import check_method
from marginlab.solver.problem import LOSSES, Problem, checked_C

from .data import ClassPair

SCHEMES = {"ovo": "one against one", "ovr": "one against the rest"}
MAX_CLASSES = 10


@dataclass(frozen=True)
class Model:
    hard: bool = False
    C: float = 1.0
    """The soft margin's C; it is remembered while the margin is hard."""
    formulation: str = "dual"
    method: str | None = None
    """None leaves the choice to `routes`."""
    kernel: Kernel = LINEAR
    loss: str = "hinge"
    bias: bool = True
    class_weights: tuple[float, float] = (1.0, 1.0)
    """What C is multiplied by for class +1 and for class −1."""
    balanced: bool = False
    """In place of `class_weights`, those that give both classes the same total."""
    multiclass: str = "ovo"
    class_pair: ClassPair | None = field(default=None, metadata={"key": "contrast"})
    """The one question to ask of the classes. None tells all of them apart."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "C", checked_C(self.C))
        check_method(self.formulation, self.method)
        for name, known in (("loss", LOSSES), ("multiclass", SCHEMES)):
            if (value := getattr(self, name)) not in known:
                raise InputError(f"“{name}” must be one of {', '.join(known)}, not “{value}”.")
        if not all(1e-12 <= weight <= 1e12 for weight in self.class_weights):
            raise InputError("A class's weight must be between 1e-12 and 1e12.")

    def class_pairs(self, classes: int) -> list[ClassPair]:
        """The two-class questions that tell this many classes apart."""
        if self.class_pair or classes == 2:
            return [self.class_pair or ClassPair()]
        if classes > MAX_CLASSES:
            raise InputError(
                f"Up to {MAX_CLASSES} classes can be told apart; there are {classes:,}. "
                "Choose one to be +1."
            )
        if self.multiclass == "ovr":
            return [ClassPair(code, None) for code in range(classes)]
        return [ClassPair(*pair) for pair in combinations(range(classes), 2)]

    def problem(self, X: Floats, y: Floats, class_total: float | None = None) -> Problem:
        """Balanced weights sum to `class_total` in each class; by default, to half the points."""
        positive, negative = self.class_weights
        if self.balanced:
            counts = (max(int(np.count_nonzero(y == sign)), 1) for sign in (1, -1))
            positive, negative = ((class_total or len(y) / 2) / count for count in counts)
        even = self.hard or positive == negative == 1
        weights = None if even else np.where(y > 0, positive, negative)
        C = None if self.hard else self.C
        return Problem(X, y, C, self.kernel, loss=self.loss, bias=self.bias, weights=weights)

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
