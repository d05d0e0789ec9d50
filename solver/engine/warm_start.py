"""Chooses where an optimiser starts: at the answer `before` the user's last edit or, for Newton's
method on a large problem, at the solution for a low-rank approximation of the kernel matrix K.

A `Space` is the dual problem in scaled units, and a `DualState` is an α with its w and gradient. A
*row* is one margin constraint, with its α; in regression a point has two. A *group* is the rows
that share one equality of the dual, and one bias; ν-SVC and ν-SVR have two. The *active set* says
which α are 0, C or *free*, in between. β is αy, z is Φ(x), and a row's *score* is w·z.
"""

from functools import cached_property

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.boundary import KernelSum
from marginlab.solver.general import Candidate, GeneralProblem

from .feature_space import FeatureSpace
from .gram_matrix import BandedGram
from .gram_space import GramSpace
from .low_rank import incomplete_cholesky
from .newton import Newton
from .space import DualState, Space

_MIN_LOW_RANK_POINTS, _MAX_RANK = 400, 250
_MIN_VALUES_TO_UPDATE = 40_000  # kernel values; fewer are quicker to compute again


class WarmStart:
    """The α that a solve starts from: 0, or that of the answer before an edit."""

    def __init__(self, space: Space, before: Candidate | None) -> None:
        self.space, self.before, self.alpha = space, before, np.zeros(len(space.y))
        """`alpha` is the earlier α, adjusted to the present bounds to keep its active set."""
        if before is None:
            return
        old, new = before.problem, space.problem
        self.earlier_rows = rows = _earlier_rows(old, new)
        self.earlier_alpha = np.where(rows >= 0, before.alpha[rows], 0.0)
        alpha, bounded = self.earlier_alpha * space.alpha_scale, before.bounded[rows] & (rows >= 0)
        weighted = old.weights is not None or new.weights is not None
        if bounded.any() and (weighted or (old.C, old.squared_loss) != (new.C, new.squared_loss)):
            if new.is_hard_margin or new.squared_loss:
                self.before = None
                return
            alpha = np.where(bounded, space.C, alpha * (new.upper_bounds / old.upper_bounds[rows]))
        self.alpha = np.minimum(alpha, space.C)
        if before.rho == new.max_rho:  # ν-SVR with ε = 0: raise Σα to its required sum
            room = np.tile((space.C - self.alpha).reshape(2, -1).min(axis=0), 2)
            shortfall = np.abs(space.group_totals).sum() - self.alpha.sum()
            self.alpha += room * np.clip(shortfall / (room.sum() or 1), 0, 1)

    @cached_property
    def state(self) -> DualState:
        """The starting α, with the w and gradient of the earlier f on the present points. Computing
        w = Σαyz afresh would let a large C magnify the effect of a small edit."""
        if self.before is None:
            return self.space.state_at(self.alpha)
        beta = self.earlier_alpha * self.space.y / self.space.f_unit
        return _with_earlier_f(self.space, self.alpha, self.before, self.earlier_rows, beta)


def _with_earlier_f(
    space: Space, alpha: Floats, before: Candidate, rows: Rows, beta: Floats
) -> DualState:
    """The state that has this α, and the f of the answer `before` on the present points."""
    old, new = before.problem, space.problem
    f = before.boundary
    if (old.kernel, old.X.shape[1], old.bias) != (new.kernel, new.X.shape[1], new.bias):
        return space.state_at(alpha)
    if not isinstance(space, GramSpace):
        w = None if f.weights is None else f.weights * (space.length_unit / space.f_unit)
        return space.state_at(alpha, w)
    if isinstance(f, KernelSum) and len(f.vectors) * len(new.X) > _MIN_VALUES_TO_UPDATE:
        _update_earlier_scores(space, before, f, rows, beta)
    free = (alpha > 0) & (alpha < space.C)
    for members, shortfall in zip(space.group_masks(), space.equality_residual(beta), strict=True):
        if (movers := members & free).any():
            beta[movers] += shortfall / movers.sum()
        else:
            beta[np.where(members, np.abs(beta), -1).argmax()] += shortfall
    return space.state_at(alpha, beta)


def _earlier_rows(old: GeneralProblem, new: GeneralProblem) -> Rows:
    """Each row's place in the earlier problem, or −1. A point that moved keeps its row."""
    n, d = len(new.y), new.X.shape[1]
    in_place = np.where(old.y == new.y, np.arange(n), -1) if len(old.y) == n else np.full(n, -1)
    if old.X.shape[1] != d:
        return in_place
    if old.X.shape == new.X.shape and np.count_nonzero(old.X != new.X) // d <= max(1, n // 16):
        return in_place
    old_keys, new_keys = row_hashes(old), row_hashes(new)
    order = np.argsort(old_keys)
    rows = order[np.searchsorted(old_keys[order], new_keys).clip(max=len(order) - 1)]
    found = (old_keys[rows] == new_keys) & (old.y[rows] == new.y)
    return np.where(found, rows, -1) if 2 * found.sum() > min(n, len(order)) else in_place


def row_hashes(problem: GeneralProblem) -> Floats:
    """A number for each row, which rows that differ are unlikely to share."""
    mix = np.cos(np.arange(problem.X.shape[1]) + 1.0)
    of_point = problem.repeat_for_rows((problem.X * mix).sum(axis=1))
    return of_point + problem.y * (1 + np.pi * problem.r)


