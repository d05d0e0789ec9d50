import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver.basics.errors import InputError
from marginlab.solver.problem import Problem
from marginlab.solver.scene.examples import four_points
from marginlab.solver.study import own_line
from marginlab.solver.study.own_line import coefficients_of, from_coefficients, score_line

FOUR = four_points()
BEST = from_coefficients((1, -1, -1))


def test_scaling_changes_only_the_functional_margin():
    verdict = score_line(own_line.scaled(BEST, 3), FOUR.problem())
    assert verdict.functional_margin == 3
    assert (verdict.margin, verdict.width) == pytest.approx((0.5**0.5, 2**0.5))
    assert verdict.objective == pytest.approx(1)


def test_a_line_that_does_not_separate():
    line = from_coefficients((1, 0, -1))
    verdict = score_line(line, FOUR.problem())
    assert (verdict.objective, verdict.width, verdict.margin) == (None, None, -1)
    assert (verdict.worst_point, verdict.error_rows.tolist()) == (1, [1])
    assert score_line(line, Problem(FOUR.data.X, FOUR.training.y, 3)).objective == 0.5 + 3 * 2


def test_no_line_or_no_points():
    assert score_line(from_coefficients((0, 0, 1)), FOUR.problem()).margin is None
    assert score_line(BEST, Problem([], [])) is None


@pytest.mark.parametrize("rows", [[], [0], [0, 1], [0, 0], [0, 1, 2, 3]])
def test_there_is_always_a_starting_line(rows):
    line = own_line.starting_line(FOUR.data.X[rows], FOUR.training.y[rows])
    assert line.weights.any()
    assert np.isfinite(coefficients_of(line)).all()


def test_starting_line_leaves_room_to_improve():
    X, y = np.array([[0.0, 0], [2, 0]]), np.array([-1.0, 1])
    assert 0.5 < score_line(own_line.starting_line(X, y), Problem(X, y)).margin < 0.9


def test_swinging_keeps_the_pivot_the_norm_and_the_sides():
    pivot, held = np.array([1.0, 0]), np.array([3.0, 2])
    for sign in (1, -1):
        line = own_line.rotated_towards(
            own_line.scaled(BEST, sign), pivot, held, np.array([1.0, 5])
        )
        assert_allclose(coefficients_of(line), sign * 2**0.5 * np.array([1, 0, -1]))
    assert own_line.rotated_towards(BEST, pivot, held, pivot) is BEST


def test_turning_and_shifting():
    turned = own_line.rotated(BEST, np.pi / 2, near=np.array([0.0, 1]))
    assert_allclose(coefficients_of(turned), (1, 1, -1))
    assert coefficients_of(own_line.shifted_through(BEST, np.array([5.0, 1]))) == (1, -1, -4)


@pytest.mark.parametrize(("w", "reached"), [((0, 2), (0, 3)), ((0, -2), (0, 3)), ((-2, 0), (1, 0))])
def test_raising_goes_up_or_right_whichever_side_is_positive(w, reached):
    line = own_line.nudged_up(from_coefficients((*w, 0)), np.array([1.0, 3]), 1)
    assert line(np.array([reached], dtype=float)) == 0


def test_the_scale_of_a_line():
    assert own_line.scale_between(BEST, own_line.scaled(BEST, 0.1)) == pytest.approx(0.1)
    for other in ((-1, 1, 1), (1, -1, 0), (0, 0, 0)):
        assert own_line.scale_between(BEST, from_coefficients(other)) is None
    assert coefficients_of(own_line.canonical(own_line.scaled(BEST, 4), FOUR.problem())) == (
        1,
        -1,
        -1,
    )
    with pytest.raises(InputError, match="separates"):
        own_line.canonical(from_coefficients((1, 0, -1)), FOUR.problem())


@pytest.mark.parametrize("numbers", [(np.inf, 0, 0), (1, 0, 1e101), (1e-200, 0, 1), (np.nan, 0, 0)])
def test_a_line_that_would_overflow_is_refused(numbers):
    with pytest.raises(InputError, match="in size"):
        own_line.with_line(FOUR, from_coefficients(numbers))


def test_a_turn_on_unequal_axes_is_by_the_angle_that_is_seen():
    unit, level = np.array([0.1, 200]), own_line.from_coefficients((0, 1, -5e4))
    turned = own_line.rotated(level, np.pi / 4, np.array([40, 9e4]), unit)
    assert_allclose(turned(np.array([40, 5e4]) + np.outer((0, 100), unit)), 0, atol=1e-9)
    assert_allclose(np.hypot(*turned.weights), 1)


def test_the_starting_line_heeds_a_feature_in_small_units():
    X, y = np.array([[20, 3e4], [25, 9e4], [55, 4e4], [60, 1e5]]), np.array([-1, -1, 1, 1])
    assert (y * own_line.starting_line(X, y)(X) > 0).all()
