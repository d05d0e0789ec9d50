"""Opens and saves lesson files, lists the built-in lessons in the menu, and asks before unsaved
changes are lost. Each slide has a *scene*: the points and settings that its plot shows."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marginlab.gui.desktop import dialogs, recent_files
from marginlab.solver import InputError
from marginlab.solver.basics.installation import installed_path
from marginlab.solver.files.atomic import file_stamp
from marginlab.solver.lessons.lesson import Lesson, Slide
from marginlab.solver.lessons.lessonfile import EXTENSION, load_lesson, save_lesson
from marginlab.solver.scene.scene import Scene

from .bookmarks import Bookmarks
from .player import LessonPlayer
from .slide_editor import SlideEditor

BUILT_IN_LESSONS = {
    "lecture-a": "Lecture &A: The Maximum-Margin Hyperplane",
    "lecture-b": "Lecture &B: Dual, KKT and Slack",
    "kernels": "&Kernels",
    "practice": "SVMs in Practice",
    "regression": "Regression, ν and One-Class",
    "algorithms": "Training Algorithms, Step by Step",
    "odd-cases": "&Cases That Look Like Bugs",
}
"""Each file in resources/lessons/, with its text in the menu."""

_CHANGED = "You changed the scenes of these sections: {}."

_Callback = Callable[[], object] | None
_Slides = Collection[Slide]


@dataclass(frozen=True)
class LessonDraft:
    """All that is needed to bring back an unsaved lesson after a crash."""

    lesson: Lesson
    index: int
    path: Path | None
    stamp: str
    """The file's `file_stamp`, which tells whether another program has changed it."""
    scenes: Mapping[int, Scene]
    """The changed scenes that are not in their slides yet, by the slide's index."""
    field_texts: Mapping[str, str]
    """The text in each of the editor's fields, while they do not make a valid slide."""


