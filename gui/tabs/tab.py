"""What a study tab is."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from marginlab.gui.look.widgets import Choice
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Sketch
from marginlab.solver.basics.numbers import show_fixed, subscript
from marginlab.solver.scene.wording import caption_of

from .section import stack


@contextmanager
def contained() -> Iterator[None]:
    """Report an exception at once. One that escapes a show event stays pending in PySide, and
    fails the overrides of every other widget that the same layout pass calls."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


class Tab(QWidget):
    """It is built when first opened, and hears of changes only while it can be seen."""

    commanded = Signal(str)
    """A button asks for one of the window's commands, by its identifier."""
    view_name: str | None = None
    """The view that is shown, if it has several."""
    of_a_pair = True
    """Whether it is about one two-class problem, of the many that several classes make."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._listening = False

    def refresh(self) -> None:
        """The scene, its solution or the theme changed."""

    def point(self) -> None:
        """The selection or the hovered point changed."""

    def show_view(self, view: str | None) -> None:
        """Turn to one of the tab's views; for any other name, to the first."""

    def unfold(self) -> None:
        """Play how the picture comes about, if it can."""

    def rest(self) -> None:
        """The tab was hidden: stop its timers and take back its sketch."""

    def caption(self) -> str:
        """What its charts show, for under a figure."""
        return f"{caption_of(self.document.scene)} {self.subject()}".strip()

    def subject(self) -> str:
        """Which problem it shows, where there are several."""
        scene = self.document.scene
        if not self.of_a_pair or len(scene.class_pairs) == 1:
            return ""
        return f"“{scene.names.positive}” (+1) against “{scene.names.negative}” (−1)."

    def fixed(self, value: float) -> str:
        return show_fixed(value, self.document.fractions)

    def rows(self, *points: int) -> tuple[int, ...]:
        """The data's rows for some of the problem's points. An old answer's may be gone."""
        rows = self.document.scene.training.rows
        return tuple(int(rows[point]) for point in points if point < len(rows))

    def number(self, point: int, lowered: bool = False) -> str:
        """What the table calls one of the problem's points."""
        return "".join((subscript if lowered else str)(row + 1) for row in self.rows(point))

    def sketch(self, sketch: Sketch | None) -> None:
        if sketch or self.document.sketch:
            self.document.set_sketch(sketch)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._listening:
            self._listening = True
            self.document.changed.connect(self.refresh)
            self.document.appearance.changed.connect(self.refresh)
            self.document.pointed.connect(self.point)
            with contained():
                self.refresh()
                self.point()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._listening:
            self._listening = False
            self.document.changed.disconnect(self.refresh)
            self.document.appearance.changed.disconnect(self.refresh)
            self.document.pointed.disconnect(self.point)
            self.rest()


class Views(Tab):
    """A tab with a row of buttons, each of which shows a smaller tab."""

    def __init__(self, document: Document, views: Mapping[str, tuple[type[Tab], str, str]]) -> None:
        """`views` maps each name to its class, its button's text and its tooltip."""
        super().__init__(document)
        self._kinds = {name: kind for name, (kind, _, _) in views.items()}
        self.views: dict[str, Tab] = {}
        self.choice = Choice({name: (text, tip) for name, (_, text, tip) in views.items()})
        self.choice.chosen.connect(self.show_view)
        for button in self.choice.buttons.values():  # so that a narrow dock cuts no long name
            policy = button.sizePolicy()
            policy.setHorizontalStretch(len(button.text()) + 4)
            button.setSizePolicy(policy)
        self._column = stack(self, self.choice)

    def first_view(self) -> str:
        return next(iter(self._kinds))

    def refresh(self) -> None:
        if not self.views:
            self.show_view(None)

    def show_view(self, view: str | None) -> None:
        view = self.view_name = view if view in self._kinds else self.first_view()
        self.choice.show_value(view)
        for name, other in self.views.items():
            if name != view:
                other.hide()
        if view not in self.views:
            self.views[view] = self._kinds[view](self.document)
            self.views[view].commanded.connect(self.commanded)
            self._column.addWidget(self.views[view], 1)
        self.views[view].show()
