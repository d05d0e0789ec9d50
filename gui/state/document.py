"""`Document`: the state of one window, which every widget reads and edits. It holds the *scene*
(the data, the model's settings and the display options), its undo history and its SVM solution."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from marginlab.gui.jobs.background import Worker
from marginlab.gui.look.theme import Appearance
from marginlab.solver import InputError, Solution
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum

from .exact_values import ExactValueFinder
from .frame import NO_ROWS, Frame, Sketch
from .history import History, Origin, UndoStep
from .solving import SceneSolver


@dataclass(frozen=True)
class Notice:
    """A plain-text message for the strip at the foot of the window, perhaps with one button."""

    text: str
    is_error: bool = False
    button: str = ""
    action: Callable[[], object] | None = None
    expires: bool = False
    """Whether it disappears after a while, although it has a button."""


class Document(QObject):
    """A window's scene, with its undo history, its solution, its selection and its view."""

    changed = Signal()
    """The scene, its solution or the way that numbers are written changed."""
    highlight_changed = Signal()
    """The selection, the hovered point or the sketch (an extra boundary on the plot) changed."""
    view_requested = Signal()
    notice_posted = Signal(Notice)

    def __init__(
        self, scene: Scene, title: str, parent: QObject | None = None, worker: type[Worker] = Worker
    ) -> None:
        super().__init__(parent)
        self.history = History([UndoStep(scene, Origin(title, scene))])
        self.view: ViewRange | None = scene.display.view
        self.selection: Rows = NO_ROWS
        self.hovered: int | None = None
        self.sketch: Sketch | None = None
        self._frame, self._frame_inputs = Frame(scene, None), tuple[object, ...]()
        self.appearance = Appearance(self)
        self.study_worker = worker(self)
        """A second worker, for overlays and tabs, so that they never hold up the solution."""
        self.stop_work: Callable[[], None] | None = None
        """Cancels a tab's long job, while there is one. Esc calls it."""
        self.exact_values = ExactValueFinder(self.study_worker)
        self.exact_values.found.connect(self.changed)
        self.changed.connect(self._update_exact_values)  # before any view hears of the change
        self.solver = SceneSolver(self, worker)
        self.solver.changed.connect(self.changed)
        self.solver.request(scene, budget=1)  # there is no window to freeze yet

    def close(self) -> None:
        self.solver.worker.close()
        self.study_worker.close()

    @property
    def scene(self) -> Scene:
        return self.history.current.scene

    @property
    def origin(self) -> Origin:
        """The file, example or slide that the scene was opened from."""
        return self.history.current.origin

    @property
    def solution(self) -> Solution | None:
        """The current scene's solution, or None while it is being found. It is never stale."""
        return self.solver.solutions.get(self.scene.class_pair)

    @property
    def optimum(self) -> Optimum | None:
        return self.frame().optimum

    @property
    def fractions(self) -> Any:
        """Whether to write numbers as fractions or, once they are found, their exact values."""
        return self.exact_values.fractions

    def frame(self) -> Frame:
        """Returns a snapshot of the scene, solution and selection, which all the views share."""
        solving, solution = self.solver, self.solution
        waiting = solving.busy and solution is None
        stale = solving.stale_solution_for(self.scene) if waiting else None
        pointing = (self.selection, self.hovered, self.sketch)
        solved = (solving.solutions, solving.busy, solving.model_for(self.scene))
        inputs = (self.scene, solution, stale, *pointing, self.fractions, *solved)
        if not (self._frame_inputs and all(map(operator.is_, inputs, self._frame_inputs))):
            self._frame, self._frame_inputs = Frame(*inputs), inputs
        return self._frame

    def edit(self, label: str, change: Callable[[Scene], Scene], gesture: object = None) -> bool:
        """Apply one undoable change. Bad input changes nothing, is reported, and returns False."""
        before = self.scene
        try:
            scene = change(before)
        except InputError as error:
            self.show_error(str(error))
            return False
        if not scene.same_as(before):
            self.history.push(UndoStep(scene, self.origin, label, gesture))
            self._on_new_scene(before)
        return True

    def open(self, scene: Scene, title: str, path: Path | None = None, saved: bool = True) -> None:
        """Show another scene, as one undoable step."""
        origin = Origin(title, scene if saved else None, path)
        self._move_in_history(lambda: self.history.push(UndoStep(scene, origin, f"Open {title}")))

    def undo(self) -> None:
        self._move_in_history(self.history.undo)

    def redo(self) -> None:
        self._move_in_history(self.history.redo)

    def undo_gesture(self, gesture: object) -> None:
        """Undo the edits made with this `gesture`, a token for one drag. There is no Redo."""
        if self.history.is_in_gesture(gesture):
            self._move_in_history(self.history.past.pop)

    def forget_history(self) -> None:
        self.history = History([self.history.current])
        self.changed.emit()

    def restore_history(self, history: History, view: ViewRange | None) -> None:
        """Go back to a history that was set aside."""
        before, self.history, self.selection = self.scene, history, NO_ROWS
        self._on_new_scene(before)
        self.show_view(view)

    def mark_saved(self, step: UndoStep, path: Path) -> None:
        step.origin.title, step.origin.path, step.origin.saved_scene = path.name, path, step.scene
        self.changed.emit()

    def scene_with_view(self) -> Scene:
        return self.scene.but(view=self.view)

    def show_view(self, view: ViewRange | None) -> None:
        """Look at this part of the plane, or with None at all the points."""
        self.view = view
        self.view_requested.emit()

    def select(self, rows: ArrayLike) -> None:
        rows = np.unique(np.asarray(rows, dtype=np.intp))
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.highlight_changed.emit()

    def hover(self, row: int | None) -> None:
        if row != self.hovered:
            self.hovered = row
            self.highlight_changed.emit()

    def set_sketch(self, sketch: Sketch | None) -> None:
        self.sketch = sketch
        self.highlight_changed.emit()

    def set_fractions(self, on: bool) -> None:
        self.exact_values.enabled = on
        self.changed.emit()

    def show_notice(
        self, text: str, button: str = "", action: Callable[[], object] | None = None
    ) -> None:
        """Show a message in the notice bar. With `button`, a button of that text calls `action`."""
        self.notice_posted.emit(Notice(text, False, button, action))

    def show_error(self, text: str) -> None:
        """Show an error in the notice bar."""
        self.notice_posted.emit(Notice(text, is_error=True))

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Catch an InputError in the block, and show it in the notice bar."""
        try:
            yield
        except InputError as error:
            self.show_error(str(error))

    def _update_exact_values(self) -> None:
        optimum = self.solution.optimum if self.solution else None
        dragged = self.history.current.gesture is not None
        self.exact_values.set_optimum(optimum, self.scene, dragged)

    def _move_in_history(self, move: Callable[[], object]) -> None:
        """Call `move`, which changes the current step, and update the solution and the view."""
        before = self.history.current
        move()
        elsewhere = self.origin is not before.origin
        if elsewhere:
            self.selection = NO_ROWS
            self.solver.cache.warm_starts.clear()  # they belong to the other scene's problems
        self._on_new_scene(before.scene)
        if elsewhere or self.scene.display.view != before.scene.display.view:
            self.show_view(self.scene.display.view)

    def _on_new_scene(self, before: Scene) -> None:
        if len(self.scene.data) != len(before.data):  # the rows have new numbers
            self.selection, self.hovered = NO_ROWS, None
        if self.sketch and not self.scene.subproblem.same_as(before.subproblem):
            self.sketch = None
        if self.solver.error or not self.scene.has_same_problems(before):
            self.solver.request(self.scene)
        else:
            self.changed.emit()
