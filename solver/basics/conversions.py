"""Converts between C and λ, and between γ and σ, which other books use in their place."""

import math
from fractions import Fraction

from .errors import InputError
from .numbers import show
from .surds import exact_as_typed

ZERO_C_MESSAGE = (
    "C must be greater than 0. At C = 0 slack is free, so only ½‖w‖² is left to minimise: w = 0, "
    "and 0 ≤ α ≤ C makes every α 0. Any b is then optimal, and there is no boundary. "
    "Try a small C, such as 0.001, to watch w shrink."
)
_ROOT_BITS = 100  # far more than a float has, so that a square root is rounded only once
_MAX_MAGNITUDE = 1e300


def C_from_lambda(lam: float, n: int) -> float:
    """C = 1/(2λn), for which the soft margin is the problem λ‖w‖² + (1/n)Σξ."""
    return _to_float(1 / (2 * _exact_positive(lam, "λ") * _checked_count(n)), "λ")


def lambda_from_C(C: float, n: int) -> float:
    return _to_float(1 / (2 * _exact_positive(C, "C") * _checked_count(n)), "C")


def gamma_from_sigma(sigma: float) -> float:
    """γ = 1/(2σ²), for which the RBF kernel is exp(−‖x − z‖²/(2σ²))."""
    return _to_float(1 / (2 * _exact_positive(sigma, "σ") ** 2), "σ")


def sigma_from_gamma(gamma: float) -> float:
    top, bottom = (1 / (2 * _exact_positive(gamma, "γ"))).as_integer_ratio()
    root = Fraction(math.isqrt(top * bottom << 2 * _ROOT_BITS), bottom << _ROOT_BITS)
    return _to_float(root, "γ")


def _exact_positive(value: float, name: str) -> Fraction:
    """The exact value that was typed, so that λ = 0.1 gives C = 5/3 itself."""
    if not 0 < value < math.inf:
        raise InputError(f"{name} must be a finite number greater than 0, not {show(value)}.")
    return exact_as_typed(value).approximation()


def _checked_count(n: int) -> int:
    if n < 1:
        raise InputError("λ depends on the number of points, so add some first.")
    return n


def _to_float(value: Fraction, name: str) -> float:
    if not 1 / _MAX_MAGNITUDE < value < _MAX_MAGNITUDE:
        raise InputError(f"{name} is too far from 1 to be converted.")
    return float(value)
