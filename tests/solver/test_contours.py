import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from marginlab.solver import Kernel, Problem, solve
from marginlab.solver.boundary import Hyperplane, KernelSum
from marginlab.solver.scene.contours import Contours
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.recipes import Recipe
from tests.families import sample_with_signs

CELLS = 200
XOR = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]), [-1, -1, 1, 1]
MOONS = sample_with_signs(Recipe("moons"), 40)


def boundary(X, y, kernel, C=None):
    return solve(Problem(X, y, C, kernel)).optimum.boundary


def traced(f, centre=(0.0, 0.0), half=2.0):
    """The contours in a square, and the size of a cell."""
    x, y = centre
    view = ViewRange(x - half, x + half, y - half, y + half)
    return Contours(f, view, CELLS, CELLS), 2 * half / CELLS


def segments(curves):
    return curves.points[:-1][curves.joined[:-1]], curves.points[1:][curves.joined[:-1]]


def length(curves):
    starts, ends = segments(curves)
    return np.hypot(*(ends - starts).T).sum()


def distance(curves, points):
    starts, ends = segments(curves)
    along, out = ends - starts, np.asarray(points)[:, None] - starts
    shares = ((out * along).sum(axis=2) / ((along**2).sum(axis=1) + 1e-300)).clip(0, 1)
    return np.linalg.norm(out - shares[..., None] * along, axis=2).min(axis=1)


def inside(region, points):
    """By the even–odd rule."""
    (x0, y0), (x1, y1) = (side.T for side in segments(region))
    x, y = np.asarray(points).T[..., None]
    left = ((x1 - x0) * (y - y0) > (x - x0) * (y1 - y0)) == (y1 > y0)
    return (((y0 > y) != (y1 > y)) & left).sum(axis=1) % 2 == 1


def transform(z1, z2, w, b):
    return Hyperplane(np.array(w, dtype=float), b, Kernel("transform", phi=(z1, z2)))


def test_circles_are_round_and_whole():
    found, cell = traced(transform("x1^2", "x2^2", (1, 1), -2))
    for level, curves in found.lines.items():
        radius, angles = np.sqrt(2 + level), np.linspace(0, 2 * np.pi, 500)
        circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
        assert distance(curves, circle).max() < cell / 10
        assert length(curves) == pytest.approx(2 * np.pi * radius, rel=2e-3)


@pytest.mark.parametrize(
    "kernel", [Kernel("poly", degree=3), Kernel("rbf"), Kernel("rbf", gamma=30)]
)
def test_the_regions_agree_with_f(kernel):
    f = boundary(*MOONS, kernel, 10)
    found, _ = traced(f)
    points = np.random.default_rng(0).uniform(-2, 2, (2000, 2))
    values = f(points)
    clear = np.abs(values[:, None] - [-1, 0, 1]).min(axis=1) > 0.02
    assert (inside(found.positive_region, points) == (values > 0))[clear].all()
    assert (inside(found.between_margins, points) == (np.abs(values) < 1))[clear].all()


@pytest.mark.parametrize("kernel", [Kernel("poly", degree=3), Kernel("rbf")])
@pytest.mark.parametrize("half", [1, 1e-3, 1e-9])
def test_the_margin_runs_through_its_support_vectors_however_far_in(kernel, half):
    optimum = solve(Problem(*MOONS, 10, kernel)).optimum
    for x, y in zip(*(side[optimum.on_margin] for side in MOONS), strict=True):
        found, cell = traced(optimum.boundary, x + half / 7, half)
        assert distance(found.lines[y], [x])[0] < cell / 5


def test_data_far_from_the_origin_gets_the_same_curves():
    far = np.array([1e9, -3e8])
    near, cell = traced(boundary(*MOONS, Kernel("rbf"), 10))
    moved, _ = traced(boundary(MOONS[0] + far, MOONS[1], Kernel("rbf"), 10), far)
    for level in (-1, 0, 1):
        assert distance(near.lines[level], moved.lines[level].points - far).max() < cell / 5


