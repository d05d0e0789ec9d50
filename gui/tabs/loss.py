"""A page that charts the SVM's loss function (such as the hinge loss) beside other losses, marks
each data point on it, and lists the largest losses in a table."""

import numpy as np
from PySide6.QtGui import QMouseEvent

from marginlab.gui.drawing.canvas import DASHED, DOTTED, SOLID, Canvas
from marginlab.gui.look.theme import faded
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.study.loss import PointLosses
from marginlab.solver.study.needs import C_SVC
from marginlab.solver.study.own_line import current_line
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION

from .chart import Axis, Chart, Curve
from .controls import note_label, overlay_check_box
from .result_view import ResultView
from .study_view import HIDDEN_MESSAGE
from .text_table import TextLine, TextTable, heading, rows_to_list

_ARGUMENTS = {
    CLASSIFICATION: ("functional margin y·f(x)", "y·f"),
    REGRESSION: ("residual t − f(x)", "t − f"),
    NOVELTY: ("f(x)", "f"),
}
"""What the losses of each task are functions of, for the axis and for the table."""
_LOSS_NOTES = {
    "hinge": "The hinge loss is a point's slack ξ. It is 0 from the margin on.",
    "squared hinge": "The squared hinge loss is the square of a point's slack ξ.",
    "ε-insensitive": "The ε-insensitive loss is a point's slack. It is 0 within the shaded tube.",
}
_SYMBOLS = {
    CLASSIFICATION: "A point with the label y = ±1 is misclassified if y·f(x) < 0.",
    REGRESSION: "t is a point's target, and f(x) is the prediction.",
    NOVELTY: "A point is an outlier if f(x) < 0.",
}


class LossChart(Chart):
    def __init__(self, document: Document) -> None:
        tip = "Click a point to select it"
        super().__init__(document, "Loss functions", tip, lines=14, stretch=1)
        self.places: Floats = np.empty((0, 2))
        self.bands: list[tuple[float, float, bool]] = []
        """The ends of each shaded range, and whether it is that of the errors."""
        self.add_drawing(self._paint_band, self.box).setZValue(-0.5)
        self.add_drawing(self._paint_points, self.box).setZValue(2)

    def _paint_band(self, canvas: Canvas) -> None:
        for start, end, wrong in self.bands:
            left, right = self.x_axis.fraction_of([start, end])
            colour = canvas.theme.bad if wrong else canvas.theme.ink
            corners = np.array([(left, 0), (right, 0), (right, 1), (left, 1)])
            canvas.fill(corners, faded(colour, 0.06))

    def _paint_points(self, canvas: Canvas) -> None:
        self.linked_points.paint(canvas, self.document.frame(), self.to_fractions(*self.places.T))

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> None:
        self.select_at(pixel, event)


class LossView(ResultView[PointLosses]):
    lists_selection = True

    def build(self) -> None:
        self.chart, self.notes = LossChart(self.document), note_label()
        self.sheet = TextTable(self.document, "Each point's loss", "The largest losses are listed")
        text, tip = "Show logistic regression on the plot", "The same C, with the logistic loss"
        self.logistic = overlay_check_box(self, "logistic", text, tip)
        self.arrange(self.chart, self.sheet, self.notes)
        self.column.addWidget(self.logistic)

    def refresh(self) -> None:
        self.logistic.setVisible(C_SVC.is_met(self.scene))
        if self.document.frame().hides_optimum and len(self.scene.training.y):
            self.request(PointLosses, self.scene, current_line(self.scene))
        elif self.is_answer_hidden:
            raise InputError(HIDDEN_MESSAGE)
        else:
            self.request(PointLosses, self.scene, self.require_optimum())

    def show_result(self, result: PointLosses) -> None:
        self._draw(result)
        if not self.up_to_date:
            return
        self._fill_table(result)
        notes = _LOSS_NOTES[result.model_loss]
        if self.document.frame().hides_optimum:
            notes = "These are the losses of your own line."
        elif result.task is NOVELTY:
            notes = "The hinge loss is a point's slack ξ. Only an outlier has any."
        elif self.scene.model.hard:
            notes = "With a hard margin, every point's hinge loss must be 0."
        self.notes.setText(f"{_SYMBOLS[result.task]} {notes}")

    def _draw(self, result: PointLosses) -> None:
        theme, values, functions = self.theme, result.values, result.functions
        losses = functions[result.model_loss](values)
        if result.task is CLASSIFICATION:
            low = min(-1.5, np.floor(2 * np.nanmin(values) - 0.5) / 2)
            high, top = max(2.5, np.ceil(np.nanmax(values) + 0.2)), max(3, 1.12 * np.nanmax(losses))
            bands = [(low, 0.0, True), (0.0, 1.0, False)]
        else:
            high = max(1.2 * np.nanmax(np.abs(values)), 2 * result.epsilon) or 1.0
            low, top = -high, high if result.task is REGRESSION else max(high, 1.2)
            tube = (-result.epsilon, result.epsilon, False)
            bands = [tube if result.task is REGRESSION else (low, 0.0, True)]
        corners = [end for band in bands for end in band[:2]] + [0, *np.nextafter(0, [-1, 1])]
        grid = np.union1d(np.linspace(low, high, 200), corners)
        others = iter([(theme.muted, SOLID), (theme.ink, DOTTED), (theme.good, DASHED)])
        curves = []
        for name, loss in functions.items():
            own = name == result.model_loss
            colour, style = (theme.ink, SOLID) if own else next(others)
            curves.append(Curve(grid, loss(grid), colour, name, 2.8 if own else 1.6, style))
        self.chart.places, self.chart.bands = np.column_stack([values, losses]), bands
        across = Axis(_ARGUMENTS[result.task][0], low, high)
        self.chart.show_curves(across, Axis("loss", -0.08 * top, top), curves)

    def _fill_table(self, result: PointLosses) -> None:
        values, functions = result.values, result.functions
        trained, selection = self.scene.training.rows, self.document.selection
        badness = np.abs(values) if result.task is REGRESSION else -values
        others = selection[~np.isin(selection, trained)]
        order = np.append(others, trained[np.argsort(-badness[trained])])
        rows, rest = rows_to_list(order[~np.isnan(values[order])], selection, 4)

        def totals(of: Floats) -> list[str]:
            sums = {name: float(loss(of).sum()) for name, loss in functions.items()}
            return [f"{v:,.0f}" if name == "0/1" else self.cell_text(v) for name, v in sums.items()]

        names = (name.removesuffix(" hinge") for name in functions)
        lines = [heading("point", _ARGUMENTS[result.task][1], *names)]
        for row in rows:
            cells = [str(row + 1), self.cell_text(values[row]), *totals(values[[row]])]
            lines.append(TextLine(cells, (row,)))
        total = TextLine(["sum", "", *totals(values[trained])], bold=True)
        self.sheet.show_lines([*lines, *rest, total])
