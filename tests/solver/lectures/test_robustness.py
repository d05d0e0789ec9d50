import numpy as np
import pytest
from scipy.stats import norm

from solver.errors import InputError
from solver.lectures.own_line import line_from
from solver.lectures.robustness import jitter

X, Y = np.array([[-2.0, 0], [2, 0]]), np.array([-1.0, 1])
LINES = {"fat": line_from((1, 0, 0)), "thin": line_from((1, 0, -1.5))}


def test_error_rates_are_the_gaussian_tails():
    result = jitter(X, Y, LINES, noise=0.5, margin=2)
    expected = {"fat": norm.sf(2), "thin": (norm.sf(0.5) + norm.sf(3.5)) / 2}
    assert result.error_rates == pytest.approx(expected, abs=0.004)
    assert result.error_rates == jitter(X, Y, LINES, noise=0.5, margin=2).error_rates
    assert result.X[result.y > 0].mean(axis=0) == pytest.approx([2, 0], abs=0.15)


def test_noise_follows_the_units():
    assert jitter(X * 1e6, Y, {}, 0.1).sigma == pytest.approx(1e6 * jitter(X, Y, {}, 0.1).sigma)


def test_no_points():
    with pytest.raises(InputError, match="no points"):
        jitter(X[:0], Y[:0], LINES, 1)
