import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver import Kernel, Problem, solve
from marginlab.solver.boundary import KernelSum
from marginlab.solver.scene.grid_evaluation import evaluate_on_grid
from marginlab.solver.scene.recipes import Recipe
from tests.families import sample_with_signs

X, Y = sample_with_signs(Recipe("moons"), 1200)


def point_by_point(f, xs, ys):
    return f(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).reshape(len(ys), len(xs))


@pytest.mark.parametrize("gamma", [1e-3, 1, 30, 3000])
@pytest.mark.parametrize("half", [1e-9, 1e-3, 0.3, 3, 300])
@pytest.mark.parametrize("offset", [0, 1e5])
def test_bumps_are_summed_to_rounding_error(gamma, half, offset):
    f = KernelSum(X + offset, Y, 0.2, Kernel("rbf", gamma=gamma), 4.0, 1.0)
    xs, ys = np.linspace(-half, half, 201) + offset, np.linspace(-half, half, 151) + offset + 0.2
    wanted = point_by_point(f, xs[::10], ys[::10])
    assert_allclose(evaluate_on_grid(f, xs, ys)[::10, ::10], wanted, rtol=0, atol=1e-10)


@pytest.mark.parametrize("degree", [1, 2, 3, 6])
@pytest.mark.parametrize("corner", [(-2, -1), (0.5, -7), (30, 40)])
def test_polynomials_agree_with_their_features(degree, corner):
    f = solve(Problem(X[:40], Y[:40], 1, Kernel("poly", degree=degree))).optimum.boundary
    xs, ys = corner[0] + np.linspace(0, 4, 9), corner[1] + np.linspace(0, 3, 7)
    assert_allclose(evaluate_on_grid(f, xs, ys), point_by_point(f, xs, ys), rtol=1e-9, atol=1e-9)
