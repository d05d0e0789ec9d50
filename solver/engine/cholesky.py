"""Positive definite equations, dense or banded."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import Floats

Solve = Callable[[Floats], Floats]
Bordered = Callable[[Floats, float], tuple[Floats, float]]
"""(right, total) → (x, b), where Ax + b = right and Σx = total. Without a bias, b = 0."""


def cholesky(build: Callable[[], Floats], banded: bool = False) -> Solve:
    """A solver for a symmetric matrix, or for one whose row n is given as A[n, n], A[n, n + 1], …

    Where rounding has left it indefinite, it is built again with a slightly heavier diagonal.
    """
    factorise, solve = (lapack.dpbtrf, lapack.dpbtrs) if banded else (_dense, lapack.dpotrs)
    for lift in (0, 1e-14, 1e-12, 1e-10, 1e-7, 1e-3, 1e3):
        A = build()
        if lift:
            diagonal = A[:, 0] if banded else np.einsum("ii->i", A)
            diagonal += lift * (np.abs(diagonal) + lift * np.abs(diagonal).max()) + 1e-300
        factor, failed = factorise(A.T, 1)  # the lower triangle
        if not failed:
            break
    return lambda right: np.asarray(solve(factor, right, lower=1)[0])


def _dense(A: Floats, lower: int) -> tuple[Floats, int]:
    factor, failed = lapack.dpotrf(A, lower=lower, clean=0, overwrite_a=1)
    return factor, failed


def bordered(solve: Solve, size: int, bias: bool) -> Bordered:
    """For a positive definite A."""
    if not bias:
        return lambda right, _: (solve(right), 0.0)
    response = solve(np.ones(size))

    def with_bias(right: Floats, total: float) -> tuple[Floats, float]:
        x = solve(right)
        b = (float(x.sum()) - total) / float(response.sum())
        return x - b * response, b

    return with_bias


def bordered_gram(gram: Callable[[], Floats], ridge: Floats, bias: bool) -> Bordered:
    """For A = K + ridge. With a bias, K need only be positive on vectors that sum to 0: the first
    point becomes the origin, and the equations are those of the edges from it to the others."""
    first = np.empty(len(ridge))

    def build() -> Floats:
        A = gram()
        np.einsum("ii->i", A)[:] += ridge
        if bias:
            first[:] = A[0]
            A -= first
            A -= (first - first[0])[:, None]
            A[0, 0] = A.diagonal().max() or 1.0  # the origin's row is now empty, and stands apart
        return A

    solve = cholesky(build)
    if not bias:
        return bordered(solve, len(ridge), bias)

    def with_bias(right: Floats, total: float) -> tuple[Floats, float]:
        rest = right - total * first
        x = solve(rest - rest[0])
        x[0] = total - x[1:].sum()
        return x, float(right[0] - first @ x)

    return with_bias
