"""Solves a quadratic programme (QP) with scipy's SLSQP or trust-constr method.

A `QP` is: minimise ½uᵀAu + cᵀu subject to Pu ≥ r (or Pu = r) and bounds on u. Here it is an SVM's
primal or dual, from the working-set loop or from a demonstration of the algorithm.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.methods import METHODS
from marginlab.solver.qp import QP

OnIterate = Callable[[Floats, Floats], None]

_FEW_VARIABLES = 24


@dataclass(frozen=True)
class ScipyResult:
    """scipy's result: the variables u, the Lagrange multipliers, and how the run went."""

    u: Floats
    multipliers: Floats
    """Of Pu ≥ r or Pu = r, with the sign that makes ∇objective = Pᵀ·multipliers."""
    iterations: int
    message: str


def minimise(qp: QP, method: str, on_iterate: OnIterate | None = None) -> ScipyResult:
    """Run scipy's `method` from u = 0. Scale the QP to numbers near 1 first, as scipy's tolerances
    are absolute. `on_iterate` gets each u and its multipliers (NaN from SLSQP)."""
    A, half_A, c = qp.A, qp.A / 2, qp.c

    def u_and_multipliers(state: Any) -> tuple[Floats, Floats]:
        if "v" in state and len(qp.r):
            return state.x, -state.v[0]
        return state.x, state.multipliers if "multipliers" in state else np.full(len(qp.r), np.nan)

    def callback(intermediate_result: Any) -> None:  # scipy goes by this parameter's name
        report_progress(f"{METHODS[method]} is optimising")
        if on_iterate:
            on_iterate(*u_and_multipliers(intermediate_result))

    # On arrays this small, `dot` takes half the time of `@`.
    def objective(u: Floats) -> float:
        return float(u.dot(half_A.dot(u) + c))

    def gradient(u: Floats) -> Floats:
        slope: Floats = A.dot(u) + c
        return slope

    arguments = _slsqp_arguments(qp) if method == "slsqp" else _trust_constr_arguments(qp)
    if not len(qp.r):
        del arguments["constraints"]
    report_progress(f"{METHODS[method]} is optimising")
    # SLSQP ends a small QP sooner than anyone could cancel it, and a callback would slow it.
    if on_iterate or method != "slsqp" or len(c) > _FEW_VARIABLES:
        arguments["callback"] = callback
    # The KKT conditions are checked later, so scipy's warnings about rank and rounding add nothing.
    with warnings.catch_warnings(action="ignore"):
        result = optimize.minimize(objective, np.zeros(len(c)), jac=gradient, **arguments)
    return ScipyResult(*u_and_multipliers(result), int(result.nit), str(result.message))


def _slsqp_arguments(qp: QP) -> dict[str, Any]:
    return {
        "method": "SLSQP",
        "bounds": optimize.Bounds(qp.lower, qp.upper),
        "constraints": {
            "type": "eq" if qp.equality else "ineq",
            "fun": lambda v: qp.P.dot(v) - qp.r,
            "jac": lambda _: qp.P,
        },
        "options": {"ftol": 1e-12, "maxiter": 200 + 5 * len(qp.c)},
    }


def _trust_constr_arguments(qp: QP) -> dict[str, Any]:
    bounded = np.isfinite(qp.lower).any()
    return {
        "method": "trust-constr",
        "hess": lambda _: qp.A,
        "bounds": optimize.Bounds(qp.lower, qp.upper) if bounded else None,
        "constraints": optimize.LinearConstraint(qp.P, qp.r, qp.r if qp.equality else np.inf),
        "options": {
            # gtol alone would stop it while the barrier still holds every α off its bound.
            "gtol": 1e-13,
            "xtol": 1e-9,
            "barrier_tol": 1e-10,
            "maxiter": 400,
            "sparse_jacobian": False,
        },
    }
