"""The two shapes that a problem takes on its way to an optimiser."""

from dataclasses import dataclass

import numpy as np

from .basics.arrays import Floats


@dataclass(frozen=True)
class WorkingSet:
    """The SVM on some of the points, while every other point's α is held where it is.

    For a whole problem, r = 1, pull = 0 and balance = 0, and this is the lecture's problem.
    """

    Z: Floats
    """The points, or their features, one in each row."""
    y: Floats
    C: float
    r: Floats
    """What yₙ(w·zₙ + b) must reach."""
    pull: Floats
    """Σαyz over the held points."""
    balance: float
    """Σαy over the held points."""
    start: "Iterate"
    alpha_size: float
    """The size that α is expected to have. With the next, it sets the optimiser's units."""
    excess_size: float
    """The size that mₙ − 1 is expected to have."""


@dataclass(frozen=True)
class Iterate:
    """An optimiser's answer so far, on a working set."""

    w: Floats
    b: float
    alpha: Floats


@dataclass(frozen=True)
class QP:
    """Minimise ½uᵀAu + cᵀu subject to Pu ≥ r (or Pu = r) and lower ≤ u ≤ upper."""

    A: Floats
    c: Floats
    P: Floats
    r: Floats
    equality: bool
    lower: Floats
    upper: Floats
    start: Floats
    units: Floats
    """A typical step in each variable."""
    objective_unit: float
    constraint_unit: float

    def rescaled(self) -> "QP":
        """The same QP in v = (u − start)/units, where every number is near 1.

        scipy's tolerances are absolute, so in other units it stops early and reports success.
        """
        d, start = self.units, self.start
        return QP(
            A=self.A * (d[:, None] * (d / self.objective_unit)),
            c=(self.A @ start + self.c) * (d / self.objective_unit),
            P=self.P * (d / self.constraint_unit),
            r=(self.r - self.P @ start) / self.constraint_unit,
            equality=self.equality,
            lower=(self.lower - start) / d,
            upper=(self.upper - start) / d,
            start=np.zeros(len(d)),
            units=np.ones(len(d)),
            objective_unit=1.0,
            constraint_unit=1.0,
        )
