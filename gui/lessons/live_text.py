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

_MAX_POINTS_ON_GUI_THREAD = 500  # with more, the work goes to the worker process
_DRAG_INTERVAL = 90  # milliseconds between updates: typesetting at every step would slow a drag


class LiveText(QObject):
    """Holds `texts`: the section's slides so far, with the scene's present values filled in."""

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.slides: tuple[Slide, ...] = ()
        self.texts: list[SlideText] = []
        self.shown: dict[int, SlideText] = {}
        """The last text that was worked out for each slide, by its index in the section."""
        self._inputs: object = None
        self._runner = JobRunner(document.study_worker)
        self._runner.done.connect(self._set_texts)
        self._runner.failed.connect(lambda error: document.show_error(str(error)))
        self._runner.setParent(self)
        self._drag_timer = QTimer(self, singleShot=True, interval=_DRAG_INTERVAL)
        self._drag_timer.timeout.connect(self._refresh)
        document.changed.connect(self._refresh_soon)
        document.highlight_changed.connect(self._refresh_soon)

    @property
    def is_lagging(self) -> bool:
        """Whether the text is waiting to be updated during a drag."""
        return self._drag_timer.isActive()

    def set_slides(self, slides: tuple[Slide, ...], keep: bool = False) -> None:
        """Sets the section's slides up to the current one. With `keep`, their last texts are
        remembered, to be shown while new values are computed."""
        self.slides, self._inputs = slides, None
        self.shown = self.shown if keep else {}
        self._runner.cancel()
        self._refresh()

    def _refresh_soon(self) -> None:
        if not QApplication.mouseButtons():
            self._refresh()
        elif self.slides and not self._drag_timer.isActive():
            self._drag_timer.start()

    def _refresh(self) -> None:
        if not self.slides:
            return
        document, solver = self.document, self.document.solver
        selection = tuple(document.selection[:2].tolist())
        inputs = (document.scene, solver.solutions, solver.busy, selection, document.fractions)
        if inputs == self._inputs:
            return
        self._inputs = inputs
        if solver.busy:
            self._runner.cancel()
        else:
            solved = SolvedScene(document.scene, solver.solutions, selection)
            job = partial(section_texts, self.slides, solved, document.fractions, self.shown)
            is_small = len(document.scene.data) <= _MAX_POINTS_ON_GUI_THREAD
            self._runner.start(job, try_on_gui_thread=is_small)
        if solver.busy or self._runner.busy:
            self.texts = [self._text_while_waiting(n) for n in range(len(self.slides))]
            self.changed.emit()

    def _text_while_waiting(self, index: int) -> SlideText:
        """Text that has been shown stays. Its values are dimmed until the scene is solved."""
        slide = self.slides[index]
        if not (text := self.shown.get(index)):
            return pending_text(slide)
        old = self.document.solver.busy and any(map(PLACEHOLDER.search, slide.texts))
        return replace(text, stale=frozenset(SLIDE_PARTS)) if old else text

    def _set_texts(self, texts: list[SlideText]) -> None:
        self.texts, self.shown = texts, dict(enumerate(texts))
        self.changed.emit()
