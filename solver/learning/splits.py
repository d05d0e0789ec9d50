"""Keeping rows back from training. Every split is seeded, and keeps each class's share."""

from dataclasses import replace

import numpy as np

from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.scene.data import Codes, Data, Scaling, Use


def stratified_folds(labels: Codes, k: int, seed: int = 0, repeat: int = 0) -> Rows:
    """Each point's fold, from 0. The classes are shuffled, then dealt out like cards."""
    if not 2 <= k <= len(labels):
        raise InputError(
            f"{counted(k, 'fold')} cannot be made of {counted(len(labels), 'training point')}. "
            "There must be at least 2 folds, and a point for each."
        )
    folds = np.empty(len(labels), np.intp)
    folds[_shuffled_by_class(labels, seed, repeat)] = np.arange(len(labels)) % k
    return folds


def stratified_share(labels: Codes, share: float, seed: int = 0) -> Rows:
    """This share of the points, to the nearest whole point. Each class keeps one to train on."""
    if not 0 < share < 1:
        raise InputError(f"The share that is kept back must be between 0 and 1, not {share:g}.")
    sizes = np.unique(labels, return_counts=True)[1]
    wanted = min(max(round(share * len(labels)), 1), len(labels) - len(sizes))
    if wanted < 1:
        raise InputError("Keeping points back needs a class with at least two of them.")
    taken = np.minimum(np.floor(share * sizes), sizes - 1).astype(np.intp)
    while taken.sum() < wanted:  # to the class that is furthest below its share
        taken[np.where(taken < sizes - 1, share * sizes - taken, -np.inf).argmax()] += 1
    classes = np.split(_shuffled_by_class(labels, seed), sizes.cumsum()[:-1])
    return np.sort(np.concatenate([rows[:n] for rows, n in zip(classes, taken, strict=True)]))


def split(data: Data, size: float = 0.7, seed: int = 0) -> Data:
    """This many of the labelled rows for training, or below 1 this share of them, and the rest
    for testing, whatever they were."""
    rows = np.flatnonzero(data.uses != Use.NEW_POINT)
    if not (0 < size < 1 or (1 < size < len(rows) and size == round(size))):
        raise InputError(
            f"A split trains on a share between 0 and 1, or on fewer than all {len(rows):,} "
            f"points; {size:g} is neither."
        )
    share = 1 - (size if size < 1 else size / len(rows))
    uses = data.uses.copy()
    uses[rows] = Use.TRAINING
    uses[rows[stratified_share(data.labels[rows], share, seed)]] = Use.TEST
    return _restandardised(replace(data, uses=uses))


def holding_out(data: Data, rows: Rows) -> Data:
    """The training rows alone, of which these now serve for testing."""
    uses = data.uses.copy()
    uses[rows] = Use.TEST
    return _restandardised(replace(data, uses=uses).subset(data.rows_for(Use.TRAINING)))


def _restandardised(data: Data) -> Data:
    """From the file's own units, so that rows which no longer train leave no trace."""
    if (old := data.scaling) is None:
        return data
    X = data.X * np.array(old.deviation) + np.array(old.mean)
    scaling = Scaling.fitted(X[data.rows_for(Use.TRAINING)])
    return replace(data, X=scaling(X), scaling=scaling)


def _shuffled_by_class(labels: Codes, seed: int, repeat: int = 0) -> Rows:
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    order = np.random.default_rng([seed, repeat]).permutation(len(labels))
    return order[labels[order].argsort(kind="stable")]
