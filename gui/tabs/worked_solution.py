"""A page that shows how to solve the SVM by hand for the current points: a typeset worked solution,
which the student reveals one step at a time."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSizePolicy

from marginlab.gui.look.equations import Equation
from marginlab.gui.look.pages import Block, Gap
from marginlab.gui.look.rich_text import RichText
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Sketch
from marginlab.solver.solution import Optimum
from marginlab.solver.study.needs import WORKED_SOLUTION_NEEDS, require
from marginlab.solver.text.markup import escape_markdown
from marginlab.solver.working.notation import Paragraph, WorkedLine
from marginlab.solver.working.worked_solution import WorkedSolution, worked_solution

from .controls import button, command_button, in_row, note_label
from .own_answer import PointsField, is_any_value_hidden, numbering_warning, reveal_answer
from .result_view import ResultView

_ALL_STEPS = 99
_PADDING = 10


@dataclass(frozen=True)
class TypesetSolution:
    worked: WorkedSolution
    equations: dict[WorkedLine, Equation]
    size: int


def typeset_solution(optimum: Optimum, size: int, colour: str) -> TypesetSolution:
    """The worked solution with its formulas typeset. It can take seconds, so a worker runs it."""
    worked = worked_solution(optimum)
    lines = [line for step in worked.steps for line in step.lines]
    equations: dict[WorkedLine, Equation] = {
        line: Equation(line, size, colour) for line in lines if not isinstance(line, Paragraph)
    }
    return TypesetSolution(worked, equations, size)


class StepsArea(QAbstractScrollArea):
    """The steps, typeset one below the other."""

    chosen = Signal(int)
    """The step that was clicked."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._blocks: list[tuple[int, Block]] = []
        self._boxes: list[QRectF] = []
        self._current = 0
        with_tip(self, "The working", "Click a step to light up its points")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(160)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        policy.setVerticalStretch(1)
        self.setSizePolicy(policy)
        self.verticalScrollBar().setSingleStep(30)

    def show_steps(self, typeset: TypesetSolution, count: int, current: int) -> None:
        ink, size = self.document.appearance.theme.ink, typeset.size
        self._blocks, self._current, spoken = [], current, []
        for place, step in enumerate(typeset.worked.steps[:count]):
            title = RichText(f"**{place + 1}. {step.title}**", size + 1, ink)
            blocks: list[Block] = [Gap(8), title]
            spoken.append(f"{place + 1}. {step.title}.")
            for line in step.lines:
                if isinstance(line, Paragraph):
                    blocks += [Gap(5), RichText(escape_markdown(line.text), size, ink)]
                    spoken.append(line.text)
                else:
                    blocks += [Gap(5), typeset.equations[line]]
                    spoken.append(line.latex)
            self._blocks += [(place, block) for block in (*blocks, Gap(10))]
        self.setAccessibleDescription(" ".join(spoken))
        self._lay_out()

    def box_of(self, step: int) -> QRectF:
        """The rectangle around a step, measured from the top of the first step."""
        whole = QRectF()
        for (place, _), box in zip(self._blocks, self._boxes, strict=True):
            whole = whole.united(box) if place == step else whole
        return whole

    def scroll_to(self, step: int) -> None:
        """Scroll until the whole step shows, or else its beginning."""
        box, bar = self.box_of(step), self.verticalScrollBar()
        bar.setValue(round(min(box.top(), max(bar.value(), box.bottom() - bar.pageStep()))))

    def _lay_out(self) -> None:
        # The scroll bar's room is always kept, or its coming would break the lines anew.
        width = self.width() - self.verticalScrollBar().sizeHint().width() - _PADDING - 2
        self._boxes, top = [], 0.0
        for _, block in self._blocks:
            self._boxes.append(QRectF(_PADDING, top, width, block.height(width)))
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


class WorkedSolutionView(ResultView[TypesetSolution]):
    def build(self) -> None:
        self.count, self.current = 1, 0
        """How many steps are revealed, and the one whose points are lit."""
        self.back = button("Back", "Take the last step away", partial(self._reveal_more, -1))
        self.next = button("Next step", "Show one more step", partial(self._reveal_more, 1))
        self.all = button("All", "Show every step", partial(self._reveal_more, _ALL_STEPS))
        tip = "Export it as PDF or LaTeX"
        self.save = command_button(self, "Save…", tip, "export.paper.worked")
        self.progress_label, self.note = note_label(), note_label()
        self.points, self.steps = PointsField(self), StepsArea(self.document)
        self.steps.chosen.connect(self._select_step)
        parts = self.back, self.next, self.all, self.progress_label, self.save
        row = in_row(*parts, stretch=(0, 0, 0, 1))
        self.arrange(row, self.steps, self.note, above=[self.points])

    def refresh(self) -> None:
        require(self.scene, *WORKED_SOLUTION_NEEDS)
        # The statement of the problem is shown even while the optimum is hidden.
        optimum = self.require_solution().optimum or self.require_optimum()
        size = self.fontInfo().pixelSize()
        self.request(typeset_solution, optimum, size, self.theme.ink, inline=False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self.refresh_if_shown()

    def _reveal_more(self, steps: int) -> None:
        worked, count = self.result.worked, self.count + steps
        if count > worked.problem_step_count and is_any_value_hidden(self.document):
            reveal_answer(self.document)
        self.edit_settings("Show steps", self, worked_steps=max(1, min(count, len(worked.steps))))

    def _select_step(self, step: int) -> None:
        self.current = step
        self.reshow_result()

    def show_result(self, typeset: TypesetSolution) -> None:
        worked, hidden = typeset.worked, is_any_value_hidden(self.document)
        total = len(worked.steps)
        allowed = worked.problem_step_count if hidden else total
        count = max(1, min(self.settings.worked_steps, allowed))
        if turned := count != self.count:
            self.count, self.current = count, count - 1
        self.steps.show_steps(typeset, self.count, self.current)
        if turned:
            self.steps.scroll_to(self.current)
        self.progress_label.setText(f"{self.count} of {total}")
        self.next.setText("Reveal" if hidden and count == allowed else "Next step")
        self.back.setEnabled(self.count > 1)
        for forward in (self.next, self.all):
            forward.setEnabled(self.count < total)
        self.note.setText(f"{worked.rounding_note} {numbering_warning(self.document)}".strip())
        self.note.setVisible(bool(self.note.text()))
        if self.up_to_date:
            step = worked.steps[self.current]
            points = step.highlighted_points
            self.show_sketch(Sketch(None, step.title, points) if points else None)
