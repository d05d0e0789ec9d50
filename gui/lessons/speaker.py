"""The speaker's own window: this beat's notes, and the beat that the class has yet to see."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QWidget

from marginlab.gui.jobs.background import Task
from marginlab.gui.state.commands import Commands
from marginlab.solver.lessons.telling import Told, solve_and_tell
from marginlab.solver.text.markup import escaped

from .board import Entry, Role, step_entries
from .player import Player
from .preview import Preview


class Speaker(QWidget):
    def __init__(self, commands: Commands, player: Player) -> None:
        super().__init__(player.workspace.window, Qt.WindowType.Window)
        self.player, document = player, player.document
        self.setWindowTitle("Speaker's Notes – MarginLab")
        self.resize(960, 600)
        self.notes = Preview(document.appearance, "Notes")
        self.coming = Preview(document.appearance, "Next beat")
        row = QHBoxLayout(self)
        row.addWidget(self.notes)
        row.addWidget(self.coming)
        self.addActions(commands.matching("player.*"))  # the clicker works in either window
        tip = "Notes and the next beat, in a window for the second screen"
        self.action = commands.add(
            "playing.speaker", "Speaker's N&otes", self._set, tip=tip, checkable=True
        )
        self._task = Task(document.study_worker)
        self._task.done.connect(self._show_coming)
        self._task.failed.connect(lambda error: self._show_coming([Told(escaped(str(error)))]))
        player.changed.connect(self._refresh)
        player.narration.changed.connect(self._refresh)
        player.workspace.closed.connect(self.close)
        self._refresh()

    def _set(self, on: bool) -> None:
        shown_on = self.player.workspace.window.screen()
        others = [screen for screen in QGuiApplication.screens() if screen is not shown_on]
        if on and others:
            self.move(others[0].availableGeometry().center() - self.rect().center())
        self.setVisible(on)
        self._refresh()

    def _refresh(self) -> None:
        player = self.player
        self.action.setEnabled(player.lesson is not None)
        self._task.cancel()
        if self.isVisible() and not player.lesson:
            self.close()
        if not (self.isVisible() and player.narration.beats):
            return
        (lesson, index), notes = player.place, player.narration.told[-1].notes
        heading = Entry(Role.TITLE, f"**Notes** · {escaped(player.panel.counter.text())}")
        self.notes.show_entries([heading, Entry(Role.SENTENCE, notes)])
        if index + 1 == len(lesson.beats):
            self.coming.show_entries([Entry(Role.ASIDE, "This is the last beat.")])
        else:
            scene, selection = player.staged(index + 1, index + 1 in lesson.step_at(index))
            beats = lesson.so_far(index + 1)
            self._task.start(partial(solve_and_tell, beats, scene, selection), try_here=False)

    def _show_coming(self, told: list[Told]) -> None:
        lesson, index = self.player.place
        self.coming.show_entries(step_entries(f"Next: {lesson.title_at(index + 1)}", told[-1:]))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.action.setChecked(False)
