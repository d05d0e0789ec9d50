"""The plane that the plot shows, within the space of the features."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats

from .data import Data


@dataclass(frozen=True, eq=False)
class Projection:
    """Onto one or two of the features. With one, every point lies at height 0."""

    data: Data
    axes: tuple[int, ...]

    @classmethod
    def chosen(cls, data: Data, axes: tuple[int, int] | None) -> "Projection":
        return cls(data, axes or (0, 1)[: len(data.features)])

    @property
    def names(self) -> tuple[str, str]:
        across, up, *_ = *(self.data.features[i] for i in self.axes), ""
        return across, up

    @property
    def whole(self) -> bool:
        """Whether the plane is all that there is, in the features' own order."""
        return self.axes == (0, 1) and len(self.data.features) == 2

    def __call__(self, X: Floats) -> Floats:
        if self.whole:
            return X
        places = np.zeros((len(X), 2), order="F")
        places[:, : len(self.axes)] = X[:, self.axes]
        return places

    def moved(self, X: Floats, places: Floats) -> Floats:
        """These points, slid along the plane until they are seen at `places`."""
        X = X.copy()
        X[:, self.axes] = np.reshape(places, (-1, 2))[:, : len(self.axes)]
        return X

    def lifted(self, places: Floats) -> Floats:
        """New points that are seen at `places`. Their other features are the data's means."""
        places, X = np.reshape(places, (-1, 2)), self.data.X
        middle = X.mean(axis=0) if len(X) and not self.whole else np.zeros(X.shape[1])
        return self.moved(np.tile(middle, (len(places), 1)), places)
