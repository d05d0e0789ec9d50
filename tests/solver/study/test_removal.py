import numpy as np
from numpy.testing import assert_allclose

from marginlab.solver.kernels import Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.examples import four_points
from marginlab.solver.study.removal import Retraining, strongest_support_vector
from tests import families


def test_only_a_support_vector_matters():
    solution = solve(four_points().problem())
    assert not Retraining(solution, np.array([3])).has_changed
    removal = Retraining(solution, np.array([1]))
    assert removal.has_changed
    assert_allclose([*removal.w_change, removal.b_change], [0, 1, 0], atol=1e-12)


def test_the_strongest_support_vector():
    assert strongest_support_vector(solve(four_points().problem()).optimum).tolist() == [2]
    outlier = Problem([[0, 0], [1, 0], [3, 0], [4, 0], [5, 0]], [-1, -1, 1, 1, -1], 1)
    assert strongest_support_vector(solve(outlier).optimum).tolist() == [4]


def test_removing_a_class():
    removal = Retraining(solve(four_points().problem()), np.array([0, 1]))
    assert (removal.solution.status, removal.has_changed) == ("needs_both_classes", True)


def test_a_point_with_zero_alpha_can_hold_the_interval_of_b():
    solution = solve(Problem([[-1, 0], [1, 0], [6, 0]], [-1, 1, 1], 0.1))
    removal = Retraining(solution, np.array([2]))
    assert solution.alpha[2] == 0
    assert removal.w_change.tolist() == [0, 0]
    assert_allclose(removal.b_change, -0.3)  # the interval grows from [−0.2, 0.8] to [−0.8, 0.8]


def test_after_a_solve_by_newtons_method():
    problem = Problem(*families.blobs(np.random.default_rng(0), 120), 1, Kernel("rbf"))
    solution = solve(problem)
    removal = Retraining(solution, strongest_support_vector(solution.optimum))
    assert solution.run.method == "newton" and removal.has_changed and removal.solution.optimum
