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
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import LayoutMode, unsaved_in
from marginlab.solver.lessons.lesson import Lesson, Slide
from marginlab.solver.lessons.slide_text import pending_text
from marginlab.solver.lessons.transitions import merge_edits
from marginlab.solver.scene.scene import Scene

from .live_text import LiveText
from .panel import LessonPanel
from .picture_stack import PictureStack
from .slide_transition import SlideTransition
from .text_column import TextStyle, drawing_errors, items_of

_MOTION_KEY = "lessons/motion"


class LessonPlayer(QObject):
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
        self.saved_lesson: Lesson | None = None
        self.path: Path | None = None
        """The file that Save writes. A built-in lesson has none."""
        self._slide_by_origin: dict[history.Origin, Slide] = {}
        """The slide that opened each scene, so that the text can follow Undo."""
        self._origin = self.document.origin
        self._previous_tab: str | None = None

        self.live_text = LiveText(self.document, self)
        self.picture_stack, self.transition = PictureStack(window), SlideTransition(window)
        self.worker = Worker(self)
        """The process that draws other slides' pictures, for the speaker and the outline."""
        self._add_commands(window.commands)
        self.panel = LessonPanel(self.live_text, self._plot, window.commands)
        button = self.panel.slide_button
        button.clicked.connect(lambda: self._section_menu.popup(button.mapToGlobal(QPoint())))
        self.dock = self.workspace.area.add("lesson", "Lesson", self.panel.dock_content)
        self.dock.hide()
        self._typeset_timer = QTimer(self, singleShot=True, interval=1200)
        self._typeset_timer.timeout.connect(self._typeset_next)
        self.live_text.changed.connect(self._show_texts)
        self.panel.reply.answer_requested.connect(partial(self.advance, 1))
        self.document.changed.connect(self._follow_undo)
        self.workspace.closed.connect(self._restore_layout)
        self.workspace.closed.connect(self.worker.close)
        erase, text_view = window.commands["ink.erase"], self.panel.text_view
        erase.triggered.connect(text_view.erase_strokes)
        for signal in (text_view.stroke_started, self.changed):
            signal.connect(lambda: erase.setEnabled(erase.isEnabled() or bool(text_view.strokes)))
        self._update_actions()

    def _add_commands(self, commands: Commands) -> None:
        add, advance, skip = commands.add, self.advance, self._skip_section
        # These stay enabled at both ends, or the key would reach the table or the C slider.
        add("player.next", "&Next Slide", partial(advance, 1), "PgDown", tip="Next")
        add("player.previous", "&Previous Slide", partial(advance, -1), "PgUp", tip="Back")
        add("player.next_section", "Ne&xt Section", partial(skip, 1), "Shift+PgDown")
        add("player.previous_section", "Previous Section", partial(skip, -1), "Shift+PgUp")
        self._section_menu = commands.add_submenu("player.sections", "&Go to Section")
        self._reveal = add("player.reveal", "Reveal Answe&r", partial(advance, 1), "A")
        tip = "Put the scene's own numbers into each line of algebra"
        add("player.numbers", "With N&umbers", self._show_texts, "W", tip=tip, checkable=True)
        tip = "Put back the scene that the slide was written for"
        add("player.reset", "Restore the Scene", self._restore_scene, "Ctrl+Shift+R", tip=tip)
        tip = "Leave the lesson, and return to your own work"
        add("player.leave", "&Leave Lesson", self.leave_requested.emit, tip=tip)
        self._actions = commands.matching("player.*")
        tip = "Points and views glide from one slide to the next"
        self._motion = add(
            "playing.motion", "Smoot&h Motion", _save_motion, tip=tip, checkable=True
        )
        self._motion.setChecked(bool(settings().value(_MOTION_KEY, True, bool)))

    @property
    def is_unsaved(self) -> bool:
        return self.lesson is not self.saved_lesson

    @property
    def current_lesson(self) -> Lesson:
        """The lesson that is open now. Unlike `lesson`, it is never None: one must be open."""
        assert self.lesson
        return self.lesson

    @property
    def is_presenting(self) -> bool:
        return LayoutMode.PRESENTING in self.workspace.active_modes

    @property
    def slide(self) -> Slide:
        return self.current_lesson.slides[self.index]

    @property
    def section(self) -> range:
        """The indices of the slides in the current section."""
        return self.current_lesson.section_at(self.index)

    @property
    def section_index(self) -> int:
        return self.current_lesson.sections.index(self.section)

    @property
    def is_own_lesson(self) -> bool:
        """Whether the lesson is the user's own, so that a changed scene may be meant for it."""
        return self.is_unsaved or self.path is not None

    # The user's edits to the slides' scenes

    def changed_scenes(self) -> dict[Slide, history.UndoStep]:
        """The last edit of each changed slide of the user's own lesson, the newest last."""
        changed: dict[Slide, history.UndoStep] = {}
        for edit in self.document.history.latest() if self.is_own_lesson else ():
            if edit.is_unsaved and (slide := self.slide_of(edit.origin)):
                changed.pop(slide, None)
                changed[slide] = edit
        return changed

    def edited_lesson(self, slides: Collection[Slide] | None = None) -> Lesson:
        """The lesson with the `changed_scenes` put into it: those of these slides, or all."""
        lesson, changed, document = self.current_lesson, self.changed_scenes(), self.document
        for index, slide in enumerate(lesson.slides):
            if slide in (changed if slides is None else slides):
                is_current = changed[slide] is document.history.current
                scene = document.scene_with_view() if is_current else changed[slide].scene
                # Only the slide's editor changes marks, and it may have done so since.
                lesson = lesson.with_scene(index, scene.but(marks=slide.scene.display.marks))
        return lesson

    def unsaved_other_scenes(self) -> list[history.UndoStep]:
        """Unsaved scenes that belong to no slide. Edits in a built-in lesson do not count."""
        edits = unsaved_in(self.document.history) if self.lesson else ()
        others = [edit for edit in edits if not self.slide_of(edit.origin)]
        return [edit for edit in others if self.is_own_lesson or edit.origin.path]

    def slide_of(self, origin: history.Origin) -> Slide | None:
        """The slide that opened this scene, unless the scene was saved to a file of its own."""
        slide = None if origin.path else self._slide_by_origin.get(origin)
        return slide if self.lesson and slide in self.lesson.slides else None

    def forget_changes(self, *slides: Slide) -> None:
        """Stop counting these slides' scenes as changed: they were saved or given up."""
        for edit in self.document.history.latest():
            if self.slide_of(edit.origin) in slides:
                edit.origin.saved_scene = edit.scene

    # Playing

    def start_lesson(self, lesson: Lesson, path: Path | None = None, saved: bool = True) -> None:
        """Play a lesson from its start. `path` is given only if Save may write to it."""
        first = self.lesson is None
        self.panel.text_view.erase_strokes()
        if self.lesson:  # its changes have been asked about
            self.forget_changes(*self.lesson.slides)
        else:
            self._previous_tab = self._study.current
            self.workspace.stash_work()
            self.workspace.enter_mode(LayoutMode.LESSON, ())
        self.path, self.saved_lesson, self.index = path, lesson if saved else None, 0
        self.replace_lesson(lesson)
        self.go_to(0)
        if first:  # the user's own scene must not be reached by Undo as well
            self.document.forget_history()

    def replace_lesson(self, lesson: Lesson, old_slides: Sequence[Slide] = ()) -> None:
        """Replace the lesson. If slides were rewritten, `old_slides` has what each one was."""
        self.lesson, new = lesson, dict(zip(old_slides, lesson.slides, strict=False))
        self.index = min(self.index, len(lesson.slides) - 1)
        for origin, slide in self._slide_by_origin.items():
            self._slide_by_origin[origin] = new.get(slide, slide)
        self._section_menu.clear()
        for number, section in enumerate(lesson.sections, 1):
            title = " ".join(lesson.section_title(section.start).split()).replace("&", "&&")
            self._section_menu.addAction(f"{number}.  {title}", partial(self.go_to, section.start))

    def scene_for(self, index: int, keep_edits: bool) -> tuple[Scene, tuple[int, ...]]:
        """Returns the scene and the selection that `go_to` would show, given the same arguments."""
        document, last, slide = self.document, self.slide, self.current_lesson.slides[index]
        scene, selection, now = slide.scene, slide.selection, document.scene_with_view()
        edited = self.edited_lesson().slides  # an author's edits stay in view until they are saved
        if slide in self.changed_scenes() or not slide.reset:
            scene = edited[index].scene
        if keep_edits and self.slide_of(document.origin) is last and not slide.reset:
            scene = merge_edits(now, edited[self.index].scene, scene)
            asks = slide.question and slide.question.kind == "point"
            if selection == last.selection and len(scene.data) == len(now.data) and not asks:
                selection = tuple(document.selection.tolist())
        return scene, tuple(row for row in selection if row < len(scene.data))

    def go_to(self, index: int, keep_edits: bool = False) -> None:
        """Shows a slide, as one step of Undo. `keep_edits` carries over the user's changes to the
        current scene, and animates the transition."""
        document, lesson, last = self.document, self.current_lesson, self.slide
        slide = lesson.slides[index]
        self._plot.cancel_gesture()
        self._plot.setFocus()  # a half-typed setting belongs to the slide that is being left
        self._notices.hide()
        self.live_text.set_slides((), keep=keep_edits)
        before = document.scene.but(view=self._plot.view)
        scene, selection = self.scene_for(index, keep_edits)
        if not keep_edits:  # or the last section's views would start work on this scene
            self._study.open(None)
            self.picture_stack.show_picture("")
        if index not in self.section:
            self.panel.text_view.erase_strokes()
        self.index = index
        document.open(scene, lesson.section_title(index), saved=slide not in self.changed_scenes())
        self._origin = document.origin
        self._slide_by_origin[self._origin] = slide
        document.select(selection)
        self._show_slide(index, arrange=not keep_edits or _layout_of(slide) != _layout_of(last))
        same_layout = slide.shown_layout == last.shown_layout != "text"
        if keep_edits and same_layout and self._motion.isChecked():
            if not (slide.picture or last.picture):
                self.transition.start(before)
            elif slide.picture and not last.picture:
                self.picture_stack.play_animation()
        if self.panel.reply.kind == "number" and not self.is_presenting:  # then keys are shortcuts
            self.panel.reply.field.setFocus()

    def leave(self) -> None:
        document, now = self.document, self.document.history.current
        scene, left_over = document.scene_with_view(), self.unsaved_other_scenes()
        self._restore_layout()
        self.lesson = self.saved_lesson = self.path = None
        self._slide_by_origin.clear()
        self.panel.text_view.erase_strokes()
        self.live_text.set_slides(())
        self._notices.hide()
        self.workspace.restore_work(left_over)
        self._update_actions()
        self._plot.setFocus()

        def reopen() -> None:
            now.origin.saved_scene = now.scene  # so that closing does not ask about it twice
            document.open(scene, now.origin.title, saved=False)

        if now.is_unsaved:
            text = "Your own work is back. You had changed the lesson's scene."
            document.show_notice(text, button="Open that scene", action=reopen)

    def refresh_text(self) -> None:
        """Show the current slide's text again, without touching the scene or the layout."""
        self.panel.show_controls(self.current_lesson, self.index)
        self.live_text.set_slides(self.current_lesson.section_up_to(self.index), keep=True)
        self._section_menu.setDefaultAction(self._section_menu.actions()[self.section_index])
        self._typeset_timer.start()
        self._update_actions()

    def advance(self, by: int) -> None:
        """Go to the next slide (1) or the previous one (−1)."""
        if 0 <= (index := self.index + by) < len(self.current_lesson.slides):
            self.go_to(index, keep_edits=index in self.section)

    def _skip_section(self, by: int) -> None:
        if 0 <= self.section_index + by < len(sections := self.current_lesson.sections):
            self.go_to(sections[self.section_index + by].start)

    def _restore_scene(self) -> None:
        self.forget_changes(*(self.current_lesson.slides[index] for index in self.section))
        self.go_to(self.index)

    def _show_slide(self, index: int, arrange: bool = True) -> None:
        """Shows the slide's text and, with `arrange`, its panels and views. The scene stays."""
        self.index, slide = index, self.current_lesson.slides[index]
        if arrange:
            self._study.open(slide.tab or None, slide.tab_view or None)
            layout = slide.shown_layout
            self.panel.set_slide_layout(layout)
            self.picture_stack.show_picture("" if layout == "text" else slide.picture)
            self.toolbars_hidden.emit("side" not in slide.panels and not self.is_own_lesson)
            self.dock.setVisible(layout == "beside")
            self.workspace.enter_mode(LayoutMode.LESSON, slide.panels)
            self.workspace.arrange()
        self.refresh_text()

    def _show_texts(self, *_: object) -> None:
        self.panel.lay_out()
        self.picture_stack.set_type_size(self.panel.type_size)

    def _typeset_next(self) -> None:
        """Typeset the next slide's formulas while this one is read, so that it comes at once."""
        coming = self.lesson.slides[self.index + 1 : self.index + 2] if self.lesson else ()
        texts = [item.text for slide in coming for item in items_of(pending_text(slide))]
        drawing_errors(texts, TextStyle(self.document.appearance.theme, 20))

    def _follow_undo(self) -> None:
        """If Undo or Redo has brought another slide's scene back, show that slide's text."""
        if (origin := self.document.origin) is not self._origin and self.live_text.slides:
            self._origin = origin
            slides, slide = self.current_lesson.slides, self._slide_by_origin.get(origin)
            if slide in slides and slide is not self.slide:
                self.live_text.set_slides(())
                self._show_slide(slides.index(slide))

    def _restore_layout(self) -> None:
        if LayoutMode.LESSON in self.workspace.active_modes:
            self.panel.set_slide_layout("beside")
            self.dock.hide()
            self.toolbars_hidden.emit(False)
            self.picture_stack.show_picture("")
            self._study.open(self._previous_tab)
            self.workspace.leave_mode(LayoutMode.LESSON)

    def _update_actions(self) -> None:
        for action in self._actions:
            action.setEnabled(self.lesson is not None)
        self._reveal.setEnabled(bool(self.lesson and self.slide.question))
        self.changed.emit()


def _save_motion(on: bool) -> None:
    settings().setValue(_MOTION_KEY, on)


def _layout_of(slide: Slide) -> object:
    return slide.shown_layout, slide.picture, slide.panels, slide.tab, slide.tab_view
