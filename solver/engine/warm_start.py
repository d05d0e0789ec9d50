"""Carries an answer over an edit."""

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.solution import Optimum

from .feature_space import FeatureSpace
from .space import Space, State


def carried_alpha(space: Space, before: Optimum) -> Floats:
    """The earlier α on the points that are still there, with their roles kept under a new C."""
    old, new = before.problem, space.problem
    alpha = before.alpha * space.scale**2
    if old.C != new.C and before.bounded.any():
        if new.C is None:
            return np.zeros(len(new.y))
        alpha = np.where(before.bounded, space.C, alpha * (new.C / old.bound))
    if old.C != new.C:
        alpha = np.minimum(alpha, space.C)
    if len(old.y) == len(new.y):
        return np.where(old.y == new.y, alpha, 0.0)

    # Points came or went: match the rows before the first change and after the last.
    carried, shorter = np.zeros(len(new.y)), min(len(old.y), len(new.y))
    for way in (slice(None), slice(None, None, -1)):
        same = (old.X[way][:shorter] == new.X[way][:shorter]).all(axis=1)
        same &= old.y[way][:shorter] == new.y[way][:shorter]
        count = len(same) if same.all() else int(same.argmin())
        carried[way][:count] = alpha[way][:count]
        shorter -= count
    return carried


def carried_state(space: Space, before: Optimum, alpha: Floats) -> State:
    """The earlier line on the new points. It is steadier than Σαyz, which a large C amplifies."""
    w = before.boundary.weights
    if w is None or before.problem.kernel != space.problem.kernel:
        return space.state(alpha)
    return space.state(alpha, w * space.scale)


def is_near(space: FeatureSpace, state: State, few: int) -> bool:
    """Whether only a few points will change their roles on the way to the optimum."""
    rising, falling = space.movable_votes(state)
    free = space.free(state.alpha)
    if len(free) > few:
        return False
    b = np.median(state.votes[free]) if len(free) else (rising.max() + falling.min()) / 2
    offenders = np.count_nonzero(rising > b) + np.count_nonzero(falling < b)
    # A point that changes its role changes Σαyz by at most C.
    mismatch = np.abs((state.alpha * space.y) @ space.Z - state.w).max() / space.C
    return bool(offenders + 4 * mismatch <= few)
