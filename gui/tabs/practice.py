"""An exercise for hand work. Its answer stays hidden until the student has it right, or asks."""

import random
from functools import partial

from marginlab.gui.jobs.background import Task
from marginlab.gui.look.widgets import Choice, plain_label
from marginlab.solver.homework.exercises import EXERCISE_KINDS
from marginlab.solver.homework.worksheets import practice, statement
from marginlab.solver.scene import parts
from marginlab.solver.scene.scene import Scene

from .controls import button, in_row, stack
from .own_answer import AnswerForm, reveal
from .study_view import StudyView

_TITLE = "Practice"
_INVITATION = "New exercise gives a few points to solve by hand, with the answer hidden."
_TASK = "The answer shows once every part below is right."


class PracticeView(StudyView):
    def build(self) -> None:
        self._kind, self._title = next(iter(EXERCISE_KINDS)), ""
        self._exercise: Scene | None = None
        titles = {name: kind.title for name, kind in EXERCISE_KINDS.items()}
        self.kind = Choice({name: (t.split()[0], f"{t} exercises") for name, t in titles.items()})
        self.kind.show_value(self._kind)
        self.kind.chosen.connect(self._begin)
        self.new = button("New exercise", "Other points, with the answer hidden", self._begin)
        export = partial(self.commanded.emit, "export.paper.worksheets")
        self.worksheets = button("Worksheets…", "Variants to print, with a key", export)
        self.words = plain_label(wrap=True)
        self.form = AnswerForm(self.document, self.worksheets)
        self.form.all_right.connect(lambda: reveal(self.document))
        self._task = Task(self.document.study_worker)
        self._task.done.connect(self._open)
        self._task.failed.connect(lambda error: self.document.complain(str(error)))
        stack(self, in_row(self.kind, self.new, stretch=[1]), self.words, self.form)

    def refresh(self) -> None:
        if self._task.busy:
            self.words.setText("Making an exercise…")
        elif self._exercise and self.scene.poses_same_problems(self._exercise):
            self.words.setText(f"{statement(self._exercise.problem()).text} {_TASK}")
        else:
            self.words.setText(_INVITATION)

    def stop(self) -> None:
        self._task.cancel()

    def _begin(self, kind: str | None = None) -> None:
        self._kind, seed = kind or self._kind, random.randrange(1, 10_000)
        self._title = f"{_TITLE}: {EXERCISE_KINDS[self._kind].title}, seed {seed}"
        self._task.start(partial(practice, self._kind, seed))
        self.refresh()

    def _open(self, scene: Scene) -> None:
        was_practice = self.document.origin.title.startswith(_TITLE)
        unsaved = self.document.history.now.unsaved and not was_practice
        self._exercise = scene
        self.document.open(scene.but(hidden=frozenset(map(str, parts.ANSWER))), self._title)
        if unsaved:
            self.document.tell("Undo brings your own points back.")
