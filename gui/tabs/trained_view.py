"""The base classes of the pages that use the whole trained model, such as its scores, ROC curve and
predictions. `ScoredView` also fits logistic regression, as a baseline."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from marginlab.gui.jobs.background import JobRunner
from marginlab.gui.look.widgets import plain_label
from marginlab.solver.basics.errors import InputError
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.study.evaluation import LogisticScores, scored_use

from .controls import prose
from .result_view import Result, ResultView, StillSolving, why_no_optimum

NO_TEST_SET = "There is no test set yet: make one in Split. Training scores are too optimistic."
_MOST_ROWS, _MOST_FEATURES = 1000, 100
"""With more of either, or with several classes, a job goes straight to the worker."""


class TrainedView(ResultView[Result]):
    """A view that shows some function of the document's trained model."""

    most_on_gui_thread = _MOST_ROWS

    def needed_model(self) -> TrainedModel:
        """The model of all the pairs of classes. If it is missing or hidden, `refresh` ends."""
        if trained := self.document.frame().usable_model:
            return trained
        if self.document.solver.busy:
            raise StillSolving
        several = "One pair of classes has no solution. The side panel says which."
        raise InputError(why_no_optimum(self.document) or several)

    def ask_model(self, function: Callable[..., Result], *args: object, here: bool = True) -> None:
        """Show `function(trained, *args)`."""
        trained = self.needed_model()
        key = _key(trained, *args)
        self.ask(function, trained, *args, here=here and _is_small(trained), key=key)


class ScoredView(TrainedView[Result]):
    """A view that scores the model, and a classifier beside logistic regression. That is fitted
    afterwards, so that the SVM's own scores never wait for it."""

    logistic: LogisticScores | None = None
    _compared: object = None

    def arrange(self, *parts: QWidget | QLayout, above: Sequence[QWidget | QLayout] = ()) -> None:
        self.no_test_set, self.about_logistic = plain_label(NO_TEST_SET, wrap=True), prose()
        super().arrange(self.no_test_set, *parts, self.about_logistic, above=above)
        self._logistic_task = JobRunner(self.document.study_worker)
        self._logistic_task.done.connect(self._take_logistic)
        self._logistic_task.failed.connect(lambda error: self.about_logistic.setText(str(error)))

    def ask_model(self, function: Callable[..., Result], *args: object, here: bool = True) -> None:
        trained = self.needed_model()
        self.no_test_set.setVisible(scored_use(trained) == Use.TRAINING)
        self.about_logistic.setVisible(classes := trained.data.task.has_classes)
        if changed := self._compared != _key(trained, *args):
            self._logistic_task.cancel()
            self._compared, self.logistic = _key(trained, *args), None
            self.about_logistic.setText("Logistic regression is being fitted…")
        super().ask_model(function, *args, here=here)
        if changed and classes:
            pair = self.scene.class_pair if self.of_a_pair else None
            self._logistic_task.start(partial(LogisticScores, trained, pair), _is_small(trained))

    def _take_logistic(self, found: LogisticScores) -> None:
        self.logistic = found
        self.about_logistic.setText(found.description)
        self.show_again()

    def stop(self) -> None:
        super().stop()
        if self._logistic_task.busy:
            self._logistic_task.cancel()
            self._compared = None


def _key(trained: TrainedModel, *args: object) -> tuple[object, ...]:
    """Equal for two models that are made of the same data, settings and solutions."""
    return trained.data, trained.model, *args, *map(trained.solutions.get, trained.class_pairs)


def _is_small(trained: TrainedModel) -> bool:
    n, d = trained.data.X.shape
    return n <= _MOST_ROWS and d <= _MOST_FEATURES and not trained.is_multiclass
