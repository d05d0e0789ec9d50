import numpy as np
import pytest
from numpy.testing import assert_array_equal

from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import sample
from marginlab.solver.study.generalisation import on_fresh_points, on_held_out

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
    trained = held.optimum.problem.X
    assert sorted(held.y) == [-1] * 5 + [1] * 5
    assert sorted([*held.X.tolist(), *trained.tolist()]) == sorted(X.tolist())
    predicted = np.sign(held.X @ held.optimum.w + held.optimum.b)
    assert held.test_error == np.mean(predicted != held.y)
    assert_array_equal(held.X, on_held_out(Problem(X, Y, 1), share=0.25).X)


@pytest.mark.parametrize("kernel", [Kernel(), Kernel("rbf", gamma=5)])
def test_the_bound_holds_when_each_point_is_really_left_out(kernel):
    points, labels = sample(Recipe("overlapping"), 30)
    found = on_fresh_points(solve(Problem(points, labels, 1, kernel)).optimum, RECIPE)
    missed = []
    for row in range(30):
        rest = Problem(np.delete(points, row, axis=0), np.delete(labels, row), 1, kernel)
        missed.append(labels[row] * solve(rest).optimum.boundary(points[[row]])[0] <= 0)
    assert 0 < np.mean(missed) <= found.leave_one_out_bound < 1


def test_nothing_to_test():
    with pytest.raises(InputError, match="No optimum"):
        on_held_out(Problem(*sample(Recipe("xor"), 40)))
    with pytest.raises(InputError, match="two of each"):
        on_held_out(Problem(X[:3], Y[:3]))
