"""The galleries: popups of picture cards that open an example, a lesson or a study tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QPoint, QRectF, QSize
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QToolButton

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.user_storage import settings
from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.layers.boundary import BoundaryLines, Regions
from marginlab.gui.layers.points import Points
from marginlab.gui.layers.tube import Tube
from marginlab.gui.look.gallery import Gallery, GalleryCard
from marginlab.gui.look.icons import icon
from marginlab.gui.plot.initial_view import first_view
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
        sections: dict[str, list[GalleryCard]] = {}
        for name, make_scene in self._commands.scenes.items():
            if not name.startswith("lesson."):
                frame = card_frame(make_scene, solve_classes=False)
                sections.setdefault(frame.scene.data.task.title, []).append(self._card(name, frame))
        gallery = Gallery(self._window, "Examples", 5)
        for task, cards in sections.items():
            gallery.add_section(cards, task.capitalize())
        self._show(gallery, "gallery.examples", "examples.another", "examples.size")

    def _lessons(self) -> None:
        gallery, scenes = Gallery(self._window, "Lessons", 5), self._commands.scenes
        names = [name for name in scenes if name.startswith("lesson.")]
        gallery.add_section([self._card(name, card_frame(scenes[name])) for name in names])
        self._show(gallery, "gallery.lessons", "author.open", "author.new", "player.leave")

    def _study(self) -> None:
        gallery, cards = Gallery(self._window, "Study", 3), []
        side = round(1.5 * self._window.fontMetrics().height())
        for name, tab in TABS.items():
            picture = icon(tab.icon).pixmap(side, state=QIcon.State.On)
            cards.append(GalleryCard(self._commands[f"tab.{name}"], picture, tab.about))
        gallery.add_section(cards)
        self._show(gallery, "gallery.study")

    def _show(self, gallery: Gallery, command: str, *more: str) -> None:
        """Open the gallery below its command's button. The commands `more` go at its foot."""
        corner = self._window.mapToGlobal(QPoint(0, 40))
        for button in self._commands[command].associatedObjects():
            if isinstance(button, QToolButton) and button.isVisible():
                corner = button.mapToGlobal(QPoint(0, button.height() + 2))
        gallery.open(corner, [self._commands[each] for each in more])

    def _card(self, command: str, frame: Frame) -> GalleryCard:
        line, theme = self._window.fontMetrics().height(), self._document.appearance.theme
        size, ratio = QSize(round(10.5 * line), 6 * line), self._window.devicePixelRatio()
        picture = QPixmap(size * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(theme.paper)
        viewport = Viewport.showing(first_view(frame), QRectF(0, 0, size.width(), size.height()))
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas = Canvas(painter, viewport, replace(theme, scale=_SMALL * theme.scale))
            for layer in (Regions(), BoundaryLines(), Tube(), Points()):
                layer.paint(canvas, frame)
        return GalleryCard(self._commands[command], picture)


@cache
def card_frame(make_scene: Callable[[], Scene], solve_classes: bool = True) -> Frame:
    """Returns what a card shows: the scene's points and, if it is solved, its boundary."""
    scene = replace(make_scene(), display=Display())
    solved = solve_classes or not scene.data.task.has_classes
    return Frame(scene, solve(scene.problem()) if solved else None)
