"""Checks the Lagrange multipliers α that a student typed, and names the condition that they break.

`general` is the SVM in the form of solver/general.py, where a *row* is one constraint with its α.
Regression has a row for each point's α, and then one for each α*. β is αy summed for each point,
`raw` is f − b, and `doubt` is how far the student's rounding may have moved f.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import linprog

from marginlab.solver.basics.arrays import EPS, Floats, Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Boundary, Expansion, Hyperplane
from marginlab.solver.general import GeneralProblem
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum
from marginlab.solver.study.scoring import features, scores
from marginlab.solver.working.notation import row_symbol

from .typed_numbers import TypedNumbers, parse_numbers
from .verdict import ROUNDING, TOLERANCE, BoundaryVerdict, Fault, Slip, Verdict, judge, show_apart

_BLOCK = 500  # rows of K at a time
_NOISE = 1e-12  # in f, beside its largest value
_RANK = 1e-10  # a singular value this small, beside the largest, is 0
_OTHER_SCALE = 0.2  # a factor nearer to 1 is more likely a slip in arithmetic
_FEW_ROUNDINGS = 8 * EPS  # what a few operations on floats may leave
_NEARLY = Fault("No condition is broken by much, but α is not optimal to the digits given.")


def check_alpha(problem: Problem, text: str, optimum: Optimum | None) -> BoundaryVerdict:
    """Judge the typed α. `optimum` is None for a problem that has none, where none is right."""
    general = problem.kind.reduce(problem)
    typed = _for_each_row(problem, parse_numbers(text))
    alpha, rounding = typed.values, typed.rounding
    beta = general.sum_by_point(alpha * general.y)
    raw, doubt = _without_bias(problem, beta, general.sum_by_point(rounding))
    b, source = _bias_from(general, alpha, rounding, general.repeat_for_rows(raw))
    square = float(beta @ raw)
    scored = scores(problem, raw + b, max(square, 0) ** 0.5, _NOISE * (np.abs(raw).max() + 1))
    objective = float(alpha @ (general.r - _tied_slack(general, alpha) / 2)) - square / 2
    doubt = general.repeat_for_rows(doubt)
    doubt += doubt.max() if source is None else doubt[source]
    exactly = [*_infeasible(general, alpha, 0 * rounding)]
    faults = chain(  # what rounding cannot explain comes first
        _infeasible(general, alpha, rounding),
        _kkt_violations(general, alpha, rounding, scored.f, doubt, source),
        exactly,
        _kkt_violations(general, alpha, 0 * rounding, scored.f, 0 * doubt, source),
    )
    verdict = Verdict([fault := next(faults, _NEARLY)])
    if optimum:
        verdict = judge(typed, partial(_is_optimal, optimum), _slips(optimum, typed), fault)
    return BoundaryVerdict(
        [] if verdict.optimal else [*dict.fromkeys([*verdict.found, fault])],
        rounded=verdict.rounded,
        feasible=verdict.optimal or not exactly,
        objective=objective,
        scores=scored,
        boundary=_boundary(problem, beta, b),
    )


def _for_each_row(problem: Problem, typed: TypedNumbers) -> TypedNumbers:
    """An α for each row. In regression, one number for each point is α − α*, and is split."""
    n, given = len(problem.y), len(typed.values)
    if not problem.is_regression:
        if given != n:
            raise InputError(
                f"α needs {counted(n, 'number')}, one for each point in order, not {given}."
            )
    elif given == n:
        values = np.append(typed.values, -typed.values).clip(0) + 0.0
        blurs = (np.where(values, np.tile(each, 2), 0) for each in (typed.rounding, typed.coarse))
        return TypedNumbers(values, *blurs)
    elif given != 2 * n:
        raise InputError(
            f"Give α − α* for each point in order ({counted(n, 'number')}), or every α and then "
            f"every α* ({2 * n}). There are {given}."
        )
    return typed


def _boundary(problem: Problem, beta: Floats, b: float) -> Boundary:
    """f(x) = ΣβₙK(xₙ, x) + b."""
    kernel = problem.kernel
    if not kernel.family.has_feature_map:
        return Expansion(problem.X, beta, b, kernel, diameter=math.inf, peak=1)
    w = beta @ (Z := features(problem))
    noise = _FEW_ROUNDINGS * (np.abs(beta) @ np.abs(Z))
    return Hyperplane(np.where(np.abs(w) > noise, w, 0), b, kernel)


def _is_optimal(optimum: Optimum, typed: TypedNumbers) -> bool:
    """Whether some optimal α is this one, to the digits given."""
    best, general, on = (
        optimum.candidate.alpha,
        optimum.candidate.problem,
        optimum.candidate.is_tight,
    )
    alpha, size = typed.values, float(best.max()) or 1.0
    rounding = typed.rounding + TOLERANCE * np.where(best > 0, best, TOLERANCE * size)
    near = np.abs(alpha - best) <= rounding
    if near.all() or optimum.alpha_unique or not near[~on].all():
        return bool(near.all())
    # Every other optimum differs only on the margin, by a change that keeps w and Σαy.
    X, family = general.repeat_for_rows(general.X)[on], general.kernel.family
    A = family.feature_map(X).T if family.has_feature_map else family.gram(X, X)
    if general.bias:
        A = np.vstack([A - A[:, :1], np.ones(len(X))])
    A = A[np.abs(A).max(axis=1) > 0]
    ways = null_space(A * general.y[on] / np.abs(A).max(axis=1, keepdims=True), rcond=_RANK)
    alpha, best, rounding, bounds = (
        a[on] / size for a in (alpha, best, rounding, general.upper_bounds)
    )
    low, high = np.maximum(alpha - rounding, 0), np.minimum(alpha + rounding, bounds)
    if not ways.size or (low > high).any():
        return False
    room = np.concatenate([high - best, best - low])
    found = linprog(np.zeros(ways.shape[1]), np.vstack([ways, -ways]), room, bounds=(None, None))
    return bool(found.success)


def _without_bias(problem: Problem, beta: Floats, rounding: Floats) -> tuple[Floats, Floats]:
    """w·Φ(xₙ) at each point for w = ΣβₙΦ(xₙ), and how far the rounding of β may have moved it."""
    X, family = problem.X, problem.kernel.family
    if problem.kernel.is_linear:
        return X @ (beta @ X), np.abs(X) @ (rounding @ np.abs(X))
    raw, doubt = np.empty(len(X)), np.empty(len(X))
    for start in range(0, len(X), _BLOCK):
        report_progress("Checking α")
        K = family.gram(X[block := slice(start, start + _BLOCK)], X)
        raw[block], doubt[block] = K @ beta, np.abs(K) @ rounding
    return raw, doubt


def _bias_from(
    general: GeneralProblem, alpha: Floats, rounding: Floats, raw: Floats
) -> tuple[float, int | None]:
    """b as a student finds it, and the row that gave it: the first whose α is between its bounds.
    If there is none, b is midway between the limits that the rows set."""
    if not general.bias:
        return 0.0, None
    biases = general.y * (general.r - _tied_slack(general, alpha)) - raw
    capped = _at_bound(general, alpha, rounding)
    if (free := (alpha > rounding) & ~capped).any():
        return float(biases[free.argmax()]), int(free.argmax())
    below = (general.y > 0) != capped
    sides = ((max, biases[below]), (min, biases[~below]))
    return float(np.mean([tightest(side) for tightest, side in sides if len(side)])), None


def _tied_slack(general: GeneralProblem, alpha: Floats) -> Floats:
    """ξ = α/(2C) with the squared loss, and otherwise 0."""
    return alpha / (2 * general.costs) if general.squared_loss else 0 * alpha


def _at_bound(general: GeneralProblem, alpha: Floats, rounding: Floats) -> Mask:
    return np.asarray(alpha + rounding >= general.upper_bounds * (1 - _FEW_ROUNDINGS))


def _infeasible(general: GeneralProblem, alpha: Floats, rounding: Floats) -> Iterator[Fault]:
    """The dual's constraints that α breaks."""
    count = len(general.X)
    above = alpha - rounding > general.upper_bounds * (1 + _FEW_ROUNDINGS)
    for row in np.flatnonzero(alpha < 0).tolist() + np.flatnonzero(above).tolist():
        n = row % count
        given = f"{row_symbol('α', row, count)} = {show(alpha[row])}"
        if above[row]:
            detail = f"Point {n + 1} has {given}, above its C = {show(general.upper_bounds[row])}."
            yield Fault("An α is above C.", detail, (n,))
        else:
            detail = f"Point {n + 1} has {given}, but no α may be negative."
            yield Fault("An α is negative.", detail, (n,))
    balance = float(alpha @ general.y)
    if general.bias and abs(balance) > rounding.sum() + ROUNDING * np.abs(alpha).sum():
        total = "Σαₙyₙ" if general.targets is None else "Σ(αₙ − αₙ*)"
        yield Fault(f"{total} is not 0.", f"{total} is {show(balance)}, but it must be 0.")


