import pickle
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import Cancelled, progress_listener
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.path import MAX_PATH_POINTS, SampledPath, c_path
from tests.families import sample_with_signs

FOUR = four_points()


def assert_matches_cold_solves(X, y):
    path = c_path(X, y)
    marks = path.breakpoints
    assert (np.diff(marks) > 0).all()
    edges = np.concatenate([marks[:1] / 100, marks, marks[-1:] * 100]) if len(marks) else [0.1, 10]
    before = None
    for low, high in pairwise(edges):
        curves = path.at(low * (high / low) ** np.array([0.001, 0.47, 0.999]))
        states = []
        for k, C in enumerate(curves.C):
            optimum = solve(Problem(X, y, C)).optimum
            assert_allclose(curves.alpha[k], optimum.alpha, atol=1e-7 * optimum.alpha.max())
            assert curves.slack[k] == pytest.approx(optimum.xi.sum(), abs=1e-7)
            assert curves.margin[k] == pytest.approx(optimum.margin or np.inf, rel=1e-7)
            states.append((optimum.support * 1 + optimum.bounded).tolist())
        assert states[0] == states[1] == states[2] != before
        before = states[0]
    return path


def test_four_points_exactly():
    path = c_path(FOUR.data.X, FOUR.training.y)
    # All α = C until the band narrows to (0, 0) and (3, 0); the last to come free is α₃ = 1.
    assert path.breakpoints[0] == pytest.approx(2 / 9, rel=1e-13)
    assert path.breakpoints[-1] == path.hard_margin_C == pytest.approx(1, rel=1e-13)
    curves = path.at([0.1, 0.5, 7])
    expected = [[0.1] * 4, [5 / 18, 1 / 3, 1 / 2, 1 / 9], [0.5, 0.5, 1, 0]]
    assert_allclose(curves.alpha, expected, atol=1e-14)
    assert_allclose(curves.regulariser + curves.C * curves.slack, [0.335, 7 / 9, 1])
    assert_matches_cold_solves(FOUR.data.X, FOUR.training.y)


@pytest.mark.parametrize("shape", ["separable", "overlapping", "xor"])
@pytest.mark.parametrize("size", [15, 20])
def test_blobs(shape, size):
    path = assert_matches_cold_solves(*sample_with_signs(Recipe(shape), size))
    assert len(path.breakpoints) > 0


@pytest.mark.parametrize("seed", range(24))
def test_integer_grids_with_ties_and_duplicates(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (6 + seed // 2, 2)).astype(float)
    y = np.where(X[:, 0] + rng.normal(0, seed % 3, len(X)) > 1.5, 1.0, -1.0)
    y[:2], X[:2, 0] = (1, -1), (3, 0)
    assert_matches_cold_solves(X, y)


def test_points_on_one_line():
    X = np.outer([0, 1, 2, 3, 3, 5, 6], [0.1, 0.3])
    assert assert_matches_cold_solves(X, np.array([-1, -1, 1, -1, 1, 1, 1])).hard_margin_C is None


def test_soft_equals_hard_before_the_least_norm_alpha_fits_the_box():
    X = np.array([[-1, 0], [0, 0], [1, 0], [3, 0], *[[0, 2]] * 4])
    y = np.repeat([-1, 1], 4)
    path = assert_matches_cold_solves(X, y)
    # The negatives' best is (t, t, s, u) with 2t + s + u = ½ and s + 3u = t, s ≤ t: t = 1/6.
    assert path.hard_margin_C == pytest.approx(1 / 6, rel=1e-12)
    assert solve(Problem(X, y)).alpha.max() > path.hard_margin_C * 1.01


@pytest.mark.parametrize("X", [[[-1, 1], [1, -1], [-1, -1], [1, 1]], [[0.1, 7]] * 4])
def test_no_line_at_any_c(X):
    path = c_path(X, [1, 1, -1, -1])
    curves = path.at(path.C_grid(5))
    assert (len(path.breakpoints), path.hard_margin_C) == (0, None)
    assert np.isinf(curves.margin).all()
    assert_array_equal(curves.alpha, np.outer(curves.C, np.ones(4)))


@pytest.mark.parametrize(("unit", "origin"), [(1e-6, 0), (1e6, 0), (0.1, 1e4)])
def test_units_only_rescale_c(unit, origin):
    moved = c_path(FOUR.data.X * unit + origin, FOUR.training.y)
    assert_allclose(
        moved.breakpoints * unit**2, c_path(FOUR.data.X, FOUR.training.y).breakpoints, rtol=1e-9
    )


def test_grid_holds_the_corners_and_a_decade_beyond():
    path = pickle.loads(pickle.dumps(c_path(FOUR.data.X, FOUR.training.y)))
    grid = path.C_grid()
    assert set(path.breakpoints) < set(grid)
    assert_allclose(grid[[0, -1]], [2 / 90, 10])


@pytest.mark.parametrize(("C", "numbers"), [(0.01, [0, 1]), (0.5, [1, 2]), (np.inf, [2, 3])])
def test_the_breakpoints_around_a_c(C, numbers):
    path = c_path(FOUR.data.X, FOUR.training.y)
    assert list(path.breakpoints_near(C, 2)) == numbers
    assert list(path.breakpoints_near(C, 6)) == [0, 1, 2, 3]


def test_the_tangent_keeps_the_optimal_objective():
    x, y = c_path(FOUR.data.X, FOUR.training.y).at(0.1).tangent(1, 4)
    assert x[0] < x[1]
    assert_allclose(x + 0.1 * y, 0.335)


def test_refusals():
    with pytest.raises(InputError, match="both classes"):
        c_path(FOUR.data.X, np.ones(4))
    with pytest.raises(InputError, match="2,000"):
        c_path(*sample_with_signs(Recipe("moons"), MAX_PATH_POINTS + 1))


def test_can_be_cancelled():
    def watcher(progress):
        if progress.text.startswith("C path"):
            raise Cancelled

    with progress_listener(watcher), pytest.raises(Cancelled):
        c_path(FOUR.data.X, FOUR.training.y)


def test_a_survey_keeps_every_alphas_curve():
    X, y = sample_with_signs(Recipe("overlapping"), 20)
    found = SampledPath(X, y)
    for label, (C, share) in found.alpha_lines.items():
        ends = np.flatnonzero(np.isnan(C))
        for row, start, end in zip(
            np.flatnonzero(y == label), [0, *ends[:-1] + 1], ends, strict=True
        ):
            drawn = np.interp(found.samples.C, C[start:end], share[start:end])
            assert_allclose(drawn * found.samples.C, found.samples.alpha[:, row], atol=1e-12)
