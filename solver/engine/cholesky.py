"""Solves positive definite linear systems, dense or banded, by Cholesky factorisation.

The solver uses it to put the free support vectors on their margins, by solving Ax + b = right with
Σx = total. A is their kernel matrix K plus a diagonal `ridge`, x is their αy, and b is the bias.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.progress import report_progress

LinearSolver = Callable[[Floats], Floats]
"""right → x, where Ax = right."""
SolverWithBias = Callable[[Floats, float], tuple[Floats, float]]
"""(right, total) → (x, b), where Ax + b = right and Σx = total. Without a bias, b = 0."""
MatrixBlock = Callable[[Rows, Rows], Floats]
"""(rows, columns) → that block of K."""

_PANEL_COLUMNS = 1500  # columns that are factorised between two chances for the user to cancel


def cholesky_solver(build: Callable[[], Floats], banded: bool = False) -> LinearSolver:
    """Factorises A = `build()`. If `banded`, row n of that array is A[n, n], A[n, n + 1], …"""
    L = _lower_factor(build, banded)
    solve = lapack.dpbtrs if banded else lapack.spotrs if L.itemsize == 4 else lapack.dpotrs
    return lambda right: np.asarray(solve(L, right, lower=1)[0])


def _lower_factor(build: Callable[[], Floats], banded: bool = False) -> Floats:
    """L with LLᵀ = A. If rounding has left A indefinite, it is rebuilt with a heavier diagonal."""
    for jitter in (0, 1e-14, 1e-12, 1e-10, 1e-7, 1e-3, 1e3):
        A = build()
        if jitter:
            diagonal = A[:, 0] if banded else np.einsum("ii->i", A)
            diagonal += jitter * (np.abs(diagonal) + jitter * np.abs(diagonal).max()) + 1e-300
        factor, failed = lapack.dpbtrf(A.T, 1) if banded else _factorise_in_place(A.T)
        if not failed:
            break
    return np.asarray(factor)


def _factorise_in_place(A: Floats) -> tuple[Floats, int]:
    """Returns Cholesky's L and LAPACK's error code. A large A is done in cancellable panels."""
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
    """The Cholesky factor L of K + ridge on n points, kept for reuse. With k points added or
    removed, a Schur complement solves the new system in kn² operations instead of n³/3."""

    def __init__(self, points: Rows, ridge: Floats, block: MatrixBlock) -> None:
        def build() -> Floats:
            A = block(points, points)
            np.einsum("ii->i", A)[:] += ridge
            return A

        self.points, self.ridge, self.L = points, ridge, _lower_factor(build)
        self.columns: dict[int, Floats] = {}
        """L⁻¹u for each changed point: u is its column of K if added, a unit vector if removed."""

    def solve(self, right: Floats) -> Floats:
        """The x with (K + ridge)x = right, on the factor's own points."""
        return self._solve_triangular(self._solve_triangular(right), transposed=True)

    def solver_for(self, points: Rows, ridge: Floats, block: MatrixBlock) -> LinearSolver | None:
        """A solver of K + ridge on other points that reuses L; None if L should be rebuilt."""
        if np.array_equal(points, self.points) and np.array_equal(ridge, self.ridge):
            return self.solve
        if len(points) < 300 or (np.append(ridge, self.ridge) != ridge[0]).any():
            return None
        if any(len(np.unique(each)) < len(each) for each in (points, self.points)):
            return None
        _, old, place = np.intersect1d(points, self.points, True, return_indices=True)
        new, gone = np.delete(np.arange(len(points)), old), np.delete(np.arange(len(self.L)), place)
        changed = [*points[new].tolist(), *self.points[gone].tolist()]
        unseen = np.array([point for point in changed if point not in self.columns], np.intp)
        if not changed or 8 * len(unseen) > len(points) or 4 * len(changed) > len(points):
            return None
        if len(unseen):
            removed = unseen[:, None] == self.points
            U = np.where(removed.any(axis=1)[:, None], removed, block(unseen, self.points))
            self.columns |= zip(unseen.tolist(), self._solve_triangular(U.T).T, strict=True)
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
    """Turns a solver of Ax = right into a solver of Ax + b = right with Σx = total."""
    if not bias:
        return lambda right, _: (solve(right), 0.0)
    x_for_ones = solve(np.ones(size))

    def with_bias(right: Floats, total: float) -> tuple[Floats, float]:
        x = solve(right)
        b = (float(x.sum()) - total) / float(x_for_ones.sum())
        return x - b * x_for_ones, b

    return with_bias


def gram_solver_with_bias(gram: Callable[[], Floats], ridge: Floats, bias: bool) -> SolverWithBias:
    """A solver of (K + ridge)x + b = right with Σx = total. With a bias, the first equation is
    subtracted from the others and x₀ is eliminated, which moves the origin to the first point. So K
    need only be positive definite on the vectors that sum to 0."""
    first_row = np.empty(len(ridge))

    def build() -> Floats:
        A = gram()
        np.einsum("ii->i", A)[:] += ridge
        if bias:
            first_row[:] = A[0]
            A -= first_row
            A -= (first_row - first_row[0])[:, None]
            A[0, 0] = A.diagonal().max() or 1.0  # the origin's row is now empty, and stands apart
        return A

    solve = cholesky_solver(build)
    if not bias:
        return solver_with_bias(solve, len(ridge), bias)

    def with_bias(right: Floats, total: float) -> tuple[Floats, float]:
        rest = right - total * first_row
        x = solve(rest - rest[0])
        x[0] = total - x[1:].sum()
        return x, float(right[0] - first_row @ x)

    return with_bias
