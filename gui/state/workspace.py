"""Saves and restores the user's work and panel layout around a lesson or presenting mode.

A lesson sets aside the data and the undo history until it ends. Both modes choose which panels are
open. They can overlap, and end in either order.
"""

from collections.abc import Collection
from enum import IntEnum

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from marginlab.solver.scene.display import ViewRange

from .document import Document
from .history import History, UndoStep
from .panel_area import PanelArea


class LayoutMode(IntEnum):
    """A mode that chooses which panels are open. While both are active, the greater wins."""

    PRESENTING = 1
    LESSON = 2


class Workspace(QObject):
    escape_pressed = Signal()
    """Esc was pressed with nothing left to cancel."""
    closed = Signal()

    def __init__(self, window: QMainWindow, document: Document, area: PanelArea) -> None:
        super().__init__(window)
        self.window, self.document = window, document
        self.area, self.panels = area, area.panels
        self.stashed_work: tuple[History, ViewRange | None] | None = None
        """The user's own work, while a lesson has the window."""
        self.lesson_leftovers: list[UndoStep] = []
        """Unsaved scenes from within lessons that are over. Undo no longer reaches them."""
        self.active_modes: dict[LayoutMode, Collection[str]] = {}
        """The panels that each active mode wants open."""
        self._own_layout: tuple[dict[str, bool], dict[str, int]] = {}, {}
        """Which panels the user had open, and their sizes, while any mode is active."""

    # The work

    def stash_work(self) -> None:
        """Set the work and its undo history aside, until `restore_work`."""
        if self.stashed_work is None:
            self.stashed_work = (self.document.history, self.document.view)
            self.document.forget_history()

    def restore_work(self, left_over: Collection[UndoStep] = ()) -> None:
        """Bring the work back. `left_over` is the lesson's own unsaved scenes."""
        if work := self.stashed_work:
            self.stashed_work = None
            self.lesson_leftovers[:0] = left_over
            self.document.restore_history(*work)

    def unsaved_steps(self) -> list[UndoStep]:
        """The user's own scenes that exist only in this window, the newest first."""
        history = self.stashed_work[0] if self.stashed_work else self.document.history
        return unsaved_in(history) + [step for step in self.lesson_leftovers if step.is_unsaved]

    # The layout

    def enter_mode(self, mode: LayoutMode, panels: Collection[str]) -> None:
        """Save the user's layout, and note the panels wanted. Call `arrange` afterwards."""
        if not self.active_modes:
            opened = {name: not dock.isHidden() for name, dock in self.panels.items()}
            self._own_layout, self.area.sizes = (opened, self.area.sizes), {}
        self.active_modes[mode] = panels

    def leave_mode(self, mode: LayoutMode) -> None:
        del self.active_modes[mode]
        self.arrange()

    def arrange(self) -> None:
        """Open the panels that the modes want; with none left, those that the user had."""
        if self.active_modes:
            wanted = self.active_modes[max(self.active_modes)]
            opened = {name: name in wanted for name in ("side", "table")}
        else:
            opened, self.area.sizes = self._own_layout
        for name, is_open in opened.items():
            self.panels[name].setVisible(is_open)
        self.area.tabs.setCurrentIndex(0)  # a study view stays in front of the side panel
        self.area.arrange()


def unsaved_in(history: History) -> list[UndoStep]:
    """Returns the last state of each unsaved scene that Undo can reach, the newest first."""
    steps = (step for step in reversed(history.latest()) if step.is_unsaved)
    return [step for step in steps if step is history.current or _more_than_settings(step)]


def _more_than_settings(step: UndoStep) -> bool:
    """Whether the step is worth saving. An example with only another C is not."""
    scene, saved = step.scene, step.origin.saved_scene
    return saved is None or bool(step.origin.path) or not scene.data.same_as(saved.data)
