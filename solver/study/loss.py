"""Compares the SVM's loss function with others, for the Loss Functions tab. It computes each
point's loss, and fits logistic regression and least squares to the same data for comparison."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import expit

from marginlab.solver import tolerances
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Boundary, Hyperplane, KernelSum
from marginlab.solver.problem import Problem
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scores import hinge_loss
from marginlab.solver.solution import Optimum
from marginlab.solver.tasks import NOVELTY, REGRESSION

MAX_UNKNOWNS = 1000
_MAX_STEPS = 200
_NEWTON_TOL = 1e-12  # of the objective: the decrease that Newton's step still promises
_MAX_SQUARABLE = 1e150
_LEAST_CURVATURE = 1e-300  # in place of a 0, which could not be divided by
MAX_POINTS_WITH_KERNEL = 3_000
_MAX_CONDITION = 1e12  # of C‖K‖; beyond it, I/2C would be lost in K's rounding


class PointLosses:
    """The losses of all the scene's rows, under its optimum or under any other f."""

    def __init__(self, scene: Scene, answer: Optimum | Boundary) -> None:
        data, rows, targets = scene.data, scene.training.rows, scene.data.targets
        self.task, self.epsilon, signs = data.task, 0.0, data.signs(scene.class_pair)
        own = "squared hinge" if scene.model.loss == "squared" else "hinge"
        self.model_loss = own if targets is None else "ε-insensitive"
        self.values = values = np.full(len(data), np.nan)
        """The loss's argument for each row: y·f(x), the residual t − f(x), or without labels f(x).
        It is NaN for a row that has no loss."""
        if isinstance(answer, Optimum):  # its margins are exact for the points on a margin
            if answer.problem.type == "nu-svc" and not answer.equivalent_C:
                raise InputError("Here ρ = 0, so there is no margin to measure a loss from.")
            values[rows], self.epsilon = answer.margins, answer.epsilon or 0.0
            if targets is not None:
                values[rows] = np.copysign(answer.margins, targets[rows] - answer.f)
            answer = answer.boundary
        if (others := np.isnan(values) & (signs != 0)).any():
            f = answer(data.X[others])
            values[others] = signs[others] * f if targets is None else targets[others] - f

    @property
    def functions(self) -> dict[str, Callable[[Floats], Floats]]:
        """The task's losses, by name. The logistic loss is in bits, so that it is 1 at 0."""
        if self.task is REGRESSION:
            return {
                "ε-insensitive": lambda e: hinge_loss(-np.abs(e), -self.epsilon),
                "absolute": np.abs,
                "squared": np.square,
            }
        if self.task is NOVELTY:
            return {"0/1": lambda f: (f < 0).astype(float), "hinge": lambda f: hinge_loss(f, 0)}
        return {
            "0/1": lambda m: (m <= 0).astype(float),
            "hinge": hinge_loss,
            "squared hinge": lambda m: hinge_loss(m) ** 2,
            "logistic": lambda m: np.logaddexp(0, -m) / math.log(2),
        }


class LogisticRegression:
    """Minimises ½‖w‖² + ΣCₙ ln(1 + e^−mₙ), as scikit-learn does. The problem must have a C."""

    def __init__(self, problem: Problem) -> None:
        if not problem.kernel.family.always_convex:
            raise InputError("Logistic regression needs a kernel that is always an inner product.")
        X, y, kernel, family = problem.X, problem.y, problem.kernel, problem.kernel.family
        if abs(y.sum()) == len(y):
            raise InputError("Logistic regression needs points of both classes.")
        listed = family.has_feature_map and problem.d <= MAX_UNKNOWNS
        if not listed and len(y) > MAX_UNKNOWNS:
            raise InputError(
                f"With this kernel, or so many features, logistic regression takes up to "
                f"{MAX_UNKNOWNS:,} points; there are {len(y):,}."
            )
        values = family.feature_map(X) if listed else family.gram(X, X)
        if not np.abs(values).max() < _MAX_SQUARABLE:
            raise InputError("Φ(x) is undefined or too large at some of the points.")
        if listed:
            w, b = _newton(values, problem)
            self.boundary: Boundary = Hyperplane(w, b, kernel)
        else:
            report_progress("Factoring K")
            sizes, vectors = np.linalg.eigh(values)  # K = ZZᵀ, with Z = vectors·√sizes
            kept = sizes > tolerances.ZERO_EIGENVALUE * sizes[-1]
            roots, vectors = np.sqrt(sizes[kept]), vectors[:, kept]
            w, b = _newton(vectors * roots, problem)
            beta = vectors @ (w / roots)
            self.boundary = KernelSum(X, beta, b, kernel, math.inf, float(values.max()))
        self.margins, self.norm = y * self.boundary(X), float(np.linalg.norm(w))


