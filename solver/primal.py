"""The primal problem, in u = [b; w; ξ]:

    minimise    ½‖w‖² + ΣCₙξₙ
    subject to  yₙ(w·zₙ + b) + ξₙ ≥ 1,  ξₙ ≥ 0

Row n of Z is zₙ = Φ(xₙ), or xₙ itself. The hard margin is C = ∞, and has no ξ. The squared loss
has ΣCₙξₙ². Without a bias, the caller holds b at 0 with `QP.holding`.
Each αₙ is the multiplier of its point's constraint.
"""

import numpy as np

from .basics.arrays import Floats
from .qp import QP


def primal(Z: Floats, y: Floats, C: Floats, squared: bool) -> QP:
    n, d = Z.shape
    C = C[np.isfinite(C)]  # one for each ξ
    zeros = np.zeros(len(C))
    return QP(
        A=np.diag(np.concatenate([[0], np.ones(d), 2 * C if squared else zeros])),
        c=np.concatenate([[0], np.zeros(d), zeros if squared else C]),
        P=np.column_stack([y, y[:, None] * Z, np.eye(n, len(C))]),
        r=np.ones(n),
        equality=False,
        lower=np.concatenate([np.full(1 + d, -np.inf), zeros]),
        upper=np.full(1 + d + len(C), np.inf),
    )
