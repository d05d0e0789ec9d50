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
from marginlab.solver.study.evaluation import LogisticScores, set_to_score

from .controls import note_label
from .result_view import Result, ResultView, StillSolving, why_no_optimum

NO_TEST_SET = "There is no test set yet: make one in Split. Training scores are too optimistic."
_MAX_ROWS, _MAX_FEATURES = 1000, 100
"""With more of either, or with several classes, a job goes straight to the worker."""


class TrainedView(ResultView[Result]):
    """A view that shows some function of the document's trained model."""

    max_on_gui_thread = _MAX_ROWS

    def require_model(self) -> TrainedModel:
        """The model of all the pairs of classes. If it is missing or hidden, `refresh` ends."""
        if trained := self.document.frame().usable_model:
            return trained
        if self.document.solver.busy:
            raise StillSolving
        several = "One pair of classes has no solution. The side panel says which."
        raise InputError(why_no_optimum(self.document) or several)

    def request_for_model(
        self, function: Callable[..., Result], *args: object, inline: bool = True
    ) -> None:
        """Show `function(trained, *args)`."""
        trained = self.require_model()
        key = _cache_key(trained, *args)
        self.request(function, trained, *args, inline=inline and _is_small(trained), key=key)


class ScoredView(TrainedView[Result]):
    """A view of the model's scores. For a classifier it also fits logistic regression to compare
    with, in a separate job, so that the SVM's own scores never wait for it."""

    logistic: LogisticScores | None = None
    _logistic_key: object = None

    def arrange(self, *parts: QWidget | QLayout, above: Sequence[QWidget | QLayout] = ()) -> None:
        self.no_test_set, self.about_logistic = plain_label(NO_TEST_SET, wrap=True), note_label()
        super().arrange(self.no_test_set, *parts, self.about_logistic, above=above)
        self._logistic_task = JobRunner(self.document.study_worker)
        self._logistic_task.done.connect(self._take_logistic)
        self._logistic_task.failed.connect(lambda error: self.about_logistic.setText(str(error)))

    def request_for_model(
        self, function: Callable[..., Result], *args: object, inline: bool = True
    ) -> None:
        trained = self.require_model()
        self.no_test_set.setVisible(set_to_score(trained) == Use.TRAINING)
        self.about_logistic.setVisible(classes := trained.data.task.has_classes)
        if changed := self._logistic_key != _cache_key(trained, *args):
            self._logistic_task.cancel()
            self._logistic_key, self.logistic = _cache_key(trained, *args), None
            self.about_logistic.setText("Logistic regression is being fitted…")
        super().request_for_model(function, *args, inline=inline)
        if changed and classes:
            pair = self.scene.class_pair if self.shows_one_pair else None
            self._logistic_task.start(partial(LogisticScores, trained, pair), _is_small(trained))

    def _take_logistic(self, result: LogisticScores) -> None:
        self.logistic = result
        self.about_logistic.setText(result.description)
        self.reshow_result()

    def stop_work(self) -> None:
        super().stop_work()
        if self._logistic_task.busy:
            self._logistic_task.cancel()
            self._logistic_key = None


def _cache_key(trained: TrainedModel, *args: object) -> tuple[object, ...]:
    """Equal for two models that are made of the same data, settings and solutions."""
    return trained.data, trained.model, *args, *map(trained.solutions.get, trained.class_pairs)


def _is_small(trained: TrainedModel) -> bool:
    n, d = trained.data.X.shape
    return n <= _MAX_ROWS and d <= _MAX_FEATURES and not trained.is_multiclass
