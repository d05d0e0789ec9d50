"""Fat means robust: jitter the points, and count the errors of each line."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..boundary import Boundary
from ..errors import InputError
from ..watch import checkpoint

_TRIALS = 100_000  # jittered points in all, unless one round alone is more
_SHOWN = 1500


@dataclass(frozen=True, eq=False)
class Robustness:
    sigma: float
    """The noise's standard deviation along each axis."""
    rounds: int
    """How many times each point was jittered."""
    error_rates: dict[str, float]
    """For each line, the share of jittered points that it gets wrong. All see the same points."""
    X: Floats
    """A sample of the jittered points, to draw."""
    y: Floats


def jitter(
    X: Floats,
    y: Floats,
    lines: Mapping[str, Boundary],
    noise: float,
    margin: float | None = None,
    seed: int = 0,
) -> Robustness:
    """`noise` is in units of `margin`, or without one, of the points' own spread."""
    if len(y) == 0:
        raise InputError("There are no points to jitter.")
    if not 0 <= noise < np.inf:
        raise InputError(f"The noise must be 0 or more, not {noise:g}.")
    sigma = noise * (margin or float(np.sqrt(X.var(axis=0).mean())))
    rounds = max(1, _TRIALS // len(y))
    rng = np.random.default_rng(seed)
    labels = np.tile(y, rounds)
    points = np.tile(X, (rounds, 1)) + rng.normal(0, sigma, (len(labels), 2))

    rates = {}
    for name, line in lines.items():
        checkpoint("jittering the points")
        rates[name] = float(np.mean(~(labels * line(points) > 0)))
    shown = rng.choice(len(labels), _SHOWN, replace=False)
    return Robustness(sigma, rounds, rates, points[shown], labels[shown])
