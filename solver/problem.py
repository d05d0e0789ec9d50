"""A support vector machine problem, checked once and then immutable.

Its `type` is one of the kinds in `kinds/`, whose files state each problem.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .basics.arrays import Floats, Mask, Rows
from .basics.errors import InputError
from .kernels import LINEAR, Kernel
from .kinds import KINDS
from .kinds.kind import Kind, ProblemInputs
from .tasks import CLASSIFICATION, LearningTask

MAX_POINTS = 200_000
MAX_KERNEL_POINTS = 50_000
MAX_FEATURES = 5_000
MAX_CELLS = 20_000_000
MAX_COORDINATE = 1e12
C_RANGE = (1e-100, 1e100)
WEIGHT_RANGE = (1e-12, 1e12)
MIN_NU = 1e-12
LOSSES = ("hinge", "squared")


@dataclass(frozen=True, eq=False, init=False)
class Problem(ProblemInputs):
    """Points X of shape (n, d), and y: labels ±1, real targets, or None for the one-class SVM.

    C is None (or inf) for the hard margin. Point n is charged Cₙ = C·weights[n] for its slack ξₙ,
    or with the squared loss for ξₙ². Without a bias, b = 0. A kind ignores a C, ε or ν that it
    does not have.

    Problems with the same numbers are equal, so one can be the key of a dictionary.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        C: float | None = None,
        kernel: Kernel | None = None,
        *,
        loss: str = "hinge",
        bias: bool = True,
        weights: ArrayLike | None = None,
        type: str = "c-svc",
        epsilon: float = 0.1,
        nu: float = 0.5,
    ) -> None:
        kind = checked_kind(type)
        points, labels = checked_points(X, y, kind.task)
        kernel = kernel or LINEAR
        if not kernel.is_linear:
            kernel.family.check_feature_count(points.shape[1])
            if len(labels) > MAX_KERNEL_POINTS:
                raise InputError(
                    f"A kernel can take up to {MAX_KERNEL_POINTS:,} points; there are "
                    f"{len(labels):,}. Use the linear kernel, or fewer points."
                )
        if loss not in LOSSES:
            raise InputError(f"The loss must be hinge or squared, not “{loss}”.")
        if bias not in (True, False):
            raise InputError(f"bias must be True or False, not “{bias}”.")
        vars(self).update(
            X=points,
            y=labels,
            C=_checked_C_for_kind(kind, C),
            kernel=kernel,
            loss=loss,
            bias=bool(bias),
            weights=None if weights is None else checked_weights(weights, len(labels)),
            type=type,
            epsilon=checked_epsilon(epsilon) if "epsilon" in kind.parameters else 0.1,
            nu=checked_nu(nu) if "nu" in kind.parameters else 0.5,
        )
        if loss != "hinge" and "loss" not in kind.parameters:
            raise InputError(f"{kind.title} has no squared loss.")
        if not bias and "bias" not in kind.parameters:
            raise InputError(f"{kind.title} needs its bias b.")

    def replace(self, **changes: Any) -> "Problem":
        """This problem with some of its arguments changed."""
        return replace(self, **changes)

    def subset(self, rows: Rows | Mask | list[int] | slice) -> "Problem":
        """This problem on some of its points, each with its own weight."""
        weights = None if self.weights is None else self.weights[rows]
        return self.replace(X=self.X[rows], y=self.y[rows], weights=weights)

    @property
    def kind(self) -> Kind:
        return KINDS[self.type]

    @property
    def largest_nu(self) -> float:
        """The largest ν for which this kind of SVM is feasible on these points."""
        return self.kind.largest_nu(self)

    @property
    def d(self) -> int:
        """The number of features."""
        return int(self.X.shape[1])

    @property
    def is_regression(self) -> bool:
        """Whether y holds real targets."""
        return self.kind.task.has_targets

    @property
    def is_standard_c_svc(self) -> bool:
        """Whether this is the lectures' problem: a bias, and one C on the sum of the slacks."""
        one_C = self.C is None or (self.weights is None and not self.squared_loss)
        return self.type == "c-svc" and self.bias and one_C

    @cached_property
    def costs(self) -> Floats:
        """Cₙ for each point: infinite for the hard margin."""
        costs = np.full(len(self.y), math.inf if self.C is None else self.C)
        return costs if self.weights is None else costs * self.weights

    @property
    def upper_bounds(self) -> Floats:
        """The upper bound on each αₙ: Cₙ, or infinity for the squared loss."""
        return np.full(len(self.y), math.inf) if self.squared_loss else self.costs

    @property
    def max_upper_bound(self) -> float:
        """The largest of `upper_bounds`, and without weights every one of them."""
        return float(self.upper_bounds.max(initial=0))

    @property
    def _settings(self) -> tuple[object, ...]:
        variant = self.loss, self.bias, self.weights is None
        return self.X.shape, self.type, self.C, self.epsilon, self.nu, self.kernel, variant

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Problem) or self._settings != other._settings:
            return False
        pairs = (self.y, other.y), (self.X, other.X), (self.weights, other.weights)
        return all(ours is theirs or not np.any(ours != theirs) for ours, theirs in pairs)

    def __hash__(self) -> int:
        return hash((self._settings, *(self.y @ self.X[:, :2]).tolist()))


