"""Keeps the numbers in a lesson's text up to date. A slide can quote values such as {{margin}}, and
they are recomputed whenever the user changes the scene (the points and the settings)."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from marginlab.gui.jobs.background import JobRunner
from marginlab.gui.state.document import Document
from marginlab.solver.lessons.lesson import PLACEHOLDER, Slide
from marginlab.solver.lessons.quantities import SolvedScene
from marginlab.solver.lessons.slide_text import SLIDE_PARTS, SlideText, pending_text, section_texts

_MOST_POINTS_ON_GUI_THREAD = 500  # on the GUI thread; with more, the work goes to the background
_PAUSE = 90  # milliseconds between updates in a drag: typesetting at every step would slow it


class Narration(QObject):
    """Holds `texts`: the section's slides so far, with the scene's present values filled in."""

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.slides: tuple[Slide, ...] = ()
        self.texts: list[SlideText] = []
        self.shown: dict[int, SlideText] = {}
        """The last text that was worked out for each place in the section."""
        self._inputs: object = None
        self._task = JobRunner(document.study_worker)
        self._task.done.connect(self._show)
        self._task.failed.connect(lambda error: document.show_error(str(error)))
        self._task.setParent(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._refresh)
        document.changed.connect(self._refresh_soon)
        document.highlight_changed.connect(self._refresh_soon)

    @property
    def lagging(self) -> bool:
        """Whether a drag has left the text behind, for a moment."""
        return self._pause.isActive()

    def follow(self, slides: tuple[Slide, ...], keep: bool = False) -> None:
        """Follow a section's slides so far. With `keep`, remember the text that was shown."""
        self.slides, self._inputs = slides, None
        self.shown = self.shown if keep else {}
        self._task.cancel()
        self._refresh()

    def _refresh_soon(self) -> None:
        if not QApplication.mouseButtons():
            self._refresh()
        elif self.slides and not self._pause.isActive():
            self._pause.start()

    def _refresh(self) -> None:
        if not self.slides:
            return
        document, solving = self.document, self.document.solver
        selection = tuple(document.selection[:2].tolist())
        inputs = (document.scene, solving.solutions, solving.busy, selection, document.fractions)
        if inputs == self._inputs:
            return
        self._inputs = inputs
        if solving.busy:
            self._task.cancel()
        else:
            solved = SolvedScene(document.scene, solving.solutions, selection)
            job = partial(section_texts, self.slides, solved, document.fractions, self.shown)
            self._task.start(
                job, try_on_gui_thread=len(document.scene.data) <= _MOST_POINTS_ON_GUI_THREAD
            )
        if solving.busy or self._task.busy:
            self.texts = [self._text_while_waiting(n) for n in range(len(self.slides))]
            self.changed.emit()

    def _text_while_waiting(self, place: int) -> SlideText:
        """Text that has been shown stays. Its values are dimmed until the scene is solved."""
        slide = self.slides[place]
        if not (text := self.shown.get(place)):
            return pending_text(slide)
        old = self.document.solver.busy and any(map(PLACEHOLDER.search, slide.texts))
        return replace(text, stale=frozenset(SLIDE_PARTS)) if old else text

    def _show(self, texts: list[SlideText]) -> None:
        self.texts, self.shown = texts, dict(enumerate(texts))
        self.changed.emit()
