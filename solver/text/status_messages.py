"""Writes the status messages about a trained SVM: whether it is optimal or why it failed, which
optimiser ran for how many steps, and notes on odd cases such as a b that is not unique."""

import math

import numpy as np

from marginlab.solver.basics import numbers
from marginlab.solver.basics.numbers import Fractions, counted, show, show_sum, subscript
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.methods import METHOD_TITLES, METHODS, SCIPY_METHODS
from marginlab.solver.problem import Problem
from marginlab.solver.scene.model import MULTICLASS_SCHEMES
from marginlab.solver.scene.model_edits import largest_nu
from marginlab.solver.scene.scene import DisplayNames, Scene
from marginlab.solver.solution import FailureCause, Optimum, Solution, SolverRun, Status
from marginlab.solver.study.prediction_terms import polynomial_terms
from marginlab.solver.tasks import NOVELTY, REGRESSION

from .kernel_faults import kernel_fault

NOT_PROVED = "This answer meets the KKT conditions, but it is not proved optimal."
STATUS_TITLES = {
    Status.OPTIMAL: "optimal",
    Status.NOT_SEPARABLE: "not separable",
    Status.NOT_CERTIFIED: "not certified",
    Status.NOT_CONVEX: "not convex",
    Status.NEEDS_BOTH_CLASSES: "needs both classes",
    Status.NEEDS_POINTS: "needs points",
    Status.INFEASIBLE: "infeasible",
}
_MAX_TERMS, _MAX_COORDINATES = 10, 4  # of a formula for f, and of a point, in a message
_DOUBLE_BITS = 53
_LAST_DIGIT_SLACK = 1e-6  # so that a limit of 0.3 is not rounded down to 0.299999
_NOT_SOLVED = (Status.NEEDS_BOTH_CLASSES, Status.NEEDS_POINTS, Status.INFEASIBLE, Status.NOT_CONVEX)
_NOT_CONVEX = {
    True: "Not convex: on these points the centred Gram matrix has the eigenvalue {}, "
    "so this K is not an inner product.",
    False: "Not convex: on these points the Gram matrix has the eigenvalue {}, "
    "so this K is not an inner product.",
}
"""The message for an indefinite K, by whether Σαy = 0 lets it be centred."""
_FAILURE_CAUSES = {
    FailureCause.ROUNDING: (
        "f is a sum of terms so large that their rounding, in double precision, hides the margin."
    ),
    FailureCause.TOO_MUCH_WORK: (
        "The terms of f cancel too far for double precision, and in a higher one "
        "this many points would take too long."
    ),
}


def status_sentence(solution: Solution, names: DisplayNames, fractions: Fractions = False) -> str:
    """The outcome, and a warning if the kernel's parameters do not suit the points."""
    outcome, fault = _outcome_sentence(solution, names, fractions), kernel_fault(solution)
    return f"{outcome} {fault.value}" if fault else outcome


def _outcome_sentence(solution: Solution, names: DisplayNames, fractions: Fractions) -> str:
    problem, optimum = solution.problem, solution.optimum
    if solution.status == Status.NEEDS_BOTH_CLASSES:
        if not len(problem.y):
            return "Nothing to solve yet: add a point of each class."
        return f"Nothing to solve yet: add a point of class {names.of_class(-problem.y[0])}."
    if solution.status == Status.NEEDS_POINTS:
        return "Nothing to solve yet: add a point."
    if solution.status == Status.INFEASIBLE:
        return infeasible_sentence(problem.nu, problem.largest_nu)
    if solution.hull_overlap:
        if not problem.bias:
            return "Not separable with b = 0: the origin lies in the convex hull of the yₙΦ(xₙ)."
        if (point := solution.hull_overlap.point) is None:
            return "Not separable: the classes' convex hulls meet in feature space."
        place = ", ".join(show(x, fractions) for x in point[:_MAX_COORDINATES])
        place = f"({place}, …)" if problem.d > _MAX_COORDINATES else f"({place})"
        if problem.kernel.is_linear:
            return f"Not separable: {place} lies in both convex hulls."
        return f"Not separable: {place} lies in both classes."
    if solution.negative_eigenvalue is not None:
        is_centred = problem.kind.reduce(problem).can_be_centred
        sentence = _NOT_CONVEX[is_centred].format(show(solution.negative_eigenvalue))
        if solution.kkt_point:
            return f"{sentence} {NOT_PROVED} {_errors_sentence(solution.kkt_point)}"
        return sentence
    if optimum is None:
        cause = solution.failure.cause if solution.failure else FailureCause.ROUNDING
        return f"Not certified, so no answer is shown. {_FAILURE_CAUSES[cause]}"
    return _optimum_sentence(optimum, names)


