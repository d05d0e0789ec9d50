"""Where in the plot each of several classes is predicted, and where they tie."""

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.learning.trained_model import TrainedModel, f_of
from marginlab.solver.scene.contours import Curves, where_positive
from marginlab.solver.scene.display import View
from marginlab.solver.scene.projection import Projection
from marginlab.solver.scene.sampling import sampled

TIED = -1
_SURE = 1e30  # for the ±∞ of a problem that has only one of its classes


def regions(
    trained: TrainedModel, projection: Projection, view: View, columns: int, rows: int
) -> dict[int, tuple[Curves, Curves]]:
    """For each class in view, and for TIED: the closed curves around its region, and its border."""
    xs, ys = np.linspace(view.left, view.right, columns), np.linspace(view.bottom, view.top, rows)
    grids = np.empty((len(trained.class_pairs), rows, columns))
    for grid, class_pair in zip(grids, trained.class_pairs, strict=True):
        solution = trained.solutions[class_pair]
        if solution.answer and (f := projection.seen(solution.answer.boundary)):
            grid[:] = sampled(f, xs, ys)
        else:
            grid[:] = f_of(solution, projection.lifted(np.zeros((1, 2)))).clip(-_SURE, _SURE)
    decisions = trained.decide(grids.reshape(len(grids), -1).T)
    winners = np.where(decisions.tied, TIED, decisions.classes).reshape(rows, columns)
    if trained.model.multiclass == "ovr":
        second, first = np.sort(np.nan_to_num(grids, nan=-_SURE), axis=0)[-2:]
        depth = first - second
    else:
        behind = (decisions.votes.max(axis=1) - decisions.votes.T).reshape(-1, rows, columns)
        depth = np.full((rows, columns), 2.0)
        for grid, pair in zip(grids, trained.class_pairs, strict=True):
            sides = behind[pair.positive], behind[pair.negative]
            winner, loser = np.where(grid > 0, sides, sides[::-1])
            # Any other pair's vote could turn, and the leaders would stay.
            np.minimum(depth, _cells_from_zero(grid), out=depth, where=(winner == 0) | (loser <= 1))
    # Signed by who wins, the depth passes 0 just where the border lies between two nodes.
    depth = depth.clip(1e-9)
    return {
        code: where_positive(xs, ys, np.where(winners == code, depth, -depth))
        for code in np.unique(winners).tolist()
    }


def _cells_from_zero(f: Floats) -> Floats:
    """About how far each node is from f = 0, up to two cells."""
    up, across = np.gradient(f)
    with np.errstate(all="ignore"):
        return np.asarray(np.fmin(np.abs(f) / (np.abs(up) + np.abs(across)), 2))
