"""Kernels: K(x, z) = Φ(x)·Φ(z). A new one is a class here and an entry in FAMILIES."""

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass
from numbers import Real

import numpy as np
from scipy.spatial.distance import cdist

from .basics.arrays import Floats
from .basics.errors import InputError
from .basics.formula import parse_formula

MAX_DEGREE = 10


@dataclass(frozen=True)
class Kernel:
    """A kernel and its parameters, named as in scikit-learn."""

    name: str = "linear"
    _: KW_ONLY
    degree: int = 2
    gamma: float = 1.0
    coef0: float = 1.0
    z1: str = "x1^2"
    z2: str = "x2^2"

    def __post_init__(self) -> None:
        if self.name not in FAMILIES:
            raise InputError(f"The kernel must be one of {', '.join(FAMILIES)}, not “{self.name}”.")
        for name in ("degree", "gamma", "coef0"):
            value = getattr(self, name)
            if not isinstance(value, Real) or not math.isfinite(value):
                raise InputError(f"The kernel's {name} must be a finite number, not {value}.")
        self.family.check()
        object.__setattr__(self, "degree", int(self.degree))

    @property
    def linear(self) -> bool:
        return self.name == "linear"

    @property
    def family(self) -> Family:
        return FAMILIES[self.name](self)


class Family:
    """What one kind of kernel does. It gives either `features` or `gram`."""

    title: str
    parameters: tuple[str, ...] = ()
    """The fields of `Kernel` that matter to it."""
    explicit = True
    """Whether Φ has finitely many coordinates, so that `features` can list them."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def check(self) -> None:
        """Refuse parameters that do not give a convex problem."""
        if "gamma" in self.parameters and self.kernel.gamma <= 0:
            raise InputError(
                "γ must be greater than 0: below 0 the problem is not convex, "
                "and at 0 all points look alike."
            )
        if "gamma" in self.parameters and not 1e-30 <= self.kernel.gamma <= 1e30:
            raise InputError(f"γ must be between 1e-30 and 1e30, not {self.kernel.gamma:g}.")

    def features(self, X: Floats) -> Floats:
        """Φ(x) for each row of X."""
        raise NotImplementedError

    def gram(self, A: Floats, B: Floats) -> Floats:
        """K(a, b) for each row of A and each row of B."""
        return self.features(A) @ self.features(B).T

    def shifted_gram(self, A: Floats, B: Floats, diameter: float) -> Floats:
        """K less any constant, for data of this diameter. Σαy = 0 cancels the constant."""
        return self.gram(A, B)

    def on_grid(self, A: Floats, beta: Floats, xs: Floats, ys: Floats, diameter: float) -> Floats:
        """Σβₙ·shifted_gram(aₙ, x) at each x of a grid, with a row for each of `ys`."""
        nodes = np.stack(np.meshgrid(xs, ys), axis=-1)
        return np.array([beta @ self.shifted_gram(A, row, diameter) for row in nodes])

    def separating_features(self, X: Floats) -> Floats:
        """Well-scaled features that are separable exactly when Φ(X) is."""
        return self.features(X)


class Linear(Family):
    """x·z"""

    title = "Linear"

    def features(self, X: Floats) -> Floats:
        return X


class Polynomial(Family):
    """(γ x·z + coef0)^degree"""

    title = "Polynomial"
    parameters = ("degree", "gamma", "coef0")

    def check(self) -> None:
        super().check()
        if self.kernel.degree not in range(1, MAX_DEGREE + 1):
            raise InputError(
                f"The degree must be a whole number from 1 to {MAX_DEGREE}: "
                "a fractional or negative power makes the problem non-convex."
            )
        if self.kernel.coef0 < 0:
            raise InputError(
                "coef0 must be 0 or more: below 0, K is not an inner product "
                "and the problem is not convex."
            )

    def monomials(self) -> list[tuple[int, int, float]]:
        """(i, j, c) for each coordinate c·x₁ⁱx₂ʲ of Φ, by the multinomial theorem."""
        p, gamma, coef0 = self.kernel.degree, np.float64(self.kernel.gamma), self.kernel.coef0
        with np.errstate(over="ignore", invalid="ignore"):
            weights = [
                math.comb(p, k) * gamma**k * np.float64(coef0) ** (p - k) for k in range(p + 1)
            ]
        return [
            (k - j, j, math.sqrt(weights[k] * math.comb(k, j)))
            for k in range(p + 1)
            for j in range(k + 1)
            if coef0 > 0 or k == p
        ]

    def features(self, X: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            x1, x2 = (np.vander(x, self.kernel.degree + 1, increasing=True).T for x in X.T)
            return np.array([c * x1[i] * x2[j] for i, j, c in self.monomials()]).T

    def separating_features(self, X: Floats) -> Floats:
        # Moving or stretching the plane maps the polynomials of a degree onto themselves.
        complete = self.kernel.coef0 > 0
        moved = X - X.mean(axis=0) if complete else X
        size = np.abs(moved).max(axis=0)
        plain = Kernel("poly", degree=self.kernel.degree, coef0=float(complete))
        return plain.family.features(moved / np.where(size > 0, size, 1))


class RadialBasis(Family):
    """exp(−γ‖x − z‖²)"""

    title = "RBF"
    parameters = ("gamma",)
    explicit = False

    def _exponent(self, A: Floats, B: Floats) -> Floats:
        exponent: Floats = cdist(A, B, "sqeuclidean")
        with np.errstate(over="ignore"):
            exponent *= -self.kernel.gamma
        # exp is many times slower where it underflows, and e⁻²⁰⁰ is as good as 0.
        return np.maximum(exponent, -200, out=exponent)

    def gram(self, A: Floats, B: Floats) -> Floats:
        exponent = self._exponent(A, B)
        return np.exp(exponent, out=exponent)

    def shifted_gram(self, A: Floats, B: Floats, diameter: float) -> Floats:
        return np.expm1(self._exponent(A, B)) if self._near_one(diameter) else self.gram(A, B)

    def _near_one(self, diameter: float) -> bool:
        """Where K ≈ 1 throughout, all that it says is in K − 1."""
        return self.kernel.gamma * diameter**2 < 1

    def on_grid(self, A: Floats, beta: Floats, xs: Floats, ys: Floats, diameter: float) -> Floats:
        # K is a product of one factor for each axis, so the whole grid is one matrix product.
        across = self.shifted_gram(A[:, :1], xs[:, None], diameter)
        up = self.shifted_gram(A[:, 1:], ys[:, None], diameter)
        f: Floats = (up.T * beta) @ across
        return f + beta @ across + (beta @ up)[:, None] if self._near_one(diameter) else f


class Transform(Family):
    """Φ(x)·Φ(z), with Φ = (z₁, z₂) typed as formulas"""

    title = "Transform Φ"
    parameters = ("z1", "z2")

    def check(self) -> None:
        parse_formula(self.kernel.z1)
        parse_formula(self.kernel.z2)

    def features(self, X: Floats) -> Floats:
        return np.array([parse_formula(z)(X) for z in (self.kernel.z1, self.kernel.z2)]).T


FAMILIES: dict[str, type[Family]] = {
    "linear": Linear,
    "poly": Polynomial,
    "rbf": RadialBasis,
    "transform": Transform,
}

LINEAR = Kernel()
