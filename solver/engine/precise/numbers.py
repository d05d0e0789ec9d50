"""Array arithmetic in arbitrary precision (gmpy2), for where double precision is too coarse."""

from typing import Any, TypeAlias

import gmpy2
import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.solution import FailureCause

BigFloats: TypeAlias = NDArray[Any]
"""An array of gmpy2's `mpfr`: floats with as many bits as the current context says."""

to_mpfr: Any = np.frompyfunc(gmpy2.mpfr, 1, 1)
from_decimals: Any = np.frompyfunc(lambda value: gmpy2.mpfr(repr(float(value))), 1, 1)
"""Converts floats by their decimals: 0.1 becomes a tenth, so that a typed tie stays a tie."""
_to_mpz: Any = np.frompyfunc(gmpy2.mpz, 1, 1)
_BLOCK = 20_000  # products between two reports of progress


class Unsolved(Exception):
    """More bits cannot help. Its one argument is the `FailureCause`."""


class Budget:
    """Counts multiplications, so that a verdict never depends on the machine's speed."""

    def __init__(self, products: float) -> None:
        self.left = products

    def spend(self, products: float, progress: str) -> None:
        report_progress(f"{progress} ({gmpy2.get_context().precision} bits)")
        self.left -= products
        if self.left < 0:
            raise Unsolved(FailureCause.TOO_MUCH_WORK)


def to_floats(values: BigFloats) -> Floats:
    return values.astype(np.float64)


def power_of_two(exponent: int) -> gmpy2.mpfr:
    return gmpy2.mul_2exp(gmpy2.mpfr(1), exponent) if exponent >= 0 else 1 / power_of_two(-exponent)


def matvec(A: BigFloats, x: BigFloats) -> BigFloats:
    """A @ x, in blocks, so that the user can interrupt it."""
    total, step = np.zeros(len(A), dtype=object), _BLOCK // (len(x) + 1) + 1
    for start in range(0, len(A) if len(x) else 0, step):
        report_progress("Summing in higher precision")
        total[start : start + step] = A[start : start + step] @ x
    return total


def fixed_point_matmul(A: BigFloats, B: BigFloats) -> Floats:
    """A @ B to within about 1e-9, however far its terms cancel. Each row of B is packed into one
    long integer, so that a single multiplication scales all of it."""
    sizes = np.abs(B).max(axis=1) + power_of_two(-2000)
    A, B = A * sizes, B / sizes[:, None]
    fraction = 40
    point = fraction + max(0, int(gmpy2.get_exp(np.abs(A).sum(axis=1).max())))
    slot = point + point + 4
    left, right = _to_mpz(A * power_of_two(fraction)), _to_mpz((B + 1) * power_of_two(point))
    packed = np.array([gmpy2.pack(row.tolist(), slot) for row in right], dtype=object)
    ones, half = gmpy2.pack([1] * B.shape[1], slot), 1 << (slot - 1)
    product = np.empty((len(A), B.shape[1]), dtype=object)
    for row, shares in enumerate(left):
        report_progress("Evaluating f in higher precision")
        # Adding half a slot keeps each sum positive, so that none borrows from its neighbour.
        total = shares @ packed + (half - (shares.sum() << point)) * ones
        product[row] = gmpy2.unpack(total, slot)
    return to_floats(((product - half) >> point) * power_of_two(-fraction))
