"""The exact leave-one-out error of the present model, beside its bound."""

from functools import partial

from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import counted
from marginlab.solver.learning.leave_one_out import LeaveOneOut, leave_one_out
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.solution import Status
from marginlab.solver.text.validation import UNPROVED

from .confusion import shortened
from .long_work import LongWork
from .section import prose
from .sheet import Line, Sheet, heading, listed
from .study_view import StudyView


def _in_one_slice(data: Data, model: Model, _before: None, _seconds: float) -> LeaveOneOut:
    return leave_one_out(data, model)


class LeaveOneOutView(StudyView):
    of_a_pair = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.errors = Sheet(document, "Errors", "The exact error, beside its bound")
        self.missed = Sheet(document, "The errors", "Points that are wrong once they are left out")
        self.story = prose()
        self.arrange(self.errors, self.story, self.missed)
        self.run = LongWork(document, self.section)
        self.column.addWidget(self.run)

    def refresh(self) -> None:
        data, model = self.document.scene.data, self.document.scene.model
        self.run.ask(data, model, partial(_in_one_slice, data, model))

    def point(self) -> None:
        self.section.show_again()

    def show_answer(self, found: LeaveOneOut) -> None:
        trained, task = found.trained, found.trained.data.task
        if found.failed or not trained.optima:
            status = (found.failed or trained).status.replace("_", " ")
            self.section.show_unavailable(f"One of the fits has no answer: {status}.")
            return
        loss, training = task.loss_name, trained.losses(trained.rows_for(Use.TRAINING))
        totals = {f"Training {loss}": training.sum(), f"Leave-one-out {loss}": found.losses.sum()}
        story = [f"The exact result took {counted(found.fits, 'more fit')}."]
        if task.has_classes:
            totals["Bound: support vectors"] = found.bound
            story.append("Leaving out a point with α = 0 keeps w. Only support vectors can fail.")
            if found.errors > found.bound:
                story.append("Here a point also moves b or the scaling, so the bound fails.")
        if trained.status == Status.NOT_CONVEX:
            story.append(UNPROVED)
        lines = []
        for number, (name, total) in enumerate(totals.items()):
            count = "" if task.has_targets else f"{total:,.0f} of {found.count:,}"
            lines.append(Line([name, count, task.rate_text(total / found.count)], lit=number == 1))
        self.errors.show_lines(lines)
        self.story.setText(" ".join(story))
        rows, rest = listed(found.wrong, self.document.selection)
        lines = [
            Line([str(n + 1), shortened(trained.classes[trained.truth[n]])], (n,)) for n in rows
        ]
        self.missed.show_lines([heading("wrong when left out", "class"), *lines, *rest])
        self.missed.setVisible(task.has_classes and bool(rows))
