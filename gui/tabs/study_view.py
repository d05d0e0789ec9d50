"""The base class of every study view."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont, QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from marginlab.gui.look.typeset import FormulaLabel
from marginlab.gui.plot.surface import Surface
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.numbers import show_fixed, subscript
from marginlab.solver.scene.captions import caption_of
from marginlab.solver.scene.study_settings import StudySettings
from marginlab.solver.solution import Optimum
from marginlab.solver.study.needs import refusal
from marginlab.solver.study.tabs import ViewListing

from .section import HIDDEN, Section, stack
from .sheet import Sheet

_CHART_TYPE = 15
"""The size in pixels of the text that a chart's labels suit before they are enlarged."""


@contextmanager
def contained() -> Iterator[None]:
    """Report an exception at once. One that escapes a show event stays pending in PySide, and
    fails the overrides of every other widget that the same layout pass calls."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


class StudyView(QWidget):
    """A view is built when it is first opened, and follows changes only while it can be seen."""

    commanded = Signal(str)
    """A button asks for one of the window's commands, by its identifier."""
    view_name: str | None = None
    listing: ViewListing | None = None
    """The entry in `TABS` of the view that is shown."""
    of_a_pair = True
    """Whether it is about one two-class problem, of the many that several classes make."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._listening = False

    def arrange(self, *parts: QWidget | QLayout, above: Sequence[QWidget | QLayout] = ()) -> None:
        """Lay the view out. `show_answer` fills the `parts`, which make up its `section`. The
        controls `above` them stay even when there is no answer."""
        self.section = Section(self.document, self.show_answer, *parts)
        self.column = stack(self, *above, self.section)

    def show_answer(self, answer: Any, /) -> None:
        """Show what `refresh` asked the section for."""

    def refresh(self) -> None:
        """The scene, its solution or the theme changed."""

    def point(self) -> None:
        """The selection or the hovered point changed."""

    def show_view(self, view: str | None) -> None:
        """Turn to one of the views that this widget serves. `refresh` follows."""
        self.view_name = view

    @property
    def settings(self) -> StudySettings:
        """What has been typed or set in the study views. `controls.keep` changes it."""
        return self.document.scene.display.study

    @property
    def withheld(self) -> bool:
        """Whether the user has hidden something that this view would give away."""
        parts = self.listing.reveals if self.listing else ()
        shown = self.document.scene.display.shows(*parts)
        return bool(parts) and (not shown or self.document.frame().concealed)

    @property
    def optimum(self) -> Optimum | None:
        """The document's optimum, if there is one and this view may show it."""
        return None if self.withheld else self.document.optimum

    def obstacle(self) -> str:
        """Why the view cannot be shown now. Empty if it can."""
        if self.listing is None:
            return ""
        hidden = HIDDEN if self.withheld and not self.listing.works_unsolved else ""
        return refusal(self.document.scene, "This view", self.listing.needs) or hidden

    def follow(self) -> None:
        """Refresh the view, if it can be seen and applies."""
        if self._listening and not self.obstacle():
            self.refresh()

    def _follow_pointer(self) -> None:
        if not self.obstacle():  # otherwise what the view holds is of an earlier scene
            self.point()

    def set_type(self, font: QFont) -> None:
        """Give the view's formulas, tables and charts a lesson's type size."""
        for part in self.findChildren(QWidget):
            if isinstance(part, (FormulaLabel, Sheet, Surface)):
                part.setFont(font)
            if isinstance(part, Surface):
                part.enlarge(font.pixelSize() / _CHART_TYPE)

    def unfold(self) -> None:
        """Play the view's animation, if it has one."""

    def rest(self) -> None:
        """The view was hidden: stop its timers and take back its sketch."""

    def caption(self) -> str:
        """The caption for a figure of its charts."""
        scene = self.document.scene
        if not self.of_a_pair or len(scene.class_pairs) == 1:
            return caption_of(scene)
        names = scene.names
        return f"{caption_of(scene)} “{names.positive}” (+1) against “{names.negative}” (−1)."

    def fixed(self, value: float) -> str:
        return show_fixed(value, self.document.fractions)

    def rows(self, *points: int) -> tuple[int, ...]:
        """The data's rows for some of the problem's points, less any that no longer exist."""
        rows = self.document.scene.training.rows
        return tuple(int(rows[point]) for point in points if point < len(rows))

    def number(self, point: int, lowered: bool = False) -> str:
        """The table's number for one of the problem's points; with `lowered`, as a subscript."""
        return "".join((subscript if lowered else str)(row + 1) for row in self.rows(point))

    def sketch(self, sketch: Sketch | None) -> None:
        if sketch or self.document.sketch:
            self.document.set_sketch(sketch)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._listening:
            self._listening = True
            self.document.changed.connect(self.follow)
            self.document.appearance.changed.connect(self.follow)
            self.document.pointed.connect(self._follow_pointer)
            with contained():
                self.follow()
                self._follow_pointer()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._listening:
            self._listening = False
            self.document.changed.disconnect(self.follow)
            self.document.appearance.changed.disconnect(self.follow)
            self.document.pointed.disconnect(self._follow_pointer)
            self.rest()
