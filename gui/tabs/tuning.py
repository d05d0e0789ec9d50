"""The tab that chooses C and γ: validation errors over a grid, and a table of the machines."""

import math
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from marginlab.gui.drawing.canvas import DASHED
from marginlab.gui.look.theme import faded
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.learning.comparison import Compared, compare
from marginlab.solver.learning.grid import Setting
from marginlab.solver.learning.tuning import Tally, search
from marginlab.solver.scene.data import Use
from marginlab.solver.solution import Status

from .cells import Cell, Cells, Table
from .chart import Axis, Chart, Cursor, Curve
from .run import Run
from .section import Section, prose, stack
from .sheet import Line, Sheet, heading
from .tab import Tab
from .tuning_form import TuningForm

_MOST_RANKED = 60


def _failure(status: Status) -> str:
    return status.value.replace("_", " ")


class Page(Tab):
    of_a_pair = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.form = TuningForm(document)
        self.form.changed.connect(self.refresh)
        self.search, self.table = Searching(document, self.form), Comparing(document, self.form)
        stack(self, self.form, self.search, self.table)

    @property
    def part(self) -> "Searching | Comparing":
        return self.table if self.view_name == "table" else self.search

    @property
    def section(self) -> Section:
        return self.part.section

    def show_view(self, view: str | None) -> None:
        self.view_name = view
        for part in (self.search, self.table):
            part.setVisible(part is self.part)

    def caption(self) -> str:
        return f"{super().caption()} Judged by {self.form.validation.in_words}."

    def refresh(self) -> None:
        scene, run, how = self.document.scene, self.part.run, self.form.validation
        self.form.refresh(judged=self.part is self.search)
        try:
            grid = self.form.grid()
        except InputError as error:
            run.refuse(str(error))
            return
        data, model = scene.data, grid.untuned(scene.model)  # so that choosing a cell keeps the map
        if self.part is self.search:
            run.ask(data, (model, grid, how), partial(search, data, model, grid, how))
        else:
            run.ask(data, (model, grid), partial(compare, data, model, grid))


class _Part(QWidget):
    section: Section
    run: Run

    def __init__(self, document: Document, form: TuningForm) -> None:
        super().__init__()
        self.document, self.form, self.story = document, form, prose()

    def adopt(self, setting: Setting, gesture: object = None) -> None:
        if self.section.current:
            label = " and ".join(filter(None, ("Set C", self.form.symbol_text)))
            self.document.edit(
                label, lambda s: s.but(model=setting.applied(s.model, s.data)), gesture
            )

    def holds(self, setting: Setting) -> bool:
        scene = self.document.scene
        return setting.holds_in(scene.model, scene.data)

    def cells_of(self, setting: Setting) -> tuple[str, ...]:
        return self.form.words(setting)[: 1 + bool(self.form.varied)]

    @property
    def headings(self) -> tuple[str, ...]:
        return ("C", self.form.symbol_text)[: 1 + bool(self.form.varied)]


