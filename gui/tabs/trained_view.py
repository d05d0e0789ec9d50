"""What the views of a trained model share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QPushButton

from marginlab.gui.jobs.background import Job
from marginlab.gui.look.widgets import Count, described
from marginlab.gui.state.document import Document
from marginlab.solver.scene.data import Use

from .section import Section, why_no_optimum
from .tab import Tab

NO_TEST_SET = "There is no test set yet: make one in Split. Training scores are too optimistic."
_MOST_HERE = 1000
"""With more rows than this, a job goes straight to the worker."""


def set_remark(use: Use, remark: str = "") -> str:
    """Says that the training set was scored, if it was, and then the remark."""
    return f"{NO_TEST_SET} {remark}".strip() if use == Use.TRAINING else remark


def button(text: str, tip: str, run: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    described(made, text.rstrip("…"), tip)
    made.clicked.connect(lambda *_: run())
    return made


def count_field(name: str, tip: str, low: int, high: int, value: int, **words: str) -> Count:
    count = Count(minimum=low, maximum=high, value=value, **words)  # type: ignore[arg-type]
    count.setKeyboardTracking(False)
    described(count, name, tip)
    return count


class OverlayBox(QCheckBox):
    """Turns one of the plot's overlays on and off."""

    def __init__(self, document: Document, overlay: str, text: str, tip: str) -> None:
        super().__init__(text)
        described(self, text, tip)
        self._document, self._overlay = document, overlay
        self.clicked.connect(self._switch)

    def _switch(self, on: bool) -> None:
        self._document.edit(self.text(), lambda scene: scene.with_overlay(self._overlay, on))

    def follow(self) -> bool:
        """Show whether the overlay is on, and return that."""
        self.setChecked(self._overlay in self._document.scene.display.overlays)
        return self.isChecked()


def logistic_box(document: Document) -> OverlayBox:
    tip = "Score logistic regression with the same kernel and C, and draw its boundary"
    return OverlayBox(document, "logistic", "Compare with logistic regression", tip)


class TrainedView(Tab):
    """A view whose `section` shows some function of the document's trained model."""

    section: Section
    _question: tuple[object, ...] = ()
    _job: Job

    def ask(self, function: Callable[..., object], *options: object, quick: bool = True) -> None:
        """Show `function(trained, *options)`, or why there is no trained model."""
        document = self.document
        if trained := document.frame().trained:
            solutions = (trained.solutions[pair] for pair in trained.class_pairs)
            if (question := (trained.data, trained.model, *options, *solutions)) != self._question:
                self._question, self._job = question, partial(function, trained, *options)
            self.section.ask(self._job, quick and len(trained.data) <= _MOST_HERE)
        elif document.solving.busy:
            self.section.wait()
        else:
            several = "One pair of classes has no solution. The side panel says which."
            self.section.show_unavailable(why_no_optimum(document) or several)
