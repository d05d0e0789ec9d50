"""The usual step of a drag, by one small linear solve: a linear kernel, the same active set as
before, and nothing close to a tie.

It declines whatever rounding could decide, and leaves that to the polish. Without it, a drag of a
few hundred points is slower than a cold solve by a compiled QP solver.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.boundary import Hyperplane
from marginlab.solver.general import Candidate, GeneralProblem

from .polish import b_and_rho

_CLEAR = 1e-6
"""How far from a tie, a bound or zero a quantity must be, as a share of its natural size."""
_MAX_ERROR = 1e-11
"""Of w, as a share of its length, by LAPACK's bound. The true error is far smaller."""
_MAX_FEATURES = 16


def shortcut(problem: GeneralProblem, before: Candidate) -> Iterator[Candidate]:
    """One candidate, or none."""
    X, y, C, old = problem.of_rows(problem.X), problem.y, problem.C, before.problem
    n, d = X.shape
    if not (problem.kernel.linear and problem.centred and d <= _MAX_FEATURES):
        return
    if problem.squared or problem.weights is not None or (n, C) != (len(old.y), old.C):
        return
    bounded = before.alpha == C
    tight = (before.alpha > 0) ^ bounded
    free, (groups, totals) = tight.nonzero()[0], problem.equalities()
    if not len(totals) < len(free) <= d + len(totals):
        return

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
    unit = rho if problem.homogeneous else problem.unit
    terms = alpha.dot(np.abs(Z)).tolist()  # w is what is left when these have cancelled
    if failed or not (
        error[0] * max(map(abs, solution[:, 0].tolist())) < _MAX_ERROR * norm
        and _CLEAR * size < min(alphas) <= max(alphas) < C - _CLEAR * size
        and min(sizes) > _CLEAR * max(norm, *terms)
        and _CLEAR * unit < abs(b) < unit / _CLEAR**0.5
        and rho < problem.max_rho - _CLEAR * unit
    ):
        return

    spare = y * (Z.dot(w) + (groups.dot(biases) if len(biases) > 1 else biases[0]) - linear)
    spare[free] = unit
    if np.where(bounded, -spare, spare).min() > _CLEAR * unit:
        f, room = Hyperplane(w, b, problem.kernel), np.zeros((len(totals), 2))
        yield Candidate(problem, f, rho, alpha, norm, tight, room, unique=True)
