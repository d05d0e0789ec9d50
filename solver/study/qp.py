"""The primal as a quadratic programme: minimise ½uᵀAu + cᵀu subject to Pu ≥ r."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show, show_sum, subscript
from marginlab.solver.primal import primal
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

MAX_QP_POINTS = 60
MAX_QP_WEIGHTS = 100


@dataclass(frozen=True, eq=False)
class Programme:
    """u = [b; w; ξ], less b without a bias and ξ for a hard margin. P has a row mₙ + ξₙ ≥ 1 for
    each point, and then for the hinge loss a row ξₙ ≥ 0 for each."""

    unknowns: tuple[str, ...]
    A: Floats
    c: Floats
    P: Floats
    r: Floats
    constraints: tuple[str, ...]
    """Each row of Pu ≥ r, written out."""
    points: Rows
    """The point that each row belongs to."""
    active: Mask
    """The rows that hold with equality at the optimum; none without one."""
    u: Floats | None
    left: Floats | None
    """Pu at the optimum."""

    @property
    def slacks(self) -> int:
        """How many of the unknowns are ξ. They come last."""
        return sum(name.startswith("ξ") for name in self.unknowns)


def programme(
    problem: Problem, optimum: Optimum | None = None, fractions: bool = False
) -> Programme:
    family, y, n = problem.kernel.family, problem.y, len(problem.y)
    if n > MAX_QP_POINTS:
        raise InputError(
            f"The QP is written out for up to {MAX_QP_POINTS} points; there are {n:,}."
        )
    Z = family.features(problem.X)
    if not np.isfinite(Z).all():
        raise InputError("Φ(x) is undefined or too large at some of the points.")
    d, slacks = Z.shape[1], 0 if problem.C is None else n
    if d > MAX_QP_WEIGHTS:
        raise InputError(f"The QP is written out for up to {MAX_QP_WEIGHTS} weights; w has {d:,}.")
    bias, floors = int(problem.bias), 0 if problem.squared else slacks

    unknowns = ["b"] * bias + [
        f"{s}{subscript(k + 1)}" for s, m in (("w", d), ("ξ", slacks)) for k in range(m)
    ]
    qp = primal(Z, y, np.broadcast_to(problem.costs if slacks else np.inf, n), problem.squared)
    qp = qp.holding(np.arange(len(qp.c)) < 1 - bias)
    # The lecture has no bounds, so each ξ ≥ 0 is a row of P.
    A, c, P = qp.A, qp.c, np.vstack([qp.P + 0.0, np.eye(floors, len(unknowns), bias + d)])
    r = np.append(qp.r, np.zeros(floors))

    # The lecture writes w·x + b.
    order = [*range(bias, bias + d), *range(bias), *range(bias + d, len(unknowns))]
    constraints = tuple(
        f"{show_sum([(row[k], unknowns[k]) for k in order if row[k]], fractions)} ≥ {show(least)}"
        for row, least in zip(P.tolist(), r, strict=True)
    )
    active, u, left = np.zeros(len(r), dtype=np.bool_), None, None
    if optimum:
        xi, w = optimum.xi, optimum.boundary.weights
        w = (optimum.alpha * y) @ Z if w is None else w
        active = np.append(optimum.on_margin | (xi > 0), xi[:floors] == 0)
        u = np.concatenate([[optimum.b] * bias, w, xi[:slacks]])
        left = np.where(active, r, P @ u)
    points = np.append(np.arange(n), np.arange(floors))
    return Programme(tuple(unknowns), A, c, P, r, constraints, points, active, u, left)
