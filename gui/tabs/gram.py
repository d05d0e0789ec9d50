"""The Gram matrix, with the distance and the angle between two points in feature space."""

import math

import numpy as np

from marginlab.gui.drawing.canvas import NO_PEN
from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.kernels import Kernel
from marginlab.solver.study.gram import GramMatrix, eigenvalues, gram_matrix, pair_geometry

from .chart import Axis, Chart, Curve
from .gram_map import GramMap
from .section import as_remark, prose, title, unbroken
from .sheet import Line, Sheet
from .study_view import StudyView

_DISTANCE = "distance² =\u200b K(x, x) + K(z, z) − 2K(x, z)"
_COSINE = "cosine =\u200b K(x, z)/√(K(x, x) K(z, z))"


def _formula(kernel: Kernel) -> str:
    symbols, values = {"gamma": "γ", "phi": "Φ"}, []
    for name in kernel.family.parameters:
        value = getattr(kernel, name)
        values.append(
            f"{symbols.get(name, name)} = {value if isinstance(value, str) else show(value)}"
        )
    return f"K(x, z) = {kernel.family.about}\n{', '.join(values)}".strip()


class GramView(StudyView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.formula, self.story = title(""), prose()
        self.map = GramMap(document)
        self.map.moved.connect(self._read_out)
        self.reading = Sheet(document, "Kernel value", "K at the cell that is pointed to")
        tip = "K is an inner product on these points only if none is negative"
        self.spectrum, self.verdict = Chart(document, "Eigenvalues of K", tip, 7), title("")
        tip = "Between the two points of the cell, after Φ"
        self.pair = as_remark(Sheet(document, "Distance and cosine", tip))
        parts = (self.reading, self.map, self.pair, self.story, self.spectrum, self.verdict)
        self.arrange(*parts, above=[self.formula])

    def refresh(self) -> None:
        scene = self.document.scene
        self.formula.setText(_formula(scene.model.kernel))
        try:  # at most a few hundred rows, so it needs no job
            training = scene.training
            wanted = training.points_of(self.document.frame().pointed_at)
            signs = training.y if scene.data.task.has_classes else np.ones(len(training.y))
            self.section.answer(gram_matrix(scene.model.kernel, training.X, signs, wanted))
        except InputError as error:
            self.map.gram = None
            self.section.show_unavailable(str(error))

    def point(self) -> None:
        if self.map.gram and self.map.gram.thinned and not self.map.under_mouse:
            self.refresh()  # to bring in the points that were left out
        self._read_out()

    def show_answer(self, found: GramMatrix) -> None:
        scene = self.document.scene
        self.map.show_gram(found, scene.training.rows[found.points])
        doubtful = not scene.model.kernel.family.always_convex
        for part in (self.spectrum, self.verdict):
            part.setVisible(doubtful)
        if doubtful:
            self._show_eigenvalues(eigenvalues(found.K))
        story = f"In feature space, {unbroken(_DISTANCE)}, and {unbroken(_COSINE)}."
        if found.thinned:
            story += f" The matrix shows {len(found.K)} of the {len(scene.training.y):,} points."
        self.story.setText(story)
        self._read_out()

    def _show_eigenvalues(self, values: Floats) -> None:
        document, places = self.document, np.arange(1.0, len(values) + 1)
        theme, below = document.appearance.theme, values < 0
        curves = [
            Curve(places[~below], values[~below], theme.ink, style=NO_PEN, dots=True),
            Curve(places[below], values[below], theme.bad, style=NO_PEN, dots=True),
        ]
        across = Axis("", 0.5, len(values) + 0.5, whole=True)
        self.spectrum.show_curves(across, Axis.around("eigenvalues", values), curves)
        verdict = "No eigenvalue is negative here, which proves nothing for other points."
        if below.any():
            verdict = f"The eigenvalue {show(values[-1])} proves that K is not a kernel."
            if self.optimum:
                verdict += " On these points the problem is convex all the same, given Σαy = 0."
        self.verdict.setText(verdict)

    def _read_out(self) -> None:
        text, found, scene = "Point at a cell to read it.", self.map.gram, self.document.scene
        distance = cosine = "–"
        if found and (cell := self.map.cell()):
            rows, fractions = self.map.rows[list(cell)], self.document.fractions
            n, m = (subscript(row + 1) for row in rows)
            text = f"K(x{n}, x{m}) = {show(found.K[cell], fractions)}"
            pair = pair_geometry(scene.model.kernel, *scene.data.X[rows])
            distance = f"√{show(pair.squared_distance)} = {show(pair.distance)}"
            distance = "undefined" if math.isnan(pair.distance) else distance
            cosine = "undefined" if math.isnan(pair.cosine) else show(pair.cosine, fractions)
        self.reading.show_lines([Line([text])])
        self.pair.show_lines([Line(["distance", distance]), Line(["cosine", cosine])])
        self.map.redraw()
