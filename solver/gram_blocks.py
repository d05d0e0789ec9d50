"""Computes the kernel (Gram) matrix K between two sets of points in blocks, to save memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .basics.arrays import Floats, Rows
from .basics.progress import report_progress
from .kernels import Kernel, RBFKernel

_TILE_SIZE = 48_000  # values computed at once: few enough to stay in the processor's cache
_MIN_FEATURES_FOR_PRODUCT = 4  # below this, differences are nearly as quick as a matrix product
_MAX_EXPONENT = 500.0
"""The largest γ‖x‖² for which −γ‖a‖² − γ‖b‖² + 2γa·b loses less than three digits."""
_MIN_EXPONENT = {4: -50.0, 8: -200.0}
"""The floor on an exponent, by the bytes in a number: exp is far slower where it underflows."""


class GramBlocks:
    """The kernel matrix between the points A and B, or K − 1 if their `diameter` is so small that
    an RBF kernel is nearly 1. `single` asks for single precision, which is twice as quick. `quick`
    gets RBF distances from a matrix product even with few features, losing about two digits."""

    def __init__(
        self,
        kernel: Kernel,
        A: Floats,
        B: Floats,
        diameter: float,
        single: bool = False,
        quick: bool = False,
    ) -> None:
        self.family, self.diameter = kernel.family, diameter
        self.dtype = np.dtype(np.float32 if single else np.float64)
        self.left: NDArray[Any] = np.ascontiguousarray(A)
        self.right: NDArray[Any] = np.ascontiguousarray(B)
        self.uses_matrix_product = self.may_underflow = False
        """Whether K is exp(left·right), so that one matrix product gives a block's exponents."""
        wants_product = quick or single or A.shape[1] >= _MIN_FEATURES_FOR_PRODUCT
        if wants_product and len(A) * len(B) > 0 and isinstance(self.family, RBFKernel):
            self.exp = np.expm1 if self.family.is_shifted(diameter) else np.exp
            self._prepare_product(kernel.gamma, same=A is B)

    def _prepare_product(self, gamma: float, same: bool) -> None:
        """Append two coordinates so that left·right = −γ‖a − b‖², unless digits would be lost."""
        centre, root = self.right.mean(axis=0), (2 * gamma) ** 0.5

        def extended(X: Floats) -> Floats:
            Z = np.ones((len(X), X.shape[1] + 2))
            scaled = np.subtract(X, centre, out=Z[:, :-2])
            scaled *= root
            Z[:, -1] = -np.einsum("ij,ij->i", scaled, scaled) / 2
            return Z

        left = extended(self.left)
        right = left.copy() if same else extended(self.right)
        if -min(left[:, -1].min(), right[:, -1].min()) <= _MAX_EXPONENT:
            right[:, -2:] = right[:, :-3:-1]
            self.left, self.right = (each.astype(self.dtype, copy=False) for each in (left, right))
            self.uses_matrix_product = True
            self.may_underflow = 8 * right[:, -2].mean() < _MIN_EXPONENT[self.dtype.itemsize]

    def block(self, rows: Rows | slice, columns: Rows | slice) -> NDArray[Any]:
        """K between these points of A and these of B."""
        return self._kernel_values(self.left[rows], self.right[columns])

    def tiles(
        self, rows: Rows | slice, columns: Rows | slice = slice(None)
    ) -> Iterator[tuple[slice, slice, NDArray[Any]]]:
        """Yields a block of K in cache-sized tiles, as (row slice, column slice, values)."""
        left, right = self.left[rows], self.right[columns]
        # A matrix product is quickest where neither side is thin.
        size = _TILE_SIZE * 8 // self.dtype.itemsize
        height = min(len(left), max(size // max(len(right), 1), min(2 * left.shape[1], 512), 96))
        width = max(size // max(height, 1), 256)
        for top in range(0, len(left), max(height, 1)):
            for start in range(0, len(right), width):
                report_progress("Computing the kernel")
                down, across = slice(top, top + height), slice(start, start + width)
                yield down, across, self._kernel_values(left[down], right[across])

    def multiply(self, vector: Floats, columns: Rows | slice = slice(None)) -> Floats:
        """K[:, columns] @ vector, a tile at a time. `vector` may also be a matrix."""
        total = np.zeros((len(self.left), *vector.shape[1:]))
        vector = vector.astype(self.dtype, copy=False)
        for down, across, K in self.tiles(slice(None), columns):
            total[down] += K @ vector[across]
        return total

    def _kernel_values(self, left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
        if not self.uses_matrix_product:
            K = self.family.shifted_gram(left, right, self.diameter)
            return K.astype(self.dtype, copy=False)
        exponents = left @ right.T
        if self.may_underflow:
            np.maximum(exponents, _MIN_EXPONENT[self.dtype.itemsize], out=exponents)
        return np.asarray(self.exp(exponents, out=exponents))
