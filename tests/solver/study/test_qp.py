import numpy as np
import pytest

from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.qp import MAX_POINTS, MAX_WEIGHTS, ExplicitQP
from tests.families import sample_with_signs

FOUR = four_points()


def test_the_lectures_constraints():
    qp = ExplicitQP(FOUR.problem(), solve(FOUR.problem()).optimum)
    assert qp.constraints == ("−b ≥ 1", "−2w₁ − 2w₂ − b ≥ 1", "2w₁ + b ≥ 1", "3w₁ + b ≥ 1")
    assert qp.active.tolist() == [True, True, True, False]
    assert qp.A.tolist() == np.diag([0, 1, 1]).tolist()


@pytest.mark.parametrize("kernel", ["linear", "poly", "transform"])
def test_soft_matrices_describe_the_optimum(kernel):
    problem = Problem(*sample_with_signs(Recipe("moons"), 12), 0.7, Kernel(kernel))
    optimum = solve(problem).optimum
    qp = ExplicitQP(problem, optimum)
    assert qp.u @ qp.A @ qp.u / 2 + qp.c @ qp.u == pytest.approx(optimum.primal_objective)
    surplus = qp.P @ qp.u - qp.r
    assert np.abs(surplus[qp.active]).max() < 1e-9 < surplus[~qp.active].min()
    assert (qp.constraints[-1], qp.points[-1]) == ("ξ₁₂ ≥ 0", (11,))


def test_a_long_constraint_keeps_its_ends():
    qp = ExplicitQP(Problem([range(1, 31), [0] * 30], [1, -1], 1))
    assert qp.constraints[:2] == ("w₁ + 2w₂ + … + b + ξ₁ ≥ 1", "−b + ξ₂ ≥ 1")


def test_refusals():
    with pytest.raises(InputError, match=str(MAX_POINTS)):
        ExplicitQP(Problem(*sample_with_signs(Recipe("moons"), MAX_POINTS + 1)))
    with pytest.raises(InputError, match=str(MAX_WEIGHTS)):
        ExplicitQP(Problem(FOUR.data.X, FOUR.training.y, 1, Kernel("rbf")))
