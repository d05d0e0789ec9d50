"""Plays a lesson's beats. A lesson borrows the window and gives the work back after."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent

from marginlab.gui.desktop.places import settings
from marginlab.gui.panels.notice import NoticeBar
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state import history
from marginlab.gui.state.commands import Commands, add_item
from marginlab.gui.state.document import Notice
from marginlab.gui.state.workspace import Borrower, Workspace, unsaved_in
from marginlab.gui.tabs.dock import Study
from marginlab.solver.lessons.lesson import Beat, Lesson
from marginlab.solver.lessons.stage import carried
from marginlab.solver.lessons.telling import pending
from marginlab.solver.scene.scene import Scene

from .board import Card, entries_of
from .cover import Cover
from .motion import Motion
from .narration import Narration
from .panel import LessonPanel

_MOTION = "lessons/motion"
_SLIDE_KEYS: dict[int, int] = {Qt.Key.Key_Space: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}


class Player(QObject):
    bared = Signal(bool)
    """Whether the overlays' bars must keep away: the beat has no room for controls."""
    changed = Signal()
    """The lesson, the beat that is shown, or what is saved of them."""
    leave_requested = Signal()

    def __init__(
        self,
        workspace: Workspace,
        commands: Commands,
        plot: PlotView,
        notices: NoticeBar,
        study: Study,
    ) -> None:
        super().__init__(workspace)
        self.workspace, self.document = workspace, workspace.document
        self._plot, self._notices, self._study = plot, notices, study
        self.lesson: Lesson | None = None
        self.index = 0
        self.saved: Lesson | None = None
        """The lesson as its file has it."""
        self.path: Path | None = None
        """The file that Save writes. A built-in lesson has none."""
        self._visited: dict[history.Origin, Beat] = {}
        """The beat that opened each scene, so that the text can follow Undo."""
        self._origin = self.document.origin
        self._own_tab: str | None = None

        self.narration, self.cover = Narration(self.document, self), Cover(self.document, plot)
        self.motion = Motion(self.document, plot)
        self._add_commands(commands)
        self.dock = workspace.add_dock("lesson", "Lesson", self.panel)
        self.dock.hide()
        self._preparing = QTimer(self, singleShot=True, interval=1200)
        self._preparing.timeout.connect(self._typeset_next)
        self.narration.changed.connect(self._show_told)
        self.panel.answering.finished.connect(partial(self._advance, 1))
        self.document.changed.connect(self._follow_undo)
        workspace.closed.connect(self._give_back_layout)
        plot.installEventFilter(self)
        self._refresh()

    def _add_commands(self, commands: Commands) -> None:
        add, advance, skip = commands.add, self._advance, self._skip
        # These stay enabled at both ends, or the key would reach the table or the C slider.
        on = add("player.next", "&Next Beat", partial(advance, 1), "PgDown", tip="Next")
        back = add("player.previous", "&Previous Beat", partial(advance, -1), "PgUp", tip="Back")
        add("player.next_step", "Ne&xt Step", partial(skip, 1), "Shift+PgDown")
        add("player.previous_step", "Previous Step", partial(skip, -1), "Shift+PgUp")
        self._steps = commands.add_list("player.steps", "&Go to Step")
        reveal = add("player.reveal", "Reveal Answe&r", partial(advance, 1), "A")
        tip = "Put the scene's own numbers into each line of algebra"
        self.numbers = add(
            "player.numbers", "With N&umbers", self._show_told, "W", tip=tip, checkable=True
        )
        tip = "Put the beat's scene back"
        reset = add("player.reset", "Reset Scene", self._reset, "Ctrl+Shift+R", tip=tip)
        tip = "Leave the lesson, and return to your own work"
        leave = add("player.leave", "&Leave Lesson", self.leave_requested.emit, tip=tip)
        self._controls, self._reveal = commands.matching("player.*"), reveal
        self.moving = add(
            "playing.motion",
            "Smoot&h Motion",
            lambda on: settings().setValue(_MOTION, on),
            tip="Points and views glide from one beat to the next",
            checkable=True,
        )
        self.moving.setChecked(bool(settings().value(_MOTION, True, bool)))
        buttons = (back, "chevron-left"), (on, "chevron-right"), (self.numbers, "calculator")
        self.panel = LessonPanel(
            self.document, [*buttons, (reset, "rotate-ccw"), (leave, "x")], self._steps
        )

    @property
    def unsaved(self) -> bool:
        return self.lesson is not self.saved

    @property
    def place(self) -> tuple[Lesson, int]:
        assert self.lesson
        return self.lesson, self.index

    @property
    def beat(self) -> Beat:
        return self.place[0].beats[self.index]

    @property
    def writing(self) -> bool:
        """Whether the lesson is the user's own, so that a changed scene may be meant for it."""
        return self.unsaved or self.path is not None

    # What the user has made within the lesson

    def changed_scenes(self) -> dict[Beat, history.Step]:
        """The beats of the user's own lesson whose scene was edited, each with its last edit.

        The one that was edited last comes last.
        """
        edits = reversed(unsaved_in(self.document.history)) if self.writing else ()
        changed: dict[Beat, history.Step] = {}
        for edit in edits:
            if beat := self.beat_of(edit.origin):
                changed.pop(beat, None)
                changed[beat] = edit
        return changed

    def edited(self) -> Lesson:
        """The lesson as it would be saved with all of `changed_scenes`."""
        lesson, changed = self.place[0], self.changed_scenes()
        for index, beat in enumerate(lesson.beats):
            if beat in changed:
                lesson = lesson.with_scene(index, changed[beat].scene)
        return lesson

    def other_work(self) -> list[history.Step]:
        """Unsaved scenes that are no beat's. Playing within a built-in lesson is not work."""
        edits = unsaved_in(self.document.history) if self.lesson else ()
        return [e for e in edits if not self.beat_of(e.origin) and (self.writing or e.origin.path)]

    def beat_of(self, origin: history.Origin) -> Beat | None:
        """A scene that was saved to a file of its own is no longer its beat's."""
        beat = None if origin.path else self._visited.get(origin)
        return beat if self.lesson and beat in self.lesson.beats else None

    def settle(self, *beats: Beat) -> None:
        """The edits to these beats' scenes have been kept or given up."""
        for origin, edit in {edit.origin: edit for edit in self.document.history.past}.items():
            if self.beat_of(origin) in beats:
                origin.saved = edit.scene

    # Playing

    def begin(self, lesson: Lesson, path: Path | None = None, saved: bool = True) -> None:
        first = self.lesson is None
        if self.lesson:  # its changes have been asked about
            self.settle(*self.lesson.beats)
        else:
            self._own_tab = self._study.current
            self.workspace.shelve()
            self.workspace.borrow_layout(Borrower.LESSON, ())
        self.path, self.saved, self.index = path, lesson if saved else None, 0
        self.revise(lesson)
        self.go(0)
        if first:  # the shelved scene must not be reached by Undo as well
            self.document.forget_history()

    def revise(self, lesson: Lesson, successors: Mapping[Beat, Beat] | None = None) -> None:
        """`successors` has each beat that was rewritten, with the one that takes its place."""
        self.lesson, new = lesson, successors or {}
        self.index = min(self.index, len(lesson.beats) - 1)
        self._visited = {origin: new.get(beat, beat) for origin, beat in self._visited.items()}
        self._steps.clear()
        for number, step in enumerate(lesson.steps, 1):
            text = f"{number}.  {' '.join(lesson.title_at(step.start).split())}"
            add_item(self._steps, text.replace("&", "&&"), partial(self.go, step.start))

    def staged(self, index: int, following: bool) -> tuple[Scene, tuple[int, ...]]:
        """The scene and the selection that `go` would show."""
        document, last, beat = self.document, self.beat, self.place[0].beats[index]
        scene, selection, now = beat.scene, beat.selection, document.scene_with_view()
        edited = self.edited().beats  # an author's edits wait in their beats until they are saved
        if beat in self.changed_scenes() or not beat.reset:
            scene = edited[index].scene
        if following and self.beat_of(document.origin) is last and not beat.reset:
            scene = carried(now, edited[self.index].scene, scene)
            asks = beat.question and beat.question.kind == "point"
            if selection == last.selection and len(scene.data) == len(now.data) and not asks:
                selection = tuple(document.selection.tolist())
        return scene, tuple(row for row in selection if row < len(scene.data))

    def go(self, index: int, following: bool = False) -> None:
        """Show a beat as it was written or, `following` its neighbour, with the user's edits.

        Undo returns to the scene from before.
        """
        document, lesson, last = self.document, self.place[0], self.beat
        beat = lesson.beats[index]
        self._plot.abandon_gesture()
        self._notices.hide()
        self.narration.follow(())
        before = document.scene.but(view=self._plot.view)
        scene, selection = self.staged(index, following)
        if not following:  # the last step's views have no business with this scene
            self._study.open(None)
            self.cover.show_picture("")
        self.index = index
        document.open(scene, lesson.title_at(index), saved=beat not in self.changed_scenes())
        self._origin = document.origin
        self._visited[self._origin] = beat
        document.select(selection)
        self._show(index, arrange=not following or _layout_of(beat) != _layout_of(last))
        if following and self.moving.isChecked():
            if not (beat.picture or last.picture):
                self.motion.start(before)
            elif beat.picture and not last.picture:
                self.cover.unfold()
        field, typing = self.panel.answering.field, beat.question and beat.question.kind == "number"
        (field if typing and field.isVisible() else self._plot).setFocus()

    def leave(self) -> None:
        document, now = self.document, self.document.history.now
        scene, left_over = document.scene_with_view(), self.other_work()
        self._give_back_layout()
        self.lesson = self.saved = self.path = None
        self._visited.clear()
        self.narration.follow(())
        self._notices.hide()
        self.workspace.unshelve(left_over)
        self._refresh()
        self._plot.setFocus()

        def reopen() -> None:
            now.origin.saved = now.scene  # it is left over no longer
            document.open(scene, now.origin.title, saved=False)

        if now.unsaved:
            text = "Your own work is back. You had changed the lesson's scene."
            document.noticed.emit(Notice(text, button="Open that scene", action=reopen))

    def show_again(self) -> None:
        """After the beat was rewritten, without touching the scene or the layout."""
        lesson, index = self.place
        self.panel.show_place(lesson, index)
        self.narration.follow(lesson.so_far(index))
        self._steps.setDefaultAction(self._steps.actions()[lesson.number_at(index) - 1])
        self._preparing.start()
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The keys of a slide show. They are no shortcuts, as the table and sliders need them."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier  # a Mac's arrows have it
        nudges = len(self.document.selection) and event.key() != Qt.Key.Key_Space
        if self.lesson is None or held or nudges or event.key() not in _SLIDE_KEYS:
            return False
        self._advance(_SLIDE_KEYS[event.key()])
        return True

    def _advance(self, by: int) -> None:
        lesson, index = self.place
        if 0 <= index + by < len(lesson.beats):
            self.go(index + by, following=index + by in lesson.step_at(index))

    def _skip(self, by: int) -> None:
        lesson, index = self.place
        if 1 <= (number := lesson.number_at(index) + by) <= len(lesson.steps):
            self.go(lesson.steps[number - 1].start)

    def _reset(self) -> None:
        lesson, index = self.place
        self.settle(*(lesson.beats[place] for place in lesson.step_at(index)))
        self.go(index)

    def _show(self, index: int, arrange: bool = True) -> None:
        self.index = index
        beat = self.beat
        if arrange:
            self._study.open(beat.tab or None, beat.tab_view or None)
            self.cover.show_picture(beat.picture)
            self.bared.emit("side" not in beat.panels and not self.writing)
            self.dock.show()
            self.workspace.borrow_layout(Borrower.LESSON, beat.panels)
            self.workspace.arrange()
        self.show_again()

    def _show_told(self, *_: object) -> None:
        self.panel.show_told(self.narration.told, self.numbers.isChecked())

    def _typeset_next(self) -> None:
        """While this beat is being read, so that the next comes at once."""
        coming = self.lesson.beats[self.index + 1 : self.index + 2] if self.lesson else ()
        for told in pending(coming):
            for entry in entries_of(told):
                Card(entry, self.document.appearance.theme, 20).height(1000)

    def _follow_undo(self) -> None:
        if (origin := self.document.origin) is not self._origin and self.narration.beats:
            self._origin = origin
            beats, beat = self.place[0].beats, self._visited.get(origin)
            if beat in beats and beat is not self.beat:
                self._show(beats.index(beat))

    def _give_back_layout(self) -> None:
        if Borrower.LESSON in self.workspace.borrowers:
            self.dock.hide()
            self.bared.emit(False)
            self.cover.show_picture("")
            self._study.open(self._own_tab)
            self.workspace.give_back_layout(Borrower.LESSON)

    def _refresh(self) -> None:
        for action in self._controls:
            action.setEnabled(self.lesson is not None)
        self._reveal.setEnabled(bool(self.lesson and self.beat.question))
        self.changed.emit()


def _layout_of(beat: Beat) -> object:
    return beat.picture, beat.panels, beat.tab, beat.tab_view
