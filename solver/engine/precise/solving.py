"""Factorise K, guess the roles, pivot to the optimum, and certify it."""

import math

import gmpy2
import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.engine.finish import certified
from marginlab.solver.engine.least_norm import is_only_one
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Cause, Optimum, Run, Witness

from .interior_point import guess
from .kernel import Gram, is_supported
from .numbers import Budget, Number, Numbers, TooMuchWork, exactly, power_of_two, rounded
from .pivoting import Basis, Pivoting

MOST_PRODUCTS = 4e7
"""About ten seconds' work. Polynomials, which courses set on raw columns, get twenty times this."""
MOST_BITS = 8000


def solve_precisely(problem: Problem, alpha: Floats | None, run: Run) -> Optimum | Witness | Cause:
    """`alpha`, if there is one, is near the optimum."""
    if not is_supported(problem.kernel):
        return Cause.ROUNDING
    family, n = problem.kernel.family, len(problem.y)
    patient = family.explicit and not (
        alpha is not None and family.dimension(problem.d) <= problem.d
    )
    budget = Budget(MOST_PRODUCTS * (20 if patient else 1))
    rank = min(n, family.dimension(problem.d))
    free = 0 if alpha is None else np.count_nonzero((alpha > 0) & (alpha < problem.bounds))
    if rank**2 * (n / 2 - rank / 3) + free**3 / 6 > budget.left / 2:
        return Cause.TOO_MUCH_WORK
    span = _first_span(problem)
    while (bits := 3 * span + 320) <= MOST_BITS:
        run.bits = bits
        with gmpy2.context(precision=bits):
            try:
                attempt = _Attempt(problem, alpha, span, budget)
            except TooMuchWork:
                return Cause.TOO_MUCH_WORK
            if outcome := attempt.outcome():
                return outcome
        span *= 2
    return Cause.ROUNDING


def _first_span(problem: Problem) -> int:
    """How many bits the terms of f are expected to lose as they cancel."""
    family = problem.kernel.family
    if not family.explicit:
        return 128
    size = math.log2(family.largest_square(problem.X) or 1)
    return 32 + int(max(abs(size), abs(size + math.log2(problem.C or 1))))


class _Attempt:
    """The optimum, if `span` is enough. Here α is in units of 1/(K's peak), as f is."""

    def __init__(self, problem: Problem, alpha: Floats | None, span: int, budget: Budget) -> None:
        self.problem, self.span, self.gram = problem, span, Gram(problem)
        peak, self.trace = self.gram.peak, power_of_two(-2 * span - 128)
        self.C: Numbers = exactly(problem.bounds) * peak
        diagonal = 1 / (2 * peak * exactly(problem.costs)) * int(problem.squared)
        Z = self.gram.factor(budget)
        if alpha is None:
            C = rounded(self.C).clip(1e-150, 2.0 ** min(span + 32, 800))
            alpha = guess(rounded(Z), problem.y, C, rounded(diagonal), problem.bias)
            start = np.where((alpha == C) & np.isfinite(problem.bounds), self.C, exactly(alpha))
        else:
            start = exactly(alpha) * peak
        basis = Basis(self.gram, diagonal + self.trace, budget)
        noise = power_of_two(56 - gmpy2.get_context().precision)
        self.pivoting = Pivoting(Z, self.C, np.minimum(start, self.C), basis, noise)
        self.pivoting.run()

    def outcome(self) -> Optimum | Witness | None:
        problem, pivoting, peak = self.problem, self.pivoting, self.gram.peak
        alpha, square = np.abs(pivoting.beta), pivoting.w @ pivoting.w
        tie = power_of_two(-100) * min(1, alpha.max() * (self.gram.diagonal.max() or 1))
        if not self._is_accurate(alpha, tie):
            return self._witness(alpha, square)
        alpha = np.where(alpha < tie, 0, np.where(alpha > self.C - tie, self.C, alpha))
        votes, positive = pivoting.votes(np.arange(len(alpha))), problem.y > 0
        low = high = pivoting.b
        if problem.bias:
            low = votes[np.where(positive, alpha < self.C, alpha > 0)].max()
            high = votes[np.where(positive, alpha > 0, alpha < self.C)].min()
        b, spare = (low + high) / 2, (high - low) / 2 if high - low > tie else 0
        tight = np.abs(votes - b) <= tie
        boundary = self.gram.boundary(alpha * pivoting.y, b)
        norm = float(gmpy2.sqrt(square / peak)) if square > tie**2 else 0.0
        unique = problem.squared or self._is_unique(alpha, tight)
        # A free α may lie nearer to C than any double does, and must not pass for a bounded one.
        most = np.where(alpha < self.C, np.nextafter(problem.bounds, 0), problem.bounds)
        published = np.minimum(rounded(alpha / peak), most)
        return certified(problem, boundary, published, tight, norm, float(spare), unique)

    def _is_accurate(self, alpha: Numbers, tie: Number) -> bool:
        """Whether both rounding and the trace of diagonal have moved α by much less than a tie."""
        pivoting = self.pivoting
        rounding = pivoting.noise / self.trace * (alpha.sum() + 1)
        drift = pivoting.basis.solve(self.trace * pivoting.beta[pivoting.basis.rows], 0)[0]
        return bool(max(rounding, self.trace * alpha.max(), *np.abs(drift)) < tie / 2**16)

    def _is_unique(self, alpha: Numbers, tight: Mask) -> bool:
        if not tight.any():
            return True
        Z = self.pivoting.rough
        sizes = np.abs(Z).max(axis=0)
        P = np.column_stack([np.full(len(Z), self.problem.bias), Z / np.where(sizes > 0, sizes, 1)])
        U, widths, _ = np.linalg.svd((P * self.problem.y[:, None])[tight], full_matrices=False)
        U = U[:, widths > 1e-14 * widths[0]]
        return U.shape[1] == len(U) or is_only_one(U, alpha[tight] == 0, (alpha == self.C)[tight])

    def _witness(self, alpha: Numbers, square: Number) -> Witness | None:
        """Where only the trace keeps α finite, although no feature is too thin to be seen."""
        problem, sizes = self.problem, np.abs(self.pivoting.Z).max(axis=0)
        thin = ((sizes > 0) & (sizes * sizes < power_of_two(-self.span))).any()
        if problem.C is not None or thin or square > power_of_two(-64) * alpha.sum():
            return None
        weights = rounded(alpha / alpha.sum()) * (1 + problem.bias)
        rows = np.flatnonzero(weights > 1e-20)
        return Witness(rows, weights[rows], None)