def _optimum_sentence(optimum: Optimum, names: DisplayNames) -> str:
    if optimum.norm == 0:
        return _zero_w_sentence(optimum, names)
    if optimum.errors or not optimum.task.has_classes:
        return f"Optimal. {_errors_sentence(optimum)}"
    if (count := int(np.count_nonzero(optimum.xi))) == 1:
        return "Optimal. No training point is misclassified, but 1 point lies inside the margin."
    if count:
        return (
            "Optimal. No training point is misclassified, "
            f"but {count:,} points lie inside the margin."
        )
    return "Optimal. This is the maximum-margin hyperplane."


def _errors_sentence(answer: Optimum) -> str:
    """How many training points are misclassified, are outside the tube, or are outliers."""
    count = answer.training_errors
    return answer.task.errors_sentences[min(count, 2)].format(count=count, total=len(answer.alpha))


def _zero_w_sentence(optimum: Optimum, names: DisplayNames) -> str:
    task = optimum.task
    if task is REGRESSION and not optimum.support.any():
        return "Optimal. The tube holds every point, so w = 0 and there are no support vectors."
    if task is REGRESSION:
        return f"Optimal, but w = 0: the constant {show(optimum.b)} is predicted everywhere."
    if task is NOVELTY:
        return (
            "Optimal, but w = 0, so there is no boundary. The one-class SVM separates the points "
            "from the origin, and with this kernel the origin lies among them."
        )
    if optimum.rho_range and optimum.equivalent_C is None:
        return (
            "Optimal, but w = 0 and ρ = 0, so there is no classifier. "
            "ν is too small for classes that overlap this much."
        )
    if optimum.b == 0:
        return "Optimal, but w = 0: there is no decision boundary, and neither class is preferred."
    return f"Optimal, but w = 0: {names.of_class(optimum.b)} is predicted everywhere."


def infeasible_sentence(nu: float, largest: float) -> str:
    """The message for too large a ν. Its limit is rounded down, so that it is feasible as shown."""
    limit = show(math.floor(largest * 1e6 + _LAST_DIGIT_SLACK) / 1e6, digits=6)
    if (fraction := numbers.as_fraction(largest)) and fraction.denominator > 1:
        limit += f" ({fraction})"
    return (
        f"ν = {show(nu, digits=6)} is infeasible. The largest feasible ν is {limit}. "
        "For each pair of classes, ν can be at most 2·min(N₊, N₋)/N, where each point counts by "
        "its weight."
    )


def trained_model_sentence(
    scene: Scene, trained: TrainedModel, fractions: Fractions = False
) -> str:
    """The status message for all the scene's binary SVMs together. It names a pair that failed."""
    if not trained.is_multiclass or trained.status == Status.NEEDS_BOTH_CLASSES:
        return status_sentence(trained.solutions[scene.class_pair], scene.names, fractions)
    if trained.status == Status.INFEASIBLE:
        return infeasible_sentence(scene.model.nu, largest_nu(scene))
    solutions = {class_pair: trained.solutions[class_pair] for class_pair in trained.class_pairs}
    unproved = next((each for each in solutions.values() if each.kkt_point), None)
    for class_pair, solution in solutions.items():
        if solution is (trained.failure or unproved):
            names = scene.but(shown=class_pair).names
            sentence = status_sentence(solution, names, fractions)
            return f"“{names.positive}” against “{names.negative}”. {sentence}"
    count = counted(len(trained.answers), "problem")
    scheme = MULTICLASS_SCHEMES[scene.model.multiclass]
    fault = kernel_fault(trained.solutions[scene.class_pair])
    return f"Optimal: {count}, {scheme}. {fault.value if fault else ''}".strip()


def optimiser_report(solution: Solution) -> str:
    """Which methods found the answer, in a sentence each. A method is named only if it ran."""
    if solution.status in _NOT_SOLVED:
        return ""
    sentences, bits = _double_precision_report(solution), solution.run.bits
    if bits <= _DOUBLE_BITS:
        return " ".join(sentences)
    higher = f"Double precision ran out, so the answer was finished in {bits:,}-bit arithmetic."
    return higher if solution.hull_overlap else " ".join([*sentences, higher])


