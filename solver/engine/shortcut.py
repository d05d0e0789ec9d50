"""The finish in closed form, for the usual step of a drag: a straight line, the same roles as
before, two or three free support vectors, and nothing close to a tie.

It declines whatever rounding could decide, and leaves that to the general finish.
"""

import math

import numpy as np

from marginlab.solver.basics.arrays import any_of, largest, smallest
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.problem import Problem
from marginlab.solver.solution import Optimum

from .finish import certified

_CLEAR = 1e-6
"""How far from a tie, a bound or zero a quantity must be, as a share of its natural size."""
_THIN = 1e-3
"""The free points of a thinner triangle, or a shorter edge, fix the line too loosely."""

Pair = tuple[float, float]


def shortcut(problem: Problem, before: Optimum) -> Optimum | None:
    X, y, C = problem.X, problem.y, problem.bound
    if not (problem.kernel.linear and problem.plain and before.problem.plain):
        return None
    if (*X.shape, C) != (len(before.alpha), 2, before.problem.bound):
        return None
    bounded = before.alpha == C
    on_margin = (before.alpha > 0) ^ bounded
    free = on_margin.nonzero()[0]
    if len(free) not in (2, 3):
        return None

    # With the first free point p as the origin, w = pull + Σβ·edge, where β = αy.
    p = X[free[0]]
    Z = X - p
    alpha = before.alpha.copy()
    alpha[free] = 0
    labels, edges = y.take(free).tolist(), [Z[row].tolist() for row in free.tolist()[1:]]
    rises = [label - labels[0] for label in labels[1:]]
    pin = _by_one_edge if len(edges) == 1 else _by_two_edges
    if not (pinned := pin(edges, rises, (alpha * y).dot(Z).tolist())):
        return None
    (w1, w2), betas = pinned
    betas.insert(0, -float(alpha.dot(y)) - math.fsum(betas))
    alphas = [beta * label for beta, label in zip(betas, labels, strict=True)]
    alpha[free] = alphas

    norm, size, (p1, p2) = math.hypot(w1, w2), largest(alpha), p.tolist()
    b = labels[0] - w1 * p1 - w2 * p2
    terms = alpha.dot(np.abs(Z)).tolist()  # w is what is left when these have cancelled
    if not (
        _CLEAR * size < min(alphas) <= max(alphas) < C - _CLEAR * size
        and min(abs(w1), abs(w2)) > _CLEAR * max(norm, *terms)
        and abs(b) > _CLEAR
        and abs(w1 * p1) + abs(w2 * p2) < 1 / _THIN
        and norm * math.hypot(*edges[0]) > _THIN
    ):
        return None

    w = np.array([w1, w2])
    f = X.dot(w) + b
    excess = y * f - 1
    excess[free] = 1
    if any_of((excess < 0) != bounded) or smallest(np.abs(excess)) < _CLEAR:
        return None
    return certified(problem, Hyperplane(w, b, problem.kernel), alpha, on_margin, norm)


def _by_one_edge(
    edges: list[Pair], rises: list[float], pull: Pair
) -> tuple[Pair, list[float]] | None:
    """w and β. Along the edge, w·edge = rise; across it, w is the pull."""
    (e1, e2), rise = edges[0], rises[0]
    if not (square := e1 * e1 + e2 * e2):
        return None
    along, across = rise / square, (e1 * pull[1] - e2 * pull[0]) / square
    w = (along * e1 - across * e2, along * e2 + across * e1)
    return w, [along - (e1 * pull[0] + e2 * pull[1]) / square]


def _by_two_edges(
    edges: list[Pair], rises: list[float], pull: Pair
) -> tuple[Pair, list[float]] | None:
    """w and β, by Cramer's rule: w·edge = rise for both edges, and Σβ·edge = w − pull."""
    (a1, a2), (e1, e2) = edges
    area = a1 * e2 - a2 * e1
    if abs(area) <= _THIN * max(a1 * a1 + a2 * a2, e1 * e1 + e2 * e2):
        return None
    w = ((rises[0] * e2 - rises[1] * a2) / area, (rises[1] * a1 - rises[0] * e1) / area)
    rest1, rest2 = w[0] - pull[0], w[1] - pull[1]
    return w, [(rest1 * e2 - rest2 * e1) / area, (a1 * rest2 - a2 * rest1) / area]
