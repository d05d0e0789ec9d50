"""The steps of a worked solution, typeset one below the other."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from marginlab.gui.look.equations import Equation
from marginlab.gui.look.pages import Block, Gap
from marginlab.gui.look.prose import Prose
from marginlab.gui.look.widgets import described
from marginlab.gui.state.document import Document
from marginlab.solver.solution import Optimum
from marginlab.solver.text.markup import escaped
from marginlab.solver.working.notation import Paragraph, WorkedLine
from marginlab.solver.working.worked_solution import WorkedSolution, worked_solution

_EDGE = 10


@dataclass(frozen=True)
class Typeset:
    worked: WorkedSolution
    equations: dict[WorkedLine, Equation]
    size: int


def typeset_working(optimum: Optimum, size: int, colour: str) -> Typeset:
    """For the worker: it can take seconds."""
    worked = worked_solution(optimum)
    lines = [line for step in worked.steps for line in step.lines]
    equations: dict[WorkedLine, Equation] = {
        line: Equation(line, size, colour) for line in lines if not isinstance(line, Paragraph)
    }
    return Typeset(worked, equations, size)


class Steps(QAbstractScrollArea):
    chosen = Signal(int)
    """The step that was clicked."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._blocks: list[tuple[int, Block]] = []
        self._boxes: list[QRectF] = []
        self._current = 0
        described(self, "The working", "Click a step to light up its points")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(160)
        self.verticalScrollBar().setSingleStep(30)

    def show_steps(self, typeset: Typeset, count: int, current: int) -> None:
        ink, size = self.document.appearance.theme.ink, typeset.size
        self._blocks, self._current, spoken = [], current, []
        for place, step in enumerate(typeset.worked.steps[:count]):
            blocks: list[Block] = [Gap(8), Prose(f"**{place + 1}. {step.title}**", size + 1, ink)]
            spoken.append(f"{place + 1}. {step.title}.")
            for line in step.lines:
                if isinstance(line, Paragraph):
                    blocks += [Gap(5), Prose(escaped(line.text), size, ink)]
                    spoken.append(line.text)
                else:
                    blocks += [Gap(5), typeset.equations[line]]
                    spoken.append(line.latex)
            self._blocks += [(place, block) for block in (*blocks, Gap(10))]
        self.setAccessibleDescription(" ".join(spoken))
        self._lay_out()

    def box_of(self, step: int) -> QRectF:
        """From the top of the first step."""
        whole = QRectF()
        for (place, _), box in zip(self._blocks, self._boxes, strict=True):
            whole = whole.united(box) if place == step else whole
        return whole

    def scroll_to(self, step: int) -> None:
        """Show all of it, or else its beginning."""
        box, bar = self.box_of(step), self.verticalScrollBar()
        bar.setValue(round(min(box.top(), max(bar.value(), box.bottom() - bar.pageStep()))))

    def _lay_out(self) -> None:
        # The scroll bar's room is always kept, or its coming would break the lines anew.
        width = self.width() - self.verticalScrollBar().sizeHint().width() - _EDGE - 2
        self._boxes, top = [], 0.0
        for _, block in self._blocks:
            self._boxes.append(QRectF(_EDGE, top, width, block.height(width)))
            top = self._boxes[-1].bottom()
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.verticalScrollBar().setRange(0, max(0, round(top) - self.viewport().height()))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, down = self.document.appearance.theme, self.verticalScrollBar().value()
        seen = QRectF(event.rect()).translated(0, down)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.paper)
            painter.translate(0, -down)
            current = self.box_of(self._current)
            painter.fillRect(QRectF(0, current.top() + 8, 3, current.height() - 14), theme.accent)
            for (_, block), box in zip(self._blocks, self._boxes, strict=True):
                if box.intersects(seen):
                    block.paint(painter, box)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        y = event.position().y() + self.verticalScrollBar().value()
        for (place, _), box in zip(self._blocks, self._boxes, strict=True):
            if box.top() <= y < box.bottom():
                self.chosen.emit(place)
                return
