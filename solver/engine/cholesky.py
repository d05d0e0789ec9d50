"""Solves positive definite linear systems, dense or banded, by Cholesky factorisation.

The solver uses it for the equations (K + ridge)x + b = right, which put the free support vectors on
their margins. K is their kernel matrix, `ridge` a diagonal, x their αy, and b the bias.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.progress import report_progress

LinearSolver = Callable[[Floats], Floats]
SolverWithBias = Callable[[Floats, float], tuple[Floats, float]]
"""(right, total) → (x, b), where Ax + b = right and Σx = total. Without a bias, b = 0."""


MatrixBlock = Callable[[Rows, Rows], Floats]
"""The part of a matrix in these rows and columns."""

_PANEL_COLUMNS = 1500  # columns of a large matrix that are factorised between two checkpoints


def cholesky_solver(build: Callable[[], Floats], banded: bool = False) -> LinearSolver:
    """A solver for a symmetric matrix, or for a band whose row n is A[n, n], A[n, n + 1], …"""
    L = _lower_factor(build, banded)
    solve = lapack.dpbtrs if banded else lapack.spotrs if L.itemsize == 4 else lapack.dpotrs
    return lambda right: np.asarray(solve(L, right, lower=1)[0])


def _lower_factor(build: Callable[[], Floats], banded: bool = False) -> Floats:
    """L with LLᵀ = A. If rounding has left A indefinite, it is rebuilt with a heavier diagonal."""
    for lift in (0, 1e-14, 1e-12, 1e-10, 1e-7, 1e-3, 1e3):
        A = build()
        if lift:
            diagonal = A[:, 0] if banded else np.einsum("ii->i", A)
            diagonal += lift * (np.abs(diagonal) + lift * np.abs(diagonal).max()) + 1e-300
        factor, failed = lapack.dpbtrf(A.T, 1) if banded else _factorise_in_place(A.T)
        if not failed:
            break
    return np.asarray(factor)


def _factorise_in_place(A: Floats) -> tuple[Floats, int]:
    """LAPACK's potrf, a panel at a time where one call would take too long to cancel."""
    if len(A) <= 2 * _PANEL_COLUMNS:
        potrf = lapack.spotrf if A.itemsize == 4 else lapack.dpotrf
        A, failed = potrf(A, lower=1, clean=0, overwrite_a=1)
        return A, failed
    for start in range(0, len(A), _PANEL_COLUMNS):
        report_progress("Factorising the kernel on the margin", start, len(A))
        panel, done = A[start:, start : start + _PANEL_COLUMNS], A[start:, :start]
        panel -= (done[:_PANEL_COLUMNS] @ done.T).T
        corner, failed = lapack.dpotrf(panel[:_PANEL_COLUMNS], lower=1)
        if failed:
            return A, failed
        panel[:_PANEL_COLUMNS] = corner
        panel[_PANEL_COLUMNS:] = lapack.dtrtrs(corner, panel[_PANEL_COLUMNS:].T, lower=1)[0].T
    return A, 0


class UpdatedFactor:
    """Cholesky's factor L of K + ridge on some points. With k points added or removed, the
    equations follow from it by a Schur complement, in kn² operations and not n³/3."""

    def __init__(self, points: Rows, ridge: Floats, block: MatrixBlock) -> None:
        def build() -> Floats:
            A = block(points, points)
            np.einsum("ii->i", A)[:] += ridge
            return A

        self.points, self.ridge, self.L = points, ridge, _lower_factor(build)
        self.columns: dict[int, Floats] = {}
        """L⁻¹ times what each point that was added or removed adds to the equations."""

    def solve(self, right: Floats) -> Floats:
        return self._solve_triangular(self._solve_triangular(right), transposed=True)

    def solver_for(self, points: Rows, ridge: Floats, block: MatrixBlock) -> LinearSolver | None:
        """A solver for another set of points; None if a new factor is quicker or is needed."""
        if np.array_equal(points, self.points) and np.array_equal(ridge, self.ridge):
            return self.solve
        if len(points) < 300 or (np.append(ridge, self.ridge) != ridge[0]).any():
            return None
        if any(len(np.unique(each)) < len(each) for each in (points, self.points)):
            return None
        _, old, place = np.intersect1d(points, self.points, True, return_indices=True)
        new, gone = np.delete(np.arange(len(points)), old), np.delete(np.arange(len(self.L)), place)
        changed = [*points[new].tolist(), *self.points[gone].tolist()]
        unknown = np.array([point for point in changed if point not in self.columns], np.intp)
        if not changed or 8 * len(unknown) > len(points) or 4 * len(changed) > len(points):
            return None
        if len(unknown):
            removed = unknown[:, None] == self.points
            U = np.where(removed.any(axis=1)[:, None], removed, block(unknown, self.points))
            self.columns |= zip(unknown.tolist(), self._solve_triangular(U.T).T, strict=True)
        V = np.array([self.columns[point] for point in changed])
        schur = -V @ V.T
        schur[: len(new), : len(new)] += block(points[new], points[new]) + np.diag(ridge[new])
        lu, pivots, _ = lapack.dgetrf(schur, overwrite_a=1)

        def solve(right: Floats) -> Floats:
            u, x = np.zeros(len(self.L)), np.empty(len(points))
            u[place] = right[old]
            u = self._solve_triangular(u)
            z = lapack.dgetrs(lu, pivots, np.append(right[new], np.zeros(len(gone))) - V @ u)[0]
            x[old] = self._solve_triangular(u - z @ V, transposed=True)[place]
            x[new] = z[: len(new)]
            return x

        return solve

    def _solve_triangular(self, right: Floats, transposed: bool = False) -> Floats:
        return np.asarray(lapack.dtrtrs(self.L, right, lower=1, trans=transposed)[0])


def solver_with_bias(solve: LinearSolver, size: int, bias: bool) -> SolverWithBias:
    """A solver of the equations with a bias, from a solver for a positive definite A."""
    if not bias:
        return lambda right, _: (solve(right), 0.0)
    response = solve(np.ones(size))

    def with_bias(right: Floats, total: float) -> tuple[Floats, float]:
        x = solve(right)
        b = (float(x.sum()) - total) / float(response.sum())
        return x - b * response, b

    return with_bias


def gram_solver_with_bias(gram: Callable[[], Floats], ridge: Floats, bias: bool) -> SolverWithBias:
    """A solver of the equations with a bias, for A = K + ridge. K need only be positive on vectors
    that sum to 0: the first point becomes the origin, and the equations are those of the edges from
    it to the others."""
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

    solve = cholesky_solver(build)
    if not bias:
        return solver_with_bias(solve, len(ridge), bias)

    def with_bias(right: Floats, total: float) -> tuple[Floats, float]:
        rest = right - total * first
        x = solve(rest - rest[0])
        x[0] = total - x[1:].sum()
        return x, float(right[0] - first @ x)

    return with_bias
