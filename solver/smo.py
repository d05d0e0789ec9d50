"""Sequential minimal optimisation (SMO): maximise the dual by changing two α at a time.

Moving βᵢ = αᵢyᵢ up and βⱼ down by the same step keeps Σαy as it is, and the best step has a closed
form. The pair is chosen by the second-order rule of Fan, Chen and Lin (2005), as in LIBSVM.
"""

import numpy as np

from . import tolerances
from .basics.arrays import Floats
from .basics.progress import report_progress

_TAU = 1e-14  # the curvature of a pair whose own is not positive, as a share of the largest K


def smo(
    K: Floats,
    y: Floats,
    C: Floats,
    groups: Floats,
    alpha: Floats,
    gradient: Floats,
    tolerance: float,
    max_steps: int,
) -> tuple[Floats, int]:
    """Improve a feasible α, and return it with the number of steps.

    `groups` has a column of 0 and 1 for each equality, and a pair comes from within one group.
    `gradient` is that of the dual objective with respect to β. At the optimum, no β that can rise
    has a larger gradient than one in its group that can fall.
    """
    count = len(y)
    beta, gradient = alpha * y, gradient.copy()
    floor, ceiling = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
    if not groups.size:  # with no bias, the origin joins in, and its unbounded β takes up Σβ
        K, beta, gradient = np.pad(K, (0, 1)), np.append(beta, 0), np.append(gradient, 0)
        floor, ceiling = np.append(floor, -np.inf), np.append(ceiling, np.inf)
        groups = np.ones((count + 1, 1))
    # Adding these to the gradient hides the rows that are at a bound, or in another group.
    group = groups.argmax(axis=1)
    cannot_rise = np.where((groups.T > 0) & (beta < ceiling), 0, -np.inf)
    cannot_fall = np.where((groups.T > 0) & (beta > floor), 0, np.inf)
    diagonal = K.diagonal().copy()
    flat = _TAU * float(np.abs(K).max()) + tolerances.TINY
    for steps in range(max_steps):
        if steps % 64 == 0:
            report_progress("SMO is moving pairs of α")
        rising, falling = gradient + cannot_rise, gradient + cannot_fall
        g = int((rising.max(axis=1) - falling.min(axis=1)).argmax()) if len(rising) > 1 else 0
        i = int(rising[g].argmax())
        gain = rising[g, i] - falling[g]
        if not gain[gain.argmax()] > tolerance:
            return beta[:count] * y, steps
        curvature = np.maximum(diagonal + diagonal[i] - 2 * K[i], flat)
        j = int((gain / np.sqrt(curvature)).argmax())
        room_i, room_j = ceiling[i] - beta[i], beta[j] - floor[j]
        step = min(gain[j] / curvature[j], room_i, room_j)
        beta[i] = ceiling[i] if step == room_i else beta[i] + step
        beta[j] = floor[j] if step == room_j else beta[j] - step
        gradient -= step * (K[i] - K[j])
        for n in (i, j):
            cannot_rise[group[n], n] = 0 if beta[n] < ceiling[n] else -np.inf
            cannot_fall[group[n], n] = 0 if beta[n] > floor[n] else np.inf
    return beta[:count] * y, max_steps
