"""The whole lesson as a list of thumbnails. A click shows a slide, and a drag moves it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QDropEvent, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from marginlab.gui.jobs.background import JobRunner
from marginlab.gui.look.widgets import with_tip
from marginlab.solver.lessons.lesson import Lesson, Slide
from marginlab.solver.lessons.slide_text import pending_text
from marginlab.solver.text.markup import strip_markup

from .authoring import AuthoringCommands
from .text_column import items_of

DrawThumbnail = Callable[[Slide, int, int], bytes]
"""Draws a slide's picture as a PNG of this width and height. It can be sent to a worker."""

_ICON_SIZE = QSize(144, 96)
_INDEX = Qt.ItemDataRole.UserRole  # holds the index of the slide, or of the section's first slide
_MAX_CHARACTERS = 110


def _first_words(slide: Slide) -> str:
    """The slide's first words. An ellipsis stands for each formula that would show as LaTeX."""
    texts = (strip_markup(item.text, latex="…") for item in items_of(pending_text(slide)))
    return " ".join(" ".join(texts).split())[:_MAX_CHARACTERS]


class OutlineWindow(QTreeWidget):
    def __init__(self, authoring: AuthoringCommands, thumbnail: DrawThumbnail) -> None:
        super().__init__(authoring.window)
        player, commands = authoring.player, authoring.window.commands
        self._player, self._authoring, self._thumbnail = player, authoring, thumbnail
        self._lesson: Lesson | None = None
        self._slide_rows: list[QTreeWidgetItem] = []
        self._icons: dict[Slide, QIcon] = {}
        self._slide_in_job: Slide | None = None
        self.setWindowFlag(Qt.WindowType.Tool)
        self.setWindowTitle("Outline – MarginLab")
        with_tip(self, "Outline", "Drag a slide or a section to move it. Right-click for more.")
        self.resize(480, 640)
        self.setHeaderHidden(True)
        self.setWordWrap(True)
        self.setIconSize(_ICON_SIZE)
        self.setDragDropMode(self.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions([commands["author.edit"], *commands.matching("arrange.*")])
        tip = "See all the slides, and drag them into another order"
        self.action = commands.add("author.outline", "&Outline", self._open, tip=tip)
        self._runner = JobRunner(player.worker)
        self._runner.done.connect(self._set_thumbnail)
        self._runner.failed.connect(lambda _: self._set_thumbnail(b""))
        self.currentItemChanged.connect(self._go_to_row)
        self.itemDoubleClicked.connect(lambda *_: commands["author.edit"].trigger())
        self.verticalScrollBar().valueChanged.connect(self._request_thumbnail)
        self.verticalScrollBar().rangeChanged.connect(self._request_thumbnail)
        player.changed.connect(self._refresh)
        player.workspace.closed.connect(self.close)
        self._refresh()

    def _open(self) -> None:
        self.show()
        self.raise_()
        self._refresh()

    def _refresh(self) -> None:
        lesson = self._player.lesson
        self.action.setEnabled(lesson is not None)
        if not (lesson and self.isVisible()):
            self.hide()
            return
        with QSignalBlocker(self):
            if lesson is not self._lesson:
                self._rebuild(lesson)
            if not (item := self.currentItem()) or item.data(0, _INDEX) != self._player.index:
                self.setCurrentItem(self._slide_rows[self._player.index])
        self._request_thumbnail()

    def _rebuild(self, lesson: Lesson) -> None:
        self._lesson, self._slide_rows = lesson, []
        self.clear()
        self._icons = {slide: self._icons[slide] for slide in lesson.slides if slide in self._icons}
        blank, font = QPixmap(_ICON_SIZE), self.font()
        blank.fill(self.palette().alternateBase().color())
        font.setBold(True)
        for number, section in enumerate(lesson.sections, 1):
            heading = QTreeWidgetItem(self, [f"{number}.  {lesson.section_title(section.start)}"])
            heading.setData(0, _INDEX, section.start)
            heading.setFont(0, font)
            for index in section:
                slide = lesson.slides[index]
                text = f"{lesson.slide_number(index)}  {_first_words(slide)}"
                item = QTreeWidgetItem(heading, [text])
                item.setData(0, _INDEX, index)
                item.setIcon(0, self._icons.get(slide, QIcon(blank)))
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDropEnabled)
                self._slide_rows.append(item)
        self.expandAll()

    def _request_thumbnail(self, *_: object) -> None:
        """Start to draw one missing thumbnail that is in view."""
        if self._runner.busy or not (self._lesson and self.isVisible()):
            return
        for slide, item in zip(self._lesson.slides, self._slide_rows, strict=False):
            seen = self.visualItemRect(item).intersects(self.viewport().rect())
            if seen and slide not in self._icons:
                self._slide_in_job = slide
                job = partial(self._thumbnail, slide, *(_ICON_SIZE * 2).toTuple())
                self._runner.start(job, try_on_gui_thread=False)
                return

    def _set_thumbnail(self, png: bytes) -> None:
        assert self._lesson and self._slide_in_job
        icon = self._icons[self._slide_in_job] = QIcon(QPixmap.fromImage(QImage.fromData(png)))
        if self._slide_in_job in self._lesson.slides:
            self._slide_rows[self._lesson.slides.index(self._slide_in_job)].setIcon(0, icon)
        self._request_thumbnail()

    def _go_to_row(self, item: QTreeWidgetItem | None, *_: object) -> None:
        if item and item.data(0, _INDEX) != self._player.index:
            self._player.go_to(item.data(0, _INDEX))

    def dropEvent(self, event: QDropEvent) -> None:
        """Move the slide or section in the lesson. The list follows, so Qt must not move it."""
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.stopAutoScroll()
        self.setState(self.State.NoState)
        self.move_current_to(event.position().toPoint())

    def move_current_to(self, pixel: QPoint) -> None:
        """Moves the current slide or section to the row at this pixel."""
        lesson, target = self._player.current_lesson, self.itemAt(pixel) or self._slide_rows[-1]
        index = target.data(0, _INDEX)
        if (moved := self.currentItem()) and not moved.parent():
            self._authoring.move_section_to(lesson.section_number(index) - 1)
        else:
            below = target.parent() and pixel.y() > self.visualItemRect(target).center().y()
            self._authoring.move_slide_to(lesson.section_at(index), index + 1 if below else index)
