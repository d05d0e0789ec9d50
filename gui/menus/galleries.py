"""Examples, lessons and study tabs, to choose from by their pictures."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QToolButton

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.places import settings
from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.layers.boundary import BoundaryLines, Regions
from marginlab.gui.layers.points import Points
from marginlab.gui.layers.tube import Tube
from marginlab.gui.look.gallery import Gallery, GalleryEntry
from marginlab.gui.look.theme import Theme
from marginlab.gui.plot.framing import first_view
from marginlab.gui.state.document import Notice
from marginlab.gui.state.frame import Frame
from marginlab.solver import solve
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.tabs import TABS

_SMALL = 0.55
"""The size of a picture's marks, as a fraction of the plot's."""


class Galleries:
    def __init__(self, window: BaseWindow) -> None:
        self._window, self._document, self._commands = window, window.document, window.commands
        for name, title, show, tip in (
            ("examples", "Examples", self._examples, "Choose a set of points from pictures"),
            ("lessons", "Lessons", self._lessons, "Choose a lesson from pictures"),
            ("study", "Study Views", self._study, "Choose a view that explains the answer"),
        ):
            window.commands.add(f"gallery.{name}", f"Gallery of {title}…", show, tip=tip)

    def point_to_lessons(self) -> None:
        """Say where the lessons are, on the first run only."""
        if not settings().value("greeted", False, bool):
            settings().setValue("greeted", True)
            text = "New to support vector machines? The lessons start from the very beginning."
            self._document.noticed.emit(Notice(text, button="Show Lessons", action=self._lessons))

    def _examples(self) -> None:
        sections: dict[str, list[GalleryEntry]] = {}
        for name, make_scene in self._commands.scenes.items():
            if not name.startswith("lesson."):
                frame = _frame(make_scene, solve_classes=False)
                card = GalleryEntry(self._commands[name], partial(_paint, frame))
                sections.setdefault(frame.scene.data.task.text.capitalize(), []).append(card)
        self._show("Examples", sections, "examples.another", "examples.size")

    def _lessons(self) -> None:
        cards = [
            GalleryEntry(self._commands[name], partial(_paint, _frame(make_scene)))
            for name, make_scene in self._commands.scenes.items()
            if name.startswith("lesson.")
        ]
        self._show("Lessons", {"": cards}, "author.open", "author.new", "player.leave")

    def _study(self) -> None:
        cards = [
            GalleryEntry(self._commands[f"tab.{name}"], tab.icon, tab.about)
            for name, tab in TABS.items()
        ]
        self._show("Study", {"": cards}, columns=3)

    def _show(
        self, title: str, sections: dict[str, list[GalleryEntry]], *more: str, columns: int = 5
    ) -> None:
        """Open a gallery below its button, if it can be seen. `more` are commands at its foot."""
        corner = self._window.mapToGlobal(QPoint(0, 40))
        for button in self._commands[f"gallery.{title.lower()}"].associatedObjects():
            if isinstance(button, QToolButton) and button.isVisible():
                corner = button.mapToGlobal(QPoint(0, button.height() + 2))
        actions = [self._commands[name] for name in more]
        gallery = Gallery(self._window, title, self._document.appearance, sections, actions)
        gallery.open(corner, most_columns=columns)


@cache
def _frame(make_scene: Callable[[], Scene], solve_classes: bool = True) -> Frame:
    """Returns what a card shows: the scene's points and, if it is solved, its boundary."""
    scene = replace(make_scene(), display=Display())
    solved = solve_classes or not scene.data.task.has_classes
    return Frame(scene, solve(scene.problem()) if solved else None)


def _paint(frame: Frame, painter: QPainter, place: QRectF, theme: Theme) -> None:
    viewport = Viewport.showing(first_view(frame), place)
    canvas = Canvas(painter, viewport, replace(theme, scale=_SMALL * theme.scale))
    for layer in (Regions(), BoundaryLines(), Tube(), Points()):
        layer.paint(canvas, frame)