def _double_precision_report(solution: Solution) -> list[str]:
    run, problem = solution.run, solution.problem
    if run.reused:
        return ["The last answer's support vectors still work, so no optimiser ran."]
    if solution.hull_overlap:
        return ["Geometry decided this, so no optimiser ran."]
    if not (run.rounds or run.pivots) and solution.optimum and not solution.optimum.norm:
        return ["The optimum has w = 0, which was found directly, so no optimiser ran."]
    sentences = _method_report(run, problem) if run.rounds else []
    if run.used_fallback:
        sentences.append(f"Its answer did not certify (it said “{run.message}”).")
    if run.newton_steps:
        sentences.append(f"Newton's method went on for {counted(run.newton_steps, 'step')}.")
    pivots = counted(run.pivots, "pivot")
    if not run.rounds:
        sentences.append(f"The active-set method took {pivots} from the last answer.")
    elif run.used_fallback:
        sentences.append(f"The active-set method took over, and needed {pivots}.")
    elif run.pivots:
        sentences.append(f"The active-set method finished with {pivots}.")
    return sentences


def _method_report(run: SolverRun, problem: Problem) -> list[str]:
    title = METHOD_TITLES[run.method]
    effort = counted(run.iterations, "iteration" if run.method in SCIPY_METHODS else "step")
    if run.method not in METHODS:
        sentences = [f"{title} took {effort}."]
    elif run.formulation == "primal":
        sentences = [f"{title} took {effort} on the primal."]
    else:
        sentences = [f"{title} took {effort} on the dual."]
    if run.working_set_size < len(problem.y):
        sentences.append(f"It was given up to {run.working_set_size:,} points at a time.")
    if run.used_first_guess and problem.C is None:
        sentences.append("The convex hulls gave its first guess.")
    elif run.used_first_guess:
        sentences.append("Newton's method gave its first guess.")
    return sentences


def solution_notes(solution: Solution, fractions: Fractions = False) -> list[str]:
    """Notes on an optimum: a short formula for f, and the odd cases that may look like bugs."""
    if (optimum := solution.optimum) is None:
        return []
    known = fractions if isinstance(fractions, numbers.ExactForms) else numbers.ExactForms({})
    found = [
        _expanded_formula(optimum, fractions),
        _interval_note("ε" if optimum.task.has_targets else "ρ", optimum.rho_range, fractions),
        _interval_note("b", optimum.b_range, fractions),
    ]
    if optimum.task is NOVELTY and optimum.norm and optimum.on_margin.any():
        found.append(
            "A point exactly on the boundary has f = 0, and is not an outlier. "
            "Other programs may flag such points because of rounding."
        )
    if not optimum.alpha_unique:
        found.append(
            "Other α give the same f, so other programs may count other support vectors; "
            f"these are the ones of least norm. {known.alpha_family}".strip()
        )
    return [note for note in (*found, known.inexact_note) if note]


def _interval_note(symbol: str, ends: tuple[float, float] | None, fractions: Fractions) -> str:
    """A note on a value that is not unique. It is empty if the value is unique."""
    if ends is None or ends[0] >= ends[1]:
        return ""
    low, high = (show(end, fractions, numbers.digits_to_distinguish(ends)) for end in ends)
    opening, closing = "(" if math.isinf(ends[0]) else "[", ")" if math.isinf(ends[1]) else "]"
    choice = (
        "The midpoint is used, and even a point with α = 0 can move it."
        if all(map(math.isfinite, ends))
        else "The interval is unbounded, so its finite end is used."
    )
    return (
        f"Too few α lie strictly between their bounds to fix {symbol}, so any {symbol} in "
        f"{opening}{low}, {high}{closing} is optimal. {choice}"
    )


def _expanded_formula(optimum: Optimum, fractions: Fractions) -> str:
    """f, expanded in the coordinates of Φ. It is empty where that is long, or adds nothing."""
    kernel, weights = optimum.problem.kernel, optimum.boundary.weights
    if weights is None or len(weights) > _MAX_TERMS:
        return ""
    if kernel.name == "transform":
        terms = [(w, f"z{subscript(i)}") for i, w in enumerate(weights.tolist(), 1)]
        terms.append((optimum.b, ""))
    else:
        terms = polynomial_terms(optimum)
    return f"f(x) = {show_sum(terms, fractions)}" if terms else ""
