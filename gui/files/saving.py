"""File > Save and Save As for a scene (the points and the model's settings), and the question about
unsaved work when the window closes. An `UndoStep` is one state in the undo history."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit

from marginlab.gui.desktop import dialogs, recent_files
from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Callback
from marginlab.gui.lessons.library import LessonLibrary
from marginlab.gui.state.history import UndoStep
from marginlab.solver.basics.numbers import counted
from marginlab.solver.files.atomic import file_stamp
from marginlab.solver.files.scenefile import EXTENSION, save_scene

from .file_writer import MAX_POINTS_ON_GUI_THREAD, FileWriter


class SceneSaver:
    def __init__(self, window: BaseWindow, library: LessonLibrary, writer: FileWriter) -> None:
        self.window, self.workspace, self.document = window, window.workspace, window.document
        self._library, self._writer = library, writer
        self._discarded: list[UndoStep] = []
        self._is_closing = False
        """Whether the window is to close once the files are written."""
        self._answered_at: UndoStep | None = None
        """The step at which the user chose `_discarded`. Any later edit cancels that choice."""
        writer.finished.connect(self._resume_closing)
        add, tip = window.commands.add, "Save the scene, or your own lesson"
        add("file.save", "&Save", self.save, QKeySequence.StandardKey.Save, tip=tip)
        add("file.save_as", "Save &As…", self.save_as, "Ctrl+Shift+S")
        add("file.quit", "&Quit", window.close, "Ctrl+Q", "Ctrl+W")

    def save(self) -> None:
        self._commit_typed_text()
        if self._library.handles_file_save:
            self._library.save()
        else:
            self._save(self.document.history.current)

    def save_as(self) -> None:
        self._commit_typed_text()
        self._ask_for_path(self.document.history.current)

    def _commit_typed_text(self) -> None:
        if isinstance(QApplication.focusWidget(), QLineEdit):
            self.window.plot.setFocus()  # a field hands its value over when it loses the focus

    def _save(self, step: UndoStep, then: Callback | None = None) -> None:
        path, save_as = step.origin.path, partial(self._ask_for_path, step, then)
        if path is None:
            save_as()
        elif self._writer.is_writing(path):  # its stamp is about to change, by our own doing
            self._write(step, then, path)
        else:
            write = partial(self._write, step, then, path)
            dialogs.confirm_if_changed(self.window, path, step.origin.stamp, write, save_as)

    def _ask_for_path(self, step: UndoStep, then: Callback | None = None) -> None:
        path, write = step.origin.path, partial(self._write, step, then)
        untitled = dialogs.safe_file_name(step.origin.title, EXTENSION)
        name = path.with_suffix(EXTENSION) if path else untitled
        dialogs.ask_to_write(self.window, "Save Scene", name, [EXTENSION], write)

    def _write(self, step: UndoStep, then: Callback | None, path: Path) -> None:
        def saved(_: object) -> None:
            step.origin.stamp = file_stamp(path)
            self.document.mark_saved(step, path)
            recent_files.add_file(path)
            self.document.show_notice(f"Saved {path.name}.")
            if then:
                then()

        job = partial(save_scene, self.window.scene_with_zoom(step), path)
        self._writer.start_job(job, path, len(step.scene.data) <= MAX_POINTS_ON_GUI_THREAD, saved)

    # Closing. No dialog blocks, so each answer asks the window to close again.

    def may_close(self) -> bool:
        """Whether nothing is being written or left unsaved. If not, tell or ask the user."""
        self._commit_typed_text()
        if self._writer.is_busy:
            self._is_closing = True
            text = "The window closes as soon as the file is written."
            self.document.show_notice(text, "Stop Writing", self._cancel_writes)
            return False
        if self._answered_at is not self.document.history.current:
            self._discarded = []
        unsaved = self._library.player.unsaved_other_scenes() + self.workspace.unsaved_steps()
        work = [step for step in unsaved if step not in self._discarded]
        if work:
            self._ask_to_save(work, [*self._discarded])
        return not work

    def _close_discarding(self, discarded: list[UndoStep]) -> None:
        self._discarded, self._answered_at = discarded, self.document.history.current
        self.window.close()

    def _cancel_writes(self) -> None:
        self._writer.cancel_all()
        self._resume_closing(True)

    def _resume_closing(self, written: bool) -> None:
        closing, self._is_closing = self._is_closing, False
        if closing and written:
            self.window.close()

    def _ask_to_save(self, work: list[UndoStep], discarded: list[UndoStep]) -> None:
        step, document = work[0], self.document
        points = counted(len(step.scene.data), "point")
        text = f"Save “{step.origin.title}” ({points}) before closing?"
        save = self._save
        if self.workspace.stashed_work and step is self.workspace.stashed_work[0].current:
            text += "\n\nIt was set aside for the lesson."
        elif step is not document.history.current:
            text += "\n\nYou left it unsaved when you opened something else."
            save = self._ask_for_path  # its file may hold newer work by now
        answers: dict[str, Callback] = {
            "&Save": partial(save, step, partial(self._close_discarding, discarded)),
            "&Discard": partial(self._close_discarding, [*discarded, step]),
        }
        if len(work) > 1:
            answers[f"Discard &All {len(work)}"] = partial(self._close_discarding, discarded + work)
        self._discarded = []  # Cancel takes the earlier answers back
        dialogs.ask_question(self.window, "Unsaved Work", text, answers)
