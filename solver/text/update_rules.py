"""Explains one update of a training algorithm (perceptron, SGD, Pegasos, SMO) to a student, as
lines of text that give the update rule with this step's numbers put in."""

from functools import partial

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import Fractions, show, subscript
from marginlab.solver.study.algorithm_run import AlgorithmRun
from marginlab.solver.study.algorithms import Iterate, PairUpdate, WeightUpdate

_MARGIN = "m = y·f(x) is a point's functional margin."
_RATE = "m = y·f(x) is a point's functional margin, and η is the learning rate."
_SCIPY = "This is scipy's method, on the formulation that is chosen in the side panel."
SYMBOL_DEFINITIONS = {
    "perceptron": f"{_RATE} It updates only where m ≤ 0.",
    "subgradient": f"{_RATE} Σ is over the points with m < 1.",
    "sgd": f"Stochastic gradient descent. {_RATE} There are N points.",
    "pegasos": f"{_MARGIN} t is the step's number, and λ = 1/(CN) for N points.",
    "smo": "Sequential minimal optimisation. E = f(x) − y is a point's error, and K is the kernel. "
    "i is the next point that violates the KKT conditions, and j is its partner with the largest "
    "|Eᵢ − Eⱼ|.",
    "slsqp": f"Sequential least squares programming. {_SCIPY}",
    "trust-constr": f"An interior-point method with a trust region. {_SCIPY}",
}
"""For each algorithm, what its symbols mean."""

_UPDATE_RULES = {
    "perceptron": ("w + ηyx = {w} + {eta}·{yx}", "b + ηy = {b} + {eta}·{y}", ""),
    "subgradient": (
        "w − η(w − CΣyx) = {w} − {eta}·({w} − {C}·{yx})",
        "b + ηCΣy = {b} + {eta}·{C}·{y}",
        "w − ηw = {w} − {eta}·{w}",
    ),
    "sgd": (
        "w − η(w/N − Cyx) = {w} − {eta}·({w}/{N} − {C}·{yx})",
        "b + ηCy = {b} + {eta}·{C}·{y}",
        "w − ηw/N = {w} − {eta}·{w}/{N}",
    ),
    "pegasos": (
        "(1 − 1/t)w + ηyx = (1 − 1/{t})·{w} + {eta}·{yx}",
        "b + ηy = {b} + {eta}·{y}",
        "(1 − 1/t)w = (1 − 1/{t})·{w}",
    ),
}
"""Each algorithm's formulas for w and for b after a margin violation, and for w after none."""
_MAX_ENTRIES = 3  # of a vector
_DECIMALS = 12  # so that a value that is 0 but for rounding is shown as 0


def update_lines(run: AlgorithmRun, iterate: Iterate, fractions: Fractions = False) -> list[str]:
    """The arithmetic of the step that gave this iterate, line by line."""
    if isinstance(iterate.update, WeightUpdate):
        return _weight_update_lines(run, iterate, iterate.update, fractions)
    if isinstance(iterate.update, PairUpdate):
        return _smo_update_lines(run, iterate, iterate.update, fractions)
    if not iterate.number:
        return [f"It starts from {'α' if run.algorithm.is_dual else 'w'} = 0 and b = 0."]
    if run.algorithm.is_dual:
        return ["It moves all the α at once. The dual has no b, so the best b for this α is shown."]
    return ["It moves w, b and any slack variables at once."]


def ending_sentence(run: AlgorithmRun) -> str:
    """Why the run went no further. Empty if it only reached the length that was asked for."""
    if run.end_reason == "diverged" and run.algorithm.is_dual:
        return "The run diverged: α grew without limit."
    if run.end_reason == "diverged":
        return "The run diverged: w grew without limit. Try a smaller learning rate."
    if run.end_reason == "limit":
        return ""
    return {
        "perceptron": "The perceptron stops here, because no training point is misclassified.",
        "smo": "SMO stops here, because no pair violates the KKT conditions by more than 10⁻⁸.",
    }.get(run.name, f"{run.title} stops here.")


