"""Checks the w, b or margin that a student typed against the optimum, allowing for rounding. A
wrong answer gets a `Fault`: a sentence that names the mistake, such as a wrong sign."""

from dataclasses import replace

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum
from marginlab.solver.study.boundary_scores import (
    BoundaryScores,
    feature_matrix,
    formula_hyperplane,
    score_hyperplane,
)

from .typed_numbers import TypedNumbers, concatenate, evaluate_with_rounding, parse_numbers
from .verdict import FLOAT_ERROR, TOLERANCE, BoundaryVerdict, Fault, Verdict, judge, show_unlike

_BIAS_ROUNDING = 4096 * EPS  # what the solver's sums may leave in a large b
_MIN_SCALE_ERROR = 0.02  # a factor nearer to 1 is more likely rounding
_WRONG_WAY = Fault("w is facing the wrong way: f > 0 is the +1 side.")
_WRONG_SCALE = Fault("w has the right direction but the wrong scale: on the margin, y·f must be 1.")
_OFF_BY_EPSILON = Fault("b is off by ε: a point on the tube's edge has f = t ± ε, not f = t.")


def check_hyperplane(problem: Problem, text: str, optimum: Optimum | None) -> BoundaryVerdict:
    """Judge `text`: w, in the coordinates of Φ, and then b; or the formula for f(x)."""
    d = feature_matrix(problem).shape[1]
    typed = _read_formula(problem, text) or parse_numbers(text)
    if not problem.bias and len(typed.values) == d:
        typed = concatenate(typed, parse_numbers("0"))
    if len(typed.values) != d + 1:
        raise InputError(
            f"A hyperplane needs {d + 1} numbers, {d} for w and then b, not {len(typed.values)}."
        )
    return judge_hyperplane(problem, typed[:-1], typed[-1:], optimum)


def read_weights(problem: Problem, text: str) -> TypedNumbers:
    """Reads w alone, from a list or from the formula for f(x)."""
    d = feature_matrix(problem).shape[1]
    if formula := _read_formula(problem, text):
        return formula[:d]
    if len((typed := parse_numbers(text, single=d == 1)).values) != d:
        raise InputError(f"w needs {counted(d, 'number')}, not {len(typed.values)}.")
    return typed


def read_one_number(text: str) -> TypedNumbers:
    if len((typed := parse_numbers(text, single=True)).values) != 1:
        raise InputError("Give one number, such as 0.707 or sqrt(2)/2.")
    return typed


def _read_formula(problem: Problem, text: str) -> TypedNumbers | None:
    """Reads w and then b from a formula for f(x). Returns None if the text has no x in it."""

    def coefficients(formula: str) -> Floats:
        if (line := formula_hyperplane(problem, formula)) is not None:
            return np.append(line.weights, line.b)
        if problem.kernel.is_linear:
            raise InputError("That formula is not of the form w·x + b.")
        raise InputError("That formula is not of the form w·Φ(x) + b with this kernel's Φ.")

    return evaluate_with_rounding(text, coefficients) if "x" in text.lower() else None


def judge_hyperplane(
    problem: Problem, w: TypedNumbers, b: TypedNumbers, optimum: Optimum | None
) -> BoundaryVerdict:
    """Judge w and b together. If they are wrong, the verdict names the optimality condition that
    they break, and any common mistake that explains them."""
    line = Hyperplane(w.values, float(b.values[0]), problem.kernel)
    scored = score_hyperplane(problem, w.values, line.b)
    broken = _broken_constraint(problem, scored, line.b)
    fault = broken or _why_not_optimal(problem, scored)
    verdict = of_w = _judge_weights(w, optimum, fault)
    if of_w.is_optimal:
        verdict = _judge_bias(b, optimum, Fault("w is right, but b is not."))
    return BoundaryVerdict(
        [] if verdict.is_optimal else [*dict.fromkeys([*verdict.faults, fault])],
        is_rounded=verdict.is_optimal and (verdict.is_rounded or of_w.is_rounded),
        is_feasible=verdict.is_optimal or not broken,
        objective=scored.objective or 0.0,
        scores=scored,
        boundary=line,
    )


