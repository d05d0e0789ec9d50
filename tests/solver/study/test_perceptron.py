import numpy as np
import pytest

from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.study_settings import AlgorithmSettings
from marginlab.solver.study.algorithm_run import RecordedRun
from marginlab.solver.study.perceptron import MAX_UPDATES, lines_and_hulls, perceptron_lines
from tests.families import sample_with_signs


def test_lines_differ_and_none_has_a_larger_margin_than_the_svm():
    X, y = sample_with_signs(Recipe("separable"), 40)
    lines, best = perceptron_lines(X, y), solve(Problem(X, y)).optimum.margin
    assert len({found.margin for found in lines}) > 2
    for found in lines:
        assert found.converged
        assert 0 < found.margin < best
        distances = y * found.line(X) / np.hypot(*found.line.weights)
        assert found.margin == pytest.approx(distances.min())


def test_the_lines_are_those_that_the_steps_end_with():
    scene = four_points()
    first, *others = perceptron_lines(scene.data.X, scene.training.y)
    ends = []
    for seed in range(20):
        settings = AlgorithmSettings("perceptron", order="random" if seed else "given", seed=seed)
        last = RecordedRun(scene.but(algorithm=settings)).checkpoints[-1]
        ends.append((*last.w, last.b, last.number))
    assert (*first.line.weights, first.line.b, first.updates) == ends[0]
    assert len(others) > 1
    assert all((*each.line.weights, each.line.b, each.updates) in ends for each in others)


def test_giving_up_does_not_mean_that_no_line_separates():
    X, y = np.array([[0, 0], [1, 0], [1.0001, 0], [2, 1]]), np.array([-1.0, -1, 1, 1])
    lines, hulls = lines_and_hulls(X, y)
    assert not any(found.converged for found in lines)
    assert hulls.common_point is None
    assert hulls.optimum.margin == pytest.approx(0.00005)


def test_pocket_line_where_it_cannot_converge():
    X, y = sample_with_signs(Recipe("overlapping"), 60)
    (found,) = perceptron_lines(X, y, count=1)
    assert (found.converged, found.updates) == (False, MAX_UPDATES)
    assert found.errors == (y * found.line(X) <= 0).sum() < 15


def test_degenerate_points():
    assert perceptron_lines(np.ones((2, 2)), np.ones(2)) == []
    (found,) = perceptron_lines(np.ones((2, 2)), np.array([1.0, -1]), count=1)
    assert (found.margin, found.errors) == (pytest.approx(-3 / 2**0.5), 1)
