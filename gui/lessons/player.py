"""Shows a lesson's steps. A lesson borrows the window and gives the work back after."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from marginlab.gui.panels.notice import NoticeBar
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state import history
from marginlab.gui.state.commands import Commands, add_item
from marginlab.gui.state.document import Notice
from marginlab.gui.state.workspace import Borrower, Workspace, unsaved_in
from marginlab.gui.tabs.dock import Study
from marginlab.solver.lessons.lesson import Lesson, Step

from .answers import Answers
from .panel import LessonPanel


class Player(QObject):
    began = Signal()
    changed = Signal()
    """The lesson, the step that is shown, or what is saved of them."""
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
        self._visited: dict[history.Origin, Step] = {}
        """The step that opened each scene, so that the text can follow Undo."""
        self._origin = self.document.origin
        self._own_tab: str | None = None

        add, back, on = commands.add, partial(self._step, -1), partial(self._step, 1)
        # These stay enabled at both ends, or the key would reach the table or the C slider.
        buttons = {
            "◀": add("player.previous", "&Previous Step", back, "PgUp", tip="Previous step"),
            "▶": add("player.next", "&Next Step", on, "PgDown", tip="Next step"),
        }
        self._steps = commands.add_list("player.steps", "&Go to Step")
        self._reveal = add(
            "player.reveal", "Reveal Answe&r", lambda: self.answers.reveal_next(), "A"
        )
        tip = "Put the step's scene back"
        buttons["↺"] = add("player.reset", "Reset Step", self._reset, "Ctrl+Shift+R", tip=tip)
        tip = "Leave the lesson, and return to your own work"
        buttons["✕"] = add("player.leave", "&Leave Lesson", self.leave_requested.emit, tip=tip)
        self._controls = [*buttons.values(), self._steps.menuAction()]

        self.panel = LessonPanel(buttons, self._steps)
        self.answers: Answers = Answers(self.document, self.panel)
        top = Qt.DockWidgetArea.TopDockWidgetArea
        self.dock = workspace.add_dock("lesson", "Lesson", self.panel, top)
        self.dock.hide()
        self.document.changed.connect(self._follow_undo)
        workspace.closed.connect(self._give_back_layout)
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
        """Whether the lesson is the user's own, so that a changed scene may be meant for it."""
        return self.unsaved or self.path is not None

    # What the user has made within the lesson

    def changed_scenes(self) -> dict[Step, history.Step]:
        """The steps of the user's own lesson whose scene was edited, each with its last edit."""
        edits = reversed(unsaved_in(self.document.history)) if self.writing else ()
        return {step: edit for edit in edits if (step := self.step_of(edit.origin))}

    def other_work(self) -> list[history.Step]:
        """Unsaved scenes that are no step's. Playing within a built-in lesson is not work."""
        edits = unsaved_in(self.document.history) if self.lesson else ()
        return [e for e in edits if not self.step_of(e.origin) and (self.writing or e.origin.path)]

    def step_of(self, origin: history.Origin) -> Step | None:
        """A scene that was saved to a file of its own is no longer its step's."""
        step = None if origin.path else self._visited.get(origin)
        return step if self.lesson and step in self.lesson.steps else None

    def settle(self, step: Step) -> None:
        """The edits to this step's scene have been kept or given up."""
        for origin, edit in {edit.origin: edit for edit in self.document.history.past}.items():
            if self.step_of(origin) is step:
                origin.saved = edit.scene

    # Playing

    def begin(self, lesson: Lesson, path: Path | None = None, saved: bool = True) -> None:
        first = self.lesson is None
        if self.lesson:  # its changes have been asked about
            for step in self.lesson.steps:
                self.settle(step)
        else:
            self._own_tab = self._study.current
            self.workspace.shelve()
            self.workspace.borrow_layout(Borrower.LESSON, ())
            self.began.emit()
        self.path, self.saved = path, lesson if saved else None
        self.revise(lesson)
        self.go(0)
        if first:  # the shelved scene must not be reached by Undo as well
            self.document.forget_history()

    def revise(self, lesson: Lesson, successors: Mapping[Step, Step] | None = None) -> None:
        """`successors` has each step that was rewritten, with the one that takes its place."""
        self.lesson, new = lesson, successors or {}
        self._visited = {origin: new.get(step, step) for origin, step in self._visited.items()}
        self._steps.clear()
        for place, step in enumerate(lesson.steps):
            text = f"{place + 1}.  {' '.join(step.title.split())}".replace("&", "&&")
            add_item(self._steps, text, partial(self.go, place))
        self._steps.setDefaultAction(self._steps.actions()[min(self.index, len(lesson.steps) - 1)])

    def go(self, index: int) -> None:
        """Show a step as it was written. Undo returns to the scene from before."""
        step = self.place[0].steps[index]
        self._plot.abandon_gesture()
        self._notices.hide()
        self.answers.pose(())
        self._study.open(None)  # the last step's tab has no business with this scene
        self.index = index
        self.document.open(step.scene, step.title)
        self._origin = self.document.origin
        self._visited[self._origin] = step
        self.document.select(step.selection)
        self._show(index)
        self._plot.setFocus()

    def leave(self) -> None:
        document, now = self.document, self.document.history.now
        scene, left_over = document.scene_with_view(), self.other_work()
        self._give_back_layout()
        self.lesson = self.saved = self.path = None
        self._visited.clear()
        self.answers.pose(())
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
        """After the step was rewritten, without touching the scene or the layout."""
        lesson, index = self.place
        self.panel.show_step(lesson, index)
        self.answers.pose(lesson.steps[index].questions)

    def _step(self, by: int) -> None:
        lesson, index = self.place
        if 0 <= index + by < len(lesson.steps):
            self.go(index + by)

    def _reset(self) -> None:
        self.settle(self.place[0].steps[self.index])
        self.go(self.index)

    def _show(self, index: int) -> None:
        self.index, step = index, self.place[0].steps[index]
        self._study.open(step.tab, step.tab_view)
        self.workspace.borrow_layout(Borrower.LESSON, step.panels)
        self.workspace.arrange()
        self.dock.show()
        self.show_again()
        self._steps.setDefaultAction(self._steps.actions()[index])
        self._refresh()

    def _follow_undo(self) -> None:
        if (origin := self.document.origin) is not self._origin:
            self._origin = origin
            steps, step = self.lesson.steps if self.lesson else (), self._visited.get(origin)
            if step in steps and steps.index(step) != self.index:
                self._show(steps.index(step))

    def _give_back_layout(self) -> None:
        if Borrower.LESSON in self.workspace.borrowers:
            self.dock.hide()
            self._study.open(self._own_tab)
            self.workspace.give_back_layout(Borrower.LESSON)

    def _refresh(self) -> None:
        for action in self._controls:
            action.setEnabled(self.lesson is not None)
        self._reveal.setEnabled(bool(self.answers.questions))
        self.changed.emit()
