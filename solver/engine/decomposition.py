"""The decomposition method: finds the support vectors of a large kernel problem, roughly.

As in SVMlight and ThunderSVM, each round takes a few hundred rows that violate the KKT conditions,
solves the dual in their α alone, and updates the gradient. K is computed as it is needed, in single
precision. That is about as quick as reading it from a cache, and takes no memory.

A *row* is one margin constraint, with its α. A *group* is the rows in one equality of the dual, and
has its own bias; ν-SVC and ν-SVR have two. `engine/space.py` defines the symbols, such as β = αy.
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
_HINGE_SMOOTHING = 0.12  # the ridge times a large α: how far the hinge's corner is rounded off
_MAX_STEPS, _FEW_CHANGES = 6, 2  # of the active-set method, on each working set
_LARGEST_ALPHA = 1e4  # that is expected, in units of 1/K, where C is larger
_MAX_SINGLE_PRECISION = 3e4  # of ‖α‖·K: past it, single precision would blur the gradient
_SINGLE_RANGE = 1e6  # single precision is used only if K's largest value is within this factor of 1
_MIN_RIDGE = {4: 3e-5, 8: 1e-10}  # of K's largest value, by the bytes in a number


class Decomposition:
    """One run of the decomposition method. `run` improves the α in `state`, round by round."""

    def __init__(self, space: GramSpace, alpha: Floats, single: bool = True) -> None:
        self.space, self.rounds = space, 0
        self.floor, self.ceiling = space.beta_bounds()
        self.large_alpha = min(float(space.C.mean()), _LARGEST_ALPHA / (space.max_K or 1))
        size = self.large_alpha * space.max_K * len(alpha) ** 0.5
        single &= size < _MAX_SINGLE_PRECISION and 1 / _SINGLE_RANGE < space.max_K < _SINGLE_RANGE
        self.K = GramBlocks(space.problem.kernel, space.X, space.X, space.diameter, single)
        self.is_warm_start = bool(alpha.any())
        """A solve that follows another is likely to be followed too, so its rows of K are kept."""
        self.last_set: Rows = np.empty(0, np.intp)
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
        """Improve α until the largest KKT violation is within `tolerance` of a typical row's
        distance from its margin, or is a tie. Returns whether it got there."""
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
        """Sets `kkt_gap`, the largest violation; `surplus`, what each constraint has to spare; and
        `typical_surplus`, its typical size, up to the margin. Returns the movable gradients."""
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
        """The worst violators from either side of each group, and the last set's free rows, which
        the new ones would otherwise disturb."""
        alpha = self.state.alpha[self.last_set]
        is_free = (alpha > 0) & (alpha < self.space.C[self.last_set])
        kept = self.last_set[is_free][: WORKING_SET_SIZE // 2]
        costs = self.space.violator_ranks(rising, falling)
        costs[:, kept] = np.inf
        each, new = min((WORKING_SET_SIZE - len(kept)) // len(costs), len(rising) - 1), []
        for cost in costs:
            rows = cost.argpartition(each)[:each]
            new.append(rows[cost[rows] < np.inf])
            costs[:, new[-1]] = np.inf
        self.last_set = np.concatenate([*new, kept])
        return self.last_set

    def _solve_working_set(self, rows: Rows) -> None:
        """Solve the dual in these rows' α alone, roughly, and update the gradient."""
        space, state, points = self.space, self.state, self.space.points[rows]
        K, groups = self.K.block(points, points), space.groups[rows]
        gradient = -self.surplus[rows] * space.y[rows]  # less the bias, which would round it away
        if space.problem.can_be_centred and not space.is_positive_definite:
            # Σβ stays as it is, so moving the origin and adding a constant change no step. They
            # make K positive semidefinite, where it was so only on the vectors that sum to 0.
            K -= K.mean(axis=0)
            K -= K.mean(axis=1)[:, None] - space.max_K / len(K)
        if space.loss_diagonal is not None:
            np.einsum("ii->i", K)[:] += space.loss_diagonal[rows]
        ridge = _HINGE_SMOOTHING * min(self.kkt_gap, 1) / self.large_alpha
        ridge = max(ridge, _MIN_RIDGE[K.itemsize] * space.max_K)
        beta, bounds = state.w[rows], [self.floor[rows], self.ceiling[rows]]
        found = _active_set_steps(K, ridge, gradient, beta, bounds, groups)
        gain, curvature = float(gradient @ (step := found - beta)), float(step @ _times(K, step))
        alpha = state.alpha.copy()
        if gain > curvature / 10 > 0:  # a step that is far too long is cut back to the best length
            best = found if 1.5 * gain > curvature else beta + step * (gain / curvature)
            alpha[rows] = np.abs(best)
        else:  # SMO is slower, but it always climbs
            given = K.astype(np.float64), space.y[rows], space.C[rows], groups, alpha[rows]
            alpha[rows] = smo(*given, gradient, self.kkt_gap / 10, len(rows))[0]
        self.set_alpha(alpha)


def _times(K: Floats, step: Floats) -> Floats:
    """K @ step, in K's own precision."""
    return np.asarray(K @ step.astype(K.dtype))


def _active_set_steps(
    K: Floats, ridge: float, gradient: Floats, beta: Floats, bounds: list[Floats], groups: Floats
) -> Floats:
    """A feasible β near the working set's optimum, by a few steps of the primal-dual active-set
    method. Each solves for the free rows, bounds those that overshoot, and frees violators."""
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
        right = np.vstack([(gradient - _times(K, step))[rows], E.T]).T
        solved = cholesky_solver(A.copy)(right).astype(float)
        sums = E.T @ solved
        sums[:, 0] += step @ groups
        right, matrix = sums[:, 0], sums[:, 1:]
        biases = right / matrix[0, 0] if len(sums) == 1 else np.linalg.solve(matrix, right)
        step[rows] = solved[:, 0] - solved[:, 1:] @ biases
        unclipped = np.where(free, beta + step, found)
        found = np.minimum(np.maximum(unclipped, floor), ceiling)
        wanted = gradient - _times(K, step) - ridge * step - groups @ biases
        violates = np.where(wanted > 0, found < ceiling, found > floor)
        changes = np.where(free, found != unclipped, violates)
        free ^= changes
        if np.count_nonzero(changes) <= _FEW_CHANGES:
            break
    return _restore_equalities(found, beta, floor, ceiling, list(groups.T > 0))


def _restore_equalities(
    found: Floats, beta: Floats, floor: Floats, ceiling: Floats, members: list[Mask]
) -> Floats:
    """`found`, with each group's sum brought back to that of β: by its free rows if they have the
    room, and otherwise by taking back a share of the moves that made the surplus."""
    for each in members:
        surplus = float((found - beta) @ each)
        room = np.where(each, np.minimum(found - floor, ceiling - found), 0)
        if room.sum() < abs(surplus):
            room = np.maximum(np.where(each, (found - beta) * np.sign(surplus), 0), 0)
        if surplus:
            found = np.minimum(np.maximum(found - room * (surplus / room.sum()), floor), ceiling)
    return found
