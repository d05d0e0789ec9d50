"""Two pages of the study panel. One charts a classifier's ROC and precision-recall curves, and the
other the calibration curve of its probabilities from Platt scaling."""

from functools import partial

import numpy as np

from marginlab.gui.drawing.canvas import DASHED, DOTTED
from marginlab.gui.drawing.palette import series_colour
from marginlab.gui.look.theme import Theme
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show
from marginlab.solver.study.evaluation import PlattCurves, RocCurves

from .chart import Axis, Chart, Cursor, Curve
from .controls import button, note_label, overlay_check_box
from .text_table import TextLine, TextTable, comparison_lines, heading, percent
from .trained_view import ScoredView


def _unit_axis(title: str) -> Axis:
    return Axis(title, -0.03, 1.03)


def _curve(theme: Theme, name: str, x: Floats, y: Floats, dots: bool = False) -> Curve:
    """A model's curve, styled by its name. Logistic regression has its overlay's colour."""
    if name in ("logistic", "before"):
        colour = series_colour(theme, 4) if name == "logistic" else theme.muted
        return Curve(x, y, colour, name, style=DASHED, dots=dots)
    return Curve(x, y, theme.ink, name, dots=dots)


def _diagonal(theme: Theme) -> Curve:
    return Curve([0, 1], [0, 1], theme.muted, width=1, style=DOTTED)


class RocView(ScoredView[RocCurves]):
    """The ROC and precision-recall curves, with a threshold that can be dragged along them."""

    def build(self) -> None:
        document = self.document
        tip = "The area under each curve. A perfect model has 1"
        self.areas = TextTable(document, "Areas", tip)
        tip = "Drag along the curve, or use ← and →, to move the threshold"
        self.roc = Chart(self.document, "ROC curve", tip, lines=12, stretch=1)
        self.precision = Chart(document, "Precision-recall curve", tip, lines=12, stretch=1)
        for chart in (self.roc, self.precision):
            chart.dragged.connect(partial(self._drag, chart))
            chart.stepped.connect(partial(self._step, chart))
        tip = "The scores of the rule f > threshold"
        self.rates = TextTable(document, "At this threshold", tip)
        tip = "The SVM's own rule is f > 0"
        self.reset = button("Return the threshold to 0", tip, lambda: self._set_threshold(0.0))
        notes = note_label(
            "The true positive rate, or recall, is TP/(TP + FN). The false positive rate (FPR) is "
            "FP/(FP + TN). Precision is TP/(TP + FP). Predictions always use the threshold 0."
        )
        self.arrange(self.areas, self.rates, self.roc, self.precision, self.reset, notes)

    def refresh(self) -> None:
        self.request_for_model(RocCurves, self.scene.class_pair)

    def show_result(self, result: RocCurves) -> None:
        theme, curves = self.theme, {"SVM": result.curves}
        if self.logistic and self.logistic.curves:
            curves["logistic"] = self.logistic.curves
        roc = [_curve(theme, name, c.false_positive_rate, c.recall) for name, c in curves.items()]
        axes = _unit_axis("false positive rate"), _unit_axis("true positive rate")
        self.roc.show_curves(*axes, [_diagonal(theme), *roc])
        steps = [_curve(theme, name, *each.precision_steps) for name, each in curves.items()]
        self.precision.show_curves(_unit_axis("recall"), _unit_axis("precision"), steps)
        areas = {
            name: {
                "ROC (AUC)": f"{c.auc:.4f}",
                "precision-recall (AP)": f"{c.average_precision:.4f}",
            }
            for name, c in curves.items()
        }
        self.areas.show_lines(comparison_lines(areas, "area under"))
        self._show_threshold(result, self.settings.threshold)

    def _set_threshold(self, threshold: float, gesture: object = None) -> None:
        self.edit_settings("Move the threshold", gesture, threshold=float(threshold))

    def _show_threshold(self, result: RocCurves, threshold: float) -> None:
        curves = result.curves
        k, rule = curves.index_of(threshold), f"f > {show(threshold, digits=3)}"
        recall, precision = curves.recall[k], curves.precision[k]
        self.roc.show_cursor(Cursor(curves.false_positive_rate[k], recall))
        self.precision.show_cursor(Cursor(recall, precision))
        counts = f"{curves.true_positives[k]:,}", f"{curves.false_positives[k]:,}"
        shares = map(percent, (recall, curves.false_positive_rate[k], precision if k else np.nan))
        names = heading("rule", "TP", "FP", "recall", "FPR", "precision")
        self.rates.show_lines([names, TextLine([rule, *counts, *shares])])
        self.reset.setEnabled(threshold != 0)
        label = f"threshold f = {show(threshold, digits=3)}"
        moved = threshold and self.up_to_date
        sketch = Sketch(result.boundary_at(threshold), label, has_margins=False)
        self.show_sketch(sketch if moved else None)

    def _drag(self, chart: Chart, pixel: Floats) -> None:
        c = self.result.curves
        x, y = (c.false_positive_rate, c.recall) if chart is self.roc else (c.recall, c.precision)
        self._set_threshold(c.thresholds[chart.nearest_index(pixel, x, y)], chart.edit_token)

    def _step(self, chart: Chart, by: int) -> None:
        curves = self.result.curves
        place = max(curves.index_of(self.settings.threshold) + np.sign(by), 0)
        self._set_threshold(curves.thresholds.take(place, mode="clip"), chart.edit_token)


class CalibrationView(ScoredView[PlattCurves]):
    def build(self) -> None:
        tip = "Colour the plot by the probability of class +1"
        self.shading = overlay_check_box(self, "probability", "Shade the plot by probability", tip)
        self.formula = plain_label(wrap=True)
        tip = "Well calibrated probabilities lie along the diagonal"
        self.chart = Chart(self.document, "Calibration curve", tip, lines=12, stretch=1)
        self.briers = TextTable(self.document, "Brier scores", "A lower Brier score is better")
        notes = note_label(
            "A and B are fitted to values of f from 5-fold cross-validation. “Before” only "
            "rescales f to run from 0 to 1. Each dot is one of ten bins of points. The Brier score "
            "is the mean squared error of the probabilities. The class still follows the sign of f."
        )
        self.arrange(self.formula, self.chart, self.briers, notes, above=[self.shading])

    def refresh(self) -> None:
        self.request_for_model(PlattCurves, self.scene.class_pair, inline=False)

    def show_result(self, result: PlattCurves) -> None:
        theme, platt = self.theme, result.platt
        curves = {"before": result.before, "Platt": result.after}
        if self.logistic and self.logistic.calibration:
            curves["logistic"] = self.logistic.calibration
        numbers = f"A = {show(platt.A)} and B = {show(platt.B)}"
        self.formula.setText(f"P(y = +1) = 1/(1 + exp(A·f + B)), with {numbers}.")
        drawn = [_curve(theme, name, c.predicted, c.observed, True) for name, c in curves.items()]
        axes = _unit_axis("predicted probability of +1"), _unit_axis("fraction that are +1")
        self.chart.show_curves(*axes, [_diagonal(theme), *drawn])
        briers = TextLine(["Brier score", *(f"{each.brier:.4f}" for each in curves.values())])
        self.briers.show_lines([heading("", *curves), briers])
