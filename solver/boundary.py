"""The decision function f, in its three forms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .basics.arrays import Floats
from .basics.watch import checkpoint
from .kernels import LINEAR, Kernel

_BLOCK = 40_000  # kernel values computed at once: small enough to stay in the cache


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """f(x) = w·Φ(x) + b, where Φ is explicit."""

    weights: Floats
    b: float
    kernel: Kernel = LINEAR

    def __call__(self, X: Floats) -> Floats:
        with np.errstate(invalid="ignore", over="ignore"):  # a typed Φ may be undefined here
            return self.kernel.family.features(X) @ self.weights + self.b

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        nodes = np.stack(np.meshgrid(xs, ys)).reshape(2, -1).T
        return self(nodes).reshape(len(ys), len(xs))


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σ αₙyₙK(xₙ, x) + b, over the support vectors."""

    vectors: Floats
    coefficients: Floats
    b: float
    kernel: Kernel
    diameter: float
    """Of the data; see `Family.shifted_gram`."""
    peak: float
    """The largest size of a kernel value in the sum."""
    weights = None

    def __call__(self, X: Floats) -> Floats:
        f, family, X = np.empty(len(X)), self.kernel.family, np.ascontiguousarray(X)
        step = max(_BLOCK // max(1, len(self.vectors)), min(X.shape[1], 256))
        for start in range(0, len(X), step):
            checkpoint("Evaluating f")
            K = family.shifted_gram(X[start : start + step], self.vectors, self.diameter)
            f[start : start + step] = K @ self.coefficients
        return f + self.b

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        family = self.kernel.family
        return family.on_grid(self.vectors, self.coefficients, xs, ys, self.diameter) + self.b


@dataclass(frozen=True, eq=False)
class Precise:
    """Either of those, where the terms of f cancel too far for double precision to sum them."""

    at_points: Callable[[Floats], Floats]
    on_grid: Callable[[Floats, Floats], Floats]
    weights: Floats | None
    """Rounded to double precision, as b is: good to read, but not to compute f from."""
    b: float
    kernel: Kernel

    def __call__(self, X: Floats) -> Floats:
        return self.at_points(X)


Boundary: TypeAlias = Hyperplane | Expansion | Precise
