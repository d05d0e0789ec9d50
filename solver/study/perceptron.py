"""The perceptron learning algorithm (PLA), whose answer depends on its order of visits."""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.boundary import Hyperplane

from .geometry import Hulls, hulls

MAX_UPDATES = 1000
_TRIES = 4  # orders for each line wanted: with few points, many orders end alike
_MAX_VISITS = 10_000_000  # for one line; large problems get fewer updates


@dataclass(frozen=True, eq=False)
class PerceptronLine:
    line: Hyperplane
    margin: float | None
    """min mₙ/‖w‖: negative if a point is misclassified, None when w = 0."""
    updates: int
    errors: int

    @property
    def converged(self) -> bool:
        """If not, the line is the one with the fewest errors on the way (the pocket line).

        That proves nothing about the points: a narrow gap can need any number of updates.
        """
        return self.errors == 0


def perceptron_lines(X: Floats, y: Floats, count: int = 5, seed: int = 0) -> list[PerceptronLine]:
    """Up to `count` different lines, from as many orders of visits; none without both classes."""
    if abs(y.sum()) == len(y):
        return []
    # PLA needs (radius/margin)² updates, so raw units or a distant origin would stall it. With the
    # origin in the middle of the points, though, most orders would find much the same line.
    origin = X.min(axis=0)
    size = float(np.hypot(*np.ptp(X, axis=0))) / 2 or 1.0
    Z = y[:, None] * np.column_stack([np.ones(len(y)), (X - origin) / size])

    lines: dict[tuple[float, ...], PerceptronLine] = {}
    for number in range(_TRIES * count):
        order = np.random.default_rng([seed, number]).permutation(len(y))
        u, updates, errors = _learn(Z.T.take(order, axis=1).T)
        w = u[1:] / size
        margin = float((Z @ u).min() / np.hypot(*w)) if w.any() else None
        found = PerceptronLine(Hyperplane(w, float(u[0] - w @ origin)), margin, updates, errors)
        lines.setdefault(tuple((u / (np.linalg.norm(u) or 1)).round(9)), found)
        if len(lines) == count or (errors and number + 1 >= count):
            break
    return list(lines.values())


def first_line(X: Floats, y: Floats, rng: np.random.Generator) -> Hyperplane:
    """As in the lecture: from w = 0, in the points' own units, visiting them in a random order."""
    Z = y[:, None] * np.column_stack([np.ones(len(y)), X])
    u, _, _ = _learn(Z[rng.permutation(len(y))])
    return Hyperplane(u[1:], float(u[0]))


def against_the_fattest(X: Floats, y: Floats) -> tuple[list[PerceptronLine], Hulls]:
    """The lines, and the hulls, which give the fattest line or prove that none separates."""
    return perceptron_lines(X, y), hulls(X, y)


def _learn(Z: Floats) -> tuple[Floats, int, int]:
    """Go round the rows zₙ = yₙ[1, xₙ], adding each one that u = [b; w] gets wrong."""
    limit = min(MAX_UPDATES, _MAX_VISITS // len(Z))
    u, row = Z[0], 0
    pocket, fewest = u, len(Z) + 1
    for updates in range(1, limit + 1):
        checkpoint("running the perceptron")
        wrong = (Z @ u <= 1e-12).nonzero()[0]  # on the line, up to rounding, is wrong too
        if len(wrong) == 0:
            return u, updates, 0
        if len(wrong) < fewest:
            pocket, fewest = u, len(wrong)
        row = int(wrong[wrong.searchsorted(row, side="right") % len(wrong)])
        u = u + Z[row]
    return pocket, limit, fewest
