"""Writes files without holding up the window. Of two writes to one file, the later wins."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from marginlab.gui.desktop.dialogs import ask_to_write
from marginlab.gui.jobs.background import Job, Task, Worker
from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.basics.watch import Progress
from marginlab.solver.files.atomic import write_files
from marginlab.solver.files.overwriting import check_outputs

MOST_POINTS_HERE = 1_500
"""More points than this are written by the worker, because they take longer than a frame."""

Inputs = Collection[Path | None]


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

    def export(
        self,
        window: QWidget,
        suggestion: Path,
        job: Job,
        inputs: Inputs = (),
        beside: Callable[[Path], list[Path]] = lambda path: [],
    ) -> None:
        """Ask for a file's name, run a long job under a progress bar, and write the bytes that it
        returns. The file has the suggestion's extension, and may be none of `inputs`.

        If `beside` names further files, the job returns a list, with the bytes of each file.
        """

        def start(path: Path) -> None:
            def write(made: bytes | list[bytes]) -> None:
                contents = made if isinstance(made, list) else [made]
                self.write(dict(zip([path, *beside(path)], contents, strict=True)))

            with self.document.reporting():
                check_outputs(path, [*inputs, *self.document.origin.inputs], beside(path))
                self.with_progress(window, f"Exporting {path.name}", job, write)

        ask_to_write(window, "Export", suggestion, [suggestion.suffix], start)

    def export_csv(self, window: QWidget, suggestion: Path, text: str, inputs: Inputs = ()) -> None:
        """Ask for a file's name, and write this table there."""

        def write(path: Path) -> None:
            with self.document.reporting():
                check_outputs(path, inputs)
                # Without the byte order mark, Excel garbles names that are not ASCII.
                self.write({path: text.encode("utf-8-sig", "replace")})

        ask_to_write(window, "Export", suggestion, [".csv"], write)

    def write(self, files: dict[Path, bytes]) -> None:
        text = f"Exported {', '.join(path.name for path in files)}."
        job = partial(write_files, files)
        self.start(job, next(iter(files)), True, lambda _: self.document.tell(text))

    def start(self, job: Job, path: Path, quick: bool, then: Callable[[Any], object]) -> None:
        """Run a job that writes the file, and give its result to `then`. A file that the scene
        came from is refused."""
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

    def with_progress(
        self, window: QWidget, title: str, job: Job, then: Callable[[Any], object]
    ) -> None:
        """Run a long job under a progress bar, and give its result to `then`. The job itself
        should write nothing, so that Cancel leaves no trace."""
        task, bar = Task(self.worker), QProgressDialog("Starting…", "Cancel", 0, 0)
        bar.setParent(window, Qt.WindowType.Dialog)
        bar.setWindowTitle(title)
        bar.setAutoClose(False)
        bar.setAutoReset(False)

        def show(progress: Progress) -> None:
            bar.setLabelText(progress.text)
            if progress.total:
                bar.setMaximum(progress.total)
                bar.setValue(progress.done)

        def end() -> None:
            task.cancel()
            bar.hide()
            bar.deleteLater()
            task.deleteLater()

        def finish(made: object) -> None:
            end()
            with self.document.reporting():
                then(made)

        task.progress.connect(show)
        task.done.connect(finish)
        task.failed.connect(end)
        task.failed.connect(lambda error: self.document.complain(str(error)))
        bar.canceled.connect(end)
        bar.rejected.connect(end)
        bar.open()
        task.start(job, try_here=False)

    def stop(self) -> None:
        """Abandon every write. Writes are atomic, so the old files stay whole."""
        self.worker.close()
        for task in self._tasks:
            task.cancel()
        self._tasks.clear()
