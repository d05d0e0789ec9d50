"""Where in the plot each of several classes is predicted, and where they tie."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.boundary import Boundary
from marginlab.solver.learning.trained_model import TrainedModel, f_of
from marginlab.solver.scene.contours import Curves, where_positive
from marginlab.solver.scene.display import View
from marginlab.solver.scene.projection import Projection
from marginlab.solver.scene.sampling import sampled

TIED = -1
_SURE = 1e30  # for the ±∞ of a problem that has only one of its classes
_LEAST_DEPTH, _MOST_DEPTH = 1e-9, 2.0  # in cells

Regions = dict[int, tuple[Curves, Curves]]
"""For each class in view, and for TIED: the closed curves around its region, and its border."""


def region_tracer(
    trained: TrainedModel, projection: Projection, view: View, columns: int, rows: int
) -> Callable[[], Regions]:
    """A job that traces the regions on a grid. It holds only each f, so it is quick to send."""
    anywhere = projection.lifted(np.zeros((1, 2)))
    functions = [
        each.answer.boundary if each.answer else float(f_of(each, anywhere).clip(-_SURE, _SURE)[0])
        for each in map(trained.solutions.__getitem__, trained.class_pairs)
    ]
    xs, ys = np.linspace(view.left, view.right, columns), np.linspace(view.bottom, view.top, rows)
    return partial(_trace, replace(trained, solutions={}), functions, replace(projection), xs, ys)


def _trace(
    voting: TrainedModel,
    functions: list[Boundary | float],
    projection: Projection,
    xs: Floats,
    ys: Floats,
) -> Regions:
    grids = np.zeros((len(functions), len(ys), len(xs)))
    for grid, f in zip(grids, functions, strict=True):
        checkpoint("Drawing the classes' regions")
        if isinstance(f, float):
            grid[:] = f
        elif seen := projection.seen(f):
            grid[:] = sampled(seen, xs, ys)
    decisions = voting.decide(grids.reshape(len(grids), -1).T)
    winners = np.where(decisions.tied, TIED, decisions.classes).reshape(len(ys), len(xs))

    # Signed by who wins, the depth passes 0 just where the border lies between two nodes.
    row, column = _beside_a_border(winners)
    votes, depth = decisions.votes[row * len(xs) + column].T, np.ones(winners.shape)
    if voting.model.multiclass == "ovr":
        second, first = np.sort(votes.clip(-_SURE), axis=0)[-2:]
        depth[row, column] = first - second
    else:
        depth[row, column] = _depth_of_vote(voting, grids, votes, row, column)
    depth = depth.clip(_LEAST_DEPTH)
    regions = {}
    for code in np.unique(winners).tolist():
        up, across = (_around((winners == code).any(axis=axis)) for axis in (1, 0))
        signed = np.where(winners[up, across] == code, depth[up, across], -depth[up, across])
        regions[code] = where_positive(xs[across], ys[up], signed)
    return regions


def _beside_a_border(winners: np.ndarray) -> tuple[Rows, ...]:
    """The rows and columns of the nodes that have a neighbour with another winner."""
    beside = np.zeros(winners.shape, bool)
    for nodes, codes in ((beside, winners), (beside.T, winners.T)):
        changes = codes[1:] != codes[:-1]
        nodes[1:] |= changes
        nodes[:-1] |= changes
    return beside.nonzero()


def _around(taken: np.ndarray) -> slice:
    """From one place before the first that is taken to one place after the last."""
    places = taken.nonzero()[0]
    return slice(max(places[0] - 1, 0), places[-1] + 2)


def _depth_of_vote(
    voting: TrainedModel, grids: Floats, votes: Floats, row: Rows, column: Rows
) -> Floats:
    """About how many cells each of these nodes is from an f = 0 at which the leaders change."""
    f, (_, rows, columns) = grids[:, row, column], grids.shape
    up, right = np.minimum(row + 1, rows - 1), np.minimum(column + 1, columns - 1)
    slope = np.abs(grids[:, up, column] - grids[:, up - 1, column])
    slope += np.abs(grids[:, row, right] - grids[:, row, right - 1])
    with np.errstate(all="ignore"):
        cells = np.fmin(np.abs(f) / slope, _MOST_DEPTH)
    behind = votes.max(axis=0) - votes
    sides = behind[np.array([(pair.positive, pair.negative) for pair in voting.class_pairs]).T]
    winner, loser = np.where(f > 0, sides, sides[::-1])
    return np.asarray(cells.min(axis=0, where=(winner == 0) | (loser <= 1), initial=_MOST_DEPTH))
