"""Lets a student set the multipliers α by hand: keeps α feasible, and computes its decision
boundary and dual objective D(α). By weak duality, D(α) never exceeds the primal objective P."""

import math
from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Boundary, Hyperplane, KernelSum
from marginlab.solver.problem import Problem
from marginlab.solver.scores import hinge_loss
from marginlab.solver.solution import Optimum

from .rounding import snapped_sum

MAX_HAND_POINTS = 300
_ROUNDING = 1e-12  # relative, of a sum over the points
_BALANCE_TOL = 1e-14  # of Σαy before the other α were changed
_FEASIBLE_TOL = 1e-9  # of Σα: an optimal α, which is one to start from, balances this well
_MAX_ALPHA = 1e150


class DualPoint:
    """The objective D(α) and the boundary of any feasible α, with the b that suits it best."""

    def __init__(self, problem: Problem, alpha: Floats) -> None:
        family, X, beta = problem.kernel.family, problem.X, alpha * problem.y
        # Σαy = 0 lets the origin move to the points, so that a large offset does not cancel.
        if family.uses_feature_map(problem.d):
            Z = family.feature_map(X)
            middle = Z.mean(axis=0) if problem.bias else np.zeros(Z.shape[1])
            w = beta @ (Z - middle)
            scores = (Z - middle) @ w
            b = best_b(problem, scores) - float(middle @ w)
            self.boundary: Boundary = Hyperplane(w, b, problem.kernel)
        else:
            diameter = float(np.linalg.norm(np.ptp(X, axis=0))) if problem.bias else math.inf
            f = KernelSum(X, beta, 0.0, problem.kernel, diameter, max_kernel_value=1.0)
            scores = f(X)
            self.boundary = replace(f, b=best_b(problem, scores))
        self.objective = dual_objective(problem, alpha, scores)
        self.sum_alpha_y = float(snapped_sum(beta))


class DualCurve:
    """D as one row's α runs from 0 to C, or to well past the optimal ones. The others start from
    the feasible `alpha`, and keep Σαy = 0."""

    def __init__(self, optimum: Optimum, alpha: Floats, row: int) -> None:
        self.optimum, self.row, problem = optimum, row, optimum.problem
        if (n := len(alpha)) > MAX_HAND_POINTS:
            raise InputError(f"α can be set for up to {MAX_HAND_POINTS} points; there are {n:,}.")
        top = min(problem.upper_bounds[row], float(f"{2 * optimum.alpha.max():.2g}"))
        self.alphas, self.objectives = np.linspace(0, top, 41), np.empty(41)
        for k, value in enumerate(self.alphas):
            report_progress("Evaluating the dual")
            moved = with_alpha(problem, alpha, row, value)
            self.objectives[k] = DualPoint(problem, moved).objective


def best_b(problem: Problem, scores: Floats) -> float:
    """The dual has no b. Given each point's w·Φ(x), this b leaves the least slack, or with a hard
    margin lies midway between the classes. At the optimum it is the optimal b."""
    if not problem.bias:
        return 0.0
    y, gradient = problem.y, problem.y - scores  # each is the b that puts a point on its margin
    low, high = gradient[y < 0].min(), gradient[y > 0].max()
    if problem.C is None or (problem.squared_loss and low >= high):
        return float(low + high) / 2
    weights = np.ones(len(y)) if problem.weights is None else problem.weights
    if problem.squared_loss:
        signed = weights * y
        return brentq(lambda b: float(signed @ hinge_loss(y * b, y * gradient)), low, high)
    # The penalty falls as b rises, until the points whose gradient is below b weigh as much as
    # the positive points.
    order = gradient.argsort()
    below = weights[order].cumsum() / weights[y > 0].sum()
    ends = below.searchsorted([1 - _ROUNDING, 1 + _ROUNDING]).clip(max=len(y) - 1)
    return float(gradient[order[ends]].mean())


def dual_objective(problem: Problem, alpha: Floats, scores: Floats) -> float:
    """D(α) = Σαₙ − ½‖w‖², less Σαₙ²/(4Cₙ) for the squared loss. `scores` has each w·Φ(xₙ)."""
    ridge = alpha**2 @ (1 / (4 * problem.costs)) if problem.squared_loss else 0
    return float(alpha.sum() - (alpha * problem.y) @ scores / 2 - ridge)


def is_feasible(problem: Problem, alpha: Floats) -> bool:
    """Whether there is one α for each point, within its box, and Σαy = 0 where there is a bias."""
    if len(alpha) != len(problem.y) or (alpha > np.minimum(problem.upper_bounds, _MAX_ALPHA)).any():
        return False
    balanced = not problem.bias or abs(alpha @ problem.y) <= _FEASIBLE_TOL * alpha.sum()
    return bool(balanced and (alpha >= 0).all())


def gap_to_optimum(optimum: Optimum, objective: float) -> float:
    """The optimal P, less this D(α). Within rounding it is 0, so that D never seems to pass P."""
    gap = optimum.primal_objective - objective
    return 0.0 if abs(gap) <= optimum.duality_gap + _ROUNDING * optimum.primal_objective else gap


def with_alpha(problem: Problem, alpha: Floats, row: int, value: float) -> Floats:
    """A feasible α, with this row as near to `value` as the box and Σαy = 0 allow.

    The other class's support vectors make up the difference if they can, then the rest of the
    support vectors, and only then points with α = 0.
    """
    y, alpha, bounds = problem.y, alpha.astype(np.float64), problem.upper_bounds
    alpha[row] = np.clip(value, 0, bounds[row])
    if not alpha[row] <= _MAX_ALPHA:
        raise InputError(f"α cannot be set to {value:g}.")
    if not problem.bias:
        return alpha
    excess = float(alpha @ y)
    need, direction = abs(excess), -np.sign(excess) * y
    others, support = np.arange(len(y)) != row, alpha > 0
    for movers in (support & (y != y[row]), support & others, others, ~others):
        room = np.where(direction > 0, bounds - alpha, alpha)
        room = np.where(movers, np.minimum(room, need), 0)
        total = float(room.sum())
        if total > 0:
            alpha = np.clip(alpha + direction * room * min(1, need / total), 0, bounds)
        need -= total
        if need <= _BALANCE_TOL * abs(excess):
            break
    return alpha
