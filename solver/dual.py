"""The dual problem, in α:

    maximise    Σαₙ − ½ΣΣαₙαₘyₙyₘ zₙ·zₘ
    subject to  Σαₙyₙ = 0,  0 ≤ αₙ ≤ C

scipy minimises, so it is given the negative. b is the multiplier of the equality.
"""

import numpy as np

from .basics.arrays import Floats
from .qp import QP, Iterate, WorkingSet


def formulate(points: WorkingSet) -> QP:
    n, signed = len(points.y), points.y[:, None] * points.Z
    return QP(
        A=signed @ signed.T,
        c=signed @ points.pull - points.r,
        P=points.y[None, :],
        r=np.array([-points.balance]),
        equality=True,
        lower=np.zeros(n),
        upper=np.full(n, points.C),
        start=points.start.alpha,
        units=np.full(n, points.alpha_size),
        objective_unit=points.alpha_size * points.excess_size,
        constraint_unit=points.alpha_size,
    )


def read(points: WorkingSet, alpha: Floats, multipliers: Floats) -> Iterate:
    w = points.pull + (alpha * points.y) @ points.Z  # w = Σαₙyₙzₙ
    return Iterate(w=w, b=-float(multipliers[0]), alpha=alpha)
