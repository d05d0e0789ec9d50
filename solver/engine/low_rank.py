"""Approximates the kernel matrix as K ≈ ZZᵀ, by incomplete Cholesky factorisation. Row zₙ of Z is a
short feature vector for point n. A linear SVM on these gives a large problem its starting α."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve_triangular

from ..basics.arrays import Floats, Rows
from ..basics.progress import report_progress
from .gram_matrix import KernelFunction

_PIVOT_CANDIDATES = 48  # points that are tried as pivots in each round
_MIN_PIVOT = 1e-3  # as a share of the largest diagonal entry of K − ZZᵀ


@dataclass(frozen=True)
class LowRankFactor:
    """K ≈ ZZᵀ, where Z has the shape (points, rank)."""

    Z: Floats
    pivots: Rows
    """The points whose rows of K are reproduced exactly by ZZᵀ."""
    error: float
    """The mean of the diagonal of K − ZZᵀ."""

    def beta_from_w(self, w: Floats) -> Floats:
        """The coefficients β = αy for which Σβₙzₙ = w. Only those of the pivots are nonzero."""
        beta = np.zeros(len(self.Z))
        beta[self.pivots] = solve_triangular(self.Z[self.pivots], w, trans="T", lower=True)
        return beta


def incomplete_cholesky(
    X: Floats, gram: KernelFunction, max_rank: int, tolerance: float
) -> LowRankFactor:
    """Adds columns to Z until it has `max_rank`, or until the diagonal of K − ZZᵀ is at most
    `tolerance` times K's largest entry."""
    n = len(X)
    errors = np.concatenate([gram(A, A).diagonal() for A in np.array_split(X, n // 64 + 1)])
    features, pivots = np.empty((max_rank, n)), np.empty(0, np.intp)
    enough = tolerance * errors.max()
    while (rank := len(pivots)) < max_rank and (error := errors.max()) > max(enough, 0):
        report_progress("Approximating the kernel")
        # Sample the pivots in proportion to their errors, as the largest errors lie close together.
        cdf = errors.clip(0).cumsum()
        sampled = np.searchsorted(cdf, cdf[-1] * np.linspace(0.01, 0.99, _PIVOT_CANDIDATES))
        rows = np.union1d(sampled, errors.argmax())
        known = features[:rank, rows]
        block = gram(X[rows], X[rows]) - known.T @ known
        tol = max(_MIN_PIVOT * error, enough)
        factor, order, count, _ = lapack.dpstrf(block, tol=tol, lower=1)
        if not (count := min(count, max_rank - rank)):
            break
        kept = order[:count] - 1
        rest = gram(X[rows[kept]], X) - known[:, kept].T @ features[:rank]
        inverse = np.tril(lapack.dtrtri(factor[:count, :count], lower=1)[0])
        new = np.matmul(inverse, rest, out=features[rank : rank + count])
        errors -= np.einsum("ij,ij->j", new, new)
        pivots = np.append(pivots, rows[kept])
    return LowRankFactor(features[: len(pivots)].T, pivots, float(np.abs(errors).mean()))
