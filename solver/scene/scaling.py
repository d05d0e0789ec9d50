"""Standardisation of the features, as scikit-learn's `StandardScaler` does it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats
from marginlab.solver.basics.errors import InputError

_ROUNDING = 64 * EPS
"""How far a few arithmetic operations can move a value, relative to its size."""


@dataclass(frozen=True)
class Scaling:
    """x becomes (x − mean) / std, feature by feature."""

    mean: tuple[float, ...]
    std: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.mean) != len(self.std) or not all(s > 0 for s in self.std):
            raise InputError("Each feature needs a mean, and a standard deviation above 0.")

    @classmethod
    def fitted(cls, X: Floats) -> Self:
        """As in scikit-learn, the variance is divided by n, and a feature that is constant up to
        rounding is only centred."""
        varies, std = np.ptp(X, axis=0) > _ROUNDING * np.abs(X).max(axis=0), X.std(axis=0)
        mean = np.where(varies, X.mean(axis=0), X[0])
        std = np.where(varies & (std > 0), std, 1)
        return cls(tuple(mean.tolist()), tuple(std.tolist()))

    def __call__(self, X: Floats) -> Floats:
        return np.asarray((X - self.mean) / self.std)

    def inverse(self, X: Floats) -> Floats:
        """Standardised points in the file's own units."""
        return np.asarray(X * self.std + self.mean)
