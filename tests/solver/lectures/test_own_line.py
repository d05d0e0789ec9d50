import numpy as np
import pytest
from numpy.testing import assert_allclose

from solver.examples import four_points
from solver.lectures import own_line
from solver.lectures.own_line import judge, line_from, numbers_of
from solver.problem import Problem

FOUR = four_points()
BEST = line_from((1, -1, -1))


def test_scaling_changes_only_the_functional_margin():
    verdict = judge(own_line.scaled(BEST, 3), FOUR.problem())
    assert (verdict.functional_margin, verdict.band) == (3, (-3, 3))
    assert (verdict.margin, verdict.width) == pytest.approx((0.5**0.5, 2**0.5))
    assert verdict.objective == pytest.approx(1)


def test_a_line_that_does_not_separate():
    line = line_from((1, 0, -1))
    verdict = judge(line, FOUR.problem())
    assert (verdict.objective, verdict.band, verdict.margin) == (None, None, -1)
    assert (verdict.limiting, verdict.errors.tolist()) == (1, [1])
    assert judge(line, Problem(FOUR.X, FOUR.y, 3)).objective == 0.5 + 3 * 2


def test_no_line_or_no_points():
    assert judge(line_from((0, 0, 1)), FOUR.problem()).margin is None
    assert judge(BEST, Problem([], [])) is None


@pytest.mark.parametrize("rows", [[], [0], [0, 1], [0, 0], [0, 1, 2, 3]])
def test_there_is_always_a_starting_line(rows):
    line = own_line.starting_line(FOUR.X[rows], FOUR.y[rows])
    assert line.weights.any()
    assert np.isfinite(numbers_of(line)).all()


def test_starting_line_leaves_room_to_improve():
    X, y = np.array([[0.0, 0], [2, 0]]), np.array([-1.0, 1])
    assert 0.5 < judge(own_line.starting_line(X, y), Problem(X, y)).margin < 0.9


def test_dragging():
    first, second = own_line.handles(BEST, np.array([5.0, 1]), 2)
    assert_allclose(numbers_of(own_line.through_handles(BEST, first, second)), (1, -1, -1))
    turned = own_line.through_handles(BEST, first, first + np.array([0, 1]) * (second - first))
    assert_allclose(turned.weights, [2**0.5, 0])
    assert own_line.through_handles(BEST, first, first) is BEST
    assert numbers_of(own_line.shifted_through(BEST, np.array([5.0, 1]))) == (1, -1, -4)
