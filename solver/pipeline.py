"""`solve`, the entry point that trains an SVM. The numerical methods in `engine/` propose answers,
and the first one that passes the KKT check (is *certified*) is returned."""

import time
from collections.abc import Iterable

from . import tolerances
from .certificate import certify
from .engine.convexity import negative_eigenvalue
from .engine.feature_space import FeatureSpace
from .engine.gram_space import GramSpace
from .engine.optimise import kkt_points, optimise, warm_start_candidates
from .engine.polish import differ_by_a_tie
from .engine.remedies import diagnose
from .engine.separability import compare_hulls
from .engine.shortcut import shortcut
from .engine.warm_start import WarmStart
from .general import Candidate, GeneralProblem
from .methods import DECOMPOSITION, choose_method
from .problem import Problem
from .solution import FailureCause, HullOverlap, Optimum, Solution, SolverRun, Status


def solve(
    problem: Problem,
    formulation: str = "dual",
    method: str | None = None,
    start: Solution | None = None,
) -> Solution:
    """Solve the "primal" or the "dual" of a problem by "slsqp", "trust-constr" or "smo".

    The default method is SLSQP, or with a kernel SMO; a large problem gets the fastest one.
    `start` is the solution from before an edit; it changes the speed, never the answer.
    """
    began = time.perf_counter()
    chosen = choose_method(problem, formulation, method)
    run = SolverRun(formulation, chosen, is_default_method=not method)
    if status := _why_unsolvable(problem):
        solution = Solution(problem, status, run)
    else:
        solution = _solve(problem, run, _earlier_answer(start, problem, run))
    run.seconds = time.perf_counter() - began
    return solution


def _solve(problem: Problem, run: SolverRun, before: Candidate | None) -> Solution:
    # 1. Reduce to the general problem. After a small edit, try a quick form of step 3 first.
    general = problem.kind.reduce(problem)
    if before and (optimum := _first_certified(problem, shortcut(general, before, run))):
        return Solution(problem, Status.OPTIMAL, run, optimum)

    # 2. Change to units that suit the engine, and test that the problem is convex.
    if (family := problem.kernel.family).uses_feature_map(problem.d):
        space: FeatureSpace | GramSpace = FeatureSpace(general, family.feature_map(general.X))
    else:
        space = GramSpace(general)
    if lowest := negative_eigenvalue(space):
        point = _first_certified(problem, kkt_points(space, run), is_convex=False)
        status = Status.NOT_CONVEX
        return Solution(problem, status, run, negative_eigenvalue=lowest, kkt_point=point)

    # 3. Try the support vectors from before the edit. The decomposition method has its own way.
    start, optimum = WarmStart(space, before), None
    if before and run.method != DECOMPOSITION:
        optimum = _first_certified(problem, warm_start_candidates(space, start, run))

    if not optimum:
        # 4. For a hard margin, decide whether the classes are separable.
        if isinstance(hulls := compare_hulls(space), HullOverlap):
            return Solution(problem, Status.NOT_SEPARABLE, run, hull_overlap=hulls)

        # 5. Optimise, and polish each answer until one is certified.
        optimum = _first_certified(problem, optimise(space, start, hulls, run))

    if before and not optimum:  # a start must never be why there is no answer
        return _solve(problem, run, None)
    if optimum and not optimum.candidate.needs_more_precision:
        return Solution(problem, Status.OPTIMAL, run, optimum)

    # 6. Where double precision has run out, or has left the answer in doubt, use more bits.
    return _solve_in_higher_precision(problem, general, optimum, run)


def _first_certified(
    problem: Problem, candidates: Iterable[Candidate], is_convex: bool = True
) -> Optimum | None:
    """The first candidate that passes the KKT check; the next is computed only if one fails. For a
    problem that is not convex, it is only a KKT point, and is not proved optimal."""
    for candidate in candidates:
        certificate = certify(candidate)
        if certificate.holds if is_convex else certificate.is_kkt_point:
            fit = problem.kind.interpret(candidate).field_values()
            return Optimum(**fit, problem=problem, certificate=certificate, candidate=candidate)
    return None


def _solve_in_higher_precision(
    problem: Problem, general: GeneralProblem, doubtful: Optimum | None, run: SolverRun
) -> Solution:
    """Solve with more bits. `doubtful` is the answer in double precision, if one was certified."""
    from .engine.precise.solving import solve_precisely  # gmpy2 stays out of start-up

    cause = FailureCause.ROUNDING
    for outcome in solve_precisely(general, doubtful.candidate.alpha if doubtful else None, run):
        if isinstance(outcome, HullOverlap):
            return Solution(problem, Status.NOT_SEPARABLE, run, hull_overlap=outcome)
        if isinstance(outcome, FailureCause):
            cause = outcome
        elif optimum := _first_certified(problem, [outcome]):
            if doubtful and differ_by_a_tie(doubtful.candidate, outcome):
                optimum, run.bits = doubtful, 53  # so that ties are treated alike from any start
            return Solution(problem, Status.OPTIMAL, run, optimum)
    if doubtful and not doubtful.alpha_unique:  # then the certificate is all that is promised
        run.bits = 53
        return Solution(problem, Status.OPTIMAL, run, doubtful)
    return Solution(problem, Status.NOT_CERTIFIED, run, failure=diagnose(problem, cause))


def _why_unsolvable(problem: Problem) -> Status | None:
    if problem.kind.task.has_classes and abs(problem.y.sum()) == len(problem.y):
        return Status.NEEDS_BOTH_CLASSES
    if not len(problem.y):
        return Status.NEEDS_POINTS
    if "nu" not in problem.kind.parameters:
        return None
    is_feasible = problem.nu <= problem.largest_nu * (1 + tolerances.SAME_POSITION)
    return None if is_feasible else Status.INFEASIBLE


def _earlier_answer(start: Solution | None, problem: Problem, run: SolverRun) -> Candidate | None:
    """The warm start. None after a change of method or SVM type, so that the method really runs."""
    if not (start and start.optimum):
        return None
    before = start.problem.type, start.run.formulation, start.run.method
    now = problem.type, run.formulation, run.method
    return start.optimum.candidate if before == now else None