def _factor_text(value: float, fractions: Fractions) -> str:
    text = show(value, fractions)
    return f"({text})" if value < 0 or "/" in text else text


def _vector_text(values: Floats, fractions: Fractions) -> str:
    entries = [show(value, fractions) for value in values[:_MAX_ENTRIES].tolist()]
    return "(" + ",\u00a0".join(entries) + (",\u00a0…)" if len(values) > _MAX_ENTRIES else ")")


def _weight_update_lines(
    run: AlgorithmRun, iterate: Iterate, update: WeightUpdate, fractions: Fractions
) -> list[str]:
    problem, (new_w, new_b, shrunk_w) = run.problem, _UPDATE_RULES[run.name]
    if run.name == "subgradient":
        lines = [f"Points with m < 1: {len(iterate.rows):,} of {len(problem.y):,}."]
    else:
        n = iterate.rows[0]
        m = problem.y[n] * (problem.X[n] @ update.w + update.b)
        sign = "<" if update.any_violated else "≥"
        test = "≤\u00a00" if run.name == "perceptron" else f"{sign}\u00a01"
        lines = [
            f"Point {run.rows[n] + 1} has x = {_vector_text(problem.X[n], fractions)}, "
            f"y = {show(problem.y[n])} and m = {show(round(m, _DECIMALS), fractions)}\u00a0{test}."
        ]
    if run.name == "pegasos" and update.any_violated:
        lines.append(f"η = 1/(λt) = CN/t = {show(update.rate, fractions)}")
    scalars = {"b": update.b, "eta": update.rate, "y": update.sum_y, "C": run.algorithm.C}
    values = {name: _factor_text(value, fractions) for name, value in scalars.items()}
    values |= {"w": _vector_text(update.w, fractions), "yx": _vector_text(update.sum_yx, fractions)}
    values |= {"N": str(len(problem.y)), "t": str(iterate.number)}
    rule = new_w if update.any_violated else shrunk_w
    lines.append(f"w ← {rule.format(**values)} = {_vector_text(np.asarray(iterate.w), fractions)}")
    if update.any_violated and problem.bias:
        lines.append(f"b ← {new_b.format(**values)} = {show(iterate.b, fractions)}")
    else:
        lines.append(f"b stays at {show(iterate.b, fractions)}.")
    if problem.weights is not None and run.name != "perceptron":
        lines.append("In these updates, each y is multiplied by its class weight.")
    return lines


def _smo_update_lines(
    run: AlgorithmRun, iterate: Iterate, update: PairUpdate, fractions: Fractions
) -> list[str]:
    text = partial(show, fractions=fractions)
    i, j = (run.rows[iterate.rows] + 1).tolist()
    ai, aj = f"α{subscript(i)}", f"α{subscript(j)}"
    (yi, yj), (new_i, new_j) = run.problem.y[iterate.rows], iterate.alpha[iterate.rows]
    Ei, Ej = (_factor_text(round(error, _DECIMALS), fractions) for error in update.errors)
    old_i, old_j = map(text, update.old_alphas)
    ends = f"[{text(update.low)}, {text(update.high)}]"
    if update.curvature > 0:
        best = (
            f"{aj} + yⱼ(Eᵢ − Eⱼ)/(Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ) = {old_j} {'+' if yj > 0 else '−'} "
            f"({Ei} − {Ej})/{_factor_text(update.curvature, fractions)} = {text(update.unclipped)}"
        )
    else:
        best = "Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ ≤ 0, so D rises all along the line."
    if update.low <= update.unclipped <= update.high:
        clipping = f"This is within {ends}, so {aj} ← {text(new_j)}."
    else:
        clipping = f"It is clipped to {ends}, so {aj} ← {text(new_j)}."
    return [
        f"The pair is i = {i} and j = {j}, with {ai} = {old_i} and {aj} = {old_j}.",
        best,
        clipping,
        f"{ai} {'+' if yi == yj else '−'} {aj} must stay the same, so {ai} ← {text(new_i)}.",
    ]
