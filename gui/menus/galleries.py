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
from marginlab.gui.plot.initial_view import initial_view
from marginlab.gui.state.frame import Frame
from marginlab.solver import solve
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.tabs import TABS

_MARKER_SCALE = 0.55
"""The size of a picture's marks, as a fraction of the plot's."""


class GalleryCommands:
    def __init__(self, window: BaseWindow) -> None:
        self._window, self._document, self._commands = window, window.document, window.commands
        add, tip = window.commands.add, "Choose a set of points from pictures"
        add("gallery.examples", "Gallery of Examples…", self._show_examples, tip=tip)
        tip = "Choose a lesson from pictures"
        add("gallery.lessons", "Gallery of Lessons…", self._show_lessons, tip=tip)
        tip = "Choose a view that explains the answer"
        add("gallery.study", "Gallery of Study Views…", self._show_study_views, tip=tip)

    def suggest_lessons_once(self) -> None:
        """Say where the lessons are, on the first run only."""
        if not settings().value("greeted", False, bool):
            settings().setValue("greeted", True)
            text = "New to support vector machines? The lessons start from the very beginning."
            self._document.show_notice(text, "Show Lessons", self._show_lessons)

    def _show_examples(self) -> None:
        sections: dict[str, list[GalleryCard]] = {}
        for name, make_scene in self._commands.gallery_scenes.items():
            if not name.startswith("lesson."):
                frame = thumbnail_frame(make_scene, with_classifier=False)
                task = frame.scene.data.task.title.capitalize()
                sections.setdefault(task, []).append(self._plot_card(name, frame))
        gallery = Gallery(self._window, "Examples", sections, 5)
        self._open_gallery(gallery, "gallery.examples", "examples.another", "examples.size")

    def _show_lessons(self) -> None:
        scenes = self._commands.gallery_scenes
        names = [name for name in scenes if name.startswith("lesson.")]
        cards = [self._plot_card(name, thumbnail_frame(scenes[name])) for name in names]
        gallery = Gallery(self._window, "Lessons", {"": cards}, 5)
        self._open_gallery(gallery, "gallery.lessons", "author.open", "author.new", "player.leave")

    def _show_study_views(self) -> None:
        cards, side = [], round(1.5 * self._window.fontMetrics().height())
        for name, tab in TABS.items():
            picture = icon(tab.icon).pixmap(side, state=QIcon.State.On)
            cards.append(GalleryCard(self._commands[f"tab.{name}"], picture, tab.about))
        self._open_gallery(Gallery(self._window, "Study", {"": cards}, 3), "gallery.study")

    def _open_gallery(self, gallery: Gallery, command: str, *extra: str) -> None:
        """Open the gallery below its command's button. The `extra` commands get plain buttons."""
        corner = self._window.mapToGlobal(QPoint(0, 40))
        for button in self._commands[command].associatedObjects():
            if isinstance(button, QToolButton) and button.isVisible():
                corner = button.mapToGlobal(QPoint(0, button.height() + 2))
        gallery.open(corner, [self._commands[each] for each in extra])

    def _plot_card(self, command: str, frame: Frame) -> GalleryCard:
        line, theme = self._window.fontMetrics().height(), self._document.appearance.theme
        size, ratio = QSize(round(10.5 * line), 6 * line), self._window.devicePixelRatio()
        picture = QPixmap(size * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(theme.paper)
        viewport = Viewport.showing(initial_view(frame), QRectF(0, 0, size.width(), size.height()))
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas = Canvas(painter, viewport, replace(theme, scale=_MARKER_SCALE * theme.scale))
            for layer in (Regions(), BoundaryLines(), Tube(), Points()):
                layer.paint(canvas, frame)
        return GalleryCard(self._commands[command], picture)


@cache
def thumbnail_frame(make_scene: Callable[[], Scene], with_classifier: bool = True) -> Frame:
    """Returns the points and the trained SVM that a card draws. If `with_classifier` is false, a
    classification example has only its points."""
    scene = replace(make_scene(), display=Display())
    solved = with_classifier or not scene.data.task.has_classes
    return Frame(scene, solve(scene.problem()) if solved else None)
