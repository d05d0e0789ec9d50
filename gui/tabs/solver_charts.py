"""The charts of a training algorithm: its objective, its errors, and SMO's pair."""

import numpy as np

from marginlab.gui.drawing.canvas import DASHED, DOTTED
from marginlab.solver.basics.numbers import subscript
from marginlab.solver.study.algorithms import Iterate, PairUpdate
from marginlab.solver.study.trace import AlgorithmRun, StepScore, Trace

from .chart import Axis, Chart, Cursor, Curve

_MOST_DOTS = 40
_LOG_FROM = 10  # a range of this ratio would hide the end of the run on a linear axis


def _steps_axis(found: Trace) -> Axis:
    return Axis("step", 0, max(found.count, 1), whole=True)


def show_objective(chart: Chart, found: Trace, best: StepScore | None) -> None:
    theme, (steps, values, *_), dual = chart.theme, found.scores.T, found.run.algorithm.dual
    name = "dual objective D" if dual else "primal objective P"
    curves = [Curve(steps, values, theme.accent, name, dots=len(steps) <= _MOST_DOTS)]
    if best:
        curves.append(
            Curve([0, steps[-1]], [best.objective] * 2, theme.ink, "optimum", 1.5, DASHED)
        )
        values = np.append(values, best.objective)
    log = not dual and values.max() > _LOG_FROM * values[values > 0].min(initial=np.inf)
    chart.show_curves(_steps_axis(found), Axis.around("", values, log), curves)


def show_errors(chart: Chart, found: Trace, best: StepScore | None) -> None:
    theme, run, (steps, _, training, test) = chart.theme, found.run, found.scores.T
    sets = [("training", training, len(run.rows), theme.accent, best and best.errors)]
    if len(run.test_rows):
        sets.append(("test", test, len(run.test_rows), theme.bad, best and best.test_errors))
    curves = []
    for name, errors, count, colour, at_optimum in sets:
        # At the start f = 0, so every point is an error, which would flatten the rest.
        shares = 100 * errors[1:] / count
        curves.append(Curve(steps[1:], shares, colour, name, dots=len(steps) <= _MOST_DOTS))
        if at_optimum is not None:
            level = [100 * at_optimum / count] * 2
            label = "optimum" if name == sets[-1][0] else ""  # one key does for both
            curves.append(Curve([0, steps[-1]], level, colour, label, 1.5, DASHED))
    values = np.concatenate([np.ravel(curve.y) for curve in curves])
    chart.show_curves(_steps_axis(found), Axis.around("errors, %", values), curves)


def show_pair(chart: Chart, run: AlgorithmRun, now: Iterate, update: PairUpdate) -> None:
    """The plane of αᵢ (across) and αⱼ (up), with the box, the equality's line and the step."""
    theme, before, after = chart.theme, np.array(update.before), now.alpha[now.rows]
    along = np.array([-run.problem.y[now.rows].prod(), 1])
    # A box that is far larger than the step, or has no top, runs off the chart.
    size = min(run.problem.bounds[now.rows].max(), 3 * max(*before, *after)) or 1.0
    wanted = before + along * np.clip(update.unclipped - before[1], -1.5 * size, 1.5 * size)
    low, high = np.minimum(wanted, 0) - 0.15 * size, np.maximum(wanted, size) + 0.15 * size
    Ci, Cj = np.minimum(run.problem.bounds[now.rows], 2 * high)
    line = before + np.outer([-2 * size, 2 * size], along)
    curves = [
        Curve([0, Ci, Ci, 0, 0], [0, 0, Cj, Cj, 0], theme.muted, "box", 1.5, filled=True),
        Curve(line[:, 0], line[:, 1], theme.ink, "Σαy = 0", 1.2, DASHED),
        Curve([before[0], after[0]], [before[1], after[1]], theme.accent, "step", 4, dots=True),
    ]
    if not update.low <= update.unclipped <= update.high:
        across, up = np.array([after, wanted]).T
        curves.append(Curve(across, up, theme.bad, "clipped off", 3, DOTTED, dots=True))
    i, j = (f"α{subscript(row + 1)}" for row in run.rows[now.rows])
    chart.show_curves(Axis(i, low[0], high[0]), Axis(j, low[1], high[1]), curves)
    chart.show_cursor(Cursor(after[0], after[1], "new"))
