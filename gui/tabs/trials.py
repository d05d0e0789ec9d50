"""A page that trains the SVM and a perceptron on many random samples, and charts the distribution
of their test errors and of the number of support vectors."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from marginlab.gui.drawing.canvas import DASHED, NO_PEN
from marginlab.gui.look.theme import faded
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.examples import has_generator
from marginlab.solver.scene.recipes import SHAPES, Recipe
from marginlab.solver.study.trials import TEST_POINTS, TRAINING_SHARE, TrialResults, TrialRunner

from .chart import Axis, Chart, Curve
from .controls import in_row, note_label, setting_spin_box
from .long_job_view import LongJobView
from .text_table import TextLine, TextTable, heading

_BARS = 24
_VERDICTS = ("SVM beats perceptron", "They tie", "Perceptron beats SVM")


class TrialsView(LongJobView[TrialResults]):
    def build(self) -> None:
        self._recipe: Recipe | None = None
        self.count = setting_spin_box(self, "trials", "Trials", "How many", suffix=" trials")
        tip = "To train on, in each"
        self.points = setting_spin_box(self, "trial_points", "Points", tip, suffix=" points")
        tip = "It decides the samples"
        self.seed = setting_spin_box(self, "trial_seed", "Seed", tip, prefix="seed ")
        self.count.setSingleStep(100)
        self.points.setSingleStep(10)
        self.chart = Chart(self.document, "The trials", "The spread over the trials", 10, stretch=1)
        tip = "The mean, and the standard deviation"
        self.sheet = TextTable(self.document, "Over the trials", tip)
        self.notes = note_label()
        counts = in_row(self.count, self.points, self.seed)
        self.arrange(self.chart, self.sheet, self.notes, above=[counts])

    def refresh(self) -> None:
        data, model = self.scene.data, self.scene.model
        recipe = self._recipe = data.recipe if has_generator(data) else None
        self.points.setVisible(recipe is not None)
        self.points.show_value(self.settings.trial_points or (recipe.size if recipe else 0))
        terms = self.count.value(), self.points.value(), self.seed.value()
        trials = TrialRunner(data, model, *terms)
        self.run_in_slices(trials.advance, None if recipe else data, (recipe, model, terms))

    def show_result(self, result: TrialResults) -> None:
        draw = {"contest": self._draw_error_pairs, "support": self._draw_support}
        draw.get(self.view_name or "", self._draw_errors)(result)
        done, contests = len(result.trials), len(result.error_pairs)
        lines = [heading(f"{done:,} trials", "mean", "std. dev.")]
        for title, name, form in (
            ("Training error", "training_error", ".2%"),
            ("Test error", "test_error", ".2%"),
            ("Perceptron's test error", "perceptron_error", ".2%"),
            ("Support vectors", "support_vectors", ".2f"),
        ):
            if spread := result.mean_and_std(name):
                lines.append(TextLine([title, *(format(value, form) for value in spread)]))
        separable = result.values("separable")
        lines.append(TextLine(["Linearly separable", f"{separable.mean():.1%}", ""]))
        outcomes = zip(_VERDICTS, result.wins_ties_losses, strict=True)
        for verdict, count in outcomes if contests else ():
            lines.append(TextLine([verdict, f"{count / contests:.1%}", ""]))
        self.sheet.show_lines(lines)
        self.notes.setText(" ".join(self._sentences(result)))

    def _sentences(self, result: TrialResults) -> Iterator[str]:
        if self._recipe:
            shape = SHAPES[self._recipe.shape][0]
            yield f"Each trial trains on a new sample of “{shape}”."
            yield f"The test error is the fraction of {TEST_POINTS:,} new points that are wrong."
        else:
            yield f"Each trial trains on about {TRAINING_SHARE:.0%} of the points, drawn at random."
            yield "The test error is the fraction of the others that are wrong."
        if unsolved := len(result.trials) - len(result.values("test_error")):
            yield f"In {unsolved:,} of the trials there was no optimum, and so no test error."
        if len(result.error_pairs) and not self.scene.model.kernel.is_linear:
            yield "The perceptron has no kernel, so its decision boundary is straight."
        if self.view_name == "contest" and len(result.error_pairs):
            yield "Below the diagonal, the SVM did better. On it, they tied."
        elif self.view_name == "contest":
            yield "The perceptron needs two classes, and an SVM to be compared with."

    def _draw_errors(self, result: TrialResults) -> None:
        theme = self.theme
        kinds = {"perceptron_error": (theme.muted, "perceptron"), "test_error": (theme.good, "SVM")}
        edges = result.bin_edges(list(kinds), _BARS, whole=False)
        bars = [
            _bars(100 * edges, result.histogram(name, edges), *look)
            for name, look in kinds.items()
            if len(result.values(name))
        ]
        self._draw_bars(Axis.fitting("test error, %", 100 * edges), bars)

    def _draw_support(self, result: TrialResults) -> None:
        edges = result.bin_edges(["support_vectors"], _BARS, whole=True)
        shares = result.histogram("support_vectors", edges)
        across = Axis("support vectors", max(edges[0] - 2, -0.5), edges[-1] + 2, integer=True)
        self._draw_bars(across, [_bars(edges, shares, self.theme.good, "")])

    def _draw_bars(self, across: Axis, bars: list[Curve]) -> None:
        up = Axis.fitting("trials, %", [np.max(each.y) for each in bars])
        self.chart.show_curves(across, Axis(up.title, 0, up.high), bars)

    def _draw_error_pairs(self, result: TrialResults) -> None:
        theme, (theirs, ours) = self.theme, 100 * result.error_pairs.T
        across = Axis.fitting("the perceptron's test error, %", 100 * result.error_pairs)
        ends, won = [across.low, across.high], ours < theirs
        curves = [
            Curve(ends, ends, theme.muted, width=1.5, style=DASHED),
            Curve(theirs[~won], ours[~won], faded(theme.muted, 0.6), style=NO_PEN, dots=True),
            Curve(theirs[won], ours[won], faded(theme.good, 0.7), style=NO_PEN, dots=True),
        ]
        self.chart.show_curves(across, replace(across, title="the SVM's test error, %"), curves)


def _bars(edges: Floats, shares: Floats, colour: str, label: str) -> Curve:
    """A histogram's outline, in per cent, as a filled curve."""
    return Curve(edges.repeat(2), np.pad(100 * shares.repeat(2), 1), colour, label, filled=True)
