"""A solution in words, for the side panel and the command line."""

import numpy as np

from marginlab.solver.basics.numbers import (
    Fractions,
    Known,
    counted,
    digits_apart,
    show,
    show_fixed,
    show_sum,
)
from marginlab.solver.routes import METHODS
from marginlab.solver.scene.scene import Names
from marginlab.solver.solution import Optimum, Solution, Status
from marginlab.solver.study.polynomial import polynomial_terms


def status_sentence(solution: Solution, names: Names, fractions: Fractions = False) -> str:
    problem, optimum = solution.problem, solution.optimum
    if solution.status == Status.NEEDS_BOTH_CLASSES:
        if not len(problem.y):
            return "Nothing to solve yet: add a point of each class."
        return f"Nothing to solve yet: add a point of class {names.of_class(-problem.y[0])}."
    if solution.witness:
        if (point := solution.witness.point) is None:
            return "Not separable: the classes' convex hulls meet in feature space."
        where = "convex hulls" if problem.kernel.linear else "classes"
        x1, x2 = (show(x, fractions) for x in point)
        return f"Not separable: ({x1}, {x2}) lies in both {where}."
    if optimum is None:
        return "Not certified: no answer passed the optimality checks, so none is shown."
    if optimum.norm == 0:
        if optimum.b == 0:
            return "Optimal, but w = 0: there is no boundary, and neither class is preferred."
        return f"Optimal, but w = 0: {names.of_class(optimum.b)} is predicted everywhere."
    if optimum.errors:
        return f"Optimal: at this C it is cheapest to get {counted(optimum.errors, 'point')} wrong."
    if inside := int(np.count_nonzero(optimum.xi)):
        return f"Optimal: no errors, with {counted(inside, 'point')} inside the margin."
    return "Optimal: this is the widest band that separates the classes."


def work_sentence(solution: Solution) -> str:
    """Who did the work. A method is named only if it ran."""
    run, method = solution.run, METHODS[solution.run.method]
    pivots = counted(run.pivots, "pivot")
    if run.reused:
        return "The last answer's support vectors still work, so no optimiser ran."
    if solution.witness:
        return "Geometry decided this, so no optimiser ran."
    if not run.rounds:
        ran = solution.status != Status.NEEDS_BOTH_CLASSES
        return f"The active-set method took {pivots} from the last answer." if ran else ""
    steps = counted(run.iterations, "step" if run.method == "smo" else "iteration")
    work = f"{method} took {steps} on the {run.formulation}"
    if run.working_set < len(solution.problem.y):
        work += f", given up to {run.working_set} points at a time"
    if run.estimated:
        guide = "the convex hulls" if solution.problem.C is None else "Newton's method"
        work += f", after a first guess by {guide}"
    if run.rescued:
        stall = f"{work}, but its answer did not certify (it said “{run.message}”)."
        return f"{stall} The active-set method took over: {pivots}."
    return f"{work}; the active-set method finished with {pivots}." if run.pivots else f"{work}."


def results(solution: Solution, fractions: Fractions = False) -> list[tuple[str, str]]:
    """Labels and values; none unless the solution is optimal."""
    if (optimum := solution.optimum) is None:
        return []

    def number(value: float | None) -> str:
        return "none" if value is None else show_fixed(value, fractions)

    rows = [("b", number(optimum.b))]
    if (w := optimum.w) is not None:
        line = show_sum([(w[0], "x₁"), (w[1], "x₂"), (optimum.b, "")], fractions)
        rows.insert(0, ("w", f"({number(w[0])}, {number(w[1])})"))
        rows.append(("Line", f"{line} = 0" if optimum.norm else "none"))
    support, bounded = np.count_nonzero(optimum.support), np.count_nonzero(optimum.bounded)
    return [
        *rows,
        ("Margin 1/‖w‖", number(optimum.margin)),
        ("Width 2/‖w‖", number(optimum.width)),
        ("Primal objective", number(optimum.primal_objective)),
        ("Dual objective", number(optimum.dual_objective)),
        ("Gap", show(_gap(optimum), digits=2)),
        ("Support vectors", f"{support:,} ({bounded:,} bounded)" if bounded else f"{support:,}"),
        ("Errors", f"{optimum.errors:,} of {len(optimum.alpha):,}"),
        ("Solve time", f"{1000 * solution.run.seconds:,.1f} ms"),
    ]


def _gap(optimum: Optimum) -> float:
    """Objectives that differ only in their last digits are equal."""
    return optimum.gap if optimum.gap > 1e-13 * optimum.primal_objective else 0.0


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
        others = "Other α give the same boundary; these are the ones of least norm."
        found.append(f"{others} {known.family}".strip())
    return found + [known.lack] * bool(known.lack)


def _formula(optimum: Optimum, fractions: Fractions) -> list[str]:
    kernel, weights = optimum.problem.kernel, optimum.boundary.weights
    if kernel.name == "transform" and weights is not None:
        terms = [(weights[0], "z₁"), (weights[1], "z₂"), (optimum.b, "")]
    elif not (kernel.degree <= 3 and (terms := polynomial_terms(optimum))):
        return []
    return [f"f(x) = {show_sum(terms, fractions)}"]
