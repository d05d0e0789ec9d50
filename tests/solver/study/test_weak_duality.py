import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver.kernels import Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.weak_duality import DualCurve, DualPoint, gap_to_optimum, with_alpha
from tests.families import sample_with_signs

FOUR = four_points()
PROBLEMS = [
    FOUR.problem(),
    Problem(FOUR.data.X, FOUR.training.y, 0.1),
    *(
        Problem(*sample_with_signs(Recipe("moons"), 15), 2, Kernel(k))
        for k in ("linear", "poly", "rbf")
    ),
]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_optimal_alpha_gives_the_optimal_boundary(problem):
    optimum = solve(problem).optimum
    best = DualPoint(problem, optimum.alpha)
    assert best.objective == pytest.approx(optimum.primal_objective)
    assert gap_to_optimum(optimum, best.objective) == best.sum_alpha_y == 0
    assert gap_to_optimum(optimum, best.objective - 1e-9) > 0
    assert_allclose(best.boundary(problem.X), optimum.boundary(problem.X), atol=1e-9)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_sweep_is_the_lectures_double_sum(problem):
    start = np.zeros(len(problem.y))
    swept = DualCurve(solve(problem).optimum, start, 2)
    K = problem.kernel.family.gram(problem.X, problem.X)
    for value, found in zip(swept.alphas, swept.objectives, strict=True):
        alpha = with_alpha(problem, start, 2, value)
        assert found == pytest.approx(
            alpha.sum() - (alpha * problem.y) @ K @ (alpha * problem.y) / 2
        )


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_hand_set_alpha_stays_feasible_and_below_the_primal(problem):
    rng, best = np.random.default_rng(0), solve(problem).optimum.primal_objective
    alpha = np.zeros(len(problem.y))
    for _ in range(100):
        row, value = rng.integers(len(alpha)), rng.uniform(-1, 3)
        alpha = with_alpha(problem, alpha, row, value)
        assert alpha[row] == np.clip(value, 0, problem.max_upper_bound)
        assert ((alpha >= 0) & (alpha <= problem.max_upper_bound)).all()
        assert abs(alpha @ problem.y) < 1e-12
        assert DualPoint(problem, alpha).objective < best + 1e-12


def test_alpha_stays_zero_with_nothing_to_balance_it():
    assert not with_alpha(Problem(FOUR.data.X, np.ones(4)), np.zeros(4), 0, 1).any()


@pytest.mark.parametrize("options", [{}, {"C": 0.3, "loss": "squared"}, {"C": 1, "bias": False}])
@pytest.mark.parametrize("kernel", [Kernel(), Kernel("rbf", gamma=1e-3)])
def test_the_gap_closes_in_each_variant_and_far_from_the_origin(options, kernel):
    X = FOUR.data.X + (1e6 if options.get("bias", True) else 0)
    problem = Problem(X, FOUR.training.y, kernel=kernel, **options)
    optimum = solve(problem).optimum
    best = DualPoint(problem, optimum.alpha)
    assert gap_to_optimum(optimum, best.objective) == 0
    assert_allclose(best.boundary(X), optimum.f, atol=1e-8)
