"""Sets aside the user's work and panel layout during a lesson or presenting mode, and restores
them.

A lesson *shelves* the work: it stores the data and the undo history until it ends. Both modes
*borrow* the layout: they choose which panels are open. They can overlap, and end in either order.
"""

from collections.abc import Collection
from enum import IntEnum

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow, QWidget

from marginlab.solver.scene.display import ViewRange

from .document import Document
from .history import History, Step
from .panel_area import Panel, PanelArea


class Borrower(IntEnum):
    """Who has borrowed the layout. While both have it, the greater chooses the panels."""

    PRESENTING = 1
    LESSON = 2


class Workspace(QObject):
    escaped = Signal()
    """Esc was pressed with nothing left to cancel."""
    closed = Signal()

    def __init__(self, window: QMainWindow, document: Document, area: PanelArea) -> None:
        super().__init__(window)
        self.window, self.document = window, document
        self.area, self.docks = area, area.panels
        self.shelved: tuple[History, ViewRange | None] | None = None
        """The user's own work, while a lesson has the window."""
        self.left_over: list[Step] = []
        """Unsaved scenes from within lessons that are over. Undo no longer reaches them."""
        self.borrowers: dict[Borrower, Collection[str]] = {}
        """The panels that each borrower of the layout wants open."""
        self._own_layout: tuple[dict[str, bool], dict[str, int]] = {}, {}
        """Which panels the user had open, and their sizes, while the layout is borrowed."""

    # The work

    def shelve(self) -> None:
        """Set the work and its undo history aside, until `unshelve`."""
        if self.shelved is None:
            self.shelved = (self.document.history, self.document.view)
            self.document.forget_history()

    def unshelve(self, left_over: Collection[Step] = ()) -> None:
        if shelved := self.shelved:
            self.shelved = None
            self.left_over[:0] = left_over
            self.document.resume(*shelved)

    def unsaved(self) -> list[Step]:
        """The user's own scenes that exist only in this window, the newest first."""
        history = self.shelved[0] if self.shelved else self.document.history
        return unsaved_in(history) + [step for step in self.left_over if step.unsaved]

    # The layout

    def add_dock(self, name: str, title: str, content: QWidget) -> Panel:
        """Returns a new panel, which `PanelArea` places by its name."""
        return self.area.add(name, title, content)

    def borrow_layout(self, borrower: Borrower, panels: Collection[str]) -> None:
        """Save the user's layout, and note the panels wanted. Call `arrange` afterwards."""
        if not self.borrowers:
            opened = {name: not dock.isHidden() for name, dock in self.docks.items()}
            self._own_layout, self.area.sizes = (opened, self.area.sizes), {}
        self.borrowers[borrower] = panels

    def give_back_layout(self, borrower: Borrower) -> None:
        del self.borrowers[borrower]
        self.arrange()

    def arrange(self) -> None:
        """Open the panels that the borrowers want; with none left, those that the user had."""
        if self.borrowers:
            wanted = self.borrowers[max(self.borrowers)]
            opened = {name: name in wanted for name in ("side", "table")}
        else:
            opened, self.area.sizes = self._own_layout
        for name, is_open in opened.items():
            self.docks[name].setVisible(is_open)
        self.area.tabs.setCurrentIndex(0)  # a study view stays in front of the side panel
        self.area.arrange()


def unsaved_in(history: History) -> list[Step]:
    """Returns the last state of each unsaved scene that Undo can reach, the newest first."""
    steps = (step for step in reversed(history.latest()) if step.unsaved)
    return [step for step in steps if step is history.now or _more_than_settings(step)]


def _more_than_settings(step: Step) -> bool:
    """Whether the step is worth saving. An example with only another C is not."""
    scene, saved = step.scene, step.origin.saved
    if saved is None or step.origin.path:
        return True
    return not scene.data.same_as(saved.data)
