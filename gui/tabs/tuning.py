"""The tuning views: a grid search by validation error, and a table of the model at each setting."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from marginlab.gui.drawing.canvas import DASHED
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import plain_label
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.numbers import show
from marginlab.solver.learning.comparison import Comparison, compare_settings
from marginlab.solver.learning.param_grid import GRID_SYMBOLS, SCALE, GridPoint
from marginlab.solver.learning.tuning import SearchResults, advance_search
from marginlab.solver.scores import AnyScore, ClassificationScore, RegressionScore
from marginlab.solver.solution import Status
from marginlab.solver.text.search_report import SOME_UNPROVED, fold_table, search_caveats
from marginlab.solver.text.status_messages import STATUS_TITLES

from .cell_grid import Cell, CellTable, CellTableView
from .chart import Axis, Chart, Cursor, Curve
from .controls import as_note, button, in_row, note_label
from .long_job_view import LongJobView
from .result_view import Result
from .text_table import TextLine, TextTable, heading
from .tuning_form import TuningForm

_MAX_RANKED = 60


def _note_on_dashes(failures: set[Status]) -> list[str]:
    """The sentence that explains why failed fits are shown as dashes, if any failed."""
    reasons = ", ".join(sorted(STATUS_TITLES[status] for status in failures))
    return [f"A dash marks a setting at which a fit has no answer ({reasons})."] if reasons else []


class _GridView(LongJobView[Result]):
    """A view that trains the model at each setting of its form's grid."""

    form: TuningForm

    def caption(self) -> str:
        return f"{super().caption()} {self.form.validation.sentence}"

    def run_on_grid(self, function: Callable[..., Result], *more: object) -> None:
        """Run `function(data, model, grid, *more)` as the long job of this view."""
        data, grid = self.scene.data, self.form.grid()
        # So that applying a setting asks the same question, and keeps the results.
        terms = grid.base_model(self.scene.model, data), grid, *more
        self.run_in_slices(partial(function, data, *terms), data, terms)

    def apply_setting(self, setting: GridPoint, token: object = None) -> None:
        if self.up_to_date:
            self.document.edit(
                "Apply a setting", lambda s: s.but(model=setting.applied_to(s.model, s.data)), token
            )

    def is_applied(self, setting: GridPoint) -> bool:
        return setting.matches(self.scene.model, self.scene.data)


