import numpy as np
import pytest
from numpy.testing import assert_allclose

from solver.examples import four_points, sample
from solver.kernels import Kernel
from solver.lectures.duality import BiasRule, both_routes, dual_objective, explain, with_alpha
from solver.pipeline import solve
from solver.problem import Problem
from solver.scene import Recipe

FOUR = four_points()
PROBLEMS = [
    FOUR.problem(),
    *(Problem(*sample(Recipe("moons"), 15), 2, Kernel(k)) for k in ("linear", "poly", "rbf")),
]


def four_explained(C):
    return explain(solve(Problem(FOUR.X, FOUR.y, C)).optimum)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_kkt_holds_and_the_three_objectives_meet(problem):
    optimum = solve(problem).optimum
    duality = explain(optimum)
    assert len(duality.conditions) == (5 if problem.C is None else 8)
    assert max(condition.residual for condition in duality.conditions) < 1e-9
    assert duality.lagrangian.value == pytest.approx(optimum.primal_objective)
    assert dual_objective(problem, optimum.alpha) == pytest.approx(optimum.primal_objective)


def test_w_term_by_term():
    assert_allclose(four_explained(None).w_terms, [[0, 0], [-1, -1], [2, 0]])
    assert_allclose(four_explained(0.5).r, [2 / 9, 1 / 6, 0, 7 / 18])


def test_each_way_to_find_b():
    hard, free, interval = (four_explained(C).bias for C in (None, 0.5, 0.1))
    assert (hard.rule, free.rule, interval.rule) == tuple(BiasRule)
    assert -sum(hard.scores) / 2 == pytest.approx(hard.b)
    assert FOUR.y[free.rows[0]] - free.scores[0] == pytest.approx(free.b)
    assert_allclose(FOUR.y[list(interval.rows)] - interval.scores, [-1, 0.1])


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_hand_set_alpha_stays_feasible_and_below_the_primal(problem):
    rng, best = np.random.default_rng(0), solve(problem).optimum.primal_objective
    alpha = np.zeros(len(problem.y))
    for _ in range(100):
        row, value = rng.integers(len(alpha)), rng.uniform(-1, 3)
        alpha = with_alpha(problem, alpha, row, value)
        assert alpha[row] == np.clip(value, 0, problem.bound)
        assert ((alpha >= 0) & (alpha <= problem.bound)).all()
        assert abs(alpha @ problem.y) < 1e-12
        assert dual_objective(problem, alpha) < best


def test_alpha_stays_zero_with_nothing_to_balance_it():
    assert not with_alpha(Problem(FOUR.X, np.ones(4)), np.zeros(4), 0, 1).any()


def test_both_routes_run_and_agree():
    both = both_routes(PROBLEMS[1], "smo")
    assert (both.primal.run.formulation, both.dual.run.method) == ("primal", "smo")
    assert max(both.gap, both.disagreement) < 1e-9


def test_a_primal_that_is_too_large_says_so():
    both = both_routes(Problem(*sample(Recipe("moons"), 301), 1, Kernel("rbf")))
    assert (both.primal, both.dual.status) == (None, "optimal")
    assert "300" in both.refusal
