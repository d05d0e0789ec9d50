"""Keeps unsaved work on disk, and brings it back after a crash."""

from __future__ import annotations

import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QStandardPaths, QTimer, Signal

from marginlab.gui.state.document import Notice
from marginlab.solver import InputError

from .snapshots import Snapshot, Work, abandoned
from .unsaved import as_seen, unsaved_work

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

DELAY = 700
"""Milliseconds from a change to its snapshot."""

log = logging.getLogger(__name__)


class Recovery(QObject):
    _failed = Signal(str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.document = window, window.document
        data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
        self.folder = Path(data) / "recovery"
        self.snapshot = Snapshot(self.folder)
        self._kept: list[object] = []
        self._warned = False
        # Copying arrays and waiting for the disk need no interpreter, so a thread is enough.
        self._thread = ThreadPoolExecutor(1)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._keep)
        self._failed.connect(self._warn)
        self.document.changed.connect(self._schedule)
        self.document.view_requested.connect(self._schedule)
        window.closed.connect(self._close)

    def restore(self) -> None:
        """One dead window's work. Another's waits for the next window, or for a click."""
        waiting, remarks = abandoned(self.folder), []
        try:
            while waiting:
                snapshot = waiting.pop(0)
                try:
                    works = snapshot.read()
                except Exception as error:  # zipfile and numpy share no class of error
                    log.warning("Cannot read %s: %s", snapshot.file, error)
                    remarks.append(f"A recovery file is damaged: {snapshot.set_aside()}.")
                    continue
                self.window.lessons.make_way()
                for work in reversed(works):
                    self.document.open(work.scene, work.title, work.path, saved=False)
                self._keep(snapshot)
                remarks.insert(0, "This unsaved work is from a window that did not close properly.")
                remarks += ["Undo leads to more of it."] * (len(works) > 1)
                break
        finally:
            for other in waiting:
                other.release()
        if waiting:
            text = " ".join([*remarks, "Another window left some too."])
            self.document.noticed.emit(Notice(text, button="Recover That", action=self.restore))
        elif remarks:
            self.document.tell(" ".join(remarks))

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self, replaced: Snapshot | None = None) -> None:
        if self.window.plot.gesture and not replaced:
            self._timer.start()
            return
        steps = unsaved_work(self.window)
        state: list[object] = [*steps, self.document.view] if steps else []
        if state != self._kept or replaced:
            self._kept = state
            works = [Work(as_seen(self.window, s), s.origin.title, s.origin.path) for s in steps]
            self._thread.submit(self._write, works, replaced)

    def _write(self, works: list[Work], replaced: Snapshot | None) -> None:
        try:
            if works:
                self.snapshot.write(works)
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
            self.document.complain(f"Unsaved work would not survive a crash. {reason}")

    def _close(self) -> None:
        """The user has saved or discarded everything."""
        self._timer.blockSignals(True)
        self._thread.shutdown()
        self.snapshot.delete()