class SearchView(_GridView[SearchResults]):
    """The grid search: a map of validation errors, a validation curve and the best settings."""

    def build(self) -> None:
        document, self.form, self.notes = self.document, TuningForm(self), note_label()
        self._curve_settings: Rows = np.empty(0, np.intp)
        """The settings that the curve goes through."""
        self._curve_x: Floats = np.empty(0)
        self.best = plain_label(wrap=True)
        tip = "Give the model the setting with the lowest validation error"
        self.apply_best = button("Apply the best", tip, self._apply_best)
        row = in_row(self.best, self.apply_best, stretch=(1,))
        tip = "Click a cell, or use the arrow keys, to apply its setting"
        self.map = CellTableView(document, "Validation error at each setting", tip, 10, stretch=4)
        self.map.chosen.connect(lambda i, j: self._apply_index(self.result.layout[::-1].item(i, j)))
        tip = "Drag, or use ← and →, to apply a value"
        self.curve = Chart(document, "Validation curve", tip, lines=8, stretch=3)
        self.curve.dragged.connect(self._drag)
        self.curve.stepped.connect(self._step)
        tip = "Click a line to apply its setting"
        self.ranking = TextTable(document, "The best settings", tip, 5)
        self.folds_title = note_label()
        self.folds = TextTable(document, "Fold scores", "The score on each held-out fold", 14)
        tables = as_note(self.ranking), self.folds_title, as_note(self.folds)
        self.arrange(row, self.map, self.curve, self.notes, *tables, above=[self.form])

    def refresh(self) -> None:
        self.form.refresh(validated=True)
        self.run_on_grid(advance_search, self.form.validation)

    def show_result(self, results: SearchResults) -> None:
        table, best = results.layout[::-1], results.best  # γ rises upwards
        task, validation = self.scene.data.task, self.form.validation
        applied = next((n for n, s in enumerate(results.settings) if self.is_applied(s)), None)
        focus = best if applied is None or math.isnan(results.mean_losses[applied]) else applied
        if best is None:
            self.best.setText("No setting has an answer." if results.done else "")
        else:
            setting = results.settings[best]
            self.best.setText(f"Best: {setting}" if results.done else f"So far: {setting}")
        self.apply_best.setEnabled(results.done and best not in (None, applied))
        self.map.setVisible(len(table) > 1)
        self._show_map(results, table, applied)
        by_folds = validation.kind == "folds"
        along = next((row for row in table if focus in row), table[0])
        self._show_curve(results, along, applied, by_folds)
        self._show_ranking(results, by_folds)
        finished = by_folds and focus is not None and bool(results.is_complete[focus])
        for widget in (self.folds_title, self.folds):
            widget.setVisible(finished)
        if finished and focus is not None:
            names, *rows = fold_table(results, focus, task)
            title = f"These are the folds at {results.settings[focus]}."
            if np.ptp(results.sizes):
                title += " They differ in size, so their mean can differ from the total above."
            self.folds_title.setText(title)
            self.folds.show_lines([heading(*names), *map(TextLine, rows)])
        notes = _note_on_dashes(set(results.failures.values()))
        notes += search_caveats(results, task, validation)
        if by_folds:
            notes.append("An error bar is the score ± one standard deviation (std) of the folds.")
        self.notes.setText(" ".join(notes))

    def _unit(self) -> tuple[str, float]:
        """What the map and the curve show, and the factor that takes a mean loss to it."""
        task = self.scene.data.task
        return ("MSE", 1) if task.has_targets else (f"{task.metric_name} (%)", 100)

    def _show_map(self, results: SearchResults, table: Rows, applied: int | None) -> None:
        theme, (unit, factor) = self.theme, self._unit()
        rates, merits = factor * results.mean_losses, results.relative_scores
        tied = results.tied_for_best
        complete, blank = results.is_complete, theme.tint(theme.ink, 0.04)

        def cell(n: int) -> Cell:
            about = str(results.settings[n])
            if math.isnan(rates[n]):
                return Cell("–" if n in results.failures else "", blank, faint=True, tooltip=about)
            text = show(rates[n], digits=3) if factor == 1 else f"{rates[n]:.1f}"
            fill = theme.tint(theme.good, 0.04 + 0.5 * merits[n])
            return Cell(text, fill, n in tied, not complete[n], about)

        first, *others = results.varied_parameters
        columns = [results.settings[n].texts[first] for n in table[0]]
        rows = [", ".join(results.settings[n].texts[name] for name in others) for n in table[:, 0]]
        down = ", ".join(GRID_SYMBOLS[name] for name in others)
        cells = [[cell(n) for n in row] for row in table.tolist()]
        i, j = (table == applied).nonzero()
        title = f"validation {unit} at each {GRID_SYMBOLS[first]}"
        shown = CellTable(title, columns, down, rows, cells)
        self.map.show_table(shown, (int(i[0]), int(j[0])) if len(i) else None)

    def _show_curve(
        self, results: SearchResults, row: Rows, applied: int | None, bars: bool
    ) -> None:
        theme, scene = self.theme, self.scene
        (name, *others), (unit, factor) = results.varied_parameters, self._unit()
        values = (getattr(results.settings[n], name) for n in row)
        x = np.array([scene.model.scale_gamma(scene.data) if v == SCALE else v for v in values])
        order = np.argsort(x)[: np.isfinite(x).sum()]  # the hard margin has no place on the axis
        along, x = self._curve_settings, self._curve_x = row[order], x[order]
        rates = factor * results.mean_losses[along]
        training = factor * results.mean_training_losses[along]
        spread = factor * results.std_losses[along] if bars else 0
        ends = np.column_stack([(rates - spread).clip(0), rates + spread, np.nan * x]).ravel()
        curves = [
            Curve(x.repeat(3), ends, faded(theme.good, 0.35), width=3),
            Curve(x, training, theme.muted, "training", 1.5, DASHED),
            Curve(x, rates, theme.good, "validation", dots=True),
        ]
        texts = results.settings[row[0]].texts
        fixed = ", ".join(f"{GRID_SYMBOLS[other]} = {texts[other]}" for other in others)
        title = f"{GRID_SYMBOLS[name]}, at {fixed}" if fixed else GRID_SYMBOLS[name]
        across = Axis.fitting(title, x, log=name in ("C", "gamma", "sigma"))
        if name == "degree":
            across = Axis(title, x[0] - 0.5, x[-1] + 0.5, integer=True)
        up = Axis(unit, 0, Axis.fitting(unit, np.append(ends, training)).high)
        self.curve.show_curves(across, up, curves)
        here = np.flatnonzero((along == applied) & ~np.isnan(rates))
        self.curve.show_cursor(Cursor(x[here[0]], rates[here[0]]) if len(here) else None)

    def _show_ranking(self, results: SearchResults, by_folds: bool) -> None:
        task, tied, rows = self.scene.data.task, results.tied_for_best, []
        for n in results.ranking[:_MAX_RANKED].tolist():
            texts = results.settings[n].texts
            cells = {GRID_SYMBOLS[name]: texts[name] for name in results.varied_parameters}
            if not task.has_targets:
                total, count = results.total_losses[n], results.row_counts[n]
                cells[task.metric_name] = f"{total:,.0f} of {count:,}"
            mean = task.mean_error_text(results.mean_losses[n])
            cells["MSE" if task.has_targets else "rate"] = mean
            if results.repeats > 1 and results.done:
                cells["best in"] = f"{results.win_counts[n]:,} of {results.repeats:,}"
            elif by_folds:
                cells["std"] = task.mean_error_text(results.std_losses[n])
            apply = partial(self._apply_index, n)
            rows.append(TextLine([*cells.values()], bold=n in tied, action=apply))
        self.ranking.show_lines([heading(*cells), *rows] if rows else [])

    def _apply_index(self, n: int, gesture: object = None) -> None:
        self.apply_setting(self.result.settings[n], gesture)

    def _apply_best(self) -> None:
        self._apply_index(int(self.result.ranking[0]))

    def _drag(self, pixel: Floats) -> None:
        if len(self._curve_settings):
            place = self.curve.nearest_index(pixel, self._curve_x, 0)
            self._apply_index(self._curve_settings[place], self.curve.edit_token)

    def _step(self, by: int) -> None:
        if len(self._curve_settings):
            marker = self.curve.shown_cursor
            place = self._curve_x.searchsorted(marker.x) + np.sign(by) if marker else 0
            index = int(self._curve_settings.take(place, mode="clip"))
            self._apply_index(index, self.curve.edit_token)