def _kkt_violations(
    general: GeneralProblem,
    alpha: Floats,
    rounding: Floats,
    f: Floats,
    doubt: Floats,
    source: int | None,
) -> Iterator[Fault]:
    """The rows at which α and f contradict each other by more than `doubt`."""
    count, margins = len(general.X), general.y * general.repeat_for_rows(f)
    surplus = margins - general.r + _tied_slack(general, alpha)
    doubt = doubt + _tied_slack(general, rounding) + TOLERANCE * general.f_unit
    short = (surplus < -doubt) & ~_at_bound(general, alpha, rounding)
    for row in np.flatnonzero(short | ((surplus > doubt) & (alpha > rounding))).tolist():
        n, name = row % count, row_symbol("α", row, count)
        value = f"y·f = {show_apart(margins[row])}"
        if general.targets is not None:
            residual = general.targets[row] - f[n]
            value = f"t − f = {show_apart(residual, -general.y[row] * general.rho)}"
        finding = f"Your α gives {value} at point {n + 1}."
        if source is not None:
            finding = (
                f"Your α gives {value} at point {n + 1} with b from point {source % count + 1}."
            )
        rule = _broken_rule(general, short[row])
        detail = f"{finding} {rule} You have {name} = {show(alpha[row])}."
        yield Fault("α is feasible, but it breaks a KKT condition.", detail, (n,))