@pytest.mark.parametrize(("gamma", "half"), [(30, 2), (30, 2000), (1e4, 2), (1e8, 2), (1e8, 1e6)])
def test_islands_smaller_than_a_cell_are_found(gamma, half):
    X, y = MOONS[0][:39], MOONS[1][:39]
    found, _ = traced(boundary(X, y, Kernel("rbf", gamma=gamma)), half=half)
    assert (inside(found.positive_region, X) == (y > 0)).all()
    assert KDTree(X).query(found.lines[0].points)[0].max() < 4 * gamma**-0.5


@pytest.mark.parametrize("kernel", [Kernel("poly"), Kernel("rbf")])
def test_xor_gives_two_lines_that_cross(kernel):
    found, cell = traced(boundary(*XOR, kernel), (0.31, -0.17))
    arm = np.outer(np.linspace(-1.5, 1.5, 301), [1, 0])
    assert distance(found.lines[0], np.vstack([arm, arm[:, ::-1]])).max() < cell / 10
    assert length(found.lines[0]) == pytest.approx(8, abs=cell)


def test_no_boundary_is_drawn_through_rounding_error():
    found, cell = traced(boundary(*XOR, Kernel("rbf")), half=40)
    assert found.has_unsigned
    assert np.abs(found.lines[0].points).min(axis=1).max() < cell / 5
    assert inside(found.signed_region, [[3.1, 3.1], [30, 30]]).tolist() == [True, False]
    assert inside(found.between_margins, [[30, 30]])[0]


@pytest.mark.parametrize("angle", [0, 0.3, np.pi / 4, 2, np.pi / 2])
def test_a_margin_that_f_only_touches_is_drawn_once(angle):
    along = np.array([np.cos(angle), np.sin(angle)])
    found, cell = traced(boundary(np.outer([-1, 0, 1], along), [1, -1, 1], Kernel("poly")))
    margin = found.lines[-1]
    assert np.abs(margin.points @ along).max() < cell / 10
    assert length(margin) == pytest.approx(4 / np.abs(along).max(), rel=0.03)


def test_a_near_miss_is_no_margin():
    assert length(traced(transform("x1", "x1^2", (0.01, 2), -0.999))[0].lines[-1]) == 0


def test_a_strip_thinner_than_a_cell_keeps_its_boundary():
    found, cell = traced(transform("(x1 - 5)^2", "x2", (2, 0), -1), half=3000)
    assert distance(found.lines[0], [[5, -2500], [5, 0], [5, 2500]]).max() < cell / 10


@pytest.mark.parametrize("z1", ["sqrt(x1)", "log(x1)", "log(x1 - 0.3)"])
def test_nothing_is_drawn_where_phi_is_undefined(z1):
    f = transform(z1, "x2", (1, -1), 0)
    found, _ = traced(f)
    assert found.has_undefined
    assert inside(found.signed_region, [[-1, 0.1], [1, 0.1]]).tolist() == [False, True]
    assert length(found.lines[0]) > 2
    assert_allclose(f(found.lines[0].points), 0, atol=0.01)


@pytest.mark.parametrize("z1", ["1/x1", "1/(x1 - 0.313)", "tan(x1)"])
def test_a_pole_is_not_a_boundary(z1):
    f = transform(z1, "x2", (1, -1), 0)
    for level, curves in traced(f)[0].lines.items():
        assert length(curves) > 2
        assert_allclose(f(curves.points), level, atol=0.01)


def test_a_sum_of_very_many_kernel_values_is_traced_on_fewer_cells():
    X, y = sample_with_signs(Recipe("moons"), 10_000)
    f = KernelSum(X, y / len(y), 0.0, Kernel("sigmoid", gamma=0.5, coef0=0), np.inf, 1.0)
    contours, _ = traced(f)
    assert contours.values.size < CELLS**2 / 10
    assert length(contours.lines[0]) > 4
    assert_allclose(f(contours.lines[0].points), 0, atol=1e-3)
