"""The results panel: the solver's status, the solution's numbers, and remedies for a failure."""

from functools import partial

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QProgressBar, QPushButton, QVBoxLayout, QWidget

from marginlab.gui.look.number_rows import NumberRows
from marginlab.gui.look.widgets import ExpandButton, plain_label, with_tip
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.parts import HIDDEN_NUMBER, Part
from marginlab.solver.solution import Status
from marginlab.solver.text import status_messages as messages
from marginlab.solver.text.kernel_faults import kernel_fault
from marginlab.solver.text.result_rows import (
    ResultRow,
    scaling_rows,
    solution_rows,
    trained_model_rows,
    weights_by_name,
)
from marginlab.solver.text.suggested_fixes import SuggestedFix, fixes_for_error, fixes_for_solution

from .answer import AnswerCard, main_results

_DETAILS = ("primal", "dual", "gap", "alpha_sum", "time")
_NEEDS_DATA = (Status.NEEDS_BOTH_CLASSES, Status.NEEDS_POINTS)
_FIRST_WEIGHTS = 5
_MOST_REMEDIES = 3
_REVEAL = SuggestedFix("Reveal the optimum", lambda scene: scene.but(revealed=True))


class ResultsPanel(QWidget):
    """The lower half of the side panel. It is refreshed whenever the document changes."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.shown: dict[str, ResultRow] = {}
        """Every result by its identifier, including those that are folded away."""
        self.card, self.figures = AnswerCard(document), NumberRows("Results")
        self.status, self.notes = plain_label(wrap=True), plain_label(wrap=True)
        self.status.setAccessibleName("Status")
        self.progress_bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self.progress_bar.setAccessibleName("Solving")
        self.progress_bar.setFixedHeight(4)
        self.remedy_buttons = [QPushButton() for _ in range(_MOST_REMEDIES)]
        for place, button in enumerate(self.remedy_buttons):
            button.clicked.connect(partial(self._apply_remedy, place))
        self.remedy, self._remedies = self.remedy_buttons[0], list[SuggestedFix]()
        self.remedy.setObjectName("remedy")
        self.weights = NumberRows("Weights")
        tip = "Each feature's weight, the largest first"
        self.all_weights = ExpandButton("All the weights", tip)
        tip = "The objectives, the duality gap, the time and the iterations"
        self.details_button = ExpandButton("Solver details", tip)
        tip = "Each feature's mean and standard deviation, and w and b in the file's own units"
        self.scaling_button = ExpandButton("In the file's units", tip)
        self.scaling, self.details = NumberRows("Scaling"), NumberRows("Details")
        self.work_label = plain_label(wrap=True, muted=True)

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        widgets = [self.card, self.status, self.progress_bar, *self.remedy_buttons, self.figures]
        widgets += [self.weights, self.all_weights, self.scaling_button, self.scaling, self.notes]
        for widget in (*widgets, self.details_button, self.details, self.work_label):
            column.addWidget(widget)
        for signal in (document.changed, document.solver.progressed, document.appearance.changed):
            signal.connect(self._refresh)
        for fold in (self.details_button, self.all_weights, self.scaling_button):
            fold.expansion_changed.connect(self._refresh)
        self._refresh()

    def _apply_remedy(self, place: int, *_: object) -> None:
        self.document.edit(*self._remedies[place])

    def _refresh(self) -> None:
        frame = self.document.frame()
        self._show_status(*self._status(frame))
        self._show_numbers(frame)
        self._show_scaling(frame)
        solution, display = frame.solution, frame.scene.display
        notes, work = [], ""
        if solution and display.shows(Part.STATUS):
            work = messages.optimiser_report(solution)
            if frame.optimum and display.shows(Part.W, Part.B, Part.ALPHA):
                notes = messages.solution_notes(solution, frame.fractions)
        self.notes.setText("\n\n".join(notes))
        self.notes.setVisible(bool(notes))
        self.work_label.setText(work)
        self.work_label.setVisible(self.details_button.is_expanded)

    def _show_numbers(self, frame: Frame) -> None:
        solution, scene = frame.solution if frame.answer else None, frame.scene
        shown = solution_rows(solution, frame.fractions, scene.display) if solution else {}
        self.shown = shown
        if trained := frame.usable_model:
            shown |= trained_model_rows(trained, scene.display)
        self.card.exact_button.setChecked(bool(frame.fractions))
        if solution is None and (self.document.solver.busy or not scene.display.shows(Part.STATUS)):
            # The card keeps its place, so that nothing jumps and nothing is given away.
            blank = "…" if self.document.solver.busy else HIDDEN_NUMBER
            for rows in (self.figures, self.weights, self.details):
                rows.show_rows([(label, blank) for label, _ in rows.rows])
            blanks = {name: row._replace(text=blank) for name, row in self.card.figures.items()}
            self.card.show_figures(blanks)
            return
        self.card.setVisible(bool(shown))
        self.card.show_figures(large := main_results(shown))
        self.figures.show_rows([f for n, f in shown.items() if n not in (*large, *_DETAILS)])
        details = _DETAILS if self.details_button.is_expanded else ()
        self.details.show_rows([shown[name] for name in details if name in shown])
        d, weights = len(scene.data.features), []
        if frame.optimum and "w" not in shown and scene.display.shows(Part.W):
            most = d if self.all_weights.is_expanded else _FIRST_WEIGHTS
            weights = weights_by_name(frame.optimum, scene.data.features, most, frame.fractions)
        self.weights.show_rows(list(weights))
        self.all_weights.setVisible(bool(weights) and d > _FIRST_WEIGHTS)

    def _show_scaling(self, frame: Frame) -> None:
        data, shown = frame.scene.data, []
        self.scaling_button.setVisible(data.scaling is not None)
        if data.scaling and self.scaling_button.is_expanded:
            optimum = frame.optimum if frame.shows(Part.W, Part.B) else None
            heading, *rows = scaling_rows(data, optimum)
            d = len(data.features)
            if len(heading) > 3:
                shown = [(f"w · {name}", w) for name, *_, w in rows[:d]] + [("b", rows[d][-1])]
            for name, mean, deviation, *_ in rows[:d]:
                shown += [(f"Mean of {name}", mean), ("Its standard deviation", deviation)]
        self.scaling.show_rows(shown)

    def _show_status(self, sentence: str, colour: str, fixes: list[SuggestedFix]) -> None:
        self.status.setText(sentence)
        palette = self.status.palette()
        if palette.color(QPalette.ColorRole.WindowText) != QColor(colour):
            palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
            self.status.setPalette(palette)
        solving = self.document.solver
        self.progress_bar.setVisible(solving.busy)
        if solving.busy:
            self.progress_bar.setMaximum(solving.progress.total)  # 0 where it is not known
            self.progress_bar.setValue(solving.progress.done)
        self._remedies = fixes
        for place, button in enumerate(self.remedy_buttons):
            button.setVisible(place < len(fixes))
        for button, fix in zip(self.remedy_buttons, fixes, strict=False):
            button.setText(fix.text)
            with_tip(button, fix.text, fix.text)

    def _status(self, frame: Frame) -> tuple[str, str, list[SuggestedFix]]:
        """Returns the status sentence, its colour, and the remedies to offer as buttons."""
        theme, solving = self.document.appearance.theme, self.document.solver
        scene, solution = frame.scene, frame.solution
        if solving.error:
            return f"Not solved. {solving.error}", theme.bad, fixes_for_error(solving.error)
        if solution is None or (frame.is_solving and frame.model is None):
            return f"Solving… Esc cancels.\n{solving.progress.text}", theme.muted, []
        if not scene.display.shows(Part.STATUS):
            return "The answer is hidden.", theme.muted, []
        if solution.optimum and frame.hides_optimum:
            return "The optimum is hidden while you try a line of your own.", theme.ink, [_REVEAL]
        if solution.answer and not scene.display.shows(Part.W, Part.ERRORS, Part.XI):
            if solution.optimum:
                return "Optimal.", theme.good, []
            return messages.NOT_PROVED, theme.bad, []
        sentence = messages.status_sentence(solution, scene.names, frame.fractions)
        if (trained := frame.model) and trained.is_multiclass:
            unproved = (s for c in scene.class_pairs if (s := frame.solutions[c]).kkt_point)
            solution = trained.failure or next(unproved, solution)
            sentence = messages.trained_model_sentence(scene, trained, frame.fractions)
            if not trained.failure and trained.answers:
                names = scene.names
                sentence += f" These numbers are for “{names.positive}” against “{names.negative}”."
        colours = {Status.OPTIMAL: theme.good} | dict.fromkeys(_NEEDS_DATA, theme.ink)
        colour = theme.bad if kernel_fault(solution) else colours.get(solution.status, theme.bad)
        return sentence, colour, fixes_for_solution(scene, solution)
