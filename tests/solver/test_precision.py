"""Problems on which double precision runs out."""

import numpy as np
import pytest
from numpy.random import default_rng
from pytest import approx

from marginlab.solver import Kernel, Problem, solve
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.path import c_path
from marginlab.solver.text import status_messages
from marginlab.solver.text.suggested_fixes import fixes_for_solution
from tests import families, judge
from tests.families import sample_with_signs

COLUMNS = {
    "age and salary": ((18, 15_000), (60, 150_000), (1, 1000)),
    "millimetres and grams": ((32, 2700), (60, 6300), (0.1, 25)),
    "pixels": ((0, 0), (640, 480), (1, 1)),
}


def unscaled(rng, n, columns):
    low, high, step = map(np.array, COLUMNS[columns])
    y = families.labels(rng, n)
    shares = (0.5 + 0.12 * y[:, None] + 0.2 * rng.normal(size=(n, 2))).clip(0, 1)
    return ((low + shares * (high - low)) / step).round() * step, y


@pytest.mark.parametrize("columns", COLUMNS)
@pytest.mark.parametrize("degree", range(2, 11))
def test_polynomials_on_unscaled_columns_in_any_order(columns, degree, seeds):
    for seed in seeds(2):
        rng = default_rng([seed, degree])
        X, y = unscaled(rng, rng.integers(5, 45), columns)
        problem = Problem(X, y, 1.0, Kernel("poly", degree=degree))
        solution, order = solve(problem), rng.permutation(len(y))
        judge.assert_polynomial_is_exact(problem, solution)
        assert solve(problem.subset(order)).alpha == approx(solution.alpha[order], rel=2e-6, abs=0)


@pytest.mark.parametrize(
    ("kernel", "C"), [(Kernel("poly", degree=3), 1.0), (Kernel(), 1e12), (Kernel(), 1e15)]
)
def test_a_position_under_both_labels_hides_no_support_vector(kernel, C, seeds):
    for seed in seeds(12):
        rng = default_rng(seed)
        X, y = unscaled(rng, rng.integers(3, 9), "pixels")
        problem = Problem(np.vstack([X, X[:1]]), np.append(y, -y[0]), C, kernel)
        judge.assert_polynomial_is_exact(problem, solve(problem))


def test_higher_precision_is_owned_up_to():
    X, y = unscaled(default_rng(0), 20, "age and salary")
    solution = solve(Problem(X, y, 1.0, Kernel("poly", degree=6)))
    assert f"{solution.run.bits:,}-bit arithmetic" in status_messages.optimiser_report(solution)
    assert "-bit" not in status_messages.optimiser_report(solve(Problem(X, y, 1.0)))


@pytest.mark.parametrize("gamma", [0.1, 1, 10])
def test_a_hard_rbf_margin_on_overlapping_points(gamma):
    X, y = sample_with_signs(Recipe("overlapping"), 250)
    best = solve(Problem(X, y, None, Kernel("rbf", gamma=gamma))).optimum
    assert (y * best.boundary(X)).min() == approx(1) and best.errors == 0


def test_what_cannot_be_certified_names_its_cause_and_a_remedy_that_works():
    X, y = sample_with_signs(Recipe("overlapping"), 1500)
    scene = Scene.of(X, y, hard=True, kernel=Kernel("rbf", gamma=0.1))
    solution = solve(scene.problem())
    assert solution.status == "not_certified"
    assert "double precision" in status_messages.status_sentence(solution, scene.names)
    assert solve(fixes_for_solution(scene, solution)[0].change(scene).problem()).status == "optimal"


def test_at_a_breakpoint_of_c_the_flags_do_not_depend_on_the_start(seeds):
    for seed in seeds(6):
        rng, y = default_rng(seed), np.array([1.0, -1] * 6)
        X = (rng.normal(size=(12, 3)) + 0.5 * y[:, None]) * (1, 1, 70)
        problem = Problem(X, y, 1.0)
        for C in c_path(X, y).breakpoints.tolist():
            below, at, above = (problem.replace(C=C * factor) for factor in (0.99, 1, 1.01))
            one, other = (solve(at, start=solve(near)).optimum for near in (below, above))
            assert (one.bounded == other.bounded).all() and (one.roles == other.roles).all()
