from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver.boundary import Hyperplane
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study import geometry
from tests.families import sample_with_signs

FOUR = four_points()
XOR = np.array([[-1.0, 1], [1, -1], [-1, -1], [1, 1]]), np.array([1.0, 1, -1, -1])


@pytest.mark.parametrize("units", [(1, 1), (1e-9, 1e9)])
def test_hull_goes_anticlockwise_round_the_corners(units):
    X = np.array([[0.0, 0], [2, 2], [1, 1], [2, 0], [1, 0], [0, 2]]) * units
    rows = geometry.hull_rows(X).tolist()
    assert np.roll(rows, -rows.index(0)).tolist() == [0, 3, 1, 5]


@pytest.mark.parametrize(
    ("X", "rows"),
    [
        ([], []),
        ([[1, 1]] * 3, [0]),
        ([[0, 1], [0, 5], [0, 2]], [0, 1]),
        ([[0.1, 0.3], [0, 0], [0.3, 0.9]], [1, 2]),
    ],
)
def test_flat_hulls(X, rows):
    assert geometry.hull_rows(np.reshape(X, (-1, 2))).tolist() == rows


def test_bridge_between_the_hulls():
    hulls = geometry.ClassHulls(FOUR.data.X, FOUR.training.y)
    assert_allclose(hulls.shortest_segment, [[1, 1], [2, 0]], atol=1e-12)
    assert hulls.distance == pytest.approx(2**0.5)


def test_hulls_without_a_bridge():
    assert_allclose(geometry.ClassHulls(*XOR).common_point, [0, 0], atol=1e-12)
    alone = geometry.ClassHulls(FOUR.data.X, np.ones(4))
    assert (len(alone.positive), len(alone.negative), alone.shortest_segment) == (3, 0, None)


def test_distances_to_a_line():
    line, X = Hyperplane(np.array([3.0, 4]), -25), np.array([[0.0, 0], [9, 12]])
    found = geometry.perpendiculars(line, X)
    assert_allclose(found.feet, [[3, 4], [3, 4]])
    assert_allclose(found.distances, [-5, 10])
    assert geometry.farthest_row(line, X).tolist() == [1]


def test_noise_circles_keep_those_nearest_to_touching():
    circles = geometry.ClearanceCircles(np.array([9.0, 2, -7, 1.5, 3]), radius=2, most=3)
    assert dict(zip(circles.rows, circles.gaps, strict=True)) == {1: 0, 3: -0.5, 4: 1}
    assert circles.crossings == 2


def test_support_vectors_push_into_the_band():
    forces = geometry.support_forces(solve(FOUR.problem()).optimum)
    assert_allclose(forces.vectors * 2**0.5, [[0.5, -0.5], [0.5, -0.5], [-1, 1]])
    assert forces.totals == pytest.approx((1, 1))


def test_forces_that_do_not_balance_are_reported():
    optimum = solve(FOUR.problem()).optimum
    forces = geometry.support_forces(replace(optimum, alpha=np.array([0.5, 0.6, 1, 0])))
    assert np.hypot(*forces.net_force) == pytest.approx(0.1)
    assert abs(forces.net_torque) == pytest.approx(0.1 * 8**0.5)


def test_slack_reaches_the_margin_and_forces_balance():
    X, y = sample_with_signs(Recipe("overlapping"), 40)
    optimum = solve(Problem(X, y, 0.5)).optimum
    rows, forces = np.flatnonzero(optimum.xi), geometry.support_forces(optimum)
    slack = geometry.perpendiculars(optimum.boundary, X[rows], optimum.problem.y[rows])
    assert len(rows) > 3
    assert_allclose(optimum.boundary(slack.feet), y[rows])
    assert_allclose(np.hypot(*(slack.feet - slack.points).T), optimum.xi[rows] / optimum.norm)
    assert_allclose(optimum.boundary(forces.places), y[forces.rows])
    assert_allclose(np.hypot(*forces.vectors.T), optimum.alpha[forces.rows])
    assert_allclose([*forces.net_force, forces.net_torque], 0, atol=1e-10)


def test_nothing_to_draw_when_w_is_zero():
    optimum = solve(Problem(*XOR, 1)).optimum
    assert geometry.support_forces(optimum) is None
    assert geometry.perpendiculars(optimum.boundary, XOR[0], optimum.problem.y) is None
