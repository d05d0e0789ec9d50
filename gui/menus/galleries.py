"""Examples, lessons and study tabs, to choose from by their pictures."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import QToolButton

from marginlab.gui.desktop.places import settings
from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.layers.boundary import BoundaryLines, Regions
from marginlab.gui.layers.points import Points
from marginlab.gui.layers.tube import Tube
from marginlab.gui.look.gallery import Gallery, GalleryEntry
from marginlab.gui.look.theme import Theme
from marginlab.gui.plot.framing import first_view
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.document import Notice
from marginlab.gui.state.frame import Frame
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import solve
from marginlab.solver.scene.display import Display
from marginlab.solver.study.tabs import TABS

_SMALL = 0.55
"""The size of a picture's marks, beside the plot's."""


class Galleries:
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        self._window, self._appearance = workspace.window, workspace.document.appearance
        self._commands, self._document = commands, workspace.document
        self._frames: dict[str, Frame] = {}
        for name, title, make, tip in (
            ("examples", "Examples", self._examples, "Choose a set of points from pictures"),
            ("lessons", "Lessons", self._lessons, "Choose a lesson from pictures"),
            ("study", "Study Views", self._study, "Choose a view that explains the answer"),
        ):
            show = partial(self._show, name, make)
            commands.add(f"gallery.{name}", f"Gallery of {title}…", show, tip=tip)

    def point_to_lessons(self) -> None:
        """Say where the lessons are, on the first run only."""
        if not settings().value("greeted", False, bool):
            settings().setValue("greeted", True)
            text = "New to support vector machines? The lessons start from the very beginning."
            show = self._commands["gallery.lessons"].trigger
            self._document.noticed.emit(Notice(text, button="Show Lessons", action=show))

    def _show(self, name: str, make: Callable[[], Gallery]) -> None:
        corner = self._corner(self._commands[f"gallery.{name}"])
        make().open(corner, most_columns=3 if name == "study" else 5)

    def _corner(self, action: QAction) -> QPoint:
        """Returns the place on the screen below its button, or the window's corner without one."""
        for button in action.associatedObjects():
            if isinstance(button, QToolButton) and button.isVisible():
                return button.mapToGlobal(QPoint(0, button.height() + 2))
        return self._window.mapToGlobal(QPoint(0, 40))

    def _examples(self) -> Gallery:
        sections: dict[str, list[GalleryEntry]] = {}
        for name, card in self._pictured(
            ("examples.", "shape.", "regression.", "novelty."), solved=False
        ).items():
            task = self._frames[name].scene.data.task
            sections.setdefault(task.text.capitalize(), []).append(card)
        return self._gallery("Examples", sections, "examples.another", "examples.size")

    def _lessons(self) -> Gallery:
        cards = list(self._pictured(("lesson.",), solved=True).values())
        return self._gallery("Lessons", {"": cards}, "author.open", "author.new", "player.leave")

    def _study(self) -> Gallery:
        cards = [
            GalleryEntry(self._commands[f"tab.{name}"], t.icon, t.about) for name, t in TABS.items()
        ]
        return self._gallery("Study", {"": cards})

    def _gallery(self, name: str, sections: dict[str, list[GalleryEntry]], *more: str) -> Gallery:
        actions = [self._commands[each] for each in more]
        return Gallery(self._window, name, self._appearance, sections, actions)

    def _pictured(self, prefixes: tuple[str, ...], solved: bool) -> dict[str, GalleryEntry]:
        names = [name for name in self._commands.scenes if name.startswith(prefixes)]
        for name in set(names) - set(self._frames):
            scene = replace(self._commands.scenes[name](), display=Display())
            bare = not solved and scene.data.task.has_classes
            self._frames[name] = Frame(scene, None if bare else solve(scene.problem()))
        return {n: GalleryEntry(self._commands[n], partial(_paint, self._frames[n])) for n in names}


def _paint(frame: Frame, painter: QPainter, place: QRectF, theme: Theme) -> None:
    viewport = Viewport.showing(first_view(frame), place)
    canvas = Canvas(painter, viewport, replace(theme, scale=_SMALL * theme.scale))
    for layer in (Regions(), BoundaryLines(), Tube(), Points()):
        layer.paint(canvas, frame)
