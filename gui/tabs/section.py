"""A part of a tab that shows an answer, or else says why it has none."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QLabel, QLayout, QSizePolicy, QVBoxLayout, QWidget

from marginlab.gui.jobs.background import Job, Task, same_job
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.scene.parts import Part
from marginlab.solver.solution import Optimum, Solution
from marginlab.solver.text.report import status_sentence

AnyWidget = TypeVar("AnyWidget", bound=QWidget)

HIDDEN = "This would give the answer away. It stays hidden until you reveal the answer."
MOST_HERE = 300
"""With more points than this, a job goes straight to the worker."""


def why_no_optimum(document: Document) -> str:
    """Why there is no optimum to show. Empty if there is one, or it is still being found."""
    solution = document.solution
    if document.solving.trouble:
        return f"Not solved. {document.solving.trouble}"
    if solution and solution.witness and not document.scene.display.shows(Part.STATUS):
        return HIDDEN
    if solution and not solution.optimum:
        return status_sentence(solution, document.scene.names)
    return HIDDEN if document.frame().concealed else ""


def title(text: str) -> QLabel:
    label = plain_label(text, wrap=True)
    font = label.font()
    font.setBold(True)
    label.setFont(font)
    return label


def prose(text: str = "") -> QLabel:
    return plain_label(text, wrap=True, muted=True)


def as_remark(widget: AnyWidget) -> AnyWidget:
    """Mark a widget as commentary, like `prose`. A lesson's picture leaves it out."""
    widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def unbroken(formula: str) -> str:
    """The formula with spaces at which a wrapped label does not break."""
    return formula.replace(" ", "\u00a0")


def stack(owner: QWidget, *parts: QWidget | QLayout) -> QVBoxLayout:
    """Lay the parts out from the top down. Those with a stretch take the height that is left."""
    column = QVBoxLayout(owner)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(5)
    for part in parts:
        if isinstance(part, QWidget):
            column.addWidget(part)
        else:
            column.addLayout(part)
    return column


class Section(QWidget):
    """`show_answer` fills its parts. While a newer answer is on its way, a veil says so."""

    def __init__(
        self, document: Document, show_answer: Callable[[Any], None], *parts: QWidget | QLayout
    ) -> None:
        super().__init__()
        self._document, self._show_answer = document, show_answer
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self._job: Job | None = None
        self._value: object = None
        self.current = False
        """Whether the parts show the answer to the last question."""
        self.reason, self.body = plain_label(wrap=True), QWidget()
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        stack(self.body, *parts).addStretch()
        stack(self, self.reason, self.body)
        self.veil = _Veil(document, self)
        self._task = Task(document.study_worker)
        self._task.done.connect(self._arrived)
        self._task.superseded.connect(self._superseded)
        self._task.failed.connect(lambda error: self.show_unavailable(str(error)))
        self.show_unavailable("Working…")

    @property
    def busy(self) -> bool:
        return self._task.busy

    def ask(self, job: Job, try_here: bool = True) -> None:
        """Show what the job returns, or the InputError that it raises. Asked about the very
        same objects again, it shows the answer that it has."""
        repeated, self._job = same_job(job, self._job), job
        if repeated and self.current:
            self._fill(self._value)
        elif not (repeated and self._task.busy):
            self._task.start(job, try_here)
            if self._task.busy:
                self._mark_out_of_date()

    def show_again(self) -> None:
        if self.current:
            self._fill(self._value)

    def answer(self, value: object) -> None:
        """Show something that needed no job."""
        self._task.cancel()
        self._job = None
        self._arrived(value)

    def _arrived(self, value: object) -> None:
        self.current = True
        self._fill(value)

    def ask_about_optimum(self, job: Callable[[Optimum], Job]) -> None:
        """For a question that needs the document's optimum, which may be missing or hidden."""
        if reason := why_no_optimum(self._document):
            self.show_unavailable(reason)
        elif optimum := self._document.optimum:
            self.ask(job(optimum), len(optimum.alpha) <= MOST_HERE)
        else:
            self.wait()

    def ask_about_solution(self, job: Callable[[Solution], Job], most: int = MOST_HERE) -> None:
        """For a question that needs no optimum. Past `most` rows it goes straight to the worker."""
        document = self._document
        if document.solving.trouble:
            self.show_unavailable(why_no_optimum(document))
        elif document.solution:
            self.ask(job(document.solution), len(document.scene.data) <= most)
        else:
            self.wait()

    def wait(self) -> None:
        """What is shown is out of date, and the question cannot be asked yet."""
        self._task.cancel()
        self._mark_out_of_date()

    def show_unavailable(self, reason: str) -> None:
        self._task.cancel()
        self.current = False
        self.reason.setText(reason)
        self.body.hide()
        self.veil.hide()
        self.reason.show()

    def _mark_out_of_date(self) -> None:
        self.current = False
        self.reason.setText("Working…")
        self.veil.setVisible(not self.body.isHidden())

    def _superseded(self, value: object) -> None:
        if self._task.busy:  # so that a long drag still shows some movement
            self._fill(value)

    def _fill(self, value: object) -> None:
        self._value = value
        self.reason.hide()
        self.body.show()
        self.veil.setVisible(not self.current)
        self._show_answer(value)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.resize(self.size())

    def hideEvent(self, event: QHideEvent) -> None:
        self._task.cancel()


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
