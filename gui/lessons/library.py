"""Opens and saves lesson files, lists the built-in lessons in the menu, and asks before unsaved
changes are lost. Each slide has a *scene*: the points and settings that its plot shows."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marginlab.gui.desktop import recent_files
from marginlab.gui.desktop.dialogs import (
    ask_question,
    ask_to_write,
    confirm_if_changed,
    safe_file_name,
)
from marginlab.gui.desktop.installation import installed_path
from marginlab.solver import InputError
from marginlab.solver.files.atomic import file_stamp
from marginlab.solver.lessons.lesson import Lesson, Slide
from marginlab.solver.lessons.lessonfile import EXTENSION, load_lesson, save_lesson
from marginlab.solver.scene.scene import Scene

from .bookmarks import Bookmarks
from .editor import SlideEditor
from .player import Player

BUILT_IN = {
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

Then = Callable[[], object] | None


@dataclass(frozen=True)
class Draft:
    """All that is needed to bring back an unsaved lesson after a crash."""

    lesson: Lesson
    index: int
    path: Path | None
    stamp: str
    scenes: Mapping[int, Scene]
    """The changed scenes that are not in their slides yet, by the slide's index."""
    entries: Mapping[str, str]
    """The text in each of the editor's fields, while they do not make a valid slide."""


