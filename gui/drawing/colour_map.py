"""Turns an array of values into an image, through a diverging colour map."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from marginlab.gui.look.theme import Theme
from marginlab.solver.basics.arrays import Floats

_STEPS = 127


def heat_map_image(values: Floats, theme: Theme, low: str, high: str, depth: float) -> QImage:
    """An image with a pixel for each value: the `low` colour at −1, the `high` at 1, and the
    background at 0 or NaN. `depth`, from 0 to 1, is the strength of the colours at ±1."""
    steps = np.nan_to_num(values.clip(-1, 1), copy=False) * _STEPS + (_STEPS + 0.5)
    pixels = _colours(theme, low, high, depth).take(steps.astype(np.uint8, order="C"))
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_RGB32).copy()


@lru_cache(maxsize=8)
def _colours(theme: Theme, low: str, high: str, depth: float) -> NDArray[np.uint32]:
    shares = np.linspace(-depth, depth, 2 * _STEPS + 1)
    return np.array(
        [theme.tint(high if s > 0 else low, abs(s)).rgb() for s in shares], dtype=np.uint32
    )