class Searching(_Part):
    def __init__(self, document: Document, form: TuningForm) -> None:
        super().__init__(document, form)
        self.tally: Tally | None = None
        self._along: Rows = np.empty(0, np.intp)
        """The settings that the curve goes through."""
        self._places: Floats = np.empty(0)
        self._ranked: list[int] = []
        self._gesture = object()
        tip = "Click a cell, or use the arrow keys, to take its values"
        self.map = Cells(document, "Validation error for each pair", tip, lines=10, stretch=4)
        self.map.chosen.connect(self._choose_cell)
        tip = "Drag, or use ← and →, to take a value. The bars show the folds' spread"
        self.curve = Chart(document, "Validation curve", tip, lines=8, stretch=3)
        self.curve.pressed.connect(lambda: setattr(self, "_gesture", object()))
        self.curve.cancelled.connect(lambda: document.abandon(self._gesture))
        self.curve.dragged.connect(self._drag)
        self.curve.stepped.connect(self._step)
        self.ranking = Sheet(document, "The best values", "Choose a line to take its values", 4)
        self.ranking.chosen.connect(lambda line: self._take(self._ranked[line - 1]))
        self.section = Section(document, self._show, self.map, self.curve, self.ranking, self.story)
        self.run = Run(document, self.section)
        stack(self, self.section, self.run)

    def _show(self, tally: Tally) -> None:
        self.tally, table = tally, tally.table[::-1]  # γ rises up the map
        held = next((n for n, each in enumerate(tally.settings) if self.holds(each)), None)
        row = next((row for row in table if held in row), None)
        if row is None or not tally.fits[row].any():
            row = next((row for row in table if tally.best in row), table[0])
        self.map.setVisible(min(table.shape) > 1)
        self._show_map(tally, table, held)
        self._show_curve(tally, row if len(row) > 1 else table[::-1, 0], held)
        self._show_ranking(tally)
        story = "The test points take no part in this choice." if self._has_tests() else ""
        if self.form.validation.kind == "test":
            story = "Having made the choice, the test points are no longer a fair test of it."
        if tally.failures:
            reasons = " or ".join(sorted(set(map(_failure, tally.failures.values()))))
            story = f"A dash: {reasons} in some fold. {story}"
        self.story.setText(story)
        self.story.setVisible(bool(story))

    def _has_tests(self) -> bool:
        return bool(len(self.document.scene.data.rows_for(Use.TEST)))

    def _show_map(self, tally: Tally, table: Rows, held: int | None) -> None:
        theme, words = self.document.appearance.theme, self.form.words
        rates, merits, errors, tied = tally.rates, tally.merits, tally.errors, tally.tied
        complete = tally.complete

        def cell(n: int) -> Cell:
            blank = theme.tint(theme.ink, 0.04)
            if n in tally.failures:
                return Cell("–", blank, faint=True, about=_failure(tally.failures[n]))
            if math.isnan(rates[n]):
                return Cell(fill=blank)
            fill = theme.tint(theme.good, 0.04 + 0.5 * merits[n])
            about = f"{errors[n]:,} wrong of {tally.counts[n]:,}" + " so far" * (not complete[n])
            return Cell(f"{100 * rates[n]:.1f}", fill, n in tied, not complete[n], about)

        columns = [words(tally.settings[n])[0] for n in table[0]]
        rows = [words(tally.settings[n])[1] for n in table[:, 0]]
        cells = [[cell(n) for n in row] for row in table.tolist()]
        i, j = (table == held).nonzero()
        shown = Table(
            "validation error in %, at each C", columns, self.form.symbol_text, rows, cells
        )
        self.map.show_table(shown, (int(i[0]), int(j[0])) if len(i) else None)

    def _show_curve(self, tally: Tally, along: Rows, held: int | None) -> None:
        theme, scene = self.document.appearance.theme, self.document.scene
        settings = [tally.settings[n] for n in along]
        by_C = len(along) == 1 or settings[0].C != settings[-1].C
        kernels = [each.applied(scene.model, scene.data).kernel for each in settings]
        name = "C" if by_C else "degree" if self.form.varied == "degree" else "γ"
        values = {"C": [each.C for each in settings], "γ": [k.gamma for k in kernels]}
        x = np.array(values.get(name) or [k.degree for k in kernels], float)
        self._along, self._places = along[np.isfinite(x)], x[np.isfinite(x)]  # no place for "hard"
        along, x = self._along, self._places
        rates, spread = 100 * tally.rates[along], 100 * tally.deviations[along]
        training = 100 * tally.training_rates[along]
        bars = np.column_stack([(rates - spread).clip(0), rates + spread, np.nan * x]).ravel()
        curves = [
            Curve(x.repeat(3), bars, faded(theme.good, 0.35), width=3),
            Curve(x, training, theme.muted, "training", 1.5, DASHED),
            Curve(x, rates, theme.good, "validation", dots=True),
        ]
        across = Axis.around(name, x, log=True)
        if name == "degree":
            across = Axis(name, x[0] - 0.5, x[-1] + 0.5, whole=True)
        elif by_C and self.form.varied:
            fixed = f"{self.form.symbol_text} = {self.form.words(settings[0])[1]}"
            across = Axis(f"C, at {fixed}", across.low, across.high, log=True)
        self.curve.show_curves(across, Axis.around("error, %", np.append(bars, training)), curves)
        here = np.flatnonzero((along == held) & ~np.isnan(rates))
        self.curve.show_cursor(Cursor(x[here[0]], rates[here[0]]) if len(here) else None)

    def _show_ranking(self, tally: Tally) -> None:
        picked = tally.repeats > 1 and tally.done
        picks, rates, errors, tied = tally.picks, tally.rates, tally.errors, tally.tied
        self._ranked = tally.ranking[:_MOST_RANKED].tolist()
        best = "errors" if tally.done else "errors so far"
        lines = [heading(*self.headings, best, "rate", *["picked"] * picked)]
        for n in self._ranked:
            cells = [f"{errors[n]:,} of {tally.counts[n]:,}", f"{rates[n]:.2%}"]
            cells += [f"{picks[n]:,} of {tally.repeats:,}"] * picked
            lines.append(
                Line([*self.cells_of(tally.settings[n]), *cells], (), n in tied, choosable=True)
            )
        self.ranking.tallest = 4 if self.map.isVisible() else 8
        self.ranking.show_lines(lines)

    def _take(self, n: int, gesture: object = None) -> None:
        assert self.tally
        self.adopt(self.tally.settings[n], gesture)

    def _choose_cell(self, row: int, column: int) -> None:
        assert self.tally
        self._take(self.tally.table[::-1][row, column])

    def _drag(self, pixel: Floats) -> None:
        if len(self._along):
            away = np.abs(self.curve.to_pixels(self._places, 0)[:, 0] - pixel[0])
            self._take(self._along[away.argmin()], self._gesture)

    def _step(self, direction: int, _: bool) -> None:
        if len(self._along):
            marker = self.curve.marker
            place = self._places.searchsorted(marker.x) + direction if marker else 0
            self._take(self._along[np.clip(place, 0, len(self._along) - 1)], self._gesture)


