"""The base class of the pages that run a long computation, such as a grid search. It runs in a
background process in short slices, so that partial results are shown and Esc can stop it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout, QProgressBar, QPushButton, QWidget

from marginlab.gui.look.widgets import plain_label, with_tip
from marginlab.solver.basics.progress import Progress
from marginlab.solver.scene.data import Data

from .controls import in_row
from .result_view import Result, ResultView

SliceJob = Callable[[Any, float], Any]
"""Takes the results so far, or None, and a number of seconds to work for. It returns new results,
whose `progress` runs from 0 to 1."""

_FIRST_SLICE, _LONGEST_SLICE = 0.1, 0.8  # seconds; between slices the overlays get the worker


class LongJobView(ResultView[Result]):
    """A view of a long job, with a progress bar and a Stop button. `refresh` calls
    `run_in_slices`."""

    shows_one_pair = False
    partial_result: Any = None
    """The results so far for the current data and options, or None until the first slice ends."""
    _request: tuple[SliceJob, Data | None, object] | None = None
    _seconds, _paused = _FIRST_SLICE, False

    def arrange(self, *parts: QWidget | QLayout, above: Sequence[QWidget | QLayout] = ()) -> None:
        self.bar, self.progress = QProgressBar(textVisible=False), plain_label(muted=True)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedHeight(6)
        self.pause_button, self.progress_row = QPushButton(), QWidget()
        self.pause_button.clicked.connect(
            lambda: self.pause() if self.runner.busy else self.resume()
        )
        self.progress_row.setLayout(in_row(self.bar, self.progress, self.pause_button, stretch=[1]))
        super().arrange(*parts, above=[*above, self.progress_row])
        self.runner.progress.connect(self._show_progress_text)

    @property
    def is_done(self) -> bool:
        return self.partial_result is not None and self.partial_result.progress == 1

    def run_in_slices(self, advance: SliceJob, data: Data | None, options: object) -> None:
        """Call `advance` until it is done. If the data and the `options` are equal to the last
        call's, the results so far are kept."""
        before, self._request = self._request, (advance, data, options)
        if not (before and before[2] == options and _same_data(before[1], data)):
            self.runner.cancel()
            self.partial_result, self._seconds, self._paused = None, _FIRST_SLICE, False
            self.mark_out_of_date()
        self.reshow_result()
        if not (self._paused or self.is_done or self.runner.busy):
            self.resume()
        self._show_progress()

    def resume(self) -> None:
        assert self._request
        self._paused = False
        job = partial(self._request[0], self.partial_result, self._seconds)
        self.runner.start(job, try_on_gui_thread=False)
        self._show_progress()

    def pause(self) -> None:
        self._paused = True
        if self.partial_result is None:
            self.area.show_reason("Stopped.")
        self.stop_work()

    def stop_work(self) -> None:
        super().stop_work()
        self._show_progress()

    def show_reason(self, reason: str) -> None:
        self._request = self.partial_result = None
        super().show_reason(reason)
        self._show_progress()

    def accept_result(self, result: Result) -> None:
        self.partial_result, self._seconds = result, min(1.5 * self._seconds, _LONGEST_SLICE)
        super().accept_result(result)
        if not self.is_done:
            self.resume()
        self._show_progress()

    def accept_stale_result(self, result: Result) -> None:
        """Ignore a result for earlier data or settings."""

    def _show_progress_text(self, progress: Progress) -> None:
        if self.partial_result is None:  # work that comes in one piece can only say how far it is
            self.progress.setText(progress.text)

    def _show_progress(self) -> None:
        busy = self.runner.busy
        share = self.partial_result.progress if self.partial_result else None
        if busy or self.document.stop_work == self.pause:
            self.document.stop_work = self.pause if busy else None
        text = "Stop" if busy else "Go on"
        tip = "Stop the work (Esc)" if busy else "Do the rest of the work"
        self.pause_button.setText(text)
        with_tip(self.pause_button, text, tip)
        self.progress.setText("" if share is None else f"{share:.0%}")
        self.bar.setMaximum(0 if busy and share is None else 1000)
        self.bar.setValue(round(1000 * (share or 0)))
        self.progress_row.setVisible(self._request is not None and not self.is_done)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a window that is minimised works on
            super().hideEvent(event)


def _same_data(one: Data | None, other: Data | None) -> bool:
    return one is other or (one is not None and other is not None and one.same_as(other))
