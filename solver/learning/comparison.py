"""What the machine looks like at each of a list of values."""

import math
import time
from dataclasses import dataclass

from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.subproblem import Solutions
from marginlab.solver.solution import Status

from .grid import Grid, Setting, check_fits, fastest
from .scores import Score
from .trained_model import TrainedModel, train


@dataclass(frozen=True, eq=False)
class Figures:
    """One row of the table. The numbers are None unless the status is optimal."""

    setting: Setting
    status: Status
    training: Score | None = None
    test: Score | None = None
    support_vectors: int | None = None
    alpha_sum: float | None = None
    """With several classes, over all their problems."""
    norm: float | None = None
    """‖w‖. None with several classes, which have several."""


@dataclass(frozen=True, eq=False)
class Compared:
    rows: tuple[Figures, ...]
    wanted: int

    @property
    def progress(self) -> float:
        return len(self.rows) / self.wanted


def compare(
    data: Data, model: Model, grid: Grid, before: Compared | None = None, seconds: float = math.inf
) -> Compared:
    """Trained on all the training rows, in the order typed. It goes on from `before`, for about
    this long and for at least one row."""
    settings, cache = grid.settings(model, data), Solutions()
    check_fits(len(settings) * len(model.class_pairs(len(data.classes))), "Try fewer values.")
    rows, deadline = [*(before.rows if before else ())], time.perf_counter() + seconds
    for setting in settings[len(rows) :]:
        checkpoint(f"Trying value {len(rows) + 1:,} of {len(settings):,}")
        rows.append(_figures(setting, train(data, setting.applied(fastest(model), data), cache)))
        if time.perf_counter() >= deadline:
            break
    return Compared(tuple(rows), len(settings))


def _figures(setting: Setting, trained: TrainedModel) -> Figures:
    if trained.status != Status.OPTIMAL:
        return Figures(setting, trained.status)
    return Figures(
        setting,
        trained.status,
        trained.score(Use.TRAINING),
        trained.score(Use.TEST),
        int(trained.support.sum()),
        sum(float(optimum.alpha.sum()) for optimum in trained.optima),
        None if trained.several else trained.optima[0].norm,
    )