class Comparing(_Part):
    def __init__(self, document: Document, form: TuningForm) -> None:
        super().__init__(document, form)
        self.sheet = Sheet(document, "A machine for each value", "Choose a line to take its values")
        self.sheet.chosen.connect(self._choose)
        self._settings: list[Setting] = []
        self.section = Section(document, self._show, self.sheet, self.story)
        self.run = Run(document, self.section)
        stack(self, self.section, self.run)

    def _choose(self, line: int) -> None:
        self.adopt(self._settings[line - 1])

    def _show(self, found: Compared) -> None:
        self._settings = [row.setting for row in found.rows]
        training = next((row.training for row in found.rows if row.training), None)
        test = next((row.test for row in found.rows if row.test), None)
        lines = [heading(*self.headings, "train", *["test"] * bool(test), "SVs", "Σα", "‖w‖")]
        for row in found.rows:
            cells = ["–"] * (4 + bool(test))
            if row.training and row.alpha_sum is not None:
                counts = [each.errors for each in (row.training, row.test) if each]
                cells = [f"{count:,}" for count in (*counts, row.support_vectors)]
                cells += [show(row.alpha_sum), "–" if row.norm is None else show(row.norm)]
            cells[:0] = self.cells_of(row.setting)
            lines.append(Line(cells, lit=self.holds(row.setting), choosable=True))
        self.sheet.show_lines(lines)
        story = f"Errors are out of {training.count:,} training points" if training else ""
        if test:
            story += f" and {test.count:,} test points. To choose, use Validation instead"
        if failed := {_failure(row.status) for row in found.rows if not row.training}:
            story = f"Dashes: {' or '.join(sorted(failed))}. {story}".removesuffix(". ")
        self.story.setText(f"{story}.")
