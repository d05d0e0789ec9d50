"""The dual problem, in α:

    maximise    Σαₙ − ½ΣΣαₙαₘyₙyₘK(xₙ, xₘ)
    subject to  Σαₙyₙ = 0,  0 ≤ αₙ ≤ Cₙ

The squared loss adds 1/(2Cₙ) to K's diagonal and lifts the upper bound. Without a bias there is
no equality; with one, b is its multiplier. scipy minimises, so it is given the negative.
"""

import numpy as np

from .basics.arrays import Floats
from .qp import QP


def dual(K: Floats, y: Floats, C: Floats, squared: bool, bias: bool) -> QP:
    n = len(y)
    return QP(
        A=np.outer(y, y) * (K + np.diag(1 / (2 * C)) if squared else K),
        c=-np.ones(n),
        P=y[None, :] if bias else np.empty((0, n)),
        r=np.zeros(1 if bias else 0),
        equality=True,
        lower=np.zeros(n),
        upper=np.full(n, np.inf) if squared else C,
    )
