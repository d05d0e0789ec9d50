import numpy as np
import pytest
from scipy.stats import norm

from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.examples import four_points
from marginlab.solver.study.own_line import line_from
from marginlab.solver.study.robustness import compare, jitter, jittered

X, Y = np.array([[-2.0, 0], [2, 0]]), np.array([-1.0, 1])
LINES = {"fat": line_from((1, 0, 0)), "thin": line_from((1, 0, -1.5))}


def test_error_rates_are_the_gaussian_tails():
    result = jitter(X, Y, LINES, noise=0.5)
    assert result.sigma == pytest.approx([1, 0])
    expected = {"fat": norm.sf(2), "thin": (norm.sf(0.5) + norm.sf(3.5)) / 2}
    assert result.error_rates == pytest.approx(expected, abs=0.004)
    assert result.error_rates == jitter(X, Y, LINES, noise=0.5).error_rates


def test_a_small_sample_of_many_points_takes_from_all_of_them():
    points, labels = jittered(np.repeat(X, 5000, axis=0), np.repeat(Y, 5000), 1, 800)
    assert labels.sum() == 0
    assert points[labels > 0].mean(axis=0) == pytest.approx([2, 0], abs=0.15)


def test_the_fattest_line_beats_the_perceptron_on_the_four_points():
    scene = four_points()
    rates = compare(scene.data.X, scene.training.y, 0.5, line_from((1, -1, -1)), None).error_rates
    assert rates.keys() == {"svm", "perceptron"}
    assert 0 < rates["svm"] < rates["perceptron"]


def test_the_units_of_one_feature_change_no_rate():
    scene, units = four_points(), np.array([1, 1e4])
    plain = jitter(scene.data.X, scene.training.y, {"svm": line_from((1, -1, -1))}, 0.5)
    scaled = jitter(scene.data.X * units, scene.training.y, {"svm": line_from((1, -1e-4, -1))}, 0.5)
    assert scaled.sigma == pytest.approx(plain.sigma * units)
    assert scaled.error_rates == plain.error_rates


def test_no_points():
    with pytest.raises(InputError, match="no points"):
        jitter(X[:0], Y[:0], LINES, 1)
