"""Errors on points that the machine has not seen."""

from dataclasses import dataclass, replace

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.basics.errors import InputError
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import sample
from marginlab.solver.solution import Optimum, Solution


@dataclass(frozen=True, eq=False)
class Generalisation:
    optimum: Optimum
    """The machine under test."""
    X: Floats
    """The test points."""
    y: Floats
    wrong: Mask
    """The test points that are misclassified, on the boundary, or where Φ is undefined."""
    retrained: Solution | None = None
    """Where points were held out, the solution for the others."""

    @property
    def training_size(self) -> int:
        return len(self.optimum.alpha)

    @property
    def support_vectors(self) -> int:
        return int(self.optimum.support.sum())

    @property
    def training_error(self) -> float:
        return self.optimum.errors / self.training_size

    @property
    def test_error(self) -> float:
        return float(self.wrong.mean())

    @property
    def leave_one_out_bound(self) -> float:
        """Only a support vector can become an error by being left out."""
        return self.support_vectors / self.training_size


def on_fresh_points(
    optimum: Optimum, recipe: Recipe, size: int = 1000, stream: int = 1
) -> Generalisation:
    """Test on new points from the recipe. Stream 0 made the example itself."""
    return _tested(optimum, *sample(recipe, size, stream))


def on_held_out(
    problem: Problem, share: float = 0.3, seed: int = 0, start: Solution | None = None
) -> Generalisation:
    """Keep back this share of each class, and train on the rest. `start` is as for `solve`."""
    if not 0 < share < 1:
        raise InputError(f"The held-out share must be between 0 and 1, not {share:g}.")
    X, y, rng = problem.X, problem.y, np.random.default_rng(seed)
    held = np.zeros(len(y), dtype=np.bool_)
    for label in (-1, 1):
        rows = rng.permutation(np.flatnonzero(y == label))
        if len(rows) < 2:
            raise InputError("Holding points out needs at least two of each class.")
        held[rows[: np.clip(round(share * len(rows)), 1, len(rows) - 1)]] = True
    solution = solve(Problem(X[~held], y[~held], problem.C, problem.kernel), start=start)
    if solution.optimum is None:
        raise InputError("No optimum was certified for the points that are left.")
    return replace(_tested(solution.optimum, X[held], y[held]), retrained=solution)


def _tested(optimum: Optimum, X: Floats, y: Floats) -> Generalisation:
    return Generalisation(optimum, X, y, ~(y * optimum.boundary(X) > 0))
