"""The view of a model's scores and confusion matrix, on the training set and the test set."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from marginlab.gui.look.widgets import SegmentedButtons, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.data import Use
from marginlab.solver.scores import AnyScore, ClassificationScore, RegressionScore
from marginlab.solver.solution import Status
from marginlab.solver.study.evaluation import Evaluation
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, POSITIVE, REGRESSION
from marginlab.solver.text.search_report import UNPROVED

from .cell_grid import Cell, CellIndex, CellTable, CellTableView
from .controls import in_column, note_label, unbroken
from .text_table import TextLine, TextTable, comparison_lines, heading, percent, short_name
from .trained_view import ScoredView

_MAX_NUMBERED = 10
"""With more classes, the cells are too small for their counts, so the mistakes are listed too."""
_MAX_MISTAKES = 200
_DEFINITIONS = {
    CLASSIFICATION: (
        f"{unbroken('Precision = TP/(TP + FP).')} {unbroken('Recall = TP/(TP + FN).')} "
        "F1 is their harmonic mean. TP, FP and FN "
        "count the true positives, false positives and false negatives. The interval is Wilson's."
    ),
    REGRESSION: (
        "MSE is the mean squared error, RMSE its square root, and MAE the mean absolute error. "
        "R² = 1 − MSE/(the variance of the targets): it is 1 for a perfect fit."
    ),
    NOVELTY: "An outlier has f < 0. At most a fraction ν of the training points are outliers.",
}
_PREDICTED_CLASS = {
    "test": "predicted class of test points",
    "training": "predicted class of training points",
}
_SETS = {
    "test": ("Test set", "The confusion matrix of the test set"),
    "training": ("Training set", "The confusion matrix of the training set"),
}


class ConfusionPanel(QWidget):
    """A confusion matrix, and each class's precision, recall and F1."""

    chosen = Signal(int, int)
    """The true and the predicted class of the cell that was chosen."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        tip = "Each row is a true class, and each column a predicted one. Click to select points"
        self.matrix = CellTableView(document, "Confusion matrix", tip, lines=6, stretch=0)
        self.matrix.chosen.connect(self.chosen)
        self.mistakes = TextTable(document, "Commonest mistakes", "Click to select the points", 7)
        tip = "Each class in turn is the positive"
        self.classes = TextTable(document, "Scores by class", tip, 11)
        in_column(self, self.matrix, self.mistakes, self.classes)

    def show_score(
        self, score: ClassificationScore, names: Sequence[str], of: str, marked: CellIndex | None
    ) -> None:
        """`of` names the points: "test" or "training"."""
        theme, counts, size = self.document.appearance.theme, score.confusion, len(names)
        totals, wrong = counts.sum(axis=1), counts - np.diag(counts.diagonal())
        crowded = size > _MAX_NUMBERED

        def cell(i: int, j: int) -> Cell:
            count, colour = counts[i, j], theme.good if i == j else theme.bad
            if crowded:  # only the colour can be seen, so even one mistake must show
                depth = 0.25 + 0.7 * count / max(totals[i] if i == j else wrong.max(), 1)
            else:
                depth = 0.12 + 0.35 * count / max(totals[i], 1)
            fill = theme.tint(colour, depth) if count else theme.tint(theme.ink, 0.04)
            about = f"{count:,} of the {totals[i]:,} points of {names[i]} → {names[j]}"
            return Cell("" if crowded else f"{count:,}", fill, i == j, not count, about)

        if size != len(self.matrix.table.cells):
            self.matrix.set_height_policy(lines=3 + min(2 * size, 20))
            self.matrix.updateGeometry()
        cells = [[cell(i, j) for j in range(size)] for i in range(size)]
        table = CellTable(_PREDICTED_CLASS[of], names, "true class", names, cells)
        self.matrix.show_table(table, marked)

        short = [short_name(name) for name in names]
        commonest = np.argsort(-wrong, axis=None, kind="stable")[: np.count_nonzero(wrong)]
        lines = []
        for i, j in (divmod(n, size) for n in commonest[:_MAX_MISTAKES].tolist()):
            texts = [short[i], short[j], f"{counts[i, j]:,}"]
            choose = partial(self.chosen.emit, i, j)
            lines.append(TextLine(texts, bold=(i, j) == marked, action=choose))
        self.mistakes.show_lines([heading("true class", "mistaken for", "points"), *lines])
        self.mistakes.setVisible(crowded and bool(lines))
        by_class = zip(short, score.precision, score.recall, score.f1, strict=True)
        lines = [TextLine([name, *map(percent, shares)]) for name, *shares in by_class]
        self.classes.show_lines([heading("class", "precision", "recall", "F1"), *lines])


def _score_column(score: AnyScore, auc: float | None, interval: bool) -> dict[str, str]:
    """One set's scores as text, by the name of each line."""
    column = {"points": f"{score.count:,}"}
    if isinstance(score, RegressionScore):
        values = {"MSE": score.mse, "RMSE": score.mse**0.5, "MAE": score.mae, "R²": score.r2}
        return column | {name: "–" if math.isnan(x) else show(x) for name, x in values.items()}
    if not isinstance(score, ClassificationScore):
        fraction = percent(score.outliers / score.count)
        return column | {"outliers": f"{score.outliers:,}", "outlier rate": fraction}
    low, high = score.accuracy_interval
    column["errors"] = f"{score.errors:,}"
    column["error rate"], column["accuracy"] = percent(score.error_rate), percent(score.accuracy)
    column["95% interval"] = f"{100 * low:.1f}–{high:.1%}" if interval else ""
    if auc is not None:
        shares = {"precision": score.precision, "recall": score.recall, "F1": score.f1}
        column |= {name: percent(each[POSITIVE]) for name, each in shares.items()}
        column["AUC"] = "–" if math.isnan(auc) else f"{auc:.4f}"
    return column


