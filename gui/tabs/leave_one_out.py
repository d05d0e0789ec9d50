"""A page that computes the model's exact leave-one-out error, compares it with the bound given by
the number of support vectors, and lists the points that are misclassified when left out."""

from functools import partial

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.learning.leave_one_out import LeaveOneOut, leave_one_out
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.solution import Status
from marginlab.solver.text.search_report import UNPROVED
from marginlab.solver.text.status_messages import STATUS_TITLES

from .controls import note_label
from .long_job_view import LongJobView
from .text_table import TextLine, TextTable, heading, rows_to_list, short_name


def _leave_one_out_job(data: Data, model: Model, _before: None, _seconds: float) -> LeaveOneOut:
    result = leave_one_out(data, model)
    if result.failure or not result.trained.answers:
        status = STATUS_TITLES[(result.failure or result.trained).status]
        raise InputError(f"One of the fits has no answer: {status}.")
    return result


class LeaveOneOutView(LongJobView[LeaveOneOut]):
    lists_selection = True

    def build(self) -> None:
        self.errors = TextTable(self.document, "Errors", "The exact error, beside its bound")
        tip = "Points that are wrong once they are left out"
        self.missed = TextTable(self.document, "The errors", tip)
        self.notes = note_label()
        self.arrange(self.errors, self.notes, self.missed)

    def refresh(self) -> None:
        data, model = self.scene.data, self.scene.model
        self.run_in_slices(partial(_leave_one_out_job, data, model), data, model)

    def show_result(self, result: LeaveOneOut) -> None:
        trained, task = result.trained, result.trained.data.task
        loss, training = task.metric_name, trained.losses(trained.rows_for(Use.TRAINING))
        totals = {f"Training {loss}": training.sum(), f"Leave-one-out {loss}": result.losses.sum()}
        notes = [f"The exact result took {counted(result.fit_count, 'more fit')}."]
        if task.has_classes:
            totals["Bound: support vectors"] = result.support_count
            notes.append("Leaving out a point with α = 0 keeps w. Only support vectors can fail.")
            if result.errors > result.support_count:
                notes.append("Here a point also moves b or the scaling, so the bound fails.")
        if trained.status == Status.NOT_CONVEX:
            notes.append(UNPROVED)
        lines = []
        for number, (name, total) in enumerate(totals.items()):
            count = "" if task.has_targets else f"{total:,.0f} of {result.count:,}"
            mean = task.mean_error_text(total / result.count)
            lines.append(TextLine([name, count, mean], bold=number == 1))
        self.errors.show_lines(lines)
        self.notes.setText(" ".join(notes))
        rows, rest = rows_to_list(result.error_rows, self.document.selection)
        names = [short_name(name) for name in trained.classes]
        lines = [TextLine([str(n + 1), names[trained.true_classes[n]]], (n,)) for n in rows]
        self.missed.show_lines([heading("wrong when left out", "class"), *lines, *rest])
        self.missed.setVisible(task.has_classes and bool(rows))
