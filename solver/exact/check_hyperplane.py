"""Judges the user's own line, or margin, as given."""

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .scoring import Scores, as_hyperplane, features, score_hyperplane
from .typed_numbers import TypedNumbers, parse_numbers, with_rounding
from .verdict import SAME, Fault, Verdict, apart, praise


def check_hyperplane(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    """`text` is w, in the coordinates of Φ, and then b; or it is f(x)."""
    d = features(problem).shape[1]
    typed = _from_formula(problem, text) if "x" in text.lower() else parse_numbers(text)
    if not problem.bias and len(typed.values) == d:
        typed = TypedNumbers(np.append(typed.values, 0), np.append(typed.rounding, 0))
    if len(typed.values) != d + 1:
        raise InputError(
            f"A line needs {d + 1} numbers, {d} for w and then b, not {len(typed.values)}."
        )
    w, b = typed.values[:-1], float(typed.values[-1])
    scored, line = score_hyperplane(problem, w, b), Hyperplane(w, b, problem.kernel)
    objective = scored.objective or 0.0
    if optimum and _fits(optimum, w, b, typed.rounding):
        rounded = not _fits(optimum, w, b, 0 * typed.rounding)
        return Verdict(True, rounded, True, objective, scored, line, (), ())
    faults: list[Fault] = []
    if b and not problem.bias:
        faults.append(("This problem has no bias, so b must be 0.", ()))
    if problem.C is None and (short := scored.margins < 1 - 1e-9).any():
        n = int(short.argmax())
        m = apart(scored.margins[n])
        faults.append((f"Point {n + 1} has y·f = {m}, but a hard margin needs y·f ≥ 1.", (n,)))
    fault, rows = faults[0] if faults else _not_least(problem, scored)
    slip = _line_slip(optimum, w, b, typed.rounding) if optimum else ()
    return Verdict(False, False, not faults, objective, scored, line, (*slip, fault), rows)


def _from_formula(problem: Problem, text: str) -> TypedNumbers:
    def coefficients(formula: str) -> Floats:
        if (line := as_hyperplane(problem, formula)) is None:
            form = "w·x + b" if problem.kernel.linear else "w·Φ(x) + b with this kernel's Φ"
            raise InputError(f"That formula is not of the form {form}.")
        return np.append(line.weights, line.b)

    return with_rounding(text, coefficients)


def _weights(optimum: Optimum) -> Floats:
    if (w := optimum.boundary.weights) is not None:
        return w
    return (optimum.alpha * optimum.problem.y) @ features(optimum.problem)


def _fits(optimum: Optimum, w: Floats, b: float | None, rounding: Floats) -> bool:
    """Whether w, and b if it is given, round an optimal line."""
    right, (low, high) = _weights(optimum), optimum.b_range
    allowed = rounding[:-1] + SAME * np.abs(right).max()
    room = rounding[-1] + SAME + 1e-12 * abs(optimum.b)
    return bool(
        (np.abs(w - right) <= allowed).all() and (b is None or low - room <= b <= high + room)
    )


def _line_slip(optimum: Optimum, w: Floats, b: float, rounding: Floats) -> tuple[str, ...]:
    if _fits(optimum, w, -b, rounding):
        return ("w is right, but b has the wrong sign: here f(x) = w·x + b.",)
    if _fits(optimum, w, None, rounding):
        return ("w is right, but b is not.",)
    right = _weights(optimum)
    k = float(right @ right / (w @ right)) if w @ right else 0
    if abs(k - 1) < 0.02 or not k or not _fits(optimum, k * w, k * b, abs(k) * rounding):
        return ()
    if k < 0:
        return ("This is the right boundary, but facing the wrong way: f > 0 is the +1 side.",)
    return ("This is the right boundary at the wrong scale: on the margin, y·f must be 1.",)


def _not_least(problem: Problem, scored: Scores) -> Fault:
    """Why a feasible line is not optimal."""
    m = scored.margins
    if problem.C is None:
        sides = {"+1 ": problem.y > 0, "−1 ": problem.y < 0} if problem.bias else {}
        for name, side in ({"": m == m} | sides).items():
            if side.any() and m[n := int(np.where(side, m, np.inf).argmin())] > 1 + 1e-9:
                return (
                    f"No {name}point is on the margin, so the band could be wider. The nearest is "
                    f"point {n + 1}, with y·f = {apart(m[n])}.",
                    (n,),
                )
    return (
        f"The constraints hold, but the objective, {show(scored.objective or 0)}, can be lower: "
        "no feasible α both suits the points' roles and gives this w.",
        (),
    )


def check_margin(optimum: Optimum | None, text: str) -> tuple[bool, str]:
    """Whether this is 1/‖w‖, and what to say."""
    typed, norm = parse_numbers(text, single=True), optimum.norm if optimum else 0
    if len(typed.values) != 1:
        raise InputError("The margin is one number, such as 0.707 or sqrt(2)/2.")
    if not norm:
        return False, "This problem has no margin."

    def rounds(right: float, rounding: float = float(typed.rounding[0])) -> bool:
        return bool(abs(typed.values[0] - right) <= rounding + SAME * right)

    if rounds(1 / norm):
        return True, praise(not rounds(1 / norm, 0))
    slips = {
        "That is the band's whole width, 2/‖w‖. The margin here is 1/‖w‖.": 2 / norm,
        "That is ‖w‖. The margin is 1/‖w‖.": norm,
        "That is 1/‖w‖². The margin is 1/‖w‖.": norm**-2,
    }
    return False, next((say for say, slip in slips.items() if rounds(slip)), "That is not 1/‖w‖.")
