"""Defines `Space`: the SVM's dual problem in scaled units, on which the optimisers work.

    maximise  Σpₙβₙ − ½‖Σβₙzₙ‖² − ½ΣDₙβₙ²   over βₙ = αₙyₙ, with 0 ≤ αₙ ≤ Cₙ,
    subject to a fixed Σβₙ in each group of rows.

A *row* is one margin constraint yₙf(xₙ) ≥ rₙ − ξₙ; in regression a point has two. Its features are
zₙ = Φ(xₙ), and its *score* is w·zₙ, where w = Σβₙzₙ. `linear_term` is pₙ = yₙrₙ, which is yₙ in
C-SVC. `loss_diagonal` is Dₙ, which is 1/(2Cₙ) for the squared loss and otherwise 0.

A *group* is the rows that share one equality, and one bias. ν-SVC and ν-SVR have two groups, an SVM
without a bias has none, and the rest have one. The gradient gₙ = pₙ − w·zₙ − Dₙβₙ is also the bias
that would put row n on its margin. α is optimal when, within each group, no β that can rise
(LIBSVM's I_up) has a larger gradient than one that can fall (I_low); the bias may be anything in
between. Without a bias, 0 must lie between them.

`b_offset` is subtracted from p and from the biases. With a small C, b is so close to the heavier
class's label that storing b itself would round away the digits that decide the support vectors.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Protocol

import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Mask, Rows
from marginlab.solver.boundary import Boundary
from marginlab.solver.general import GeneralProblem

Step = tuple[Floats, Floats, Floats]
KKTSolver = Callable[[Floats, Floats, Floats], Step]
"""Maps (w_error, residual, shortfall), which are the errors in w = Σβz, in some rows' margin
equations and in the equalities, to the step (δβ, δw, δb). With R added to K's diagonal, it solves

    δw = w_error + Σδβₙzₙ,   δw·zₙ + δb + Rₙδβₙ = residualₙ,   Σδβₙ = shortfall in each group.
"""
OneBiasStep = tuple[Floats, Floats, float]
OneBiasSolver = Callable[[Floats, Floats, float], OneBiasStep]
"""A `KKTSolver` whose rows are all in one group. Without a bias, δb = 0."""
LeastNorm = tuple[Floats, bool]
"""The optimal α of least norm, and whether it is the only optimal α."""

_NU_SVR_RIDGE = 2e-12
"""The least ridge in ν-SVR, as a share of K's largest value. Duplicate points on both edges of the
tube make its equations singular, and with less, rounding would break the two equalities."""
_ALPHA_SUM = 16  # in the engine's units, where only the equalities set the size of α


@dataclass
class DualState:
    """α, with the w and the gradient that go with it."""

    alpha: Floats
    w: Floats
    """The weights in a `FeatureSpace`; in a `GramSpace`, the coefficients β of w = Σβz."""
    gradient: Floats


class MarginEquations(Protocol):
    """The equations that put some rows exactly on their margins, factorised."""

    basis: Rows
    """The rows whose α are the unknowns of these equations."""

    def solve(self, alpha: Floats) -> tuple[Floats, Floats]:
        """The basis's α, and the w, that satisfy the equations while every other α is fixed."""

    def project_row(self, row: int) -> tuple[Floats, float]:
        """The coefficients of the basis's combination nearest to a row's z, and the distance²."""

    def rounding_errors(self, alpha: Floats) -> tuple[Floats, float]:
        """Estimates of the rounding error in each α that `solve` gave, and in f."""


