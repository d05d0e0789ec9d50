"""The region of the plot in which each of several classes is predicted, and where classes tie.

The classes are predicted on a grid of nodes. A border is then placed between two nodes in
proportion to how far each is from a change of class, so that it is smooth and not a staircase.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.boundary import Boundary
from marginlab.solver.learning.trained_model import TrainedModel, decision_values
from marginlab.solver.scene.contours import Curves, positive_region
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.grid_evaluation import evaluate_on_grid
from marginlab.solver.scene.projection import Projection

TIED = -1
_HUGE_F = 1e30  # in place of the f = ±∞ of a problem that has only one of its classes
_MIN_DISTANCE, _MAX_DISTANCE = 1e-9, 2.0  # from a node to a border, in cells

Regions = dict[int, tuple[Curves, Curves]]
"""For each class in view, and for TIED: the closed curves around its region, and its border.
The first class has all that the others leave, so its own curves are empty."""


def region_job(
    trained: TrainedModel, projection: Projection, view: ViewRange, columns: int, rows: int
) -> Callable[[], Regions]:
    """A job that traces the regions on a grid. It holds only each f, so it is quick to send."""
    anywhere = projection.unproject(np.zeros((1, 2)))
    functions = [
        each.answer.boundary if each.answer else float(decision_values(each, anywhere)[0])
        for each in (trained.solutions[pair] for pair in trained.class_pairs)
    ]
    xs, ys = np.linspace(view.left, view.right, columns), np.linspace(view.bottom, view.top, rows)
    return partial(_regions, replace(trained, solutions={}), functions, replace(projection), xs, ys)


def _regions(
    trained: TrainedModel,
    functions: list[Boundary | float],
    projection: Projection,
    xs: Floats,
    ys: Floats,
) -> Regions:
    """The regions on the grid xs × ys. `functions` has each class pair's f, or its one value."""
    grids = np.zeros((len(functions), len(ys), len(xs)))
    for grid, f in zip(grids, functions, strict=True):
        report_progress("Drawing the classes' regions")
        if isinstance(f, float):
            grid[:] = np.clip(f, -_HUGE_F, _HUGE_F)
        elif f_in_plot := projection.function_in_plot(f):
            grid[:] = evaluate_on_grid(f_in_plot, xs, ys)
    decisions = trained.predict_from_f(grids.reshape(len(grids), -1).T)
    predicted = np.where(decisions.is_tied, TIED, decisions.classes).reshape(len(ys), len(xs))

    row, column = _border_nodes(predicted)
    votes, distance = decisions.votes[row * len(xs) + column].T, np.ones(predicted.shape)
    if trained.model.multiclass == "ovr":
        second, first = np.sort(votes.clip(-_HUGE_F), axis=0)[-2:]
        distance[row, column] = first - second
    else:
        distance[row, column] = _distance_to_border(trained, grids, votes, row, column)
    distance = distance.clip(_MIN_DISTANCE)
    background, *others = np.unique(predicted)[::-1].tolist()
    regions = {background: (Curves.from_offsets(None, None),) * 2}
    for code in others:
        inside = predicted == code
        box = rows, columns = _padded_span(inside.any(axis=1)), _padded_span(inside.any(axis=0))
        signed_distance = np.where(inside[box], distance[box], -distance[box])
        regions[code] = positive_region(xs[columns], ys[rows], signed_distance)
    return regions


def _border_nodes(predicted: np.ndarray) -> tuple[Rows, ...]:
    """The rows and columns of the nodes that have a neighbour of another class."""
    on_border = np.zeros(predicted.shape, bool)
    for nodes, codes in ((on_border, predicted), (on_border.T, predicted.T)):
        changes = codes[1:] != codes[:-1]
        nodes[1:] |= changes
        nodes[:-1] |= changes
    return on_border.nonzero()


def _padded_span(mask: np.ndarray) -> slice:
    """From one place before the first true entry to one place after the last."""
    places = mask.nonzero()[0]
    return slice(max(places[0] - 1, 0), places[-1] + 2)


def _distance_to_border(
    trained: TrainedModel, grids: Floats, votes: Floats, row: Rows, column: Rows
) -> Floats:
    """One against one: about how many cells each node is from an f = 0 that changes its class."""
    f, (_, rows, columns) = grids[:, row, column], grids.shape
    up, right = np.minimum(row + 1, rows - 1), np.minimum(column + 1, columns - 1)
    slope = np.abs(grids[:, up, column] - grids[:, up - 1, column])
    slope += np.abs(grids[:, row, right] - grids[:, row, right - 1])
    with np.errstate(all="ignore"):
        cells = np.fmin(np.abs(f) / slope, _MAX_DISTANCE)
    votes_behind = votes.max(axis=0) - votes
    sides = votes_behind[np.array([(p.positive, p.negative) for p in trained.class_pairs]).T]
    winner_behind, loser_behind = np.where(f > 0, sides, sides[::-1])
    # A change of sign matters if it takes a vote from a leader, or lets a rival catch up.
    decisive = (winner_behind == 0) | (loser_behind <= 1)
    return np.asarray(cells.min(axis=0, where=decisive, initial=_MAX_DISTANCE))
