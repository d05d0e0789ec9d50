"""Detects kernel parameters that suit the points so badly that even the optimum is useless."""

from enum import Enum
from functools import lru_cache

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.solution import Solution

_SAMPLED_ROWS = 15  # of K: enough for a median, and cheap enough for every step of a drag
_NEGLIGIBLE_ROW_SUM = 0.02  # the sum of a row of K beside its diagonal entry, which is 1
_SATURATED_TANH = 0.999  # |tanh|; the slope there is 0.002


class KernelFault(Enum):
    NEARLY_IDENTITY = (
        "The kernel matrix is nearly the identity, so the model memorises the training points "
        "and gives almost every other point the same prediction. Lower γ."
    )
    SATURATED = (
        "The tanh in the kernel has saturated: K is ±1 for most pairs of points. "
        "Standardise the features, or lower γ."
    )


@lru_cache(maxsize=2)
def kernel_fault(solution: Solution) -> KernelFault | None:
    """The fault that a sample of the rows of K shows, if there is one."""
    X, kernel = solution.problem.X, solution.problem.kernel
    if kernel.name not in ("rbf", "sigmoid") or len(X) < 2:
        return None
    sample, gram = X[:: len(X) // _SAMPLED_ROWS + 1], kernel.family.gram
    if kernel.name == "sigmoid":
        typical = np.median(np.abs(gram(sample, X)))
        return KernelFault.SATURATED if typical > _SATURATED_TANH else None
    # A few of the points usually show already that there are neighbours.
    isolated = all(_is_nearly_diagonal(gram(sample, others)) for others in (X[1::16], X))
    return KernelFault.NEARLY_IDENTITY if isolated else None


def _is_nearly_diagonal(K: Floats) -> bool:
    """Whether most of these rows of an RBF kernel's matrix are nearly 0 off the diagonal."""
    if K.min() >= _NEGLIGIBLE_ROW_SUM:
        return False
    K[K == 1] = 0  # a point's duplicates are no neighbours
    return bool(2 * np.count_nonzero(K.sum(axis=1) < _NEGLIGIBLE_ROW_SUM) > len(K))
