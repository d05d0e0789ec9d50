"""What the claims are written with."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.ndimage import label

from marginlab.solver import solve
from marginlab.solver.study.generalisation import on_fresh_points


class Case:
    """A scene, with the attributes of the scene and of its optimum."""

    def __init__(self, scene):
        self.scene, self.problem = scene, scene.problem()

    @cached_property
    def solution(self):
        return solve(self.problem, self.scene.model.formulation, self.scene.model.method)

    def __getattr__(self, name):
        return getattr(next(part for part in self.parts() if hasattr(part, name)), name)

    def parts(self):
        yield from (self.scene.training, self.scene.data, self.scene.model, self.scene.display)
        yield self.solution.optimum

    def but(self, **changes):
        return Case(self.scene.but(**changes))

    def tuned(self, **changes):
        return self.but(kernel=replace(self.kernel, **changes))

    def drag(self, point, to):
        return Case(self.scene.moved(np.array([point - 1]), to))

    def delete(self, point):
        return Case(self.scene.without(np.array([point - 1])))

    def click(self, at, label=1):
        return Case(self.scene.added(at, int(label > 0)))

    @property
    def test_percent(self):
        return 100 * on_fresh_points(self.solution.optimum, self.recipe).test_error

    def regions(self):
        """How many connected pieces the two sides of the boundary have, near the points."""
        f = self.boundary.on_grid(*[np.linspace(-2.5, 2.5, 120)] * 2)
        return label(f > 0)[1] + label(f < 0)[1]


def near(a, b):
    return np.allclose(a, b, rtol=0, atol=1e-9)


CLAIMS = {}


def step(title):
    return lambda claims: CLAIMS.setdefault(title, claims)