def _update_earlier_scores(
    space: GramSpace, before: Candidate, f: KernelSum, rows: Rows, beta: Floats
) -> None:
    """Update the earlier w·zₙ for the support vectors that came or went, to spare a pass over K."""
    old, new = before.problem, space.problem
    old_X, X = old.repeat_for_rows(old.X), new.repeat_for_rows(space.X)
    stayed = (rows >= 0) & (old_X[rows] == X).all(axis=1)
    same_shift = f.is_shifted == space.family.is_shifted(space.diameter)
    if 2 * stayed.sum() < len(X) or not same_shift:
        return
    scores = old.repeat_for_rows(before.f)[rows] - f.b
    scores[~stayed] = f(X[~stayed]) - f.b
    kept = np.where(stayed, beta, 0)
    lost = before.alpha * old.y - np.bincount(rows[stayed], kept[stayed] * space.f_unit, len(old.y))
    gone = lost.nonzero()[0]
    scores -= new.repeat_for_rows(lost[gone] @ space.kernel(old_X[gone], space.X))
    space.cache_scores(kept, scores / space.f_unit)


def kkt_violations(space: Space, state: DualState) -> tuple[Floats, Floats]:
    """The biases that the free rows suggest, and how far each row's gradient is on the wrong side
    of its bias."""
    rising, falling = space.movable_gradients(state)
    free, biases = space.free_rows(state.alpha), np.zeros(len(space.group_totals))
    for group, members in enumerate(space.group_masks(free)):
        if members.any():
            biases[group] = np.median(state.gradient[free[members]])
        else:
            ends = space.bias_intervals(rising, falling)[group]
            biases[group] = ends[np.isfinite(ends)].mean()
    b = space.bias_of_rows(biases)
    return biases, np.maximum(rising - b, b - falling).clip(0)


def is_nearly_optimal(space: Space, state: DualState, few: int) -> bool:
    """Whether at most `few` rows are free, and about `few` or fewer must join or leave a bound."""
    if len(space.free_rows(state.alpha)) > few:
        return False
    violators = np.count_nonzero(kkt_violations(space, state)[1])
    # A row that does so changes Σαyz, and its group's Σαy, by at most C.
    beta = state.alpha * space.y
    mismatch = np.abs(
        np.append(space.w_from_beta(beta) - state.w, space.equality_residual(beta) / 4)
    ).max()
    return bool(violators + 4 * mismatch / space.C.max() <= few)


def start_newton(space: Space, state: DualState) -> Newton:
    """Set up Newton's method at this state, rounding the hinge's corner over a width that grows
    with the KKT violations. From α = 0, a large kernel problem first runs on a low-rank K."""
    n, y, problem = len(space.y), space.y, space.problem
    max_width = 2.0
    if problem.targets is None and not problem.is_homogeneous:  # w·z can be no larger than this
        minority = min(space.C[y > 0].sum(), space.C[y < 0].sum()) if space.bias else space.C.sum()
        max_width = min(max_width, 4 * float(minority) * space.max_K) or 1.0
    if state.alpha.any():
        biases, violations = kkt_violations(space, state)
        error = space.w_from_beta(state.alpha * y) - state.w
        mismatch = float(np.abs(error).sum() / (np.abs(state.w).sum() + np.abs(error).sum() or 1))
        width = max(float(violations.sum()) / n, mismatch / 10, 1e-4 * max_width)
        return Newton(space, state, biases, min(width, max_width))
    newton = Newton(space, state, np.zeros(len(space.group_totals)), max_width)
    many = len(problem.X) >= _MIN_LOW_RANK_POINTS
    if many and isinstance(space, GramSpace) and not isinstance(space.matrix, BandedGram):
        _run_low_rank_stages(space, newton)
    return newton


def _run_low_rank_stages(space: GramSpace, newton: Newton) -> None:
    """Advance `newton` through its first, costliest stages on a low-rank approximation of K. Each
    stage adds a ridge R to K's diagonal, so errors in K that are well below R do not matter."""
    n, problem = len(space.X), space.problem
    tolerance = min(max(1e-6 / float(space.C.max()), 1e-13), 1e-5)
    rough = incomplete_cholesky(space.X, space.family.gram, min(n // 6, _MAX_RANK), tolerance)
    if not len(rough.pivots):
        return
    low_rank = FeatureSpace(problem, rough.Z)
    first = Newton(low_rank, low_rank.state_at(np.zeros(len(space.y))), newton.b, 1.0)
    K_unit, unit = low_rank.length_unit**2, low_rank.f_unit / space.f_unit
    # A small C asks for a ridge far above K's own size, which only adds stages with every row in.
    first.R = min(newton.R, np.sqrt(0.2 * space.max_K * newton.R)) / K_unit
    for settled in first.stages():
        if settled or first.R * K_unit < 20 * rough.error:
            break
    newton.centre, newton.R = first.centre * unit / K_unit, first.R * K_unit / 2
    newton.steps = first.steps
    if settled and rough.error < 1e3 * tolerance:  # then few rows of K will be wanted twice
        newton.w = newton.centre
        f = space.boundary(newton.w, 0.0)
        space.cache_scores(newton.w, problem.repeat_for_rows(f(space.X) - f.b) / space.f_unit)
    else:  # the same f, which Σβₙzₙ would not be
        newton.w = np.zeros(len(space.y))
        newton.w[:n] = rough.beta_from_w(first.w * unit / low_rank.length_unit)
    newton.scores = space.update_scores(newton.w)
    newton.b = first.b * unit + float(np.mean(first.scores * unit - newton.scores))
