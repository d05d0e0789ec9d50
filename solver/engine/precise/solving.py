"""The last resort when double precision fails: solves the SVM's dual in arbitrary precision, and
tries again with more bits until the answer is accurate.

A `GeneralProblem` is the one form in which every type of SVM is stated. A *row* is one of its
margin constraints, with its α, and is *tight* if it holds with equality. A *group* is the rows in
one equality of the dual, and has its own bias. K is the kernel matrix, and f the decision function.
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
from marginlab.solver.solution import FailureCause, HullOverlap, SolverRun

from .interior_point import guess_alpha
from .kernel import PreciseGram
from .numbers import BigFloats, Budget, Unsolved, from_decimals, power_of_two, to_floats, to_mpfr
from .pivoting import ActiveSetMethod, Basis

MAX_MULTIPLICATIONS = 4e7
"""The budget of multiplications, about ten seconds' work. Kernels with a feature map, such as a
polynomial on unscaled data, usually get twenty times this."""
MAX_BITS = 8000
_MIN_WEIGHT = 1e-20  # a point with less weight takes no part in an overlap of the hulls


def solve_precisely(
    problem: GeneralProblem, alpha: Floats | None, run: SolverRun
) -> Iterator[Candidate | HullOverlap | FailureCause]:
    """Yields an optimum to be verified, a proof that no hard margin exists, or the cause of giving
    up. Each further item is computed with more bits. `alpha`, if given, is near the optimum."""
    family, n, d = problem.kernel.family, len(problem.y), problem.X.shape[1]
    allow_more = family.has_feature_map and not (alpha is not None and family.dimension(d) <= d)
    budget = Budget(MAX_MULTIPLICATIONS * (20 if allow_more else 1))
    rank = min(len(problem.X), family.dimension(d))
    free = 0 if alpha is None else np.count_nonzero((alpha > 0) & (alpha < problem.upper_bounds))
    if rank**2 * (n / 2 - rank / 3) + free**3 / 6 > budget.left / 2:
        yield FailureCause.TOO_MUCH_WORK
        return
    lost_bits = _expected_lost_bits(problem)
    while (bits := 3 * lost_bits + 320) <= MAX_BITS:
        run.bits = bits
        try:
            with gmpy2.context(precision=bits):
                outcome = _FixedPrecisionSolve(problem, alpha, lost_bits, budget).outcome()
        except Unsolved as error:
            yield error.args[0]
            return
        if outcome:
            yield outcome
        lost_bits *= 2


def _expected_lost_bits(problem: GeneralProblem) -> int:
    """How many bits the terms of f are expected to lose as they cancel."""
    family = problem.kernel.family
    if not family.has_feature_map:
        return 128
    size = math.log2(family.max_kernel_value(problem.X, math.inf) or 1)
    C = 1 if problem.is_hard_margin else problem.C / problem.f_unit
    return 32 + int(max(abs(size), abs(size + math.log2(C))))


class _FixedPrecisionSolve:
    """One solve at a fixed precision, which finds the optimum if the terms of f lose at most
    `lost_bits` bits as they cancel. Here f is in `f_unit`, and α in `f_unit`/(the largest K)."""

    def __init__(
        self, problem: GeneralProblem, alpha: Floats | None, lost_bits: int, budget: Budget
    ) -> None:
        self.problem, self.lost_bits, self.gram = problem, lost_bits, PreciseGram(problem)
        max_K, self.ridge = self.gram.max_value, power_of_two(-2 * lost_bits - 128)
        # Where only the equalities set the scale (ν-SVC, one-class), make α 2^lost_bits larger.
        self.f_unit = gmpy2.mpfr(problem.f_unit)
        if problem.is_homogeneous:
            self.f_unit = (problem.alpha_sum or problem.delta) * max_K / power_of_two(lost_bits)
        self.alpha_scale = max_K / self.f_unit
        self.C: BigFloats = to_mpfr(problem.upper_bounds) * self.alpha_scale
        diagonal = np.zeros(len(self.C), dtype=object)
        if problem.squared_loss:
            diagonal = 1 / (2 * max_K * to_mpfr(problem.costs))
        linear = problem.y.astype(int) * from_decimals(problem.rho)
        if problem.targets is not None:
            linear = linear + from_decimals(problem.targets)
        self.groups, totals = problem.equality_groups()
        if totals.any():  # νN is a whole number wherever it was typed as one
            counts = [gmpy2.mpfr(f"{total / problem.C:.15g}") for total in totals]
            totals = np.array(counts) * problem.C * self.alpha_scale
        Z = self.gram.cholesky_factor(budget)
        basis = Basis(self.gram, diagonal + self.ridge, budget)
        self.method = ActiveSetMethod(Z, linear / self.f_unit, to_mpfr(totals), self.C, basis)
        if alpha is None:
            start = self._guess_alpha(to_floats(diagonal))
        else:
            start = to_mpfr(alpha) * self.alpha_scale
        self.method.run(np.minimum(start, self.C))

    def _guess_alpha(self, diagonal: Floats) -> BigFloats:
        """A starting α from the interior-point method, with C clipped to fit in doubles."""
        problem, method = self.problem, self.method
        size = power_of_two(self.lost_bits if problem.is_homogeneous else 0)
        C = to_floats(self.C / size).clip(1e-150, 2.0 ** min(self.lost_bits + 32, 800))
        r, totals = to_floats(method.linear) * problem.y, to_floats(method.totals / size)
        alpha = guess_alpha(method.Z_doubles, problem.y, r, C, diagonal, self.groups, totals)
        at_bound = (alpha == C) & np.isfinite(problem.upper_bounds)
        return np.where(at_bound, self.C, to_mpfr(alpha) * size)

    def outcome(self) -> Candidate | HullOverlap | None:
        """The optimum, or the proof that no hard margin exists; None if more bits are needed. An α
        within the tolerance `tie` of 0 or C is snapped to that bound."""
        problem, method, positive = self.problem, self.method, self.problem.y > 0
        alpha, w_squared, bounds = np.abs(method.beta), method.w @ method.w, problem.upper_bounds
        tie = power_of_two(-100) * min(1, (alpha.max() or 1) * (self.gram.diagonal.max() or 1))
        if not self._is_accurate(alpha, tie):
            return self._hull_overlap(alpha, w_squared)
        alpha = np.where(alpha < tie, 0, np.where(alpha > self.C - tie, self.C, alpha))
        gradient = method.gradient(np.arange(len(alpha)))
        rises = np.where(positive, alpha < self.C, alpha > 0)
        falls = np.where(positive, alpha > 0, alpha < self.C)
        lows = [max(gradient[each & rises], default=-np.inf) for each in self.groups.T > 0]
        highs = [min(gradient[each & falls], default=np.inf) for each in self.groups.T > 0]
        w_is_zero = w_squared <= tie**2
        biases, room = choose_biases(problem, np.array([lows, highs], object).T, tie, w_is_zero)
        b, rho = b_and_rho(problem, biases, self.f_unit)
        tight = np.abs(gradient - method.basis.groups @ biases) <= tie
        if (
            rho == problem.max_rho
        ):  # then Σα may fall short of its total, so drop what α and α* share
            alpha = alpha - np.tile(alpha.reshape(2, -1).min(axis=0), 2)
        # A free α may lie nearer to C than any double does, and must not pass for a bounded one.
        below = np.minimum(to_floats(alpha / self.alpha_scale), np.nextafter(bounds, 0))
        user_alpha = np.where(alpha < self.C, below, bounds)
        return Candidate(
            problem,
            self.gram.boundary(alpha * method.y, b * self.f_unit, self.f_unit),
            rho,
            user_alpha,
            0.0 if w_is_zero else float(gmpy2.sqrt(w_squared / self.gram.max_value) * self.f_unit),
            tight,
            to_floats(room * self.f_unit),
            problem.squared_loss or self._is_unique(alpha, tight),
        )

    def _is_accurate(self, alpha: BigFloats, tie: gmpy2.mpfr) -> bool:
        """Whether rounding, and the ridge added to K's diagonal, move α by far less than `tie`."""
        method, basis = self.method, self.method.basis
        rounding = method.noise / self.ridge * (alpha.sum() + 1)
        drift = basis.solve(self.ridge * method.beta[basis.rows], 0 * method.totals)[0]
        return bool(max(rounding, self.ridge * alpha.max(), *np.abs(drift)) < tie / 2**16)

    def _is_unique(self, alpha: BigFloats, tight: Mask) -> bool:
        """Whether no other α on the tight rows, within its bounds, gives the same w and Σαy."""
        if not tight.any():
            return True
        Z = self.method.Z_doubles
        sizes = np.abs(Z).max(axis=0)
        P = np.column_stack([self.groups, Z / np.where(sizes > 0, sizes, 1)])
        U, widths, _ = np.linalg.svd((P * self.problem.y[:, None])[tight], full_matrices=False)
        U = U[:, widths > tolerances.ZERO_EIGENVALUE * widths[0]]
        at_zero, at_C = alpha[tight] == 0, (alpha == self.C)[tight]
        return U.shape[1] == len(U) or is_unique_alpha(U, at_zero, at_C)

    def _hull_overlap(self, alpha: BigFloats, w_squared: gmpy2.mpfr) -> HullOverlap | None:
        """A point in both classes' convex hulls, if only the ridge keeps α finite; else None."""
        problem, sizes = self.problem, np.abs(self.method.Z).max(axis=0)
        thin = ((sizes > 0) & (sizes * sizes < power_of_two(-self.lost_bits))).any()
        if not problem.is_hard_margin or thin or w_squared > power_of_two(-64) * alpha.sum():
            return None
        weights = to_floats(alpha / alpha.sum()) * (2 if problem.bias else 1)
        rows = np.flatnonzero(weights > _MIN_WEIGHT)
        return HullOverlap(rows, weights[rows], None)
