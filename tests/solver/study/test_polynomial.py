import numpy as np
import pytest

from marginlab.solver.basics.numbers import show_sum
from marginlab.solver.kernels import Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.study.prediction_terms import polynomial_terms


@pytest.mark.parametrize(("unit", "text"), [(1, "−x₁x₂"), (0.1, "−100x₁x₂"), (10, "−0.01x₁x₂")])
def test_xor_is_one_term(unit, text):
    X = unit * np.array([[-1, 1], [1, -1], [-1, -1], [1, 1]])
    optimum = solve(Problem(X, [1, 1, -1, -1], kernel=Kernel("poly"))).optimum
    assert show_sum(polynomial_terms(optimum)) == text


def test_a_parabola_on_one_line():
    problem = Problem([[0, 0], [1, 0], [2, 0]], [1, -1, 1], kernel=Kernel("poly"))
    assert show_sum(polynomial_terms(solve(problem).optimum)) == "2x₁² − 4x₁ + 1"
