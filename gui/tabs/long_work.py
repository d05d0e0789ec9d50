"""Long work for a tab: done in the worker a slice at a time, shown as it grows, stopped by Esc."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from marginlab.gui.jobs.background import Task
from marginlab.gui.look.widgets import described, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.basics.watch import Progress
from marginlab.solver.scene.data import Data

from .controls import in_row
from .section import Section

Advance = Callable[[Any, float], Any]
"""Takes the results so far, or None, and a number of seconds to work for. It returns new results,
whose `progress` runs from 0 to 1."""

_FIRST_SLICE, _LONGEST_SLICE = 0.1, 0.8  # seconds; between slices the overlays get the worker


class LongWork(QWidget):
    """A bar and a button, which take room only while there is work left."""

    def __init__(self, document: Document, section: Section) -> None:
        super().__init__()
        self._document, self._section = document, section
        self._question: tuple[Data | None, object] | None = None
        self._task = Task(document.study_worker)
        self._advance: Advance | None = None
        self._seconds, self._stopped = _FIRST_SLICE, False
        self.found: Any = None
        self.bar, self.button = QProgressBar(maximum=1000), QPushButton()
        self.progress = plain_label(muted=True)
        self.bar.setAccessibleName("Progress")
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(6)
        self.button.clicked.connect(lambda: self.stop() if self._task.busy else self.go_on())
        self.setLayout(in_row(self.bar, self.progress, self.button, stretch=(1,)))
        self._task.done.connect(self._arrived)
        self._task.failed.connect(lambda error: self.refuse(str(error)))
        self._task.progress.connect(self._hear)
        self._show_state()

    @property
    def done(self) -> bool:
        return self.found is not None and self.found.progress == 1

    def ask(self, data: Data | None, terms: object, advance: Advance) -> None:
        """The same data and terms keep what has been found."""
        before = self._question
        same = before and before[1] == terms and _same(before[0], data)
        self._question, self._advance = (data, terms), advance
        if not same:
            self._task.cancel()
            self.found, self._seconds, self._stopped = None, _FIRST_SLICE, False
            self._section.wait()
        elif self.found is not None:
            self._section.answer(self.found)
        if not (self._stopped or self.done or self._task.busy):
            self.go_on()
        self._show_state()

    def refuse(self, reason: str) -> None:
        self._task.cancel()
        self._question = self._advance = self.found = None
        self._section.show_unavailable(reason)
        self._show_state()

    def go_on(self) -> None:
        assert self._advance
        self._stopped = False
        self._task.start(partial(self._advance, self.found, self._seconds), try_here=False)
        self._show_state()

    def stop(self) -> None:
        self._stopped = True
        self._task.cancel()
        if self.found is None:
            self._section.show_unavailable("Stopped.")
        self._show_state()

    def _arrived(self, found: object) -> None:
        self.found, self._seconds = found, min(1.5 * self._seconds, _LONGEST_SLICE)
        self._section.answer(found)
        if not self.done:
            self.go_on()
        self._show_state()

    def _hear(self, progress: Progress) -> None:
        """Work that comes in one piece can only say how far it is."""
        if self.found is None:
            self.progress.setText(progress.text)

    def _show_state(self) -> None:
        busy, document = self._task.busy, self._document
        if busy or document.stop_work == self.stop:
            document.stop_work = self.stop if busy else None
        text = "Stop" if busy else "Go on"
        self.button.setText(text)
        described(self.button, text, "Stop the work (Esc)" if busy else "Do the rest of the work")
        unknown = busy and self.found is None
        self.progress.setText("" if self.found is None else f"{self.found.progress:.0%}")
        self.bar.setMaximum(0 if unknown else 1000)
        self.bar.setValue(0 if self.found is None else round(1000 * self.found.progress))
        self.setVisible(self._advance is not None and not self.done)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a window that is minimised works on
            self._task.cancel()
            if self._document.stop_work == self.stop:
                self._document.stop_work = None


def _same(one: Data | None, other: Data | None) -> bool:
    return one is other or (one is not None and other is not None and one.same_as(other))
