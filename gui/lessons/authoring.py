"""Writing a lesson: adding, editing, moving and removing its steps."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.document import Notice
from marginlab.gui.state.workspace import Workspace
from marginlab.gui.tabs.dock import Study
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import PANELS, Lesson, Step

from .editor import UNTITLED, StepEditor
from .library import Library
from .player import Player


class Authoring:
    def __init__(
        self,
        workspace: Workspace,
        commands: Commands,
        player: Player,
        library: Library,
        study: Study,
    ) -> None:
        self.workspace, self.window, self.document = workspace, workspace.window, workspace.document
        self.player, self._library, self._study = player, library, study
        add = commands.add
        add("author.open", "&Open Lesson…", partial(ask_to_open, self.window, library.open))
        add(
            "author.new",
            "Ne&w Lesson…",
            self._new,
            tip="Start a lesson with this scene as its first step",
        )
        add(
            "author.add",
            "A&dd Scene as Step…",
            self._add,
            "Ctrl+L",
            tip="Add it after the current step",
        )
        self._edit_action = add("author.edit", "&Edit Step…", self._edit, "Ctrl+Shift+L")
        self._earlier = add("author.earlier", "Move Step Earl&ier", partial(self._move, -1))
        self._later = add("author.later", "Move Step La&ter", partial(self._move, 1))
        self._remove_action = add("author.remove", "Re&move Step", self._remove)
        self._saves = [
            add("author.save", "&Save Lesson", library.save),
            add("author.save_as", "Sa&ve Lesson As…", partial(library.save, elsewhere=True)),
        ]
        player.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        lesson, index = self.player.lesson, self.player.index
        count = len(lesson.steps) if lesson else 0
        for action in (self._edit_action, *self._saves):
            action.setEnabled(count > 0)
        self._earlier.setEnabled(count > 0 and index > 0)
        self._later.setEnabled(index < count - 1)
        self._remove_action.setEnabled(count > 1)

    def _write(
        self,
        title: str,
        old: Step | None,
        revised: Callable[[str, Step], Lesson],
        keep: Callable[[Lesson, Step], None],
    ) -> None:
        """`revised` makes the lesson from a title and a step, and `keep` takes it on OK."""
        tab, now = self._study.current, self.document.history.now
        shown = Step(
            UNTITLED,
            self.document.scene_with_view(),
            panels=tuple(name for name in PANELS if not self.workspace.docks[name].isHidden()),
            tab=tab,
            tab_view=self._study.view if tab else None,
            selection=tuple(self.document.selection.tolist()),
        )

        def accept(title: str, step: Step) -> None:
            lesson = revised(title, step)
            if step.scene is shown.scene and self.player.lesson and not now.origin.path:
                now.origin.saved = now.scene  # the step has it now
            keep(lesson, step)
            self._mention_saving()

        def typed(title: str, step: Step) -> None:
            with suppress(InputError):
                self._library.set_typed(revised(title, step))

        editor = StepEditor(self.window, title, shown, old, accept)
        editor.typed.connect(typed)
        editor.finished.connect(lambda: self._library.set_typed(None))

    def _new(self) -> None:
        def first(title: str, step: Step) -> Lesson:
            return Lesson(title, (step,))

        def keep(lesson: Lesson, _: Step) -> None:
            self.player.begin(lesson, saved=False)

        self._library.after_saving(lambda: self._write("My lesson", None, first, keep))

    def _add(self) -> None:
        if self.player.lesson:
            self._splice(self.player.index + 1, None)
        else:
            self._new()

    def _edit(self) -> None:
        lesson, index = self.player.place
        self._splice(index, lesson.steps[index])

    def _splice(self, index: int, old: Step | None) -> None:
        before = self.player.place[0]

        def revised(title: str, step: Step) -> Lesson:
            return replace(before.spliced(index, index + bool(old), step), title=title)

        def keep(lesson: Lesson, step: Step) -> None:
            self.player.revise(lesson, {old: step} if old else None)
            self.player.go(index)

        self._write(before.title, old, revised, keep)

    def _show(self, lesson: Lesson, index: int) -> None:
        self.player.revise(lesson)
        self.player.go(index)

    def _mention_saving(self) -> None:
        self.document.tell(f"Step {self.player.index + 1} is ready. File > Save saves the lesson.")

    def _move(self, by: int) -> None:
        lesson, index = self.player.place
        first = min(index, index + by)
        swapped = reversed(lesson.steps[first : first + 2])
        self._show(lesson.spliced(first, first + 2, *swapped), index + by)

    def _remove(self) -> None:
        lesson, index = self.player.place
        rest = lesson.spliced(index, index + 1)
        self._show(rest, min(index, len(rest.steps) - 1))

        def put_back() -> None:
            if now := self.player.lesson:
                place = min(index, len(now.steps))
                self._show(now.spliced(place, place, lesson.steps[index]), place)

        text = f"Removed “{lesson.steps[index].title}”."
        self.document.noticed.emit(Notice(text, button="Put it back", action=put_back))
