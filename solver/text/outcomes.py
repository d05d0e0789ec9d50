"""What an optimum means for each task, in whole sentences, with the cases that look like bugs."""

import math

import numpy as np

from marginlab.solver.basics.numbers import Fractions, digits_apart, show
from marginlab.solver.scene.scene import Names
from marginlab.solver.solution import Optimum
from marginlab.solver.tasks import NOVELTY, REGRESSION


def optimum_sentence(optimum: Optimum, names: Names) -> str:
    if optimum.norm == 0:
        return _constant_sentence(optimum, names)
    if optimum.errors or not optimum.task.has_classes:
        return f"Optimal. {errors_sentence(optimum)}"
    if (inside := int(np.count_nonzero(optimum.xi))) == 1:
        return "Optimal. No training point is misclassified, but 1 point lies inside the margin."
    if inside:
        return (
            "Optimal. No training point is misclassified, "
            f"but {inside:,} points lie inside the margin."
        )
    return "Optimal. This is the maximum-margin hyperplane."


def errors_sentence(answer: Optimum) -> str:
    """How many training points are misclassified, are outside the tube, or are outliers."""
    count = answer.training_errors
    return answer.task.errors_sentences[min(count, 2)].format(count=count, total=len(answer.alpha))


def _constant_sentence(optimum: Optimum, names: Names) -> str:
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
    """The limit is rounded down, so that it is feasible as it is written."""
    limit, exact = show(math.floor(largest * 1e6 + 1e-6) / 1e6, digits=6), show(largest, True)
    limit += f" ({exact})" if "/" in exact else ""
    return (
        f"ν = {show(nu, digits=6)} is infeasible. The largest feasible ν is {limit}. "
        "For each pair of classes, ν can be at most 2·min(N₊, N₋)/N, where each point counts by "
        "its weight."
    )


def degenerate_cases(optimum: Optimum, fractions: Fractions) -> list[str]:
    """A note for each value that is not unique, and for points that tie with a boundary."""
    notes, task = [], optimum.task
    if optimum.rho_range:
        notes += _interval_note("ε" if task is REGRESSION else "ρ", optimum.rho_range, fractions)
    notes += _interval_note("b", optimum.b_range, fractions)
    if task is NOVELTY and optimum.norm and optimum.on_margin.any():
        notes.append(
            "A point exactly on the boundary has f = 0, and is not an outlier. "
            "Other programs may flag such points because of rounding."
        )
    return notes


def _interval_note(symbol: str, ends: tuple[float, float], fractions: Fractions) -> list[str]:
    if ends[0] >= ends[1]:
        return []
    low, high = (show(end, fractions, digits_apart(ends)) for end in ends)
    opening, closing = "(" if math.isinf(ends[0]) else "[", ")" if math.isinf(ends[1]) else "]"
    choice = (
        "The midpoint is used, and even a point with α = 0 can move it."
        if all(map(math.isfinite, ends))
        else "The interval is unbounded, so its finite end is used."
    )
    return [
        f"Too few α lie strictly between their bounds to fix {symbol}, so any {symbol} in "
        f"{opening}{low}, {high}{closing} is optimal. {choice}"
    ]
