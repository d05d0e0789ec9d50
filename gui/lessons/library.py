"""Opens and saves lessons, and asks before one is lost."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from marginlab.gui.desktop.dialogs import ask, ask_to_write, file_name, unless_changed
from marginlab.gui.desktop.shipped import shipped
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import InputError
from marginlab.solver.files.atomic import file_stamp
from marginlab.solver.lessons.lesson import Lesson, Step
from marginlab.solver.lessons.lessonfile import EXTENSION, load_lesson, save_lesson
from marginlab.solver.scene.scene import Scene

from .player import Player

BUILT_IN = {
    "lecture-a": "Lecture &A: The Fattest Line",
    "lecture-b": "Lecture &B: Dual, KKT and Slack",
    "odd-cases": "&Cases That Look Like Bugs",
    "kernels": "&Kernels",
}
"""Each file in resources/lessons/, with its text in the menu."""

Then = Callable[[], object] | None


@dataclass(frozen=True)
class Draft:
    """A lesson that is being written, as it must survive a crash."""

    lesson: Lesson
    index: int
    path: Path | None
    stamp: str
    scenes: Mapping[int, Scene]
    """The changed scenes that are not in their steps yet."""


class Library:
    def __init__(self, workspace: Workspace, commands: Commands, player: Player) -> None:
        self.window, self.document, self.player = workspace.window, workspace.document, player
        self._typed: Lesson | None = None
        """The lesson as it would be with what the open step editor holds."""
        self._stamp = ""
        self._given_up = False
        for name, title in BUILT_IN.items():
            path = shipped("resources/lessons") / f"{name}{EXTENSION}"
            commands.add(f"lesson.{name}", title, partial(self.open, path, writable=False))
        player.leave_requested.connect(lambda: self.after_saving(player.leave))

    def open(self, path: Path, writable: bool = True) -> bool:
        """Whether it could be read. If not, the user has been told why."""

        def begin() -> None:
            if self.player.saved is saved:
                self._stamp = stamp
                self.player.begin(lesson, path if writable else None)
            else:  # the save may have been to this very file
                self.open(path, writable)

        try:
            stamp, lesson, saved = file_stamp(path), load_lesson(path), self.player.saved
        except InputError as error:
            self.document.complain(str(error))
            return False
        self.after_saving(begin)
        return True

    def make_way(self) -> None:
        """Before other data is opened: it belongs with the user's work, not a built-in lesson."""
        if self.player.lesson and not self.player.writing:
            self.player.leave()

    # Crashes

    def set_typed(self, lesson: Lesson | None) -> None:
        self._typed = lesson
        self.player.changed.emit()

    def draft(self) -> Draft | None:
        player, changed = self.player, self.player.changed_scenes()
        if not (lesson := self._typed or (player.lesson if player.unsaved or changed else None)):
            return None
        scenes = {n: changed[step].scene for n, step in enumerate(lesson.steps) if step in changed}
        return Draft(lesson, player.index, player.path, self._stamp, scenes)

    def resume(self, draft: Draft) -> None:
        self._stamp = draft.stamp
        self.player.begin(draft.lesson, draft.path, saved=False)
        shown = min(draft.index, len(draft.lesson.steps) - 1)
        for index in sorted({*draft.scenes, shown}, key=lambda index: index == shown):
            self.player.go(index)
            self.document.edit("Recover", partial(_or_else, draft.scenes.get(index)))

    # Saving

    @property
    def takes_save(self) -> bool:
        """Whether File > Save means the lesson, and not a scene that was opened within it."""
        player = self.player
        return player.unsaved or (player.writing and bool(player.step_of(self.document.origin)))

    def save(self, elsewhere: bool = False) -> None:
        """The step that is shown is saved as it looks. Other changed scenes are asked about."""
        write = self._ask_where if elsewhere else self._save
        changed = self.player.changed_scenes()
        shown = [step for step, edit in changed.items() if edit is self.document.history.now]
        if unseen := [step for step in changed if step not in shown]:
            text = f"You changed {self._scenes_of(unseen)}. Save that in the lesson too?"
            answers = {
                "&Save": partial(write, changed, None),
                "&Leave It Out": partial(write, shown, None),
            }
            ask(self.window, "Changed Scenes", text, answers)
        else:
            write(shown, None)

    def after_saving(self, then: Callable[[], object]) -> None:
        """Go on at once, or when the user has saved or given up the lesson's changes."""
        changed = self.player.changed_scenes()
        if not (self.player.unsaved or changed):
            then()
            return
        text = f"Save the changes to the lesson “{self.player.place[0].title}”?"
        if changed:
            text += f"\n\nYou changed {self._scenes_of(changed)}."
        save = partial(self._save, changed, then)
        ask(self.window, "Unsaved Lesson", text, {"&Save": save, "&Discard": then})

    def may_close(self) -> bool:
        def close() -> None:
            self._given_up = True
            self.window.close()
            self._given_up = False

        if self._given_up or not (self.player.unsaved or self.player.changed_scenes()):
            return True
        self.after_saving(close)
        return False

    def _scenes_of(self, steps: Collection[Step]) -> str:
        numbers = [str(n) for n, step in enumerate(self.player.place[0].steps, 1) if step in steps]
        return f"the scene of step{'s' * (len(numbers) > 1)} {', '.join(numbers)}"

    def _save(self, steps: Collection[Step], then: Then) -> None:
        elsewhere = partial(self._ask_where, steps, then)
        if path := self.player.path:
            write = partial(self._write, steps, then, path)
            unless_changed(self.window, path, self._stamp, write, elsewhere)
        else:
            elsewhere()

    def _ask_where(self, steps: Collection[Step], then: Then) -> None:
        suggestion = self.player.path or file_name(self.player.place[0].title, EXTENSION)
        write = partial(self._write, steps, then)
        ask_to_write(self.window, "Save Lesson", suggestion, (EXTENSION, suggestion.suffix), write)

    def _write(self, steps: Collection[Step], then: Then, path: Path) -> None:
        """With the changed scenes of these steps."""
        player, document, lesson = self.player, self.document, self.player.place[0]
        new = {
            step: step.with_scene(
                document.scene_with_view() if edit is document.history.now else edit.scene
            )
            for step, edit in player.changed_scenes().items()
            if step in steps
        }
        also = f", with {self._scenes_of(new)} as you changed it" if new else ""
        lesson = replace(lesson, steps=tuple(new.get(step, step) for step in lesson.steps))
        try:
            save_lesson(lesson, path)
        except InputError as error:
            document.complain(str(error))
            return
        for step in new:
            player.settle(step)
        player.revise(lesson, new)
        player.path, player.saved, self._stamp = path, lesson, file_stamp(path)
        if new:
            player.show_again()
        document.changed.emit()  # it may no longer be unsaved
        document.tell(f"Saved the lesson as {path.name}{also}.")
        if then:
            then()


def _or_else(scene: Scene | None, other: Scene) -> Scene:
    return scene or other
