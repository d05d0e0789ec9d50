"""The base class of the study views: the pages beside the plot that explain the SVM, such as the
KKT conditions. A view refreshes when the *scene* (the data and the settings) changes."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont, QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from marginlab.gui.jobs.background import JobRunner
from marginlab.gui.look.theme import Theme
from marginlab.gui.look.typeset import FormulaLabel
from marginlab.gui.plot.canvas_view import CanvasView
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import Fractions, show_fixed, subscript
from marginlab.solver.scene.captions import caption_of
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.study_settings import StudySettings
from marginlab.solver.solution import Optimum
from marginlab.solver.study.needs import why_unmet
from marginlab.solver.study.tabs import ViewListing

from .text_table import TextLine

HIDDEN_MESSAGE = "This would give the answer away. It stays hidden until you reveal the answer."
_CHART_FONT_SIZE = 15
"""The size in pixels of the text that a chart's labels suit before they are enlarged."""


@contextmanager
def reporting_exceptions() -> Iterator[None]:
    """Report an exception at once. One that escapes a show event stays pending in PySide, and
    fails the overrides of every other widget that the same layout pass calls."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


class StudyView(QWidget):
    """One view of a study tab. A subclass gives `build`, which is called when it is first opened,
    and `refresh`, which is called after each change while it can be seen."""

    command_requested = Signal(str)
    """A button asks for one of the window's commands, by its identifier."""
    view_name: str | None = None
    """The view that is shown, where one class serves several."""
    listing: ViewListing | None = None
    """The entry in `TABS` of the view that is shown."""
    shows_one_pair = True
    """Whether it is about one two-class problem, of the many that several classes make."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.runner = document, JobRunner(document.study_worker)
        self.control_updates: list[Callable[[], object]] = []
        """Each makes one control show the scene's value."""
        self._listening = False
        self._sketch: Sketch | None = None
        self.build()

    def build(self) -> None:
        """Make the view's widgets, and lay them out."""

    def refresh(self) -> None:
        """Update the widgets, after the scene, its solution or the theme has changed."""

    def refresh_selection(self) -> None:
        """Update the widgets, after the selection or the hovered point has changed."""

    def play_animation(self) -> None:
        """Play the view's animation, if it has one."""

    def stop_work(self) -> None:
        """The view was hidden: stop its timers and its jobs."""
        self.runner.cancel()

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def theme(self) -> Theme:
        return self.document.appearance.theme

    @property
    def fractions(self) -> Fractions:
        return self.document.frame().fractions

    @property
    def selected(self) -> Rows:
        """The indices of the selected points among the training points."""
        return self.document.frame().selected_points

    @property
    def settings(self) -> StudySettings:
        """What has been typed or set in the study views."""
        return self.scene.display.study

    def edit_scene(self, label: str, gesture: object = None, **changes: Any) -> None:
        """Make these changes to the scene, as one step of Undo. The views then refresh."""
        self.document.edit(label, lambda scene: scene.but(**changes), gesture)

    def edit_settings(self, label: str, gesture: object = None, **changes: Any) -> None:
        """Make these changes to the `settings`, as one step of Undo."""
        self.document.edit(label, lambda s: s.but(study=replace(self.settings, **changes)), gesture)

    @property
    def is_answer_hidden(self) -> bool:
        """Whether the user has hidden something that this view would give away."""
        parts = self.listing.reveals if self.listing else ()
        shown = self.scene.display.shows(*parts)
        return bool(parts) and (not shown or self.document.frame().hides_optimum)

    @property
    def optimum(self) -> Optimum | None:
        """The document's optimum, if there is one and this view may show it."""
        return None if self.is_answer_hidden else self.document.optimum

    def why_unavailable(self) -> str:
        """Why the view cannot be shown now. Empty if it can."""
        if self.listing is None:
            return ""
        hidden = HIDDEN_MESSAGE if self.is_answer_hidden and not self.listing.works_unsolved else ""
        return why_unmet(self.scene, self.listing.needs) or hidden

    def refresh_if_shown(self) -> None:
        """Refresh the view, if it can be seen and applies."""
        if self._listening and not self.why_unavailable():
            for update in self.control_updates:
                update()
            self.refresh()

    def _on_highlight_changed(self) -> None:
        if not self.why_unavailable():  # otherwise what the view holds is of an earlier scene
            self.refresh_selection()

    def set_lesson_font(self, font: QFont) -> None:
        """Give the view's formulas, tables and charts a lesson's type size."""
        for part in self.findChildren(QWidget):
            if isinstance(part, (FormulaLabel, QAbstractScrollArea)):
                part.setFont(font)
            if isinstance(part, CanvasView):
                part.enlarge(font.pixelSize() / _CHART_FONT_SIZE)

    def caption(self) -> str:
        """The caption for a figure of its charts."""
        scene = self.scene
        if not self.shows_one_pair or len(scene.class_pairs) == 1:
            return caption_of(scene)
        names = scene.names
        return f"{caption_of(scene)} “{names.positive}” (+1) against “{names.negative}” (−1)."

    def cell_text(self, value: float) -> str:
        """The value as text for a column of numbers."""
        return show_fixed(value, self.fractions)

    def value_line(
        self, name: str, values: Iterable[float], *points: int, bold: bool = False
    ) -> TextLine:
        """A table's line of a name and numbers. A click on it selects these training points."""
        return TextLine([name, *map(self.cell_text, values)], self.data_rows(*points), bold)

    def data_rows(self, *points: int) -> tuple[int, ...]:
        """The data's rows for some of the problem's points, less any that no longer exist."""
        rows = self.scene.training.rows
        return tuple(int(rows[point]) for point in points if point < len(rows))

    def point_name(self, *points: int) -> str:
        """The numbers that the table of points gives to these training points, as text."""
        return ", ".join(str(row + 1) for row in self.data_rows(*points))

    def alpha_name(self, point: int) -> str:
        """The name of a point's multiplier, such as α₃, numbered as in the table."""
        return "α" + "".join(subscript(row + 1) for row in self.data_rows(point))

    def show_sketch(self, sketch: Sketch | None) -> None:
        """Draw an extra boundary on the main plot while the view is seen. None removes it."""
        before, self._sketch = self._sketch, sketch
        if sketch or (before and before is self.document.sketch):
            self.document.set_sketch(sketch)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._listening:
            self._listening = True
            self.document.changed.connect(self.refresh_if_shown)
            self.document.appearance.changed.connect(self.refresh_if_shown)
            self.document.highlight_changed.connect(self._on_highlight_changed)
            with reporting_exceptions():
                self.refresh_if_shown()
                self._on_highlight_changed()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._listening:
            self._listening = False
            self.document.changed.disconnect(self.refresh_if_shown)
            self.document.appearance.changed.disconnect(self.refresh_if_shown)
            self.document.highlight_changed.disconnect(self._on_highlight_changed)
            self.show_sketch(None)
            self.stop_work()
