"""Decides whether a typed kernel gives a convex problem on these points."""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import eigsh

from marginlab.solver.basics.arrays import EPS
from marginlab.solver.basics.watch import checkpoint

from .gram_space import GramSpace
from .space import Space

_MOST_FOR_ALL_EIGENVALUES = 1500


def negative_eigenvalue(space: Space) -> float | None:
    """The lowest eigenvalue of K, if rounding cannot explain its sign. With a bias only the
    vectors that sum to 0 count, so K is centred first."""
    if not isinstance(space, GramSpace) or space.family.always_convex:
        return None
    checkpoint("Testing whether the kernel is positive semidefinite")
    n = len(space.X)
    rows, rounding = np.arange(n), 16 * n * EPS * space.peak + 1e-300
    K = space.centred_gram(rows)
    K[rows, rows] += rounding
    if not linalg.lapack.dpotrf(K.T, overwrite_a=True, clean=False)[1]:
        return None
    del K
    checkpoint("Finding the kernel's lowest eigenvalue")
    K = space.centred_gram(rows)
    if n > _MOST_FOR_ALL_EIGENVALUES:
        # Lanczos's tolerance is relative, so the shift keeps it from chasing a value near 0.
        K[rows, rows] -= space.peak
        lowest = eigsh(K, 1, which="SA", v0=np.cos(rows), tol=1e-9)[0][0] + space.peak
    else:
        lowest = linalg.eigh(K, eigvals_only=True, subset_by_index=(0, 0))[0]
    return float(lowest) if lowest < -rounding / 2 else None
