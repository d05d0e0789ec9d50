"""The exact leave-one-out error: each point is judged by a machine that never saw it.

Leaving out a point with α = 0 keeps w, so few points need a new solve. That is also the reason
for the bound: only support vectors can be errors.
"""

from dataclasses import dataclass

import numpy as np

from marginlab.solver.basics.arrays import Mask, Rows
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.pipeline import solve
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.subproblem import Solutions
from marginlab.solver.solution import Optimum, Solution, Status

from .grid import SCALE, Setting, check_fits, fastest
from .scores import Score
from .splits import holding_out
from .trained_model import TrainedModel, f_of, train


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    trained: TrainedModel
    """Trained on all the training rows."""
    wrong: Rows
    """The rows that are errors when they are left out."""
    fits: int
    failed: Solution | None = None
    """A problem with no optimum. Then there is no error to give."""
    progress = 1

    @property
    def errors(self) -> int:
        return len(self.wrong)

    @property
    def count(self) -> int:
        return len(self.trained.rows_for(Use.TRAINING))

    @property
    def training(self) -> Score | None:
        """The machine's own errors, to set beside these."""
        return self.trained.score(Use.TRAINING) if self.trained.status == Status.OPTIMAL else None

    @property
    def bound(self) -> int:
        """The number of support vectors. The errors can pass it only where b is not unique, or
        where the point also counted towards the standardising or the balanced weights."""
        return int(self.trained.support.sum())


def leave_one_out(
    data: Data, model: Model, setting: Setting | None = None, cache: Solutions | None = None
) -> LeaveOneOut:
    """Of the model, or of the model at this setting. `cache` is as for `train`."""
    model = fastest(model)
    trained = train(data, setting.applied(model, data) if setting else model, cache)
    if trained.failed:
        return LeaveOneOut(trained, np.empty(0, np.intp), 0, trained.failed)
    if all_rows_matter(data, trained.model, setting):
        return _refitting_everything(trained, setting)
    return _resolving_the_doubtful(trained)


def in_one_go(data: Data, model: Model, _before: None, _seconds: float) -> LeaveOneOut:
    """For a caller that otherwise takes its work in slices."""
    return leave_one_out(data, model)


def all_rows_matter(data: Data, model: Model, setting: Setting | None) -> bool:
    """Whether leaving out any row changes the problem for the others."""
    scaled = setting is not None and setting.gamma == SCALE
    return scaled or data.scaling is not None or (model.balanced and not model.hard)


def _resolving_the_doubtful(trained: TrainedModel) -> LeaveOneOut:
    data, f, fits = trained.data, trained.verdicts.f.copy(), 0
    by_sign = not trained.several or trained.model.multiclass == "ovo"
    work = [
        (column, class_pair, solution, np.flatnonzero(_doubtful(solution.optimum, by_sign)))
        for column, class_pair in enumerate(trained.class_pairs)
        if (solution := trained.solutions[class_pair]).optimum
    ]
    total = sum(len(points) for *_, points in work)
    check_fits(total, "Use folds instead.")
    for column, class_pair, solution, points in work:
        problem, rows = solution.problem, data.training(class_pair).rows
        for n in points:
            checkpoint(f"Leaving out point {(fits := fits + 1):,} of {total:,}")
            without = solve(problem.subset(np.arange(len(rows)) != n), start=solution)
            if without.status not in (Status.OPTIMAL, Status.NEEDS_BOTH_CLASSES):
                return LeaveOneOut(trained, np.empty(0, np.intp), fits, without)
            f[rows[n], column] = f_of(without, problem.X[[n]])[0]
    rows = trained.rows_for(Use.TRAINING)
    truth = trained.truth[rows]
    # The only point of a class is an error too: without it, nothing speaks for that class.
    wrong = (trained.decide(f[rows]).given(truth) != truth) | (np.bincount(truth)[truth] == 1)
    return LeaveOneOut(trained, rows[wrong], fits)


def _doubtful(optimum: Optimum, by_sign: bool) -> Mask:
    """The points whose verdict may change when they are left out."""
    doubtful, m = optimum.support.copy(), optimum.margins
    if optimum.problem.bias and not (optimum.support & ~optimum.bounded).any():
        # No free α holds b. Each end of its interval may be set by a class's nearest other point.
        for side in (-1, 1):
            if len(others := np.flatnonzero((optimum.problem.y == side) & ~optimum.support)):
                doubtful[others[m[others].argmin()]] = True
    # Leaving a point out never lowers its own slack, so one on the wrong side stays there.
    return doubtful & (m > -1e-9) if by_sign else doubtful


def _refitting_everything(trained: TrainedModel, setting: Setting | None) -> LeaveOneOut:
    data, rows, cache = trained.data, trained.rows_for(Use.TRAINING), Solutions()
    problems, wrong = len(trained.class_pairs), np.zeros(len(rows), np.bool_)
    check_fits(len(rows) * problems, "Use folds instead.")
    for n in range(len(rows)):
        checkpoint(f"Leaving out point {n + 1:,} of {len(rows):,}")
        rest = holding_out(data, rows[[n]])
        without = train(
            rest, setting.applied(trained.model, rest) if setting else trained.model, cache
        )
        if without.failed:
            return LeaveOneOut(trained, np.empty(0, np.intp), (n + 1) * problems, without.failed)
        wrong[n] = without.wrong[without.rows_for(Use.TEST)].any()
    return LeaveOneOut(trained, rows[wrong], len(rows) * problems)
