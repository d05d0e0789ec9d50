"""Keeps a solution in step with each problem that the scene poses."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from marginlab.gui.jobs.background import BUDGET, Task, Worker
from marginlab.solver import InputError, Problem, Solution
from marginlab.solver.basics.watch import Progress
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import Name, Solutions, Subproblem, solve_each

# Past these sizes, one step between checkpoints can outlast a frame.
_MOST_HERE_WITH_KERNEL = 1_500
_MOST_FEATURES_HERE = 50


class Solving(QObject):
    changed = Signal()
    progressed = Signal()

    def __init__(self, parent: QObject, worker: type[Worker] = Worker) -> None:
        super().__init__(parent)
        self.solutions: dict[Name, Solution] = {}
        """Of the current scene. Those that are being found, or met `trouble`, are missing."""
        self.cache = Solutions()
        self.trouble: Exception | None = None
        self.progress = ""
        self.worker = worker(self)
        self._problems: dict[Name, Subproblem] = {}
        self._task = Task(self.worker)
        self._task.done.connect(self._done)
        self._task.superseded.connect(self._superseded)
        self._task.failed.connect(self._failed)
        self._task.progress.connect(self._progressed)

    @property
    def busy(self) -> bool:
        return self._task.busy

    def request(self, scene: Scene, budget: float = BUDGET) -> None:
        self.solutions, self.trouble, self.progress = {}, None, ""
        self._problems = scene.problems()
        try:
            wanted = self.cache.wanted(self._problems)
        except InputError as error:
            self._task.cancel()
            self._failed(error)
            return
        self.solutions = {n: a.solution for n, a in self.cache.answers.items() if n not in wanted}
        if wanted:
            small = all(_is_small(problem) for problem, _, _ in wanted.values())
            self._task.start(partial(solve_each, wanted), small, budget)
        else:
            self._task.cancel()
        if self.busy or not wanted:
            self.changed.emit()

    def forget(self) -> None:
        """Another scene's solutions are no start for this one's, nor fit to show meanwhile."""
        self.cache.latest.clear()

    def cancel(self) -> None:
        if self.busy:
            self._task.cancel()
            self._failed(InputError("Cancelled. The next edit solves again."))

    def _done(self, found: dict[Name, Solution]) -> None:
        self.cache.keep(self._problems, found)
        self.solutions = self.solutions | found
        self.changed.emit()

    def _superseded(self, found: dict[Name, Solution]) -> None:
        if self.busy:
            self.cache.latest |= found
            self.changed.emit()

    def _failed(self, error: Exception) -> None:
        self.trouble = error
        self.changed.emit()

    def _progressed(self, progress: Progress) -> None:
        self.progress = progress.text
        self.progressed.emit()


def _is_small(problem: Problem) -> bool:
    few_points = problem.kernel.linear or len(problem.y) <= _MOST_HERE_WITH_KERNEL
    return few_points and problem.d <= _MOST_FEATURES_HERE
