"""The kinds of array that the project passes around, and quick reductions of them."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

EPS = float(np.finfo(np.float64).eps)


# On a few hundred numbers, nearly all of `max`, `min` and `any` is overhead, and these have a
# third as much. A drag makes dozens of such calls. Like theirs, NaN wins.


def largest(values: Floats) -> float:
    return float(values.item(values.argmax()))


def smallest(values: Floats) -> float:
    return float(values.item(values.argmin()))


def any_of(mask: Mask) -> bool:
    return bool(np.count_nonzero(mask))
