"""Keeps unsaved work on disk, and brings it back after a crash."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.user_storage import data_folder
from marginlab.gui.lessons.library import Draft, Library
from marginlab.gui.state.document import Notice
from marginlab.gui.state.history import UndoStep
from marginlab.solver import InputError

from .snapshots import Snapshot, Work, abandoned

DELAY = 700
"""Milliseconds from a change to its snapshot."""

log = logging.getLogger(__name__)


class Recovery(QObject):
    """Writes a `Snapshot` of the unsaved work shortly after each change, and restores old ones."""

    _failed = Signal(str)

    def __init__(self, window: BaseWindow, library: Library) -> None:
        super().__init__(window)
        self.window, self.document, self._library = window, window.document, library
        self._recovered: UndoStep | None = None
        self.folder = data_folder() / "recovery"
        self.snapshot = Snapshot(self.folder)
        self._kept: object = []
        self._warned = False
        # Copying arrays and waiting for the disk need no interpreter, so a thread is enough.
        self._thread = ThreadPoolExecutor(1)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._keep)
        self._failed.connect(self._warn)
        self.document.changed.connect(self._schedule)
        self.document.view_requested.connect(self._schedule)
        library.player.changed.connect(self._schedule)
        window.workspace.closed.connect(self._close)

    def restore(self) -> None:
        """Bring back the work of one window that crashed, and offer that of any other."""
        waiting, remarks, retry = abandoned(self.folder), [], None
        try:
            while waiting:
                snapshot = waiting.pop(0)
                try:
                    works, draft = snapshot.read()
                    folder = snapshot.unpack(works, draft) if snapshot.trial.exists() else None
                except Exception as error:  # zipfile and numpy share no class of error
                    log.warning("Cannot read %s: %s", snapshot.file, error)
                    remarks.append(f"A recovery file is damaged: {snapshot.set_aside()}.")
                    continue
                if folder:
                    remarks.append(
                        "MarginLab stopped again after it recovered some work, so that work was "
                        f"not opened. It is saved in {folder}."
                    )
                    retry = partial(self._bring_back, works, draft)
                    break
                if draft and self._library.draft():  # one lesson at a time
                    snapshot.release()
                    remarks.append("Another unsaved lesson waits for the next window.")
                    continue
                with suppress(OSError):
                    snapshot.trial.touch()
                self._bring_back(works, draft, snapshot)
                remarks.insert(0, "This unsaved work is from a window that did not close properly.")
                if draft and works:
                    remarks.append("Leaving the lesson leads to more of it.")
                elif len(works) > 1:
                    remarks.append("Undo leads to more of it.")
                break
        finally:
            for other in waiting:
                other.release()
        text = " ".join(remarks)
        if retry:
            self.document.notice_posted.emit(Notice(text, button="Open It Anyway", action=retry))
        elif waiting:
            text += " Another window left some too."
            self.document.notice_posted.emit(
                Notice(text, button="Recover That", action=self.restore)
            )
        elif remarks:
            self.document.show_notice(text)

    def _bring_back(
        self, works: list[Work], draft: Draft | None, source: Snapshot | None = None
    ) -> None:
        self._library.make_way()
        for work in reversed(works):
            self.document.open(work.scene, work.title, work.path, saved=False)
            self.document.origin.stamp = work.stamp
        if draft:
            self._library.after_saving(partial(self._library.resume, draft))
        self._recovered = self.document.history.current
        self._keep(source)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self, replaced: Snapshot | None = None) -> None:
        """Write a snapshot if the work has changed, and then delete the `replaced` one."""
        if self.window.plot.gesture and not replaced:
            self._timer.start()
            return
        steps = self._library.player.other_work() + self.window.workspace.unsaved_steps()
        draft = self._library.draft()
        on_trial = self.document.history.current is self._recovered
        state = [*steps, draft, self.document.view, on_trial] if steps or draft else []
        if state != self._kept or replaced:
            self._kept = state
            works = [
                Work(self.window.scene_with_zoom(s), s.origin.title, s.origin.path, s.origin.stamp)
                for s in steps
            ]
            self._thread.submit(self._write, works, draft, on_trial, replaced)

    def _write(
        self, works: list[Work], draft: Draft | None, on_trial: bool, replaced: Snapshot | None
    ) -> None:
        try:
            if works or draft:
                self.snapshot.write(works, draft, on_trial)
            else:
                self.snapshot.delete()
            if replaced:
                replaced.delete()
        except (OSError, InputError) as error:
            self._failed.emit(str(error))

    def _warn(self, reason: str) -> None:
        self._kept = []
        if not self._warned:
            self._warned = True
            self.document.show_error(f"Unsaved work would not survive a crash. {reason}")

    def _close(self) -> None:
        """Delete the snapshot, since the user has saved or discarded everything."""
        self._timer.blockSignals(True)
        self._thread.shutdown()
        self.snapshot.delete()
