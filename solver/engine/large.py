"""Solves a large kernel problem: roughly by decomposition, and then exactly near the margin.

A `Space` is the dual problem in scaled units, and a `GramSpace` is one stated through the kernel
matrix K. A *row* is one margin constraint with its α, and is *free* if 0 < α < C. A *group* is the
rows in one equality of the dual, and has its own bias; ν-SVC and ν-SVR have two.

The rows far from the margin keep their rough α, as in LIBSVM's shrinking. So each answer is only a
`Candidate`, which the caller must still check against the KKT conditions on every row.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.general import Candidate
from marginlab.solver.solution import SolverRun

from .decomposition import WORKING_SET_SIZE, Decomposition
from .gram_space import MAX_FACTORISED_ROWS, GramSpace
from .polish import polish
from .space import DualState, IterativeMarginEquations, Space
from .warm_start import kkt_violations, row_hashes

_FIRST_TOLERANCE, _LAST_TOLERANCE = 0.1, 0.005  # see `Decomposition.run`
_NEAR_MARGIN = 0.05  # the band of rows to solve exactly, as a share of `typical_surplus`
_CLEAR_OF_MARGIN = 1e-3  # a row this far from its margin is off it, even in single precision
_RIDGE = 1e-8  # × K's largest value is added to its diagonal, so that duplicates can be factorised
_MAX_ATTEMPTS, _MAX_STEPS = 12, 25

Fallback = Callable[[Space, DualState], Iterator[Candidate]]


def solve_large(
    space: GramSpace, alpha: Floats, run: SolverRun, fallback: Fallback
) -> Iterator[Candidate]:
    """Yields candidates, starting from this α. The band near the margin widens if it left out a row
    that matters, and the tolerance tightens if a candidate fails. `fallback` is tried last."""
    rough, tolerance = Decomposition(space, alpha), _FIRST_TOLERANCE
    copy_ids, band_width = _duplicate_ids(space), _NEAR_MARGIN
    for _ in range(_MAX_ATTEMPTS):
        converged = rough.run(tolerance, max_rounds=50 + 20 * len(alpha) // WORKING_SET_SIZE)
        run.rounds, run.iterations = 1, rough.rounds
        run.working_set_size = min(WORKING_SET_SIZE, len(alpha))
        if len(space.free_rows(rough.state.alpha)) > 0.9 * MAX_FACTORISED_ROWS:
            yield from _by_decomposition_alone(space, rough.state.alpha, run)
            return
        start = rough.state.alpha
        if copy_ids is not None:  # duplicates get their mean α/C, to reach their bounds together
            mean_share = np.bincount(copy_ids, start / space.C) / np.bincount(copy_ids)
            start = space.C * mean_share[copy_ids]
        near = _near_the_margin(rough, start, band_width)
        last_chance = not converged or tolerance < _LAST_TOLERANCE
        for candidate in _solve_shrunk(space, start, near, fallback if last_chance else None):
            found = start.copy()
            found[near] = candidate.alpha * space.alpha_scale
            rough.set_alpha(found)
            if not _shrinking_is_safe(rough, near):
                band_width *= 2
                break
            run.reused = not rough.rounds and _same_active_set(space, alpha, found)
            yield _unshrink(space, candidate, near, found)
        else:
            if last_chance:
                return
            tolerance /= 5


def _near_the_margin(rough: Decomposition, alpha: Floats, band_width: float) -> Mask:
    """Marks the rows that are free, limit a bias, or lie within the band around the margin."""
    distances = rough.violation_distances()
    distances[rough.space.free_rows(alpha)] = distances[_bias_limiting_rows(rough)] = -np.inf
    limit = band_width * rough.typical_surplus + max(rough.kkt_gap, 0)
    if len(alpha) > MAX_FACTORISED_ROWS:
        limit = min(limit, np.partition(distances, MAX_FACTORISED_ROWS)[MAX_FACTORISED_ROWS])
    return distances <= limit


def _shrinking_is_safe(rough: Decomposition, near: Mask) -> bool:
    """Whether every row that was left out is clear of its margin and limits no bias."""
    distance = rough.violation_distances()[~near].min(initial=np.inf)
    clear = distance >= _CLEAR_OF_MARGIN * rough.typical_surplus
    return bool(clear and near[_bias_limiting_rows(rough)].all())


def _bias_limiting_rows(rough: Decomposition) -> list[int]:
    """The rows that set the lower and the upper limit on each group's bias."""
    ranks = rough.space.violator_ranks(*rough.space.movable_gradients(rough.state))
    return [int(each.argmin()) for each in ranks]