class ScoresView(ScoredView[Evaluation]):
    shows_one_pair = False

    def build(self) -> None:
        self._chosen: tuple[AnyScore, CellIndex] | None = None
        """The cell that was last chosen, and the score whose matrix it is in."""
        self.unproved = plain_label(UNPROVED, wrap=True)
        self.scores = TextTable(self.document, "Scores", "The model's scores on each set of points")
        self.sets, self.notes = SegmentedButtons(_SETS), note_label()
        self.confusion = ConfusionPanel(self.document)
        self.sets.chosen.connect(self._choose_set)
        self.confusion.chosen.connect(self._choose_cell)
        self.arrange(self.unproved, self.scores, self.sets, self.confusion, self.notes)

    def refresh(self) -> None:
        self.request_for_model(Evaluation)

    def _shown_set(self, result: Evaluation) -> str:
        tested = "test" in result.scores and not self.settings.training_confusion
        return "test" if tested else "training"

    def show_result(self, result: Evaluation) -> None:
        trained, areas, tested = result.trained, result.auc_by_set, "test" in result.scores
        columns = {
            name: _score_column(score, areas.get(name), tested and name != "training")
            for name, score in result.scores.items()
        }
        if rival := self.logistic:
            auc = rival.curves.auc if rival.curves else math.nan
            columns["logistic"] = _score_column(rival.score, auc if areas else None, tested)
        self.scores.show_lines(comparison_lines(columns, bold=("accuracy", "MSE")))
        self.unproved.setVisible(trained.status == Status.NOT_CONVEX)
        notes = [_DEFINITIONS[trained.data.task]]
        if areas:
            notes.insert(0, f"The positive class is {trained.classes[POSITIVE]}.")
            notes.append("AUC is the area under the ROC curve.")
        self.notes.setText(" ".join(notes))
        name = self._shown_set(result)
        score = result.scores[name]
        self.sets.show_value(name)
        self.sets.setVisible(tested and isinstance(score, ClassificationScore))
        self.confusion.setVisible(isinstance(score, ClassificationScore))
        if isinstance(score, ClassificationScore):
            cell = self._chosen[1] if self._chosen and self._chosen[0] is score else None
            self.confusion.show_score(score, trained.classes, name, cell)

    def _choose_set(self, name: str) -> None:
        self.edit_settings("Choose the set", training_confusion=name == "training")

    def _choose_cell(self, truth: int, predicted: int) -> None:
        if self.up_to_date:
            name = self._shown_set(self.result)
            self._chosen = self.result.scores[name], (truth, predicted)
            self.document.select(self.result.confusion_rows(Use[name.upper()], truth, predicted))
            self.reshow_result()
