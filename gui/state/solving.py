"""Trains the SVM again after each edit of the scene (the data and the model's settings). A quick
problem is solved on the GUI thread, and a slow one in a background process."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from marginlab.gui.jobs.background import GUI_THREAD_BUDGET, JobRunner, Worker
from marginlab.solver import InputError, Problem, Solution
from marginlab.solver.basics.progress import Progress, progress_stage
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import (
    PendingProblems,
    ProblemKey,
    SolutionCache,
    Subproblem,
    solve_each,
)

from .frame import model_of

# A larger problem is never tried on the GUI thread: one iteration could freeze it.
_MOST_KERNEL_POINTS_ON_GUI_THREAD = 1_500
_MOST_FEATURES_ON_GUI_THREAD = 50

_Answers = tuple[dict[ProblemKey, Solution], dict[str, object]]
"""The solutions that were wanted, and what the whole model caches of its predictions."""


def _solve_and_predict(wanted: PendingProblems, earlier: TrainedModel | None) -> _Answers:
    """Solve the wanted problems. With `earlier`, the model so far, also predict every point."""
    found = solve_each(wanted)
    model = earlier and replace(earlier, solutions={**earlier.solutions, **found})
    if not (model and model.answers) or model.failure:
        return found, {}
    with progress_stage("Predicting every point"):
        return found, {name: getattr(model, name) for name in ("predictions", "support")}


class SceneSolver(QObject):
    """Solves each binary problem of the scene, and caches the solutions."""

    changed = Signal()
    progressed = Signal()

    def __init__(self, parent: QObject, worker: type[Worker] = Worker) -> None:
        super().__init__(parent)
        self.solutions: dict[ProblemKey, Solution] = {}
        """The current scene's solutions, without those that are being found or have failed."""
        self.cache = SolutionCache()
        self.error: Exception | None = None
        self.progress = Progress("", 0, 0)
        self.worker = worker(self)
        self._problems: dict[ProblemKey, Subproblem] = {}
        self._requested = TrainedModel(Data(), Model(), {})
        self._model: TrainedModel | None = None
        self._runner = JobRunner(self.worker)
        self._runner.done.connect(self._on_done)
        self._runner.superseded.connect(self._on_superseded)
        self._runner.failed.connect(self._on_failed)
        self._runner.progress.connect(self._on_progress)

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def model_for(self, scene: Scene) -> TrainedModel:
        """The solutions so far as one model. It stays the same object until an edit changes it."""
        self._model = model_of(scene, self.solutions, self._model)
        return self._model

    def stale_solution_for(self, scene: Scene) -> Solution | None:
        """An earlier solution to draw meanwhile, if its features and task are the scene's."""
        stale, data = self.cache.warm_starts.get(scene.class_pair), scene.data
        fits = stale and (stale.problem.d, stale.problem.kind.task) == (data.X.shape[1], data.task)
        return stale if fits else None

    def request(self, scene: Scene, budget: float = GUI_THREAD_BUDGET) -> None:
        """Solve the problems that are not cached: on the GUI thread if that takes at most `budget`
        seconds, or else in the background."""
        self.solutions, self.error, self.progress = {}, None, Progress("", 0, 0)
        self._problems = scene.problems()
        try:
            wanted = self.cache.pending(self._problems)
        except InputError as error:
            self._runner.cancel()
            self._on_failed(error)
            return
        self.solutions = {n: a.solution for n, a in self.cache.solved.items() if n not in wanted}
        if wanted:
            small = all(_is_small(problem) for problem, _, _ in wanted.values())
            # Votes and test points can take seconds to predict, so the same job does that too.
            self._requested = TrainedModel(scene.data, scene.model, self.solutions)
            predicts = len(scene.class_pairs) > 1 or scene.data.uses.any()
            job = partial(_solve_and_predict, wanted, self._requested if predicts else None)
            self._runner.start(job, small, budget)
        else:
            self._runner.cancel()
        if self.busy or not wanted:
            self.changed.emit()

    def cancel(self) -> None:
        if self.busy:
            self._runner.cancel()
            self._on_failed(InputError("Cancelled. The next edit solves again."))

    def _on_done(self, answers: _Answers) -> None:
        found, predictions = answers
        self.cache.store(self._problems, found)
        self.solutions = self.solutions | found
        self._model = replace(self._requested, solutions=self.solutions)
        vars(self._model).update(predictions)  # where `cached_property` looks
        self.changed.emit()

    def _on_superseded(self, answers: _Answers) -> None:
        if self.busy:
            self.cache.warm_starts |= answers[0]
            self.changed.emit()

    def _on_failed(self, error: Exception) -> None:
        self.error = error
        self.changed.emit()

    def _on_progress(self, progress: Progress) -> None:
        self.progress = progress
        self.progressed.emit()


def _is_small(problem: Problem) -> bool:
    few_points = problem.kernel.is_linear or len(problem.y) <= _MOST_KERNEL_POINTS_ON_GUI_THREAD
    return few_points and problem.d <= _MOST_FEATURES_ON_GUI_THREAD
