"""The last resort when double precision fails: solves the SVM problem of `general.py` in arbitrary
precision, and tries again with more bits until the answer is accurate.

A *row* is one margin constraint, with its α. A *group* is the rows in one equality of the dual, and
has its own bias; ν-SVC and ν-SVR have two. `engine/space.py` defines the symbols, such as β = αy.
"""

import math
from collections.abc import Iterator

import gmpy2
import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.engine.least_norm import is_unique_alpha
from marginlab.solver.engine.polish import b_and_rho, choose_biases
from marginlab.solver.general import Candidate, GeneralProblem
from marginlab.solver.solution import Cause, Run, Witness

from .interior_point import guess_alpha
from .kernel import Indefinite, PreciseGram
from .numbers import Budget, Number, Numbers, TooMuchWork, as_typed, exactly, power_of_two, rounded
from .pivoting import ActiveSetMethod, Basis

MOST_PRODUCTS = 4e7
"""The budget of multiplications, about ten seconds' work. Polynomials, which courses set on raw
columns, get twenty times this."""
MOST_BITS = 8000


def solve_precisely(
    problem: GeneralProblem, alpha: Floats | None, run: Run
) -> Iterator[Candidate | Witness | Cause]:
    """An outcome for each precision that is tried. `alpha`, if given, is near the optimum."""
    family, n, d = problem.kernel.family, len(problem.y), problem.X.shape[1]
    patient = family.explicit and not (alpha is not None and family.dimension(d) <= d)
    budget = Budget(MOST_PRODUCTS * (20 if patient else 1))
    rank = min(len(problem.X), family.dimension(d))
    free = 0 if alpha is None else np.count_nonzero((alpha > 0) & (alpha < problem.bounds))
    if rank**2 * (n / 2 - rank / 3) + free**3 / 6 > budget.left / 2:
        yield Cause.TOO_MUCH_WORK
        return
    span = _first_span(problem)
    while (bits := 3 * span + 320) <= MOST_BITS:
        run.bits = bits
        try:
            with gmpy2.context(precision=bits):
                outcome = _Attempt(problem, alpha, span, budget).outcome()
        except (TooMuchWork, Indefinite) as error:
            yield Cause.TOO_MUCH_WORK if isinstance(error, TooMuchWork) else Cause.ROUNDING
            return
        if outcome:
            yield outcome
        span *= 2


def _first_span(problem: GeneralProblem) -> int:
    """How many bits the terms of f are expected to lose as they cancel."""
    family = problem.kernel.family
    if not family.explicit:
        return 128
    size = math.log2(family.largest_square(problem.X) or 1)
    C = 1 if problem.hard else problem.C / problem.unit
    return 32 + int(max(abs(size), abs(size + math.log2(C))))


