"""A page that steps through a training algorithm, such as SMO or the perceptron. It shows each
update, charts the objective and the errors, and draws that step's boundary on the main plot."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from marginlab.gui.drawing.canvas import DASHED, DOTTED
from marginlab.gui.look.widgets import Slider, ValueList, plain_label, with_tip
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show, show_lossless, subscript
from marginlab.solver.methods import SCIPY_METHODS
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.study_settings import ALGORITHMS, DEFAULT_RATES, MAX_PASSES
from marginlab.solver.solution import Optimum
from marginlab.solver.study.algorithm_run import (
    AlgorithmRun,
    MeasuredStep,
    RecordedRun,
    StepScore,
    algorithm_name,
    pass_limit,
)
from marginlab.solver.study.algorithms import Iterate, PairUpdate
from marginlab.solver.text.update_rules import SYMBOL_DEFINITIONS, ending_sentence, update_lines

from .chart import Axis, Chart, Cursor, Curve
from .controls import (
    MAX_SEED,
    bold_label,
    button,
    in_column,
    in_row,
    note_label,
    number_field,
    spin_box,
)
from .result_view import ResultView, why_no_optimum
from .study_view import StudyView
from .text_table import TextLine, TextTable, comparison_lines, heading

# Playing speeds up, because the first steps change the most and a run can be very long.
_MAX_DELAY, _MIN_DELAY, _SPEED_UP = 700, 60, 25  # ms: for a frame, and gained with each step
_SINGLE_STEPS = 60  # after each so many, a frame takes one step more
_MAX_DOTS = 40
_LOG_AXIS_RATIO = 10  # a range of this ratio would hide the end of the run on a linear axis


class AlgorithmForm(QWidget):
    """The controls that choose an algorithm. They edit the scene, which saves them."""

    def __init__(self, view: StudyView) -> None:
        super().__init__()
        self._view = view
        names = ALGORITHMS | {name: f"{ALGORITHMS[name]} (scipy)" for name in SCIPY_METHODS}
        tip = "The training algorithm to follow"
        self.algorithm = ValueList("Algorithm", tip, names, self._choose)
        orders = {"given": "In the table's order", "random": "In a random order"}
        tip = "The order in which each pass visits the points"
        self.order = ValueList("Order", tip, orders, partial(self._set_option, "order"))
        tip = "The learning rate η, such as 0.01 or 1/2"
        self.rate = number_field(view, "Learning rate", tip, partial(self._set_option, "rate"))
        self.rate.setMaximumWidth(90)
        self._rate_label = plain_label("rate η")
        tip = "How many passes (epochs) to run. A pass visits each point"
        self.passes = spin_box("Passes", tip, 1, MAX_PASSES, 1, prefix="passes: ")
        tip = "The same seed gives the same random order"
        self.seed = spin_box("Seed", tip, 0, MAX_SEED, 0, prefix="seed: ")
        self.seed.setMaximumWidth(110)
        self.passes.valueChanged.connect(partial(self._set_option, "passes"))
        self.seed.valueChanged.connect(partial(self._set_option, "seed"))
        second = in_row(self.order, self.seed, self._rate_label, self.rate, stretch=(1,))
        second.addStretch()
        in_column(self, in_row(self.algorithm, self.passes, stretch=(1,)), second)

    def show_scene(self, scene: Scene) -> None:
        settings, name = scene.display.algorithm, algorithm_name(scene)
        self.algorithm.show_value(name)
        self.order.show_value(settings.order)
        self.rate.show_value(show_lossless(settings.rate or DEFAULT_RATES.get(name, 1)))
        self.passes.show_value(pass_limit(scene))
        self.seed.show_value(min(settings.seed, MAX_SEED))
        in_turn = name not in (*SCIPY_METHODS, "subgradient")
        self.passes.setVisible(name not in SCIPY_METHODS)
        self.order.setVisible(in_turn)
        self.seed.setVisible(in_turn and settings.order == "random")
        for widget in (self._rate_label, self.rate):
            widget.setVisible(name in DEFAULT_RATES)

    def _choose(self, name: str) -> None:
        if name != algorithm_name(scene := self._view.scene):
            chosen = replace(scene.display.algorithm, name=name, rate=None)
            self._view.edit_scene("Set Algorithm", algorithm=chosen, step=1)

    def _set_option(self, setting: str, value: Any) -> None:
        changed = replace(self._view.scene.display.algorithm, **{setting: value})
        self._view.edit_scene("Set Algorithm", algorithm=changed)


class AlgorithmView(ResultView[RecordedRun]):
    """Shows one step of a run. The step is the scene's, so a file or a slide can set it."""

    def build(self) -> None:
        self._measured: tuple[RecordedRun, MeasuredStep] | None = None
        self._chart_key: tuple[object, ...] = ()
        self._optimum_score: StepScore | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._play_next)

        self.form = AlgorithmForm(self)
        self.slider = Slider("Step", "Move through the steps of the run", 0, 1)
        tip = "Type the number of a step to go to it"
        self.counter = spin_box("Step number", tip, 0, 1, 0, prefix="step ")
        for control in (self.slider, self.counter):
            control.valueChanged.connect(self._go_to_step)
        self.step_title, self.update_text = bold_label(), plain_label(wrap=True)
        with_tip(self.update_text, "The update", "This step with its numbers. It can be copied")
        self.update_text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remark, self.symbols = plain_label(wrap=True), note_label()
        self.pair = Chart(self.document, "SMO's pair", "The two α that this step changes", 12)
        self.objective, self.errors = map(self._step_chart, ("Objective", "Errors"))
        tip = "This step beside the certified optimum"
        self.sheet = TextTable(self.document, "This step", tip, 12)
        self.passes = TextTable(self.document, "Passes", "Click a pass to go to its last step", 9)
        self.buttons = self._buttons()
        buttons, position = in_row(*self.buttons.values()), in_row(self.slider, self.counter)
        buttons.setSpacing(2)
        self.arrange(
            *(buttons, position, self.step_title, self.update_text, self.remark),
            *(self.pair, self.objective, self.errors, self.passes, self.sheet, self.symbols),
            above=[self.form],
        )

    def _buttons(self) -> dict[str, QPushButton]:
        buttons = {}
        for text, tip, run in (
            ("Start", "Go to where the algorithm starts", lambda: self._go_to_step(0)),
            ("Back", "Go back one step", lambda: self._go_to_step(self.slider.value() - 1)),
            ("Play", "Play or pause", self._toggle_play),
            ("Step", "Take one step", lambda: self._go_to_step(self.slider.value() + 1)),
            ("Pass", "Go on to the end of a pass through the points", self._finish_pass),
            ("End", "Go to the last step", lambda: self._go_to_step(self.slider.maximum())),
        ):
            buttons[text] = button(text, tip, run)
            buttons[text].setMinimumWidth(40)
        return buttons

    def _step_chart(self, name: str) -> Chart:
        chart = Chart(self.document, name, "Drag, or use ← and →, to choose a step", 10.5, 1)
        chart.dragged.connect(lambda at: self._go_to_step(round(chart.x_at(at)), chart.edit_token))
        chart.stepped.connect(lambda by: self._go_to_step(self.slider.value() + by))
        return chart

    def refresh(self) -> None:
        scene = self.scene
        self.form.show_scene(scene)
        key = scene.data, scene.model, scene.class_pair, scene.display.algorithm
        self.request(RecordedRun, scene, key=key)

    def mark_out_of_date(self) -> None:
        super().mark_out_of_date()
        self._pause()

    def stop_work(self) -> None:
        super().stop_work()
        self._pause()

    # Moving through the run

    def _go_to_step(self, number: int, drag: object = None) -> None:
        self._pause()
        self._set_step(number, drag)

    def _set_step(self, number: int, drag: object = None) -> None:
        """Go to a step. A drag, or all the moves between two other edits, is one step of Undo."""
        self.edit_scene("Go to Step", drag or self, step=max(0, min(number, self.slider.maximum())))

    def _finish_pass(self) -> None:
        self._go_to_step(self.result.end_of_pass_after(self.slider.value()))

    def _toggle_play(self) -> None:
        if self._timer.isActive():
            self._pause()
        elif self.up_to_date and (count := self.slider.maximum()):
            if self.slider.value() == count:
                self._set_step(0)
            self._timer.start(_frame_time(self.slider.value()))
            self.buttons["Play"].setText("Pause")

    def _pause(self) -> None:
        self._timer.stop()
        self.buttons["Play"].setText("Play")

    def _play_next(self) -> None:
        number = self.slider.value()
        self._timer.setInterval(_frame_time(number))
        self._set_step(number + 1 + number // _SINGLE_STEPS)
        if self.slider.value() == self.slider.maximum():
            self._pause()

    # Showing it

    def show_result(self, result: RecordedRun) -> None:
        run, optimum = result.run, self.document.optimum if self.up_to_date else None
        number = min(self.scene.display.step, result.step_count)
        step = self._step_of(result, number)
        iterate = step.iterate
        charted = result, optimum, self.theme, self.fractions
        if charted != self._chart_key:
            self._chart_key = charted
            self._optimum_score = run.score_optimum(optimum) if optimum else None
            _plot_objective(self.objective, result, self._optimum_score)
            _plot_errors(self.errors, result, self._optimum_score)
            self.passes.show_lines(self._pass_lines(result))
        for control in (self.slider, self.counter):
            with QSignalBlocker(control):
                control.setMaximum(result.step_count)
                control.setValue(number)
        for chart in (self.objective, self.errors):
            chart.show_cursor(Cursor(number))
        if isinstance(iterate.update, PairUpdate):
            _plot_smo_pair(self.pair, run, iterate, iterate.update)

        self.step_title.setText(
            f"{run.title}, step {number:,} of {result.step_count:,}, "
            f"pass {run.algorithm.pass_number(iterate):,}: not certified"
        )
        self.update_text.setText("\n".join(update_lines(run, iterate, self.fractions)))
        has_ended = number == result.step_count or run.end_reason == "diverged"
        ended = ending_sentence(run) if has_ended else ""
        self.remark.setText(f"{ended} {why_no_optimum(self.document)}".strip())
        self.sheet.show_lines(self._comparison(step, optimum))
        self.symbols.setText(
            f"{SYMBOL_DEFINITIONS[run.name]} A pass (or epoch) visits every point once. The "
            "rings on the "
            "plot show this step's α, which give each point's share in w. The table of points and "
            "the side panel still show the optimum."
        )
        if isinstance(iterate.update, PairUpdate):
            self._show_parts(self.pair)
        else:  # the perceptron does not try to lower the objective
            self._show_parts(self.errors if run.name == "perceptron" else self.objective)
        if self.up_to_date:
            self.show_sketch(Sketch.of_step(step, f"{run.title}, step {number:,}"))

    def _step_of(self, result: RecordedRun, number: int) -> MeasuredStep:
        """The step with this number. It is cached, as it is recomputed from an earlier one."""
        last = self._measured
        if not (last and last[0] is result and last[1].iterate.number == number):
            last = self._measured = result, result.step(number)
        return last[1]

    def _show_parts(self, beside_update: Chart) -> None:
        charts = {"steps": [beside_update], "chart": [self.objective, self.errors]}
        for chart in (self.pair, self.objective, self.errors):
            chart.setVisible(chart in charts.get(self.view_name or "", []))
        self.update_text.setVisible(self.view_name == "steps")
        self.remark.setVisible(bool(self.remark.text()))
        self.passes.setVisible(self.view_name == "passes")

    def _pass_lines(self, result: RecordedRun) -> list[TextLine]:
        run = result.run
        names = ["accuracy", "test accuracy"] if len(run.test_rows) else ["accuracy"]
        lines = [heading("after", _objective_name(run), *names)]
        for n, score in enumerate(result.pass_scores, 1):
            cells = [f"pass {n}", *self._score_texts(score).values()]
            lines.append(TextLine(cells, action=partial(self._go_to_step, score.number)))
        return lines

    def _score_texts(self, score: StepScore) -> dict[str, str]:
        """The objective, and the accuracy on the training points and any test points, by name."""
        run = self.result.run
        texts = {_objective_name(run): self.cell_text(score.objective)}
        texts["training accuracy"] = f"{1 - score.errors / len(run.rows):.2%}"
        if len(run.test_rows):
            texts["test accuracy"] = f"{1 - score.test_errors / len(run.test_rows):.2%}"
        return texts

    def _comparison(self, step: MeasuredStep, optimum: Optimum | None) -> list[TextLine]:
        now = step.iterate

        def column(score: StepScore, b: float, w: Floats | None) -> dict[str, str]:
            texts = self._score_texts(score)
            weights = [] if w is None or now.w is None else w.tolist()
            values = {"b": b} | {f"w{subscript(k)}": v for k, v in enumerate(weights, 1)}
            return texts | {name: self.cell_text(value) for name, value in values.items()}

        columns = {"this step": column(step.score, now.b, now.w)}
        if optimum and self._optimum_score:
            columns["optimum"] = column(self._optimum_score, optimum.b, optimum.w)
        lines = comparison_lines(columns)
        if step.violation:
            violation = show(step.violation, digits=2)
            lines.append(TextLine([f"A constraint is violated by {violation}."]))
        return lines


def _frame_time(step: int) -> int:
    return max(_MIN_DELAY, _MAX_DELAY - _SPEED_UP * step)


def _objective_name(run: AlgorithmRun) -> str:
    return "objective D(α)" if run.algorithm.is_dual else "objective P(w, b)"


def _steps_axis(result: RecordedRun) -> Axis:
    return Axis("step", 0, max(result.step_count, 1), integer=True)


def _plot_objective(chart: Chart, result: RecordedRun, best: StepScore | None) -> None:
    theme, (steps, values, *_), dual = chart.theme, result.scores.T, result.run.algorithm.is_dual
    name = "dual objective D" if dual else "primal objective P"
    curves = [Curve(steps, values, theme.accent, name, dots=len(steps) <= _MAX_DOTS)]
    if best:
        level = [best.objective] * 2
        curves.append(Curve([0, steps[-1]], level, theme.ink, "optimum", 1.5, DASHED))
        values = np.append(values, best.objective)
    log = not dual and values.max() > _LOG_AXIS_RATIO * values[values > 0].min(initial=np.inf)
    chart.show_curves(_steps_axis(result), Axis.fitting("", values, log), curves)


def _plot_errors(chart: Chart, result: RecordedRun, best: StepScore | None) -> None:
    theme, run, (steps, _, training, test) = chart.theme, result.run, result.scores.T
    sets = [("training", training, len(run.rows), theme.accent, best and best.errors)]
    if len(run.test_rows):
        sets.append(("test", test, len(run.test_rows), theme.bad, best and best.test_errors))
    curves = []
    for name, errors, count, colour, at_optimum in sets:
        # At the start f = 0, so every point is an error, which would flatten the rest.
        shares = 100 * errors[1:] / count
        curves.append(Curve(steps[1:], shares, colour, name, dots=len(steps) <= _MAX_DOTS))
        if at_optimum is not None:
            level = [100 * at_optimum / count] * 2
            label = "optimum" if name == sets[-1][0] else ""  # one key does for both
            curves.append(Curve([0, steps[-1]], level, colour, label, 1.5, DASHED))
    values = np.concatenate([np.ravel(curve.y) for curve in curves])
    chart.show_curves(_steps_axis(result), Axis.fitting("errors, %", values), curves)


def _plot_smo_pair(chart: Chart, run: AlgorithmRun, now: Iterate, update: PairUpdate) -> None:
    """The plane of αᵢ (across) and αⱼ (up), with the box, the equality's line and the step."""
    theme, before, after = chart.theme, np.array(update.old_alphas), now.alpha[now.rows]
    along = np.array([-run.problem.y[now.rows].prod(), 1])
    # A box that is far larger than the step, or has no top, runs off the chart.
    size = min(run.problem.upper_bounds[now.rows].max(), 3 * max(*before, *after)) or 1.0
    wanted = before + along * np.clip(update.unclipped - before[1], -1.5 * size, 1.5 * size)
    low, high = np.minimum(wanted, 0) - 0.15 * size, np.maximum(wanted, size) + 0.15 * size
    Ci, Cj = np.minimum(run.problem.upper_bounds[now.rows], 2 * high)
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