class Space(ABC):
    """The dual in the engine's units. `FeatureSpace` lists each zₙ, and `GramSpace` has only K."""

    dimension: int | None
    """The number of features, or None if only the kernel matrix K is known."""
    min_ridge: float
    """The smallest ridge (an addition to K's diagonal) that is not lost to rounding."""

    def __init__(self, problem: GeneralProblem, scale: float, max_K: float) -> None:
        self.problem, self.y, self.bias = problem, problem.y, problem.bias
        self.length_unit, self.max_K = scale, max_K
        """Φ(x) is divided by `length_unit`, and `max_K` is then the size of the largest zₙ·zₘ."""
        self.f_unit = problem.f_unit
        """The user's decision function f is the engine's times this."""
        if problem.is_homogeneous:
            size = (problem.alpha_sum or problem.delta) * scale**2 * (max_K or 1) / _ALPHA_SUM
            self.f_unit = 2.0 ** math.frexp(size)[1]
        self.alpha_scale = scale**2 / self.f_unit
        """The engine's α is the user's times this."""
        self.C = problem.upper_bounds * self.alpha_scale
        self.loss_diagonal = 1 / (2 * scale**2 * problem.costs) if problem.squared_loss else None
        self.groups, totals = problem.equality_groups()
        self.group_totals = totals * self.alpha_scale

        self.b_offset, self.linear_term_error = _b_offset(problem), 0.0
        if (targets := problem.targets) is None:
            self.linear_term = self.y * problem.rho - self.b_offset
        else:
            self.linear_term = (targets - self.b_offset + self.y * problem.rho) / self.f_unit
            size = float(np.abs(targets).max()) + abs(problem.rho)
            self.linear_term_error = EPS * size / self.f_unit
            """How far rounding to binary may have moved p from what was typed."""

    def state_at(self, alpha: Floats, w: Floats | None = None) -> DualState:
        w = self.w_from_alpha(alpha) if w is None else w
        return DualState(alpha, w, self.gradient(alpha, self.update_scores(w)))

    def zero_state(self) -> DualState:
        return self.state_at(np.zeros(len(self.y)))

    def gradient(self, alpha: Floats, scores: Floats) -> Floats:
        """The dual's gradient with respect to β: gₙ = pₙ − w·zₙ − Dₙβₙ, where `scores` is w·zₙ."""
        if self.loss_diagonal is None:
            return self.linear_term - scores
        return self.linear_term - scores - self.loss_diagonal * alpha * self.y

    def loss_diagonal_at(self, rows: Rows) -> Floats:
        return np.zeros(len(rows)) if self.loss_diagonal is None else self.loss_diagonal[rows]

    def scores_of(self, state: DualState) -> Floats:
        """w·zₙ for every row, recovered from the gradient."""
        return self.gradient(state.alpha, state.gradient)

    def free_rows(self, alpha: Floats) -> Rows:
        """The rows whose α is strictly between its bounds."""
        return ((alpha > 0) & (alpha < self.C)).nonzero()[0]

    def group_masks(self, rows: Rows | slice = slice(None)) -> list[Mask]:
        """For each group, which of these rows belong to it."""
        return list(self.groups[rows].T > 0)

    def bias_of_rows(self, biases: Floats, rows: Rows | slice = slice(None)) -> Floats | float:
        """Each row's bias, from each group's: one number, where all the rows share it."""
        return self.groups[rows] @ biases if len(biases) > 1 else float(sum(biases.tolist()))

    def surplus(self, biases: Floats, gradient: Floats, rows: Rows | slice = slice(None)) -> Floats:
        """The surplus yₙf(xₙ) − rₙ of each row's constraint. It is negative inside the margin."""
        return self.y[rows] * (self.bias_of_rows(biases, rows) - gradient)

    def beta_bounds(self) -> tuple[Floats, Floats]:
        """The least and the greatest β of each row."""
        return np.where(self.y > 0, 0, -self.C), np.where(self.y > 0, self.C, 0)

    def equality_residual(self, beta: Floats) -> Floats:
        """For each group, the required Σβ minus the actual Σβ."""
        return self.group_totals - beta @ self.groups

    def meets_equalities(self, beta: Floats) -> Mask:
        """For each group, whether β meets its equality."""
        allowed = tolerances.EQUALITY_ROUNDING * float(np.abs(beta).sum())
        return np.abs(self.equality_residual(beta)) <= allowed

    def movable_gradients(self, state: DualState) -> tuple[Floats, Floats]:
        """The gradient where β can rise (else −∞), and the gradient where it can fall (else +∞)."""
        positive, above, below = self.y > 0, state.alpha > 0, state.alpha < self.C
        rises, falls = np.where(positive, below, above), np.where(positive, above, below)
        return np.where(rises, state.gradient, -np.inf), np.where(falls, state.gradient, np.inf)

    def violator_ranks(self, rising: Floats, falling: Floats) -> Floats:
        """Sort keys for the rows: one array for each group's I_up and one for its I_low. The worst
        KKT violator has the lowest key, and a row outside the set has +∞."""
        ranks = np.array([-rising, falling])
        if len(self.group_totals) < 2:
            return ranks
        return np.vstack([np.where(members, ranks, np.inf) for members in self.group_masks()])

    def bias_intervals(
        self, rising: Floats, falling: Floats, rows: Rows | slice = slice(None)
    ) -> Floats:
        """For each group, the least and the greatest bias that these rows allow, of shape
        (groups, 2). Short of the optimum, the two cross."""
        rising, falling = rising[rows], falling[rows]
        ends = [
            (rising.max(where=each, initial=-np.inf), falling.min(where=each, initial=np.inf))
            for each in self.group_masks(rows)
        ]
        return np.reshape(ends, (-1, 2))

    def kkt_gap(self, rising: Floats, falling: Floats, rows: Rows | slice = slice(None)) -> float:
        """LIBSVM's m(α) − M(α) on these rows, for the worst group. At their optimum it is ≤ 0."""
        if not self.bias:
            return max(float(rising[rows].max()), 0) - min(float(falling[rows].min()), 0)
        low, high = self.bias_intervals(rising, falling, rows).T
        return float((low - high).max())

    def kkt_solver(self, rows: Rows, ridge: Floats) -> KKTSolver:
        """The equations that put these rows on their margins, factorised. A group with none of
        these rows keeps its bias."""
        solve = self.one_bias_kkt_solver(rows, ridge)
        present = [len(rows) > 0] if self.bias else []
        if len(self.group_totals) > 1:
            present = [bool(column.any()) for column in self.groups[rows].T]
        if sum(present) < 2:

            def with_one_bias(w_error: Floats, residual: Floats, shortfall: Floats) -> Step:
                step, dw, db = solve(w_error, residual, sum(compress(shortfall.tolist(), present)))
                return step, dw, np.array([db if each else 0.0 for each in present])

            return with_one_bias

        # The second group's bias differs from the first's by one more unknown, which is eliminated.
        in_second = self.groups[rows, 1]
        unit_step, unit_dw, unit_db = solve(self.w_from_beta(np.zeros(len(self.y))), in_second, 0.0)

        def with_two_biases(w_error: Floats, residual: Floats, shortfall: Floats) -> Step:
            step, dw, db = solve(w_error, residual, float(shortfall.sum()))
            db_gap = (in_second @ step - shortfall[1]) / (in_second @ unit_step)
            db -= db_gap * unit_db
            return step - db_gap * unit_step, dw - db_gap * unit_dw, np.array([db, db + db_gap])

        return with_two_biases

    def w_from_alpha(self, alpha: Floats) -> Floats:
        """w = Σαyz."""
        return self.w_from_beta(alpha * self.y)

    def update_scores(self, w: Floats) -> Floats:
        """w·zₙ for every row. A subclass may save work by updating the last call's result."""
        return self.compute_scores(w)

    @abstractmethod
    def w_from_beta(self, beta: Floats) -> Floats:
        """Σβz."""

    @abstractmethod
    def compute_scores(self, w: Floats) -> Floats:
        """w·zₙ for every row."""

    @abstractmethod
    def squared_norm(self, w: Floats, scores: Floats) -> float:
        """‖w‖², given its scores."""

    @abstractmethod
    def norm(self, state: DualState) -> float:
        """‖w‖, and exactly 0 where it is only rounding."""

    @abstractmethod
    def tie_tolerance(self, state: DualState, basis: Rows) -> float:
        """How far two entries of the gradient may differ and still count as equal."""

    @abstractmethod
    def one_bias_kkt_solver(self, rows: Rows, ridge: Floats) -> OneBiasSolver:
        """The factorised equations that put these rows on their margins, with one bias for all."""

    @abstractmethod
    def margin_equations(self, rows: Rows) -> MarginEquations:
        """The equations that put these rows exactly on their margins."""

    @abstractmethod
    def least_norm_alpha(self, rows: Rows, alpha: Floats, groups: Floats) -> LeastNorm | None:
        """The shortest α within bounds on these rows that has the same Σαyz and, in each column of
        `groups`, the same Σαy; and whether it is the only one. None if there is none."""

    @abstractmethod
    def gram(self, rows: Rows) -> Floats:
        """zᵢ·zⱼ among these rows."""

    @abstractmethod
    def explicit_features(self, w: Floats) -> tuple[Floats, Floats]:
        """Z, whose row n is zₙ, and w as weights on Z. Where only K is known, ZZᵀ = K."""

    @abstractmethod
    def boundary(self, w: Floats, b: float) -> Boundary:
        """The decision function in the user's units, from w and b in the space's own."""


