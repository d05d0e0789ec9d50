"""Sequential minimal optimisation: climb the dual two α at a time.

Moving βᵢ = αᵢyᵢ up and βⱼ down by the same step keeps Σαy = 0, and the best step has a closed
form. The pair is chosen by the second-order rule of Fan, Chen and Lin (2005).
"""

from collections.abc import Callable

import numpy as np

from .basics.arrays import Floats
from .basics.watch import checkpoint

OnStep = Callable[[Floats, tuple[int, ...]], None]


def smo(
    K: Floats,
    y: Floats,
    C: Floats,
    bias: bool,
    alpha: Floats,
    votes: Floats,
    tolerance: float,
    max_steps: int,
    on_step: OnStep | None = None,
) -> tuple[Floats, int]:
    """Improve a feasible α; return it and the number of steps.

    votes[n] is the b that would put point n on its margin. At the optimum, no point whose β can
    rise votes higher than one whose β can fall.
    """
    count = len(y)
    beta, votes = alpha * y, votes.copy()
    floor, ceiling = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
    if not bias:  # the origin joins in, with an unbounded β: it votes for b = 0 and takes up Σβ
        K, beta, votes = np.pad(K, (0, 1)), np.append(beta, 0), np.append(votes, 0)
        floor, ceiling = np.append(floor, -np.inf), np.append(ceiling, np.inf)
    # Adding these to the votes hides the points that are at a bound.
    cannot_rise = np.where(beta < ceiling, 0, -np.inf)
    cannot_fall = np.where(beta > floor, 0, np.inf)
    diagonal = K.diagonal().copy()
    flat = 1e-14 * float(np.abs(K).max()) + 1e-200
    for steps in range(max_steps):
        if steps % 64 == 0:
            checkpoint("SMO is moving pairs of α")
        i = int((votes + cannot_rise).argmax())
        gain = votes[i] + cannot_rise[i] - (votes + cannot_fall)
        if not gain[gain.argmax()] > tolerance:
            return beta[:count] * y, steps
        curvature = np.maximum(diagonal + diagonal[i] - 2 * K[i], flat)
        j = int((gain / np.sqrt(curvature)).argmax())
        room_i, room_j = ceiling[i] - beta[i], beta[j] - floor[j]
        step = min(gain[j] / curvature[j], room_i, room_j)
        beta[i] = ceiling[i] if step == room_i else beta[i] + step
        beta[j] = floor[j] if step == room_j else beta[j] - step
        votes -= step * (K[i] - K[j])
        for n in (i, j):
            cannot_rise[n] = 0 if beta[n] < ceiling[n] else -np.inf
            cannot_fall[n] = 0 if beta[n] > floor[n] else np.inf
        if on_step:
            on_step(beta[:count] * y, tuple(n for n in (i, j) if n < count))
    return beta[:count] * y, max_steps
