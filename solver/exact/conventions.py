"""Other books' parameters, C = 0, and whether a formula is a kernel."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.basics.surds import as_typed
from marginlab.solver.problem import Problem

MAX_EIGENVALUES = 2000

AT_C_ZERO = (
    "C must be greater than 0. At C = 0 slack is free, so only ½‖w‖² is left to minimise: w = 0, "
    "and 0 ≤ α ≤ C makes every α 0. Any b is then optimal, and there is no boundary. "
    "Try a small C, such as 0.001, to watch w shrink."
)


def C_from_lambda(lam: float, n: int) -> float:
    """λ‖w‖² + (1/n)Σξ is the soft margin with C = 1/(2λn)."""
    return _rounded(1 / (2 * _positive(lam, "λ") * _count(n)), "λ")


def lambda_from_C(C: float, n: int) -> float:
    return _rounded(1 / (2 * _positive(C, "C") * _count(n)), "C")


def gamma_from_sigma(sigma: float) -> float:
    """exp(−‖x − z‖²/(2σ²)) is the RBF kernel with γ = 1/(2σ²)."""
    return _rounded(1 / (2 * _positive(sigma, "σ") ** 2), "σ")


def sigma_from_gamma(gamma: float) -> float:
    square = 1 / (2 * _positive(gamma, "γ"))
    top, bottom = square.as_integer_ratio()
    return _rounded(Fraction(math.isqrt(top * bottom << 200), bottom << 100), "γ")


def _positive(value: float, name: str) -> Fraction:
    """As typed, so that the result is rounded only once and λ = 0.1 gives C = 5/3 itself."""
    if not 0 < value < math.inf:
        raise InputError(f"{name} must be a finite number greater than 0, not {show(value)}.")
    return as_typed(value).approximation()


def _count(n: int) -> int:
    if n < 1:
        raise InputError("λ depends on the number of points, so add some first.")
    return n


def _rounded(value: Fraction, name: str) -> float:
    if not 1e-300 < value < 1e300:
        raise InputError(f"{name} is too far from 1 to be converted.")
    return float(value)


@dataclass(frozen=True, eq=False)
class Spectrum:
    eigenvalues: Floats
    """Of the Gram matrix, from the largest down. Those within rounding of 0 are 0."""
    semidefinite: bool
    summary: str


def gram_spectrum(problem: Problem) -> Spectrum:
    if not 1 <= (n := len(problem.y)) <= MAX_EIGENVALUES:
        raise InputError(f"Eigenvalues are found for 1 to {MAX_EIGENVALUES:,} points, not {n:,}.")
    K = problem.kernel.family.gram(problem.X, problem.X)
    if len(undefined := np.argwhere(~np.isfinite(K))):
        raise InputError("K has no value for points {} and {}.".format(*undefined[0] + 1))
    values: Floats = np.linalg.eigvalsh(K)[::-1].astype(np.float64)
    noise = 8 * n * EPS * np.abs(values).max()
    values = np.where(np.abs(values) <= noise, 0, values)
    if values[-1] >= 0:
        summary = "No eigenvalue is negative, so K is a kernel on these points."
        if not problem.kernel.family.always_convex:
            summary += " Other points could still refute it."
        return Spectrum(values, True, summary)
    summary = f"The eigenvalue {show(values[-1])} is negative, so K is not a kernel."
    centred = K - K.mean(axis=0) - K.mean(axis=1, keepdims=True) + K.mean()
    if problem.bias and np.linalg.eigvalsh(centred)[0] >= -noise:
        summary += " The dual is still concave here, because Σαₙyₙ = 0 rules that direction out."
    return Spectrum(values, False, summary)
