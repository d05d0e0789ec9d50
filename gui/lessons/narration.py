"""Keeps the words of the step so far true of the scene."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from marginlab.gui.jobs.background import Task
from marginlab.gui.state.document import Document
from marginlab.solver.lessons.lesson import Beat
from marginlab.solver.lessons.quantities import Facts
from marginlab.solver.lessons.telling import Told, pending, tell
from marginlab.solver.text.markup import escaped

_MOST_HERE = 500  # past this, the work between two checkpoints can outlast a frame
_PAUSE = 90  # milliseconds between tellings in a drag: typesetting each would slow it


class Narration(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.beats: tuple[Beat, ...] = ()
        self.told: list[Told] = []
        self._asked: object = None
        self._task = Task(document.study_worker)
        self._task.done.connect(self._show)
        self._task.failed.connect(lambda error: self._show([Told(escaped(str(error)))]))
        self._task.setParent(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._refresh)
        document.changed.connect(self._soon)
        document.pointed.connect(self._soon)

    @property
    def lagging(self) -> bool:
        """Whether a drag has left the words behind, for a moment."""
        return self._pause.isActive()

    def follow(self, beats: tuple[Beat, ...]) -> None:
        self.beats, self._asked = beats, None
        self._task.cancel()
        self._refresh()

    def _soon(self) -> None:
        if not QApplication.mouseButtons():
            self._refresh()
        elif self.beats and not self._pause.isActive():
            self._pause.start()

    def _refresh(self) -> None:
        if not self.beats:
            return
        document, solving = self.document, self.document.solving
        selection = tuple(document.selection[:2].tolist())
        asked = (document.scene, solving.solutions, solving.busy, selection, document.fractions)
        if asked == self._asked:
            return
        self._asked = asked
        if solving.busy:
            self._task.cancel()
        else:
            facts = Facts(document.scene, solving.solutions, selection)
            job = partial(tell, self.beats, facts, document.fractions)
            self._task.start(job, try_here=len(document.scene.data) <= _MOST_HERE)
        if solving.busy or self._task.busy:
            self._show(pending(self.beats))

    def _show(self, told: list[Told]) -> None:
        self.told = told
        self.changed.emit()
