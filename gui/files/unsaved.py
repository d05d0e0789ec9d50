"""Which work exists only in this window."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from marginlab.gui.state.history import Step
from marginlab.solver.scene.scene import Scene

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow


def unsaved_work(window: MainWindow) -> list[Step]:
    """The last state of each unsaved scene that Undo can reach, the newest first."""
    document = window.document
    history = document.shelved[0] if document.shelved else document.history
    last = {step.origin: step for step in history.past}
    steps = [s for s in reversed(last.values()) if s is history.now or _more_than_settings(s)]
    # Playing with a lesson's scene is not work, unless one writes the lesson or saved the scene.
    if document.shelved and (window.lessons.writing or document.origin.path):
        steps.insert(0, document.history.now)
    return [step for step in steps if step.unsaved]


def as_seen(window: MainWindow, step: Step) -> Scene:
    """The step's scene with the view that the user had of it."""
    document = window.document
    if step.origin is document.origin:
        return replace(step.scene, view=window.plot.mapping().view)
    if document.shelved and step is document.shelved[0].now:
        return replace(step.scene, view=document.shelved[1])
    return step.scene


def _more_than_settings(step: Step) -> bool:
    """An example that was left behind with only another C is not worth a question."""
    scene, saved = step.scene, step.origin.saved
    if saved is None or step.origin.path:
        return True
    return scene.X is not saved.X or scene.y is not saved.y or scene.names != saved.names
