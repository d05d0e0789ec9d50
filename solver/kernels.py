"""The kernels K(x, z) = Φ(x)·Φ(z). `Kernel` holds a name and parameters, and the `KernelFamily`
of that name computes Φ and K. To add a kernel, write one more family here."""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from numbers import Real
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .basics.arrays import Floats
from .basics.errors import InputError
from .basics.formula import parse_formula
from .basics.progress import report_progress

MAX_DEGREE = 10
MAX_COORDINATES = 500
"""The most coordinates in a typed Φ, and in a polynomial's Φ that is computed explicitly."""
MIN_GAMMA, MAX_GAMMA = 1e-30, 1e30
_FEW_FEATURES = 16  # up to this many, distances are quicker without a matrix product


@dataclass(frozen=True, init=False)
class Kernel:
    """A kernel and its parameters, named as in scikit-learn.

    `phi` is a transform's formulas, as a list or as "F1; F2; …".
    `formula` is a custom K, in `dot` (x·z) and `dist` (‖x − z‖).
    """

    name: str = "linear"
    degree: int = 2
    gamma: float = 1.0
    coef0: float = 1.0
    phi: str = "x1^2; x2^2"
    formula: str = "(1 + dot)^2"

    def __init__(
        self,
        name: str = name,
        *,
        degree: int = degree,
        gamma: float = gamma,
        coef0: float = coef0,
        phi: str | Sequence[str] = phi,
        formula: str = formula,
    ) -> None:
        if name not in FAMILIES:
            raise InputError(f"The kernel must be one of {', '.join(FAMILIES)}, not “{name}”.")
        for key, value in {"degree": degree, "gamma": gamma, "coef0": coef0}.items():
            if not isinstance(value, Real) or not -math.inf < value < math.inf:
                raise InputError(f"The kernel's {key} must be a finite number, not {value}.")
            if key == "degree" and abs(value) > sys.float_info.max:
                raise InputError(f"The kernel's degree is too large: the limit is {MAX_DEGREE}.")
            if abs(value) > sys.float_info.max:
                raise InputError(f"The kernel's {key} is too large.")
        parts = phi.rstrip("; ").split(";") if isinstance(phi, str) else list(phi)
        for text in (*parts, formula):
            if not isinstance(text, str) or (name == "transform" and ";" in text):
                raise InputError(f"“{text}” is not a formula. Try something like x1^2 + x2.")
        typed = "; ".join(text.strip() for text in parts)
        vars(self).update(name=name, degree=degree, gamma=gamma, coef0=coef0)
        vars(self).update(phi=typed, formula=formula)
        self.family.check_parameters()
        vars(self).update(degree=int(degree))

    @property
    def phi_formulas(self) -> tuple[str, ...]:
        """The formulas of `phi`, one by one."""
        return tuple(text.strip() for text in self.phi.split(";"))

    @property
    def is_linear(self) -> bool:
        return self.name == "linear"

    @property
    def family(self) -> KernelFamily:
        return FAMILIES[self.name](self)


