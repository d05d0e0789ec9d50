"""Keeps a copy of unsaved work on disk, to restore after a crash: each scene (the data and the
settings) that was edited, and any lesson that is being written (a draft)."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.user_storage import data_folder
from marginlab.gui.lessons.library import LessonDraft, LessonLibrary
from marginlab.gui.state.history import UndoStep
from marginlab.solver import InputError

from .recovery_file import RecoveryFile, UnsavedScene, claim_crashed_files

SAVE_DELAY_MS = 700

log = logging.getLogger(__name__)


class CrashRecovery(QObject):
    """Writes unsaved work to this window's `RecoveryFile` shortly after each change."""

    _failed = Signal(str)

    def __init__(self, window: BaseWindow, library: LessonLibrary) -> None:
        super().__init__(window)
        self.window, self.document, self._library = window, window.document, library
        self._recovered_step: UndoStep | None = None
        self.folder = data_folder() / "recovery"
        self.own_file = RecoveryFile(self.folder)
        self._saved_state: object = []
        self._has_warned = False
        # Copying arrays and waiting for the disk need no interpreter, so a thread is enough.
        self._thread = ThreadPoolExecutor(1)
        self._timer = QTimer(self, singleShot=True, interval=SAVE_DELAY_MS)
        self._timer.timeout.connect(self._save_if_changed)
        self._failed.connect(self._warn_once)
        self.document.changed.connect(self._schedule_save)
        self.document.view_requested.connect(self._schedule_save)
        library.player.changed.connect(self._schedule_save)
        window.workspace.closed.connect(self._close)

    def restore(self) -> None:
        """Bring back the work of one window that crashed, and offer that of any other."""
        waiting, remarks, retry = claim_crashed_files(self.folder), [], None
        try:
            while waiting:
                found = waiting.pop(0)
                try:
                    scenes, draft = found.read()
                    is_suspect = found.crash_marker.exists()
                    folder = found.save_as_ordinary_files(scenes, draft) if is_suspect else None
                except Exception as error:  # zipfile and numpy share no class of error
                    log.warning("Cannot read %s: %s", found.file, error)
                    remarks.append(f"A recovery file is damaged: {found.move_to_damaged()}.")
                    continue
                if folder:
                    remarks.append(
                        "MarginLab stopped again after it recovered some work, so that work was "
                        f"not opened. It is saved in {folder}."
                    )
                    retry = partial(self._reopen, scenes, draft)
                    break
                if draft and self._library.unsaved_draft():  # one lesson at a time
                    found.unlock()
                    remarks.append("Another unsaved lesson waits for the next window.")
                    continue
                with suppress(OSError):
                    found.crash_marker.touch()
                self._reopen(scenes, draft, found)
                remarks.insert(0, "This unsaved work is from a window that did not close properly.")
                if draft and scenes:
                    remarks.append("Leaving the lesson leads to more of it.")
                elif len(scenes) > 1:
                    remarks.append("Undo leads to more of it.")
                break
        finally:
            for other in waiting:
                other.unlock()
        text = " ".join(remarks)
        if retry:
            self.document.show_notice(text, "Open It Anyway", retry)
        elif waiting:
            text += " Another window left some too."
            self.document.show_notice(text, "Recover That", self.restore)
        elif remarks:
            self.document.show_notice(text)

    def _reopen(
        self, scenes: list[UnsavedScene], draft: LessonDraft | None, old: RecoveryFile | None = None
    ) -> None:
        self._library.leave_built_in_lesson()
        for scene, origin in reversed(scenes):
            self.document.open(scene, origin.title, origin.path, saved=False)
            self.document.origin.stamp = origin.stamp
        if draft:
            self._library.save_changes_then(partial(self._library.restore_draft, draft))
        self._recovered_step = self.document.history.current
        self._save_if_changed(old)

    def _schedule_save(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _save_if_changed(self, replaced: RecoveryFile | None = None) -> None:
        """Write the recovery file if the work has changed, and then delete the `replaced` one."""
        if self.window.plot.gesture and not replaced:
            self._timer.start()
            return
        steps = self._library.player.unsaved_other_scenes() + self.window.workspace.unsaved_steps()
        draft = self._library.unsaved_draft()
        is_untouched = self.document.history.current is self._recovered_step
        state = [*steps, draft, self.document.view, is_untouched] if steps or draft else []
        if state == self._saved_state and not replaced:
            return
        self._saved_state = state
        scenes = [(self.window.scene_with_zoom(step), copy(step.origin)) for step in steps]

        def write() -> None:
            try:
                if scenes or draft:
                    self.own_file.write(scenes, draft, is_untouched)
                else:
                    self.own_file.delete()
                if replaced:
                    replaced.delete()
            except (OSError, InputError) as error:
                self._failed.emit(str(error))

        self._thread.submit(write)

    def _warn_once(self, reason: str) -> None:
        self._saved_state = []
        if not self._has_warned:
            self._has_warned = True
            self.document.show_error(f"Unsaved work would not survive a crash. {reason}")

    def _close(self) -> None:
        """Delete the recovery file, since the user has saved or discarded everything."""
        self._timer.blockSignals(True)
        self._thread.shutdown()
        self.own_file.delete()
