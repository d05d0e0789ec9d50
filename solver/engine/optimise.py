"""Runs the chosen optimiser on the SVM problem, and then fallbacks if it does not converge.

The functions yield *candidates*: answers that `polish` has refined, for the caller to check against
the KKT conditions. They do more work only if another is asked for. A `Space` is the dual problem in
scaled units, and a `DualState` is an α with its w and gradient. A *row* is one margin constraint,
with its α, and is *free* if 0 < α < C. The *active set* says which α are 0, C or free, and a
*pivot* is one change to it. `run` names the method and records its work.
"""

from collections.abc import Generator, Iterator
from copy import copy
from functools import partial

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.general import Candidate
from marginlab.solver.methods import DECOMPOSITION, MAX_NEWTON_POINTS, MAX_SMALL_POINTS, NEWTON
from marginlab.solver.solution import SolverRun

from .active_set import make_feasible, solve_by_pivots
from .feature_space import FEW_FEATURES
from .gram_space import GramSpace
from .large import solve_large
from .polish import polish
from .space import DualState, Space
from .warm_start import WarmStart, is_nearly_optimal, start_newton
from .working_set import MAX_WHOLE_ROWS, WorkingSetSolver

Candidates = Generator[Candidate, None, DualState]
"""A generator of candidates, which returns the state that its method ended in."""


def optimise(
    space: Space, start: WarmStart, nearest: Floats | None, run: SolverRun
) -> Iterator[Candidate]:
    """Candidates from the chosen method, and then from its fallbacks. `nearest` is the α of the
    convex hulls' nearest points, where that is known."""
    if (alpha := _alpha_with_zero_w(space)) is not None:
        yield from polish(space, alpha)
    if run.method == DECOMPOSITION and isinstance(space, GramSpace):
        yield from solve_large(space, start.alpha, run, partial(_run_fallbacks, run=run))
        return
    if run.method == NEWTON:
        run.rounds, run.working_set_size = 1, len(space.y)
        state = start.state if nearest is None else space.state_at(nearest)
        state = yield from _run_newton(space, state, run)
    else:
        state = yield from _run_chosen_method(space, start.state, nearest, run)
        run.used_fallback = run.method != "smo"
    if isinstance(space, GramSpace) and len(space.X) > MAX_NEWTON_POINTS:
        # The method's own figures stay in `run`.
        yield from solve_large(space, state.alpha, copy(run), partial(_run_fallbacks, run=run))
    else:
        yield from _run_fallbacks(space, state, run)


def _alpha_with_zero_w(space: Space) -> Floats | None:
    """An α with w = 0 to try first, or None: α = 0 in regression, or in ν-SVC an α on coincident
    points of opposite classes. The optimisers would approach such an optimum only slowly."""
    problem = space.problem
    if problem.targets is not None and not space.group_totals.any():
        return np.zeros(len(space.y))  # a tube may hold every point
    if not (problem.is_homogeneous and problem.can_be_centred and isinstance(space, GramSpace)):
        return None
    # With a small ν, the positions that have both signs can carry all of Σα, and cancel.
    position = np.unique(space.X[space.points] + 0.0, axis=0, return_inverse=True)[1]
    masks = space.group_masks()
    class_C = np.array([np.bincount(position, np.where(each, space.C, 0)) for each in masks])
    if (shared_C := class_C.min(axis=0)).sum() < space.group_totals[0]:
        return None
    own_C = class_C[np.where(space.y > 0, 0, 1), position]
    share = space.group_totals[0] / shared_C.sum()
    return np.asarray(space.C * shared_C[position] / own_C * share)


