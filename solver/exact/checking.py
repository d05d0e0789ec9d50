"""Judges the user's own α, line or margin as given, without giving the answer away."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import linprog

from marginlab.solver.basics.arrays import EPS, Floats, Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .given import Scores, features, score_line, scores
from .notation import indexed
from .typed import Typed, parse_numbers

_SAME = 1e-7  # as near as the certified answer is promised to be
_BLOCK = 500
_NEARLY = "No condition is broken by much, but α is not optimal to the digits given."


@dataclass(frozen=True, eq=False)
class Verdict:
    optimal: bool
    rounded: bool
    """It is optimal only to the digits that were given."""
    feasible: bool
    objective: float
    """D for α, and P for a line."""
    scores: Scores
    faults: tuple[str, ...]
    """A usual slip, if it is one, and the first condition that is broken."""
    rows: tuple[int, ...]
    """The points that the faults name."""

    @property
    def summary(self) -> str:
        return _right(self.rounded) if self.optimal else " ".join(self.faults)

    def json(self) -> dict[str, object]:
        pairs = zip(self.scores.f.tolist(), self.scores.xi.tolist(), strict=True)
        return {
            "optimal": self.optimal,
            "feasible": self.feasible,
            "objective": self.objective,
            "points": [{"f": f, "xi": xi} for f, xi in pairs],
            "faults": list(self.faults),
        }


_Fault = tuple[str, tuple[int, ...]]


def _right(rounded: bool) -> str:
    return "Right, to the digits given." if rounded else "Right."


def check_alpha(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    """`optimum` is None for a problem that has none, where no answer is right."""
    typed = parse_numbers(text)
    alpha, y = typed.values, problem.y
    if len(alpha) != len(y):
        raise InputError(
            f"α needs {counted(len(y), 'number')}, one for each point in order, not {len(alpha)}."
        )
    leeway = _capped(typed.leeway, optimum.alpha) if optimum else typed.leeway
    optimal = bool(optimum and _is_optimal(optimum, alpha, leeway))
    rounded = bool(optimum and optimal and not _is_optimal(optimum, alpha, 0 * leeway))
    raw, doubt = _sums(problem, alpha, leeway)
    b, source = _b_of(problem, alpha, leeway, raw)
    square = float((alpha * y) @ raw)
    blur = 1e-12 * (np.abs(raw).max() + 1)
    scored = scores(problem, raw + b, max(square, 0) ** 0.5, blur)
    objective = float(alpha.sum()) - square / 2
    if problem.squared:
        objective -= float(alpha @ (alpha / problem.costs)) / 4
    if optimal:
        return Verdict(True, rounded, True, objective, scored, (), ())
    doubt += doubt.max() if source is None else doubt[source]
    infeasible = next(_infeasible(problem, alpha, leeway), None)
    # What rounding cannot explain comes first.
    faults = chain(
        _unmet(problem, alpha, leeway, scored, doubt, source),
        _infeasible(problem, alpha, 0 * leeway),
        _unmet(problem, alpha, 0 * leeway, scored, 0 * doubt, source),
    )
    text, rows = infeasible or next(faults, (_NEARLY, ()))
    feasible = not any(_infeasible(problem, alpha, 0 * leeway))
    slip = _alpha_slip(optimum, alpha, leeway) if optimum else ()
    return Verdict(False, False, feasible, objective, scored, (*slip, text), rows)


def _capped(leeway: Floats, right: Floats) -> Floats:
    """Rounding that leaves nothing of the answer, as 0.0 does of 0.004, is not allowed for."""
    return leeway.clip(max=float(np.abs(right).max()) / 5)


def _is_optimal(optimum: Optimum, alpha: Floats, leeway: Floats) -> bool:
    """Whether some optimal α lies within `leeway` of this one."""
    problem, size = optimum.problem, float(optimum.alpha.max())
    best = optimum.alpha
    leeway = leeway + _SAME * np.where(best > 0, best, _SAME * size)
    near = np.abs(alpha - best) <= leeway
    if near.all() or optimum.alpha_unique or not near[~optimum.on_margin].all():
        return bool(near.all())
    # Every other optimum differs only on the margin, by a change that keeps w and Σαy.
    on = problem.subset(optimum.on_margin)
    family = on.kernel.family
    A = family.features(on.X).T if family.explicit else family.gram(on.X, on.X)
    if problem.bias:
        A = np.vstack([A - A[:, :1], np.ones(len(on.y))])
    A = A[np.abs(A).max(axis=1) > 0]
    ways = null_space(A * on.y / np.abs(A).max(axis=1, keepdims=True), rcond=1e-10)
    alpha, best, leeway = (each[optimum.on_margin] / size for each in (alpha, best, leeway))
    low, high = np.maximum(alpha - leeway, 0), np.minimum(alpha + leeway, on.bounds / size)
    if not ways.size or (low > high).any():
        return False
    room = np.concatenate([high - best, best - low])
    found = linprog(np.zeros(ways.shape[1]), np.vstack([ways, -ways]), room, bounds=(None, None))
    return bool(found.success)


def _sums(problem: Problem, alpha: Floats, leeway: Floats) -> tuple[Floats, Floats]:
    """w·Φ(xₙ) at each point, and how far the rounding of α may have moved it."""
    X, beta, family = problem.X, alpha * problem.y, problem.kernel.family
    if problem.kernel.linear:
        return X @ (beta @ X), np.abs(X) @ (leeway @ np.abs(X))
    raw, doubt = np.empty(len(X)), np.empty(len(X))
    for start in range(0, len(X), _BLOCK):
        checkpoint("Checking α")
        K = family.gram(X[start : start + _BLOCK], X)
        raw[start : start + _BLOCK], doubt[start : start + _BLOCK] = K @ beta, np.abs(K) @ leeway
    return raw, doubt


def _b_of(problem: Problem, alpha: Floats, leeway: Floats, raw: Floats) -> tuple[float, int | None]:
    """b as a student finds it: from the first α between its bounds, whose row is also given, or
    else midway between the limits that the points set."""
    if not problem.bias:
        return 0.0, None
    votes = problem.y * (1 - _slack(problem, alpha)) - raw
    positive, capped = alpha > leeway, _at_bound(problem, alpha, leeway)
    if (free := positive & ~capped).any():
        return float(votes[free.argmax()]), int(free.argmax())
    below = (problem.y > 0) != capped
    limits = [pick(side) for pick, side in ((max, votes[below]), (min, votes[~below])) if len(side)]
    return float(np.mean(limits)), None


def _slack(problem: Problem, alpha: Floats) -> Floats:
    """The ξ that squared slack ties to α."""
    return alpha / (2 * problem.costs) if problem.squared else 0 * alpha


def _at_bound(problem: Problem, alpha: Floats, leeway: Floats) -> Mask:
    return np.asarray(alpha + leeway >= problem.bounds * (1 - 8 * EPS))


def _infeasible(problem: Problem, alpha: Floats, leeway: Floats) -> Iterator[_Fault]:
    for n in np.flatnonzero(alpha < 0).tolist():
        yield (
            f"Point {n + 1} has {indexed('α', n)} = {show(alpha[n])}, but no α may be negative.",
            (n,),
        )
    for n in np.flatnonzero(alpha - leeway > problem.bounds * (1 + 8 * EPS)).tolist():
        bound = show(problem.bounds[n])
        yield (
            f"Point {n + 1} has {indexed('α', n)} = {show(alpha[n])}, above its C = {bound}.",
            (n,),
        )
    balance = float(alpha @ problem.y)
    if problem.bias and abs(balance) > leeway.sum() + 1e-9 * np.abs(alpha).sum():
        yield f"Σαₙyₙ is {show(balance)}, but it must be 0: the two classes' α must balance.", ()


def _unmet(
    problem: Problem,
    alpha: Floats,
    leeway: Floats,
    scored: Scores,
    doubt: Floats,
    source: int | None,
) -> Iterator[_Fault]:
    """The points at which α and y·f contradict each other."""
    m, capped = scored.margins, _at_bound(problem, alpha, leeway)
    excess = m - 1 + _slack(problem, alpha)
    doubt = doubt + _slack(problem, leeway) + _SAME
    broken = ((excess > doubt) & (alpha > leeway)) | ((excess < -doubt) & ~capped)
    how = "" if source is None else f" with b from point {source + 1}"
    for n in np.flatnonzero(broken).tolist():
        name = indexed("α", n)
        if problem.squared and alpha[n]:
            rule = f"squared slack needs y·f = 1 − {name}/(2C) = {show(m[n] - excess[n])}"
        elif excess[n] > 0:
            rule = f"a point beyond the margin must have α = 0, and {name} = {show(alpha[n])}"
        elif problem.C is None:
            rule = "a hard margin needs y·f ≥ 1"
        else:
            needed = "α > 0" if problem.squared else "α = C"
            rule = f"a point short of the margin must have {needed}, and {name} = {show(alpha[n])}"
        yield f"Your α gives y·f = {_apart(m[n])} at point {n + 1}{how}, but {rule}.", (n,)


def _apart(margin: float) -> str:
    """With enough digits to differ from 1."""
    return show(margin, digits=4 if abs(margin - 1) > 1e-3 else 9)


def _alpha_slip(optimum: Optimum, alpha: Floats, leeway: Floats) -> tuple[str, ...]:
    y = optimum.problem.y
    if any(_is_optimal(optimum, sign * y * alpha, leeway) for sign in (1, -1)):
        return ("These are the products αₙyₙ. The α themselves are never negative.",)
    k = optimum.alpha.sum() / alpha.sum() if alpha.sum() > 0 else 1
    if abs(k - 1) > 0.2 and _is_optimal(optimum, k * alpha, _capped(k * leeway, optimum.alpha)):
        return ("The proportions are right, but not the scale. Check the ½ in the dual.",)
    return ()


def check_line(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    """`text` is w, in the coordinates of Φ, and then b."""
    typed, d = parse_numbers(text), features(problem).shape[1]
    if not problem.bias and len(typed.values) == d:
        typed = Typed(np.append(typed.values, 0), np.append(typed.leeway, 0))
    if len(typed.values) != d + 1:
        raise InputError(
            f"A line needs {d + 1} numbers, {d} for w and then b, not {len(typed.values)}."
        )
    w, b = typed.values[:-1], float(typed.values[-1])
    scored = score_line(problem, w, b)
    objective = scored.objective or 0.0
    if optimum and _fits(optimum, w, b, typed.leeway):
        rounded = not _fits(optimum, w, b, 0 * typed.leeway)
        return Verdict(True, rounded, True, objective, scored, (), ())
    faults: list[_Fault] = []
    if b and not problem.bias:
        faults.append(("This problem has no bias, so b must be 0.", ()))
    if problem.C is None and (short := scored.margins < 1 - 1e-9).any():
        n = int(short.argmax())
        m = _apart(scored.margins[n])
        faults.append((f"Point {n + 1} has y·f = {m}, but a hard margin needs y·f ≥ 1.", (n,)))
    fault, rows = faults[0] if faults else _not_least(problem, scored)
    slip = _line_slip(optimum, w, b, typed.leeway) if optimum else ()
    return Verdict(False, False, not faults, objective, scored, (*slip, fault), rows)


def _weights(optimum: Optimum) -> Floats:
    if (w := optimum.boundary.weights) is not None:
        return w
    return (optimum.alpha * optimum.problem.y) @ features(optimum.problem)


def _fits(optimum: Optimum, w: Floats, b: float | None, leeway: Floats) -> bool:
    """Whether w, and b if it is given, round an optimal line."""
    right, (low, high) = _weights(optimum), optimum.b_range
    allowed = _capped(leeway[:-1], right) + _SAME * np.abs(right).max()
    room = leeway[-1] + _SAME + 1e-12 * abs(optimum.b)
    return bool(
        (np.abs(w - right) <= allowed).all() and (b is None or low - room <= b <= high + room)
    )


def _line_slip(optimum: Optimum, w: Floats, b: float, leeway: Floats) -> tuple[str, ...]:
    if _fits(optimum, w, -b, leeway):
        return ("w is right, but b has the wrong sign: here f(x) = w·x + b.",)
    if _fits(optimum, w, None, leeway):
        return ("w is right, but b is not.",)
    right = _weights(optimum)
    k = float(right @ right / (w @ right)) if w @ right else 0
    if abs(k - 1) < 0.02 or not k or not _fits(optimum, k * w, k * b, abs(k) * leeway):
        return ()
    if k < 0:
        return ("This is the right boundary, but facing the wrong way: f > 0 is the +1 side.",)
    return ("This is the right boundary at the wrong scale: on the margin, y·f must be 1.",)


def _not_least(problem: Problem, scored: Scores) -> _Fault:
    """Why a feasible line is not optimal."""
    m = scored.margins
    if problem.C is None:
        sides = {"+1 ": problem.y > 0, "−1 ": problem.y < 0} if problem.bias else {}
        for name, side in ({"": m == m} | sides).items():
            if side.any() and m[n := int(np.where(side, m, np.inf).argmin())] > 1 + 1e-9:
                return (
                    f"No {name}point is on the margin, so the band could be wider. The nearest is "
                    f"point {n + 1}, with y·f = {_apart(m[n])}.",
                    (n,),
                )
    return (
        f"The constraints hold, but the objective, {show(scored.objective or 0)}, can be lower: "
        "no feasible α both suits the points' roles and gives this w.",
        (),
    )


def check_margin(optimum: Optimum, text: str) -> tuple[bool, str]:
    """Whether this is 1/‖w‖, and what to say."""
    typed, norm = parse_numbers(text), optimum.norm
    if len(typed.values) != 1:
        raise InputError("The margin is one number, such as 0.707 or sqrt(2)/2.")
    if not norm:
        return False, "This problem has no margin. Look at w."

    def rounds(right: float, leeway: float = float(typed.leeway[0])) -> bool:
        return bool(abs(typed.values[0] - right) <= min(leeway, right / 5) + _SAME * right)

    if rounds(1 / norm):
        return True, _right(not rounds(1 / norm, 0))
    slips = {
        "That is the band's whole width, 2/‖w‖. The margin here is 1/‖w‖.": 2 / norm,
        "That is ‖w‖. The margin is 1/‖w‖.": norm,
        "That is 1/‖w‖². The margin is 1/‖w‖.": norm**-2,
    }
    return False, next((say for say, slip in slips.items() if rounds(slip)), "That is not 1/‖w‖.")
