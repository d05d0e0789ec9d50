"""Test sets and folds. Every split is seeded, and stratified: it keeps each class's share."""

import math

import numpy as np

from marginlab.solver.basics.arrays import ClassCodes, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.scene.data import Data, Use


def stratified_folds(labels: ClassCodes, k: int, seed: int = 0, repeat: int = 0) -> Rows:
    """Each point's fold, from 0. Each class is shuffled and spread evenly over the k folds."""
    if not 2 <= k <= len(labels):
        raise InputError(
            f"{counted(k, 'fold')} cannot be made of {counted(len(labels), 'training point')}. "
            "There must be at least 2 folds, and a point for each."
        )
    folds = np.empty(len(labels), np.intp)
    folds[_shuffled_by_class(labels, seed, repeat)] = np.arange(len(labels)) % k
    return folds


def stratified_sample(labels: ClassCodes, size: float, seed: int = 0) -> Rows:
    """The points to hold out: this fraction of them, rounded up as in scikit-learn, or above 1
    this many. Each class keeps at least one point to train on."""
    n, sizes = len(labels), np.unique(labels, return_counts=True)[1]
    if not (0 < size < 1 or (1 < size < n and size == round(size))):
        raise InputError(
            "The size of a test set must be a fraction between 0 and 1, or a whole number of "
            f"points from 2 to {n - 1:,}. It cannot be {size:g}."
        )
    wanted = min(max(math.ceil(round(size * n, 9)), 1) if size < 1 else size, n - len(sizes))
    if wanted < 1:
        raise InputError("There are too few points to hold any out. A class needs at least two.")
    fair = sizes * wanted / n
    taken = np.minimum(np.floor(fair), sizes - 1).astype(np.intp)
    while taken.sum() < wanted:  # to the class that is furthest below its share
        taken[np.where(taken < sizes - 1, fair - taken, -np.inf).argmax()] += 1
    classes = np.split(_shuffled_by_class(labels, seed), sizes.cumsum()[:-1])
    return np.sort(np.concatenate([rows[:k] for rows, k in zip(classes, taken, strict=True)]))


def with_random_test_set(data: Data, test_size: float, seed: int = 0) -> Data:
    """The data with a new test set, drawn from its training and test rows together.
    `test_size` is a fraction of those rows or, above 1, a number of them."""
    rows = np.flatnonzero(data.uses != Use.NEW_POINT)
    tests = rows[stratified_sample(data.labels[rows], test_size, seed)]
    return data.with_use(rows, Use.TRAINING).with_use(tests, Use.TEST)


def with_held_out_rows(data: Data, rows: Rows) -> Data:
    """The data without its old test set, and with these training `rows` as the new one."""
    training = data.rows_for(Use.TRAINING)
    return data.subset(training).with_use(training.searchsorted(rows), Use.TEST)


def _shuffled_by_class(labels: ClassCodes, seed: int, repeat: int = 0) -> Rows:
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    order = np.random.default_rng([seed, repeat]).permutation(len(labels))
    return order[labels[order].argsort(kind="stable")]
