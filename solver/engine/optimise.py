"""Runs the chosen optimiser on the SVM problem, and then fallbacks if it does not converge.

The functions yield *candidates*: answers that `polish.py` has refined, for the caller to check
against the KKT conditions. They do more work only if another candidate is asked for.
"""

from collections.abc import Generator, Iterator
from copy import copy
from functools import partial

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.general import Candidate
from marginlab.solver.methods import CLASSROOM_POINTS, DECOMPOSITION, MAX_NEWTON_POINTS, NEWTON
from marginlab.solver.solution import Run

from .active_set import make_feasible, pivot
from .feature_space import NARROW
from .gram_space import GramSpace
from .large import solve_large
from .polish import polish
from .space import Space, State
from .warm_start import WarmStart, is_near, start_newton
from .working_set import WHOLE, WorkingSetSolver

Candidates = Generator[Candidate, None, State]
"""A generator of candidates, which returns the state that its method ended in."""


def optimise(
    space: Space, start: WarmStart, nearest: Floats | None, run: Run
) -> Iterator[Candidate]:
    """Candidates from the chosen method, and then from its fallbacks. `nearest` is the α of the
    convex hulls' nearest points, where that is known."""
    if (flat := _alpha_with_no_w(space)) is not None:
        yield from polish(space, flat)
    if run.method == DECOMPOSITION and isinstance(space, GramSpace):
        yield from solve_large(space, start.alpha, run, partial(_take_over, run=run))
        return
    state = start.state
    if run.method == NEWTON:
        run.rounds, run.working_set = 1, len(space.y)
        state = yield from _newton(space, state if nearest is None else space.state(nearest), run)
    else:
        state = yield from _chosen_method(space, state, nearest, run)
        run.rescued = run.method != "smo"
    if isinstance(space, GramSpace) and len(space.X) > MAX_NEWTON_POINTS:
        # The method's own figures stay in `run`.
        yield from solve_large(space, state.alpha, copy(run), partial(_take_over, run=run))
    else:
        yield from _take_over(space, state, run)


def _alpha_with_no_w(space: Space) -> Floats | None:
    """An α with w = 0 that may well be optimal. The methods close in on such an answer slowly, as
    their tolerances shrink with the spread of f."""
    problem = space.problem
    if problem.targets is not None and not space.totals.any():
        return np.zeros(len(space.y))  # a tube may hold every point
    if not (problem.homogeneous and problem.centred and isinstance(space, GramSpace)):
        return None
    # With a small ν, the positions that have both signs can carry all of Σα, and cancel.
    position = np.unique(space.X[space.points] + 0.0, axis=0, return_inverse=True)[1]
    sides = np.array(
        [np.bincount(position, np.where(each, space.C, 0)) for each in space.members()]
    )
    if (room := sides.min(axis=0)).sum() < space.totals[0]:
        return None
    own = sides[np.where(space.y > 0, 0, 1), position]
    return np.asarray(space.C * room[position] / own * (space.totals[0] / room.sum()))


def from_the_last_answer(space: Space, start: WarmStart, run: Run) -> Iterator[Candidate]:
    """Candidates from a warm start: the earlier active set and then, unless the user chose a
    method, a few pivots from it. Those are cheap with few features, and enough after a small
    edit."""
    run.reused = True
    yield from polish(space, start.state.alpha)
    run.reused, d = False, space.dimension
    large = run.by_default and len(space.problem.X) > CLASSROOM_POINTS
    if large and d and d <= NARROW and is_near(space, start.state, few=2 * d + 4):
        yield from _pivots(space, start.state, run, limit=d + 8)


def stationary_points(space: Space, run: Run) -> Iterator[Candidate]:
    """KKT points of a problem that is not convex. As in LIBSVM, SMO climbs from α = 0 to one."""
    run.formulation, run.method = "dual", "smo"
    if space.problem.hard or space.problem.squared:  # with no upper bound, the dual has no maximum
        return
    start = _feasible(space, space.state(np.zeros(len(space.y))))
    state = yield from WorkingSetSolver(space, start, run).climb()
    yield from _pivots(space, state, run, 20 + 20_000 // (len(space.free(state.alpha)) + 60))


def _chosen_method(space: Space, state: State, nearest: Floats | None, run: Run) -> Candidates:
    whole = len(space.y) <= WHOLE and not state.alpha.any()
    if not whole and space.dimension and space.diagonal is None:
        few = 2 * space.dimension + 4  # about twice as many rows as a margin can hold
        if nearest is not None:
            state, run.estimated = space.state(nearest), True
        elif not space.problem.hard and not (state.alpha.any() and is_near(space, state, few)):
            state, run.estimated = _estimate(space, few), True
    solver = WorkingSetSolver(space, _feasible(space, state), run)
    yield from solver.candidates(whole, None if nearest is None else float(nearest.max()))
    return solver.state


def _estimate(space: Space, few: int) -> State:
    """A first guess that leaves few rows in doubt, so that a small working set can finish it."""
    newton = start_newton(space, space.state(np.zeros(len(space.y))))
    for settled in newton.stages(first_guess=True):
        if settled or len(space.free(newton.state().alpha)) <= few:
            break
    return newton.state()


def _newton(space: Space, state: State, run: Run) -> Candidates:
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


def _take_over(space: Space, state: State, run: Run) -> Iterator[Candidate]:
    """The active-set method, after Newton's if so many rows are free that pivots are slow."""
    narrow = space.dimension is not None and space.dimension <= NARROW and space.diagonal is None
    if not narrow and run.method != NEWTON:
        state = yield from _newton(space, _feasible(space, state), run)
    # A pivot's cost grows with the rows on the margin, so fewer are allowed as those grow.
    size = len(space.free(state.alpha))
    limit = 300 + 10 * space.dimension if space.dimension and narrow else 3 + 20_000 // (size + 60)
    yield from _pivots(space, state, run, limit)


def _pivots(space: Space, state: State, run: Run, limit: int) -> Iterator[Candidate]:
    result = pivot(space, make_feasible(space, state), limit)
    run.pivots += result.pivots
    if not result.unbounded:
        yield from polish(space, result.alpha)


def _feasible(space: Space, state: State) -> State:
    return space.state(make_feasible(space, state), state.w if space.dimension else None)