def _newton(Z: Floats, problem: Problem) -> tuple[Floats, float]:
    """w and b of logistic regression on the features Z, by Newton's method with a line search."""
    middle = Z.mean(axis=0) if problem.bias else np.zeros(Z.shape[1])  # b takes up the shift
    A = problem.y[:, None] * (np.column_stack([Z - middle, np.ones(len(Z))]) if problem.bias else Z)
    penalised, costs = np.arange(A.shape[1]) < Z.shape[1], problem.costs

    def objective(u: Floats) -> float:
        return float(u[penalised] @ u[penalised] / 2 + costs @ np.logaddexp(0, -A @ u))

    u = np.zeros(A.shape[1])
    for _ in range(_MAX_STEPS):
        report_progress("Logistic regression")
        p, now = expit(-A @ u), objective(u)  # p is the probability of the wrong class
        gradient = np.where(penalised, u, 0) - (costs * p) @ A
        hessian = (A.T * (costs * p * (1 - p))) @ A + np.diag(penalised)
        unit = hessian.diagonal().clip(_LEAST_CURVATURE) ** -0.5
        step = -unit * np.linalg.lstsq(hessian * np.outer(unit, unit), unit * gradient)[0]
        if (fall := -float(gradient @ step)) <= _NEWTON_TOL * now:
            w, b = (u + step)[penalised], float((u + step)[~penalised].sum())
            return w, b - float(middle @ w)
        lengths = (0.5**k for k in range(60))
        enough = (t for t in lengths if objective(u + t * step) <= now - t * fall / 4)
        u = u + step * next(enough, 0)
    raise InputError("Logistic regression did not converge. Standardise, or try a smaller C.")


class LeastSquares:
    """A least-squares regression. With the linear kernel, it minimises Σ(tₙ − f(xₙ))².

    With another kernel, such a fit would pass through every point. So it then minimises
    ½‖w‖² + CΣ(tₙ − f(xₙ))², with the problem's own C.
    """

    def __init__(self, problem: Problem) -> None:
        linear = problem.kernel.is_linear
        self.boundary = _fit_linear(problem.X, problem.y) if linear else _fit_ridge(problem)
        self.f = self.boundary(problem.X)
        """The fitted value at each of the problem's points."""


def _fit_linear(X: Floats, targets: Floats) -> Hyperplane:
    middle, mean = X.mean(axis=0), targets.mean()
    w = np.linalg.lstsq(X - middle, targets - mean, rcond=None)[0]
    return Hyperplane(w, float(mean - w @ middle))


def _fit_ridge(problem: Problem) -> KernelSum:
    """f = Σβₙ K(xₙ, x) + b, where (K + I/2C)β + b = t and Σβₙ = 0."""
    X, n = problem.X, len(problem.y)
    if n > MAX_POINTS_WITH_KERNEL:
        raise InputError(f"With a kernel, it takes up to {MAX_POINTS_WITH_KERNEL:,} points.")
    K = problem.kernel.family.gram(X, X)
    report_progress("Fitting least squares")
    system = np.ones((n + 1, n + 1))
    system[:n, :n], system[n, n] = K + np.diag(0.5 / problem.costs), 0
    if np.linalg.norm(K, 1) * problem.costs[0] > _MAX_CONDITION:
        raise InputError("C or the kernel's values are too large for an accurate fit.")
    solved = np.linalg.solve(system, np.append(problem.y, 0))
    return KernelSum(X, solved[:n], float(solved[n]), problem.kernel, math.inf, float(K.max()))
