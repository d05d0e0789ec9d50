"""The Generalisation tab: errors on points that the machine has not seen."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import fitted
from marginlab.gui.layers.layer import Key, Layer
from marginlab.gui.layers.points import Points
from marginlab.gui.look.widgets import Choice, Count, described
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver import Solution
from marginlab.solver.study.generalisation import Generalisation, on_fresh_points, on_held_out

from .section import Section, prose, stack, why_no_optimum
from .sheet import Line, Sheet
from .small_plot import SmallPlot
from .tab import Tab

_MOST_DRAWN = 1000
_MOST_HERE = 1000
_SOURCES = {
    "fresh": ("Fresh points", "Test on new points from the example's own generator"),
    "held_out": ("Held out", "Keep some of the points back, and train on the rest"),
}


class Crosses(Layer):
    X = np.empty((0, 2))

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        few = len(self.X) <= 30
        pen = canvas.pen(canvas.theme.ink, 2 if few else 1.2)
        canvas.crosses(self.X, 7 if few else 3.5, pen)
        return []


class Page(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.view_name, self._draw = "fresh", 0
        self._asked: tuple[object, ...] = ()
        self._trained: Solution | None = None
        self.source = Choice(_SOURCES)
        self.source.chosen.connect(self.show_view)
        self.share = Count(minimum=5, maximum=95, singleStep=5, value=30, suffix=" %")
        self.share.setKeyboardTracking(False)
        described(self.share, "Held-out share", "The share of each class that is kept back")
        self.share.valueChanged.connect(self.refresh)
        self.again = QPushButton("Draw again")
        described(self.again, "Draw again", "Choose other test points")
        self.again.clicked.connect(self._draw_again)
        row = QHBoxLayout()
        row.addWidget(self.again, 1)
        row.addWidget(self.share, 1)

        self.errors = Sheet(
            document,
            "Errors",
            "Leaving out a point with α = 0 cannot make it an error, so the leave-one-out error "
            "is at most the share of support vectors",
        )
        self.crosses = Crosses()
        tip = "The test points and the boundary that they are tested on"
        self.plot = SmallPlot(document, "Test points", tip, [Points()], [self.crosses])
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.story = prose()
        self.section = Section(document, self._show, self.errors, self.plot, self.story)
        stack(self, self.source, row, self.section)

    def show_view(self, view: str | None) -> None:
        self.view_name, self._draw = view if view in _SOURCES else "fresh", 0
        self.refresh()

    def _draw_again(self) -> None:
        self._draw += 1
        self.refresh()

    def rest(self) -> None:
        self._asked = ()

    def refresh(self) -> None:
        scene, optimum = self.document.scene, self.document.optimum
        recipe = scene.data.recipe if self.view_name == "fresh" else None
        self.source.show_value("fresh" if recipe else "held_out")
        fresh = self.source.buttons["fresh"]
        fresh.setEnabled(scene.data.recipe is not None)
        fresh.setToolTip(
            _SOURCES["fresh"][1] if scene.data.recipe else "Only examples have a generator"
        )
        self.share.setEnabled(recipe is None)

        asked = (optimum, recipe, self._draw, self.share.value(), scene.names)
        if optimum and asked == self._asked:  # an overlay or the theme changed
            return
        self._asked, here = asked, len(scene.data) <= _MOST_HERE
        if reason := why_no_optimum(self.document):
            self.section.excuse(reason)
        elif optimum is None:
            self.section.wait()
        elif recipe:
            self.section.ask(partial(on_fresh_points, optimum, recipe, stream=1 + self._draw), here)
        else:
            share = self.share.value() / 100
            job = partial(on_held_out, optimum.problem, share, self._draw, self._trained)
            self.section.ask(job, here)

    def _show(self, found: Generalisation) -> None:
        optimum, tests = found.optimum, len(found.y)
        size, self._trained = found.training_size, found.retrained
        rows = (
            ("Training error", f"{optimum.errors:,}/{size:,}", found.training_error),
            ("Test error", f"{found.wrong.sum():,}/{tests:,}", found.test_error),
            ("Leave-one-out ≤", f"{found.support_vectors:,}/{size:,}", found.leave_one_out_bound),
        )
        self.errors.show_lines([Line([name, count, f"{share:.1%}"]) for name, count, share in rows])
        drawn = slice(None, None, -(-tests // _MOST_DRAWN))
        X, boundary = found.X[drawn], optimum.boundary if optimum.norm else None
        self.crosses.X = X[found.wrong[drawn]]
        self.plot.show_points(X, found.y[drawn], self.document.scene.names, boundary)
        self.plot.set_view(fitted(X, (self.document.view or self.plot.view).equal_aspect))
        story = f"{tests:,} new points from the example's generator"
        if found.retrained:
            story = f"{tests:,} held out, and a boundary trained on the other {size:,}"
        if len(X) < tests:
            story += f" ({len(X):,} are drawn)"
        self.story.setText(
            f"{story}. Errors are crossed. The bound is the share of support vectors."
        )
