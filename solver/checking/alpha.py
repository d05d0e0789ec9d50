"""Checks the Lagrange multipliers α that a student typed, and names the condition that they break.

`general` is the SVM in the form of solver/general.py, where a *row* is one constraint with its α.
Regression has a row for each point's α, and then one for each α*. β is αy summed for each point.
`rounding` and `f_error` are how far the student's rounding may have moved α and f.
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
from marginlab.solver.boundary import Boundary, Hyperplane, KernelSum
from marginlab.solver.general import GeneralProblem
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum
from marginlab.solver.study.boundary_scores import feature_matrix, score_values
from marginlab.solver.working.notation import row_symbol

from .typed_numbers import TypedNumbers, parse_numbers
from .verdict import FLOAT_ERROR, TOLERANCE, BoundaryVerdict, Fault, Verdict, judge, show_unlike

_BLOCK_ROWS = 500  # of K, computed at a time
_F_NOISE = 1e-12  # relative to the largest value of f
_RANK_TOLERANCE = 1e-10  # a singular value this small, beside the largest, is 0
_MIN_SCALE_ERROR = 0.2  # a factor nearer to 1 is more likely an error in arithmetic
_FEW_EPS = 8 * EPS  # what a few operations on floats may leave
_NEARLY_OPTIMAL = Fault("No condition is broken by much, but α is not optimal to the digits given.")


def check_alpha(problem: Problem, text: str, optimum: Optimum | None) -> BoundaryVerdict:
    """Judge the typed α. `optimum` is None if the problem has no solution."""
    general = problem.kind.reduce(problem)
    typed = _alpha_per_row(problem, parse_numbers(text))
    alpha, unrounded = typed.values, typed.without_rounding()
    beta = general.sum_by_point(alpha * general.y)
    w_dot_x, f_error = _f_without_bias(problem, beta, general.sum_by_point(typed.rounding))
    b, b_row = _bias_from_alpha(general, typed, general.repeat_for_rows(w_dot_x))
    square, noise = float(beta @ w_dot_x), _F_NOISE * (np.abs(w_dot_x).max() + 1)
    scored = score_values(problem, w_dot_x + b, max(square, 0) ** 0.5, noise)
    objective = float(alpha @ (general.r - _squared_loss_slack(general, alpha) / 2)) - square / 2
    f_error = general.repeat_for_rows(f_error)
    f_error += f_error.max() if b_row is None else f_error[b_row]
    infeasible = [*_dual_infeasibilities(general, unrounded)]
    faults = chain(  # what rounding cannot explain comes first
        _dual_infeasibilities(general, typed),
        _kkt_violations(general, typed, scored.f, f_error, b_row),
        infeasible,
        _kkt_violations(general, unrounded, scored.f, 0 * f_error, b_row),
    )
    verdict = Verdict([fault := next(faults, _NEARLY_OPTIMAL)])
    if optimum:
        mistakes = _common_mistakes(optimum, typed)
        verdict = judge(typed, partial(_is_optimal, optimum), mistakes, fault)
    return BoundaryVerdict(
        [] if verdict.is_optimal else [*dict.fromkeys([*verdict.faults, fault])],
        is_rounded=verdict.is_rounded,
        is_feasible=verdict.is_optimal or not infeasible,
        objective=objective,
        scores=scored,
        boundary=_boundary(problem, beta, b),
    )


def _alpha_per_row(problem: Problem, typed: TypedNumbers) -> TypedNumbers:
    """Returns an α for each row. In regression, a single α − α* for each point is split in two."""
    n, given = len(problem.y), len(typed.values)
    if problem.is_regression and given == n:
        values = np.append(typed.values, -typed.values).clip(0) + 0.0
        errors = np.where(values, np.tile([typed.rounding, typed.loose_rounding], 2), 0)
        return TypedNumbers(values, *errors)
    if problem.is_regression and given != 2 * n:
        raise InputError(
            f"Give α − α* for each point in order ({counted(n, 'number')}), or every α and then "
            f"every α* ({2 * n}). There are {given}."
        )
    if not problem.is_regression and given != n:
        raise InputError(
            f"α needs {counted(n, 'number')}, one for each point in order, not {given}."
        )
    return typed


def _boundary(problem: Problem, beta: Floats, b: float) -> Boundary:
    """f(x) = ΣβₙK(xₙ, x) + b."""
    kernel = problem.kernel
    if not kernel.family.has_feature_map:
        return KernelSum(problem.X, beta, b, kernel, diameter=math.inf, max_kernel_value=1)
    w = beta @ (Z := feature_matrix(problem))
    noise = _FEW_EPS * (np.abs(beta) @ np.abs(Z))
    return Hyperplane(np.where(np.abs(w) > noise, w, 0), b, kernel)


def _is_optimal(optimum: Optimum, typed: TypedNumbers) -> bool:
    """Whether some optimal α is this one, to the digits given."""
    answer = optimum.candidate
    best, general, on = answer.alpha, answer.problem, answer.is_tight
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
    A = A * general.y[on] / np.abs(A).max(axis=1, keepdims=True)
    basis = null_space(A, rcond=_RANK_TOLERANCE)
    low, high = np.maximum(alpha - rounding, 0), np.minimum(alpha + rounding, general.upper_bounds)
    low, high, best = (each[on] / size for each in (low, high, best))
    if not basis.size or (low > high).any():
        return False
    A_ub, b_ub = np.vstack([basis, -basis]), np.concatenate([high - best, best - low])
    return bool(linprog(np.zeros(basis.shape[1]), A_ub, b_ub, bounds=(None, None)).success)


def _f_without_bias(problem: Problem, beta: Floats, rounding: Floats) -> tuple[Floats, Floats]:
    """w·Φ(xₙ) at each point for w = ΣβₙΦ(xₙ), and how far the rounding of β may have moved it."""
    X, family = problem.X, problem.kernel.family
    if problem.kernel.is_linear:
        return X @ (beta @ X), np.abs(X) @ (rounding @ np.abs(X))
    w_dot_x, f_error = np.empty(len(X)), np.empty(len(X))
    for start in range(0, len(X), _BLOCK_ROWS):
        report_progress("Checking α")
        K = family.gram(X[block := slice(start, start + _BLOCK_ROWS)], X)
        w_dot_x[block], f_error[block] = K @ beta, np.abs(K) @ rounding
    return w_dot_x, f_error


def _bias_from_alpha(
    general: GeneralProblem, alpha: TypedNumbers, w_dot_x: Floats
) -> tuple[float, int | None]:
    """b as a student finds it, and the row that gave it: the first whose α is between its bounds.
    If there is none, b is midway between the limits that the rows set."""
    if not general.bias:
        return 0.0, None
    biases = general.y * (general.r - _squared_loss_slack(general, alpha.values)) - w_dot_x
    capped = _is_at_upper_bound(general, alpha)
    if (free := (alpha.values > alpha.rounding) & ~capped).any():
        return float(biases[free.argmax()]), int(free.argmax())
    below = (general.y > 0) != capped
    sides = ((max, biases[below]), (min, biases[~below]))
    return float(np.mean([tightest(side) for tightest, side in sides if len(side)])), None


def _squared_loss_slack(general: GeneralProblem, alpha: Floats) -> Floats:
    """ξ = α/(2C) with the squared loss, and otherwise 0."""
    return alpha / (2 * general.costs) if general.squared_loss else 0 * alpha


def _is_at_upper_bound(general: GeneralProblem, alpha: TypedNumbers) -> Mask:
    return np.asarray(alpha.values + alpha.rounding >= general.upper_bounds * (1 - _FEW_EPS))


def _dual_infeasibilities(general: GeneralProblem, typed: TypedNumbers) -> Iterator[Fault]:
    """Yields a fault for each constraint of the dual that α breaks by more than its rounding."""
    count, alpha, rounding = len(general.X), typed.values, typed.rounding
    above = alpha - rounding > general.upper_bounds * (1 + _FEW_EPS)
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
    if general.bias and abs(balance) > rounding.sum() + FLOAT_ERROR * np.abs(alpha).sum():
        total = "Σαₙyₙ" if general.targets is None else "Σ(αₙ − αₙ*)"
        yield Fault(f"{total} is not 0.", f"{total} is {show(balance)}, but it must be 0.")


def _kkt_violations(
    general: GeneralProblem, typed: TypedNumbers, f: Floats, f_error: Floats, b_row: int | None
) -> Iterator[Fault]:
    """Yields a fault for each row at which α and f break a KKT condition by more than `f_error`."""
    alpha, rounding = typed.values, typed.rounding
    count, margins = len(general.X), general.y * general.repeat_for_rows(f)
    surplus = margins - general.r + _squared_loss_slack(general, alpha)
    f_error = f_error + _squared_loss_slack(general, rounding) + TOLERANCE * general.f_unit
    needs_slack = (surplus < -f_error) & ~_is_at_upper_bound(general, typed)
    for row in np.flatnonzero(needs_slack | ((surplus > f_error) & (alpha > rounding))).tolist():
        n, name = row % count, row_symbol("α", row, count)
        value = f"y·f = {show_unlike(margins[row])}"
        if general.targets is not None:
            residual = general.targets[row] - f[n]
            value = f"t − f = {show_unlike(residual, -general.y[row] * general.rho)}"
        if b_row is None:
            finding = f"Your α gives {value} at point {n + 1}."
        else:
            b_point = b_row % count + 1
            finding = f"Your α gives {value} at point {n + 1} with b from point {b_point}."
        rule = _kkt_sentence(general, needs_slack[row])
        detail = f"{finding} {rule} You have {name} = {show(alpha[row])}."
        yield Fault("α is feasible, but it breaks a KKT condition.", detail, (n,))


def _kkt_sentence(general: GeneralProblem, needs_slack: bool) -> str:
    """The sentence for the KKT condition that a row breaks, with or without needing slack."""
    if general.squared_loss:
        return "But squared slack needs α/(2C) to equal the slack."
    if general.targets is not None and needs_slack:
        return "But a point above the tube must have α = C, and one below it α* = C."
    if general.targets is not None:
        return "But α must be 0 below the tube's upper edge, and α* must be 0 above its lower edge."
    if not needs_slack:
        return "But a point beyond the margin must have α = 0."
    if general.is_hard_margin:
        return "But a hard margin needs y·f ≥ 1."
    return "But a point with y·f < 1 must have α = C."


def _common_mistakes(optimum: Optimum, alpha: TypedNumbers) -> Iterator[tuple[TypedNumbers, Fault]]:
    """Yields α with each common mistake undone, and the fault that names that mistake."""
    y, total = optimum.candidate.problem.y, alpha.values.sum()
    if optimum.problem.is_regression:
        swapped = Fault("α and α* are swapped. Here α belongs to the points above the tube.")
        yield alpha[np.roll(np.arange(len(y)), len(y) // 2)], swapped
    else:
        signed = Fault("These are the products αₙyₙ. The α themselves are never negative.")
        yield from [(alpha.scaled(y), signed), (alpha.scaled(-y), signed)]
    k = optimum.candidate.alpha.sum() / total if total > 0 else 1
    if k and abs(k - 1) > _MIN_SCALE_ERROR:
        scale = Fault("The proportions of α are right, but not the scale. Check the ½ in the dual.")
        yield alpha.scaled(k), scale
