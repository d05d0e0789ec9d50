"""The decision function f, in its two forms."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .basics.arrays import Floats
from .basics.watch import checkpoint
from .kernels import LINEAR, Kernel

_BLOCK = 200_000  # kernel values computed at once: small enough to stay in the cache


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
        f = np.empty(len(X))
        step = max(1, _BLOCK // max(1, len(self.vectors)))
        for start in range(0, len(X), step):
            checkpoint("Evaluating f")
            K = self.kernel.family.shifted_gram(
                self.vectors, X[start : start + step], self.diameter
            )
            f[start : start + step] = self.coefficients @ K
        return f + self.b

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        family = self.kernel.family
        return family.on_grid(self.vectors, self.coefficients, xs, ys, self.diameter) + self.b


Boundary: TypeAlias = Hyperplane | Expansion
