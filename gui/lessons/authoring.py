"""Writing a lesson: adding, editing, moving and removing its steps and their beats."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.document import Notice
from marginlab.gui.state.workspace import Workspace
from marginlab.gui.tabs.dock import Study
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import PANELS, Beat, Lesson

from .editor import UNTITLED, BeatEditor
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
        self._commands, add = commands, commands.add
        add("author.open", "Op&en Lesson…", partial(ask_to_open, self.window, library.open))
        tip = "Start a lesson with this scene as its first step"
        add("author.new", "Ne&w Lesson…", self._new, tip=tip)
        tip = "Add it after the current step"
        add("author.add", "A&dd Scene as Step…", self._add_step, "Ctrl+L", tip=tip)
        tip = "One more sentence, line of algebra or question, with the window as it is now"
        add("author.add_beat", "Add Beat…", self._add_beat, "Ctrl+B", tip=tip)
        add("author.edit", "Ed&it Beat…", self._edit, "Ctrl+Shift+L")
        add("author.save", "&Save Lesson", library.save)
        add("author.save_as", "Sa&ve Lesson As…", partial(library.save, elsewhere=True))
        add("arrange.step.earlier", "Move Step &Earlier", partial(self._move_step, -1))
        add("arrange.step.later", "Move Step &Later", partial(self._move_step, 1))
        add("arrange.step.remove", "Remove &Step", self._remove_step)
        add("arrange.beat.earlier", "Move Beat E&arlier", partial(self._move_beat, -1))
        add("arrange.beat.later", "Move Beat La&ter", partial(self._move_beat, 1))
        add("arrange.beat.remove", "Remove &Beat", self._remove_beat)
        player.changed.connect(self._refresh)
        library.entries_recovered.connect(self._resume_editing)
        self._refresh()

    def _refresh(self) -> None:
        lesson, index = self.player.lesson, self.player.index
        for name in ("add_beat", "edit", "save", "save_as"):
            self._commands[f"author.{name}"].setEnabled(lesson is not None)
        step, whole = (lesson.step_at(index), len(lesson.beats)) if lesson else (range(1), 1)
        index = min(index, whole - 1)
        for kind, before, after in (
            ("step", step.start > 0, step.stop < whole),
            ("beat", index > step.start, index + 1 < step.stop),
        ):
            for name, able in (("earlier", before), ("later", after), ("remove", before or after)):
                self._commands[f"arrange.{kind}.{name}"].setEnabled(able)

    # Writing

    def _shown(self, title: str = "") -> Beat:
        """The window as it is now."""
        tab = self._study.current or ""
        return Beat(
            self.document.scene_with_view(),
            title,
            picture=self.player.beat.picture if self.player.lesson else "",
            panels=tuple(name for name in PANELS if not self.workspace.docks[name].isHidden()),
            tab=tab,
            tab_view=(tab and self._study.view) or "",
            selection=tuple(self.document.selection.tolist()),
        )

    def _write(
        self,
        title: str,
        index: int,
        beats: tuple[Beat, ...],
        revised: Callable[[str, Beat], Lesson],
        keep: Callable[[Lesson], None],
        shown: Beat | None = None,
    ) -> BeatEditor:
        """`revised` makes the lesson from a title and a beat, and `keep` takes it on OK."""
        now, captured = self.document.history.now, (shown or beats[-1]).scene
        last_valid = revised(title, beats[-1])

        def accept(title: str, beat: Beat) -> None:
            lesson = revised(title, beat)
            if beat.scene is captured and self.player.lesson and not now.origin.path:
                now.origin.saved = now.scene  # the beat has it now
            keep(lesson)
            news = "Add a beat that answers it." if beat.question and not shown else "It is ready."
            self.document.tell(f"{news} File > Save saves the lesson.")

        def typed() -> None:
            nonlocal last_valid
            try:
                last_valid = revised(*editor.written(UNTITLED))
            except InputError:
                self._library.set_typed(last_valid, (index, editor.fields.entries()))
            else:
                self._library.set_typed(last_valid)

        editor = BeatEditor(self.window, self.document, title, beats, shown, accept)
        editor.fields.edited.connect(typed)
        editor.finished.connect(lambda: self._library.set_typed(None))
        return editor

    def _new(self) -> None:
        def first(title: str, beat: Beat) -> Lesson:
            return Lesson(title, (beat,))

        keep = partial(self.player.begin, saved=False)
        self._library.after_saving(
            lambda: self._write("My lesson", 0, (self._shown(UNTITLED),), first, keep)
        )

    def _add_step(self) -> None:
        if lesson := self.player.lesson:
            self._insert(lesson.step_at(self.player.index).stop, (self._shown(UNTITLED),))
        else:
            self._new()

    def _add_beat(self) -> None:
        lesson, index = self.player.place
        self._insert(index + 1, (*lesson.so_far(index), self._shown()))

    def _insert(self, index: int, beats: tuple[Beat, ...]) -> None:
        before = self.player.place[0]

        def revised(title: str, beat: Beat) -> Lesson:
            return replace(before.spliced(index, index, beat), title=title)

        self._write(before.title, index, beats, revised, partial(self._show, index=index))

    def _resume_editing(self, entries: Mapping[str, str]) -> None:
        self._edit().fields.fill(entries)

    def _edit(self) -> BeatEditor:
        before, index = self.player.place

        def revised(title: str, beat: Beat) -> Lesson:
            same = beat.scene is before.beats[index].scene
            lesson = before if same else before.with_scene(index, beat.scene)
            return replace(lesson.spliced(index, index + 1, beat), title=title)

        def keep(lesson: Lesson) -> None:
            self.player.revise(lesson, dict(zip(before.beats, lesson.beats, strict=True)))
            self.player.go(index)

        return self._write(before.title, index, before.so_far(index), revised, keep, self._shown())

    # Arranging

    def _show(self, lesson: Lesson, index: int) -> None:
        self.player.revise(lesson)
        self.player.go(index)

    def _show_step(self, step: range, beats: Sequence[Beat], index: int) -> None:
        lesson = self.player.place[0].with_step(step, beats)
        self.player.revise(lesson, dict(zip(beats, lesson.beats[step.start :], strict=False)))
        self.player.go(index)

    def _move_step(self, by: int) -> None:
        lesson, index = self.player.place
        place = lesson.number_at(index) - 1 + min(by, 0)
        first, second = lesson.steps[place : place + 2]
        swapped = (lesson.beats[n] for n in (*second, *first))
        index += len(second) if by > 0 else -len(first)
        self._show(lesson.spliced(first.start, second.stop, *swapped), index)

    def _move_beat(self, by: int) -> None:
        lesson, index = self.player.place
        beats, step = list(lesson.beats), lesson.step_at(index)
        beats[index], beats[index + by] = beats[index + by], beats[index]
        self._show_step(step, beats[step.start : step.stop], index + by)

    def _remove_step(self) -> None:
        lesson, index = self.player.place
        step = lesson.step_at(index)
        rest = lesson.spliced(step.start, step.stop)
        self._show(rest, min(step.start, rest.steps[-1].start))
        self._offer_back(f"Removed “{lesson.title_at(index)}”.", lesson, index)

    def _remove_beat(self) -> None:
        lesson, index = self.player.place
        step = lesson.step_at(index)
        rest = [lesson.beats[place] for place in step if place != index]
        self._show_step(step, rest, min(index, step.stop - 2))
        self._offer_back("Removed the beat.", lesson, index)

    def _offer_back(self, text: str, lesson: Lesson, index: int) -> None:
        """Any other change to the lesson takes the offer's place."""
        rest = self.player.lesson

        def put_back() -> None:
            if self.player.lesson is rest:
                self._show(lesson, index)

        self.document.noticed.emit(Notice(text, button="Put it back", action=put_back))
