import numpy as np
import pytest
from numpy.testing import assert_array_equal

from solver.errors import InputError
from solver.examples import sample
from solver.kernels import Kernel
from solver.lectures.generalisation import on_fresh_points, on_held_out
from solver.pipeline import solve
from solver.problem import Problem
from solver.scene import Recipe

RECIPE = Recipe("moons")
X, Y = sample(RECIPE, 40)


def test_a_large_gamma_overfits():
    smooth, spiky = (
        on_fresh_points(solve(Problem(X, Y, 10, Kernel("rbf", gamma=gamma))).optimum, RECIPE)
        for gamma in (1, 300)
    )
    assert spiky.training_error == 0
    assert spiky.test_error > smooth.test_error
    assert smooth.leave_one_out_bound < 0.5 < spiky.leave_one_out_bound


def test_held_out_points_are_stratified_and_unseen():
    held = on_held_out(Problem(X, Y, 1), share=0.25)
    assert sorted(Y[held.rows]) == [-1] * 5 + [1] * 5
    assert_array_equal(held.solution.problem.X, np.delete(X, held.rows, axis=0))
    predicted = np.sign(X[held.rows] @ held.solution.w + held.solution.b)
    assert held.result.test_error == np.mean(predicted != Y[held.rows])
    assert_array_equal(held.rows, on_held_out(Problem(X, Y, 1), share=0.25).rows)


def test_nothing_to_test():
    assert on_held_out(Problem(*sample(Recipe("xor"), 40))).result is None
    with pytest.raises(InputError, match="two of each"):
        on_held_out(Problem(X[:3], Y[:3]))
