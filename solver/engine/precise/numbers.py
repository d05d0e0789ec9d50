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
"""Converts floats by their decimal digits: 0.1 becomes a tenth, so ties in the data survive."""
_PRODUCTS_PER_BLOCK = 20_000  # progress is reported after each block


class Unsolved(Exception):
    """Raised when higher precision cannot solve the problem. Its argument is the `FailureCause`."""


class Budget:
    """A limit on the work, past which `spend` raises `Unsolved`. It counts multiplications and not
    seconds, so that the outcome never depends on the machine's speed."""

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
    total, step = np.zeros(len(A), dtype=object), _PRODUCTS_PER_BLOCK // (len(x) + 1) + 1
    for start in range(0, len(A) if len(x) else 0, step):
        report_progress("Summing in higher precision")
        total[start : start + step] = A[start : start + step] @ x
    return total
