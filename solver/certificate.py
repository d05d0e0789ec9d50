"""Proves an answer optimal, by checking the KKT conditions of the problem that `general.py` states.
It uses only the answer's own α, w and b, and checks every constraint (*row*).

The problem is convex, so an answer that meets them is optimal, whichever method found it.
"""

import math
from dataclasses import dataclass

import numpy as np

from . import tolerances
from .basics.arrays import Floats
from .boundary import Hyperplane, KernelSum
from .general import Candidate


@dataclass(frozen=True)
class Certificate:
    """The residual of each KKT condition, as a share of its tolerance. At most 1 passes."""

    bounds: float
    """Dual feasibility: 0 ≤ αₙ ≤ Cₙ."""
    equalities: float
    """Dual feasibility: Σαₙyₙ = Δ, or without a bias b = 0. In a ν problem, Σαₙ = S too."""
    slackness: float
    """Primal feasibility and complementary slackness: αₙ = 0 wherever a constraint has room to
    spare, and αₙ = Cₙ wherever it needs slack. For the squared loss, αₙ = 2Cₙξₙ."""
    stationarity: float
    """w = ΣαₙyₙΦ(xₙ), and ‖w‖ is its length."""
    duality_gap: float
    """The primal and the dual objective are equal."""

    @property
    def holds(self) -> bool:
        """Whether every condition is met, which proves the answer optimal."""
        return self.is_kkt_point and self.stationarity <= 1 and self.duality_gap <= 1

    @property
    def is_kkt_point(self) -> bool:
        """Whether the conditions on α hold. An indefinite K has no w, and so no others."""
        return self.bounds <= 1 and self.equalities <= 1 and self.slackness <= 1


def certify(candidate: Candidate) -> Certificate:
    """Measure how closely a proposed answer meets each KKT condition."""
    tolerance = _MarginTolerance(candidate)
    return Certificate(
        bounds=_bounds_residual(candidate),
        equalities=_equalities_residual(candidate),
        slackness=_slackness_residual(candidate, tolerance),
        stationarity=_stationarity_residual(candidate, tolerance),
        duality_gap=_duality_gap_residual(candidate, tolerance),
    )


class _MarginTolerance:
    """How closely f must meet a KKT condition, and how much more is allowed for its rounding."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate, problem, f = candidate, candidate.problem, candidate.f
        mean = float(f.sum()) / len(f)
        self.spread = max(float(f.max()) - mean, mean - float(f.min()))
        self.unit = problem.f_unit
        if problem.is_homogeneous:
            # A one-class SVM's margin is |b|. One far point can make the spread far larger.
            self.unit = candidate.rho or abs(candidate.boundary.b) or self.spread
        self.in_f = tolerances.KKT * min(self.unit, self.spread)

    def rounding_errors(self) -> Floats:
        """The rounding error of each row's constraint. It is seldom needed, and takes a pass."""
        candidate, problem = self.candidate, self.candidate.problem
        terms = problem.repeat_for_rows(candidate.boundary.term_sizes(problem.X))
        rest = abs(candidate.boundary.b) + abs(candidate.rho)
        if problem.targets is not None:
            rest += float(np.abs(problem.targets).max())
        allowed = tolerances.ROUNDING * terms
        if not problem.kernel.is_linear and (candidate.norm or not problem.is_homogeneous):
            allowed = np.minimum(allowed, tolerances.MAX_KERNEL_ROUNDING * self.unit)
        return allowed + tolerances.ROUNDING * rest


def _bounds_residual(candidate: Candidate) -> float:
    alpha = candidate.alpha
    return 0.0 if ((alpha >= 0) & (alpha <= candidate.problem.upper_bounds)).all() else math.inf


