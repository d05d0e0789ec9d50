"""The Gram matrix, and the distances and angles in feature space that follow from it."""

import math

import numpy as np
from scipy.linalg import eigvalsh

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import EPS, Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import Kernel

from .rounding import snapped

MAX_GRAM_POINTS = 400


class GramMatrix:
    """The Gram matrix K of the points X, sorted by their `signs` ±1. Past MAX_GRAM_POINTS it uses
    an evenly spaced sample, of which up to a tenth is swapped for the `wanted` points."""

    def __init__(self, kernel: Kernel, X: Floats, signs: Floats, wanted: Rows) -> None:
        if not (n := len(X)):
            raise InputError("There are no points yet.")
        order = np.argsort(signs < 0, kind="stable")
        kept = evenly_spaced(n, MAX_GRAM_POINTS)
        places = np.isin(order, wanted).nonzero()[0][: MAX_GRAM_POINTS // 10]
        for place in np.setdiff1d(places, kept):
            kept[np.where(np.isin(kept, places), n, abs(kept - place)).argmin()] = place
        self.points = order[np.sort(kept)]
        """The point of each row and column. Those of class +1, the `positive_count`, come first."""
        self.positive_count, self.is_subsampled = int((signs[self.points] > 0).sum()), len(kept) < n
        self.K = K = _kernel_values(kernel, X[self.points])
        if kernel.family.has_feature_map and not (defined := np.isfinite(K.diagonal())).all():
            raise undefined_phi_error(self.points[defined.argmin()])
        if not np.isfinite(K).all():
            raise InputError("K is undefined, or too large to draw, for some pair of the points.")


class PairGeometry:
    """How Φ(x) and Φ(z) lie in feature space. NaN stands for a value that does not exist."""

    def __init__(self, kernel: Kernel, x: Floats, z: Floats) -> None:
        pair, family = np.array([x, z]), kernel.family
        (xx, xz), (_, zz) = _kernel_values(kernel, pair).tolist()
        self.cosine = xz / math.sqrt(xx) / math.sqrt(zz) if min(xx, zz) > 0 else math.nan
        # K's own values would cancel where the two points are close, or far from the origin.
        if family.has_feature_map and family.uses_feature_map(len(x)):
            squared = float((np.diff(family.feature_map(pair), axis=0) ** 2).sum())
        else:
            shifted = family.shifted_gram(pair, pair, float(np.linalg.norm(x - z)))
            squared = float(shifted.trace() - 2 * shifted[0, 1])
        self.squared_distance = squared
        """K(x, x) + K(z, z) − 2K(x, z). Only a K that is not a kernel makes it negative."""
        self.distance = math.sqrt(squared) if squared >= 0 else math.nan


def eigenvalues(K: Floats) -> Floats:
    """The eigenvalues of a Gram matrix, largest first, with 0 for those that are only rounding.
    A negative one proves that K is not a kernel."""
    values = np.asarray(eigvalsh(K)[::-1], np.float64)
    return snapped(values, tolerances.ZERO_EIGENVALUE * np.abs(values).max())


def undefined_phi_error(point: int) -> InputError:
    return InputError(f"Φ(x) is undefined, or too large to draw, at point {point + 1}.")


def evenly_spaced(n: int, limit: int) -> Rows:
    """Up to `limit` of the numbers from 0 to n − 1."""
    return np.linspace(0, n - 1, min(n, limit)).round().astype(np.intp)


def _kernel_values(kernel: Kernel, X: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        K = kernel.family.gram(X, X)
    if kernel.is_linear:  # points at right angles give 0, not rounding error
        lengths = np.sqrt(K.diagonal())
        K[np.abs(K) <= 2 * EPS * np.outer(lengths, lengths)] = 0
    return K
