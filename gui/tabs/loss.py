"""The Loss tab: what each point pays, against y·f(x), under four losses."""

from functools import partial

import numpy as np
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox

from marginlab.gui.drawing.canvas import DASHED, DOTTED, SOLID, Canvas
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import described
from marginlab.gui.plot.pointing import pixel_of
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.study.loss import LOSSES, TITLES, Paid, paid
from marginlab.solver.study.own_line import line_of

from .chart import Axis, Chart, Curve
from .linked_points import Swarm, choose_row
from .section import HIDDEN, MOST_HERE, Section, prose, stack
from .sheet import Line, Sheet, heading, listed
from .tab import Tab

_LOGISTIC = "logistic"


class LossChart(Chart):
    def __init__(self, document: Document) -> None:
        tip = "Click a point to select it"
        super().__init__(document, "Loss against y·f(x)", tip, lines=13, stretch=1)
        self.document, self.swarm = document, Swarm()
        self.places: Floats = np.empty((0, 2))
        self.add_drawing(self._paint_band, self.box).setZValue(-0.5)
        self.add_drawing(self._paint_points, self.box).setZValue(2)

    def _paint_band(self, canvas: Canvas) -> None:
        wrong, inside, safe = self.across.share([self.across.low, 0, 1])
        theme = canvas.theme
        for left, right, colour in ((wrong, inside, theme.bad), (inside, safe, theme.ink)):
            canvas.fill(
                [np.array([(left, 0), (right, 0), (right, 1), (left, 1)])], faded(colour, 0.06)
            )

    def _paint_points(self, canvas: Canvas) -> None:
        self.swarm.paint(canvas, self.document.frame(), self.shares(*self.places.T))

    def begin(self, event: QMouseEvent) -> None:
        choose_row(self.document, self.swarm.row_at(self.document, pixel_of(event)), event)

    def hover(self, pixel: Floats | None) -> None:
        self.document.hover(self.swarm.row_at(self.document, pixel))


class LossView(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.chart, self.story = LossChart(document), prose()
        self.sheet = Sheet(document, "Each point's loss", "The points that pay most come first")
        self.logistic = QCheckBox("Draw logistic regression's boundary on the plot")
        described(self.logistic, "Logistic regression", "The same penalty, with the logistic loss")
        self.logistic.clicked.connect(self._switch)
        self.section = Section(document, self._show, self.chart, self.sheet, self.story)
        stack(self, self.section, self.logistic)

    def _switch(self, on: bool) -> None:
        self.document.edit("Logistic regression", lambda scene: scene.with_overlay(_LOGISTIC, on))

    def refresh(self) -> None:
        scene = self.document.scene
        self.logistic.setChecked(_LOGISTIC in scene.display.overlays)
        if self.document.frame().concealed and len(scene.training.y):
            self.section.ask(partial(paid, scene, line_of(scene)), len(scene.data) <= MOST_HERE)
        elif self.withheld:
            self.section.show_unavailable(HIDDEN)
        else:
            self.section.ask_about_optimum(lambda it: partial(paid, scene, it.boundary, it.margins))

    def point(self) -> None:
        self.section.show_again()

    def _show(self, found: Paid) -> None:
        document, theme = self.document, self.document.appearance.theme
        margins, scene = found.places[:, 0], document.scene
        low = min(-1.5, np.floor(2 * np.nanmin(margins) - 0.5) / 2)
        high = max(2.5, np.ceil(np.nanmax(margins) + 0.2))
        m = np.union1d(np.linspace(low, high, 200), [0, 1e-9, 1])
        looks = {"zero_one": (theme.muted, SOLID), "logistic": (theme.good, DASHED)}
        curves = [
            Curve(m, loss(m), colour, TITLES[name], 2.8 if name == found.loss else 1.6, style)
            for name, loss in LOSSES.items()
            for colour, style in [
                looks.get(name, (theme.ink, SOLID if name == found.loss else DOTTED))
            ]
        ]
        top = max(3.0, 1.12 * np.nanmax(found.places[:, 1]))
        self.chart.places = found.places
        self.chart.show_curves(Axis("y·f(x)", low, high), Axis("", -0.08 * top, top), curves)
        if not self.section.current:
            return
        trained = scene.training.rows
        order = np.concatenate(
            [np.setdiff1d(document.selection, trained), trained[margins[trained].argsort()]]
        )
        rows, rest = listed(order[~np.isnan(margins[order])], document.selection, 4)
        lines = [heading("point", "y·f", "0/1", "hinge", "squared", "logistic")]
        for row in rows:
            values = [float(loss(margins[row])) for loss in LOSSES.values()]
            lines.append(
                Line([str(row + 1), self.fixed(margins[row]), *self._cells(values)], (row,))
            )
        total = Line(["sum", "", *self._cells(list(found.totals.values()))], lit=True)
        self.sheet.show_lines([*lines, *rest, total])
        story = f"The SVM pays the {TITLES[found.loss]} loss, which is 0 beyond the margin."
        if document.frame().concealed:
            story = "This is what Your Line pays."
        elif scene.model.hard:
            story = "The hard margin lets no point pay any hinge loss."
        self.story.setText(f"{story} The logistic loss, here in bits, never reaches 0.")

    def _cells(self, losses: list[float]) -> list[str]:
        return [f"{losses[0]:,.0f}", *map(self.fixed, losses[1:])]
