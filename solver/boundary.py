"""The trained decision function f, in three forms: weights, a kernel sum, or higher precision.

Each maps points (n, d) to f (n,). For the plot, `on_grid` gives f of shape (len(ys), len(xs)).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from .basics.arrays import Floats
from .gram_blocks import GramBlocks
from .kernels import LINEAR, Kernel

_FEW_VALUES, _MANY_VALUES = 12_000, 50_000
"""Up to the first number of kernel values, K is computed in one piece. Above the second, it may be
computed by a quicker but less accurate formula (`quick` in `GramBlocks`)."""
_MAX_QUICK_ALPHA_SUM = 1e4  # of α: below it, f can spare the digits that the quick kernel loses


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """f(x) = w·Φ(x) + b, where Φ is explicit."""

    weights: Floats
    b: float
    kernel: Kernel = LINEAR

    def __call__(self, X: Floats) -> Floats:
        with np.errstate(invalid="ignore", over="ignore"):  # a typed Φ may be undefined here
            return self.kernel.family.feature_map(X) @ self.weights + self.b

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        nodes = np.stack(np.meshgrid(xs, ys)).reshape(2, -1).T
        return self(nodes).reshape(len(ys), len(xs))

    def term_sizes(self, X: Floats) -> Floats:
        """For each row of X, the total size of the terms that are summed in w·Φ(x)."""
        sizes: Floats = np.abs(self.kernel.family.feature_map(X)) @ np.abs(self.weights)
        return sizes

    def scaled(self, factor: float) -> Self:
        return replace(self, weights=self.weights * factor, b=self.b * factor)


@dataclass(frozen=True, eq=False)
class KernelSum:
    """f(x) = Σ αₙyₙK(xₙ, x) + b, over the support vectors."""

    vectors: Floats
    coefficients: Floats
    b: float
    kernel: Kernel
    diameter: float
    """The diameter of the training points; see `KernelFamily.shifted_gram`."""
    max_kernel_value: float
    """The largest size of a kernel value in the sum."""
    weights = None

    @property
    def is_shifted(self) -> bool:
        """Whether a constant has been taken off K, and added to b."""
        return self.kernel.family.is_shifted(self.diameter)

    def __call__(self, X: Floats) -> Floats:
        if 0 < len(X) * len(self.vectors) <= _FEW_VALUES:
            K = self.kernel.family.shifted_gram(X, self.vectors, self.diameter)
            return K @ self.coefficients + self.b
        return self._gram(X).multiply(self.coefficients) + self.b

    def term_sizes(self, X: Floats) -> Floats:
        sizes = np.abs(self.coefficients)
        if self.kernel.family.is_strictly_definite:  # its values are all of one size
            return np.full(len(X), self.max_kernel_value * float(sizes.sum()))
        total = np.zeros(len(X))
        for rows, columns, K in self._gram(X).tiles(slice(None)):
            total[rows] += np.abs(K) @ sizes[columns]
        return total

    def scaled(self, factor: float) -> Self:
        return replace(self, coefficients=self.coefficients * factor, b=self.b * factor)

    def _gram(self, X: Floats) -> GramBlocks:
        many = len(X) * len(self.vectors) > _MANY_VALUES
        quick = many and np.abs(self.coefficients).sum() < _MAX_QUICK_ALPHA_SUM
        return GramBlocks(self.kernel, X, self.vectors, self.diameter, quick=bool(quick))

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        family = self.kernel.family
        return family.sum_on_grid(self.vectors, self.coefficients, xs, ys, self.diameter) + self.b


@dataclass(frozen=True, eq=False)
class PreciseFunction:
    """An f that is computed by given functions, such as sums in higher precision."""

    at_points: Callable[[Floats], Floats]
    at_grid: Callable[[Floats, Floats], Floats]
    weights: Floats | None
    """Rounded to double precision, as b is: good to read, but not to compute f from."""
    b: float
    kernel: Kernel
    factor: float = 1.0

    def __call__(self, X: Floats) -> Floats:
        return self.factor * self.at_points(X)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.factor * self.at_grid(xs, ys)

    def term_sizes(self, X: Floats) -> Floats:
        """|f| at each row of X: only the whole sum is rounded, so it counts as one term."""
        return np.abs(self(X))

    def scaled(self, factor: float) -> Self:
        weights = None if self.weights is None else self.weights * factor
        return replace(self, weights=weights, b=self.b * factor, factor=self.factor * factor)


Boundary: TypeAlias = Hyperplane | KernelSum | PreciseFunction
