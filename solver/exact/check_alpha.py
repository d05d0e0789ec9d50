"""Judges the user's own α as given."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import linprog

from marginlab.solver.basics.arrays import EPS, Floats, Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.boundary import Boundary, Expansion, Hyperplane
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .notation import indexed
from .scoring import Scores, features, scores
from .typed_numbers import TypedNumbers, parse_numbers
from .verdict import SAME, Fault, Verdict, apart

_BLOCK = 500
_NEARLY = "No condition is broken by much, but α is not optimal to the digits given."


def check_alpha(problem: Problem, text: str, optimum: Optimum | None) -> Verdict:
    """`optimum` is None for a problem that has none, where no answer is right."""
    return judge_alpha(problem, parse_numbers(text), optimum)


def judge_alpha(problem: Problem, typed: TypedNumbers, optimum: Optimum | None) -> Verdict:
    alpha, y = typed.values, problem.y
    if len(alpha) != len(y):
        raise InputError(
            f"α needs {counted(len(y), 'number')}, one for each point in order, not {len(alpha)}."
        )
    rounding = typed.rounding
    optimal = bool(optimum and _is_optimal(optimum, alpha, rounding))
    rounded = bool(optimum and optimal and not _is_optimal(optimum, alpha, 0 * rounding))
    raw, doubt = _sums(problem, alpha, rounding)
    b, source = _b_of(problem, alpha, rounding, raw)
    square = float((alpha * y) @ raw)
    blur = 1e-12 * (np.abs(raw).max() + 1)
    scored = scores(problem, raw + b, max(square, 0) ** 0.5, blur)
    objective = float(alpha.sum()) - square / 2
    if problem.squared:
        objective -= float(alpha @ (alpha / problem.costs)) / 4
    boundary = _boundary(problem, alpha, b)
    if optimal:
        return Verdict(True, rounded, True, objective, scored, boundary, (), ())
    doubt += doubt.max() if source is None else doubt[source]
    infeasible = next(_infeasible(problem, alpha, rounding), None)
    # What rounding cannot explain comes first.
    faults = chain(
        _unmet(problem, alpha, rounding, scored, doubt, source),
        _infeasible(problem, alpha, 0 * rounding),
        _unmet(problem, alpha, 0 * rounding, scored, 0 * doubt, source),
    )
    text, rows = infeasible or next(faults, (_NEARLY, ()))
    feasible = not any(_infeasible(problem, alpha, 0 * rounding))
    slip = _alpha_slip(optimum, alpha, rounding) if optimum else ()
    return Verdict(False, False, feasible, objective, scored, boundary, (*slip, text), rows)


def _boundary(problem: Problem, alpha: Floats, b: float) -> Boundary:
    beta, kernel = alpha * problem.y, problem.kernel
    if not kernel.family.explicit:
        return Expansion(problem.X, beta, b, kernel, diameter=math.inf, peak=1)
    Z = features(problem)
    w = beta @ Z
    return Hyperplane(w * (np.abs(w) > 8 * EPS * (np.abs(beta) @ np.abs(Z))), b, kernel)


def _is_optimal(optimum: Optimum, alpha: Floats, rounding: Floats) -> bool:
    """Whether some optimal α lies within `rounding` of this one."""
    problem, size = optimum.problem, float(optimum.alpha.max())
    best = optimum.alpha
    rounding = rounding + SAME * np.where(best > 0, best, SAME * size)
    near = np.abs(alpha - best) <= rounding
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
    alpha, best, rounding = (each[optimum.on_margin] / size for each in (alpha, best, rounding))
    low, high = np.maximum(alpha - rounding, 0), np.minimum(alpha + rounding, on.bounds / size)
    if not ways.size or (low > high).any():
        return False
    room = np.concatenate([high - best, best - low])
    found = linprog(np.zeros(ways.shape[1]), np.vstack([ways, -ways]), room, bounds=(None, None))
    return bool(found.success)


def _sums(problem: Problem, alpha: Floats, rounding: Floats) -> tuple[Floats, Floats]:
    """w·Φ(xₙ) at each point, and how far the rounding of α may have moved it."""
    X, beta, family = problem.X, alpha * problem.y, problem.kernel.family
    if problem.kernel.linear:
        return X @ (beta @ X), np.abs(X) @ (rounding @ np.abs(X))
    raw, doubt = np.empty(len(X)), np.empty(len(X))
    for start in range(0, len(X), _BLOCK):
        checkpoint("Checking α")
        K = family.gram(X[start : start + _BLOCK], X)
        raw[start : start + _BLOCK], doubt[start : start + _BLOCK] = K @ beta, np.abs(K) @ rounding
    return raw, doubt


def _b_of(
    problem: Problem, alpha: Floats, rounding: Floats, raw: Floats
) -> tuple[float, int | None]:
    """b as a student finds it: from the first α between its bounds, whose row is also given, or
    else midway between the limits that the points set."""
    if not problem.bias:
        return 0.0, None
    votes = problem.y * (1 - _slack(problem, alpha)) - raw
    positive, capped = alpha > rounding, _at_bound(problem, alpha, rounding)
    if (free := positive & ~capped).any():
        return float(votes[free.argmax()]), int(free.argmax())
    below = (problem.y > 0) != capped
    limits = [pick(side) for pick, side in ((max, votes[below]), (min, votes[~below])) if len(side)]
    return float(np.mean(limits)), None


def _slack(problem: Problem, alpha: Floats) -> Floats:
    """The ξ that squared slack ties to α."""
    return alpha / (2 * problem.costs) if problem.squared else 0 * alpha


def _at_bound(problem: Problem, alpha: Floats, rounding: Floats) -> Mask:
    return np.asarray(alpha + rounding >= problem.bounds * (1 - 8 * EPS))


def _infeasible(problem: Problem, alpha: Floats, rounding: Floats) -> Iterator[Fault]:
    for n in np.flatnonzero(alpha < 0).tolist():
        yield (
            f"Point {n + 1} has {indexed('α', n)} = {show(alpha[n])}, but no α may be negative.",
            (n,),
        )
    for n in np.flatnonzero(alpha - rounding > problem.bounds * (1 + 8 * EPS)).tolist():
        bound = show(problem.bounds[n])
        yield (
            f"Point {n + 1} has {indexed('α', n)} = {show(alpha[n])}, above its C = {bound}.",
            (n,),
        )
    balance = float(alpha @ problem.y)
    if problem.bias and abs(balance) > rounding.sum() + 1e-9 * np.abs(alpha).sum():
        yield f"Σαₙyₙ is {show(balance)}, but it must be 0: the two classes' α must balance.", ()


def _unmet(
    problem: Problem,
    alpha: Floats,
    rounding: Floats,
    scored: Scores,
    doubt: Floats,
    source: int | None,
) -> Iterator[Fault]:
    """The points at which α and y·f contradict each other."""
    m, capped = scored.margins, _at_bound(problem, alpha, rounding)
    excess = m - 1 + _slack(problem, alpha)
    doubt = doubt + _slack(problem, rounding) + SAME
    broken = ((excess > doubt) & (alpha > rounding)) | ((excess < -doubt) & ~capped)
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
        yield f"Your α gives y·f = {apart(m[n])} at point {n + 1}{how}, but {rule}.", (n,)


def _alpha_slip(optimum: Optimum, alpha: Floats, rounding: Floats) -> tuple[str, ...]:
    y = optimum.problem.y
    if any(_is_optimal(optimum, sign * y * alpha, rounding) for sign in (1, -1)):
        return ("These are the products αₙyₙ. The α themselves are never negative.",)
    k = optimum.alpha.sum() / alpha.sum() if alpha.sum() > 0 else 1
    if abs(k - 1) > 0.2 and _is_optimal(optimum, k * alpha, k * rounding):
        return ("The proportions are right, but not the scale. Check the ½ in the dual.",)
    return ()
