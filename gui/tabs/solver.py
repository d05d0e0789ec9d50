"""Follows a training algorithm one step at a time, beside the certified optimum."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QPushButton

from marginlab.gui.jobs.background import Job
from marginlab.gui.look.widgets import Slider, described, plain_label
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.study.algorithms import PairUpdate
from marginlab.solver.study.trace import AlgorithmRun, MeasuredStep, StepScore, Trace, trace
from marginlab.solver.text.updates import SYMBOLS, ending_sentence, update_lines

from .chart import Chart, Cursor
from .controls import button, count_field, in_row
from .section import MOST_HERE, prose, title, why_no_optimum
from .sheet import Line, Sheet, heading
from .solver_charts import show_errors, show_objective, show_pair
from .solver_settings import AlgorithmForm
from .study_view import StudyView

# Playing speeds up, because the first steps change the most and a run can be very long.
_SLOWEST, _QUICKEST, _GAIN = 700, 60, 25  # milliseconds for a frame, and gained with each step
_SINGLE_STEPS = 60  # after each so many, a frame takes one step more


class AlgorithmView(StudyView):
    """The settings and the step are the scene's, so a file or a lesson's slide can set them."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.found: Trace | None = None
        self.step: MeasuredStep | None = None
        self._asked: tuple[Scene, Job] | None = None
        self._charted: tuple[object, ...] = ()
        self._best: StepScore | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)

        self.form = AlgorithmForm(document)
        self.slider = Slider("Step", "Move through the steps of the run", 0, 1)
        tip = "Type the number of a step to go to it"
        self.counter = count_field("Step number", tip, 0, 1, 0, prefix="step ")
        for control in (self.slider, self.counter):
            control.valueChanged.connect(self._go)
        self.place, self.update_text = title(""), plain_label(wrap=True)
        described(self.update_text, "The update", "This step with its numbers. It can be copied")
        self.update_text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remark, self.symbols = plain_label(wrap=True), prose()
        self.pair = Chart(document, "SMO's pair", "The two α that this step changes", 12)
        self.objective, self.errors = map(self._chart, ("Objective", "Errors"))
        self.sheet = Sheet(document, "This step", "This step beside the certified optimum", 12)
        self.passes = Sheet(document, "Passes", "Click a pass to go to its last step", 9)
        self.passes.chosen.connect(self._choose_pass)
        self.buttons = self._buttons()
        buttons, position = in_row(*self.buttons.values()), in_row(self.slider, self.counter)
        buttons.setSpacing(2)
        self.arrange(
            *(buttons, position, self.place, self.update_text, self.remark),
            *(self.pair, self.objective, self.errors, self.passes, self.sheet, self.symbols),
            above=[self.form],
        )

    def _buttons(self) -> dict[str, QPushButton]:
        buttons = {}
        for text, tip, run in (
            ("Start", "Go to where the algorithm starts", lambda: self._go(0)),
            ("Back", "Go back one step", lambda: self._go(self.slider.value() - 1)),
            ("Play", "Play or pause", self._toggle),
            ("Step", "Take one step", lambda: self._go(self.slider.value() + 1)),
            ("Pass", "Go on to the end of a pass through the points", self._finish_pass),
            ("End", "Go to the last step", lambda: self._go(self.slider.maximum())),
        ):
            buttons[text] = button(text, tip, run)
            buttons[text].setMinimumWidth(40)
        return buttons

    def _chart(self, name: str) -> Chart:
        chart = Chart(self.document, name, "Drag, or use ← and →, to choose a step", 10.5, 1)
        chart.cancelled.connect(lambda number: self._go(round(number)))
        chart.dragged.connect(lambda pixel: self._go(round(chart.x_at(pixel))))
        chart.stepped.connect(
            lambda by, far: self._go(self.slider.value() + (10 if far else 1) * by)
        )
        return chart

    def refresh(self) -> None:
        scene = self.document.scene
        self.form.show_scene(scene)
        if self._asked is None or not _same_run(self._asked[0], scene):
            self._asked = scene, partial(trace, scene)
        self.section.ask(self._asked[1], len(scene.training.y) <= MOST_HERE)
        if not self.section.current:
            self.rest()

    def rest(self) -> None:
        self._pause()
        self.sketch(None)

    # Moving through the run

    def _go(self, number: int) -> None:
        self._pause()
        self._set_step(number)

    def _set_step(self, number: int) -> None:
        """All the moves between two other edits are one step of Undo."""
        number = max(0, min(number, self.slider.maximum()))
        self.document.edit("Go to Step", lambda scene: scene.but(step=number), gesture=self)

    def _finish_pass(self) -> None:
        if self.found:
            self._go(self.found.end_of_pass_after(self.slider.value()))

    def _choose_pass(self, line: int) -> None:
        if self.found:
            self._go(self.found.passes[line - 1].number)

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._pause()
        elif self.section.current and (count := self.slider.maximum()):
            if self.slider.value() == count:
                self._set_step(0)
            self._timer.start(_frame_time(self.slider.value()))
            self.buttons["Play"].setText("Pause")

    def _pause(self) -> None:
        self._timer.stop()
        self.buttons["Play"].setText("Play")

    def _tick(self) -> None:
        number = self.slider.value()
        self._timer.setInterval(_frame_time(number))
        self._set_step(number + 1 + number // _SINGLE_STEPS)
        if self.slider.value() == self.slider.maximum():
            self._pause()

    # Showing it

    def show_answer(self, found: Trace) -> None:
        run, optimum = found.run, self.document.optimum if self.section.current else None
        number = min(self.document.scene.display.step, found.count)
        if found is not self.found or self.step is None or self.step.iterate.number != number:
            self.found, self.step = found, found.step(number)
        step, iterate = self.step, self.step.iterate
        charted = found, optimum, self.document.appearance.theme, self.document.fractions
        if charted != self._charted:
            self._charted, self._best = charted, run.score_of(optimum) if optimum else None
            show_objective(self.objective, found, self._best)
            show_errors(self.errors, found, self._best)
            self.passes.show_lines(self._pass_lines(found))
        for control in (self.slider, self.counter):
            with QSignalBlocker(control):
                control.setMaximum(found.count)
                control.setValue(number)
        for chart in (self.objective, self.errors):
            chart.show_cursor(Cursor(number))
        if isinstance(iterate.update, PairUpdate):
            show_pair(self.pair, run, iterate, iterate.update)

        self.place.setText(
            f"{run.title}, step {number:,} of {found.count:,}, "
            f"pass {run.algorithm.pass_of(iterate):,}: not certified"
        )
        self.update_text.setText("\n".join(update_lines(run, iterate, self.document.fractions)))
        ended = ending_sentence(run) if number == found.count or run.ending == "diverged" else ""
        self.remark.setText(f"{ended} {why_no_optimum(self.document)}".strip())
        self.sheet.show_lines(self._comparison(run, step, optimum))
        self.symbols.setText(
            f"{SYMBOLS[run.name]} A pass (or epoch) visits every point once. The rings on the "
            "plot show this step's α, which give each point's share in w. The table of points and "
            "the side panel still show the optimum."
        )
        if isinstance(iterate.update, PairUpdate):
            self._show_parts(self.pair)
        else:  # the perceptron does not try to lower the objective
            self._show_parts(self.errors if run.name == "perceptron" else self.objective)
        if self.section.current:
            self.sketch(Sketch.of_step(step, f"{run.title}, step {number:,}"))

    def _show_parts(self, beside_update: Chart) -> None:
        charts = {"steps": [beside_update], "chart": [self.objective, self.errors]}
        for chart in (self.pair, self.objective, self.errors):
            chart.setVisible(chart in charts.get(self.view_name or "", []))
        self.update_text.setVisible(self.view_name == "steps")
        self.remark.setVisible(bool(self.remark.text()))
        self.passes.setVisible(self.view_name == "passes")

    def _pass_lines(self, found: Trace) -> list[Line]:
        run = found.run
        names = ["accuracy", "test accuracy"] if len(run.test_rows) else ["accuracy"]
        return [heading("after", _objective_name(run), *names)] + [
            Line(
                [f"pass {n}", self.fixed(score.objective), *_accuracies(run, score)], choosable=True
            )
            for n, score in enumerate(found.passes, 1)
        ]

    def _comparison(
        self, run: AlgorithmRun, step: MeasuredStep, optimum: Optimum | None
    ) -> list[Line]:
        def column(score: StepScore, b: float, w: list[float]) -> list[str]:
            weights = map(self.fixed, [b, *w])
            return [self.fixed(score.objective), *_accuracies(run, score), *weights]

        w = [] if step.iterate.w is None else step.iterate.w.tolist()
        names = [_objective_name(run), "training accuracy"]
        names += ["test accuracy", "b"] if len(run.test_rows) else ["b"]
        names += [f"w{subscript(k + 1)}" for k in range(len(w))]
        columns = [["", *names], ["this step", *column(step.score, step.iterate.b, w)]]
        if optimum and self._best:
            best_w = [] if optimum.w is None or not w else optimum.w.tolist()
            columns.append(["optimum", *column(self._best, optimum.b, best_w)])
        first, *rest = zip(*columns, strict=True)
        lines = [heading(*first), *map(Line, rest)]
        if step.violation:
            lines.append(Line([f"A constraint is violated by {show(step.violation, digits=2)}."]))
        return lines


def _frame_time(step: int) -> int:
    return max(_QUICKEST, _SLOWEST - _GAIN * step)


def _same_run(a: Scene, b: Scene) -> bool:
    settings = [(each.model, each.class_pair, each.display.algorithm) for each in (a, b)]
    return a.data is b.data and settings[0] == settings[1]


def _objective_name(run: AlgorithmRun) -> str:
    return "objective D(α)" if run.algorithm.dual else "objective P(w, b)"


def _accuracies(run: AlgorithmRun, score: StepScore) -> list[str]:
    """On the training points and, if there are any, on the test points."""
    sets = (score.errors, len(run.rows)), (score.test_errors, len(run.test_rows))
    return [f"{1 - errors / count:.2%}" for errors, count in sets if count]
