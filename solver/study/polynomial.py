"""Expands the f of a polynomial kernel into its monomials."""

from collections import Counter

import numpy as np

from marginlab.solver.basics.numbers import subscript, superscript
from marginlab.solver.kernels import PolynomialKernel
from marginlab.solver.solution import Optimum

_NEGLIGIBLE = 1e-11  # a term this small beside the largest, at every point, is rounding error


def polynomial_terms(optimum: Optimum) -> list[tuple[float, str]]:
    """Terms for `show_sum`, highest degree first. Other kernels have none."""
    problem = optimum.problem
    family = problem.kernel.family
    w = optimum.boundary.weights
    if not isinstance(family, PolynomialKernel) or w is None:
        return []
    Z = family.feature_map(problem.X)
    constant, terms = optimum.b, []
    sizes = np.abs(w) * np.abs(Z).max(axis=0)
    rounding = _NEGLIGIBLE * sizes.max()
    for (factors, factor), weight, size in zip(family.terms(problem.d), w, sizes, strict=True):
        if not factors:
            constant += float(factor * weight)
        elif size > rounding:
            counts = Counter(factors).items()
            powers = (f"x{subscript(i + 1)}{superscript(n) if n > 1 else ''}" for i, n in counts)
            terms.append((len(factors), float(factor * weight), "".join(powers)))
    terms.sort(key=lambda term: -term[0])
    shown = [(coefficient, symbol) for _, coefficient, symbol in terms]
    return [*shown, (constant, "")] if abs(constant) > rounding else shown