def _loss_text(score: AnyScore | None) -> str:
    if isinstance(score, RegressionScore):
        return show(score.mse)
    if not score:
        return "–"
    return f"{score.errors if isinstance(score, ClassificationScore) else score.outliers:,}"


class ComparisonView(_GridView[Comparison]):
    """A table of the model's errors and support vectors at each setting of the grid."""

    def build(self) -> None:
        self.form, self.notes = TuningForm(self), note_label()
        tip = "Click a line to apply it"
        self.sheet = TextTable(self.document, "The model at each setting", tip)
        self.arrange(self.notes, self.sheet, above=[self.form])

    def refresh(self) -> None:
        self.form.refresh(validated=False)
        self.run_on_grid(compare_settings)

    def show_result(self, result: Comparison) -> None:
        rows = result.rows
        texts = [row.setting.texts for row in rows]
        names = [name for name in texts[0] if len({each[name] for each in texts}) > 1]
        names = names or [*texts[0]][:1]
        columns = {GRID_SYMBOLS[name]: [each[name] for each in texts] for name in names}
        columns["train"] = [_loss_text(row.training) for row in rows]
        loss = self.scene.data.task.metric_name
        notes = [f"“Train” gives the {loss} on the training set, and SVs counts support vectors."]
        if any(row.test for row in rows):
            columns["test"] = [_loss_text(row.test) for row in rows]
            notes.append("Do not choose by the test set: that makes its error too optimistic.")
        columns["SVs"] = [f"{row.support_vectors:,}" if row.training else "–" for row in rows]
        columns["Σα"] = ["–" if row.alpha_sum is None else show(row.alpha_sum) for row in rows]
        columns["‖w‖"] = ["–" if row.norm is None else show(row.norm) for row in rows]
        lines = [heading(*columns)]
        for row, *cells in zip(rows, *columns.values(), strict=True):
            action = partial(self.apply_setting, row.setting)
            lines.append(TextLine(cells, bold=self.is_applied(row.setting), action=action))
        self.sheet.show_lines(lines)
        if any(row.training and row.status == Status.NOT_CONVEX for row in rows):
            notes.append(SOME_UNPROVED)
        notes += _note_on_dashes({row.status for row in rows if not row.training})
        self.notes.setText(" ".join(notes))
