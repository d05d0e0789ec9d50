"""Two pictures of w: the sum of the arrows αₙyₙΦ(xₙ), and the points projected onto it."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.solution import Solution

from . import features
from .rounding import tidy_sum


@dataclass(frozen=True, eq=False)
class ArrowSum:
    """The arrows, head to tail from the origin."""

    points: Rows
    """The support vector of each arrow."""
    alpha: Floats
    joints: Floats
    """One more than there are arrows. The last is w."""
    whole: bool
    """Whether Φ has only these two coordinates. If not, they are along w and across it."""


@dataclass(frozen=True, eq=False)
class ProjectionOnW:
    """Feature space, turned until w points to the right. Lengths are true, from its origin."""

    places: Floats
    """Each row's distance along w, which is w·Φ(x)/‖w‖, and across it."""
    marks: Floats
    """Where along w it is that f = −1, 0 and 1."""
    line: Hyperplane
    """f in these coordinates."""


def arrow_sum(solution: Solution) -> ArrowSum:
    """The terms of w = ΣαₙyₙΦ(xₙ), for a solution that has an optimum."""
    optimum = solution.optimum
    shown = features.picture(solution)
    if optimum is None or (shown.projection and not optimum.norm):
        raise InputError("Here w = 0: the arrows cancel, and there is no w to look along.")
    points, y = np.flatnonzero(optimum.support), optimum.problem.y
    arrows = (optimum.alpha * y)[points, None] * (shown.Z + shown.origin)[points]
    # Out with one class and back with the other, each fanned by angle, the chain seldom crosses.
    heading = np.array([complex(*arrows[y[points] == label].sum(axis=0)) for label in (-1, 1)])
    angles = np.angle((arrows @ [1, 1j]) * heading[(y[points] > 0).astype(int)].conj())
    order = np.lexsort((angles, -y[points]))
    joints = np.vstack([np.zeros(2), arrows[order].cumsum(axis=0)])
    joints[-1] = tidy_sum(arrows)
    return ArrowSum(points[order], optimum.alpha[points[order]], joints, shown.projection is None)


def projection_on_w(solution: Solution, X: Floats) -> ProjectionOnW:
    """The rows X, which may be more than the problem's points, along w and across it."""
    optimum, shown = solution.optimum, features.picture(solution)
    if optimum is None or shown.line is None:
        raise InputError("Here w = 0, so there is no direction to project onto.")
    u = shown.line.weights / optimum.norm
    places = (shown.rows(X) + shown.origin) @ np.array([u, (-u[1], u[0])]).T
    marks = (np.array([-1, 0, 1]) - optimum.b) / optimum.norm
    return ProjectionOnW(places, marks, Hyperplane(np.array([optimum.norm, 0]), optimum.b))