def _broken_rule(general: GeneralProblem, short: bool) -> str:
    """The KKT condition that a row breaks. It is `short` if its constraint needs slack."""
    if general.squared_loss:
        return "But squared slack needs α/(2C) to equal the slack."
    if general.targets is not None and short:
        return "But a point above the tube must have α = C, and one below it α* = C."
    if general.targets is not None:
        return "But α must be 0 below the tube's upper edge, and α* must be 0 above its lower edge."
    if not short:
        return "But a point beyond the margin must have α = 0."
    if general.is_hard_margin:
        return "But a hard margin needs y·f ≥ 1."
    return "But a point with y·f < 1 must have α = C."


def _slips(optimum: Optimum, alpha: TypedNumbers) -> Iterator[Slip]:
    """The usual mistakes in α."""
    y, total = optimum.candidate.problem.y, alpha.values.sum()
    if optimum.problem.is_regression:
        swapped = Fault("α and α* are swapped. Here α belongs to the points above the tube.")
        yield alpha[np.roll(np.arange(len(y)), len(y) // 2)], swapped
    else:
        signed = Fault("These are the products αₙyₙ. The α themselves are never negative.")
        yield from [(alpha.scaled(y), signed), (alpha.scaled(-y), signed)]
    k = optimum.candidate.alpha.sum() / total if total > 0 else 1
    if k and abs(k - 1) > _OTHER_SCALE:
        scale = Fault("The proportions of α are right, but not the scale. Check the ½ in the dual.")
        yield alpha.scaled(k), scale
