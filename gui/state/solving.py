"""Keeps a solution in step with the scene."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from marginlab.gui.jobs.background import BUDGET, Task, Worker
from marginlab.solver import InputError, Solution, solve
from marginlab.solver.scene.scene import Scene

# Past this size, one step between checkpoints can outlast a frame.
_MOST_HERE_WITH_KERNEL = 1_500


class Solving(QObject):
    changed = Signal()
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.solution: Solution | None = None
        """Of the current scene. None while busy, or after `trouble`."""
        self.latest: Solution | None = None
        """The last one found, for whichever scene."""
        self.trouble: Exception | None = None
        self.progress = ""
        self.worker = Worker(self)
        self._task = Task(self.worker)
        self._task.done.connect(self._done)
        self._task.superseded.connect(self._superseded)
        self._task.failed.connect(self._failed)
        self._task.progress.connect(self._progressed)

    @property
    def busy(self) -> bool:
        return self._task.busy

    def request(self, scene: Scene, budget: float = BUDGET) -> None:
        self.solution, self.trouble, self.progress = None, None, ""
        try:
            problem = scene.problem()
        except InputError as error:
            self._task.cancel()
            self._failed(error)
            return
        small = scene.kernel.linear or len(scene.y) <= _MOST_HERE_WITH_KERNEL
        job = partial(solve, problem, scene.formulation, scene.method, self.latest)
        self._task.start(job, small, budget)
        if self.busy:
            self.changed.emit()

    def cancel(self) -> None:
        if self.busy:
            self._task.cancel()
            self._failed(InputError("Cancelled. The next edit solves again."))

    def _done(self, solution: Solution) -> None:
        self.solution = self.latest = solution
        self.changed.emit()

    def _superseded(self, solution: Solution) -> None:
        if self.busy:
            self.latest = solution
            self.changed.emit()

    def _failed(self, error: Exception) -> None:
        self.trouble = error
        self.changed.emit()

    def _progressed(self, text: str) -> None:
        self.progress = text
        self.progressed.emit()
