"""The hinge loss, which is the slack that a point needs."""

import numpy as np

from .arrays import Floats


def hinge_loss(margins: Floats, required: Floats | float = 1.0) -> Floats:
    """How far each functional margin falls short of the required one: max(0, 1 − m)."""
    return np.maximum(0, required - margins)