class _Attempt:
    """One solve at a fixed precision, which finds the optimum if the terms of f lose at most `span`
    bits as they cancel. Here f is in `unit`, and α in `unit`/(K's peak)."""

    def __init__(
        self, problem: GeneralProblem, alpha: Floats | None, span: int, budget: Budget
    ) -> None:
        self.problem, self.span, self.gram = problem, span, PreciseGram(problem)
        peak, self.ridge = self.gram.peak, power_of_two(-2 * span - 128)
        # Where nothing else sets their size, α is made so large that f is not lost as it cancels.
        self.unit = gmpy2.mpfr(problem.unit)
        if problem.homogeneous:
            self.unit = (problem.alpha_sum or problem.delta) * peak / power_of_two(span)
        self.alpha_scale = peak / self.unit
        self.C: Numbers = exactly(problem.bounds) * self.alpha_scale
        diagonal = np.zeros(len(self.C), dtype=object)
        if problem.squared:
            diagonal = 1 / (2 * peak * exactly(problem.costs))
        linear = problem.y.astype(int) * as_typed(problem.rho)
        if problem.targets is not None:
            linear = linear + as_typed(problem.targets)
        self.groups, totals = problem.equalities()
        if totals.any():  # νN is a whole number wherever it was typed as one
            counts = [gmpy2.mpfr(f"{total / problem.C:.15g}") for total in totals]
            totals = np.array(counts) * problem.C * self.alpha_scale
        Z = self.gram.factor(budget)
        basis = Basis(self.gram, diagonal + self.ridge, budget)
        noise = power_of_two(56 - gmpy2.get_context().precision)
        self.method = ActiveSetMethod(Z, linear / self.unit, exactly(totals), self.C, basis, noise)
        if alpha is None:
            start = self._guess(rounded(diagonal))
        else:
            start = exactly(alpha) * self.alpha_scale
        self.method.run(np.minimum(start, self.C))

    def _guess(self, diagonal: Floats) -> Numbers:
        problem, method = self.problem, self.method
        size = power_of_two(self.span if problem.homogeneous else 0)
        C = rounded(self.C / size).clip(1e-150, 2.0 ** min(self.span + 32, 800))
        r, totals = rounded(method.linear) * problem.y, rounded(method.totals / size)
        alpha = guess_alpha(method.rough, problem.y, r, C, diagonal, self.groups, totals)
        return np.where((alpha == C) & np.isfinite(problem.bounds), self.C, exactly(alpha) * size)

    def outcome(self) -> Candidate | Witness | None:
        """The optimum, or the proof that no hard margin exists; None if it needs more bits."""
        problem, method, positive = self.problem, self.method, self.problem.y > 0
        alpha, square = np.abs(method.beta), method.w @ method.w
        tie = power_of_two(-100) * min(1, (alpha.max() or 1) * (self.gram.diagonal.max() or 1))
        if not self._is_accurate(alpha, tie):
            return self._witness(alpha, square)
        alpha = np.where(alpha < tie, 0, np.where(alpha > self.C - tie, self.C, alpha))
        gradient = method.gradient(np.arange(len(alpha)))
        rises = np.where(positive, alpha < self.C, alpha > 0)
        falls = np.where(positive, alpha > 0, alpha < self.C)
        intervals = [
            (
                max(gradient[each & rises], default=-np.inf),
                min(gradient[each & falls], default=np.inf),
            )
            for each in self.groups.T > 0
        ]
        flat = square <= tie**2
        biases, room = choose_biases(problem, np.array(intervals, object).reshape(-1, 2), tie, flat)
        b, rho = b_and_rho(problem, biases, self.unit)
        tight = np.abs(gradient - method.basis.groups @ biases) <= tie
        if rho == problem.max_rho:  # then Σα may fall short of S, so α and α* need not both push
            alpha = alpha - np.tile(alpha.reshape(2, -1).min(axis=0), 2)
        # A free α may lie nearer to C than any double does, and must not pass for a bounded one.
        most = np.where(alpha < self.C, np.nextafter(problem.bounds, 0), problem.bounds)
        published = np.where(
            alpha < self.C, np.minimum(rounded(alpha / self.alpha_scale), most), most
        )
        return Candidate(
            problem,
            self.gram.boundary(alpha * method.y, b * self.unit, self.unit),
            rho,
            published,
            0.0 if flat else float(gmpy2.sqrt(square / self.gram.peak) * self.unit),
            tight,
            rounded(room * self.unit),
            problem.squared or self._is_unique(alpha, tight),
        )

    def _is_accurate(self, alpha: Numbers, tie: Number) -> bool:
        """Whether both rounding and the ridge have moved α by much less than a tie."""
        method, basis = self.method, self.method.basis
        rounding = method.noise / self.ridge * (alpha.sum() + 1)
        drift = basis.solve(self.ridge * method.beta[basis.rows], 0 * method.totals)[0]
        return bool(max(rounding, self.ridge * alpha.max(), *np.abs(drift)) < tie / 2**16)

    def _is_unique(self, alpha: Numbers, tight: Mask) -> bool:
        if not tight.any():
            return True
        Z = self.method.rough
        sizes = np.abs(Z).max(axis=0)
        P = np.column_stack([self.groups, Z / np.where(sizes > 0, sizes, 1)])
        U, widths, _ = np.linalg.svd((P * self.problem.y[:, None])[tight], full_matrices=False)
        U = U[:, widths > tolerances.ZERO_EIGENVALUE * widths[0]]
        return U.shape[1] == len(U) or is_unique_alpha(
            U, alpha[tight] == 0, (alpha == self.C)[tight]
        )

    def _witness(self, alpha: Numbers, square: Number) -> Witness | None:
        """A point in both hulls, if α is kept finite only by the ridge added to K's diagonal."""
        problem, sizes = self.problem, np.abs(self.method.Z).max(axis=0)
        thin = ((sizes > 0) & (sizes * sizes < power_of_two(-self.span))).any()
        if not problem.hard or thin or square > power_of_two(-64) * alpha.sum():
            return None
        weights = rounded(alpha / alpha.sum()) * (2 if problem.bias else 1)
        rows = np.flatnonzero(weights > 1e-20)
        return Witness(rows, weights[rows], None)
