"""Tests, before solving, that the kernel matrix K is positive semidefinite, so that the SVM problem
is convex. Only the sigmoid kernel and a formula that the user typed can fail the test. A `Space` is
the dual problem in scaled units, and a `GramSpace` is one that knows only K and not the features.
"""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import eigsh

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress

from .gram_space import GramSpace
from .space import Space

MAX_TESTED_POINTS = 10_000
"""The test holds all of K."""
_LANCZOS_TOLERANCE = 1e-9
_MAX_DENSE_POINTS = 1500  # up to this many points, a dense eigenvalue solver is the quickest


def negative_eigenvalue(space: Space) -> float | None:
    """The lowest eigenvalue of K if it is negative beyond rounding, and else None. Where the dual
    has Σαy = 0, only the vectors that sum to 0 count. Past MAX_TESTED_POINTS only a sample of the
    points is tested, and if the sample passes, `InputError` says that nothing is proved."""
    if not isinstance(space, GramSpace) or space.family.always_convex:
        return None
    if (n := len(space.X)) <= MAX_TESTED_POINTS:
        return _negative_eigenvalue(space, np.arange(n))
    if eigenvalue := _negative_eigenvalue(space, np.arange(0, n, n // _MAX_DENSE_POINTS + 1)):
        return eigenvalue
    raise InputError(
        f"This kernel can be proved convex on up to {MAX_TESTED_POINTS:,} points; there are {n:,}. "
        "Use the RBF or the polynomial kernel, or fewer points."
    )


def _negative_eigenvalue(space: GramSpace, rows: Rows) -> float | None:
    """Tests K on these points by Cholesky, and seeks an eigenvalue only if that fails."""
    report_progress("Testing whether the kernel is positive semidefinite")
    rounding = 4 * len(rows) * tolerances.ROUNDING
    K, _ = _equilibrated_gram(space, rows)
    np.einsum("ii->i", K)[:] += rounding
    if not linalg.lapack.dpotrf(K.T, overwrite_a=True, clean=False)[1]:
        return None
    del K
    report_progress("Finding the kernel's lowest eigenvalue")
    lowest = _lowest_eigenpair(space.centred_gram(rows), space.max_K)[0]
    if lowest < -rounding * space.max_K:
        return lowest
    # Rounding in K's largest entries hides the eigenvalue, so return an upper bound, vᵀKv/vᵀv.
    K, sizes = _equilibrated_gram(space, rows)
    lowest, vector = _lowest_eigenpair(K, 1.0)
    return lowest / float(((vector / sizes) ** 2).sum()) if lowest < -rounding / 2 else None


def _equilibrated_gram(space: GramSpace, rows: Rows) -> tuple[Floats, Floats]:
    """Kᵢⱼ/(sᵢsⱼ) and the sizes s, where sᵢ = √|Kᵢᵢ| unless that is 0 or too small for its row. The
    scaling keeps the eigenvalues' signs, and stops large entries from hiding small ones."""
    K = space.gram(rows)
    sizes = np.sqrt(np.abs(K.diagonal()))
    too_large = ((np.abs(k) > 2 * s * sizes).any() for k, s in zip(K, sizes, strict=True))
    if not sizes.all() or any(too_large):
        sizes = np.full(len(K), np.sqrt(space.max_K) or 1.0)
    K /= sizes
    K /= sizes[:, None]
    if space.problem.can_be_centred:  # project out the one direction along which Σαy changes
        normal = 1 / sizes / np.linalg.norm(1 / sizes)
        along = K @ normal
        along -= normal * (normal @ along) / 2
        K = linalg.blas.dger(-1.0, normal, along, a=K.T, overwrite_a=True)
        K = linalg.blas.dger(-1.0, along, normal, a=K, overwrite_a=True).T
    return K, sizes


def _lowest_eigenpair(K: Floats, max_K: float) -> tuple[float, Floats]:
    """The lowest eigenvalue of K, which is overwritten, and its eigenvector."""
    if len(K) <= _MAX_DENSE_POINTS:
        values, vectors = linalg.eigh(K, subset_by_index=(0, 0), overwrite_a=True)
        return float(values[0]), vectors[:, 0]
    # Lanczos's tolerance is relative, so the shift keeps it from chasing a value near 0.
    np.einsum("ii->i", K)[:] -= max_K
    values, vectors = eigsh(K, 1, which="SA", v0=np.cos(np.arange(len(K))), tol=_LANCZOS_TOLERANCE)
    return float(values[0]) + max_K, vectors[:, 0]
