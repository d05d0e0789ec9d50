"""The Test stage's first view: the scores on the training set and on the test set."""

import math

from marginlab.gui.look.widgets import Choice, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.data import Use
from marginlab.solver.scores import AnyScore, RegressionScore, Score
from marginlab.solver.solution import Status
from marginlab.solver.study.evaluation import Evaluation, evaluate
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, POSITIVE, REGRESSION
from marginlab.solver.text.validation import UNPROVED

from .confusion import Confusion, percent
from .controls import keep
from .section import prose, unbroken
from .sheet import Line, Sheet, heading
from .trained_view import ScoredView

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
_SETS = {
    "test": ("Test set", "The confusion matrix of the test set"),
    "training": ("Training set", "The confusion matrix of the training set"),
}


def _column(score: AnyScore, auc: float | None, interval: bool) -> dict[str, str]:
    """One set's scores as text, by the name of each line."""
    column = {"points": f"{score.count:,}"}
    if isinstance(score, RegressionScore):
        values = {"MSE": score.mse, "RMSE": score.mse**0.5, "MAE": score.mae, "R²": score.r2}
        return column | {name: "–" if math.isnan(x) else show(x) for name, x in values.items()}
    if not isinstance(score, Score):
        fraction = percent(score.outliers / score.count)
        return column | {"outliers": f"{score.outliers:,}", "outlier rate": fraction}
    low, high = score.accuracy_interval
    column["errors"] = f"{score.errors:,}"
    column["error rate"], column["accuracy"] = percent(score.rate), percent(score.accuracy)
    column["95% interval"] = f"{100 * low:.1f}–{high:.1%}" if interval else ""
    if auc is not None:
        shares = {"precision": score.precision, "recall": score.recall, "F1": score.f1}
        column |= {name: percent(each[POSITIVE]) for name, each in shares.items()}
        column["AUC"] = "–" if math.isnan(auc) else f"{auc:.4f}"
    return column


class ScoresView(ScoredView):
    of_a_pair = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.found: Evaluation | None = None
        self._cell: tuple[int, int] | None = None
        self.unproved = plain_label(UNPROVED, wrap=True)
        self.scores = Sheet(document, "Scores", "The model's scores on each set of points")
        self.sets, self.confusion, self.story = Choice(_SETS), Confusion(document), prose()
        self.sets.chosen.connect(self._choose_set)
        self.confusion.chosen.connect(self._choose_cell)
        parts = self.scores, self.sets, self.confusion, self.story
        self.arrange(self.no_test_set, self.unproved, *parts, self.about_logistic)

    def refresh(self) -> None:
        self.ask(evaluate)

    def _shown_set(self, found: Evaluation) -> str:
        tested = "test" in found.scores and not self.settings.training_confusion
        return "test" if tested else "training"

    def show_answer(self, found: Evaluation) -> None:
        if found is not self.found:
            self.found, self._cell = found, None
        trained, tested = found.trained, "test" in found.scores
        columns = {
            name: _column(score, found.areas.get(name), tested and name != "training")
            for name, score in found.scores.items()
        }
        if rival := self.logistic:
            auc = rival.curves.auc if rival.curves else math.nan
            columns["logistic"] = _column(rival.score, auc if found.areas else None, tested)
        rows = (
            [key, *(each.get(key, "") for each in columns.values())] for key in columns["training"]
        )
        lines = [Line(row, lit=row[0] in ("accuracy", "MSE")) for row in rows if any(row[1:])]
        self.scores.show_lines([heading("", *columns), *lines])
        self.unproved.setVisible(trained.status == Status.NOT_CONVEX)
        story = [_DEFINITIONS[trained.data.task]]
        if found.areas:
            story.insert(0, f"The positive class is {trained.classes[POSITIVE]}.")
            story.append("AUC is the area under the ROC curve.")
        self.story.setText(" ".join(story))
        name = self._shown_set(found)
        score = found.scores[name]
        self.sets.show_value(name)
        self.sets.setVisible(tested and isinstance(score, Score))
        self.confusion.setVisible(isinstance(score, Score))
        if isinstance(score, Score):
            self.confusion.show_score(score, trained.classes, name, self._cell)

    def _choose_set(self, name: str) -> None:
        self._cell = None
        keep(self.document, "Choose the set", training_confusion=name == "training")

    def _choose_cell(self, truth: int, predicted: int) -> None:
        if self.found and self.section.current:
            self._cell, use = (truth, predicted), Use[self._shown_set(self.found).upper()]
            self.document.select(self.found.rows_in(use, truth, predicted))
            self.section.show_again()
