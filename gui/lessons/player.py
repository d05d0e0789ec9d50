"""The Lessons menu, and the player. A lesson borrows the window and gives the work back after."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from marginlab.gui.desktop.shipped import shipped
from marginlab.gui.look.widgets import add_action
from marginlab.gui.state.document import Notice
from marginlab.gui.state.history import Origin
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import Lesson
from marginlab.solver.lessons.lessonfile import EXTENSION, load_lesson

from .answers import Answers
from .authoring import Authoring
from .panel import LessonPanel

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

BUILT_IN = {
    "lecture-a": "Lecture &A: The Fattest Line",
    "lecture-b": "Lecture &B: Dual, KKT and Slack",
    "odd-cases": "&Cases That Look Like Bugs",
    "kernels": "&Kernels",
}


class Lessons:
    def __init__(self, window: MainWindow) -> None:
        self.window, self.document = window, window.document
        self.lesson: Lesson | None = None
        self.index = 0
        self.saved: Lesson | None = None
        """The lesson as its file has it."""
        self.path: Path | None = None
        """The file that Save writes. A built-in lesson has none."""
        self._visited: dict[Origin, int] = {}
        """The step that opened each scene, so that the text can follow Undo."""
        self._origin = self.document.origin
        self._own_tab: str | None = None

        menu = window.menus["Lessons"]
        add = partial(add_action, menu)
        for name, title in BUILT_IN.items():
            add(title, partial(self._open_built_in, name))
        menu.addSeparator()
        # These stay enabled at both ends, or the key would reach the table or the C slider.
        buttons = {
            "◀": add("&Previous Step", partial(self._step, -1), "PgUp", tip="Previous step"),
            "▶": add("&Next Step", partial(self._step, 1), "PgDown", tip="Next step"),
        }
        self._steps = menu.addMenu("&Go to Step")
        self._reveal = add("Reveal Answe&r", lambda: self.answers.reveal_next(), "A")
        buttons["↺"] = add(
            "Reset Step",
            lambda: self.go(self.index),
            "Ctrl+Shift+R",
            tip="Put the step's scene back",
        )
        buttons["✕"] = add(
            "&Leave Lesson",
            lambda: self.authoring.after_saving(self._leave),
            tip="Leave the lesson, and return to your own work",
        )
        self._controls = [*buttons.values(), self._steps.menuAction()]
        menu.addSeparator()
        self.authoring: Authoring = Authoring(self, menu)

        self.panel = LessonPanel(buttons, self._steps)
        self.answers: Answers = Answers(self.document, self.panel)
        self.dock = window.add_dock(
            "lesson", "Lesson", self.panel, Qt.DockWidgetArea.TopDockWidgetArea
        )
        self.dock.hide()
        # A study tab and the side panel need the height more than the text needs the width.
        window.setCorner(Qt.Corner.TopRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)
        self.document.changed.connect(self._follow_undo)
        window.closed.connect(self._give_back_layout)
        self._refresh()

    @property
    def unsaved(self) -> bool:
        return self.lesson is not self.saved

    @property
    def place(self) -> tuple[Lesson, int]:
        assert self.lesson
        return self.lesson, self.index

    @property
    def writing(self) -> bool:
        """Whether the lesson is the user's own, so that a scene may be meant for a new step."""
        return self.unsaved or self.path is not None

    def make_way(self) -> None:
        """Before other data is opened: it belongs with the user's work, not a built-in lesson."""
        if self.lesson and not self.writing:
            self._leave()

    def open_file(self, path: str | Path) -> bool:
        """Whether it could be read. If not, the user has been told why."""
        return self._open(Path(path), writable=True)

    def begin(self, lesson: Lesson, path: Path | None = None, saved: bool = True) -> None:
        if first := self.lesson is None:
            self._own_tab = self.window.study.current
            self.document.shelve()
        self.path, self.saved = path, lesson if saved else None
        self.revise(lesson, 0)
        if first:  # the shelved scene must not be reached by Undo as well
            self.document.forget_history()

    def revise(self, lesson: Lesson, index: int) -> None:
        self.lesson = lesson
        self._visited.clear()
        self._steps.clear()
        for place, step in enumerate(lesson.steps):
            text = f"{place + 1}.  {' '.join(step.title.split())}".replace("&", "&&")
            add_action(self._steps, text, partial(self.go, place))
        self.go(index)

    def go(self, index: int) -> None:
        """Show a step as it was written. Undo returns to the scene from before."""
        step = self.place[0].steps[index]
        self.window.plot.abandon_gesture()
        self.window.notices.hide()
        self.answers.pose(())
        self.window.presenting.borrow_layout()
        self.window.overlays.lower_bars()
        self.window.study.open(None)  # the last step's tab has no business with this scene
        self.document.open(step.scene, step.title)
        self._origin = self.document.origin
        self._visited[self._origin] = index
        self.document.select(step.selection)
        self._show(index)
        self.window.plot.setFocus()

    def _open_built_in(self, name: str) -> None:
        self._open(shipped("resources/lessons") / f"{name}{EXTENSION}", writable=False)

    def _open(self, path: Path, writable: bool) -> bool:
        def begin() -> None:
            if self.saved is saved:
                self.begin(lesson, path if writable else None)
            else:  # the save may have been to this very file
                self._open(path, writable)

        try:
            lesson, saved = load_lesson(path), self.saved
        except InputError as error:
            self.document.complain(str(error))
            return False
        self.authoring.after_saving(begin)
        return True

    def _step(self, by: int) -> None:
        lesson, index = self.place
        if 0 <= index + by < len(lesson.steps):
            self.go(index + by)

    def _show(self, index: int) -> None:
        lesson, self.index = self.place[0], index
        step = lesson.steps[index]
        self.window.study.open(step.tab, step.tab_view)
        self.window.presenting.show_lesson_panels(step.panels)
        self.dock.show()
        self.panel.show_step(lesson, index)
        self.answers.pose(step.questions)
        self._steps.setDefaultAction(self._steps.actions()[index])
        self._refresh()

    def _follow_undo(self) -> None:
        if (origin := self.document.origin) is not self._origin:
            self._origin = origin
            if (index := self._visited.get(origin, self.index)) != self.index:
                self._show(index)

    def _leave(self) -> None:
        document = self.document
        scene, title = document.scene_with_view(), document.origin.title
        edited = document.history.now.unsaved
        self._give_back_layout()
        self.lesson = self.saved = self.path = None
        self._visited.clear()
        self.answers.pose(())
        self.window.notices.hide()
        document.unshelve()
        self._refresh()
        self.window.plot.setFocus()
        if edited:
            keep = partial(document.open, scene, title, saved=False)
            text = "Your own work is back. You had changed the lesson's scene."
            document.noticed.emit(Notice(text, button="Open that scene", action=keep))

    def _give_back_layout(self) -> None:
        if self.lesson:
            self.dock.hide()
            self.window.study.open(self._own_tab)
            self.window.presenting.show_lesson_panels(None)

    def _refresh(self) -> None:
        for action in self._controls:
            action.setEnabled(self.lesson is not None)
        self._reveal.setEnabled(bool(self.answers.questions))
        self.authoring.refresh()
