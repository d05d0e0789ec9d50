"""Writes files without holding up the window. Of two writes to one file, the later wins."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from marginlab.gui.jobs.background import Job, Task, Worker
from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.files.overwriting import check_outputs

MOST_POINTS_HERE = 1_500
"""As text, more take longer than a frame."""


class Writing(QObject):
    finished = Signal(bool)
    """Whether a file was written."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.worker = Worker(self)
        self._tasks: dict[Task, Path] = {}

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def under_way(self, path: Path) -> bool:
        return path in self._tasks.values()

    def start(self, job: Job, path: Path, quick: bool, then: Callable[[], object]) -> None:
        self.start_with_result(job, path, quick, lambda _: then())

    def start_with_result(
        self, job: Job, path: Path, quick: bool, then: Callable[[Any], object]
    ) -> None:
        """`then` is given what the job returned. A file that the scene came from is refused."""
        try:
            check_outputs(path, self.document.origin.inputs)
        except InputError as error:
            self.document.complain(str(error))
            self.finished.emit(False)
            return
        task = Task(self.worker)  # one each, or a later file would replace an earlier one

        def finish(error: Exception | None, result: object = None) -> None:
            del self._tasks[task]
            task.deleteLater()
            if error is None:
                then(result)
            else:
                clear = isinstance(error, InputError)
                self.document.complain(str(error) if clear else f"Cannot write {path}: {error}")
            self.finished.emit(error is None)

        task.done.connect(lambda result: finish(None, result))
        task.failed.connect(finish)
        must_wait = self.under_way(path)
        self._tasks[task] = path
        task.start(job, try_here=quick and not must_wait)
        if task.busy:
            self.document.tell(f"Writing {path.name}…")

    def stop(self) -> None:
        """Writes are atomic, so the old files stay whole."""
        self.worker.close()
        for task in self._tasks:
            task.cancel()
        self._tasks.clear()
