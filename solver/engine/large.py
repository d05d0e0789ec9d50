"""Solves a large kernel problem: roughly on every row, and then exactly on those near the margin.

The rows far from the margin keep their α, as in LIBSVM's shrinking. The certificate checks them.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.watch import stage
from marginlab.solver.general import Candidate
from marginlab.solver.solution import Run

from .decomposition import WORKING_SET, Decomposition
from .gram_space import MAX_FACTORISED, GramSpace
from .polish import polish
from .space import Space, State
from .warm_start import kkt_violations, row_keys

_FIRST_TOLERANCE, _LAST_TOLERANCE = 0.1, 0.005  # see `Decomposition.run`
_NEAR = 0.05  # a row this near to its margin, besides the violation that is left, may yet reach it
_CLEAR = 1e-3  # a row this far from its margin is so even if single precision has blurred f
_RIDGE = 1e-8  # of K's peak: it lets duplicates be factorised, and refinement takes it out again
_MAX_ATTEMPTS, _MAX_STEPS = 12, 25

TakeOver = Callable[[Space, State], Iterator[Candidate]]


def solve_large(
    space: GramSpace, alpha: Floats, run: Run, take_over: TakeOver
) -> Iterator[Candidate]:
    """`take_over` solves the shrunk problem where K is too nearly singular for the quick method."""
    rough, tolerance = Decomposition(space, alpha), _FIRST_TOLERANCE
    copies, reach, start, warm = _copies(space), _NEAR, alpha, bool(alpha.any())
    for _ in range(_MAX_ATTEMPTS):
        converged = rough.run(tolerance, max_rounds=50 + 20 * len(alpha) // WORKING_SET)
        run.rounds, run.iterations = 1, rough.rounds
        run.working_set = min(WORKING_SET, len(alpha))
        alpha = rough.state.alpha
        if len(space.free(alpha)) > 0.9 * MAX_FACTORISED:
            yield from _by_decomposition_alone(space, alpha, run)
            return
        if copies is not None:  # then they reach their bounds together, and do not take turns
            alpha = space.C * (np.bincount(copies, alpha / space.C) / np.bincount(copies))[copies]
        distances = rough.distances()
        distances[space.free(alpha)] = distances[_ends(space, rough.state)] = -np.inf
        limit = reach * rough.typical + max(rough.gap, 0)
        if len(alpha) > MAX_FACTORISED:
            limit = min(limit, np.partition(distances, MAX_FACTORISED)[MAX_FACTORISED])
        rows = (near := distances <= limit).nonzero()[0]
        with stage(f"Solving exactly for the {len(rows):,} points near the margin"):
            shrunk = space.shrunk(rows, alpha)
        last_chance = not converged or tolerance < _LAST_TOLERANCE
        for candidate in _solve_shrunk(shrunk, alpha[rows], take_over if last_chance else None):
            alpha = alpha.copy()
            alpha[rows] = candidate.alpha * space.alpha_scale
            rough.move_to(alpha)
            clear = rough.distances()[~near].min(initial=np.inf) >= _CLEAR * rough.typical
            if not (clear and near[_ends(space, rough.state)].all()):
                reach *= 2
                break
            run.reused = warm and not rough.rounds and _same_active_set(space, start, alpha)
            yield _expanded(space, candidate, rows, alpha)
        else:
            if last_chance:
                return
            tolerance /= 5


def _ends(space: Space, state: State) -> list[int]:
    """The rows that confine each group's bias from either side, however far off they are."""
    rising, falling = space.movable_gradients(state)
    groups = space.members() or [np.ones(len(rising), bool)]
    return [int(np.where(g, cost, np.inf).argmin()) for g in groups for cost in (-rising, falling)]


def _same_active_set(space: Space, one: Floats, other: Floats) -> bool:
    signs = [np.sign(space.problem.of_points(alpha * space.y)) for alpha in (one, other)]
    return np.array_equal(signs[0], signs[1]) and np.array_equal(one == space.C, other == space.C)


def _copies(space: GramSpace) -> Rows | None:
    """A number for each row, which it shares with its duplicates. None if there are none."""
    distinct, copies = np.unique(row_keys(space.problem), return_inverse=True)
    return copies if len(distinct) < len(copies) and np.isfinite(space.C).all() else None


def _solve_shrunk(
    space: GramSpace, alpha: Floats, take_over: TakeOver | None
) -> Iterator[Candidate]:
    least_ridge, space.least_ridge = space.least_ridge, _RIDGE * space.peak
    if (found := _primal_dual_active_set(space, alpha)) is not None:
        yield from polish(space, found)
    space.least_ridge = least_ridge
    if take_over:
        yield from take_over(space, space.state(alpha if found is None else found))


def _primal_dual_active_set(space: Space, alpha: Floats) -> Floats | None:
    """Solve for the free rows, bound all that overshoot and free all that violate, until there are
    none. From a good start that takes a few steps. None if it does not settle."""
    state, free = space.state(alpha), (alpha > 0) & (alpha < space.C)
    free |= kkt_violations(space, state)[1] > 0
    fewest, setbacks = len(alpha) + 1, 0
    for _ in range(_MAX_STEPS):
        rows = free.nonzero()[0]
        if not (len(rows) and space.groups[rows].any(axis=0).all()):
            return state.alpha
        ridge = (
            np.full(len(rows), space.least_ridge)
            if space.diagonal is None
            else space.diagonal[rows]
        )
        step, _, biases = space.system(rows, ridge)(
            0 * alpha, state.gradient[rows], space.shortfall(state.w)
        )
        alpha = state.alpha.copy()
        alpha[rows] += step * space.y[rows]
        spare = space.y * (space.groups @ biases - space.state(alpha).gradient)
        # The ridge leaves a free row this far off its margin, and so a duplicate of it too.
        tie = tolerances.TOUCH / 2 + 2 * space.least_ridge * np.abs(step).max()
        violates = ~free & (np.where(alpha == 0, -spare, spare) > tie)
        clipped = alpha.clip(0, space.C)
        changes = violates | (clipped != alpha)
        if not (count := int(changes.sum())):
            return alpha
        fewest, setbacks = min(fewest, count), setbacks + (count >= fewest)
        if setbacks > 3 or count > 4 * fewest + 20:
            break
        free, state = free ^ changes, space.state(clipped)
    return None


def _expanded(space: GramSpace, shrunk: Candidate, rows: Rows, alpha: Floats) -> Candidate:
    """The candidate for the whole problem. The other rows' scores are known only roughly, so ‖w‖
    is left to follow from the f that the certificate needs anyway."""
    tight = np.zeros(len(alpha), bool)
    tight[rows] = shrunk.tight
    f = space.boundary(State(alpha, alpha * space.y, alpha), 0.0)
    return replace(
        shrunk,
        problem=space.problem,
        boundary=replace(f, b=shrunk.boundary.b),
        alpha=alpha / space.alpha_scale,
        tight=tight,
        known_norm=None,
    )


def _by_decomposition_alone(space: GramSpace, alpha: Floats, run: Run) -> Iterator[Candidate]:
    """So many α are free that their K cannot be held. That K is then far from singular, so the
    decomposition method itself gains digits quickly."""
    exact = Decomposition(space, alpha, single=False)
    exact.run(0, max_rounds=100 * len(alpha) // WORKING_SET)
    run.iterations += exact.rounds
    space.remember(exact.state.w, space.scores_of(exact.state))
    space.factorise = False
    yield from polish(space, exact.state.alpha)
