"""The plane in which a regression is drawn, with the target on the vertical axis."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.boundary import Boundary
from marginlab.solver.solution import Optimum

from .data import Data, Use
from .projection import Projection
from .scene import MAX_SAVED_BOUNDARIES


@dataclass(frozen=True, eq=False)
class RegressionProjection(Projection):
    """A plot of the targets against the only feature or, with several, against f(x).

    A new point has no target, so it sits on the graph of f.
    """

    answer: Optimum | None

    is_identity = False

    @property
    def has_one_feature(self) -> bool:
        return len(self.data.features) == 1

    @cached_property
    def places(self) -> Floats:
        X, targets = self.data.X, self.data.label_values
        across = X[:, 0] if self.has_one_feature else self._predicted(X)
        places, new = np.column_stack([across, targets]), np.isnan(targets)
        if new.any():
            places[new, 1] = self._predicted(X[new])
        return places

    def _predicted(self, X: Floats) -> Floats:
        """f(x), or the mean target where there is no f."""
        known = self.data.label_values[self.data.uses != Use.NEW_POINT]
        mean = known.mean() if len(known) else 0.0
        if self.answer is None:
            return np.full(len(X), mean)
        trained = np.array_equal(X, self.answer.problem.X)
        f = self.answer.f if trained else self.answer.boundary(X)
        return np.where(np.isfinite(f), f, mean)

    def graph(self, f: Boundary, across: Floats) -> Floats | None:
        """The height of f's graph at these positions. None if f cannot be drawn in this plane."""
        if self.has_one_feature:
            return f(across[:, None])
        return across if self.is_exact_for(f) else None

    def move_points(self, X: Floats, places: Floats) -> Floats:
        """The points with their targets as a last column. Of several features, none moves."""
        return places if self.has_one_feature else np.column_stack([X, places[:, 1]])

    def unproject(self, places: Floats) -> Floats:
        if not self.has_one_feature:
            raise InputError(
                "A click cannot give a point several features. Choose Type a Point to add one."
            )
        return places[:, :1]

    def function_in_plot(self, f: Boundary) -> None:
        return None

    def is_exact_for(self, f: Boundary) -> bool:
        return self.has_one_feature or bool(self.answer and f is self.answer.boundary)

    def caveat(self, f: Boundary | None) -> str:
        d = len(self.data.features)
        return "" if d == 1 else f"{d:,} features. A perfect prediction lies on the diagonal."


@lru_cache(maxsize=MAX_SAVED_BOUNDARIES + 2)
def regression_projection(data: Data, answer: Optimum | None) -> RegressionProjection:
    """The plane for these data and this answer, which may be from before the last edit."""
    d, name = len(data.features), data.target_name
    names = (data.axis_names[0], name) if d == 1 else (f"predicted {name}, f(x)", f"actual {name}")
    return RegressionProjection(data, names, answer if answer and answer.problem.d == d else None)
