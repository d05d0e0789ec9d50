import numpy as np
import pytest

from marginlab.solver.scene.data import Data, Use, default_feature_names


@pytest.fixture
def clouds():
    """Overlapping classes of unequal size, on features of unequal scale."""

    def clouds(seed, n=60, d=2, classes=2, tested=0):
        rng = np.random.default_rng(seed)
        shares = np.arange(2, classes + 2) / np.arange(2, classes + 2).sum()
        labels = np.r_[np.arange(2 * classes) % classes, rng.choice(classes, n + tested, p=shares)]
        labels = labels[: n + tested]
        X = rng.normal(1.3 * rng.normal(size=(classes, d))[labels]) * rng.uniform(0.5, 2, d)
        uses = np.repeat([Use.TRAINING, Use.TEST], [n, tested])
        return Data(X, labels, uses, default_feature_names(d), tuple("abcdefghijkl"[:classes]))

    return clouds
