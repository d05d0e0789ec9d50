"""The base class of the study views (pages that explain the SVM) that compute something, perhaps in
the background. It shows the result, dimmed while out of date, or else why there is none."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from marginlab.gui.jobs.background import Job, JobRunner, same_job
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.parts import Part
from marginlab.solver.solution import Optimum, Solution
from marginlab.solver.text.status_messages import status_sentence

from .controls import stack
from .study_view import HIDDEN, StudyView

Result = TypeVar("Result")

MOST_ON_GUI_THREAD = 300
"""With more training points than this, a job goes straight to the worker."""


class StillSolving(Exception):
    """The view needs the scene's solution, which has not been found yet."""


def why_no_optimum(document: Document) -> str:
    """Why there is no optimum to show. Empty if there is one, or it is still being found."""
    solution = document.solution
    if document.solver.error:
        return f"Not solved. {document.solver.error}"
    if solution and solution.hull_overlap and not document.scene.display.shows(Part.STATUS):
        return HIDDEN
    if solution and not solution.optimum:
        return status_sentence(solution, document.scene.names)
    return HIDDEN if document.frame().hides_optimum else ""


class ResultView(StudyView, Generic[Result]):
    """A study view that shows the result of a job.

    `build` calls `arrange`, and `refresh` calls `ask`. The result then reaches `show_result`.
    If `refresh` or the job raises an InputError, its message is shown in the result's place.
    """

    found: Result
    """The result that is shown."""
    up_to_date = False
    """Whether it is the result of the last job that was asked for."""
    lists_selection = False
    """Whether the result is shown again when the selection changes."""
    most_on_gui_thread = MOST_ON_GUI_THREAD
    _job: Job | None = None
    _key: object = None

    def arrange(self, *parts: QWidget | QLayout, above: Sequence[QWidget | QLayout] = ()) -> None:
        """Lay out the `parts` that show a result, under controls that stay when there is none."""
        self.area = ResultArea(self.document, *parts)
        self.column = stack(self, *above, self.area)
        self.task = JobRunner(self.document.study_worker)
        self.task.done.connect(self.take_result)
        self.task.superseded.connect(self.take_older_result)
        self.task.failed.connect(lambda error: self.show_reason(str(error)))

    def show_result(self, found: Result, /) -> None:
        raise NotImplementedError

    def follow(self) -> None:
        try:
            super().follow()
        except InputError as error:
            self.show_reason(str(error))
        except StillSolving:
            self.task.cancel()
            self.mark_out_of_date()

    def follow_selection(self) -> None:
        if self.lists_selection:
            self.show_again()

    def needed_solution(self) -> Solution:
        """The scene's solution, with or without an optimum. If there is none, `refresh` ends."""
        if self.document.solver.error:
            raise InputError(why_no_optimum(self.document))
        if self.document.solution is None:
            raise StillSolving
        return self.document.solution

    def needed_optimum(self) -> Optimum:
        """The scene's optimum. If it is missing or hidden, `refresh` ends."""
        if optimum := self.needed_solution().optimum and self.document.optimum:
            return optimum
        raise InputError(why_no_optimum(self.document))

    def ask(
        self, function: Callable[..., Result], *args: object, here: bool = True, key: object = None
    ) -> None:
        """Show `function(*args)`. A small job is first tried `here`, on the window's thread.

        The last result is kept if the arguments are the very same objects, or the `key` is equal.
        """
        job = partial(function, *args)
        repeated = same_job(job, self._job) if key is None else key == self._key
        self._job, self._key = job, key
        if repeated and self.up_to_date:
            self.show_again()
        elif not (repeated and self.task.busy):
            self.task.start(job, here and len(self.scene.training.y) <= self.most_on_gui_thread)
            if self.task.busy:
                self.mark_out_of_date()

    def take_result(self, found: Result) -> None:
        self.found, self.up_to_date = found, True
        self.show_again()

    def take_older_result(self, found: Result) -> None:
        """Show an outdated job's result under the veil, so that the view moves in a long drag."""
        if self.task.busy:
            self.found = found
            self.area.show_body(veiled=True)
            self.show_result(found)

    def show_again(self) -> None:
        if self.up_to_date:
            self.area.show_body(veiled=False)
            self.show_result(self.found)

    def mark_out_of_date(self) -> None:
        self.up_to_date = False
        self.sketch(None)
        self.area.reason.setText("Working…")
        self.area.veil.setVisible(not self.area.body.isHidden())

    def show_reason(self, reason: str) -> None:
        self.task.cancel()
        self.mark_out_of_date()
        self.area.show_reason(reason)

    def stop(self) -> None:
        self.task.cancel()


class ResultArea(QWidget):
    """Holds a result's widgets, or a sentence in their place. A veil marks an old result."""

    def __init__(self, document: Document, *parts: QWidget | QLayout) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.reason, self.body = plain_label(wrap=True), QWidget()
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        stack(self.body, *parts).addStretch()
        stack(self, self.reason, self.body)
        self.veil = _Veil(document, self)
        self.show_reason("Working…")

    def show_body(self, veiled: bool) -> None:
        self.reason.hide()
        self.body.show()
        self.veil.setVisible(veiled)

    def show_reason(self, reason: str) -> None:
        self.reason.setText(reason)
        self.body.hide()
        self.veil.hide()
        self.reason.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.resize(self.size())


class _Veil(QWidget):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.document = document
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, text = self.document.appearance.theme, "Updating…"
        corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
        seen = QRectF(self.visibleRegion().boundingRect()).adjusted(0, 2, -6, 0)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), faded(theme.panel, 0.5))
            box = painter.boundingRect(seen, corner, text)
            painter.fillRect(box + QMarginsF(6, 2, 6, 2), theme.muted)
            painter.setPen(theme.paper)
            painter.drawText(box, corner, text)
