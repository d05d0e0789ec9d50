"""Losses as functions of the functional margin m = y·f(x), and logistic regression."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.boundary import Boundary, Expansion, Hyperplane
from marginlab.solver.problem import Problem
from marginlab.solver.scene.scene import Scene

LOSSES: dict[str, Callable[[Floats], Floats]] = {
    "zero_one": lambda m: (m <= 0).astype(np.float64),
    "hinge": lambda m: np.maximum(0, 1 - m),
    "squared": lambda m: np.maximum(0, 1 - m) ** 2,
    "logistic": lambda m: np.logaddexp(0, -m) / math.log(2),
}
"""The logistic loss is in bits, so that like the others it is 1 at m = 0."""
TITLES = {"zero_one": "0/1", "hinge": "hinge", "squared": "squared hinge", "logistic": "logistic"}

MAX_UNKNOWNS = 1000
_MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class Logistic:
    boundary: Boundary
    margins: Floats
    norm: float


@dataclass(frozen=True, eq=False)
class Paid:
    loss: str
    """The one that the model uses."""
    places: Floats
    """Each row's m and loss; NaN for a row that belongs to neither class."""
    totals: dict[str, float]
    """Of each loss, over the training points."""


def paid(scene: Scene, f: Boundary, margins: Floats | None = None) -> Paid:
    """By any f. `margins` are those of the training points, if they are known."""
    data, loss = scene.data, scene.model.loss
    signs, m = data.signs(scene.class_pair), np.full(len(data), np.nan)
    if margins is not None:
        m[scene.training.rows] = margins
    if (others := np.isnan(m) & (signs != 0)).any():
        m[others] = signs[others] * f(data.X[others])
    return Paid(loss, np.column_stack([m, LOSSES[loss](m)]), totals(m[scene.training.rows]))


def totals(margins: Floats) -> dict[str, float]:
    return {name: float(loss(margins).sum()) for name, loss in LOSSES.items()}


def logistic_regression(problem: Problem) -> Logistic:
    """Minimise ½‖w‖² + ΣCₙ ln(1 + e^−mₙ), as scikit-learn does. The problem must have a C."""
    if not problem.kernel.family.always_convex:
        raise InputError("Logistic regression needs a kernel that is always an inner product.")
    X, y, kernel = problem.X, problem.y, problem.kernel
    if abs(y.sum()) == len(y):
        raise InputError("Logistic regression needs points of both classes.")
    family = kernel.family
    listed = family.explicit and problem.d <= MAX_UNKNOWNS
    if not listed and len(y) > MAX_UNKNOWNS:
        raise InputError(
            f"With this kernel, logistic regression takes up to {MAX_UNKNOWNS:,} points; "
            f"there are {len(y):,}."
        )
    values = family.features(X) if listed else family.gram(X, X)
    if not np.abs(values).max() < 1e150:
        raise InputError("Φ(x) is undefined or too large at some of the points.")
    if listed:
        w, b = _newton(values, problem)
        boundary: Boundary = Hyperplane(w, b, kernel)
    else:
        checkpoint("Factoring K")
        sizes, vectors = np.linalg.eigh(values)  # K = ZZᵀ, with Z = vectors·√sizes
        kept = sizes > 1e-13 * sizes[-1]
        roots, vectors = np.sqrt(sizes[kept]), vectors[:, kept]
        w, b = _newton(vectors * roots, problem)
        boundary = Expansion(X, vectors @ (w / roots), b, kernel, math.inf, float(values.max()))
    return Logistic(boundary, y * boundary(X), float(np.linalg.norm(w)))


def _newton(Z: Floats, problem: Problem) -> tuple[Floats, float]:
    middle = Z.mean(axis=0) * problem.bias  # b takes up the shift
    A = problem.y[:, None] * np.column_stack([Z - middle, *[np.ones(len(Z))] * problem.bias])
    penalised, costs = np.arange(A.shape[1]) < Z.shape[1], problem.costs

    def objective(u: Floats) -> float:
        return float(u @ (penalised * u) / 2 + costs @ np.logaddexp(0, -A @ u))

    u = np.zeros(A.shape[1])
    for _ in range(_MOST_STEPS):
        checkpoint("Logistic regression")
        doubt, now = expit(-A @ u), objective(u)
        gradient = penalised * u - (costs * doubt) @ A
        hessian = (A.T * (costs * doubt * (1 - doubt))) @ A + np.diag(penalised)
        unit = hessian.diagonal().clip(1e-300) ** -0.5
        step = -unit * np.linalg.lstsq(hessian * np.outer(unit, unit), unit * gradient)[0]
        if (promised := -float(gradient @ step)) <= 1e-12 * now:
            w, b = (u + step)[penalised], float((u + step)[~penalised].sum())
            return w, b - float(middle @ w)
        shares = (0.5**k for k in range(60))
        u = u + step * next(
            (s for s in shares if objective(u + s * step) <= now - s * promised / 4), 0
        )
    raise InputError("Logistic regression did not converge. Standardise, or try a smaller C.")