class KernelFamily:
    """The base class of the kernel types. Each one defines either `feature_map` or `gram`."""

    identifier: str
    """Its name in code, files and options."""
    description: str
    """K(x, z), as the user reads it."""
    title: str
    """Its name for people."""
    parameters: tuple[str, ...] = ()
    """The fields of `Kernel` that matter to it."""
    has_feature_map = True
    """Whether Φ has finitely many coordinates, so that `feature_map` can list them."""
    always_convex = True
    """Whether every Gram matrix is positive semidefinite, so that none needs to be tested."""
    is_strictly_definite = False
    """Whether distinct points always have independent features."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def check_feature_count(self, d: int) -> None:
        """Refuse points with too few features."""

    def check_parameters(self) -> None:
        """Refuse parameters that do not give a convex problem."""
        if "gamma" not in self.parameters or MIN_GAMMA <= (gamma := self.kernel.gamma) <= MAX_GAMMA:
            return
        if gamma > 0:
            raise InputError(f"γ must be between 1e-30 and 1e30, not {gamma:g}.")
        raise InputError(
            "γ must be greater than 0: below 0 the problem is not convex, "
            "and at 0 all points look alike."
        )

    def dimension(self, d: int) -> float:
        """How many coordinates Φ has, for points of d features."""
        return self.feature_map(np.ones((1, d))).shape[1] if self.has_feature_map else math.inf

    def uses_feature_map(self, d: int) -> bool:
        """Whether the engine works with `feature_map`, for points of d features, or with `gram`."""
        return self.has_feature_map

    def max_kernel_value(self, X: Floats, diameter: float) -> float:
        """The largest size of `shifted_gram` among these points; NaN if it is undefined."""
        if self.has_feature_map:  # then it is the largest ‖Φ(x)‖²
            return float((self.feature_map(X) ** 2).sum(axis=1).max())
        peaks = []
        for start in range(0, len(X), 100):  # K is symmetric, so half of it is enough
            report_progress("Computing the kernel", start, len(X))
            K = self.shifted_gram(X[start : start + 100], X[start:], diameter)
            peaks.append(np.abs(K).max())
        return float(np.max(peaks))

    def cutoff_distance(self) -> float:
        """The distance between two points past which their K is negligible."""
        return math.inf

    def feature_map(self, X: Floats) -> Floats:
        """Φ(x) for each row of X."""
        raise NotImplementedError

    def gram(self, A: Floats, B: Floats) -> Floats:
        """K(a, b) for each row of A and each row of B."""
        return self.feature_map(A) @ self.feature_map(B).T

    def shifted_gram(self, A: Floats, B: Floats, diameter: float) -> Floats:
        """`gram` less a constant, where that keeps more digits for data of this diameter. The
        constant changes nothing, because Σαy = 0 cancels it."""
        return self.gram(A, B)

    def is_shifted(self, diameter: float) -> bool:
        """Whether `shifted_gram` differs from `gram`."""
        return False

    def sum_on_grid(
        self, A: Floats, beta: Floats, xs: Floats, ys: Floats, diameter: float
    ) -> Floats:
        """Σβₙ·shifted_gram(aₙ, x) at each x of a grid, with a row for each of `ys`."""
        nodes = np.stack(np.meshgrid(xs, ys), axis=-1)
        return np.array([beta @ self.shifted_gram(A, row, diameter) for row in nodes])

    def well_scaled_features(self, X: Floats) -> Floats:
        """Well-scaled features that are separable exactly when Φ(X) is."""
        return self.feature_map(X)


def squared_distances(A: Floats, B: Floats) -> Floats:
    """‖a − b‖² for each row of A and each row of B, of shape (len(A), len(B))."""
    if A.shape[1] <= _FEW_FEATURES or not len(A) * len(B):
        return np.asarray(cdist(A, B, "sqeuclidean"))
    # With many features, ‖a‖² + ‖b‖² − 2a·b is far quicker, and good wherever it does not cancel.
    near, far = A - A.mean(axis=0), B - A.mean(axis=0)
    sizes = np.einsum("ij,ij->i", near, near)[:, None] + np.einsum("ij,ij->i", far, far)
    squares: Floats = sizes - 2 * (near @ far.T)
    close = 16 * squares < sizes
    for row in np.flatnonzero(close.any(axis=1)):
        squares[row, close[row]] = cdist(A[[row]], B[close[row]], "sqeuclidean")[0]
    return squares


class LinearKernel(KernelFamily):
    identifier, title = "linear", "Linear"
    description = "x·z"

    def feature_map(self, X: Floats) -> Floats:
        return X


class PolynomialKernel(KernelFamily):
    identifier, title = "poly", "Polynomial"
    description = "(γ x·z + coef0)^degree"
    parameters = ("degree", "gamma", "coef0")

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.kernel.degree > MAX_DEGREE:
            raise InputError(f"The degree can be at most {MAX_DEGREE}, not {self.kernel.degree:g}.")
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

    def dimension(self, d: int) -> float:
        return math.comb(d + self.kernel.degree - (self.kernel.coef0 == 0), self.kernel.degree)

    def uses_feature_map(self, d: int) -> bool:
        return self.dimension(d) <= max(MAX_COORDINATES, d + 1)

    def terms(
        self, d: int, number: Callable[[float], Any] = np.float64
    ) -> list[tuple[tuple[int, ...], float]]:
        """Each coordinate of Φ, by the multinomial theorem: the features that it multiplies, and
        its coefficient, as this type of number."""
        return [(factors, square**0.5) for factors, square in self.squared_terms(d, number)]

    def squared_terms(
        self, d: int, number: Callable[[float], Any]
    ) -> list[tuple[tuple[int, ...], Any]]:
        """`terms` with each coefficient squared, which needs no root and so can be exact."""
        p, gamma, coef0 = self.kernel.degree, number(self.kernel.gamma), number(self.kernel.coef0)
        terms = []
        with np.errstate(over="ignore", invalid="ignore"):
            for k in range(p + 1) if coef0 else [p]:
                weight = gamma**k * coef0 ** (p - k)
                for factors in combinations_with_replacement(range(d), k):
                    repeats = math.prod(map(math.factorial, Counter(factors).values()))
                    terms.append((factors, weight * (math.perm(p, k) // repeats)))
        return terms

    def monomials(self) -> list[tuple[int, int, float]]:
        """In the plane: (i, j, c) for each coordinate c·x₁ⁱx₂ʲ of Φ."""
        return [(factors.count(0), factors.count(1), c) for factors, c in self.terms(2)]

    def feature_map(self, X: Floats) -> Floats:
        products: dict[tuple[int, ...], Floats] = {(): X[:, 0] ** 0}
        terms = self.terms(X.shape[1], type(X[0, 0]) if X.dtype == object else np.float64)
        with np.errstate(over="ignore", invalid="ignore"):
            for degree in range(1, self.kernel.degree + 1):
                for factors in combinations_with_replacement(range(X.shape[1]), degree):
                    products[factors] = products[factors[:-1]] * X[:, factors[-1]]
            return np.array([c * products[factors] for factors, c in terms]).T

    def gram(self, A: Floats, B: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return (self.kernel.gamma * (A @ B.T) + self.kernel.coef0) ** self.kernel.degree

    def max_kernel_value(self, X: Floats, diameter: float) -> float:
        farthest = X[[np.einsum("ij,ij->i", X, X).argmax()]]
        return float(self.gram(farthest, farthest)[0, 0])

    def well_scaled_features(self, X: Floats) -> Floats:
        # Moving or stretching the points maps the polynomials of a degree onto themselves.
        complete = self.kernel.coef0 > 0
        moved = X - X.mean(axis=0) if complete else X
        size = np.abs(moved).max(axis=0)
        plain = Kernel("poly", degree=self.kernel.degree, coef0=float(complete))
        return plain.family.feature_map(moved / np.where(size > 0, size, 1))


class RBFKernel(KernelFamily):
    identifier, title = "rbf", "RBF"
    description = "exp(−γ‖x − z‖²)"
    parameters = ("gamma",)
    has_feature_map, is_strictly_definite = False, True

    def max_kernel_value(self, X: Floats, diameter: float) -> float:
        return -math.expm1(-self.kernel.gamma * diameter**2) if self.is_shifted(diameter) else 1.0

    def cutoff_distance(self) -> float:
        return math.sqrt(40 / self.kernel.gamma)

    def _from_squared_distances(self, squares: Floats, shifted: bool) -> Floats:
        """K, or K − 1 if `shifted`, written over the squared distances."""
        with np.errstate(over="ignore"):
            squares *= -self.kernel.gamma
        # exp is many times slower where it underflows, and e⁻²⁰⁰ is as good as 0.
        np.maximum(squares, -200, out=squares)
        return np.expm1(squares, out=squares) if shifted else np.exp(squares, out=squares)

    def gram(self, A: Floats, B: Floats) -> Floats:
        return self._from_squared_distances(squared_distances(A, B), shifted=False)

    def shifted_gram(self, A: Floats, B: Floats, diameter: float) -> Floats:
        return self._from_squared_distances(squared_distances(A, B), self.is_shifted(diameter))

    def is_shifted(self, diameter: float) -> bool:
        """Whether K ≈ 1 for all the data, so that K − 1 is used, which keeps more digits."""
        return self.kernel.gamma * diameter**2 < 1

    def sum_on_grid(
        self, A: Floats, beta: Floats, xs: Floats, ys: Floats, diameter: float
    ) -> Floats:
        # K is a product of one factor for each axis, so the whole grid is one matrix product.
        (x, y), shifted = A.T.copy(), self.is_shifted(diameter)
        gaps = np.concatenate([xs[:, None] - x, ys[:, None] - y])
        factors = self._from_squared_distances(np.square(gaps, out=gaps), shifted)
        across, up = factors[: len(xs)], factors[len(xs) :]
        f: Floats = (up * beta) @ across.T
        return f + across @ beta + (up @ beta)[:, None] if shifted else f


class TransformKernel(KernelFamily):
    identifier, title = "transform", "Transform Φ"
    description = "Φ(x)·Φ(z), with the coordinates of Φ typed as formulas"
    parameters = ("phi",)

    def check_parameters(self) -> None:
        if len(self.kernel.phi_formulas) > MAX_COORDINATES:
            raise InputError(f"Φ can have up to {MAX_COORDINATES} coordinates.")
        for text in self.kernel.phi_formulas:
            parse_formula(text)

    def check_feature_count(self, d: int) -> None:
        if (needed := max(parse_formula(text).columns for text in self.kernel.phi_formulas)) > d:
            raise InputError(f"Φ cannot use “x{needed}”: the points' last feature is x{d}.")

    def feature_map(self, X: Floats) -> Floats:
        return np.array([parse_formula(text)(X) for text in self.kernel.phi_formulas]).T


class SigmoidKernel(KernelFamily):
    identifier, title = "sigmoid", "Sigmoid"
    description = "tanh(γ x·z + coef0)"
    parameters = ("gamma", "coef0")
    has_feature_map = always_convex = False

    def gram(self, A: Floats, B: Floats) -> Floats:
        return np.tanh(self.kernel.gamma * (A @ B.T) + self.kernel.coef0)

    def max_kernel_value(self, X: Floats, diameter: float) -> float:
        largest_dot = float(np.einsum("ij,ij->i", X, X).max())
        return math.tanh(self.kernel.gamma * largest_dot + abs(self.kernel.coef0))


class CustomKernel(KernelFamily):
    identifier, title = "custom", "Custom K"
    description = "a typed formula in dot = x·z and dist = ‖x − z‖"
    parameters = ("formula",)
    has_feature_map = always_convex = False
    variables = ("dot", "dist")

    def check_parameters(self) -> None:
        parse_formula(self.kernel.formula, self.variables)

    def gram(self, A: Floats, B: Floats) -> Floats:
        formula = parse_formula(self.kernel.formula, self.variables)
        pairs = np.array([(A @ B.T).ravel(), np.sqrt(squared_distances(A, B)).ravel()]).T
        return formula(pairs).reshape(len(A), len(B))


FAMILIES = {family.identifier: family for family in KernelFamily.__subclasses__()}
"""Each kernel's class by its name, in the order in which users are offered them."""

LINEAR = Kernel()