class LessonLibrary(QObject):
    """Opens, saves and recovers the player's lesson, and offers the built-in ones."""

    fields_recovered = Signal(object)
    """Carries a draft's `field_texts`, for the editor to show again."""

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__(player.workspace)
        self.window, self.document, self.player = player.window, player.document, player
        self._editor: SlideEditor | None = None
        """The open editor, once something has been typed in it."""
        self._stamp = ""
        self._closing = False
        for name, title in BUILT_IN_LESSONS.items():
            path = installed_path("resources/lessons") / f"{name}{EXTENSION}"
            play = partial(self.open, path, writable=False)
            scene = partial(_gallery_scene, path)
            self.window.commands.add(f"lesson.{name}", title, play, scene=scene)
        self._bookmarks = Bookmarks(player, BUILT_IN_LESSONS)
        player.leave_requested.connect(lambda: self.save_changes_then(player.leave))

    def open(self, path: Path, writable: bool = True) -> None:
        """Play a lesson file, or tell the user why it cannot be read."""

        def start() -> None:
            if self.player.saved_lesson is saved:
                self._stamp = stamp
                self.player.start_lesson(lesson, path if writable else None)
                self._bookmarks.offer_to_resume(path.stem)
            else:  # the save may have been to this very file
                self.open(path, writable)

        try:
            stamp, lesson, saved = file_stamp(path), load_lesson(path), self.player.saved_lesson
        except InputError as error:
            self.document.show_error(str(error))
            return
        if writable:
            recent_files.add_file(path)
        self.save_changes_then(start)

    def leave_built_in_lesson(self) -> None:
        """Leave a built-in lesson, so that data that is opened joins the user's own work."""
        if self.player.lesson and not self.player.is_own_lesson:
            self.player.leave()

    # Crashes

    def set_open_editor(self, editor: SlideEditor | None) -> None:
        """Includes what is typed in this editor in the draft. None means that it has closed."""
        self._editor = editor
        self.player.changed.emit()

    def unsaved_draft(self) -> LessonDraft | None:
        player, changed = self.player, self.player.changed_scenes()
        lesson, index, field_texts = player.lesson, player.index, {}
        if self._editor:
            try:
                lesson = self._editor.edited_lesson()
            except InputError:
                lesson, index = self._editor.last_valid, self._editor.index
                field_texts = self._editor.fields.texts()
        if not (lesson and (self._editor or player.is_unsaved or changed)):
            return None
        scenes = {n: changed[each].scene for n, each in enumerate(lesson.slides) if each in changed}
        return LessonDraft(lesson, index, player.path, self._stamp, scenes, field_texts)

    def restore_draft(self, draft: LessonDraft) -> None:
        self._stamp = draft.stamp
        self.player.start_lesson(draft.lesson, draft.path, saved=False)
        shown = min(draft.index, len(draft.lesson.slides) - 1)
        for index in sorted({*draft.scenes, shown}, key=lambda index: index == shown):
            self.player.go_to(index)
            self.document.edit("Recover", lambda now: draft.scenes.get(self.player.index, now))
        if draft.field_texts:
            self.fields_recovered.emit(draft.field_texts)

    # Saving

    @property
    def handles_file_save(self) -> bool:
        """Whether File > Save means the lesson, and not a scene that was opened within it."""
        shows_slide = self.player.slide_of(self.document.origin) is not None
        return self.player.is_unsaved or (self.player.is_own_lesson and shows_slide)

    def save(self, save_as: bool = False) -> None:
        """Save the lesson with the current slide as it looks. Ask about other changed scenes."""
        write = partial(self._choose_file, save_as=save_as)
        changed = self.player.changed_scenes()
        shown = [slide for slide, edit in changed.items() if edit is self.document.history.current]
        if unseen := [slide for slide in changed if slide not in shown]:
            text = f"{_CHANGED.format(self._section_numbers(unseen))} Save them in the lesson too?"
            answers = {"&Save": partial(write, changed), "&Leave It Out": partial(write, shown)}
            dialogs.ask_question(self.window, "Changed Scenes", text, answers)
        else:
            write(shown)

    def save_changes_then(self, then: Callable[[], object]) -> None:
        """Call `then` once the lesson has no changes, or the user has given them up."""
        changed = self.player.changed_scenes()
        if not (self.player.is_unsaved or changed):
            then()
            return
        text = f"Save the changes to the lesson “{self.player.current_lesson.title}”?"
        if changed:
            text += f"\n\n{_CHANGED.format(self._section_numbers(changed))}"
        save = partial(self._choose_file, changed, then)
        dialogs.ask_question(self.window, "Unsaved Lesson", text, {"&Save": save, "&Discard": then})

    def may_close(self) -> bool:
        def close() -> None:
            self._closing = True
            self.window.close()
            self._closing = False

        if self._closing or not (self.player.is_unsaved or self.player.changed_scenes()):
            return True
        self.save_changes_then(close)
        return False

    def _section_numbers(self, slides: _Slides) -> str:
        """The numbers of these slides' sections, as in “1, 4”."""
        lesson = self.player.current_lesson
        numbers = {lesson.section_number(lesson.slides.index(slide)) for slide in slides}
        return ", ".join(map(str, sorted(numbers)))

    def _choose_file(self, slides: _Slides, then: _Callback = None, save_as: bool = False) -> None:
        path, write = self.player.path, partial(self._write_file, slides, then)
        name = path or dialogs.safe_file_name(self.player.current_lesson.title, EXTENSION)
        window, endings = self.window, (EXTENSION, name.suffix)
        ask_where = partial(dialogs.ask_to_write, window, "Save Lesson", name, endings, write)
        if path and not save_as:
            dialogs.confirm_if_changed(window, path, self._stamp, partial(write, path), ask_where)
        else:
            ask_where()

    def _write_file(self, slides: _Slides, then: _Callback, path: Path) -> None:
        """Write the lesson, with the changed scenes of these slides."""
        player, document = self.player, self.document
        old, changed = player.current_lesson.slides, player.changed_scenes()
        kept = [slide for slide in old if slide in changed and slide in slides]
        also = f"It has your changes to these sections: {self._section_numbers(kept)}."
        lesson = player.edited_lesson(kept)
        try:
            save_lesson(lesson, path)
        except InputError as error:
            document.show_error(str(error))
            return
        recent_files.add_file(path)
        player.forget_changes(*kept)
        player.replace_lesson(lesson, old)
        player.path, player.saved_lesson, self._stamp = path, lesson, file_stamp(path)
        player.refresh_text()
        document.changed.emit()  # it may no longer be unsaved
        document.show_notice(f"Saved the lesson as {path.name}. {also if kept else ''}".strip())
        if then:
            then()


def _gallery_scene(path: Path) -> Scene:
    """The scene for a lesson's gallery card: the most used of those with its usual kernel."""
    scenes = [slide.scene for slide in load_lesson(path).slides]
    uses = Counter(id(scene.data) for scene in scenes)
    pictures = [scene for scene in scenes if 4 < len(scene.data) <= 120] or scenes
    is_curved = 2 * sum(scene.model.kernel.name != "linear" for scene in scenes) > len(scenes)
    typical = [scene for scene in pictures if (scene.model.kernel.name != "linear") == is_curved]
    return max(typical or pictures, key=lambda scene: uses[id(scene.data)])
