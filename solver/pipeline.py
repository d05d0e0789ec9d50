"""`solve`: normalise, decide separability, optimise, finish, certify."""

import copy
import math
import time
from contextlib import nullcontext

import numpy as np

from .basics.errors import InputError
from .engine.active_set import balanced, leap, pivot
from .engine.estimate import estimate
from .engine.feature_space import FeatureSpace
from .engine.finish import finish
from .engine.gram_space import GramSpace
from .engine.separability import compare_hulls
from .engine.shortcut import shortcut
from .engine.space import Space, State
from .engine.warm_start import carried_alpha, carried_state, is_near
from .engine.working_set import WHOLE, Recorder, Search
from .problem import Problem
from .routes import choose_method
from .solution import Optimum, Run, Solution, Status, Witness

_QUICK_PIVOTS = 40
_LARGE_BASIS, _MOST_LEAPS = 100, 20
_MODERATE_C, _HUGE_C = 2.0**30, 2.0**38  # for data of radius 1


def solve(
    problem: Problem,
    formulation: str = "dual",
    method: str | None = None,
    start: Solution | None = None,
) -> Solution:
    """Solve by one route: "primal" or "dual", handed to "slsqp", "trust-constr" or "smo".

    The default method is SLSQP, or with a kernel the fastest. `start` is the solution from
    before an edit; it changes the speed, never the answer.
    """
    began = time.perf_counter()
    if problem.d != 2 or not problem.plain or not problem.kernel.family.always_convex:
        raise InputError("This variant of the problem cannot be solved yet.")
    run = Run(formulation, choose_method(problem, formulation, method))
    same = start and start.run.formulation == formulation and start.run.method == run.method
    before = start.optimum if start and same else None
    if before and (optimum := shortcut(problem, before)):
        run.reused = True
        solution = Solution(problem, Status.OPTIMAL, run, optimum)
    elif abs(problem.y.sum()) == len(problem.y):
        solution = Solution(problem, Status.NEEDS_BOTH_CLASSES, run)
    else:
        space = normalised(problem)
        with space.resumed(before) if before else nullcontext():
            solution = solve_in(space, run, before, fastest=method is None)
    run.seconds = time.perf_counter() - began
    return solution


def normalised(problem: Problem) -> Space:
    family = problem.kernel.family
    if family.explicit:
        return FeatureSpace(problem, family.features(problem.X))
    return GramSpace(problem)


def solve_in(
    space: Space,
    run: Run,
    before: Optimum | None = None,
    fastest: bool = False,
    record: Recorder | None = None,
    most_whole: int = WHOLE,
) -> Solution:
    """The pipeline, for a problem with both classes. It notes its work in `run`."""

    def outcome(optimum: Optimum | None, witness: Witness | None = None) -> Solution:
        if space.dimension and _HUGE_C < space.C < math.inf:
            optimum = _by_way_of_a_moderate_C(space, optimum, run) or optimum
        failure = Status.NOT_SEPARABLE if witness else Status.NOT_CERTIFIED
        return Solution(
            space.problem, Status.OPTIMAL if optimum else failure, run, optimum, witness
        )

    n = len(space.y)
    alpha = carried_alpha(space, before) if before else np.zeros(n)
    if before and (optimum := finish(space, alpha)):
        run.reused = True
        return outcome(optimum)

    nearest = None
    if space.problem.C is None:
        hulls = compare_hulls(space)
        if hulls.witness:
            return outcome(None, hulls.witness)
        nearest = hulls.nearest

    state = carried_state(space, before, alpha) if before else space.state(alpha)
    state = _feasible(space, state)
    if before and fastest and run.method == "smo":
        # After a small edit, a few pivots are quicker than any number of SMO's steps.
        if optimum := _pivot_to_the_end(space, state, run, _QUICK_PIVOTS):
            return outcome(optimum)
        run.pivots = 0

    whole = n <= most_whole and not state.alpha.any()
    if not whole and isinstance(space, FeatureSpace):
        few = 2 * space.dimension + 4
        if nearest is not None:
            state, run.estimated = space.state(nearest), True
        elif space.problem.C is not None and not (before and is_near(space, state, few)):
            state, run.estimated = _feasible(space, estimate(space, few)), True

    search = Search(space, state, run, record)
    if optimum := search.optimise(whole, None if nearest is None else float(nearest.max())):
        return outcome(optimum)
    run.rescued = run.method != "smo"
    if len(space.free(search.state.alpha)) > _LARGE_BASIS and not space.dimension:
        result = leap(space, search.state.alpha, _MOST_LEAPS)
        run.pivots += result.pivots
        if optimum := finish(space, result.alpha):
            return outcome(optimum)
    for fallback in (search.state, space.state(np.zeros(n) if nearest is None else nearest)):
        if optimum := _pivot_to_the_end(space, _feasible(space, fallback), run):
            break
    return outcome(optimum)


def _feasible(space: Space, state: State) -> State:
    alpha = balanced(space, state)
    return State(alpha, state.w, state.votes) if space.dimension else space.state(alpha)


def _most_pivots(space: Space) -> int:
    n = len(space.y)
    return 500 + 20 * n if n < 10_000 else n


def _pivot_to_the_end(space: Space, state: State, run: Run, limit: int = 0) -> Optimum | None:
    result = pivot(space, state.alpha, limit or _most_pivots(space))
    run.pivots += result.pivots
    return None if result.unbounded else finish(space, result.alpha)


def _by_way_of_a_moderate_C(space: Space, found: Optimum | None, run: Run) -> Optimum | None:
    """Under a huge C, the rounding of α outweighs w, and ties among the points can hide the true
    line. Roles stop changing as C grows, so they are settled where w still counts."""
    if found:
        # An α on the margin that reads as C may be hiding a wish to pass it.
        brimming = (found.alpha[found.on_margin] > (1 - 1e-9) * found.problem.bound).any()
        if not found.bounded.any() or (found.alpha_unique and found.norm and not brimming):
            return None
    moderate = copy.copy(space)
    moderate.C = math.frexp(space.C)[0] * _MODERATE_C
    ratio = moderate.C / space.C  # a power of 2, so bounded α stay exactly bounded
    alpha = found.alpha * (space.scale**2 * ratio) if found else np.zeros(len(space.y))
    result = pivot(moderate, _feasible(moderate, moderate.state(alpha)).alpha, _most_pivots(space))
    run.pivots += result.pivots
    return finish(space, result.alpha / ratio)
