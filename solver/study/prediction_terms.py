"""The prediction at a new point, term by term: f as a sum over the support vectors."""

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.solution import Optimum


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
