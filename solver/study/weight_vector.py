"""Coordinates for two plots that explain the weight vector w: w as a sum of arrows, one for each
support vector, and the points projected onto w. Φ is the feature map."""

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.solution import Solution

from .feature_space import MappedPoints
from .rounding import snapped_sum


class ArrowSum:
    """The terms of w = ΣαₙyₙΦ(xₙ) as arrows, head to tail from the origin."""

    def __init__(self, solution: Solution) -> None:
        optimum, mapped = solution.optimum, MappedPoints(solution)
        if optimum is None or (mapped.projection and not optimum.norm):
            raise InputError("Here w = 0: the arrows cancel, and there is no w to look along.")
        points, y = np.flatnonzero(optimum.support), optimum.problem.y
        arrows = (optimum.alpha * y)[points, None] * (mapped.Z + mapped.origin)[points]
        # With one class after the other, each sorted by angle, the chain seldom crosses itself.
        y = y[points]
        heading = np.array([complex(*arrows[y == label].sum(axis=0)) for label in (-1, 1)])
        angles = np.angle((arrows @ [1, 1j]) * heading[(y > 0).astype(int)].conj())
        order = np.lexsort((angles, -y))
        self.points, self.alpha = points[order], optimum.alpha[points[order]]
        """The support vector of each arrow, and its α."""
        self.vertices = np.vstack([np.zeros(2), arrows[order].cumsum(axis=0)])
        """One more than there are arrows. The last is w."""
        self.vertices[-1] = snapped_sum(arrows)
        self.is_unprojected = mapped.projection is None
        """Whether Φ has only these two coordinates. If not, they are along w and across it."""


class ProjectionOnW:
    """The points X in feature space, as true distances from its origin along w and across w."""

    def __init__(self, solution: Solution, X: Floats) -> None:
        optimum, mapped = solution.optimum, MappedPoints(solution)
        if optimum is None or mapped.line is None:
            raise InputError("Here w = 0, so there is no direction to project onto.")
        u = mapped.line.weights / optimum.norm
        self.places = (mapped.project_rows(X) + mapped.origin) @ np.array([u, (-u[1], u[0])]).T
        """For each row of X, its distance along w, which is w·Φ(x)/‖w‖, and across it."""
        self.level_positions = (np.array([-1, 0, 1]) - optimum.b) / optimum.norm
        """Where along w it is that f = −1, 0 and 1."""
        self.line = Hyperplane(np.array([optimum.norm, 0]), optimum.b)
        """f in these coordinates."""
