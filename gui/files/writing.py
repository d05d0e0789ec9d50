"""The steps that every export and save shares: ask for a file name, run a job, and write.

Files are written without holding up the window. Of two writes to one file, the later wins.
"""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import ask_to_write, safe_file_name
from marginlab.gui.jobs.background import Job, JobRunner, Worker
from marginlab.solver import InputError
from marginlab.solver.files.atomic import write_files
from marginlab.solver.files.overwriting import check_overwriting
from marginlab.solver.study.needs import Need, require

from .progress import Receiver, run_with_progress_bar

MOST_POINTS_ON_GUI_THREAD = 1_500
"""The most points that are written on the GUI thread. More go to a background process."""

Inputs = Collection[Path | None]


class Writing(QObject):
    """Writes the window's files, the slow ones in a worker process, and reports the outcome."""

    finished = Signal(bool)
    """Whether a file was written."""

    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window)
        self._window, self.document = window, window.document
        self.worker = Worker(self)
        self._tasks: dict[JobRunner, Path] = {}
        window.workspace.closed.connect(self.stop)

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def is_writing(self, path: Path) -> bool:
        return path in self._tasks.values()

    def add_export(
        self, name: str, text: str, ask: Job, needs: Collection[Need], *keys: str, **about: Any
    ) -> QAction:
        """Add a command that calls `ask` if the scene meets the `needs`, and else says why not."""

        def run() -> None:
            with self.document.showing_errors():
                require(self.document.scene, *needs)
                ask()

        return self._window.commands.add(f"export.{name}", text, run, *keys, **about)

    def suggest(self, ending: str) -> Path:
        """Returns a file name made of the scene's title and this ending."""
        return safe_file_name(self.document.origin.title, ending)

    def ask_where(
        self, suggestion: Path, then: Callable[[Path], object], formats: Collection[str] = ()
    ) -> None:
        """Ask for a file with the suggestion's extension, or with one of `formats`."""
        extensions, reported = [suggestion.suffix, *formats], self.document.showing_errors()(then)
        ask_to_write(self._window, "Export", suggestion, extensions, reported)

    def export(
        self,
        suggestion: Path,
        job: Job,
        inputs: Inputs = (),
        beside: Callable[[Path], list[Path]] = lambda path: [],
    ) -> None:
        """Ask for a file that is none of `inputs`, and write there the bytes that a long job
        returns. If `beside` names further files, the job returns a list of each file's bytes."""

        def write(paths: list[Path], made: bytes | list[bytes]) -> None:
            self.write(dict(zip(paths, made if isinstance(made, list) else [made], strict=True)))

        def start(path: Path) -> None:
            check_overwriting(path, [*inputs, *self.document.origin.input_files], beside(path))
            then = partial(write, [path, *beside(path)])
            run_with_progress_bar(self._window, self.worker, f"Exporting {path.name}", job, then)

        self.ask_where(suggestion, start)

    def export_csv(self, suggestion: Path, text: str, inputs: Inputs = ()) -> None:
        """Ask for a file that is none of `inputs`, and write this table there."""

        def write(path: Path) -> None:
            check_overwriting(path, inputs)
            # Without the byte order mark, Excel garbles names that are not ASCII.
            self.write({path: text.encode("utf-8-sig", "replace")})

        self.ask_where(suggestion, write)

    def write(self, files: dict[Path, bytes]) -> None:
        text = f"Exported {', '.join(path.name for path in files)}."
        job = partial(write_files, files)
        self.start(job, next(iter(files)), True, lambda _: self.document.show_notice(text))

    def start(self, job: Job, path: Path, quick: bool, then: Receiver) -> None:
        """Run a job that writes the file, and give its result to `then`. A file that the scene
        came from is refused."""
        try:
            check_overwriting(path, self.document.origin.input_files)
        except InputError as error:
            self.document.show_error(str(error))
            self.finished.emit(False)
            return
        task = JobRunner(self.worker)  # one each, or a later file would replace an earlier one

        def finish(error: Exception | None, result: object = None) -> None:
            del self._tasks[task]
            task.deleteLater()
            if error is None:
                then(result)
            else:
                clear = isinstance(error, InputError)
                self.document.show_error(str(error) if clear else f"Cannot write {path}: {error}")
            self.finished.emit(error is None)

        task.done.connect(lambda result: finish(None, result))
        task.failed.connect(finish)
        must_wait = self.is_writing(path)
        self._tasks[task] = path
        task.start(job, try_on_gui_thread=quick and not must_wait)
        if task.busy:
            self.document.show_notice(f"Writing {path.name}…")

    def stop(self) -> None:
        """Abandon every write. Writes are atomic, so the old files stay whole."""
        self.worker.close()
        for task in self._tasks:
            task.cancel()
        self._tasks.clear()