def _equalities_residual(candidate: Candidate) -> float:
    problem, alpha = candidate.problem, candidate.alpha
    if problem.alpha_sum is None and candidate.rho != problem.rho:
        return math.inf
    if not problem.bias:
        return 0.0 if candidate.boundary.b == 0 else math.inf
    total = float(alpha.sum())
    residual = abs(float(alpha @ problem.y) - problem.delta)
    if problem.alpha_sum is not None:
        if candidate.rho > problem.max_rho:
            return math.inf
        surplus = total - problem.alpha_sum
        residual = max(residual, surplus if candidate.rho == problem.max_rho else abs(surplus))
    return _relative_to(residual, tolerances.EQUALITY * total)


def _slackness_residual(candidate: Candidate, tolerance: _MarginTolerance) -> float:
    room = candidate.margins - candidate.rho
    if candidate.problem.squared_loss:
        room += candidate.xi
    # A row that is reported to be on its margin is held to that, whatever its α.
    excused = ((room > 0) & (candidate.alpha == 0)) | ((room < 0) & candidate.bounded)
    violations = np.where(excused & ~candidate.is_tight, 0.0, np.abs(room))
    if (worst := float(violations.max())) <= tolerance.in_f:
        return _relative_to(worst, tolerance.in_f)
    allowed = tolerance.in_f + tolerance.rounding_errors()
    row = int((violations - allowed).argmax())
    return _relative_to(float(violations[row]), float(allowed[row]))


def _stationarity_residual(candidate: Candidate, tolerance: _MarginTolerance) -> float:
    problem, boundary, norm = candidate.problem, candidate.boundary, candidate.norm
    beta = candidate.coefficients
    if isinstance(boundary, Hyperplane):
        w, Z = boundary.weights, problem.kernel.family.feature_map(problem.X)
        Z = Z - Z.sum(axis=0) / len(Z) if problem.can_be_centred else Z
        residual, size = float(np.abs(w - beta @ Z).max()), float(np.abs(w).max())
        allowed = tolerances.KKT * size
        if residual > allowed:
            terms = problem.sum_by_point(candidate.alpha) @ np.abs(Z)
            allowed += tolerances.CANCELLATION * float(terms.max())
        length = math.hypot(*w.tolist())
        of_length = _relative_to(abs(norm - length), tolerances.KKT * length)
        return max(_relative_to(residual, allowed), of_length)
    if isinstance(boundary, KernelSum) and not _is_expansion_of(boundary, problem.X, beta):
        return math.inf
    # With K alone, w is the sum itself. What is left to check is its length: ‖w‖² = Σβₙ(w·Φ(xₙ)).
    if not norm:  # then f is constant
        return _relative_to(tolerance.spread, float(tolerance.rounding_errors().max()))
    residual = abs(norm**2 - float(beta @ (candidate.f - boundary.b)))
    allowed = tolerances.KKT * norm**2
    if residual > allowed:
        allowed += _rounding_of_objective(candidate, tolerance)
    return _relative_to(residual, allowed)


def _is_expansion_of(f: KernelSum, X: Floats, beta: Floats) -> bool:
    support = beta.nonzero()[0]
    return np.array_equal(f.coefficients, beta[support]) and np.array_equal(f.vectors, X[support])


def _duality_gap_residual(candidate: Candidate, tolerance: _MarginTolerance) -> float:
    primal, dual = candidate.primal_objective, candidate.dual_objective
    allowed = tolerances.KKT * max(abs(primal), abs(dual))
    if abs(primal - dual) > allowed:
        allowed += tolerance.in_f * float(candidate.alpha.sum())
        allowed += _rounding_of_objective(candidate, tolerance)
    return _relative_to(abs(primal - dual), allowed)


def _rounding_of_objective(candidate: Candidate, tolerance: _MarginTolerance) -> float:
    """How far rounding may move an objective: each row's rounding enters once, times its α."""
    return 2 * float(candidate.alpha @ tolerance.rounding_errors())


def _relative_to(residual: float, allowed: float) -> float:
    """The residual as a share of what is allowed. At most 1 passes."""
    if residual == 0:
        return 0.0
    return residual / allowed if allowed > 0 else math.inf
