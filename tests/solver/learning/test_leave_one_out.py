from dataclasses import replace

import numpy as np
import pytest

from marginlab.solver import Kernel
from marginlab.solver.learning.leave_one_out import leave_one_out
from marginlab.solver.learning.trained_model import train
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model


def by_brute_force(data, model):
    rows = data.rows_for(Use.TRAINING)
    return [n for n in rows if train(data.with_use(np.array([n]), Use.TEST), model).is_wrong[n]]


@pytest.mark.parametrize(
    ("classes", "model"),
    [
        (2, Model()),
        (2, Model(C=10, kernel=Kernel("rbf"))),
        (2, Model(loss="squared")),
        (2, Model(bias=False, class_weights=(1, 3))),
        (2, Model(C=0.1, balanced=True)),
        (3, Model()),
        (3, Model(multiclass="ovr", kernel=Kernel("rbf"))),
    ],
)
def test_it_is_what_solving_for_every_point_gives(clouds, classes, model):
    data = clouds(3, 30, classes=classes, tested=5)
    left = leave_one_out(data, model)
    assert left.error_rows.tolist() == by_brute_force(data, model)
    assert 0 < left.errors <= left.support_count <= left.count == 30


def test_ties_and_a_loose_b_are_handled(seeds):
    loose = 0
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        n = rng.integers(2, 8)
        data = Data.of(rng.integers(0, 5, (n, 2)), np.r_[1, -1, rng.choice([-1, 1], n - 2)])
        model = Model(C=rng.choice([0.01, 0.1, 0.5]))
        left = leave_one_out(data, model)
        assert left.error_rows.tolist() == by_brute_force(data, model), seed
        loose += np.ptp(left.trained.answers[0].b_range) > 0
    assert loose


def test_only_support_vectors_are_solved_for(clouds):
    data = clouds(5, 200)
    left = leave_one_out(data, Model())
    assert (
        left.fit_count == left.support_count - left.trained.class_score(Use.TRAINING).errors < 100
    )


def test_standardising_is_fitted_without_the_point(clouds):
    data, model = clouds(4, 25, d=3).standardized(), Model(kernel=Kernel("rbf"))
    left = leave_one_out(data, model)
    assert (left.error_rows.tolist(), left.fit_count) == (by_brute_force(data, model), 25)


def test_the_quiz_on_a_line():
    data = Data.of([[1], [2], [3.5], [4], [5]], [-1, -1, -1, 1, 1])
    left = leave_one_out(data, Model(hard=True))
    assert (left.errors, left.support_count, left.count) == (2, 2, 5)


def test_the_only_point_of_a_class_is_an_error():
    data = Data(
        [[0, 0], [0, 1], [4, 0], [4, 1], [2, 9]], [1, 1, 2, 2, 0], [0] * 5, classes=(*"abc",)
    )
    for scheme in ("ovo", "ovr"):
        assert leave_one_out(data, Model(hard=True, multiclass=scheme)).error_rows.tolist() == [4]


def test_without_an_optimum_there_is_no_error(clouds):
    left = leave_one_out(clouds(3), replace(Model(), hard=True))
    assert left.failure.status == "not_separable"
