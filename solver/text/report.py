"""A solution in words, for the side panel and the command line."""

import numpy as np

from marginlab.solver.basics.numbers import (
    Fractions,
    Known,
    counted,
    digits_apart,
    show,
    show_sum,
    subscript,
)
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.methods import NEWTON, SCIPY, TITLES
from marginlab.solver.scene.model import SCHEMES
from marginlab.solver.scene.scene import Names, Scene
from marginlab.solver.solution import Cause, Optimum, Solution, Status
from marginlab.solver.study.polynomial import polynomial_terms

from .kernel_faults import kernel_fault

_MOST_TERMS = 10
_CAUSES = {
    Cause.ROUNDING: (
        "f is a sum of terms so large that their rounding, in double precision, hides the margin."
    ),
    Cause.TOO_MUCH_WORK: (
        "The terms of f cancel too far for double precision, and in a higher one "
        "this many points would take too long."
    ),
}


def status_sentence(solution: Solution, names: Names, fractions: Fractions = False) -> str:
    """The outcome, and a warning if the kernel's parameters do not suit the points."""
    outcome, fault = _outcome(solution, names, fractions), kernel_fault(solution)
    return f"{outcome} {fault.value}" if fault else outcome


def _outcome(solution: Solution, names: Names, fractions: Fractions) -> str:
    problem, optimum = solution.problem, solution.optimum
    if solution.status == Status.NEEDS_BOTH_CLASSES:
        if not len(problem.y):
            return "Nothing to solve yet: add a point of each class."
        return f"Nothing to solve yet: add a point of class {names.of_class(-problem.y[0])}."
    if solution.witness:
        if not problem.bias:
            return "Not separable with b = 0: the origin lies in the convex hull of the yₙΦ(xₙ)."
        if (point := solution.witness.point) is None:
            return "Not separable: the classes' convex hulls meet in feature space."
        where = "convex hulls" if problem.kernel.linear else "classes"
        place = f"({', '.join(show(x, fractions) for x in point)})" if problem.d <= 4 else "a point"
        return f"Not separable: {place} lies in both {where}."
    if solution.eigenvalue is not None:
        matrix = "centred Gram matrix" if problem.bias else "Gram matrix"
        return (
            f"Not convex: on these points the {matrix} has the eigenvalue "
            f"{show(solution.eigenvalue)}, so this K is no inner product."
        )
    if optimum is None:
        cause = _CAUSES[solution.failure.cause if solution.failure else Cause.ROUNDING]
        return f"Not certified, so no answer is shown. {cause}"
    if optimum.norm == 0:
        if optimum.b == 0:
            return "Optimal, but w = 0: there is no boundary, and neither class is preferred."
        return f"Optimal, but w = 0: {names.of_class(optimum.b)} is predicted everywhere."
    if optimum.errors:
        return f"Optimal: at this C it is cheapest to get {counted(optimum.errors, 'point')} wrong."
    if inside := int(np.count_nonzero(optimum.xi)):
        return f"Optimal: no errors, with {counted(inside, 'point')} inside the margin."
    return "Optimal: this is the widest band that separates the classes."


def trained_model_sentence(
    scene: Scene, trained: TrainedModel, fractions: Fractions = False
) -> str:
    """For all of a scene's problems together."""
    if not trained.several or trained.status == Status.NEEDS_BOTH_CLASSES:
        return status_sentence(trained.solutions[scene.class_pair], scene.names, fractions)
    for class_pair in trained.class_pairs:
        if (solution := trained.solutions[class_pair]) is trained.failed:
            names = scene.but(shown=class_pair).names
            sentence = status_sentence(solution, names, fractions)
            return f"“{names.positive}” against “{names.negative}”. {sentence}"
    count, scheme = counted(len(trained.optima), "problem"), SCHEMES[scene.model.multiclass]
    fault = kernel_fault(trained.solutions[scene.class_pair])
    return f"Optimal: {count}, {scheme}. {fault.value if fault else ''}".strip()


def work_sentence(solution: Solution) -> str:
    """Who did the work. A method is named only if it ran."""
    run = solution.run
    if solution.status in (Status.NEEDS_BOTH_CLASSES, Status.NOT_CONVEX):
        return ""
    if run.bits <= 53:
        return _work_in_doubles(solution)
    first = "" if solution.witness else _work_in_doubles(solution)
    higher = f"Double precision ran out, so the answer was finished in {run.bits:,}-bit arithmetic."
    return f"{first} {higher}".strip()


def _work_in_doubles(solution: Solution) -> str:
    run, method = solution.run, TITLES[solution.run.method]
    steps = [counted(run.pivots, "pivot")] * bool(run.pivots or not run.newton_steps)
    pivots = " and ".join(
        [counted(run.newton_steps, "Newton step")] * bool(run.newton_steps) + steps
    )
    if run.reused:
        return "The last answer's support vectors still work, so no optimiser ran."
    if solution.witness:
        return "Geometry decided this, so no optimiser ran."
    if not run.rounds:
        return f"The active-set method took {pivots} from the last answer."
    effort = counted(run.iterations, "iteration" if run.method in SCIPY else "step")
    work = f"{method} took {effort}" + f" on the {run.formulation}" * (run.method != NEWTON)
    if run.working_set < len(solution.problem.y):
        work += f", given up to {run.working_set} points at a time"
    if run.estimated:
        guide = "the convex hulls" if solution.problem.C is None else "Newton's method"
        work += f", after a first guess by {guide}"
    if run.rescued:
        stall = f"{work}, but its answer did not certify (it said “{run.message}”)."
        return f"{stall} The active-set method took over: {pivots}."
    finished = run.pivots or run.newton_steps
    return f"{work}; the active-set method finished with {pivots}." if finished else f"{work}."


def notes(solution: Solution, fractions: Fractions = False) -> list[str]:
    """What else a reader should know: the cases that look like bugs, and f where it is short."""
    if (optimum := solution.optimum) is None:
        return []
    found = _formula(optimum, fractions)
    low, high = optimum.b_range
    if low < high:
        digits = digits_apart(optimum.b_range)
        interval = ", ".join(show(end, fractions, digits) for end in (low, high))
        found.append(
            f"No α lies strictly between 0 and C, so any b in [{interval}] is optimal. This is "
            "the midpoint, which even a point with α = 0 can move."
        )
    known = fractions if isinstance(fractions, Known) else Known({})
    if not optimum.alpha_unique:
        others = (
            "Other α give the same boundary, so other programs may count other support vectors; "
            "these are the ones of least norm."
        )
        found.append(f"{others} {known.family}".strip())
    return found + [known.lack] * bool(known.lack)


def _formula(optimum: Optimum, fractions: Fractions) -> list[str]:
    kernel, weights = optimum.problem.kernel, optimum.boundary.weights
    if weights is None or len(weights) > _MOST_TERMS:
        return []
    if kernel.name == "transform":
        terms = [(w, f"z{subscript(i)}") for i, w in enumerate(weights.tolist(), 1)]
        terms.append((optimum.b, ""))
    elif not (terms := polynomial_terms(optimum)):
        return []
    return [f"f(x) = {show_sum(terms, fractions)}"]