def _same_active_set(space: Space, one: Floats, other: Floats) -> bool:
    """Whether two nonzero α have the same support vectors, with the same ones at C."""
    signs = [np.sign(space.problem.sum_by_point(alpha * space.y)) for alpha in (one, other)]
    same_bounded = np.array_equal(one == space.C, other == space.C)
    return bool(one.any()) and np.array_equal(signs[0], signs[1]) and same_bounded


def _duplicate_ids(space: GramSpace) -> Rows | None:
    """An id for each row, shared by identical rows. None if all differ, or if C is infinite."""
    distinct, copy_ids = np.unique(row_hashes(space.problem), return_inverse=True)
    return copy_ids if len(distinct) < len(copy_ids) and np.isfinite(space.C).all() else None


def _solve_shrunk(
    space: GramSpace, alpha: Floats, near: Mask, fallback: Fallback | None
) -> Iterator[Candidate]:
    """Yields candidates for the dual in which only the α of the `near` rows may change."""
    rows = near.nonzero()[0]
    with progress_stage(f"Solving exactly for the {len(rows):,} points near the margin"):
        shrunk = space.shrunk(rows, alpha, min_ridge=_RIDGE * space.max_K)
    if (found := _primal_dual_active_set(shrunk, alpha[rows])) is not None:
        yield from polish(shrunk, found)
    if fallback:
        shrunk = space.shrunk(rows, alpha)
        yield from fallback(shrunk, shrunk.state_at(alpha[rows] if found is None else found))


def _primal_dual_active_set(space: Space, alpha: Floats) -> Floats | None:
    """The optimal α, or None if the method does not settle. Each step solves for the free α, clips
    those that pass a bound, and frees the KKT violators. It ends early if a group has none free."""
    state, free = space.state_at(alpha), (alpha > 0) & (alpha < space.C)
    free |= kkt_violations(space, state)[1] > 0
    fewest, setbacks, diagonal = len(alpha) + 1, 0, space.loss_diagonal
    for _ in range(_MAX_STEPS):
        rows = free.nonzero()[0]
        if not (len(rows) and space.groups[rows].any(axis=0).all()):
            return state.alpha
        ridge = np.full(len(rows), space.min_ridge)
        solve = space.kkt_solver(rows, ridge if diagonal is None else diagonal[rows])
        step, _, biases = solve(0 * alpha, state.gradient[rows], space.equality_residual(state.w))
        del solve  # its factor may take 800 MB, and must go before the next is built
        alpha = state.alpha.copy()
        alpha[rows] += step * space.y[rows]
        surplus = space.surplus(biases, space.state_at(alpha).gradient)
        # The ridge leaves a free row this far off its margin, and so a duplicate of it too.
        tie = tolerances.SAME_POSITION / 2 + 2 * space.min_ridge * np.abs(step).max()
        violates = ~free & (np.where(alpha == 0, -surplus, surplus) > tie)
        clipped = alpha.clip(0, space.C)
        changes = violates | (clipped != alpha)
        if not (count := int(changes.sum())):
            return alpha
        fewest, setbacks = min(fewest, count), setbacks + (count >= fewest)
        if setbacks > 3 or count > 4 * fewest + 20:
            break
        free, state = free ^ changes, space.state_at(clipped)
    return None


def _unshrink(space: GramSpace, shrunk: Candidate, near: Mask, alpha: Floats) -> Candidate:
    """Extends a candidate for the `near` rows to the whole problem. f is known only roughly on the
    rows left out, so ‖w‖ is left unset, to be computed when the KKT check evaluates f."""
    tight = np.zeros(len(alpha), bool)
    tight[near] = shrunk.is_tight
    f = space.boundary(alpha * space.y, 0.0)
    return replace(
        shrunk,
        problem=space.problem,
        boundary=replace(f, b=shrunk.boundary.b),
        alpha=alpha / space.alpha_scale,
        is_tight=tight,
        known_norm=None,
    )


def _by_decomposition_alone(space: GramSpace, alpha: Floats, run: SolverRun) -> Iterator[Candidate]:
    """Solve by decomposition in double precision, where so many α are free that their K cannot be
    held. That K is then far from singular, so the method gains digits quickly."""
    exact = Decomposition(space, alpha, single=False)
    exact.run(0, max_rounds=100 * len(alpha) // WORKING_SET_SIZE)
    run.iterations += exact.rounds
    space.cache_scores(exact.state.w, space.scores_of(exact.state))
    unchanged = IterativeMarginEquations(space, space.free_rows(exact.state.alpha), factorise=False)
    yield from polish(space, exact.state.alpha, unchanged)
