"""A fast path for re-solving after a small edit, such as dragging a point: a few small linear
solves, starting from the last *active set* (which α were 0, at C or *free*, in between).

It is tried first. Where rounding could change the result, it yields nothing and the full solver
runs. Without it, each step of a drag among a few hundred points is slower than a compiled solver.

A *row* is one margin constraint, with its α; in regression a point has two. A *group* is the rows
that share one equality of the dual, and one bias; ν-SVC and ν-SVR have two. A *pivot* is one change
to the active set. A `Candidate` is an answer that the caller checks against the KKT conditions.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.boundary import Hyperplane, KernelSum
from marginlab.solver.general import Candidate, GeneralProblem
from marginlab.solver.methods import MAX_SMALL_POINTS, METHODS
from marginlab.solver.solution import SolverRun

from .near_margin import kkt_room, optimise_rows, rows_near_margin
from .polish import b_and_rho

_SAFE_GAP = 1e-6
"""The least relative distance of an α from its bounds, or a row from its margin, that is safe."""
_MAX_ERROR = 1e-11
"""The largest relative error of w, by LAPACK's bound. The true error is far smaller."""
_MAX_FEATURES = 16
_MIN_RCOND = 1e-8
"""The least reciprocal condition number of the free rows' K: α is then right to eight digits."""
_MAX_FREE, _MAX_ROUNDS = 100, 3
_RIDGE = 1e-10
"""Added to a linear kernel's singular K, as a share of its trace. It only guides the pivots."""

_Result = tuple[Candidate, int] | None
"""A candidate, and the number of pivots that it took."""


def shortcut(problem: GeneralProblem, before: Candidate, run: SolverRun) -> Iterator[Candidate]:
    """Yield a candidate found from the answer `before` the edit, or nothing if in doubt."""
    old, f = before.problem, before.boundary
    if problem.squared_loss or problem.weights is not None:
        return
    found = None
    if (len(problem.y), problem.C) != (len(old.y), old.C):
        if run.method not in METHODS and isinstance(f, KernelSum):
            found = _same_answer(problem, before)
    elif problem.kernel.is_linear:
        if problem.can_be_centred and problem.X.shape[1] <= _MAX_FEATURES:
            found = _linear_with_active_set(problem, before.alpha, pivots=0)
            if not found and run.is_default_method and len(problem.X) > MAX_SMALL_POINTS:
                found = _linear_by_pivots(problem, before)
    # With SMO or one of scipy's methods, the user wants to see that method work.
    elif run.method not in METHODS and isinstance(f, KernelSum):
        same = (f.kernel, old.X.shape) == (problem.kernel, problem.X.shape)
        if same and f.kernel.family.is_strictly_definite and not f.is_shifted:
            found = _rbf_by_pivots(problem, before, f)
    if found:
        candidate, run.pivots = found
        run.reused = not run.pivots
        yield candidate
        run.reused, run.pivots = False, 0  # it was refused


def _same_answer(problem: GeneralProblem, before: Candidate) -> _Result:
    """The last answer itself, if only C has changed and every α is well below both values of C."""
    old = before.problem
    fields = ("X", "kernel", "y", "weights", "rho", "targets", "alpha_sum", "squared_loss", "bias")
    if before.needs_more_precision or before.alpha.max() >= (1 - _SAFE_GAP) * min(problem.C, old.C):
        return None
    same = all(np.array_equal(getattr(problem, name), getattr(old, name)) for name in fields)
    return (replace(before, problem=problem), 0) if same else None


def _linear_by_pivots(problem: GeneralProblem, before: Candidate) -> _Result:
    """Find the new active set by pivots among the rows near the margin, and solve its equations."""
    if before.problem.X.shape != problem.X.shape or before.is_tight.sum() > _MAX_FREE:
        return None
    near, X = rows_near_margin(problem, before), problem.repeat_for_rows(problem.X)
    Z = X - X[near[0]]  # since Σαy = 0, any origin gives the same w
    w, K = (before.alpha * problem.y) @ Z, Z[near] @ Z[near].T
    K.flat[:: len(K) + 1] += _RIDGE * K.trace()
    found = optimise_rows(problem, before.alpha, near, K, Z[near] @ w)
    return _linear_with_active_set(problem, found.alpha, found.pivots) if found else None


