"""The camera of the 3-D plots: its angles, and the perspective projection onto the screen."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError

_EYE_DISTANCE = 9.0  # of the eye, from the middle of a box that reaches 1 each way


@dataclass(frozen=True)
class CameraPose:
    """The camera of a three-dimensional picture, and how far the points have risen in it."""

    rise: float = 1.0
    """How far the points have risen from the input plane (0) into feature space (1)."""
    turn: float = -28.0
    """Degrees anticlockwise about the upright axis."""
    tilt: float = 20.0
    """Degrees from which the eye looks down. At 90, with no turn, it sees the plot."""

    def __post_init__(self) -> None:
        if not (0 <= self.rise <= 1 and abs(self.turn) <= 3600 and abs(self.tilt) <= 90):
            raise InputError(
                "“pose” needs a rise from 0 to 1, a turn of up to 3600 degrees either way, "
                "and a tilt from −90 to 90."
            )

    def rotated_by(self, turn: float, tilt: float) -> Self:
        """The pose after it is turned and tilted by so many more degrees."""
        turn, tilt = (self.turn + turn + 180) % 360 - 180, max(-90, min(90, self.tilt + tilt))
        return replace(self, turn=round(float(turn), 1), tilt=round(float(tilt), 1))

    def blend_from_above(self, fraction: float) -> Self:
        """The pose at this fraction of the way from the flat plot, seen from above, to this one."""
        sunk, risen = min(1, 1.6 * fraction), max(0, 1.3 * fraction - 0.3)
        rise = min(self.rise * risen, 1)
        return replace(self, rise=rise, turn=self.turn * sunk, tilt=90 + (self.tilt - 90) * sunk)

    @property
    def axes(self) -> Floats:
        """The directions to the right, upwards and towards the eye, one in each row."""
        turn, tilt = math.radians(self.turn), math.radians(self.tilt)
        right = np.array([math.cos(turn), -math.sin(turn), 0])
        away, up = np.array([math.sin(turn), math.cos(turn), 0]), np.array([0, 0, 1.0])
        cos, sin = math.cos(tilt), math.sin(tilt)
        return np.array([right, cos * up + sin * away, sin * up - cos * away])

    @property
    def eye(self) -> Floats:
        return np.asarray(_EYE_DISTANCE * self.axes[2])

    def project(self, points: Floats) -> Floats:
        """The places (…, 2) on the screen at which the points (…, 3) are seen, in perspective."""
        turned = points @ self.axes.T
        return np.asarray(turned[..., :2] / (1 - turned[..., 2:] / _EYE_DISTANCE))

    def unproject(self, points: Floats, places: Floats) -> Floats:
        """The 3-D points that project to `places`, and lie at the same depths as `points`."""
        depth = points @ self.axes[2:].T
        return np.asarray(np.hstack([places * (1 - depth / _EYE_DISTANCE), depth]) @ self.axes)
