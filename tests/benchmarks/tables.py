"""Tables like those that labs use, standardised. Each gives X, classes ±1, real targets and C."""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, make_classification, make_friedman1

LETTERS = Path(__file__).parents[3] / "shared" / "datasets" / "letterdata.csv"


def standardised(X):
    return (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)


def labelled(X, score, C, flipped=0.0, noise=0.3):
    rng, score = np.random.default_rng(0), standardised(score)
    y = np.where((score > np.median(score)) ^ (rng.random(len(X)) < flipped), 1.0, -1.0)
    return standardised(X), y, score + noise * rng.normal(size=len(X)), C


def clusters(n, d, informative, flipped, C):
    X, y = make_classification(
        n, d, n_informative=informative, n_redundant=0, flip_y=flipped, random_state=0
    )
    return standardised(X), 2.0 * y - 1, labelled(X, np.sin(X[:, 0]) + X[:, 1] / 2 + y, C)[2], C


def smooth(n, d, C):
    return labelled(*make_friedman1(n, d, noise=1, random_state=0), C)


def census(n=8_000):
    """Four numbers and eight words, one-hot encoded to 64 features, with noisy labels."""
    rng = np.random.default_rng(0)
    words = [np.eye(k)[rng.geometric(2 / k, n) % k] for k in (3, 4, 5, 6, 7, 9, 12, 14)]
    X = np.column_stack([rng.normal(size=(n, 4)).round(1), *words])
    return labelled(X, X @ rng.normal(size=64) + X[:, 0] * X[:, 1], 1.0, flipped=0.1)


def survey(n=6_000):
    """Ten answers from 1 to 5, where a third of the rows are duplicates."""
    rng = np.random.default_rng(0)
    X = rng.binomial(4, 0.5, (2 * n // 3, 10)) + 1.0
    X = np.vstack([X, X[rng.integers(len(X), size=n // 3)]])
    return labelled(X, np.sin(X[:, 0]) * X[:, 1] + X[:, 2] - X[:, 3], 10.0, flipped=0.03)


def digits():
    X, digit = load_digits(return_X_y=True)
    return X / 16, np.where(digit % 2, 1.0, -1.0), standardised(digit), 10.0


def letter_table():
    cells = np.loadtxt(LETTERS, str, delimiter=",", skiprows=1)
    return cells[:, 1:].astype(float), np.unique(cells[:, 0], return_inverse=True)[1]


def letters(n):
    X, letter = (each[:n] for each in letter_table())
    X = standardised(X)
    return X[:, :], np.where(letter < 13, 1.0, -1.0), X[:, 7] * X[:, 8] / 2 + letter / 13, 10.0


TABLES = {
    "digits, 1,797 × 64": digits,
    "smooth, 2,000 × 8": lambda: smooth(2_000, 8, 10.0),
    "wide, 4,000 × 200": lambda: clusters(4_000, 200, 20, 0.02, 1.0),
    "duplicates, 6,000 × 10": survey,
    "one-hot, 8,000 × 64": census,
    "noisy, 10,000 × 20": lambda: clusters(10_000, 20, 10, 0.1, 1.0),
    "smooth, 20,000 × 8": lambda: smooth(20_000, 8, 1.0),
}
if LETTERS.exists():
    TABLES |= {f"letters, {n:,} × 16": lambda n=n: letters(n) for n in (3_000, 10_000)}
