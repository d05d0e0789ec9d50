"""The decomposition method, which finds an approximate α for a large kernel problem in `large.py`.

As in SVMlight, each round takes a *working set* of a few hundred α that violate the KKT conditions,
solves the dual in those alone, and updates the gradient. The kernel matrix K is computed as it is
needed, usually in single precision, which is about as quick as a cache and takes no memory.

A `GramSpace` is the dual problem in scaled units, stated through K. A *row* is one margin
constraint with its α, and is *free* if 0 < α < C. β is αy, and lies between `floor` and `ceiling`.
A *group* is the rows in one equality of the dual, and has its own bias; ν-SVC and ν-SVR have two.
"""

import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.gram_blocks import GramBlocks
from marginlab.solver.recent_gram import RECENT_GRAM
from marginlab.solver.smo import smo

from .active_set import make_feasible
from .cholesky import cholesky_solver
from .gram_space import GramSpace
from .space import DualState

WORKING_SET_SIZE = 256
_HINGE_SMOOTHING = 0.12  # the width over which a ridge on K's diagonal rounds the hinge's corner
_MAX_STEPS, _FEW_CHANGES = 6, 2  # of the active-set method, on each working set
_LARGEST_ALPHA = 1e4  # α is expected to stay below this divided by K's largest value, whatever C is
_MAX_SINGLE_PRECISION = 3e4  # of ‖α‖·K: past it, single precision would blur the gradient
_SINGLE_RANGE = 1e6  # single precision is used only if K's largest value is within this factor of 1
_MIN_RIDGE = {4: 3e-5, 8: 1e-10}  # of K's largest value, by the bytes in a number


