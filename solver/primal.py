"""The primal problem, in u = [b; w; ξ]:

    minimise    ½‖w‖² + ΣCₙξₙ + Δb
    subject to  yₙ(w·zₙ + b) + ξₙ ≥ rₙ,  ξₙ ≥ 0

Row n of Z is zₙ = Φ(xₙ), or xₙ itself. Classification has r = 1 and Δ = 0. The hard margin is
C = ∞, and has no ξ. The squared loss has ΣCₙξₙ². Without a bias, the caller holds b at 0 with
`QP.without_variables`. Each αₙ is the multiplier of its row's constraint.
"""

import numpy as np

from .basics.arrays import Floats
from .qp import QP


def primal(
    Z: Floats, y: Floats, C: Floats, squared: bool, r: Floats | float = 1, delta: float = 0
) -> QP:
    n, d = Z.shape
    C = C[np.isfinite(C)]  # one for each ξ
    zeros = np.zeros(len(C))
    return QP(
        A=np.diag(np.concatenate([[0], np.ones(d), 2 * C if squared else zeros])),
        c=np.concatenate([[delta], np.zeros(d), zeros if squared else C]),
        P=np.column_stack([y, y[:, None] * Z, np.eye(n, len(C))]),
        r=r * np.ones(n),
        equality=False,
        lower=np.concatenate([np.full(1 + d, -np.inf), zeros]),
        upper=np.full(1 + d + len(C), np.inf),
    )


def with_variable_rho(qp: QP, alpha_sum: float) -> QP:
    """A ν problem, in u = [b; w; ξ; ρ]: each constraint asks for ρ more, and the objective gains
    −Sρ, where S is `alpha_sum`."""
    return QP(
        A=np.pad(qp.A, (0, 1)),
        c=np.append(qp.c, -alpha_sum),
        P=np.column_stack([qp.P, -np.ones(len(qp.P))]),
        r=qp.r,
        equality=False,
        lower=np.append(qp.lower, -np.inf),
        upper=np.append(qp.upper, np.inf),
    )
