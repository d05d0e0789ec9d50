"""A fast path for re-solving after a small edit, such as dragging a point: a few small linear
solves, starting from the last active set (which α were 0, at C or in between).

Where rounding could change the result, it yields nothing and the full solver runs. Without this
path, each step of a drag among a few hundred points is slower than a compiled QP solver.

A *row* is one margin constraint, with its α. A *group* is the rows in one equality of the dual, and
has its own bias; ν-SVC and ν-SVR have two. `engine/space.py` defines the symbols, such as β = αy.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.boundary import Expansion, Hyperplane
from marginlab.solver.general import Candidate, GeneralProblem
from marginlab.solver.methods import METHODS
from marginlab.solver.solution import SolverRun

from .active_set import ratio_test
from .polish import b_and_rho

_CLEAR = 1e-6
"""How far from a tie, a bound or zero a quantity must be, as a share of its natural size."""
_MAX_ERROR = 1e-11
"""The largest relative error of w, by LAPACK's bound. The true error is far smaller."""
_MAX_FEATURES = 16
_MIN_RCOND = 1e-8
"""The least reciprocal condition number of the free rows' K: α is then right to eight digits."""
_MAX_FREE, _NEAR_ROWS, _MAX_PIVOTS = 100, 32, 16

_Found = tuple[Candidate, int] | None
"""A candidate, and the number of pivots that it took."""


def shortcut(problem: GeneralProblem, before: Candidate, run: SolverRun) -> Iterator[Candidate]:
    """Yield a candidate found from the answer `before` the edit, or nothing if in doubt."""
    old, f = before.problem, before.boundary
    if problem.squared_loss or problem.weights is not None:
        return
    found = None
    if (len(problem.y), problem.C) != (len(old.y), old.C):
        if run.method not in METHODS and isinstance(f, Expansion):
            found = _same_answer(problem, before)
    elif problem.kernel.is_linear:
        if problem.can_be_centred and problem.X.shape[1] <= _MAX_FEATURES:
            found = _same_active_set(problem, before)
    # With SMO or one of scipy's methods, the user wants to see that method work.
    elif run.method not in METHODS and isinstance(f, Expansion):
        same = (f.kernel, old.X.shape) == (problem.kernel, problem.X.shape)
        if same and f.kernel.family.is_strictly_definite and not f.is_shifted:
            found = _by_pivots(problem, before, f)
    if found:
        candidate, run.pivots = found
        run.reused = not run.pivots
        yield candidate
        run.reused, run.pivots = False, 0  # it was refused


def _same_answer(problem: GeneralProblem, before: Candidate) -> _Found:
    """The last answer itself, if only C has changed and every α is well below both values of C."""
    old = before.problem
    settings = (
        "X",
        "kernel",
        "y",
        "weights",
        "rho",
        "targets",
        "alpha_sum",
        "squared_loss",
        "bias",
    )
    if before.needs_more_precision or before.alpha.max() >= (1 - _CLEAR) * min(problem.C, old.C):
        return None
    same = all(np.array_equal(getattr(problem, name), getattr(old, name)) for name in settings)
    return (replace(before, problem=problem), 0) if same else None


def _same_active_set(problem: GeneralProblem, before: Candidate) -> _Found:
    """Solve the KKT equations of the last active set. With the linear kernel it seldom changes."""
    X, y, C = problem.repeat_for_rows(problem.X), problem.y, problem.C
    d = X.shape[1]
    bounded = before.alpha == C
    tight = (before.alpha > 0) ^ bounded
    free, (groups, totals) = tight.nonzero()[0], problem.equality_groups()
    if not len(totals) < len(free) <= d + len(totals):
        return None

    # The KKT equations in [w; biases; β of the free rows], with a free point as the origin.
    origin, k = X[free[0]], d + len(totals)
    Z, alpha = X - origin, np.where(bounded, C, 0.0)
    beta, linear = alpha * y, y * problem.r
    rows = np.concatenate([Z[free], groups[free]], axis=1)
    A = np.zeros((k + len(free), k + len(free)))
    A[:k, k:], A[k:, :k] = rows.T, rows
    A.flat[: d * len(A) : len(A) + 1] = -1
    right = np.concatenate([-beta.dot(Z), totals - beta.dot(groups), linear[free]])
    *_, solution, _, error, _, failed = lapack.dgesvx(A, right[:, None])
    w, biases = solution[:d, 0], solution[d:k, 0]
    alpha[free] = free_alpha = solution[k:, 0] * y[free]

    sizes, alphas = np.abs(w).tolist(), free_alpha.tolist()
    norm, size = math.hypot(*sizes), C if bounded.any() else max(alphas)
    b, rho = b_and_rho(problem, biases, 1.0)
    b -= float(w.dot(origin))
    unit = rho if problem.is_homogeneous else problem.f_unit
    terms = alpha.dot(np.abs(Z)).tolist()  # w is what is left when these have cancelled
    if failed or not (
        error[0] * max(map(abs, solution[:, 0].tolist())) < _MAX_ERROR * norm
        and _CLEAR * size < min(alphas) <= max(alphas) < C - _CLEAR * size
        and min(sizes) > _CLEAR * max(norm, *terms)
        and _CLEAR * unit < abs(b) < unit / _CLEAR**0.5
        and rho < problem.max_rho - _CLEAR * unit
    ):
        return None

    spare = y * (Z.dot(w) + (groups.dot(biases) if len(biases) > 1 else biases[0]) - linear)
    spare[free] = unit
    if not np.where(bounded, -spare, spare).min() > _CLEAR * unit:
        return None
    f, room = Hyperplane(w, b, problem.kernel), np.zeros((len(totals), 2))
    return Candidate(problem, f, rho, alpha, norm, tight, room, alpha_unique=True), 0


