"""Removes rounding error from numbers that are shown, so that an exact 0 reads as 0."""

import numpy as np

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats


def snapped(values: Floats, rounding: Floats | float, exact: Floats | float = 0.0) -> Floats:
    """The values, with `exact` in place of each one that is within `rounding` of it."""
    return np.where(np.abs(values - exact) <= rounding, exact, values) + 0.0


def snapped_sum(terms: Floats) -> Floats:
    """The sum of the rows, with 0 where they cancel but for rounding."""
    return snapped(terms.sum(axis=0), tolerances.EQUALITY_ROUNDING * np.abs(terms).sum(axis=0))
