import numpy as np
import pytest
from pytest import approx

from marginlab.solver import InputError, Kernel, Problem, solve
from marginlab.solver.scene.camera import CameraPose
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.geometry_3d import point_cloud
from marginlab.solver.study.lifted_surface import LiftedSurface, kernel_with_height
from tests.families import sample_with_signs

X, Y = sample_with_signs(Recipe("rings"), 30)
KERNELS = [kernel_with_height("x1^2 + x2^2"), Kernel("poly", degree=3), Kernel("rbf")]


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
@pytest.mark.parametrize("variant", [{}, {"bias": False}, {"loss": "squared"}], ids=str)
def test_the_plane_gives_f_at_every_lifted_point_and_along_the_cuts(kernel, variant):
    problem = Problem(X, Y, 5, kernel, **variant)
    optimum = solve(problem).optimum
    found = LiftedSurface(problem, optimum, X)
    normal, offset = found.plane[:3], found.plane[3]
    assert found.points @ normal + offset == approx(optimum.margins * Y, abs=1e-9)
    assert found.plane_corners @ normal + offset == approx(0, abs=1e-9)
    for level, cut in found.contours.items():
        assert cut.points @ normal + offset == approx(level, abs=0.02)
    assert len(found.contours[0].points) > 50


def test_a_typed_height_is_the_height():
    found = LiftedSurface(Problem(X, Y, 5, kernel_with_height("x1*x2")), None, X)
    assert np.corrcoef(found.points[:, 2], X[:, 0] * X[:, 1])[0, 1] == approx(1)
    assert (found.z_title, found.plane) == ("z = x₁x₂", None)
    with pytest.raises(InputError, match="undefined"):
        LiftedSurface(Problem(X, Y, 5, kernel_with_height("log(x1)")), None, X)


def test_three_features_are_cut_by_their_own_plane():
    points = np.column_stack([X, 100 * (X**2).sum(axis=1)])
    problem = Problem(points, Y, 1)
    optimum = solve(problem).optimum
    found = point_cloud(problem, optimum, points)
    for level in (-1, 0, 1):
        corners = found.centre + found.unit * found.plane_corners(level)
        assert len(corners) >= 3 and optimum.boundary(corners) == approx(level, abs=1e-9)


def test_from_straight_above_the_eye_sees_the_plot():
    start = CameraPose().blend_from_above(0)
    assert (start.rise, CameraPose().blend_from_above(1)) == (0, CameraPose())
    assert start.project(np.array([[0.3, -0.7, 0]])) == approx(np.array([[0.3, -0.7]]))
