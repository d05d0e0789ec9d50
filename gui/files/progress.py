"""Runs the File menu's slow jobs, and shows their progress in a notice, a form or a dialog."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QProgressDialog, QPushButton

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.jobs.background import Job, JobRunner, Worker
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.state.document import Document
from marginlab.solver.basics.progress import Progress
from marginlab.solver.basics.user_text import without_option_hints

OnResult = Callable[[Any], object]
"""A function that is called with a job's result."""


class NotifyingJobRunner(JobRunner):
    """A `JobRunner` that shows any error, from its job or from `then`, in the notice bar."""

    def __init__(self, worker: Worker, document: Document) -> None:
        super().__init__(worker)
        self.failed.connect(lambda error: document.show_error(str(error)))
        self.done.connect(document.showing_errors()(lambda result: self._then(result)))

    def run(self, job: Job, quick: bool, then: OnResult) -> None:
        """Run the job in place of any earlier one. Unless it is `quick`, the worker does it."""
        self._then = then
        self.cancel()
        self.start(partial(without_option_hints, job), try_on_gui_thread=quick)


def run_with_progress_bar(
    window: BaseWindow, worker: Worker, title: str, job: Job, then: OnResult
) -> None:
    """Run a job behind a progress dialog. It must write no file, so that Cancel is harmless."""
    bar = QProgressDialog("Starting…", "Cancel", 0, 0, autoClose=False, autoReset=False)
    bar.setParent(window, Qt.WindowType.Dialog)
    bar.setWindowTitle(title)
    runner = NotifyingJobRunner(worker, window.document)

    def show(progress: Progress) -> None:
        bar.setLabelText(progress.text)
        if progress.total:
            bar.setMaximum(progress.total)
            bar.setValue(progress.done)

    def end() -> None:
        runner.cancel()
        bar.hide()
        bar.deleteLater()
        runner.deleteLater()

    runner.progress.connect(show)
    for signal in (runner.done, runner.failed, bar.canceled, bar.rejected):
        signal.connect(end)
    bar.open()
    runner.run(job, False, then)


class JobStatusBox(QPlainTextEdit):
    """A dialog's text box, which runs a job and shows its progress or its error. `button` is
    disabled until there is a result, which goes to `then`."""

    def __init__(self, worker: Worker, button: QPushButton, then: OnResult) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        with_tip(self, "Summary", "What was found, and what needs your attention")
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 12)
        self._button, self.runner = button, JobRunner(worker)
        self.runner.progress.connect(lambda progress: self.setPlainText(progress.text))
        self.runner.failed.connect(lambda error: self.show_error(str(error)))
        self.runner.done.connect(then)

    def start(self, job: Job, text: str, quick: bool) -> None:
        self.show_text(text, ready=False)
        self.runner.start(partial(without_option_hints, job), try_on_gui_thread=quick)

    def show_error(self, reason: str) -> None:
        self.show_text(f"⚠ {reason}", ready=False)

    def show_text(self, text: str, ready: bool = True) -> None:
        """Show this in place of any job's result. The button is greyed unless it is `ready`."""
        self.runner.cancel()
        self.setPlainText(text)
        self._button.setEnabled(ready)
