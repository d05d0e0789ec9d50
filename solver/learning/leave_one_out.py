"""The exact leave-one-out error: each point is predicted by a model that never saw it.

Leaving out a point with α = 0 keeps w, so few points need a new solve. That is also the reason
for the bound: only support vectors can be errors.
"""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.pipeline import solve
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.subproblem import SolutionCache
from marginlab.solver.solution import Optimum, Solution, Status

from .param_grid import SCALE, GridPoint, check_fit_count, with_default_method
from .splits import with_held_out_rows
from .trained_model import TrainedModel, decision_values, has_failed, train

_ON_THE_BOUNDARY = 1e-9  # a functional margin this close to 0 may be 0 but for rounding


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    """The result of leave-one-out cross-validation."""

    trained: TrainedModel
    """Trained on all the training rows."""
    losses: Floats
    """Each training row's loss when it is left out; see `TrainedModel.losses`."""
    fit_count: int
    failure: Solution | None = None
    """A problem that has no answer. Then there are no losses."""
    progress = 1  # it is computed in one go, unlike the other results of long work

    @property
    def error_rows(self) -> Rows:
        """The rows that are errors, or outliers, when they are left out."""
        return self.trained.rows_for(Use.TRAINING).compress(self.losses > 0)

    @property
    def errors(self) -> int:
        return len(self.error_rows)

    @property
    def count(self) -> int:
        return len(self.trained.rows_for(Use.TRAINING))

    @property
    def support_count(self) -> int:
        """The number of support vectors. The errors can exceed it only where b is not unique, or
        where `all_rows_matter`."""
        return int(self.trained.support.sum())


def leave_one_out(
    data: Data, model: Model, setting: GridPoint | None = None, cache: SolutionCache | None = None
) -> LeaveOneOut:
    """Returns each training row's loss when it is left out. A `setting` overrides the model's
    parameters, such as C and γ. `cache` holds earlier solutions, for warm starts."""
    model = with_default_method(model)
    trained = train(data, setting.applied_to(model, data) if setting else model, cache)
    if len(trained.rows_for(Use.TRAINING)) < 2:
        raise InputError("Leaving one point out needs at least two training points.")
    if trained.failure:
        return LeaveOneOut(trained, np.empty(0), 0, trained.failure)
    if all_rows_matter(data, trained.model, setting) or trained.status != Status.OPTIMAL:
        return _refit_for_every_row(trained, setting)
    return _refit_where_needed(trained)


def all_rows_matter(data: Data, model: Model, setting: GridPoint | None) -> bool:
    """Whether leaving out any row changes the problem for the others: through the standardising,
    γ = scale, balanced weights, or the N that ν is a fraction of."""
    fitted = data.scaling is not None or (setting is not None and setting.gamma == SCALE)
    return fitted or "balanced" in model.in_force or model.offers("nu")


def _refit_where_needed(trained: TrainedModel) -> LeaveOneOut:
    """Leave-one-out that trains again only without the points that can change the answer."""
    data, f, fits = trained.data, trained.predictions.f.copy(), 0
    by_sign = not trained.is_multiclass or trained.model.multiclass == "ovo"
    work = [
        (column, class_pair, solution, np.flatnonzero(_needs_refit(optimum, by_sign)))
        for column, class_pair in enumerate(trained.class_pairs)
        if (optimum := (solution := trained.solutions[class_pair]).optimum)
    ]
    total = sum(len(points) for *_, points in work)
    check_fit_count(total, "Use folds instead.")
    for column, class_pair, solution, points in work:
        problem, rows = solution.problem, data.training(class_pair).rows
        for n in points:
            report_progress(f"Leaving out point {(fits := fits + 1):,} of {total:,}")
            without = solve(problem.subset(np.arange(len(rows)) != n), start=solution)
            if has_failed(without):
                return LeaveOneOut(trained, np.empty(0), fits, without)
            f[rows[n], column] = decision_values(without, problem.X[[n]])[0]
    rows = trained.rows_for(Use.TRAINING)
    losses, truth = trained.losses(rows, f[rows]), trained.true_classes[rows]
    losses[np.bincount(truth)[truth] == 1] = 1  # without its only point, a class is never predicted
    return LeaveOneOut(trained, losses, fits)


def _needs_refit(optimum: Optimum, by_sign: bool) -> Mask:
    """The points whose loss may change when left out. With `by_sign`, only f's sign counts."""
    may_change, m = optimum.support.copy(), optimum.margins
    b_can_move = optimum.problem.bias and not (optimum.support & ~optimum.bounded).any()
    if optimum.task.has_targets:
        return may_change | b_can_move
    if b_can_move:
        # No free α holds b. Each end of its interval may be set by a class's nearest other point.
        for side in (-1, 1):
            if len(others := np.flatnonzero((optimum.problem.y == side) & ~optimum.support)):
                may_change[others[m[others].argmin()]] = True
    # Leaving a point out never lowers its own slack, so one on the wrong side stays there.
    return may_change & (m > -_ON_THE_BOUNDARY) if by_sign else may_change


def _refit_for_every_row(trained: TrainedModel, setting: GridPoint | None) -> LeaveOneOut:
    data, rows, cache = trained.data, trained.rows_for(Use.TRAINING), SolutionCache()
    problems, losses = len(trained.class_pairs), np.empty(len(rows))
    check_fit_count(len(rows) * problems, "Use folds instead.")
    for n in range(len(rows)):
        report_progress(f"Leaving out point {n + 1:,} of {len(rows):,}")
        rest = with_held_out_rows(data, rows[[n]])
        model = setting.applied_to(trained.model, rest) if setting else trained.model
        if (without := train(rest, model, cache)).failure:
            return LeaveOneOut(trained, np.empty(0), (n + 1) * problems, without.failure)
        losses[n] = without.losses(without.rows_for(Use.TEST))[0]
    return LeaveOneOut(trained, losses, len(rows) * problems)
