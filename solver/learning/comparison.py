"""Compares hyperparameter settings in a table: trains on the whole training set at each setting of
a grid, and lists the scores, the number of support vectors and ‖w‖."""

import math
import time
from dataclasses import dataclass

from marginlab.solver.basics.progress import report_progress
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.subproblem import SolutionCache
from marginlab.solver.scores import AnyScore
from marginlab.solver.solution import Status

from .param_grid import GridPoint, ParameterGrid, check_fit_count, with_default_method
from .trained_model import TrainedModel, train


@dataclass(frozen=True, eq=False)
class ModelSummary:
    """One row of the table. The numbers are None where there is no answer."""

    setting: GridPoint
    status: Status
    training: AnyScore | None = None
    test: AnyScore | None = None
    support_vectors: int | None = None
    alpha_sum: float | None = None
    """Over all the problems of several classes. In regression it includes α*."""
    norm: float | None = None
    """‖w‖. None with several classes, which have several, and where K is not convex."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """The rows of the table that have been computed so far."""

    rows: tuple[ModelSummary, ...]
    progress: float
    """The fraction of the settings that have a row."""


def compare_settings(
    data: Data,
    model: Model,
    grid: ParameterGrid,
    before: Comparison | None = None,
    seconds: float = math.inf,
) -> Comparison:
    """The table, with the settings in the order typed. It continues from `before`, for about this
    many `seconds` and for at least one row."""
    model = with_default_method(model)
    settings, cache = grid.settings(model, data), SolutionCache()
    check_fit_count(len(settings) * len(model.class_pairs(len(data.classes))), "Try fewer values.")
    rows, deadline = [*(before.rows if before else ())], time.perf_counter() + seconds
    for setting in settings[len(rows) :]:
        report_progress(f"Trying value {len(rows) + 1:,} of {len(settings):,}")
        rows.append(_summarise(setting, train(data, setting.applied_to(model, data), cache)))
        if time.perf_counter() >= deadline:
            break
    return Comparison(tuple(rows), len(rows) / len(settings))


def _summarise(setting: GridPoint, trained: TrainedModel) -> ModelSummary:
    if trained.failure or not trained.answers:
        return ModelSummary(setting, trained.status)
    has_norm = trained.status == Status.OPTIMAL and not trained.is_multiclass
    multipliers = (each for best in trained.answers for each in (best.alpha, best.alpha_star))
    return ModelSummary(
        setting,
        trained.status,
        trained.evaluate(Use.TRAINING),
        trained.evaluate(Use.TEST),
        int(trained.support.sum()),
        sum(float(each.sum()) for each in multipliers if each is not None),
        trained.answers[0].norm if has_norm else None,
    )
