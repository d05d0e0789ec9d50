"""`solve`: normalise, try the earlier roles, decide separability, optimise, finish, certify."""

import time

import numpy as np

from .basics.arrays import Floats
from .engine.active_set import balanced, pivot
from .engine.convexity import negative_eigenvalue
from .engine.feature_space import NARROW, FeatureSpace
from .engine.finish import Finished, finish
from .engine.gram_space import GramSpace
from .engine.remedies import diagnose
from .engine.separability import Hulls, compare_hulls
from .engine.shortcut import shortcut
from .engine.space import Space, State
from .engine.warm_start import carried, is_near, start_newton
from .engine.working_set import WHOLE, Recorder, Search
from .methods import NEWTON, choose_method
from .problem import Problem
from .solution import Optimum, Run, Solution, Status, Witness


def solve(
    problem: Problem,
    formulation: str = "dual",
    method: str | None = None,
    start: Solution | None = None,
) -> Solution:
    """Solve by one route: "primal" or "dual", handed to "slsqp", "trust-constr" or "smo".

    The default method is SLSQP, or with a kernel SMO; past classroom size, Newton's method.
    `start` is the solution from before an edit; it changes the speed, never the answer.
    """
    began = time.perf_counter()
    run = Run(formulation, choose_method(problem, formulation, method))
    same = start and start.run.formulation == formulation and start.run.method == run.method
    before = start.optimum if start and same else None
    if before and (optimum := shortcut(problem, before)):  # step 2 in closed form needs no step 1
        run.reused = True
        solution = Solution(problem, Status.OPTIMAL, run, optimum)
    elif abs(problem.y.sum()) == len(problem.y):
        solution = Solution(problem, Status.NEEDS_BOTH_CLASSES, run)
    else:
        solution = solve_in(normalised(problem), run, before)
    run.seconds = time.perf_counter() - began
    return solution


def normalised(problem: Problem) -> Space:
    """Step 1."""
    family = problem.kernel.family
    if family.listed(problem.d):
        return FeatureSpace(problem, family.features(problem.X))
    return GramSpace(problem)


def solve_in(
    space: Space,
    run: Run,
    before: Optimum | None = None,
    record: Recorder | None = None,
    most_whole: int = WHOLE,
) -> Solution:
    """The other steps, for a problem with both classes. They note their work in `run`."""
    problem = space.problem
    if isinstance(space, GramSpace) and (eigenvalue := negative_eigenvalue(space)):
        return Solution(problem, Status.NOT_CONVEX, run, eigenvalue=eigenvalue)

    # 2. Try the earlier roles.
    state = carried(space, before) if before else space.state(np.zeros(len(space.y)))
    found = finish(space, state.alpha) if before else None
    run.reused = found is not None

    if not found:
        # 3. Decide separability.
        hulls = compare_hulls(space) if problem.C is None else Hulls(None)
        if hulls.witness:
            return Solution(problem, Status.NOT_SEPARABLE, run, witness=hulls.witness)
        # 4. Optimise. 5. Finish. 6. Certify.
        found, state = _optimise(space, state, hulls.nearest, run, record, most_whole)
        found, state = (found, state) if found else _take_over(space, state, run)

    if found and not found.doubtful:
        return Solution(problem, Status.OPTIMAL, run, found.optimum)
    if before and not found:  # a start must never be why there is no answer
        return solve_in(normalised(problem), run, None, record, most_whole)
    return _in_higher_precision(problem, found, run)


def _optimise(
    space: Space,
    state: State,
    nearest: Floats | None,
    run: Run,
    record: Recorder | None,
    most_whole: int,
) -> tuple[Finished | None, State]:
    """Run the chosen method until its roles certify, or it gets no further."""
    if run.method == NEWTON:
        found, state = _newton(space, state if nearest is None else space.state(nearest), run)
        run.rounds, run.working_set = 1, len(space.y)
        run.iterations, run.newton_steps = run.newton_steps, 0
        run.raw_alpha = state.alpha / space.scale**2
        return found, state

    whole = len(space.y) <= most_whole and not state.alpha.any()
    if not whole and space.dimension and space.diagonal is None:
        few = 2 * space.dimension + 4  # about twice as many points as a margin can hold
        if nearest is not None:
            state, run.estimated = space.state(nearest), True
        elif space.problem.C is not None and not (state.alpha.any() and is_near(space, state, few)):
            state, run.estimated = _estimate(space, few), True
    search = Search(space, _feasible(space, state), run, record)
    found = search.optimise(whole, None if nearest is None else float(nearest.max()))
    run.rescued = not found and run.method != "smo"
    return found, search.state


def _estimate(space: Space, few: int) -> State:
    """A first guess that leaves few roles in doubt, so that a small working set can finish it."""
    newton = start_newton(space, space.state(np.zeros(len(space.y))))
    for settled in newton.stages():
        if settled or len(space.free(newton.state().alpha)) <= few:
            break
    return newton.state()


def _newton(space: Space, state: State, run: Run) -> tuple[Finished | None, State]:
    newton, found = start_newton(space, state), None
    for settled in newton.stages():
        if settled and (found := finish(space, newton.state().alpha)):
            break
    run.newton_steps += newton.steps
    return found, newton.state()


def _take_over(space: Space, state: State, run: Run) -> tuple[Finished | None, State]:
    """Where the method's roles did not certify: the active-set method, after Newton's if the
    margin holds so many points that pivots are dear."""
    narrow = space.dimension is not None and space.dimension <= NARROW and space.diagonal is None
    if not narrow and run.method != NEWTON:
        found, state = _newton(space, _feasible(space, state), run)
        if found:
            return found, state
    # A pivot's cost grows with the points on the margin, so fewer are allowed as those grow.
    size = len(space.free(state.alpha))
    limit = 300 + 10 * space.dimension if space.dimension and narrow else 3 + 20_000 // (size + 60)
    result = pivot(space, balanced(space, state), limit)
    run.pivots += result.pivots
    if result.unbounded:
        return None, state
    return finish(space, result.alpha), space.state(result.alpha)


def _feasible(space: Space, state: State) -> State:
    return space.state(balanced(space, state), state.w if space.dimension else None)


def _in_higher_precision(problem: Problem, found: Finished | None, run: Run) -> Solution:
    """Where double precision has run out, or has left an answer in doubt."""
    from .engine.precise.solving import solve_precisely  # gmpy2 stays out of start-up

    outcome = solve_precisely(problem, found.optimum.alpha if found else None, run)
    if isinstance(outcome, Optimum):
        return Solution(problem, Status.OPTIMAL, run, outcome)
    if isinstance(outcome, Witness):
        return Solution(problem, Status.NOT_SEPARABLE, run, witness=outcome)
    if found and not found.optimum.alpha_unique:  # then the certificate is all that is promised
        run.bits = 53
        return Solution(problem, Status.OPTIMAL, run, found.optimum)
    return Solution(problem, Status.NOT_CERTIFIED, run, failure=diagnose(problem, outcome))