def _by_pivots(problem: GeneralProblem, before: Candidate, f: Expansion) -> _Found:
    """Run the active-set method on the rows near the margin. This is for the RBF kernel."""
    y, C, alpha, (groups, totals) = (
        problem.y,
        problem.C,
        before.alpha.copy(),
        problem.equality_groups(),
    )
    count = int(before.is_tight.sum())
    if not 0 < count <= _MAX_FREE or alpha.max() > C:
        return None
    distances = np.abs(before.margins - before.rho)
    moved = problem.repeat_for_rows(problem.X != before.problem.X).any(axis=1)
    distances[moved | (problem.targets != before.problem.targets)] = 0
    size = min(count + _NEAR_ROWS, len(y))
    near = distances.argpartition(size - 1)[:size]

    beta, X = problem.sum_by_point(alpha * y), problem.repeat_for_rows(problem.X)[near]
    support, gram = beta.nonzero()[0], f.kernel.family.gram
    gradient = (y * problem.r)[near] - gram(X, problem.X[support]) @ beta[support]
    found = _active_set_method(
        gram(X, X), groups[near], y[near], C, alpha[near], gradient, totals - (alpha * y) @ groups
    )
    if found is None:
        return None
    alpha[near], basis, biases, pivots = found

    beta, (b, rho) = problem.sum_by_point(alpha * y), b_and_rho(problem, biases, 1.0)
    support, tight = beta.nonzero()[0], np.zeros(len(y), bool)
    tight[near[basis]] = True
    f = replace(f, vectors=problem.X[support], coefficients=beta[support], b=b)
    candidate = Candidate(problem, f, rho, alpha, None, tight, np.zeros((len(totals), 2)), True)
    unit = (rho or abs(b)) if problem.is_homogeneous else problem.f_unit
    spare = np.where(alpha == 0, 1, -1) * (candidate.margins - rho)
    clear = _CLEAR * float(alpha.max())
    if not (
        spare.min(where=~tight, initial=np.inf) > _CLEAR * unit > EPS * alpha.sum() / _CLEAR**0.5
        and clear < alpha[tight].min() <= alpha[tight].max() < C - clear
        and rho < problem.max_rho - _CLEAR * unit
    ):
        return None
    return candidate, pivots


def _active_set_method(
    K: Floats,
    groups: Floats,
    y: Floats,
    C: float,
    alpha: Floats,
    gradient: Floats,
    shortfall: Floats,
) -> tuple[Floats, Rows, Floats, int] | None:
    """The optimal α, the free rows, the biases and the number of pivots, for a small dense K.

    `shortfall` is what each group's Σαy lacks. None if the free rows' K is nearly singular, or if
    there are too many pivots.
    """
    n, k = groups.shape
    A, bounds = np.zeros((n + k, n + k)), np.full(n, C)
    A[:n, :n], A[:n, n:], A[n:, :n] = K, groups, groups.T
    right = np.append(gradient, shortfall)
    unknown = np.append((alpha > 0) & (alpha < C), np.ones(k, bool))
    for pivots in range(_MAX_PIVOTS):
        rows = unknown.nonzero()[0]
        if not len(free := rows[: len(rows) - k]):
            return None
        columns = A.take(rows, axis=1)
        lu, _, solution, failed = lapack.dgesv(columns[rows], right[rows])
        if failed:
            return None
        step = solution[: len(free)]
        length, stopped = ratio_test(alpha, free, step * y[free], bounds, 1.0)
        right -= columns[:, : len(free)] @ (length * step)
        if stopped:
            unknown[free[stopped]] = False
            continue
        biases = solution[len(free) :]
        violation = np.where(alpha == 0, y, -y) * (right[:n] - groups @ biases)
        violation[free] = 0
        if violation[worst := violation.argmax()] <= 0:
            exact = lapack.dgecon(lu, len(rows))[0] > _MIN_RCOND
            return (alpha, free, biases, pivots) if exact else None
        unknown[worst] = True
    return None