def checked_weights(weights: ArrayLike, n: int) -> Floats | None:
    """A read-only copy of the points' weights, or None where all are 1. Raises InputError."""
    try:
        values = np.array(weights, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Weights must be numbers: {error}.") from None
    if values.shape != (n,):
        raise InputError(f"There must be one weight for each of the {n} points.")
    low, high = WEIGHT_RANGE
    if (wrong := ~((low <= values) & (values <= high))).any():
        row = wrong.argmax()
        raise InputError(
            f"Point {row + 1} has the weight {values[row]:g}; "
            f"weights must be positive, from {low:g} to {high:g}."
        )
    values.flags.writeable = False
    return values if (values != 1).any() else None


def checked_kind(type: str) -> Kind:
    if type not in KINDS:
        raise InputError(f"The type must be one of {', '.join(KINDS)}, not “{type}”.")
    return KINDS[type]


def _checked_C_for_kind(kind: Kind, C: float | None) -> float | None:
    if "C" not in kind.parameters:
        return 1.0
    if C is not None and math.inf != C:
        return checked_C(C)
    if "hard" not in kind.parameters:
        raise InputError(f"{kind.title} has no hard margin. Give it a value of C.")
    return None


def _checked_number(value: float, name: str) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be a number, not “{value}”.") from None


def checked_epsilon(epsilon: float) -> float:
    """ε, the half-width of a regression's tube, as a float. Raises InputError if out of range."""
    if not 0 <= (value := _checked_number(epsilon, "ε")) <= MAX_COORDINATE:
        raise InputError(f"ε must be between 0 and {MAX_COORDINATE:g}, not {value:g}.")
    return value


def checked_nu(nu: float) -> float:
    if not 0 < (value := _checked_number(nu, "ν")) <= 1:
        raise InputError(f"ν is a fraction: it must be above 0 and at most 1, not {value:g}.")
    if value < MIN_NU:
        raise InputError(f"ν must be at least {MIN_NU:g}, not {value:g}.")
    return value


def checked_C(C: float) -> float:
    """A soft margin's C as a float. Raises InputError if it is out of range."""
    value = _checked_number(C, "C")
    if not value > 0:
        raise InputError(f"C must be greater than 0, not {value:g}.")
    if not C_RANGE[0] <= value <= C_RANGE[1]:
        raise InputError(f"C must be between {C_RANGE[0]:g} and {C_RANGE[1]:g}, not {value:g}.")
    return value


def checked_points(
    X: ArrayLike, y: ArrayLike | None, task: LearningTask = CLASSIFICATION
) -> tuple[Floats, Floats]:
    """Read-only copies of the points and their labels. For novelty detection, every label is 1."""
    try:
        # Stored by column: with two columns, every pass over the points is several times faster.
        points = np.array(X, dtype=np.float64, order="F")
        labels = np.array(y, dtype=np.float64) if task.has_labels else np.ones(points.shape[:1])
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Points and labels must be numbers: {error}.") from None
    if points.shape == (0,):
        points = points.reshape(0, 2)
    if points.ndim != 2 or not points.shape[1]:
        raise InputError(f"X must have the shape (n, d), not {points.shape}.")
    if labels.shape != (len(points),):
        raise InputError(f"y must have one label for each of the {len(points)} points.")
    if len(points) > MAX_POINTS:
        raise InputError(f"The limit is {MAX_POINTS:,} points; there are {len(points):,}.")
    if points.shape[1] > MAX_FEATURES:
        raise InputError(f"The limit is {MAX_FEATURES:,} features; there are {points.shape[1]:,}.")
    if points.size > MAX_CELLS:
        raise InputError(
            f"The limit is {MAX_CELLS:,} cells (points times features); there are {points.size:,}."
        )
    if len(points) and not np.abs(points).max() <= MAX_COORDINATE:
        row, column = np.argwhere(~(np.abs(points) <= MAX_COORDINATE))[0]
        raise InputError(
            f"Point {row + 1} has the coordinate {points[row, column]:g}; "
            f"coordinates must be finite numbers up to {MAX_COORDINATE:g} in size."
        )
    if task.has_targets:
        if (wrong := ~(np.abs(labels) <= MAX_COORDINATE)).any():
            row = wrong.argmax()
            raise InputError(
                f"Point {row + 1} has the target {labels[row]:g}; "
                f"targets must be finite numbers up to {MAX_COORDINATE:g} in size."
            )
    elif (wrong := np.abs(labels) != 1).any():
        row = wrong.argmax()
        raise InputError(f"Point {row + 1} has the label {labels[row]:g}; labels must be ±1.")
    points.flags.writeable = labels.flags.writeable = False
    return points, labels
