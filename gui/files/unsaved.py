"""Which scenes exist only in this window, and how the user saw them."""

from marginlab.gui.lessons.player import Player
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.history import Step
from marginlab.gui.state.workspace import Workspace
from marginlab.solver.scene.scene import Scene


def unsaved_work(workspace: Workspace, player: Player) -> list[Step]:
    """The newest first. A slide's changed scene is not among them: it goes with its lesson."""
    return player.other_work() + workspace.unsaved()


def as_seen(workspace: Workspace, plot: PlotView, step: Step) -> Scene:
    """The step's scene with the view that the user had of it."""
    if step.origin is workspace.document.origin:
        return step.scene.but(view=plot.mapping().view)
    if workspace.shelved and step is workspace.shelved[0].now:
        return step.scene.but(view=workspace.shelved[1])
    return step.scene