def check_weights(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    return _judge_weights(read_weights(problem, text), optimum, Fault("w is not optimal."))


def check_bias(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    return _judge_bias(read_one_number(text), optimum, Fault("b is not optimal."))


def hyperplane_from_weights(optimum: Optimum, text: str) -> Hyperplane:
    """Returns the typed w, with the b that makes its f equal the optimal f at the points' mean."""
    w = read_weights(optimum.problem, text).values
    centre = feature_matrix(optimum.problem).mean(axis=0)
    return Hyperplane(w, float(optimum.f.mean() - w @ centre), optimum.problem.kernel)


def _judge_weights(w: TypedNumbers, optimum: Optimum | None, fault: Fault) -> Verdict:
    if optimum is None:
        return Verdict([fault])
    if (right := optimum.boundary.weights) is None:
        general, alpha = optimum.candidate.problem, optimum.candidate.alpha
        right = general.sum_by_point(alpha * general.y) @ feature_matrix(optimum.problem)
    tolerance = TOLERANCE * np.abs(right).max()

    def is_right(w: TypedNumbers) -> bool:
        return bool((np.abs(w.values - right) <= w.rounding + tolerance).all())

    along = w.values @ right
    k = float(right @ right / along) if along else 1  # the factor that brings it nearest
    rescaled = abs(k - 1) > _MIN_SCALE_ERROR and not optimum.problem.is_regression
    mistake = (w.scaled(k), _WRONG_WAY if k < 0 else _WRONG_SCALE)
    return judge(w, is_right, [mistake] if rescaled else [], fault)


def _judge_bias(b: TypedNumbers, optimum: Optimum | None, fault: Fault) -> Verdict:
    if optimum is None:
        return Verdict([fault])
    low, high = optimum.b_range
    tolerance = TOLERANCE * optimum.candidate.problem.f_unit + _BIAS_ROUNDING * abs(optimum.b)

    def is_right(b: TypedNumbers) -> bool:
        allowed = tolerance + b.rounding[0]
        return bool(low - allowed <= b.values[0] <= high + allowed)

    mistakes = [(b.scaled(-1), Fault("b has the wrong sign: here f(x) = w·x + b."))]
    if (epsilon := optimum.epsilon) and (optimum.support & ~optimum.bounded).any():
        shifted = (b.values + epsilon, b.values - epsilon)
        mistakes += [(replace(b, values=each), _OFF_BY_EPSILON) for each in shifted]
    return judge(b, is_right, mistakes, fault)


def _broken_constraint(problem: Problem, scored: BoundaryScores, b: float) -> Fault | None:
    if b and not problem.bias:
        return Fault("This problem has no bias, so b must be 0.")
    if problem.C is None and (short := scored.margins < 1 - FLOAT_ERROR).any():
        n = int(short.argmax())
        margin = show_unlike(scored.margins[n])
        detail = f"Point {n + 1} has y·f = {margin}, but a hard margin needs y·f ≥ 1."
        return Fault("The hyperplane breaks a constraint of the hard margin.", detail, (n,))
    return None


def _why_not_optimal(problem: Problem, scored: BoundaryScores) -> Fault:
    """Returns the reason why a feasible hyperplane is not optimal."""
    category, m = "The hyperplane is feasible, but its objective can be lower.", scored.margins
    if problem.C is None:
        sides = {"No point is on the margin, so it could be wider.": np.ones(len(m), bool)}
        if problem.bias:
            sides["No +1 point is on the margin, so it could be wider."] = problem.y > 0
            sides["No −1 point is on the margin, so it could be wider."] = problem.y < 0
        for sentence, side in sides.items():
            if side.any() and m[n := int(np.where(side, m, np.inf).argmin())] > 1 + FLOAT_ERROR:
                nearest = f"The nearest is point {n + 1}, with y·f = {show_unlike(m[n])}."
                return Fault(category, f"{sentence} {nearest}", (n,))
    objective = show(scored.objective or 0)
    return Fault(category, f"The constraints hold, but the objective, {objective}, can be lower.")


def check_margin(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    """Judge `text` as the geometric margin, 1/‖w‖."""
    if problem.is_regression:
        raise InputError("Regression has a tube, and no margin to give.")
    typed = read_one_number(text)
    if not (optimum and (norm := optimum.norm)):
        return Verdict([Fault("This problem has no margin.")])

    def is_right(margin: TypedNumbers) -> bool:
        return bool(abs(margin.values[0] - 1 / norm) <= margin.rounding[0] + TOLERANCE / norm)

    mistakes = [
        (typed.scaled(0.5), Fault("That is the margin's whole width, 2/‖w‖. The margin is 1/‖w‖.")),
        (typed.scaled(norm**-2), Fault("That is ‖w‖. The margin is 1/‖w‖.")),
        (typed.scaled(norm), Fault("That is 1/‖w‖². The margin is 1/‖w‖.")),
    ]
    return judge(typed, is_right, mistakes, Fault("That is not the optimal margin, 1/‖w‖."))
