"""`solve`, the entry point that trains an SVM. The numerical methods in `engine/` propose answers,
and the first one that passes the KKT check (is *certified*) is returned."""

import time
from collections.abc import Iterable

from . import tolerances
from .certificate import Certificate, certify, is_kkt_point
from .engine.convexity import negative_eigenvalue
from .engine.normalise import normalise
from .engine.optimise import from_the_last_answer, optimise, stationary_points
from .engine.polish import differ_by_a_tie
from .engine.remedies import diagnose
from .engine.separability import compare_hulls
from .engine.shortcut import shortcut
from .engine.space import Space
from .engine.warm_start import WarmStart
from .general import Candidate, GeneralProblem
from .methods import DECOMPOSITION, choose_method
from .problem import Problem
from .solution import Cause, Optimum, Run, Solution, Status, Witness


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
    run = Run(formulation, choose_method(problem, formulation, method), by_default=not method)
    if status := _why_unsolvable(problem):
        solution = Solution(problem, status, run)
    else:
        solution = _solve(problem, run, _earlier_answer(start, problem, run))
    run.seconds = time.perf_counter() - began
    return solution


def _solve(problem: Problem, run: Run, before: Candidate | None) -> Solution:
    # 1. Reduce to the general problem. After a small edit, try a quick form of step 3 first.
    general = problem.kind.reduce(problem)
    if before and (optimum := _first_certified(problem, shortcut(general, before, run))):
        return Solution(problem, Status.OPTIMAL, run, optimum)

    # 2. Change to units that suit the engine, and test that the problem is convex.
    space = normalise(general)
    if eigenvalue := negative_eigenvalue(space):
        point = _stationary_point(problem, space, run)
        return Solution(problem, Status.NOT_CONVEX, run, eigenvalue=eigenvalue, stationary=point)

    # 3. Try the support vectors from before the edit. The decomposition method has its own way.
    start, optimum = WarmStart(space, before), None
    if before and run.method != DECOMPOSITION:
        optimum = _first_certified(problem, from_the_last_answer(space, start, run))

    if not optimum:
        # 4. For a hard margin, decide whether the classes are separable.
        hulls = compare_hulls(space)
        if hulls.witness:
            return Solution(problem, Status.NOT_SEPARABLE, run, witness=hulls.witness)

        # 5. Optimise, and polish each answer until one is certified.
        optimum = _first_certified(problem, optimise(space, start, hulls.nearest, run))

    if before and not optimum:  # a start must never be why there is no answer
        return _solve(problem, run, None)
    if optimum and not optimum.general.doubtful:
        return Solution(problem, Status.OPTIMAL, run, optimum)

    # 6. Where double precision has run out, or has left the answer in doubt, use more bits.
    return _in_higher_precision(problem, general, optimum, run)


def _first_certified(problem: Problem, candidates: Iterable[Candidate]) -> Optimum | None:
    """The first candidate that passes the KKT check. The engine computes the next one only if this
    one fails."""
    for candidate in candidates:
        certificate = certify(candidate)
        if certificate.holds:
            return _interpret(problem, candidate, certificate)
    return None


def _interpret(problem: Problem, candidate: Candidate, certificate: Certificate) -> Optimum:
    fit = problem.kind.interpret(candidate)
    return Optimum(**fit.by_name(), problem=problem, certificate=certificate, general=candidate)


def _in_higher_precision(
    problem: Problem, general: GeneralProblem, doubtful: Optimum | None, run: Run
) -> Solution:
    from .engine.precise.solving import solve_precisely  # gmpy2 stays out of start-up

    cause = Cause.ROUNDING
    for outcome in solve_precisely(general, doubtful.general.alpha if doubtful else None, run):
        if isinstance(outcome, Witness):
            return Solution(problem, Status.NOT_SEPARABLE, run, witness=outcome)
        if isinstance(outcome, Cause):
            cause = outcome
        elif optimum := _first_certified(problem, [outcome]):
            if doubtful and differ_by_a_tie(doubtful.general, outcome):
                optimum, run.bits = doubtful, 53  # so that ties are treated alike from any start
            return Solution(problem, Status.OPTIMAL, run, optimum)
    if doubtful and not doubtful.alpha_unique:  # then the certificate is all that is promised
        run.bits = 53
        return Solution(problem, Status.OPTIMAL, run, doubtful)
    return Solution(problem, Status.NOT_CERTIFIED, run, failure=diagnose(problem, cause))


def _stationary_point(problem: Problem, space: Space, run: Run) -> Optimum | None:
    for candidate in stationary_points(space, run):
        if is_kkt_point(certificate := certify(candidate)):
            return _interpret(problem, candidate, certificate)
    return None


def _why_unsolvable(problem: Problem) -> Status | None:
    if problem.kind.task.has_classes and abs(problem.y.sum()) == len(problem.y):
        return Status.NEEDS_BOTH_CLASSES
    if not len(problem.y):
        return Status.NEEDS_POINTS
    if "nu" in problem.kind.parameters and problem.nu > problem.largest_nu * (1 + tolerances.TOUCH):
        return Status.INFEASIBLE
    return None


def _earlier_answer(start: Solution | None, problem: Problem, run: Run) -> Candidate | None:
    """The warm start. None after a change of method or SVM type, so that the method really runs."""
    if not (start and start.optimum):
        return None
    before = start.problem.type, start.run.formulation, start.run.method
    return start.optimum.general if before == (problem.type, run.formulation, run.method) else None