class Library(QObject):
    """Opens, saves and recovers the player's lesson, and offers the built-in ones."""

    entries_recovered = Signal(object)
    """A draft's `entries`, for the editor to take up again."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.workspace)
        self.window, self.document, self.player = player.window, player.document, player
        self._editor: SlideEditor | None = None
        """The open editor, once something has been typed in it."""
        self._stamp = ""
        self._given_up = False
        for name, title in BUILT_IN.items():
            path = installed_path("resources/lessons") / f"{name}{EXTENSION}"
            play = partial(self.open, path, writable=False)
            self.window.commands.add(
                f"lesson.{name}", title, play, scene=partial(_gallery_scene, path)
            )
        self._bookmarks = Bookmarks(player, BUILT_IN)
        player.leave_requested.connect(lambda: self.after_saving(player.leave))

    def open(self, path: Path, writable: bool = True) -> None:
        """Play a lesson file, or tell the user why it cannot be read."""

        def begin() -> None:
            if self.player.saved is saved:
                self._stamp = stamp
                self.player.begin(lesson, path if writable else None)
                self._bookmarks.offer_to_resume(path.stem)
            else:  # the save may have been to this very file
                self.open(path, writable)

        try:
            stamp, lesson, saved = file_stamp(path), load_lesson(path), self.player.saved
        except InputError as error:
            self.document.show_error(str(error))
            return
        if writable:
            recent_files.add_file(path)
        self.after_saving(begin)

    def make_way(self) -> None:
        """Leave a built-in lesson, so that data that is opened joins the user's own work."""
        if self.player.lesson and not self.player.writing:
            self.player.leave()

    # Crashes

    def follow_editor(self, editor: SlideEditor | None) -> None:
        """Have what is typed in this editor kept for recovery."""
        self._editor = editor
        self.player.changed.emit()

    def draft(self) -> Draft | None:
        player, changed = self.player, self.player.changed_scenes()
        lesson, index, entries = player.lesson, player.index, {}
        if self._editor:
            try:
                lesson = self._editor.written()
            except InputError:
                lesson, index = self._editor.last_valid, self._editor.index
                entries = self._editor.fields.entries()
        if not (lesson and (self._editor or player.unsaved or changed)):
            return None
        scenes = {n: changed[each].scene for n, each in enumerate(lesson.slides) if each in changed}
        return Draft(lesson, index, player.path, self._stamp, scenes, entries)

    def resume(self, draft: Draft) -> None:
        self._stamp = draft.stamp
        self.player.begin(draft.lesson, draft.path, saved=False)
        shown = min(draft.index, len(draft.lesson.slides) - 1)
        for index in sorted({*draft.scenes, shown}, key=lambda index: index == shown):
            self.player.go(index)
            self.document.edit("Recover", lambda now: draft.scenes.get(self.player.index, now))
        if draft.entries:
            self.entries_recovered.emit(draft.entries)

    # Saving

    @property
    def takes_save(self) -> bool:
        """Whether File > Save means the lesson, and not a scene that was opened within it."""
        player = self.player
        return player.unsaved or (player.writing and bool(player.slide_of(self.document.origin)))

    def save(self, elsewhere: bool = False) -> None:
        """Save the lesson with the current slide as it looks. Ask about other changed scenes."""
        write = partial(self._save, elsewhere=elsewhere)
        changed = self.player.changed_scenes()
        shown = [slide for slide, edit in changed.items() if edit is self.document.history.current]
        if unseen := [slide for slide in changed if slide not in shown]:
            text = f"{_CHANGED.format(self._sections_of(unseen))} Save them in the lesson too?"
            answers = {"&Save": partial(write, changed), "&Leave It Out": partial(write, shown)}
            ask_question(self.window, "Changed Scenes", text, answers)
        else:
            write(shown)

    def after_saving(self, then: Callable[[], object]) -> None:
        """Call `then` once the lesson has no changes, or the user has given them up."""
        changed = self.player.changed_scenes()
        if not (self.player.unsaved or changed):
            then()
            return
        text = f"Save the changes to the lesson “{self.player.place[0].title}”?"
        if changed:
            text += f"\n\n{_CHANGED.format(self._sections_of(changed))}"
        save = partial(self._save, changed, then)
        ask_question(self.window, "Unsaved Lesson", text, {"&Save": save, "&Discard": then})

    def may_close(self) -> bool:
        def close() -> None:
            self._given_up = True
            self.window.close()
            self._given_up = False

        if self._given_up or not (self.player.unsaved or self.player.changed_scenes()):
            return True
        self.after_saving(close)
        return False

    def _sections_of(self, slides: Collection[Slide]) -> str:
        """The numbers of these slides' sections, as in “1, 4”."""
        lesson = self.player.place[0]
        numbers = {lesson.section_number(lesson.slides.index(slide)) for slide in slides}
        return ", ".join(map(str, sorted(numbers)))

    def _save(self, slides: Collection[Slide], then: Then = None, elsewhere: bool = False) -> None:
        path, write = self.player.path, partial(self._write, slides, then)
        name = path or safe_file_name(self.player.place[0].title, EXTENSION)
        endings = (EXTENSION, name.suffix)
        ask_where = partial(ask_to_write, self.window, "Save Lesson", name, endings, write)
        if path and not elsewhere:
            confirm_if_changed(self.window, path, self._stamp, partial(write, path), ask_where)
        else:
            ask_where()

    def _write(self, slides: Collection[Slide], then: Then, path: Path) -> None:
        """Write the lesson, with the changed scenes of these slides."""
        player, document, lesson = self.player, self.document, self.player.place[0]
        old, changed = lesson.slides, player.changed_scenes()
        kept = [slide for slide in old if slide in changed and slide in slides]
        also = f" It has your changes to these sections: {self._sections_of(kept)}." if kept else ""
        lesson = player.edited(kept)
        try:
            save_lesson(lesson, path)
        except InputError as error:
            document.show_error(str(error))
            return
        recent_files.add_file(path)
        player.forget_changes(*kept)
        player.revise(lesson, old)
        player.path, player.saved, self._stamp = path, lesson, file_stamp(path)
        player.show_again()
        document.changed.emit()  # it may no longer be unsaved
        document.show_notice(f"Saved the lesson as {path.name}.{also}")
        if then:
            then()


def _gallery_scene(path: Path) -> Scene:
    """The scene for a lesson's gallery card: the commonest with its usual kind of kernel."""
    scenes = [slide.scene for slide in load_lesson(path).slides]
    uses = Counter(id(scene.data) for scene in scenes)
    pictures = [scene for scene in scenes if 4 < len(scene.data) <= 120] or scenes
    curved = [scene.model.kernel.name != "linear" for scene in scenes]
    usual = 2 * sum(curved) > len(curved)
    typical = [scene for scene in pictures if (scene.model.kernel.name != "linear") == usual]
    return max(typical or pictures, key=lambda scene: uses[id(scene.data)])
