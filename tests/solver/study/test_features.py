import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.kernels import Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.feature_space import (
    PRESET_MAPS,
    MappedPoints,
    preimage,
    pretty_formula,
)
from marginlab.solver.study.gram import MAX_GRAM_POINTS, GramMatrix, PairGeometry
from tests.families import sample_with_signs

X, Y = sample_with_signs(Recipe("moons"), 30)
CURVED = [Kernel("poly", degree=3), Kernel("rbf"), Kernel("rbf", gamma=0.01)]
KERNELS = [Kernel(), *PRESET_MAPS.values(), *CURVED]


def pictured(kernel, points=X, previous=None):
    solution = solve(Problem(points, Y, 5, kernel))
    return MappedPoints(solution, previous), solution.optimum


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_boundary_is_exactly_straight(kernel):
    shown, optimum = pictured(kernel)
    shown = pickle.loads(pickle.dumps(shown))
    assert_allclose(shown.line(shown.Z), optimum.boundary(X), atol=1e-10)
    assert_allclose(shown.line(shown.project(X + 0.3)), optimum.boundary(X + 0.3), atol=1e-10)


def test_second_axis_is_the_principal_direction_across_w():
    shown, optimum = pictured(CURVED[0])
    Z = CURVED[0].family.feature_map(X)
    unit = (optimum.alpha * Y) @ Z / optimum.norm
    across = Z - np.outer(Z @ unit, unit)
    left, sizes, _ = np.linalg.svd(across - across.mean(axis=0))
    assert_allclose(np.abs(shown.Z[:, 1]), np.abs(left[:, 0]) * sizes[0], atol=1e-8)


def test_the_picture_does_not_flip_as_the_points_turn():
    shown = pictured(Kernel("rbf"))[0]
    first = shown.Z
    for angle in np.linspace(0, np.pi, 20):
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        shown = pictured(Kernel("rbf"), X @ turn, shown)[0]
        assert_allclose(shown.Z, first, atol=1e-7)


@pytest.mark.parametrize("rows", [[], [0], [0, 0], [0, 1], [0, 1, 2]])
def test_without_an_optimum_a_few_points_keep_their_true_distances(rows):
    problem = Problem(X[rows], Y[rows], kernel=Kernel("rbf"))
    Z, K = (
        MappedPoints(replace(solve(problem), optimum=None)).Z,
        problem.kernel.family.gram(X[rows], X[rows]),
    )
    assert_allclose(((Z[:, None] - Z) ** 2).sum(axis=2), 2 - 2 * K, atol=1e-12)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_drag_in_the_picture_moves_the_point_there(kernel):
    shown = pictured(kernel)[0]
    target = shown.project(X[:1] + 0.05)[0]
    assert_allclose(shown.project(preimage(shown, X[0], target)[None])[0], target, atol=1e-8)


def test_drags_at_the_edges_of_a_transform():
    squares = pictured(Kernel("transform"))[0]
    assert_allclose(preimage(squares, np.zeros(2), np.array([1.0, 4])), [1, 2])
    assert_allclose(preimage(squares, np.array([-1.0, 1]), np.array([4.0, 1])), [-2, 1])
    roots = pictured(Kernel("transform", phi="sqrt(x1); x2"), np.abs(X))[0]
    assert 0 <= preimage(roots, np.ones(2), np.array([-1.0, 1]))[0] < 0.01


def gram(problem, wanted=()):
    return GramMatrix(problem.kernel, problem.X, problem.y, np.array(wanted, int))


def test_gram_is_ordered_by_class_and_thinned():
    small = gram(Problem(X, Y))
    assert Y[small.points].tolist() == [1] * small.positive_count + [-1] * 15
    assert_allclose(small.K, X[small.points] @ X[small.points].T)
    large = gram(Problem(*sample_with_signs(Recipe("moons"), 1000), 1, Kernel("rbf")))
    assert (large.is_subsampled, len(large.K), large.positive_count) == (True, MAX_GRAM_POINTS, 200)


def test_a_thinned_gram_has_the_wanted_rows():
    problem = Problem(*sample_with_signs(Recipe("moons"), 5000), 1, Kernel("rbf"))
    wanted = np.arange(100, 130)
    found = gram(problem, wanted)
    assert set(wanted) < set(found.points)
    assert len(set(found.points)) == MAX_GRAM_POINTS
    assert (problem.y[found.points[: found.positive_count]] == 1).all()


def test_a_pulled_back_point_has_no_digits_that_cannot_be_seen():
    squares = pictured(Kernel("transform"))[0]
    assert preimage(squares, np.ones(2), np.array([2.0, 3]), 0.005).tolist() == [1.414, 1.732]


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(InputError, match="too large to draw, at point 1"):
        pictured(Kernel("transform"), X * 1e8)
    with pytest.raises(InputError, match=r"undefined.* at point 2"):
        gram(Problem([[1, 0], [-1, 0]], [1, -1], 1, Kernel("transform", phi="sqrt(x1); x2^2")))


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("x1*x2 - x1^2", "x₁x₂ − x₁²"),
        ("x2 - sin(3*x1)", "x₂ − sin(3x₁)"),
        ("x_1**3 * exp(x2^2.5)", "x₁³ · exp(x₂^2.5)"),
        ("1/2*x1", "1/2·x₁"),
        ("x1^21 + 2*3 + x2^2^3", "x₁^21 + 2·3 + x₂^2³"),
    ],
)
def test_an_axis_title_is_the_same_formula_typeset(typed, written):
    assert pretty_formula(typed) == written
    X = np.array([[0.7, 1.3]])
    assert parse_formula(written)(X) == parse_formula(typed)(X)


def test_points_at_right_angles_have_a_kernel_value_of_zero():
    K = gram(Problem([[-0.1, 0.1], [0.2, 0.2], [0.3, 0.1], [-0.1, 0.3]], [1, 1, 1, 1])).K
    assert K[0, 1] == K[2, 3] == 0 and np.count_nonzero(K) == 12


def test_a_distance_in_feature_space_survives_a_distant_origin():
    x, z = np.array([[1e9, 1e9], [1e9 + 3, 1e9 + 4]])
    assert PairGeometry(Kernel(), x, z).distance == 5
    near = PairGeometry(Kernel("rbf", gamma=1e-20), x, z)
    assert near.squared_distance == pytest.approx(50e-20, rel=1e-9, abs=0)
