"""Writes the decision function f as a sum of terms for the user to read: one for each support
vector at a new point, or one for each monomial of a polynomial kernel."""

from collections import Counter

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import subscript, superscript
from marginlab.solver.kernels import PolynomialKernel
from marginlab.solver.solution import Optimum

_NEGLIGIBLE = 1e-11  # a term this small beside the largest, at every point, is rounding error


class KernelTerms:
    """f(x) = Σ αₙyₙK(xₙ, x) + b at one x of shape (features,), with the largest terms first."""

    def __init__(self, optimum: Optimum, x: Floats) -> None:
        problem, points = optimum.problem, np.flatnonzero(optimum.support)
        alpha, star = optimum.alpha, optimum.alpha_star
        coefficients = (alpha * problem.y if star is None else alpha - star)[points]
        with np.errstate(invalid="ignore", over="ignore"):
            similarities = problem.kernel.family.gram(problem.X[points], x[None])[:, 0]
            terms = coefficients * similarities + 0.0
        order = np.argsort(-np.abs(terms), kind="stable")
        self.points, self.terms, self.b = points[order], terms[order], optimum.b
        self.coefficients, self.similarities = coefficients[order], similarities[order]
        """Each term's two factors: αₙyₙ, or in regression αₙ − αₙ*; and K(xₙ, x)."""


def polynomial_terms(optimum: Optimum) -> list[tuple[float, str]]:
    """f as (coefficient, monomial) pairs, highest degree first. Empty unless K is a polynomial."""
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
