"""The worked solution for the scene's own points, revealed a step at a time."""

from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy

from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Sketch
from marginlab.solver.study.needs import WORKING, refusal

from .controls import button, keep
from .own_answer import PointsLine, is_hidden, numbering, reveal
from .section import Section, prose, stack, why_no_optimum
from .steps import Steps, Typeset, typeset_working
from .study_view import StudyView

_ALL = 99


class WorkingView(StudyView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._typeset: Typeset | None = None
        self.count, self.current = 1, 0
        """How many steps are revealed, and the one whose points are lit."""
        self.back = button("Back", "Take the last step away", lambda: self._turn_to(self.count - 1))
        self.next = button("Next step", "Show one more step", lambda: self._turn_to(self.count + 1))
        self.all = button("All", "Show every step", lambda: self._turn_to(_ALL))
        self.save = button(
            "Save…", "Export it as PDF or LaTeX", lambda: self.commanded.emit("export.paper.worked")
        )
        self.place, self.note = prose(), prose()
        self.steps = Steps(document)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        policy.setVerticalStretch(1)
        self.steps.setSizePolicy(policy)
        self.steps.chosen.connect(self._light)
        row = QHBoxLayout()
        for widget in (self.back, self.next, self.all, self.place, self.save):
            row.addWidget(widget, widget is self.place)
        self.section = Section(document, self._show, row, self.steps, self.note)
        self.points = PointsLine(document)
        stack(self, self.points, self.section)

    def refresh(self) -> None:
        document, solution = self.document, self.document.solution
        self.points.follow_task()
        if reason := refusal(document.scene, "The worked solution", WORKING):
            self.section.show_unavailable(reason)
        elif solution and (optimum := solution.optimum):
            size, ink = self.fontInfo().pixelSize(), document.appearance.theme.ink
            self.section.ask(partial(typeset_working, optimum, size, ink), try_here=False)
        elif document.solving.busy:
            self.section.wait()
        else:
            self.section.show_unavailable(why_no_optimum(document))
        if not self.section.current:
            self.rest()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self.refresh()

    def rest(self) -> None:
        self.sketch(None)

    def _turn_to(self, count: int) -> None:
        if self._typeset:
            if count > self._typeset.worked.statement_steps and is_hidden(self.document):
                reveal(self.document)
            count = max(1, min(count, len(self._typeset.worked.steps)))
            keep(self.document, "Show steps", self, worked_steps=count)

    def _light(self, step: int) -> None:
        self.current = step
        self.section.show_again()

    def _show(self, typeset: Typeset) -> None:
        self._typeset, worked = typeset, typeset.worked
        total, hidden = len(worked.steps), is_hidden(self.document)
        count = max(1, min(self.settings.worked_steps, worked.statement_steps if hidden else total))
        if turned := count != self.count:
            self.count, self.current = count, count - 1
        self.steps.show_steps(typeset, self.count, self.current)
        if turned:
            self.steps.scroll_to(self.current)
        self.place.setText(f"{self.count} of {total}")
        self.next.setText(
            "Reveal" if hidden and self.count == worked.statement_steps else "Next step"
        )
        self.back.setEnabled(self.count > 1)
        for forward in (self.next, self.all):
            forward.setEnabled(self.count < total)
        self.note.setText(f"{worked.note} {numbering(self.document)}".strip())
        self.note.setVisible(bool(self.note.text()))
        if self.section.current:
            step = worked.steps[self.current]
            label = step.title[0].lower() + step.title[1:]
            self.sketch(Sketch(None, label, step.rows) if step.rows else None)
