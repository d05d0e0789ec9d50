"""Type aliases for the numpy arrays that the project passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.intp]  # indices, such as those of some rows of the data
ClassCodes: TypeAlias = NDArray[np.int32]  # each point's class, as its index among the classes
Mask: TypeAlias = NDArray[np.bool_]

EPS = float(np.finfo(np.float64).eps)


def same_array(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Whether two arrays are equal. Two NaNs count as equal in vectors, but not in matrices."""
    return a is b or np.array_equal(a, b, equal_nan=a.ndim == 1)
