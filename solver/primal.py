"""The primal problem, in u = [b; w; ξ]:

    minimise    ½‖w‖² + CΣξₙ
    subject to  yₙ(w·zₙ + b) + ξₙ ≥ 1,  ξₙ ≥ 0

The hard margin has no ξ. Each αₙ is the multiplier of its point's constraint.
"""

import math

import numpy as np

from .basics.arrays import Floats
from .qp import QP, Iterate, WorkingSet


def formulate(points: WorkingSet) -> QP:
    (n, d), y, start = points.Z.shape, points.y, points.start
    slacks = n if math.isfinite(points.C) else 0
    P = y[:, None] * np.column_stack([np.ones(n), points.Z])  # pₙ = yₙ[1, zₙ]
    line = np.append(start.b, start.w)
    xi = np.maximum(0, points.r - P @ line)[:slacks]
    objective_unit = points.alpha_size * points.excess_size

    def stack(for_b: float, for_w: float | Floats, for_xi: float) -> Floats:
        return np.concatenate([[for_b], np.broadcast_to(for_w, d), np.full(slacks, for_xi)])

    step = math.sqrt(objective_unit)
    return QP(
        A=np.diag(stack(0, 1, 0)),
        c=stack(-points.balance, -points.pull, points.C),
        P=np.hstack([P, np.eye(n, slacks)]),
        r=points.r,
        equality=False,
        lower=stack(-np.inf, -np.inf, 0),
        upper=stack(np.inf, np.inf, np.inf),
        start=np.append(line, xi),
        units=stack(max(step, points.excess_size), step, points.excess_size),
        objective_unit=objective_unit,
        constraint_unit=points.excess_size,
    )


def read(points: WorkingSet, u: Floats, multipliers: Floats) -> Iterate:
    return Iterate(w=u[1 : 1 + points.Z.shape[1]], b=float(u[0]), alpha=multipliers)
