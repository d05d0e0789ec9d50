import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.study.shattering import Shattering, clip_to_disc, regular_polygon


def test_the_triangle_is_shattered_up_to_three_quarters():
    at, above = (Shattering(regular_polygon(3), rho) for rho in (0.75, 0.75 + 1e-9))
    assert (at.is_shattered, at.reached_count, at.vc_bound) == (True, 8, 3)
    assert (above.is_shattered, above.reached_count) == (False, 2)
    assert at.shattered_up_to == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("X", "count"),
    [(regular_polygon(4), 14), (np.outer([0, 1, 3], [0.1, 0.3]), 6), (np.zeros((3, 2)), 2)],
)
def test_points_that_no_line_shatters(X, count):
    result = Shattering(X, 0)
    assert (result.reached_count, result.shattered_up_to) == (count, None)


@pytest.mark.parametrize(
    ("rho", "ceiling", "bound"), [(0, np.inf, 3), (0.5**0.5, 2, 3), (0.99, 2, 3), (1, 1, 2)]
)
def test_vc_bound(rho, ceiling, bound):
    result = Shattering(regular_polygon(3), rho)
    assert (result.ratio_ceiling, result.vc_bound) == (ceiling, bound)


@pytest.mark.parametrize("seed", range(4))
def test_lines_are_the_solvers(seed):
    X = np.array([clip_to_disc(x) for x in np.random.default_rng(seed).normal(0, 0.7, (4, 2))])
    for dichotomy in Shattering(X, 0).dichotomies[1:-1]:
        optimum = solve(Problem(X, dichotomy.y)).optimum
        assert dichotomy.margin == pytest.approx(optimum.margin if optimum else 0)
        if optimum:
            assert_allclose(dichotomy.line(X), optimum.boundary(X))
