"""The Generalisation tab: errors on points that the machine has not seen."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton

from marginlab.gui.drawing.viewport import fitted
from marginlab.gui.layers.points import Points
from marginlab.gui.look.widgets import described
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Rows
from marginlab.solver.basics.numbers import counted
from marginlab.solver.learning.leave_one_out import LeaveOneOut, in_one_go
from marginlab.solver.learning.splits import split_off
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import has_generator
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Solution
from marginlab.solver.study.generalisation import (
    Tested,
    on_fresh_points,
    on_held_out,
    on_own_points,
)

from .confusion import Confusion, error_line
from .run import Run
from .section import HIDDEN, Section, prose, stack, why_no_optimum
from .sheet import Line, Sheet, heading, listed
from .small_plot import SmallPlot
from .tab import Tab
from .tuning_form import count_field

_MOST_DRAWN = 1000
_MOST_HERE = 1000


class _Scored(Tab):
    of_a_pair = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.confusion, self.story = Confusion(document), prose()
        self.section = Section(document, self._show, self.confusion, self.story)

    def solutions(self) -> list[Solution]:
        """Of the scene's problems. If one is missing there are none, and the section says why."""
        if trained := self.document.frame().trained:
            return [trained.solutions[class_pair] for class_pair in trained.class_pairs]
        if self.document.solving.busy:
            self.section.wait()
        else:
            several = "One of the classes' problems has no optimum. The side panel says which."
            self.section.show_unavailable(why_no_optimum(self.document) or several)
        return []

    @property
    def quick(self) -> bool:
        return len(self.document.scene.data) <= _MOST_HERE

    def _show(self, found: Tested) -> None:
        self.confusion.show_scores(found)


class Own(_Scored):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.confusion.pointed_out.connect(self._select)
        self._labelled = 0
        self.kept = count_field("Training points", "How many", 2, 2, 2, prefix="train on ")
        self.seed = count_field("Seed", "It decides who goes where", 0, 999, 0, prefix="seed ")
        self.split = QPushButton("Split")
        described(self.split, "Split", "Make all the other points test points, class by class")
        self.split.clicked.connect(self._split)
        row = QHBoxLayout()
        for widget in (self.kept, self.seed, self.split):
            row.addWidget(widget, 1)
        stack(self, row, self.section)

    def _split(self) -> None:
        size, seed = self._labelled - self.kept.value(), self.seed.value()
        self.document.edit("Split", lambda scene: scene.but(data=split_off(scene.data, size, seed)))

    def refresh(self) -> None:
        data = self.document.scene.data
        if (labelled := len(data) - len(data.rows_for(Use.NEW_POINT))) != self._labelled:
            self._labelled = labelled
            self.kept.setMaximum(max(2, labelled - 1))
            self.kept.setValue(round(0.7 * labelled))
        if solutions := self.solutions():
            scene = self.document.scene
            job = partial(on_own_points, scene.data, scene.model, *solutions)
            self.section.ask(job, self.quick)

    def _select(self, rows: Rows) -> None:
        if self.section.current:
            self.document.select(rows)

    def _show(self, found: Tested) -> None:
        super()._show(found)
        how = " There are no test points: split these, or open some from the File menu."
        self.story.setText("Click a cell to select its points." + how * (not found.test))


class _Drawn(_Scored):
    """The test points are not the scene's, so they have a plot of their own."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.draw, self.points = 0, Points()
        self.again = QPushButton("Draw again")
        described(self.again, "Draw again", "Choose other test points")
        self.again.clicked.connect(self._draw_again)
        self.row = QHBoxLayout()
        self.row.addWidget(self.again, 1)
        tip = "The test points and the boundary that they are tested on"
        self.plot = SmallPlot(document, "Test points", tip, [], [self.points])
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.stand_in_column(lines=10, stretch=1)
        self.section.insert(0, self.plot)
        stack(self, self.row, self.section)

    def _draw_again(self) -> None:
        self.draw += 1
        self.refresh()

    def _show(self, found: Tested) -> None:
        super()._show(found)
        trained, data = found.trained, found.trained.data
        rows = trained.rows_for(Use.TEST)
        self.plot.setVisible(len(data.features) == 2 and not trained.several and len(rows) > 0)
        if not self.plot.isHidden():
            rows, optimum = rows[:: -(-len(rows) // _MOST_DRAWN)], trained.optima[0]
            drawn = Scene(data.subset(rows), trained.model)
            self.points.result = trained.wrong[rows]
            boundary = optimum.boundary if optimum.norm else None
            self.plot.show_points(drawn, data.X[rows], data.features, boundary)
            equal = (self.document.view or self.plot.view).equal_aspect
            self.plot.set_view(fitted(data.X[rows], equal))


class Fresh(_Drawn):
    def refresh(self) -> None:
        scene = self.document.scene
        self.story.setText("New points from the example's generator.")
        self.again.setEnabled(has_generator(scene.data))
        if not has_generator(scene.data):
            self.section.show_unavailable("Only an example can make fresh points. Try Held out.")
        elif solutions := self.solutions():
            job = partial(on_fresh_points, scene.data, scene.model, self.draw, *solutions)
            self.section.ask(job, self.quick)


class HeldOut(_Drawn):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        tip = "The share of each class that is kept back"
        self.share = count_field("Held-out share", tip, 5, 95, 30, suffix=" %")
        self.share.setSingleStep(5)
        self.share.valueChanged.connect(self.refresh)
        self.row.addWidget(self.share, 1)
        self.story.setText("Trained again, without the points that are held out.")

    def refresh(self) -> None:
        if self.solutions():
            scene = self.document.scene
            job = partial(on_held_out, scene.data, scene.model, self.share.value(), self.draw)
            self.section.ask(job, self.quick)


class LeftOut(Tab):
    of_a_pair = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.errors = Sheet(document, "Errors", "The exact error, beside its bound")
        self.missed = Sheet(document, "The errors", "Points that are wrong once they are left out")
        self.story = prose()
        self.section = Section(document, self._show, self.errors, self.story, self.missed)
        self.run = Run(document, self.section)
        stack(self, self.section, self.run)

    def refresh(self) -> None:
        data, model = self.document.scene.data, self.document.scene.model
        if self.document.frame().concealed:
            self.run.refuse(HIDDEN)
        else:
            self.run.ask(data, model, partial(in_one_go, data, model))

    def point(self) -> None:
        self.section.show_again()

    def _show(self, found: LeaveOneOut) -> None:
        trained = found.trained
        if found.failed or not (training := found.training):
            status = (found.failed.status if found.failed else trained.status).replace("_", " ")
            self.section.show_unavailable(f"One of the fits has no optimum: {status}.")
            return
        self.errors.show_lines(
            [
                error_line("Training error", training.errors, found.count),
                error_line("Leave-one-out error", found.errors, found.count, lit=True),
                error_line("Bound: support vectors", found.bound, found.count),
            ]
        )
        story = (
            "Leaving out a point with α = 0 keeps w, so only support vectors can become errors. "
            f"The exact count took {counted(found.fits, 'more fit')}."
        )
        if found.errors > found.bound:
            story += " Here it passes the bound, as a point also moves b, the units or the weights."
        self.story.setText(story)
        rows, rest = listed(found.wrong, self.document.selection)
        lines = [Line([str(n + 1), trained.classes[trained.truth[n]]], (n,)) for n in rows]
        self.missed.show_lines(
            [heading("wrong when left out", "class"), *lines, *rest] if rows else []
        )
