"""Keeps the revealed answers in step with the scene. Hidden ones cost nothing."""

from functools import partial

from marginlab.gui.jobs.background import Task
from marginlab.gui.state.document import Document
from marginlab.solver.lessons.lesson import Question
from marginlab.solver.lessons.quantities import QUANTITIES, answers

from .panel import LessonPanel, QuestionRow

_MOST_HERE = 500  # past this, the work between two checkpoints can outlast a frame


class Answers:
    def __init__(self, document: Document, panel: LessonPanel) -> None:
        self.document, self.panel = document, panel
        self.questions: tuple[Question, ...] = ()
        self._open: list[QuestionRow] = []
        self._asked: object = None
        self._task = Task(document.study_worker)
        self._task.done.connect(self._show)
        self._task.failed.connect(lambda error: self._show_all(str(error)))
        panel.revealed.connect(self._toggled)
        document.changed.connect(self._refresh)
        document.pointed.connect(self._refresh)

    def pose(self, questions: tuple[Question, ...]) -> None:
        self.questions, self._open = questions, []
        self._task.cancel()

    def reveal_next(self) -> None:
        """With none left, hide them all again."""
        buttons = [row.button for row in self.panel.questions]
        for button in [button for button in buttons if not button.isChecked()][:1] or buttons:
            button.toggle()

    def _toggled(self) -> None:
        self._task.cancel()
        self._show_all("")
        self._open = [row for row in self.panel.questions if row.button.isChecked()]
        self._asked = None
        self._refresh()

    def _refresh(self) -> None:
        if not self._open:
            return
        document = self.document
        selected = int(document.selection[0]) if len(document.selection) == 1 else None
        asked = [
            (q.answer, selected if q.row is None and QUANTITIES[q.answer].of_point else q.row)
            for q, row in zip(self.questions, self.panel.questions, strict=True)
            if row in self._open
        ]
        inputs = (document.scene, document.solution, asked, document.fractions)
        if document.solution is None:
            self._task.cancel()
            self._show_all("Not solved." if document.solving.trouble else "…")
        elif inputs != self._asked:
            self._show_all("…")
            job = partial(answers, document.scene, document.solution, asked, document.fractions)
            self._task.start(job, try_here=len(document.scene.data) <= _MOST_HERE)
        self._asked = inputs

    def _show(self, texts: list[str]) -> None:
        self.panel.show_answers(self._open, texts)

    def _show_all(self, text: str) -> None:
        self._show([text] * len(self._open))
