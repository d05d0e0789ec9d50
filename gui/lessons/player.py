"""Plays a lesson: for each slide it shows the text, and loads the slide's *scene* (its points and
model settings) into the plot. The user's own work is put aside until the lesson ends."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, QTimer, Signal

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.user_storage import settings
from marginlab.gui.jobs.background import Worker
from marginlab.gui.state import history
from marginlab.gui.state.commands import Commands, add_item
from marginlab.gui.state.document import Notice
from marginlab.gui.state.workspace import LayoutMode, unsaved_in
from marginlab.solver.lessons.lesson import Lesson, Slide
from marginlab.solver.lessons.slide_text import pending_text
from marginlab.solver.lessons.transitions import merge_edits
from marginlab.solver.scene.scene import Scene

from .board import Style, entries_of, faults_in
from .cover import PlotCover
from .motion import SlideTransition
from .narration import Narration
from .panel import LessonPanel

_MOTION = "lessons/motion"


class Player(QObject):
    """Holds the open lesson and its current slide, and makes the window show that slide."""

    toolbars_hidden = Signal(bool)
    """True if the overlays' toolbars must be hidden, because the slide has no room for them."""
    changed = Signal()
    """The lesson, the current slide or the lesson's file changed."""
    leave_requested = Signal()

    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window.workspace)
        self.window, self.workspace, self.document = window, window.workspace, window.document
        self._plot, self._notices, self._study = window.plot, window.notices, window.study
        self.lesson: Lesson | None = None
        self.index = 0
        self.saved: Lesson | None = None
        """The lesson as its file has it."""
        self.path: Path | None = None
        """The file that Save writes. A built-in lesson has none."""
        self._visited: dict[history.Origin, Slide] = {}
        """The slide that opened each scene, so that the text can follow Undo."""
        self._origin = self.document.origin
        self._own_tab: str | None = None

        self.narration = Narration(self.document, self)
        self.cover, self.motion = PlotCover(window), SlideTransition(window)
        self.worker = Worker(self)
        """The process that draws other slides' pictures, for the speaker and the outline."""
        self._add_commands(window.commands)
        self.panel = LessonPanel(self.narration, self._plot, window.commands)
        counter = self.panel.counter
        counter.clicked.connect(lambda: self._sections.popup(counter.mapToGlobal(QPoint())))
        self.dock = self.workspace.add_dock("lesson", "Lesson", self.panel.home)
        self.dock.hide()
        self._preparing = QTimer(self, singleShot=True, interval=1200)
        self._preparing.timeout.connect(self._typeset_next)
        self.narration.changed.connect(self._show_texts)
        self.panel.reply.finished.connect(partial(self.advance, 1))
        self.document.changed.connect(self._follow_undo)
        self.workspace.closed.connect(self._give_back_layout)
        self.workspace.closed.connect(self.worker.close)
        erase, sheet = window.commands["ink.erase"], self.panel.sheet
        erase.triggered.connect(sheet.erase)
        for signal in (sheet.inked, self.changed):
            signal.connect(lambda: erase.setEnabled(erase.isEnabled() or bool(sheet.strokes)))
        self._refresh()

    def _add_commands(self, commands: Commands) -> None:
        add, advance, skip = commands.add, self.advance, self._skip
        # These stay enabled at both ends, or the key would reach the table or the C slider.
        add("player.next", "&Next Slide", partial(advance, 1), "PgDown", tip="Next")
        add("player.previous", "&Previous Slide", partial(advance, -1), "PgUp", tip="Back")
        add("player.next_section", "Ne&xt Section", partial(skip, 1), "Shift+PgDown")
        add("player.previous_section", "Previous Section", partial(skip, -1), "Shift+PgUp")
        self._sections = commands.add_submenu("player.sections", "&Go to Section")
        self._reveal = add("player.reveal", "Reveal Answe&r", partial(advance, 1), "A")
        tip = "Put the scene's own numbers into each line of algebra"
        add("player.numbers", "With N&umbers", self._show_texts, "W", tip=tip, checkable=True)
        tip = "Put back the scene that the slide was written for"
        add("player.reset", "Restore the Scene", self._reset, "Ctrl+Shift+R", tip=tip)
        tip = "Leave the lesson, and return to your own work"
        add("player.leave", "&Leave Lesson", self.leave_requested.emit, tip=tip)
        self._controls = commands.matching("player.*")
        tip = "Points and views glide from one slide to the next"
        self._glide = add("playing.motion", "Smoot&h Motion", _set_motion, tip=tip, checkable=True)
        self._glide.setChecked(bool(settings().value(_MOTION, True, bool)))

    @property
    def unsaved(self) -> bool:
        return self.lesson is not self.saved

    @property
    def place(self) -> tuple[Lesson, int]:
        assert self.lesson
        return self.lesson, self.index

    @property
    def slide(self) -> Slide:
        return self.place[0].slides[self.index]

    @property
    def writing(self) -> bool:
        """Whether the lesson is the user's own, so that a changed scene may be meant for it."""
        return self.unsaved or self.path is not None

    # The user's edits to the slides' scenes

    def changed_scenes(self) -> dict[Slide, history.UndoStep]:
        """The last edit of each changed slide of the user's own lesson, the newest last."""
        changed: dict[Slide, history.UndoStep] = {}
        for edit in self.document.history.latest() if self.writing else ():
            if edit.is_unsaved and (slide := self.slide_of(edit.origin)):
                changed.pop(slide, None)
                changed[slide] = edit
        return changed

    def edited(self, slides: Collection[Slide] | None = None) -> Lesson:
        """The lesson with the `changed_scenes` put into it: those of these slides, or all."""
        lesson, changed, document = self.place[0], self.changed_scenes(), self.document
        for index, slide in enumerate(lesson.slides):
            if slide in (changed if slides is None else slides):
                edit = changed[slide]
                scene = (
                    document.scene_with_view() if edit is document.history.current else edit.scene
                )
                # Only the slide's editor changes marks, and it may have done so since.
                lesson = lesson.with_scene(index, scene.but(marks=slide.scene.display.marks))
        return lesson

    def other_work(self) -> list[history.UndoStep]:
        """Unsaved scenes that belong to no slide. Edits in a built-in lesson do not count."""
        edits = unsaved_in(self.document.history) if self.lesson else ()
        return [e for e in edits if not self.slide_of(e.origin) and (self.writing or e.origin.path)]

    def slide_of(self, origin: history.Origin) -> Slide | None:
        """The slide that opened this scene, unless the scene was saved to a file of its own."""
        slide = None if origin.path else self._visited.get(origin)
        return slide if self.lesson and slide in self.lesson.slides else None

    def forget_changes(self, *slides: Slide) -> None:
        """Stop counting these slides' scenes as changed: they were saved or given up."""
        for edit in self.document.history.latest():
            if self.slide_of(edit.origin) in slides:
                edit.origin.saved_scene = edit.scene

    # Playing

    def begin(self, lesson: Lesson, path: Path | None = None, saved: bool = True) -> None:
        """Play a lesson from its start. `path` is given only if Save may write to it."""
        first = self.lesson is None
        self.panel.sheet.erase()
        if self.lesson:  # its changes have been asked about
            self.forget_changes(*self.lesson.slides)
        else:
            self._own_tab = self._study.current
            self.workspace.stash_work()
            self.workspace.enter_mode(LayoutMode.LESSON, ())
        self.path, self.saved, self.index = path, lesson if saved else None, 0
        self.revise(lesson)
        self.go(0)
        if first:  # the shelved scene must not be reached by Undo as well
            self.document.forget_history()

    def revise(self, lesson: Lesson, formerly: Sequence[Slide] = ()) -> None:
        """Replace the lesson. If slides were rewritten, `formerly` has what each one was."""
        self.lesson, new = lesson, dict(zip(formerly, lesson.slides, strict=False))
        self.index = min(self.index, len(lesson.slides) - 1)
        self._visited = {origin: new.get(slide, slide) for origin, slide in self._visited.items()}
        self._sections.clear()
        for number, section in enumerate(lesson.sections, 1):
            text = f"{number}.  {' '.join(lesson.section_title(section.start).split())}"
            add_item(self._sections, text.replace("&", "&&"), partial(self.go, section.start))

    def staged(self, index: int, following: bool) -> tuple[Scene, tuple[int, ...]]:
        """The scene and the selection that `go` would show."""
        document, last, slide = self.document, self.slide, self.place[0].slides[index]
        scene, selection, now = slide.scene, slide.selection, document.scene_with_view()
        edited = self.edited().slides  # an author's edits stay in view until they are saved
        if slide in self.changed_scenes() or not slide.reset:
            scene = edited[index].scene
        if following and self.slide_of(document.origin) is last and not slide.reset:
            scene = merge_edits(now, edited[self.index].scene, scene)
            asks = slide.question and slide.question.kind == "point"
            if selection == last.selection and len(scene.data) == len(now.data) and not asks:
                selection = tuple(document.selection.tolist())
        return scene, tuple(row for row in selection if row < len(scene.data))

    def go(self, index: int, following: bool = False) -> None:
        """Show a slide as it was written or, `following` its neighbour, with the user's edits.

        Undo returns to the scene from before.
        """
        document, lesson, last = self.document, self.place[0], self.slide
        slide = lesson.slides[index]
        self._plot.cancel_gesture()
        self._plot.setFocus()  # a half-typed setting belongs to the slide that is being left
        self._notices.hide()
        self.narration.follow((), keep=following)
        before = document.scene.but(view=self._plot.view)
        scene, selection = self.staged(index, following)
        if not following:  # or the last section's views would start work on this scene
            self._study.open(None)
            self.cover.show_picture("")
        if index not in lesson.section_at(self.index):
            self.panel.sheet.erase()
        self.index = index
        document.open(scene, lesson.section_title(index), saved=slide not in self.changed_scenes())
        self._origin = document.origin
        self._visited[self._origin] = slide
        document.select(selection)
        self._show(index, arrange=not following or _layout_of(slide) != _layout_of(last))
        same_layout = slide.shown_layout == last.shown_layout != "text"
        if following and same_layout and self._glide.isChecked():
            if not (slide.picture or last.picture):
                self.motion.start(before)
            elif slide.picture and not last.picture:
                self.cover.play_animation()
        presenting = (
            LayoutMode.PRESENTING in self.workspace.active_modes
        )  # letters are shortcuts then
        if self.panel.reply.kind == "number" and not presenting:
            self.panel.reply.field.setFocus()

    def leave(self) -> None:
        document, now = self.document, self.document.history.current
        scene, left_over = document.scene_with_view(), self.other_work()
        self._give_back_layout()
        self.lesson = self.saved = self.path = None
        self._visited.clear()
        self.panel.sheet.erase()
        self.narration.follow(())
        self._notices.hide()
        self.workspace.restore_work(left_over)
        self._refresh()
        self._plot.setFocus()

        def reopen() -> None:
            now.origin.saved_scene = now.scene  # so that closing does not ask about it twice
            document.open(scene, now.origin.title, saved=False)

        if now.is_unsaved:
            text = "Your own work is back. You had changed the lesson's scene."
            document.notice_posted.emit(Notice(text, button="Open that scene", action=reopen))

    def show_again(self) -> None:
        """Show the current slide's text again, without touching the scene or the layout."""
        lesson, index = self.place
        self.panel.show_controls(lesson, index)
        self.narration.follow(lesson.section_up_to(index), keep=True)
        self._sections.setDefaultAction(self._sections.actions()[lesson.section_number(index) - 1])
        self._preparing.start()
        self._refresh()

    def advance(self, by: int) -> None:
        """Go to the next slide (1) or the previous one (−1)."""
        lesson, index = self.place
        if 0 <= index + by < len(lesson.slides):
            self.go(index + by, following=index + by in lesson.section_at(index))

    def _skip(self, by: int) -> None:
        lesson, index = self.place
        if 1 <= (number := lesson.section_number(index) + by) <= len(lesson.sections):
            self.go(lesson.sections[number - 1].start)

    def _reset(self) -> None:
        lesson, index = self.place
        self.forget_changes(*(lesson.slides[place] for place in lesson.section_at(index)))
        self.go(index)

    def _show(self, index: int, arrange: bool = True) -> None:
        self.index = index
        slide = self.slide
        if arrange:
            self._study.open(slide.tab or None, slide.tab_view or None)
            layout = slide.shown_layout
            self.panel.use_layout(layout)
            self.cover.show_picture("" if layout == "text" else slide.picture)
            self.toolbars_hidden.emit("side" not in slide.panels and not self.writing)
            self.dock.setVisible(layout == "beside")
            self.workspace.enter_mode(LayoutMode.LESSON, slide.panels)
            self.workspace.arrange()
        self.show_again()

    def _show_texts(self, *_: object) -> None:
        self.panel.lay_out()
        self.cover.set_type_size(self.panel.type_size)

    def _typeset_next(self) -> None:
        """Typeset the next slide's formulas while this one is read, so that it comes at once."""
        coming = self.lesson.slides[self.index + 1 : self.index + 2] if self.lesson else ()
        texts = [entry.text for slide in coming for entry in entries_of(pending_text(slide))]
        faults_in(texts, Style(self.document.appearance.theme, 20))

    def _follow_undo(self) -> None:
        """If Undo or Redo has brought another slide's scene back, show that slide's text."""
        if (origin := self.document.origin) is not self._origin and self.narration.slides:
            self._origin = origin
            slides, slide = self.place[0].slides, self._visited.get(origin)
            if slide in slides and slide is not self.slide:
                self.narration.follow(())
                self._show(slides.index(slide))

    def _give_back_layout(self) -> None:
        if LayoutMode.LESSON in self.workspace.active_modes:
            self.panel.use_layout("beside")
            self.dock.hide()
            self.toolbars_hidden.emit(False)
            self.cover.show_picture("")
            self._study.open(self._own_tab)
            self.workspace.leave_mode(LayoutMode.LESSON)

    def _refresh(self) -> None:
        for action in self._controls:
            action.setEnabled(self.lesson is not None)
        self._reveal.setEnabled(bool(self.lesson and self.slide.question))
        self.changed.emit()


def _set_motion(on: bool) -> None:
    settings().setValue(_MOTION, on)


def _layout_of(slide: Slide) -> object:
    return slide.shown_layout, slide.picture, slide.panels, slide.tab, slide.tab_view
