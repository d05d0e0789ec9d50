"""The presenter's window for a second screen: a clock, the slide's notes, and the next slide."""

from functools import partial

from PySide6.QtCore import QElapsedTimer, QLocale, Qt, QTime, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from marginlab.gui.jobs.background import JobRunner
from marginlab.gui.look.widgets import plain_label
from marginlab.solver.lessons.lesson import Slide
from marginlab.solver.lessons.quantities import SolvedScene
from marginlab.solver.lessons.slide_text import SlideText, section_texts
from marginlab.solver.scene.scene import Scene

from .board import Entry, EntryRole, section_entries
from .board_widgets import Preview
from .outline import Thumbnail
from .player import Player


class Speaker(QWidget):
    def __init__(self, player: Player, thumbnail: Thumbnail) -> None:
        super().__init__(player.window, Qt.WindowType.Window)
        self.player, self._thumbnail, commands = player, thumbnail, player.window.commands
        self.setWindowTitle("Speaker's Notes – MarginLab")
        self.resize(960, 680)
        self.notes = Preview(player.document.appearance, "Notes")
        self.coming = Preview(player.document.appearance, "Next slide")
        self.clock, self.picture = plain_label(), QLabel()
        self.clock.setStyleSheet("font-size: 24px")
        self.picture.setAccessibleName("Next picture")
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        grid = QGridLayout(self)
        grid.addWidget(self.clock, 0, 0, 1, 2)
        grid.addWidget(self.notes, 1, 0, 2, 1)
        grid.addWidget(self.coming, 1, 1)
        grid.addWidget(self.picture, 2, 1)
        grid.setRowStretch(1, 4)
        grid.setRowStretch(2, 5)
        self.addActions(commands.matching("player.*"))  # the clicker works in either window
        text = "Speaker's N&otes"
        tip = "A clock, the notes and the next slide, in a window for the second screen"
        self.action = commands.add("playing.speaker", text, self._switch, tip=tip, checkable=True)
        self._elapsed, self._ticks = QElapsedTimer(), QTimer(self, interval=1000)
        self._ticks.timeout.connect(self._show_time)
        self._text_task, self._picture_task = JobRunner(player.worker), JobRunner(player.worker)
        self._text_task.done.connect(self._show_coming)
        self._picture_task.done.connect(self._show_picture)
        player.changed.connect(self._refresh)
        player.narration.changed.connect(self._refresh)
        player.workspace.closed.connect(self.close)
        self._refresh()

    def _switch(self, on: bool) -> None:
        shown_on = self.player.window.screen()
        others = [screen for screen in QGuiApplication.screens() if screen is not shown_on]
        if on and others:
            self.move(others[0].availableGeometry().center() - self.rect().center())
        self._elapsed.start()
        self._ticks.start()
        self.setVisible(on)
        self._show_time()
        self._refresh()

    def _show_time(self) -> None:
        now = QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat)
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self.clock.setText(f"{now}\u2003·\u2003{minutes}:{seconds:02} elapsed")
        if not self.isVisible():
            self._ticks.stop()

    def _refresh(self) -> None:
        player = self.player
        self.action.setEnabled(player.lesson is not None)
        self._text_task.cancel()
        self._picture_task.cancel()
        if self.isVisible() and not player.lesson:
            self.close()
        if not (self.isVisible() and player.narration.slides):
            return
        (lesson, index), notes = player.place, player.narration.texts[-1].notes
        heading = Entry(EntryRole.TITLE, f"**Notes for slide {lesson.slide_number(index)}**")
        self.notes.show_entries([heading, Entry(EntryRole.SENTENCE, notes)], lesson)
        if index + 1 == len(lesson.slides):
            self.coming.show_entries([Entry(EntryRole.ASIDE, "This is the last slide.")], lesson)
            self.picture.clear()
            return
        slide = lesson.slides[index + 1]
        scene, selection = player.staged(index + 1, index + 1 in lesson.section_at(index))
        job = partial(_texts_for, lesson.section_up_to(index + 1), scene, selection)
        self._text_task.start(job, try_on_gui_thread=False)
        if slide.layout == "text":
            self.picture.clear()
            return
        draw = partial(self._thumbnail, slide.with_scene(scene), *self.picture.size().toTuple())
        self._picture_task.start(draw, try_on_gui_thread=False)

    def _show_coming(self, texts: list[SlideText]) -> None:
        lesson, index = self.player.place
        title = f"Next: {lesson.section_title(index + 1)}"
        self.coming.show_entries(section_entries(title, texts[-1:]), lesson)

    def _show_picture(self, png: bytes) -> None:
        self.picture.setPixmap(QPixmap.fromImage(QImage.fromData(png)))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.action.setChecked(False)


def _texts_for(slides: tuple[Slide, ...], scene: Scene, selection: tuple[int, ...]) -> object:
    return section_texts(slides, SolvedScene.of(scene, selection))