def _b_offset(problem: GeneralProblem) -> float:
    """Roughly the best b for w = 0: the median target, or the label of the heavier class."""
    if not problem.bias or problem.is_hard_margin:
        return 0.0
    if problem.targets is not None:
        return float(np.median(problem.targets[:: len(problem.y) // 64 + 1]))
    if problem.squared_loss:
        return 0.0
    imbalance = float(problem.y.sum() if problem.weights is None else problem.y @ problem.weights)
    return problem.rho * float(np.sign(round(imbalance, 9)))


class IterativeMarginEquations:
    """`MarginEquations` for any rows, independent or not, solved by iterative refinement. A tiny
    ridge lets them be factorised; if they have no solution, the step is then so long that some α
    meets a bound. With `factorise=False`, `solve` leaves α unchanged."""

    def __init__(self, space: Space, rows: Rows, factorise: bool = True) -> None:
        self.space, self.basis = space, rows
        self.diagonal = space.loss_diagonal_at(rows)
        self.kkt_solver: KKTSolver = lambda w_error, rows, sums: (0 * rows, w_error, 0 * sums)
        if len(rows) and factorise:
            ridge = space.min_ridge
            if space.problem.targets is not None and len(space.group_totals) > 1:
                ridge = max(ridge, _NU_SVR_RIDGE * space.max_K)
            self.kkt_solver = space.kkt_solver(rows, np.maximum(self.diagonal, ridge))
        self.residuals: tuple[Floats, Floats, Floats] | None = None
        """The errors that `solve` last measured, as the three arguments of a `KKTSolver`."""

    def solve(self, alpha: Floats) -> tuple[Floats, Floats]:
        space, rows = self.space, self.basis
        beta = alpha * space.y
        w, b, worst = space.w_from_beta(beta), np.zeros(len(rows)), np.inf
        for turn in range(6):
            scores = space.update_scores(w)[rows]
            residual = space.linear_term[rows] - scores - self.diagonal * beta[rows] - b
            size = np.abs(residual).max(initial=0)
            self.residuals = (space.w_from_beta(beta) - w, residual, space.equality_residual(beta))
            is_improving = 8 * EPS * min(space.max_K, 1) < size < worst / 4
            if turn > (1 if space.dimension else 0) and not is_improving:
                break
            step, dw, db = self.kkt_solver(*self.residuals)
            beta[rows] += step
            w, b, worst = w + dw, b + space.bias_of_rows(db, rows), size
        return beta[rows] * space.y[rows], w

    def project_row(self, row: int) -> tuple[Floats, float]:
        space, unit = self.space, np.zeros(len(self.space.y))
        unit[row] = -1
        zeros = np.zeros(len(self.basis))
        shares, remainder, _ = self.kkt_solver(space.w_from_beta(unit), zeros, space.groups[row])
        distance = space.squared_norm(remainder, space.compute_scores(remainder))
        if space.loss_diagonal is not None:
            distance += float(self.diagonal @ shares**2) + space.loss_diagonal[row]
        return shares, max(distance, space.min_ridge)

    def rounding_errors(self, alpha: Floats) -> tuple[Floats, float]:
        return np.abs(self.kkt_solver(*self.residuals)[0]) if self.residuals else np.zeros(0), 0.0
