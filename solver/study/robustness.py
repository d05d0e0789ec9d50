"""A large margin is robust: add noise to the points, and count each boundary's errors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.boundary import Boundary, Hyperplane

from .perceptron import perceptron_lines

_TRIALS = 50_000  # jittered points in all, unless one round alone is more
_BLOCK, _KERNEL_BLOCK = 25_000, 250  # points between checkpoints


@dataclass(frozen=True, eq=False)
class Robustness:
    sigma: Floats
    """The noise's standard deviation along each axis."""
    rounds: int
    """How many times each point was jittered."""
    error_rates: dict[str, float]
    """For each line, the share of jittered points that it gets wrong. All see the same points."""


def sigma_of(X: Floats, noise: float) -> Floats:
    """The noise's standard deviation for each feature: `noise` times the feature's own."""
    if not 0 <= noise < np.inf:
        raise InputError(f"The noise must be 0 or more, not {noise:g}.")
    spread: Floats = X.std(axis=0) if len(X) else np.zeros(X.shape[1])
    return noise * spread


def show_sigma(sigma: Floats) -> str:
    return f"σ = ({', '.join(show(value, digits=3) for value in sigma.tolist())})"


def jittered(X: Floats, y: Floats, sigma: Floats, count: int) -> tuple[Floats, Floats]:
    """`count` noisy copies, spread evenly over the points, and their labels."""
    rows = np.arange(count) * len(y) // count
    return X.T.take(rows, axis=1).T + sigma * _unit_noise(count).T, y[rows]


@lru_cache(maxsize=2)
def _unit_noise(count: int) -> Floats:
    """Standard normal noise of shape (2, count). It is always the same,
    so that the rates change only with the points and the lines."""
    return np.random.default_rng(0).standard_normal((2, count))


def jitter(X: Floats, y: Floats, lines: Mapping[str, Boundary], noise: float) -> Robustness:
    if len(y) == 0:
        raise InputError("There are no points to add noise to.")
    sigma, rounds = sigma_of(X, noise), max(1, _TRIALS // len(y))
    points, labels = jittered(X, y, sigma, rounds * len(y))
    rates = {}
    for name, line in lines.items():
        right, step = 0, _BLOCK if isinstance(line, Hyperplane) else _KERNEL_BLOCK
        for start in range(0, len(labels), step):
            checkpoint("Adding noise to the points")
            block = slice(start, start + step)
            right += int(np.count_nonzero(labels[block] * line(points[block]) > 0))
        rates[name] = 1 - right / len(labels)
    return Robustness(sigma, rounds, rates)


def compare(
    X: Floats, y: Floats, noise: float, svm: Boundary | None, own: Boundary | None
) -> Robustness:
    """Rates for "svm", "own" and "perceptron", where there is such a line.

    The perceptron's is the mean over its orders of visits, so that no lucky order decides.
    """
    orders = {str(n): found.line for n, found in enumerate(perceptron_lines(X, y))}
    given = {name: line for name, line in (("svm", svm), ("own", own)) if line}
    result = jitter(X, y, given | orders, noise)
    rates = {name: result.error_rates[name] for name in given}
    if orders:
        rates["perceptron"] = float(np.mean([result.error_rates[n] for n in orders]))
    return replace(result, error_rates=rates)
