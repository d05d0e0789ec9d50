import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver.kernels import Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.duality import BiasRule, OptimalityTerms, PrimalAndDual
from marginlab.solver.study.rounding import snapped_sum
from tests.families import sample_with_signs

FOUR = four_points()
PROBLEMS = [
    FOUR.problem(),
    *(
        Problem(*sample_with_signs(Recipe("moons"), 15), 2, Kernel(k))
        for k in ("linear", "poly", "rbf")
    ),
]


def four_explained(C):
    return OptimalityTerms(solve(Problem(FOUR.data.X, FOUR.training.y, C)).optimum)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_kkt_holds_and_the_lagrangian_meets_the_objective(problem):
    optimum = solve(problem).optimum
    duality = OptimalityTerms(optimum)
    violations = [value for each in duality.violations.values() for value in each.values()]
    assert len(violations) == (5 if problem.C is None else 8)
    assert max(violations) < 1e-9
    assert sum(duality.lagrangian_terms.values()) == pytest.approx(optimum.primal_objective)


def test_w_term_by_term():
    assert_allclose(four_explained(None).w_terms, [[0, 0], [-1, -1], [2, 0]])
    assert_allclose(four_explained(0.5).r, [2 / 9, 1 / 6, 0, 7 / 18])


def test_each_way_to_find_b():
    hard, free, interval = (four_explained(C).bias for C in (None, 0.5, 0.1))
    assert (hard.rule, free.rule, interval.rule) == tuple(BiasRule)[:3]
    assert -sum(hard.scores) / 2 == pytest.approx(-1)
    assert FOUR.training.y[free.points[0]] - free.scores[0] == pytest.approx(-1)
    assert_allclose(FOUR.training.y[list(interval.points)] - interval.scores, [-1, 0.1])


def test_both_formulations_run_and_agree():
    both = PrimalAndDual(PROBLEMS[1], "smo")
    assert (both.primal.run.formulation, both.dual.run.method) == ("primal", "smo")
    assert max(both.gap, both.max_f_difference) < 1e-9


def test_a_primal_that_is_too_large_says_so():
    both = PrimalAndDual(Problem(*sample_with_signs(Recipe("moons"), 301), 1, Kernel("rbf")))
    assert (both.primal, both.dual.status) == (None, "optimal")
    assert "300" in both.no_primal_reason


def test_sums_that_cancel_are_exactly_zero():
    X = np.array([[i, j] for i in (0.1, 0.7) for j in (0.1, 0.2, 0.3, 0.7)])
    duality = OptimalityTerms(solve(Problem(X, np.sign(X[:, 0] - 0.5))).optimum)
    assert (snapped_sum(duality.coefficients), snapped_sum(duality.w_terms)[1]) == (0, 0)
    assert snapped_sum(duality.w_terms)[0] == pytest.approx(2 / 0.6)
