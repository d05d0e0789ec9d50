import numpy as np
import pytest
from pytest import approx

from marginlab.solver import InputError
from marginlab.solver.learning.splits import (
    stratified_folds,
    stratified_sample,
    with_random_test_set,
)
from marginlab.solver.scene.data import Use
from marginlab.solver.tasks import UNLABELLED

LABELS = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [653, 414, 3]))


def test_folds_share_out_every_class_evenly():
    folds = stratified_folds(LABELS, 10, seed=4)
    for members in (LABELS == 0, LABELS == 1, LABELS == 2, LABELS >= 0):
        assert np.ptp(np.bincount(folds[members], minlength=10)) <= 1
    assert np.array_equal(folds, stratified_folds(LABELS, 10, seed=4))
    assert not np.array_equal(folds, stratified_folds(LABELS, 10, seed=5))
    assert not np.array_equal(folds, stratified_folds(LABELS, 10, seed=4, repeat=1))


def test_a_share_is_exact_and_leaves_each_class_a_point():
    assert np.bincount(LABELS[stratified_sample(LABELS, 270 / 1070)]).tolist() == [165, 104, 1]
    assert [len(stratified_sample(LABELS, size)) for size in (0.1, 0.101, 7)] == [107, 109, 7]
    left = np.delete(LABELS, stratified_sample(LABELS, 0.9999))
    assert sorted(left) == [0, 1, 2]


def test_a_split_standardises_by_its_own_training_rows(clouds):
    raw = clouds(2, d=3, tested=20).with_points([1, 2, 3], UNLABELLED, Use.NEW_POINT)
    data = with_random_test_set(raw.standardized(), 0.25, seed=3)
    assert np.bincount(data.uses).tolist() == [60, 20, 1]
    trained = raw.X[data.rows_for(Use.TRAINING)]
    assert approx((raw.X - trained.mean(axis=0)) / trained.std(axis=0)) == data.X
    assert data.scaling(raw.X) == approx(data.X)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: stratified_folds(LABELS, 1), "at least 2 folds"),
        (lambda: stratified_folds(LABELS[:4], 5), "5 folds cannot be made of 4"),
        (lambda: stratified_folds(LABELS, 5, seed=-1), "seed"),
        (lambda: stratified_sample(LABELS, 1), "between 0 and 1"),
        (lambda: stratified_sample(np.array([0, 1]), 0.5), "at least two"),
    ],
)
def test_impossible_splits_are_refused(call, words):
    with pytest.raises(InputError, match=words):
        call()
