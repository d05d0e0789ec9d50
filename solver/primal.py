"""The primal problem, in u = [b; w; ξ]:

    minimise    ½‖w‖² + ΣCₙξₙ
    subject to  yₙ(w·zₙ + b) + ξₙ ≥ 1,  ξₙ ≥ 0

The hard margin has no ξ, and the squared loss has ΣCₙξₙ². Without a bias, b is held at 0.
Each αₙ is the multiplier of its point's constraint.
"""

import numpy as np

from .basics.arrays import Floats
from .qp import QP


def primal(Z: Floats, y: Floats, C: Floats, squared: bool) -> QP:
    n, d = Z.shape
    C = C[np.isfinite(C)]  # one for each ξ
    return QP(
        A=np.diag(np.concatenate([[0], np.ones(d), 2 * C if squared else 0 * C])),
        c=np.concatenate([[0], np.zeros(d), 0 * C if squared else C]),
        P=np.column_stack([y, y[:, None] * Z, np.eye(n, len(C))]),
        r=np.ones(n),
        equality=False,
        lower=np.concatenate([np.full(1 + d, -np.inf), 0 * C]),
        upper=np.full(1 + d + len(C), np.inf),
    )
