"""The perceptron's final hyperplanes, which depend on the order in which it visits the points."""

from itertools import islice

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.problem import Problem

from .algorithms import Perceptron, visiting_order
from .geometry import ClassHulls

MAX_UPDATES = 1000
_ORDERS_PER_LINE = 4  # orders for each line wanted: with few points, many orders end alike
_MAX_VISITS = 10_000_000  # for one line; large problems get fewer updates


class PerceptronLine:
    """The perceptron's final line with η = 1, in the random order of a seed or in the table's."""

    def __init__(self, X: Floats, y: Floats, seed: int | np.random.Generator | None) -> None:
        perceptron = Perceptron(Problem(X, y), visiting_order(len(y), seed))
        pocket = now = perceptron.first_iterate()
        self.errors = len(y) + 1
        max_updates = min(MAX_UPDATES, _MAX_VISITS // len(y))
        for now in islice(perceptron.iterates_after(pocket), max_updates):
            if (errors := np.count_nonzero(perceptron.misclassified(now))) < self.errors:
                pocket, self.errors = now, int(errors)
        self.line, self.updates = Hyperplane(np.asarray(pocket.w), pocket.b), now.number
        norm = float(np.linalg.norm(self.line.weights))
        self.margin = float((y * self.line(X)).min()) / norm if norm else None
        """The geometric margin min mₙ/‖w‖: negative if a point is misclassified, None if w = 0."""

    @property
    def converged(self) -> bool:
        """Whether the line makes no errors. If not, it is the best on the way (pocket algorithm).

        That proves nothing about the points: a small margin can need any number of updates.
        """
        return self.errors == 0


def perceptron_lines(X: Floats, y: Floats, count: int = 5) -> list[PerceptronLine]:
    """Up to `count` different lines: from the table's order, and then from the seeds 1, 2 and so
    on. There are none without both classes."""
    if abs(y.sum()) == len(y):
        return []
    lines: dict[tuple[float, ...], PerceptronLine] = {}
    for number in range(_ORDERS_PER_LINE * count):
        found = PerceptronLine(X, y, number or None)
        u = np.append(found.line.weights, found.line.b)
        lines.setdefault(tuple((u / (np.linalg.norm(u) or 1)).round(9)), found)
        if len(lines) == count or (found.errors and number + 1 >= count):
            break
    return list(lines.values())


def lines_and_hulls(X: Floats, y: Floats) -> tuple[list[PerceptronLine], ClassHulls]:
    """The perceptron's lines, and the convex hulls. The hulls give the maximum-margin hyperplane,
    or prove that no hyperplane separates the classes."""
    return perceptron_lines(X, y), ClassHulls(X, y)
