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
from marginlab.gui.desktop.dialogs import OnPath, ask_to_write, safe_file_name
from marginlab.gui.jobs.background import Job, JobRunner, Worker
from marginlab.solver import InputError
from marginlab.solver.files.atomic import write_files
from marginlab.solver.files.overwriting import check_overwriting
from marginlab.solver.study.needs import Need, require

from .progress import OnResult, run_with_progress_bar

MAX_POINTS_ON_GUI_THREAD = 1_500
"""The most points that are written on the GUI thread. More go to a background process."""

InputFiles = Collection[Path | None]


class FileWriter(QObject):
    """Writes the window's files, the slow ones in a worker process, and reports the outcome."""

    finished = Signal(bool)
    """Emitted when a write ends, with whether it succeeded."""

    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window)
        self.window, self.document = window, window.document
        self.worker = Worker(self)
        self._runners: dict[JobRunner, Path] = {}
        window.workspace.closed.connect(self.cancel_all)

    @property
    def is_busy(self) -> bool:
        return bool(self._runners)

    def is_writing(self, path: Path) -> bool:
        return path in self._runners.values()

    def add_export(
        self, name: str, text: str, ask: Job, needs: Collection[Need], *keys: str, **options: Any
    ) -> QAction:
        """Add a command that calls `ask` if the scene meets the `needs`, and else says why not."""

        def run() -> None:
            with self.document.showing_errors():
                require(self.document.scene, *needs)
                ask()

        return self.window.commands.add(f"export.{name}", text, run, *keys, **options)

    def default_name(self, ending: str) -> Path:
        """Returns a file name made of the scene's title and this ending."""
        return safe_file_name(self.document.origin.title, ending)

    def ask_for_path(self, suggestion: Path, then: OnPath, formats: Collection[str] = ()) -> None:
        """Ask for a file with the suggestion's extension, or with one of `formats`."""
        extensions, reported = [suggestion.suffix, *formats], self.document.showing_errors()(then)
        ask_to_write(self.window, "Export", suggestion, extensions, reported)

    def export(
        self,
        suggestion: Path,
        job: Job,
        inputs: InputFiles = (),
        extra_paths: Callable[[Path], list[Path]] = lambda path: [],
    ) -> None:
        """Ask for a path, run the job with a progress bar, and write the bytes that it returns.

        `inputs` are never overwritten. With `extra_paths`, the job returns a dict of all the files.
        """

        def write(paths: list[Path], content: bytes | dict[Path, bytes]) -> None:
            contents = content.values() if isinstance(content, dict) else [content]
            self.write_bytes(dict(zip(paths, contents, strict=True)))

        def start(path: Path) -> None:
            check_overwriting(path, [*inputs, *self.document.origin.input_files], extra_paths(path))
            then = partial(write, [path, *extra_paths(path)])
            run_with_progress_bar(self.window, self.worker, f"Exporting {path.name}", job, then)

        self.ask_for_path(suggestion, start)

    def export_csv(self, suggestion: Path, text: str, inputs: InputFiles = ()) -> None:
        """Ask for a path, and write the CSV text there. `inputs` are never overwritten."""

        def write(path: Path) -> None:
            check_overwriting(path, inputs)
            # Without the byte order mark, Excel garbles names that are not ASCII.
            self.write_bytes({path: text.encode("utf-8-sig", "replace")})

        self.ask_for_path(suggestion, write)

    def write_bytes(self, files: dict[Path, bytes]) -> None:
        job, text = partial(write_files, files), f"Exported {', '.join(p.name for p in files)}."
        self.start_job(job, next(iter(files)), True, lambda _: self.document.show_notice(text))

    def start_job(self, job: Job, path: Path, quick: bool, then: OnResult) -> None:
        """Run a job that writes `path`, and give its result to `then`. It is tried on the GUI
        thread if it is `quick`. A file that the scene was read from is never overwritten."""
        runner = JobRunner(self.worker)  # one each, or a later job would cancel an earlier one

        def finish(error: Exception | None, result: object = None) -> None:
            del self._runners[runner]
            runner.deleteLater()
            if error is None:
                then(result)
            else:
                known = isinstance(error, InputError)
                self.document.show_error(str(error) if known else f"Cannot write {path}: {error}")
            self.finished.emit(error is None)

        runner.done.connect(lambda result: finish(None, result))
        runner.failed.connect(finish)
        must_wait = self.is_writing(path)
        self._runners[runner] = path
        try:
            check_overwriting(path, self.document.origin.input_files)
        except InputError as error:
            finish(error)
        else:
            runner.start(job, try_on_gui_thread=quick and not must_wait)
        if runner.busy:
            self.document.show_notice(f"Writing {path.name}…")

    def cancel_all(self) -> None:
        """Abandon every write. Writes are atomic, so the old files stay whole."""
        self.worker.close()
        for runner in self._runners:
            runner.cancel()
        self._runners.clear()