def warm_start_candidates(space: Space, start: WarmStart, run: SolverRun) -> Iterator[Candidate]:
    """Candidates from the active set before the user's edit. Then, with the default method, many
    points, few features and a nearly optimal start, candidates from a few pivots."""
    run.reused = True
    yield from polish(space, start.state.alpha)
    run.reused, d = False, space.dimension
    large = run.is_default_method and len(space.problem.X) > MAX_SMALL_POINTS
    if large and d and d <= FEW_FEATURES and is_nearly_optimal(space, start.state, few=2 * d + 4):
        yield from _run_pivots(space, start.state, run, limit=d + 8)


def kkt_points(space: Space, run: SolverRun) -> Iterator[Candidate]:
    """KKT points of a problem that is not convex. As in LIBSVM, SMO climbs from α = 0 to one."""
    run.formulation, run.method = "dual", "smo"
    if np.isinf(space.C).all():  # with no upper bound on α, the dual has no maximum
        return
    start = _feasible_state(space, space.zero_state())
    state = yield from WorkingSetSolver(space, start, run).non_convex_candidates()
    yield from _run_pivots(space, state, run, 20 + _affordable_pivots(space, state))


def _run_chosen_method(
    space: Space, state: DualState, nearest: Floats | None, run: SolverRun
) -> Candidates:
    """Run SMO or scipy on working sets. With explicit features, start from a rough α."""
    whole = len(space.y) <= MAX_WHOLE_ROWS and not state.alpha.any()
    is_hard = space.problem.is_hard_margin
    if not whole and space.dimension and space.loss_diagonal is None:
        few = 2 * space.dimension + 4  # about twice as many rows as a margin can hold
        if nearest is not None:
            state, run.used_first_guess = space.state_at(nearest), True
        elif not (is_hard or (state.alpha.any() and is_nearly_optimal(space, state, few))):
            state, run.used_first_guess = _first_guess(space, few), True
    solver = WorkingSetSolver(space, _feasible_state(space, state), run)
    yield from solver.candidates(whole, None if nearest is None else float(nearest.max()))
    return solver.state


def _first_guess(space: Space, few: int) -> DualState:
    """A rough α from Newton's method, which stops once at most `few` α are between their bounds or
    the active set stops changing. A small working set can then finish it."""
    newton = start_newton(space, space.zero_state())
    for settled in newton.stages(first_guess=True):
        if settled or len(space.free_rows(newton.state().alpha)) <= few:
            break
    return newton.state()


def _run_newton(space: Space, state: DualState, run: SolverRun) -> Candidates:
    newton, earlier_steps = start_newton(space, state), run.newton_steps
    for settled in newton.stages():
        state = newton.state()
        if run.method == NEWTON:
            run.iterations = newton.steps
        else:
            run.newton_steps = earlier_steps + newton.steps
        if settled:
            yield from polish(space, state.alpha)
    return state


def _run_fallbacks(space: Space, state: DualState, run: SolverRun) -> Iterator[Candidate]:
    """Run the active-set method; first Newton's too, unless it has run or pivots are cheap."""
    d = space.dimension
    if d is not None and d <= FEW_FEATURES and space.loss_diagonal is None:
        yield from _run_pivots(space, state, run, 300 + 10 * d)
        return
    if run.method != NEWTON:
        state = yield from _run_newton(space, _feasible_state(space, state), run)
    yield from _run_pivots(space, state, run, 3 + _affordable_pivots(space, state))


def _affordable_pivots(space: Space, state: DualState) -> int:
    """How many pivots to allow. The cost of each grows with the rows on the margin."""
    return 20_000 // (len(space.free_rows(state.alpha)) + 60)


def _run_pivots(space: Space, state: DualState, run: SolverRun, limit: int) -> Iterator[Candidate]:
    """Candidates from at most `limit` pivots of the active-set method."""
    result = solve_by_pivots(space, make_feasible(space, state), limit)
    run.pivots += result.pivots
    if not result.unbounded:
        yield from polish(space, result.alpha)


def _feasible_state(space: Space, state: DualState) -> DualState:
    return space.state_at(make_feasible(space, state), state.w if space.dimension else None)
