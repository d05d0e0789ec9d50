"""The dual problem, in α:

    maximise    Σrₙαₙ − ½ΣΣαₙαₘyₙyₘK(xₙ, xₘ)
    subject to  Σαₙyₙ = Δ,  0 ≤ αₙ ≤ Cₙ

Classification has r = 1 and Δ = 0. The squared loss adds 1/(2Cₙ) to K's diagonal and lifts the
upper bound. Without a bias there is no equality; with one, b is its multiplier. scipy minimises, so
it is given the negative.
"""

from dataclasses import replace

import numpy as np

from .basics.arrays import Floats
from .qp import QP


def dual(
    K: Floats,
    y: Floats,
    C: Floats,
    squared: bool,
    bias: bool,
    r: Floats | float = 1,
    delta: float = 0,
) -> QP:
    n = len(y)
    return QP(
        A=np.outer(y, y) * (K + np.diag(1 / (2 * C)) if squared else K),
        c=-r * np.ones(n),
        P=y[None, :] if bias else np.empty((0, n)),
        r=np.full(1 if bias else 0, float(delta)),
        equality=True,
        lower=np.zeros(n),
        upper=np.full(n, np.inf) if squared else C,
    )


def with_second_equality(qp: QP, alpha_sum: float) -> QP:
    """A ν problem, where also Σαₙ = `alpha_sum`. The multiplier of this equality is ρ."""
    return replace(qp, P=np.vstack([qp.P, np.ones(len(qp.c))]), r=np.append(qp.r, alpha_sum))
