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

from .outline import DrawThumbnail
from .player import LessonPlayer
from .text_column import ItemRole, TextItem, section_items
from .text_widgets import TextPreview


class SpeakerWindow(QWidget):
    def __init__(self, player: LessonPlayer, thumbnail: DrawThumbnail) -> None:
        super().__init__(player.window, Qt.WindowType.Window)
        self.player, self._thumbnail, commands = player, thumbnail, player.window.commands
        self.setWindowTitle("Speaker's Notes – MarginLab")
        self.resize(960, 680)
        self.notes = TextPreview(player.document.appearance, "Notes")
        self.next_text = TextPreview(player.document.appearance, "Next slide")
        self.clock, self.picture = plain_label(), QLabel()
        self.clock.setStyleSheet("font-size: 24px")
        self.picture.setAccessibleName("Next picture")
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        grid = QGridLayout(self)
        grid.addWidget(self.clock, 0, 0, 1, 2)
        grid.addWidget(self.notes, 1, 0, 2, 1)
        grid.addWidget(self.next_text, 1, 1)
        grid.addWidget(self.picture, 2, 1)
        grid.setRowStretch(1, 4)
        grid.setRowStretch(2, 5)
        self.addActions(commands.matching("player.*"))  # the clicker works in either window
        text = "Speaker's N&otes"
        tip = "A clock, the notes and the next slide, in a window for the second screen"
        self.action = commands.add("playing.speaker", text, self._set_open, tip=tip, checkable=True)
        self._elapsed, self._clock_timer = QElapsedTimer(), QTimer(self, interval=1000)
        self._clock_timer.timeout.connect(self._show_time)
        self._text_job, self._picture_job = JobRunner(player.worker), JobRunner(player.worker)
        self._text_job.done.connect(self._show_next_text)
        self._picture_job.done.connect(self._show_picture)
        player.changed.connect(self._refresh)
        player.live_text.changed.connect(self._refresh)
        player.workspace.closed.connect(self.close)
        self._refresh()

    def _set_open(self, on: bool) -> None:
        shown_on = self.player.window.screen()
        others = [screen for screen in QGuiApplication.screens() if screen is not shown_on]
        if on and others:
            self.move(others[0].availableGeometry().center() - self.rect().center())
        self._elapsed.start()
        self._clock_timer.start()
        self.setVisible(on)
        self._show_time()
        self._refresh()

    def _show_time(self) -> None:
        now = QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat)
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self.clock.setText(f"{now}\u2003·\u2003{minutes}:{seconds:02} elapsed")
        if not self.isVisible():
            self._clock_timer.stop()

    def _refresh(self) -> None:
        player = self.player
        self.action.setEnabled(player.lesson is not None)
        self._text_job.cancel()
        self._picture_job.cancel()
        if self.isVisible() and not player.lesson:
            self.close()
        if not (self.isVisible() and player.live_text.slides):
            return
        lesson, index, notes = player.current_lesson, player.index, player.live_text.texts[-1].notes
        heading = TextItem(ItemRole.TITLE, f"**Notes for slide {lesson.slide_number(index)}**")
        self.notes.show_items([heading, TextItem(ItemRole.SENTENCE, notes)], lesson)
        if index + 1 == len(lesson.slides):
            self.next_text.show_items([TextItem(ItemRole.ASIDE, "This is the last slide.")], lesson)
            self.picture.clear()
            return
        slide = lesson.slides[index + 1]
        scene, selection = player.scene_for(index + 1, index + 1 in player.section)
        job = partial(_solved_texts, lesson.section_up_to(index + 1), scene, selection)
        self._text_job.start(job, try_on_gui_thread=False)
        if slide.layout == "text":
            self.picture.clear()
            return
        draw = partial(self._thumbnail, slide.with_scene(scene), *self.picture.size().toTuple())
        self._picture_job.start(draw, try_on_gui_thread=False)

    def _show_next_text(self, texts: list[SlideText]) -> None:
        lesson, index = self.player.current_lesson, self.player.index
        title = f"Next: {lesson.section_title(index + 1)}"
        self.next_text.show_items(section_items(title, texts[-1:]), lesson)

    def _show_picture(self, png: bytes) -> None:
        self.picture.setPixmap(QPixmap.fromImage(QImage.fromData(png)))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.action.setChecked(False)


def _solved_texts(slides: tuple[Slide, ...], scene: Scene, selection: tuple[int, ...]) -> object:
    return section_texts(slides, SolvedScene.of(scene, selection))
