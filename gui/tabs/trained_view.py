"""The base classes of the views of a trained model."""

from collections.abc import Callable
from functools import partial

from marginlab.gui.jobs.background import Job, Task
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.study.evaluation import LogisticScores, logistic_scores, scored_use

from .section import prose, why_no_optimum
from .study_view import StudyView

NO_TEST_SET = "There is no test set yet: make one in Split. Training scores are too optimistic."
_MOST_ROWS, _MOST_FEATURES = 1000, 100
"""With more of either, or with several classes, a job goes straight to the worker."""


class TrainedView(StudyView):
    """A view whose `section` shows some function of the document's trained model."""

    _question: tuple[object, ...] = ()
    _job: Job

    def ask(self, function: Callable[..., object], *options: object, quick: bool = True) -> None:
        """Show `function(trained, *options)`, or why there is no trained model."""
        document = self.document
        if trained := document.frame().trained:
            solutions = (trained.solutions[pair] for pair in trained.class_pairs)
            if (question := (trained.data, trained.model, *options, *solutions)) != self._question:
                self._question, self._job = question, partial(function, trained, *options)
            self.show_job(trained, quick and _is_small(trained))
        elif document.solving.busy:
            self.section.wait()
        else:
            several = "One pair of classes has no solution. The side panel says which."
            self.section.show_unavailable(why_no_optimum(document) or several)

    def show_job(self, trained: TrainedModel, try_here: bool) -> None:
        self.section.ask(self._job, try_here)


class ScoredView(TrainedView):
    """A view that scores the model, and a classifier beside logistic regression. That is fitted
    afterwards, so that the SVM's own scores never wait for it."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.logistic: LogisticScores | None = None
        self.no_test_set, self.about_logistic = plain_label(NO_TEST_SET, wrap=True), prose()
        self._compared: Job | None = None
        self._task = Task(document.study_worker)
        self._task.done.connect(self._compare)
        self._task.failed.connect(lambda error: self.about_logistic.setText(str(error)))

    def show_job(self, trained: TrainedModel, try_here: bool) -> None:
        self.no_test_set.setVisible(scored_use(trained) == Use.TRAINING)
        self.about_logistic.setVisible(classes := trained.data.task.has_classes)
        if changed := self._compared is not self._job:
            self._task.cancel()
            self._compared, self.logistic = self._job, None
            self.about_logistic.setText("Logistic regression is being fitted…")
        super().show_job(trained, try_here)
        if changed and classes:
            pair = self.document.scene.class_pair if self.of_a_pair else None
            self._task.start(partial(logistic_scores, trained, pair), _is_small(trained))

    def _compare(self, found: LogisticScores) -> None:
        self.logistic = found
        self.about_logistic.setText(found.description)
        self.section.show_again()

    def rest(self) -> None:
        if self._task.busy:
            self._task.cancel()
            self._compared = None


def _is_small(trained: TrainedModel) -> bool:
    n, d = trained.data.X.shape
    return n <= _MOST_ROWS and d <= _MOST_FEATURES and not trained.several
