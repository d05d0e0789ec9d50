"""Writing a lesson: its steps, and its file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QMessageBox

from marginlab.gui.files.dialogs import ask_to_open, ask_to_write, file_name
from marginlab.gui.look.widgets import add_action
from marginlab.gui.state.document import Notice
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import PANELS, Lesson, Step
from marginlab.solver.lessons.lessonfile import EXTENSION, save_lesson

from .editor import StepEditor

if TYPE_CHECKING:
    from .player import Lessons

_BUTTON = QMessageBox.StandardButton


class Authoring:
    def __init__(self, player: Lessons, menu: QMenu) -> None:
        self.player, self.window, self.document = player, player.window, player.document
        self._given_up: Lesson | None = None
        add = partial(add_action, menu)
        add("&Open Lesson…", partial(ask_to_open, self.window, player.open_file))
        add("Ne&w Lesson…", self._new, tip="Start a lesson with this scene as its first step")
        add("A&dd Scene as Step…", self._add, "Ctrl+L", tip="Add it after the current step")
        self._edit_action = add("&Edit Step…", self._edit, "Ctrl+Shift+L")
        self._earlier = add("Move Step Earl&ier", partial(self._move, -1))
        self._later = add("Move Step La&ter", partial(self._move, 1))
        self._remove_action = add("Re&move Step", self._remove)
        self._saves = [add("&Save Lesson", self.save), add("Sa&ve Lesson As…", self._save_as)]
        self.window.close_guards.append(self._may_close)

    def refresh(self) -> None:
        lesson, index = self.player.lesson, self.player.index
        count = len(lesson.steps) if lesson else 0
        for action in (self._edit_action, *self._saves):
            action.setEnabled(count > 0)
        self._earlier.setEnabled(count > 0 and index > 0)
        self._later.setEnabled(index < count - 1)
        self._remove_action.setEnabled(count > 1)

    # Steps

    def _write(self, title: str, old: Step | None, keep: Callable[[str, Step], None]) -> None:
        window, tab = self.window, self.window.study.current
        shown = Step(
            "Untitled step",
            self.document.scene_with_view(),
            panels=tuple(name for name in PANELS if not window.docks[name].isHidden()),
            tab=tab,
            tab_view=window.study.view if tab else None,
            selection=tuple(self.document.selection.tolist()),
        )
        StepEditor(window, title, shown, old, keep)

    def _new(self) -> None:
        def keep(title: str, step: Step) -> None:
            self.player.begin(Lesson(title, (step,)), saved=False)
            self._mention_saving()

        self.after_saving(lambda: self._write("My lesson", None, keep))

    def _add(self) -> None:
        if lesson := self.player.lesson:
            after = self.player.index + 1
            self._write(lesson.title, None, partial(self._splice, lesson, after, after))
        else:
            self._new()

    def _edit(self) -> None:
        lesson, index = self.player.place
        keep = partial(self._splice, lesson, index, index + 1)
        self._write(lesson.title, lesson.steps[index], keep)

    def _splice(self, lesson: Lesson, start: int, stop: int, title: str, step: Step) -> None:
        self.player.revise(replace(lesson.spliced(start, stop, step), title=title), start)
        self._mention_saving()

    def _mention_saving(self) -> None:
        self.document.tell(f"Step {self.player.index + 1} is ready. File > Save saves the lesson.")

    def _move(self, by: int) -> None:
        lesson, index = self.player.place
        first = min(index, index + by)
        swapped = reversed(lesson.steps[first : first + 2])
        self.player.revise(lesson.spliced(first, first + 2, *swapped), index + by)

    def _remove(self) -> None:
        lesson, index = self.player.place
        rest = lesson.spliced(index, index + 1)
        self.player.revise(rest, min(index, len(rest.steps) - 1))

        def put_back() -> None:
            if now := self.player.lesson:
                place = min(index, len(now.steps))
                self.player.revise(now.spliced(place, place, lesson.steps[index]), place)

        text = f"Removed “{lesson.steps[index].title}”."
        self.document.noticed.emit(Notice(text, button="Put it back", action=put_back))

    # The file

    def after_saving(self, then: Callable[[], object]) -> None:
        """Go on at once, or when the user has saved or given up the lesson's changes."""
        if not self.player.unsaved:
            then()
            return
        text = f"Save the changes to the lesson “{self.player.place[0].title}”?"
        buttons = _BUTTON.Save | _BUTTON.Discard | _BUTTON.Cancel
        box = QMessageBox(QMessageBox.Icon.Question, "Unsaved Lesson", text, buttons, self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(_BUTTON.Save)

        def answered(button: int) -> None:
            box.deleteLater()
            if button == _BUTTON.Save:
                self.save(then)
            elif button == _BUTTON.Discard:
                then()

        box.finished.connect(answered)
        box.open()

    def _may_close(self) -> bool:
        lesson = self.player.lesson
        if not self.player.unsaved or lesson is self._given_up:
            return True

        def close() -> None:
            self._given_up = lesson
            self.window.close()

        self.after_saving(close)
        return False

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.player.path:
            self._save_to(self.player.path, then)
        else:
            self._save_as(then)

    def _save_as(self, then: Callable[[], object] | None = None) -> None:
        suggestion = self.player.path or file_name(self.player.place[0].title, EXTENSION)
        extensions = (EXTENSION, suggestion.suffix)
        keep = partial(self._save_to, then=then)
        ask_to_write(self.window, "Save Lesson", suggestion, extensions, keep)

    def _save_to(self, path: Path, then: Callable[[], object] | None) -> None:
        lesson = self.player.place[0]
        try:
            save_lesson(lesson, path)
        except InputError as error:
            self.document.complain(str(error))
            return
        self.player.path, self.player.saved = path, lesson
        self.document.tell(f"Saved the lesson as {path.name}.")
        if then:
            then()
