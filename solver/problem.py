"""A support vector machine problem, checked once and then immutable.

Soft margin: minimise ½‖w‖² + CΣξₙ subject to yₙ(w·Φ(xₙ) + b) ≥ 1 − ξₙ and ξₙ ≥ 0.
Hard margin: the same with every ξₙ = 0.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .basics.arrays import Floats, any_of, largest
from .basics.errors import InputError
from .kernels import LINEAR, Kernel

MAX_POINTS = 200_000
MAX_KERNEL_POINTS = 10_000
MAX_COORDINATE = 1e12
C_RANGE = (1e-100, 1e100)


@dataclass(frozen=True, eq=False, init=False)
class Problem:
    """Points X (n, 2), labels y = ±1, and C, which is None (or inf) for the hard margin."""

    X: Floats
    y: Floats
    C: float | None
    kernel: Kernel

    def __init__(
        self, X: ArrayLike, y: ArrayLike, C: float | None = None, kernel: Kernel | None = None
    ) -> None:
        points, labels = checked_points(X, y)
        kernel = kernel or LINEAR
        if not kernel.linear and len(labels) > MAX_KERNEL_POINTS:
            raise InputError(
                f"A kernel can take up to {MAX_KERNEL_POINTS:,} points; there are {len(labels):,}. "
                "Use the linear kernel, or fewer points."
            )
        object.__setattr__(self, "X", points)
        object.__setattr__(self, "y", labels)
        object.__setattr__(self, "C", None if C is None or math.inf == C else checked_C(C))
        object.__setattr__(self, "kernel", kernel)

    @property
    def bound(self) -> float:
        """The upper bound on α: C, or infinity for the hard margin."""
        return math.inf if self.C is None else self.C


def checked_C(C: float) -> float:
    """A soft margin's C."""
    try:
        value = float(C)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"C must be a number, not “{C}”.") from None
    if not value > 0:
        raise InputError(f"C must be greater than 0, not {value:g}.")
    if not C_RANGE[0] <= value <= C_RANGE[1]:
        raise InputError(f"C must be between {C_RANGE[0]:g} and {C_RANGE[1]:g}, not {value:g}.")
    return value


def checked_points(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Read-only copies of the points and labels."""
    try:
        # Stored by column: with two columns, every pass over the points is several times faster.
        points = np.array(X, dtype=np.float64, order="F")
        labels = np.array(y, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Points and labels must be numbers: {error}.") from None
    if points.shape == (0,):
        points = points.reshape(0, 2)
    if points.ndim != 2 or points.shape[1] != 2:
        raise InputError(f"X must have the shape (n, 2), not {points.shape}.")
    if labels.shape != (len(points),):
        raise InputError(f"y must have one label for each of the {len(points)} points.")
    if len(points) > MAX_POINTS:
        raise InputError(f"The limit is {MAX_POINTS:,} points; there are {len(points):,}.")
    if len(points) and not largest(np.abs(points.T)) <= MAX_COORDINATE:
        row, column = np.argwhere(~(np.abs(points) <= MAX_COORDINATE))[0]
        raise InputError(
            f"Point {row + 1} has the coordinate {points[row, column]:g}; "
            f"coordinates must be finite numbers up to {MAX_COORDINATE:g} in size."
        )
    if any_of(wrong := np.abs(labels) != 1):
        row = wrong.argmax()
        raise InputError(f"Point {row + 1} has the label {labels[row]:g}; labels must be ±1.")
    points.flags.writeable = labels.flags.writeable = False
    return points, labels