def _linear_with_active_set(problem: GeneralProblem, guess: Floats, pivots: int) -> _Result:
    """Solve the KKT equations with the active set of `guess`; None unless clearly optimal."""
    X, y, C = problem.repeat_for_rows(problem.X), problem.y, problem.C
    d = X.shape[1]
    bounded = guess == C
    tight = (guess > 0) ^ bounded
    free, (groups, totals) = tight.nonzero()[0], problem.equality_groups()
    if not len(totals) < len(free) <= d + len(totals):
        return None

    # The KKT equations in [w; biases; β of the free rows], with a free point as the origin.
    origin, k = X[free[0]], d + len(totals)
    Z, alpha = X - origin, np.where(bounded, C, 0.0)
    beta, on_margin = alpha * y, y * problem.r
    rows = np.concatenate([Z[free], groups[free]], axis=1)
    A = np.zeros((k + len(free), k + len(free)))
    A[:k, k:], A[k:, :k] = rows.T, rows
    A.flat[: d * len(A) : len(A) + 1] = -1
    right = np.concatenate([-beta.dot(Z), totals - beta.dot(groups), on_margin[free]])
    *_, solution, _, error, _, failed = lapack.dgesvx(A, right[:, None])
    w, biases = solution[:d, 0], solution[d:k, 0]
    alpha[free] = free_alpha = solution[k:, 0] * y[free]

    abs_w, alphas = np.abs(w).tolist(), free_alpha.tolist()
    norm, alpha_size = math.hypot(*abs_w), C if bounded.any() else max(alphas)
    b, rho = b_and_rho(problem, biases, 1.0)
    b -= float(w.dot(origin))
    unit = rho if problem.is_homogeneous else problem.f_unit
    terms = alpha.dot(np.abs(Z)).tolist()  # w is what is left when these have cancelled
    if failed or not (
        error[0] * max(map(abs, solution[:, 0].tolist())) < _MAX_ERROR * norm
        and _SAFE_GAP * alpha_size < min(alphas) <= max(alphas) < C - _SAFE_GAP * alpha_size
        and min(abs_w) > _SAFE_GAP * max(norm, *terms)
        and _SAFE_GAP * unit < abs(b) < unit / _SAFE_GAP**0.5
        and rho < problem.max_rho - _SAFE_GAP * unit
    ):
        return None

    surplus = y * (Z.dot(w) + (groups.dot(biases) if len(biases) > 1 else biases[0]) - on_margin)
    surplus[free] = unit
    if not np.where(bounded, -surplus, surplus).min() > _SAFE_GAP * unit:
        return None
    f, leeway = Hyperplane(w, b, problem.kernel), np.zeros((len(totals), 2))
    return Candidate(problem, f, rho, alpha, norm, tight, leeway, alpha_unique=True), pivots


def _rbf_by_pivots(problem: GeneralProblem, before: Candidate, f: KernelSum) -> _Result:
    """Optimise the rows near the margin, and again while other rows violate the KKT conditions."""
    if not 0 < np.count_nonzero(before.is_tight) <= _MAX_FREE or before.alpha.max() > problem.C:
        return None
    candidate, pivots = before, 0
    for _ in range(_MAX_ROUNDS):
        near = rows_near_margin(problem, candidate)
        K, sums = _kernel_and_sums(problem, candidate, near)
        found = optimise_rows(problem, candidate.alpha, near, K, sums)
        if not (found and found.rcond > _MIN_RCOND):
            return None
        alpha, pivots = found.alpha, pivots + found.pivots
        beta = problem.sum_by_point(alpha * problem.y)
        b, rho = b_and_rho(problem, found.biases, 1.0)
        support, tight = beta.nonzero()[0], np.zeros(len(alpha), bool)
        tight[found.free] = True
        f = replace(f, vectors=problem.X[support], coefficients=beta[support], b=b)
        leeway = np.zeros((len(found.biases), 2))
        candidate = Candidate(problem, f, rho, alpha, None, tight, leeway, alpha_unique=True)
        if (least_room := kkt_room(candidate).min(where=~tight, initial=np.inf)) >= 0:
            break
    unit = (rho or abs(b)) if problem.is_homogeneous else problem.f_unit
    alpha_gap, free_alpha = _SAFE_GAP * float(alpha.max()), alpha[tight].tolist()
    if not (
        least_room > _SAFE_GAP * unit > EPS * alpha.sum() / _SAFE_GAP**0.5
        and alpha_gap < min(free_alpha) <= max(free_alpha) < problem.C - alpha_gap
        and rho < problem.max_rho - _SAFE_GAP * unit
    ):
        return None
    return candidate, pivots


def _kernel_and_sums(
    problem: GeneralProblem, before: Candidate, near: Rows
) -> tuple[Floats, Floats]:
    """The kernel matrix of the rows `near`, and ΣαyK at each, with the α of `before` on the present
    points. The sums are those of `before`, corrected for the points that have moved."""
    gram, X, old_X = problem.kernel.family.gram, problem.X, before.problem.X
    points = near if problem.point_of_row is None else problem.point_of_row[near]
    beta, is_moved = problem.sum_by_point(before.alpha * problem.y), (old_X != X).any(axis=1)
    moved, n = is_moved.nonzero()[0], len(near)
    K = gram(X[points], np.concatenate([X[points], X[moved], old_X[moved]]))
    sums = before.f[points] - before.boundary.b
    sums += K[:, n:] @ np.concatenate([beta[moved], -beta[moved]])
    if (stale := is_moved[points]).any():
        support = beta.nonzero()[0]
        sums[stale] = gram(X[points[stale]], X[support]) @ beta[support]
    return K[:, :n], sums
