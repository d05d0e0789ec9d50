import numpy as np
import pytest
from scipy.stats import norm

from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.examples import four_points
from marginlab.solver.study.own_line import from_coefficients
from marginlab.solver.study.robustness import error_rates, noise_sigma, noisy_copies

X, Y = np.array([[-2.0, 0], [2, 0]]), np.array([-1.0, 1])
LINES = from_coefficients((1, 0, 0)), from_coefficients((1, 0, -1.5))


def test_error_rates_are_the_gaussian_tails():
    rates = error_rates(X, Y, 0.5, *LINES)
    assert noise_sigma(X, 0.5) == pytest.approx([1, 0])
    expected = norm.sf(2), (norm.sf(0.5) + norm.sf(3.5)) / 2
    assert (rates["svm"], rates["own"]) == pytest.approx(expected, abs=0.004)
    assert rates == error_rates(X, Y, 0.5, *LINES)


def test_a_small_sample_of_many_points_takes_from_all_of_them():
    points, labels = noisy_copies(np.repeat(X, 5000, axis=0), np.repeat(Y, 5000), 1, 800)
    assert labels.sum() == 0
    assert points[labels > 0].mean(axis=0) == pytest.approx([2, 0], abs=0.15)


def test_the_fattest_line_beats_the_perceptron_on_the_four_points():
    scene = four_points()
    rates = error_rates(scene.data.X, scene.training.y, 0.5, from_coefficients((1, -1, -1)), None)
    assert rates.keys() == {"svm", "perceptron"}
    assert 0 < rates["svm"] < rates["perceptron"]


def test_the_units_of_one_feature_change_no_rate():
    scene, units = four_points(), np.array([1, 1e4])
    X, y = scene.data.X, scene.training.y
    plain = error_rates(X, y, 0.5, from_coefficients((1, -1, -1)), None)
    scaled = error_rates(X * units, y, 0.5, from_coefficients((1, -1e-4, -1)), None)
    assert noise_sigma(X * units, 0.5) == pytest.approx(noise_sigma(X, 0.5) * units)
    assert scaled["svm"] == plain["svm"]


def test_no_points():
    with pytest.raises(InputError, match="no points"):
        error_rates(X[:0], Y[:0], 1, *LINES)
