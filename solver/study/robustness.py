"""Shows that a large margin is robust: adds Gaussian noise to the training points, and compares the
error rates of the SVM, the user's own line and the perceptron on the noisy copies."""

from functools import lru_cache

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Boundary, Hyperplane

from .perceptron import perceptron_lines

_TOTAL_COPIES = 50_000  # jittered points in all, unless one round alone is more
_BLOCK, _KERNEL_BLOCK = 25_000, 250  # points between checkpoints


def noise_sigma(X: Floats, noise: float) -> Floats:
    """The noise's standard deviation for each feature: `noise` times the feature's own."""
    if not 0 <= noise < np.inf:
        raise InputError(f"The noise must be 0 or more, not {noise:g}.")
    spread: Floats = X.std(axis=0) if len(X) else np.zeros(X.shape[1])
    return noise * spread


def show_sigma(sigma: Floats) -> str:
    return f"σ = ({', '.join(show(value, digits=3) for value in sigma.tolist())})"


def noisy_copies(X: Floats, y: Floats, sigma: Floats, count: int) -> tuple[Floats, Floats]:
    """`count` noisy copies, spread evenly over the points, and their labels."""
    rows = np.arange(count) * len(y) // count
    return X.T.take(rows, axis=1).T + sigma * _unit_noise(count).T, y[rows]


@lru_cache(maxsize=2)
def _unit_noise(count: int) -> Floats:
    """Standard normal noise of shape (2, count). It is always the same,
    so that the rates change only with the points and the lines."""
    return np.random.default_rng(0).standard_normal((2, count))


def copies_per_point(count: int) -> int:
    """How many times each of so many points is jittered."""
    return max(1, _TOTAL_COPIES // count)


def error_rates(
    X: Floats, y: Floats, noise: float, svm: Boundary | None, own: Boundary | None
) -> dict[str, float]:
    """The fraction of the noisy points that "svm", "own" and "perceptron" get wrong, where there is
    such a boundary. All see the same points. The perceptron's is the mean over several training
    runs, each of which visits the points in another order."""
    if len(y) == 0:
        raise InputError("There are no points to add noise to.")
    points, labels = noisy_copies(X, y, noise_sigma(X, noise), copies_per_point(len(y)) * len(y))

    def error_rate(f: Boundary) -> float:
        right, step = 0, _BLOCK if isinstance(f, Hyperplane) else _KERNEL_BLOCK
        for start in range(0, len(labels), step):
            report_progress("Adding noise to the points")
            block = slice(start, start + step)
            right += int(np.count_nonzero(labels[block] * f(points[block]) > 0))
        return 1 - right / len(labels)

    rates = {name: error_rate(f) for name, f in (("svm", svm), ("own", own)) if f}
    if perceptrons := perceptron_lines(X, y):
        rates["perceptron"] = float(np.mean([error_rate(each.line) for each in perceptrons]))
    return rates
