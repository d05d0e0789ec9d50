"""Steps through what the method really did, and what the finish then corrected."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSlider

from marginlab.gui.drawing.canvas import DASHED
from marginlab.gui.look.widgets import described
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.numbers import counted, show
from marginlab.solver.methods import METHODS
from marginlab.solver.solution import Optimum
from marginlab.solver.study.statement import statement
from marginlab.solver.study.trace import MAX_STEPS, Step, Trace, trace
from marginlab.solver.text.report import work_sentence

from .chart import Axis, Chart, Cursor, Curve
from .section import Section, prose, stack, title
from .sheet import Line, Sheet, heading, listed, weights_listed
from .tab import Tab

_FLOOR = 1e-16  # an error of 0 is drawn here, because the axis is logarithmic
_PLAY_TIME, _SLOWEST, _QUICKEST = 15_000, 700, 30  # milliseconds: a whole run, and one step


class Page(Tab):
    """The slider has a place for each step, and one more for the finish."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.found: Trace | None = None
        self._dragged_from = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setValue(1)  # the start has no line to show
        described(self.slider, "Step", "From the start, through every iterate, to the finish")
        self.slider.valueChanged.connect(self._show_place)
        self.buttons: dict[str, QPushButton] = {}
        row = QHBoxLayout()
        row.setSpacing(2)
        for text, tip, run in (
            ("Rewind", "Go to where the method started", lambda: self._go(0)),
            ("Back", "One step back", lambda: self._go(self.slider.value() - 1)),
            ("Play", "Play or pause", self._toggle),
            ("Step", "One step on", lambda: self._go(self.slider.value() + 1)),
            ("Finish", "See what the finish corrected", lambda: self._go(self.slider.maximum())),
        ):
            button = self.buttons[text] = QPushButton(text)
            button.setMinimumWidth(40)
            described(button, text, tip)
            button.clicked.connect(run)
            row.addWidget(button)
        self.chart = Chart(document, "Convergence", "Drag, or use ← and →, to choose a step", 11)
        self.chart.pressed.connect(self._press)
        self.chart.cancelled.connect(lambda: self._go(self._dragged_from))
        self.chart.dragged.connect(lambda pixel: self._go(round(self.chart.x_at(pixel))))
        self.chart.stepped.connect(lambda by, large: self._go(self.slider.value() + by * 10**large))
        self.place, self.note, self.work = title(""), prose(), prose()
        self.sheet = Sheet(document, "This step", "The iterate beside the certified optimum")
        parts = (row, self.slider, self.chart, self.place, self.sheet, self.note, self.work)
        self.section = Section(document, self._show, *parts)
        stack(self, self.section)

    def refresh(self) -> None:
        route = self.document.scene.model.formulation, self.document.scene.model.method
        self.section.ask_about_optimum(lambda optimum: partial(trace, optimum.problem, *route))
        if not self.section.current:
            self.rest()

    def rest(self) -> None:
        self._pause()
        self.sketch(None)

    def _show(self, found: Trace) -> None:
        if not found.steps:
            self.section.show_unavailable(
                f"There are no iterates to show. {work_sentence(found.solution)}"
            )
            return
        finished = self.found is not None and self.slider.value() == self.slider.maximum()
        self.found, theme = found, self.document.appearance.theme
        count = len(found.steps)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(count)
            self.slider.setValue(count if finished else min(self.slider.value(), count - 1))

        errors = np.maximum([(s.objective_error, s.f_error) for s in found.steps], _FLOOR).T
        places, few, width = np.arange(count), count <= 40, 2 if count < 200 else 1
        name = "D" if found.dual else "P"
        curves = [
            Curve(places, errors[0], theme.positive, f"in {name}", width, dots=few),
            Curve(places, errors[1], theme.negative, "in f", width, DASHED, few),
        ]
        across = Axis("step", 0, count, whole=True)
        self.chart.show_curves(across, Axis.around("error", errors, log=True), curves)
        self.work.setText(f"This is a solve from cold. {work_sentence(found.solution)}")
        self._show_place()

    def _press(self) -> None:
        self._dragged_from = self.slider.value()

    def _go(self, place: int) -> None:
        self._pause()
        self.slider.setValue(place)

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._pause()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._timer.start(max(_QUICKEST, min(_SLOWEST, _PLAY_TIME // self.slider.maximum())))
        self.buttons["Play"].setText("Pause")

    def _pause(self) -> None:
        self._timer.stop()
        self.buttons["Play"].setText("Play")

    def _tick(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self._pause()

    def _show_place(self) -> None:
        found, place = self.found, self.slider.value()
        if found is None or (optimum := found.solution.optimum) is None:
            return
        run, last, sketch = found.solution.run, found.steps[-1], None
        method = METHODS[run.method]
        if place == len(found.steps):
            self.place.setText("The finish, certified on every point")
            lines = self._compare(last, optimum, method) + self._corrections(found, optimum)
            self.note.setText(_finish_in_words(found, optimum))
        else:
            step = found.steps[place]
            name = (
                f"{method}, step {step.number:,} of {last.number:,}"
                if place
                else f"{method}'s start"
            )
            self.place.setText(f"{name}: not certified")
            lines = self._compare(step, optimum, "this step") + self._moves(step)
            self.note.setText(_step_in_words(found, place))
            pair = tuple(move.row for move in step.moves)
            sketch = Sketch(None if step.flat else step.boundary, name, pair)
        self.sheet.show_lines(lines)
        self.chart.show_cursor(Cursor(place, text="" if sketch else "finish"))
        if self.section.current:
            self.sketch(sketch)

    def _line(self, name: str, left: float, right: float, *points: int) -> Line:
        return Line([name, self.fixed(left), self.fixed(right)], self.rows(*points))

    def _compare(self, step: Step, optimum: Optimum, name: str) -> list[Line]:
        dual = self.found and self.found.dual
        lines = [
            heading("", name, "optimum"),
            self._line("D(α)" if dual else "P(w, b)", step.objective, optimum.primal_objective),
        ]
        here, best = weights_listed(optimum, step.boundary), weights_listed(optimum)
        lines += [self._line(name, value, best[name]) for name, value in here.items()]
        return [
            *lines,
            self._line("b", step.boundary.b, optimum.b),
            Line(["f is off by", show(step.f_error, digits=2), ""]),
            Line(["infeasible by", show(step.violation, digits=2), ""]),
        ]

    def _moves(self, step: Step) -> list[Line]:
        lines = [
            self._line(f"α{self.number(m.row, lowered=True)}", m.before, m.after, m.row)
            for m in step.moves
        ]
        return (
            [heading("the pair" if len(lines) > 1 else "moved", "from", "to"), *lines]
            if lines
            else []
        )

    def _corrections(self, found: Trace, optimum: Optimum) -> list[Line]:
        rows, rest = listed(found.corrected, self.document.frame().selected_points, 6)
        lines = []
        for n in rows:
            by, to = show(found.corrections[n], digits=2), self.fixed(optimum.alpha[n])
            lines.append(Line([f"α{self.number(n, lowered=True)}", by, to], self.rows(n)))
        return [heading("corrected", "by", "to"), *lines, *rest] if lines else []

    def point(self) -> None:
        if self.section.current and self.slider.value() == self.slider.maximum():
            self._show_place()


def _step_in_words(found: Trace, place: int) -> str:
    if found.steps[place].number > place:
        return f"Only the first {MAX_STEPS:,} steps and the last are kept."
    if found.steps[place].flat:
        return "Here w = 0, so there is no line to draw."
    if not found.solution.problem.bias:
        return "There is no b. " + ("α gives w." if found.dual else "The primal moves w.")
    if found.dual:
        return "The dual has no b, so this α is drawn with the b that suits it best."
    return "The primal moves w and b; α comes from its multipliers at the end."


def _finish_in_words(found: Trace, optimum: Optimum) -> str:
    ends = f"0 or {bound}" if (bound := statement(optimum.problem).bound) else "0"
    words = f"The finish notes which α are {ends}, and solves the KKT equations exactly."
    if len(found.corrected):
        words += f" It corrected the α of {counted(len(found.corrected), 'point')}"
        words += f", {found.snapped:,} of them to exactly {ends}." if found.snapped else "."
    else:
        words += " No α needed correcting."
    if optimum.b_range[0] < optimum.b_range[1]:
        words += " A whole interval of b is optimal, and it takes the midpoint."
    return words
