"""The f of a polynomial kernel, multiplied out."""

import numpy as np

from marginlab.solver.basics.numbers import superscript
from marginlab.solver.kernels import Polynomial
from marginlab.solver.solution import Optimum

_DUST = 1e-11  # a term this small beside the largest, at every point, is rounding error


def polynomial_terms(optimum: Optimum) -> list[tuple[float, str]]:
    """Terms for `show_sum`, highest degree first. Other kernels have none."""
    problem = optimum.problem
    family = problem.kernel.family
    if not isinstance(family, Polynomial):
        return []
    Z = family.features(problem.X)
    w = optimum.boundary.weights
    assert w is not None
    constant, terms = optimum.b, []
    sizes = np.abs(w) * np.abs(Z).max(axis=0)
    dust = _DUST * sizes.max()
    for (i, j, factor), weight, size in zip(family.monomials(), w, sizes, strict=True):
        if i + j == 0:
            constant += float(factor * weight)
        elif size > dust:
            terms.append((i + j, float(factor * weight), _power("x₁", i) + _power("x₂", j)))
    terms.sort(key=lambda term: -term[0])
    shown = [(coefficient, symbol) for _, coefficient, symbol in terms]
    return [*shown, (constant, "")] if abs(constant) > dust else shown


def _power(symbol: str, exponent: int) -> str:
    if exponent < 2:
        return symbol * exponent
    return symbol + superscript(exponent)