class Decomposition:
    """One run of the decomposition method. `run` improves the α in `state`, round by round."""

    def __init__(self, space: GramSpace, alpha: Floats, single: bool = True) -> None:
        self.space, self.rounds = space, 0
        self.floor, self.ceiling = space.beta_bounds()
        self.alpha_size = min(float(space.C.mean()), _LARGEST_ALPHA / (space.max_K or 1))
        size = self.alpha_size * space.max_K * len(alpha) ** 0.5
        single &= size < _MAX_SINGLE_PRECISION and 1 / _SINGLE_RANGE < space.max_K < _SINGLE_RANGE
        self.K = GramBlocks(space.problem.kernel, space.X, space.X, space.diameter, single)
        self.is_warm_start = bool(alpha.any())
        """If so, more solves are likely to follow, so kernel values are cached in `RECENT_GRAM`."""
        self.working_set: Rows = np.empty(0, np.intp)
        self.state = DualState(0 * alpha, 0 * alpha, space.linear_term)
        self.set_alpha(alpha)
        self.set_alpha(make_feasible(space, self.state))

    def set_alpha(self, alpha: Floats) -> None:
        """Take this α, and update the gradient."""
        space, problem, beta = self.space, self.space.problem, alpha * self.space.y
        by_point = problem.sum_by_point(change := beta - self.state.w)
        sums = None
        if self.is_warm_start:
            sums = RECENT_GRAM.multiply(
                problem.kernel, space.X, space.diameter, by_point, keep=True
            )
        if sums is None:
            moved = by_point.nonzero()[0]
            sums = self.K.multiply(by_point[moved], moved)
        gradient = self.state.gradient - problem.repeat_for_rows(sums)
        if space.loss_diagonal is not None:
            gradient -= space.loss_diagonal * change
        self.state = DualState(alpha, beta, gradient)

    def run(self, tolerance: float, max_rounds: int) -> bool:
        """Improve α until the largest KKT violation is at most `tolerance` × `typical_surplus`, or
        is negligible. Returns whether that happened within `max_rounds`."""
        for _ in range(max_rounds):
            rising, falling = self._measure_violations()
            if self.kkt_gap <= max(tolerance * self.typical_surplus, tolerances.SAME_POSITION / 4):
                return True
            self.rounds += 1
            progress = f"Finding the support vectors: the KKT violation is {self.kkt_gap:.2g}"
            with progress_stage(progress):
                self._solve_working_set(self._select_working_set(rising, falling))
        return False

    def violation_distances(self) -> Floats:
        """How far each row on a bound is from violating the KKT conditions: negative if it does."""
        self._measure_violations()
        return np.asarray(np.where(self.state.alpha == 0, self.surplus, -self.surplus))

    def _measure_violations(self) -> tuple[Floats, Floats]:
        """Sets `kkt_gap` (the largest KKT violation), `surplus` (each row's yf(x) − 1 in C-SVC) and
        `typical_surplus` (≤ 1). Returns the gradients where β can rise, and where it can fall."""
        space, state = self.space, self.state
        rising, falling = space.movable_gradients(state)
        ends = space.bias_intervals(rising, falling).tolist()
        gaps = [low - high for low, high in ends]
        self.kkt_gap = max(gaps) if gaps else space.kkt_gap(rising, falling)
        biases = [h if lo == -np.inf else lo if h == np.inf else (lo + h) / 2 for lo, h in ends]
        self.surplus = space.surplus(np.array(biases), state.gradient)
        spread = float(np.ptp(space.linear_term - state.gradient))
        mean = float(np.abs(self.surplus).mean())
        self.typical_surplus = min(max(2 * mean, spread / 20), spread, 1.0)
        if len(biases) == 2 and space.problem.is_homogeneous:
            self.typical_surplus = min(self.typical_surplus, abs(biases[1] - biases[0]) / 2)
        return rising, falling

    def _select_working_set(self, rising: Floats, falling: Floats) -> Rows:
        """Chooses the worst KKT violators in each group, among the β that can rise and those that
        can fall. Free rows of the last working set stay in, since the new rows disturb them."""
        alpha = self.state.alpha[self.working_set]
        is_free = (alpha > 0) & (alpha < self.space.C[self.working_set])
        kept = self.working_set[is_free][: WORKING_SET_SIZE // 2]
        ranks = self.space.violator_ranks(rising, falling)
        ranks[:, kept] = np.inf
        quota, new = min((WORKING_SET_SIZE - len(kept)) // len(ranks), len(rising) - 1), []
        for rank in ranks:
            rows = rank.argpartition(quota)[:quota]
            new.append(rows[rank[rows] < np.inf])
            ranks[:, new[-1]] = np.inf
        self.working_set = np.concatenate([*new, kept])
        return self.working_set

    def _solve_working_set(self, rows: Rows) -> None:
        """Solve the dual in these rows' α alone, roughly, and update the gradient."""
        space, state, points = self.space, self.state, self.space.points[rows]
        K, groups = self.K.block(points, points), space.groups[rows]
        gradient = -self.surplus[rows] * space.y[rows]  # minus the bias, to keep more digits
        if space.problem.can_be_centred and not space.is_positive_definite:
            # Σβ stays as it is, so moving the origin and adding a constant change no step. They
            # make K positive semidefinite, where it was so only on the vectors that sum to 0.
            K -= K.mean(axis=0)
            K -= K.mean(axis=1)[:, None] - space.max_K / len(K)
        if space.loss_diagonal is not None:
            np.einsum("ii->i", K)[:] += space.loss_diagonal[rows]
        ridge = _HINGE_SMOOTHING * min(self.kkt_gap, 1) / self.alpha_size
        ridge = max(ridge, _MIN_RIDGE[K.itemsize] * space.max_K)
        beta, bounds = state.w[rows], [self.floor[rows], self.ceiling[rows]]
        found = _active_set_steps(K, ridge, gradient, beta, bounds, groups)
        gain, curvature = float(gradient @ (step := found - beta)), float(step @ _matvec(K, step))
        alpha = state.alpha.copy()
        if gain > curvature / 10 > 0:  # a step that is far too long is cut back to the best length
            best = found if 1.5 * gain > curvature else beta + step * (gain / curvature)
            alpha[rows] = np.abs(best)
        else:  # SMO is slower, but it always improves the dual objective
            given = K.astype(np.float64), space.y[rows], space.C[rows], groups, alpha[rows]
            alpha[rows] = smo(*given, gradient, self.kkt_gap / 10, len(rows))[0]
        self.set_alpha(alpha)


def _matvec(K: Floats, step: Floats) -> Floats:
    """K @ step, in K's own precision."""
    return np.asarray(K @ step.astype(K.dtype))


def _active_set_steps(
    K: Floats, ridge: float, gradient: Floats, beta: Floats, bounds: list[Floats], groups: Floats
) -> Floats:
    """A feasible β near the working set's optimum, by a few primal-dual active-set steps. Each step
    solves for the free β, clips those that pass a bound, and frees the KKT violators."""
    floor, ceiling = bounds
    found, free = beta, (floor < beta) & (beta < ceiling)
    free |= np.where(gradient > 0, beta < ceiling, beta > floor)
    for _ in range(_MAX_STEPS):
        rows = free.nonzero()[0]
        E = groups[rows]
        if not (len(rows) and E.any(axis=0).all()):
            break
        A, step = K.take(rows, 0).take(rows, 1), np.where(free, 0, found - beta)
        A.flat[:: len(A) + 1] += ridge
        right = np.vstack([(gradient - _matvec(K, step))[rows], E.T]).T
        solved = cholesky_solver(A.copy)(right).astype(float)
        sums = E.T @ solved
        sums[:, 0] += step @ groups
        right, matrix = sums[:, 0], sums[:, 1:]
        biases = right / matrix[0, 0] if len(sums) == 1 else np.linalg.solve(matrix, right)
        step[rows] = solved[:, 0] - solved[:, 1:] @ biases
        unclipped = np.where(free, beta + step, found)
        found = np.minimum(np.maximum(unclipped, floor), ceiling)
        residual = gradient - _matvec(K, step) - ridge * step - groups @ biases
        violates = np.where(residual > 0, found < ceiling, found > floor)
        changes = np.where(free, found != unclipped, violates)
        free ^= changes
        if np.count_nonzero(changes) <= _FEW_CHANGES:
            break
    return _restore_equalities(found, beta, floor, ceiling, list(groups.T > 0))


def _restore_equalities(
    found: Floats, beta: Floats, floor: Floats, ceiling: Floats, members: list[Mask]
) -> Floats:
    """Corrects `found` so that each group's sum equals that of `beta`. The free rows absorb the
    excess if they have room; otherwise the moves that caused the excess are scaled back."""
    for in_group in members:
        excess = float((found - beta) @ in_group)
        room = np.where(in_group, np.minimum(found - floor, ceiling - found), 0)
        if room.sum() < abs(excess):
            room = np.maximum(np.where(in_group, (found - beta) * np.sign(excess), 0), 0)
        if excess:
            found = np.minimum(np.maximum(found - room * (excess / room.sum()), floor), ceiling)
    return found
