"""The base class of the study views (pages that explain the SVM) that compute something, perhaps in
the background. It shows the result, dimmed while out of date, or else why there is none."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from marginlab.gui.jobs.background import Job, same_job
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.parts import Part
from marginlab.solver.solution import Optimum, Solution
from marginlab.solver.text.status_messages import status_sentence

from .controls import in_column
from .study_view import HIDDEN_MESSAGE, StudyView

Result = TypeVar("Result")

MAX_ON_GUI_THREAD = 300
"""With more training points than this, a job goes straight to the worker."""


class StillSolving(Exception):
    """The view needs the scene's solution, which has not been found yet."""


def why_no_optimum(document: Document) -> str:
    """Why there is no optimum to show. Empty if there is one, or it is still being found."""
    solution = document.solution
    if document.solver.error:
        return f"Not solved. {document.solver.error}"
    if solution and solution.hull_overlap and not document.scene.display.shows(Part.STATUS):
        return HIDDEN_MESSAGE
    if solution and not solution.optimum:
        return status_sentence(solution, document.scene.names)
    return HIDDEN_MESSAGE if document.frame().hides_optimum else ""


class ResultView(StudyView, Generic[Result]):
    """A study view that shows the result of a job.

    `build` calls `arrange`, and `refresh` calls `request`. The result then reaches `show_result`.
    If `refresh` or the job raises an InputError, its message is shown in the result's place.
    """

    result: Result
    up_to_date = False
    """Whether it is the result of the last job that was asked for."""
    lists_selection = False
    """Whether the result is shown again when the selection changes."""
    max_on_gui_thread = MAX_ON_GUI_THREAD
    _job: Job | None = None
    _key: object = None

    def arrange(self, *parts: QWidget | QLayout, above: Sequence[QWidget | QLayout] = ()) -> None:
        """Lay out the `parts` that show a result, under controls that stay when there is none."""
        self.area = ResultArea(self.document, *parts)
        self.column = in_column(self, *above, self.area)
        self.runner.done.connect(self.accept_result)
        self.runner.superseded.connect(self.accept_stale_result)
        self.runner.failed.connect(lambda error: self.show_reason(str(error)))

    def show_result(self, result: Result, /) -> None:
        raise NotImplementedError

    def refresh_if_shown(self) -> None:
        try:
            super().refresh_if_shown()
        except InputError as error:
            self.show_reason(str(error))
        except StillSolving:
            self.runner.cancel()
            self.mark_out_of_date()

    def refresh_selection(self) -> None:
        if self.lists_selection:
            self.reshow_result()

    def require_solution(self) -> Solution:
        """The scene's solution, with or without an optimum. If there is none, `refresh` ends."""
        if self.document.solver.error:
            raise InputError(why_no_optimum(self.document))
        if self.document.solution is None:
            raise StillSolving
        return self.document.solution

    def require_optimum(self) -> Optimum:
        """The scene's optimum. If it is missing or hidden, `refresh` ends."""
        if optimum := self.require_solution().optimum and self.document.optimum:
            return optimum
        raise InputError(why_no_optimum(self.document))

    def request(
        self,
        function: Callable[..., Result],
        *args: object,
        inline: bool = True,
        key: object = None,
    ) -> None:
        """Show `function(*args)`. A small job is first tried `inline`, on the window's thread.

        The last result is kept if the arguments are the very same objects, or the `key` is equal.
        """
        job = partial(function, *args)
        repeated = same_job(job, self._job) if key is None else key == self._key
        self._job, self._key = job, key
        if repeated and self.up_to_date:
            self.reshow_result()
        elif not (repeated and self.runner.busy):
            self.runner.start(job, inline and len(self.scene.training.y) <= self.max_on_gui_thread)
            if self.runner.busy:
                self.mark_out_of_date()

    def accept_result(self, result: Result) -> None:
        self.result, self.up_to_date = result, True
        self.reshow_result()

    def accept_stale_result(self, result: Result) -> None:
        """Show an outdated job's result, dimmed, so that the view keeps up with a long drag."""
        if self.runner.busy:
            self.result = result
            self.area.show_body(dimmed=True)
            self.show_result(result)

    def reshow_result(self) -> None:
        if self.up_to_date:
            self.area.show_body(dimmed=False)
            self.show_result(self.result)

    def mark_out_of_date(self) -> None:
        """Dim the old result, and remove what it drew on the main plot, until a new one arrives."""
        self.up_to_date = False
        self.show_sketch(None)
        self.area.reason.setText("Working…")
        self.area.dimmer.setVisible(not self.area.body.isHidden())

    def show_reason(self, reason: str) -> None:
        """Cancel the job, and show this sentence in place of a result."""
        self.runner.cancel()
        self.mark_out_of_date()
        self.area.show_reason(reason)


class ResultArea(QWidget):
    """Holds a result's widgets, dimmed while out of date, or else a sentence in their place."""

    def __init__(self, document: Document, *parts: QWidget | QLayout) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.reason, self.body = plain_label(wrap=True), QWidget()
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        in_column(self.body, *parts).addStretch()
        in_column(self, self.reason, self.body)
        self.dimmer = _Dimmer(document, self)
        self.show_reason("Working…")

    def show_body(self, dimmed: bool) -> None:
        self.reason.hide()
        self.body.show()
        self.dimmer.setVisible(dimmed)

    def show_reason(self, reason: str) -> None:
        self.reason.setText(reason)
        self.body.hide()
        self.dimmer.hide()
        self.reason.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.dimmer.resize(self.size())


class _Dimmer(QWidget):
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
