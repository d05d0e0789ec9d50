"""Judges the user's own w, b or margin as given."""

import numpy as np

from marginlab.solver.basics.arrays import EPS, Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum
from marginlab.solver.study.scoring import Scores, as_hyperplane, features, score_hyperplane

from .typed_numbers import TypedNumbers, joined, parse_numbers, with_rounding
from .verdict import (
    ROUNDING,
    TOLERANCE,
    TOO_FEW_DIGITS,
    BoundaryVerdict,
    Fault,
    Verdict,
    show_apart,
)

_BIAS_ROUNDING = 4096 * EPS  # what the solver's sums may leave in a large b
_OTHER_SCALE = 0.02  # a factor nearer to 1 is more likely rounding


def check_hyperplane(problem: Problem, text: str, optimum: Optimum | None) -> BoundaryVerdict:
    """`text` is w, in the coordinates of Φ, and then b; or it is the formula for f(x)."""
    return judge_hyperplane(problem, read_hyperplane(problem, text), optimum)


def read_hyperplane(problem: Problem, text: str) -> TypedNumbers:
    """The entries of w, and then b."""
    d = features(problem).shape[1]
    typed = _from_formula(problem, text) if _is_formula(text) else parse_numbers(text)
    if not problem.bias and len(typed.values) == d:
        typed = joined(typed, parse_numbers("0"))
    if len(typed.values) != d + 1:
        raise InputError(
            f"A hyperplane needs {d + 1} numbers, {d} for w and then b, not {len(typed.values)}."
        )
    return typed


def read_weights(problem: Problem, text: str) -> TypedNumbers:
    """w alone, from a list or from the formula for f(x)."""
    d = features(problem).shape[1]
    if _is_formula(text):
        return _from_formula(problem, text)[:d]
    if len((typed := parse_numbers(text, single=d == 1)).values) != d:
        raise InputError(f"w needs {counted(d, 'number')}, not {len(typed.values)}.")
    return typed


def read_one(text: str, name: str) -> TypedNumbers:
    if len((typed := parse_numbers(text, single=True)).values) != 1:
        raise InputError(f"{name} is one number, such as 0.707 or sqrt(2)/2.")
    return typed


def _is_formula(text: str) -> bool:
    return "x" in text.lower()


def _from_formula(problem: Problem, text: str) -> TypedNumbers:
    def coefficients(formula: str) -> Floats:
        if (line := as_hyperplane(problem, formula)) is None:
            form = "w·x + b" if problem.kernel.linear else "w·Φ(x) + b with this kernel's Φ"
            raise InputError(f"That formula is not of the form {form}.")
        return np.append(line.weights, line.b)

    return with_rounding(text, coefficients)


def judge_hyperplane(
    problem: Problem, typed: TypedNumbers, optimum: Optimum | None
) -> BoundaryVerdict:
    """`typed` holds the entries of w, and then b."""
    w, b = typed.values[:-1], float(typed.values[-1])
    scored = score_hyperplane(problem, w, b)
    broken, found, rounded = None, [], False
    if optimum and _fits(optimum, typed):
        rounded = not _fits(optimum, typed.exact())
    else:
        broken = _broken_constraint(problem, scored, b)
        slip = _slip(optimum, typed) if optimum else None
        found = [*filter(None, (slip, broken or _not_minimal(problem, scored)))]
    return BoundaryVerdict(
        found,
        rounded,
        feasible=not broken,
        objective=scored.objective or 0.0,
        scores=scored,
        boundary=Hyperplane(w, b, problem.kernel),
    )


