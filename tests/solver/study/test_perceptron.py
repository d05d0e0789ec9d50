import numpy as np
import pytest

from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import four_points, sample
from marginlab.solver.study.perceptron import MAX_UPDATES, against_the_fattest, perceptron_lines


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-6, 0), (1e3, 1e7)])
def test_lines_differ_and_none_is_fatter_than_the_svm(unit, origin):
    X, y = sample(Recipe("separable"), 40)
    X = X * unit + origin
    lines, best = perceptron_lines(X, y), solve(Problem(X, y)).optimum.margin
    assert len({found.margin for found in lines}) > 2
    for found in lines:
        assert found.converged
        assert 0 < found.margin < best
        distances = y * found.line(X) / np.hypot(*found.line.weights)
        assert found.margin == pytest.approx(distances.min())


def test_four_points_give_five_different_lines():
    scene = four_points()
    assert (
        len({round(found.margin, 6) for found in perceptron_lines(scene.data.X, scene.training.y)})
        == 5
    )


def test_giving_up_does_not_mean_that_no_line_separates():
    X, y = np.array([[0, 0], [1, 0], [1.0001, 0], [2, 1]]), np.array([-1.0, -1, 1, 1])
    lines, hulls = against_the_fattest(X, y)
    assert not any(found.converged for found in lines)
    assert hulls.shared is None
    assert hulls.optimum.margin == pytest.approx(0.00005)


def test_pocket_line_where_it_cannot_converge():
    X, y = sample(Recipe("overlapping"), 60)
    (found,) = perceptron_lines(X, y, count=1)
    assert (found.converged, found.updates) == (False, MAX_UPDATES)
    assert found.errors == (y * found.line(X) <= 0).sum() < 15


def test_degenerate_points():
    assert perceptron_lines(np.ones((2, 2)), np.ones(2)) == []
    (found,) = perceptron_lines(np.ones((2, 2)), np.array([1.0, -1]), count=1)
    assert (found.margin, found.errors) == (None, 1)
