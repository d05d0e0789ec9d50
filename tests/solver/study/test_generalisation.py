import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.svm import SVC

from marginlab.solver.basics.errors import InputError
from marginlab.solver.kernels import Kernel
from marginlab.solver.pipeline import solve
from marginlab.solver.scene.data import Recipe, Use
from marginlab.solver.scene.examples import example
from marginlab.solver.study.generalisation import on_fresh_points, on_held_out

MOONS = example(Recipe("moons"))


def test_a_large_gamma_overfits():
    smooth, spiky = (
        on_fresh_points(scene.data, scene.model, 0, solve(scene.problem()))
        for scene in (MOONS.but(C=10, kernel=Kernel("rbf", gamma=gamma)) for gamma in (1, 300))
    )
    assert (spiky.training.errors, spiky.test.count) == (0, 1000)
    assert spiky.test.errors > smooth.test.errors + 100


def test_held_out_points_are_stratified_and_unseen_and_keep_the_variant():
    model = MOONS.but(class_weights=(9.0, 1.0)).model
    held = on_held_out(MOONS.data, model, 25)
    data = held.trained.data
    trained, kept = data.rows_for(Use.TRAINING), data.rows_for(Use.TEST)
    assert sorted(data.labels[kept]) == [0] * 5 + [1] * 5
    peer = SVC(kernel="linear", class_weight={1: 9}, tol=1e-9)
    given = peer.fit(data.X[trained], data.labels[trained]).predict(data.X[kept])
    assert_array_equal(held.given[kept], given)
    assert_array_equal(held.rows_in(Use.TEST, 0, 1), kept[(data.labels[kept] == 0) & (given == 1)])
    assert held.test.errors == np.count_nonzero(given != data.labels[kept]) > 0


def test_nothing_to_test():
    xor = example(Recipe("xor")).but(hard=True)
    with pytest.raises(InputError, match="no optimum: not separable"):
        on_held_out(xor.data, xor.model)
    with pytest.raises(InputError, match="two of each"):
        on_held_out(MOONS.data.subset(np.arange(3)), MOONS.model)