def check_weights(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    w = read_weights(problem, text)
    if optimum and _weights_fit(optimum, w):
        return Verdict([], rounded=not _weights_fit(optimum, w.exact()))
    return Verdict([(optimum and _weights_slip(optimum, w)) or Fault("w is not optimal.")])


def with_weights(optimum: Optimum, text: str) -> Hyperplane:
    """A typed w, with the b that makes its f equal the optimal f at the points' centre."""
    w, centre = read_weights(optimum.problem, text).values, features(optimum.problem).mean(axis=0)
    return Hyperplane(w, float(optimum.f.mean() - w @ centre), optimum.problem.kernel)


def check_bias(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    b = read_one(text, "b")
    if optimum and _bias_fits(optimum, b):
        return Verdict([], rounded=not _bias_fits(optimum, b.exact()))
    return Verdict([(optimum and _bias_slip(optimum, b)) or Fault("b is not optimal.")])


def _optimal_weights(optimum: Optimum) -> Floats:
    if (w := optimum.boundary.weights) is not None:
        return w
    general = optimum.general.problem
    return general.of_points(optimum.general.alpha * general.y) @ features(optimum.problem)


def _weights_fit(optimum: Optimum, w: TypedNumbers) -> bool:
    """Whether these numbers are the optimal w, to the digits given."""
    right = _optimal_weights(optimum)
    return bool((np.abs(w.values - right) <= w.rounding + TOLERANCE * np.abs(right).max()).all())


def _bias_fits(optimum: Optimum, b: TypedNumbers) -> bool:
    """Whether this one number is an optimal b, to the digits given."""
    low, high = optimum.b_range
    room = (
        b.rounding[0] + TOLERANCE * optimum.general.problem.unit + _BIAS_ROUNDING * abs(optimum.b)
    )
    return bool(low - room <= b.values[0] <= high + room)


def _fits(optimum: Optimum, typed: TypedNumbers) -> bool:
    return _weights_fit(optimum, typed[:-1]) and _bias_fits(optimum, typed[-1:])


def _weights_slip(optimum: Optimum, w: TypedNumbers) -> Fault | None:
    """The usual mistake that would turn the optimal w into this one, if there is one."""
    if _weights_fit(optimum, w.loosened()):
        return TOO_FEW_DIGITS
    k = _scale(optimum, w)
    if k is None or optimum.problem.regression:
        return None
    if k < 0:
        return Fault("w is facing the wrong way: f > 0 is the +1 side.")
    return Fault("w has the right direction but the wrong scale: on the margin, y·f must be 1.")


def _bias_slip(optimum: Optimum, b: TypedNumbers) -> Fault | None:
    """The usual mistake that would turn an optimal b into this one, if there is one."""
    if _bias_fits(optimum, b.loosened()):
        return TOO_FEW_DIGITS
    if _bias_fits(optimum, b.scaled(-1)):
        return Fault("b has the wrong sign: here f(x) = w·x + b.")
    epsilon = optimum.epsilon if (optimum.support & ~optimum.bounded).any() else None
    for shift in (epsilon, -epsilon) if epsilon else ():
        if _bias_fits(optimum, TypedNumbers(b.values + shift, b.rounding, b.coarse)):
            return Fault("b is off by ε: a point on the tube's edge has f = t ± ε, not f = t.")
    return None


def _scale(optimum: Optimum, w: TypedNumbers) -> float | None:
    """The factor, other than 1, that makes this w optimal. None if there is none."""
    right = _optimal_weights(optimum)
    if not (along := w.values @ right):
        return None
    k = float(right @ right / along)
    return k if abs(k - 1) > _OTHER_SCALE and _weights_fit(optimum, w.scaled(k)) else None


def _slip(optimum: Optimum, typed: TypedNumbers) -> Fault | None:
    w, b = typed[:-1], typed[-1:]
    if _weights_fit(optimum, w):
        return _bias_slip(optimum, b) or Fault("w is right, but b is not.")
    return _weights_slip(optimum, w)


def _broken_constraint(problem: Problem, scored: Scores, b: float) -> Fault | None:
    if b and not problem.bias:
        return Fault("This problem has no bias, so b must be 0.")
    if problem.C is None and (short := scored.margins < 1 - ROUNDING).any():
        n = int(short.argmax())
        margin = show_apart(scored.margins[n])
        detail = f"Point {n + 1} has y·f = {margin}, but a hard margin needs y·f ≥ 1."
        return Fault("The hyperplane breaks a constraint of the hard margin.", detail, (n,))
    return None


def _not_minimal(problem: Problem, scored: Scores) -> Fault:
    """Why a feasible hyperplane is not optimal."""
    kind, m = "The hyperplane is feasible, but its objective can be lower.", scored.margins
    if problem.C is None:
        sides = {"No point is on the margin, so it could be wider.": np.ones(len(m), bool)}
        if problem.bias:
            sides["No +1 point is on the margin, so it could be wider."] = problem.y > 0
            sides["No −1 point is on the margin, so it could be wider."] = problem.y < 0
        for sentence, side in sides.items():
            if side.any() and m[n := int(np.where(side, m, np.inf).argmin())] > 1 + ROUNDING:
                nearest = f"The nearest is point {n + 1}, with y·f = {show_apart(m[n])}."
                return Fault(kind, f"{sentence} {nearest}", (n,))
    objective = show(scored.objective or 0)
    return Fault(kind, f"The constraints hold, but the objective, {objective}, can be lower.")


def check_margin(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    """`text` is the geometric margin, 1/‖w‖."""
    if problem.regression:
        raise InputError("Regression has a tube, and no margin to give.")
    typed = read_one(text, "The margin")
    if not (optimum and (norm := optimum.norm)):
        return Verdict([Fault("This problem has no margin.")])

    def is_near(given: TypedNumbers, right: float) -> bool:
        return bool(abs(given.values[0] - right) <= given.rounding[0] + TOLERANCE * right)

    if is_near(typed, 1 / norm):
        return Verdict([], rounded=not is_near(typed.exact(), 1 / norm))
    for given, value, slip in (
        (typed, 2 / norm, Fault("That is the margin's whole width, 2/‖w‖. The margin is 1/‖w‖.")),
        (typed, norm, Fault("That is ‖w‖. The margin is 1/‖w‖.")),
        (typed, norm**-2, Fault("That is 1/‖w‖². The margin is 1/‖w‖.")),
        (typed.loosened(), 1 / norm, TOO_FEW_DIGITS),
    ):
        if is_near(given, value):
            return Verdict([slip])
    return Verdict([Fault("The margin is not 1/‖w‖.")])
