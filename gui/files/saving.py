"""Save, Save As, and the questions before the window closes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from marginlab.gui.state.document import Notice
from marginlab.gui.state.history import Step
from marginlab.solver.basics.numbers import counted
from marginlab.solver.files.scenefile import EXTENSION, save_scene

from . import recent
from .dialogs import ask_to_write, file_name
from .unsaved import as_seen, unsaved_work
from .writing import MOST_POINTS_HERE, Writing

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

_BUTTON = QMessageBox.StandardButton


class Saving:
    def __init__(self, window: MainWindow, writing: Writing) -> None:
        self.window, self.document, self._writing = window, window.document, writing
        self._discarded: list[Step] = []
        self._closing = False
        """Whether the window is to close once the files are written."""
        self._question: QMessageBox | None = None
        # An answer outlasts a later guard's question, but not a return to work.
        self.document.changed.connect(lambda: self._discarded.clear())
        writing.finished.connect(self._go_on_closing)
        window.close_guards.append(self._may_close)

    def save(self) -> None:
        self._finish_typing()
        self._save(self.document.history.now)

    def save_as(self) -> None:
        self._finish_typing()
        self._ask_where(self.document.history.now)

    def _finish_typing(self) -> None:
        """A field hands its value over when it loses the focus."""
        if isinstance(QApplication.focusWidget(), QLineEdit):
            self.window.plot.setFocus()

    def _save(self, step: Step, then: Callable[[], object] | None = None) -> None:
        if step.origin.path:
            self._write(step, then, step.origin.path)
        else:
            self._ask_where(step, then)

    def _ask_where(self, step: Step, then: Callable[[], object] | None = None) -> None:
        origin = step.origin
        suggestion = (
            origin.path.with_suffix(EXTENSION)
            if origin.path
            else file_name(origin.title, EXTENSION)
        )
        ask_to_write(
            self.window, "Save Scene", suggestion, [EXTENSION], partial(self._write, step, then)
        )

    def _write(self, step: Step, then: Callable[[], object] | None, path: Path) -> None:
        def saved() -> None:
            self.document.mark_saved(step, path)
            recent.remember(path)
            self.document.tell(f"Saved {path.name}.")
            if then:
                then()

        job = partial(save_scene, as_seen(self.window, step), path)
        self._writing.start(job, path, len(step.scene.y) <= MOST_POINTS_HERE, saved)

    # Closing. No dialog blocks, so each answer asks the window to close again.

    def _may_close(self) -> bool:
        self._finish_typing()
        if self._question:
            return False
        if self._writing.busy:
            self._closing = True
            text = "The window closes as soon as the file is written."
            self.document.noticed.emit(Notice(text, button="Stop Writing", action=self._stop))
            return False
        work = [step for step in unsaved_work(self.window) if step not in self._discarded]
        if work:
            self._ask_about(work, [*self._discarded])
        return not work

    def _close(self, discarded: list[Step]) -> None:
        self._discarded = discarded
        self.window.close()

    def _stop(self) -> None:
        self._writing.stop()
        self._go_on_closing(True)

    def _go_on_closing(self, written: bool) -> None:
        closing, self._closing = self._closing, False
        if closing and written:
            self.window.close()

    def _ask_about(self, work: list[Step], discarded: list[Step]) -> None:
        step, document = work[0], self.document
        text = f"Save “{step.origin.title}” ({counted(len(step.scene.y), 'point')}) before closing?"
        save = self._save
        if document.shelved and step is document.shelved[0].now:
            text += "\n\nIt was set aside for the lesson."
        elif step is not document.history.now:
            text += "\n\nYou left it unsaved when you opened something else."
            save = self._ask_where  # its file may hold newer work by now
        buttons = _BUTTON.Save | _BUTTON.Discard | _BUTTON.Cancel
        box = QMessageBox(QMessageBox.Icon.Warning, "Unsaved Work", text, buttons, self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(_BUTTON.Save)
        box.button(_BUTTON.Discard).setText("&Discard")
        if len(work) > 1:
            box.addButton(_BUTTON.NoToAll).setText(f"Discard &All {len(work)}")

        def answered() -> None:
            self._question, answer = None, box.standardButton(box.clickedButton())
            box.deleteLater()
            self._discarded = []
            if answer == _BUTTON.Save:
                save(step, partial(self._close, discarded))
            elif answer in (_BUTTON.Discard, _BUTTON.NoToAll):
                self._close(discarded + (work if answer == _BUTTON.NoToAll else [step]))

        self._question = box
        box.finished.connect(answered)
        box.open()
