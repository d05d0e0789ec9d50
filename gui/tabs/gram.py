"""The Gram Matrix tab: K for every pair of points, which is all that the dual sees of them."""

from dataclasses import replace

import numpy as np

from marginlab.gui.drawing.canvas import NO_PEN
from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.kernels import Kernel
from marginlab.solver.study.features import Gram, gram

from .chart import Axis, Chart, Curve
from .gram_map import GramMap
from .section import Section, prose, stack, title
from .sheet import Line, Sheet
from .tab import Tab


def _formula(kernel: Kernel) -> str:
    symbols, values = {"gamma": "γ", "z1": "z₁", "z2": "z₂"}, []
    for name in kernel.family.parameters:
        value = getattr(kernel, name)
        values.append(
            f"{symbols.get(name, name)} = {value if isinstance(value, str) else show(value)}"
        )
    return f"K(x, z) = {kernel.family.about}\n{', '.join(values)}".strip()


class GramView(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.formula, self.story = title(""), prose()
        self.map = GramMap(document)
        self.map.moved.connect(self._read_out)
        self.reading = Sheet(document, "Kernel value", "K at the cell that is pointed to")
        tip = "K is an inner product on these points only if none is negative"
        self.spectrum, self.verdict = Chart(document, "Eigenvalues of K", tip, 7), title("")
        parts = (self.story, self.reading, self.map, self.spectrum, self.verdict)
        self.section = Section(document, self._show, *parts)
        stack(self, self.formula, self.section)

    def refresh(self) -> None:
        scene = self.document.scene
        self.formula.setText(_formula(scene.model.kernel))
        try:  # at most a few hundred rows, so it needs no job
            wanted = scene.training.points_of(self.document.frame().pointed_at)
            self.section.answer(gram(scene.problem(), wanted))
        except InputError as error:
            self.map.gram = None
            self.section.show_unavailable(str(error))

    def point(self) -> None:
        if self.map.gram and self.map.gram.thinned and not self.map.under_mouse:
            self.refresh()  # to bring in the points that were left out
        self._read_out()

    def _show(self, found: Gram) -> None:
        scene = self.document.scene
        self.map.show_gram(replace(found, rows=scene.training.rows[found.rows]))
        doubtful = not scene.model.kernel.family.always_convex
        for part in (self.spectrum, self.verdict):
            part.setVisible(doubtful)
        if doubtful:
            self._show_eigenvalues(found.eigenvalues)
        story = "The dual sees the points only through these numbers."
        if found.thinned:
            story += f" Shown: {len(found.rows)} of the {len(scene.training.y):,} points."
        self.story.setText(story)
        self._read_out()

    def _show_eigenvalues(self, values: Floats) -> None:
        document, places = self.document, np.arange(1.0, len(values) + 1)
        theme, below = document.appearance.theme, values < 0
        curves = [
            Curve(places[~below], values[~below], theme.good, style=NO_PEN, dots=True),
            Curve(places[below], values[below], theme.bad, style=NO_PEN, dots=True),
        ]
        across = Axis("", 0.5, len(values) + 0.5, whole=True)
        self.spectrum.show_curves(across, Axis.around("eigenvalues", values), curves)
        verdict = "No eigenvalue is negative here, which proves nothing for other points."
        if below.any():
            verdict = f"The eigenvalue {show(values[-1])} proves that K is not a kernel."
            if document.optimum:
                verdict += " On these points the problem is convex all the same, given Σαy = 0."
        self.verdict.setText(verdict)

    def _read_out(self) -> None:
        text, found = "Point at a cell to read it.", self.map.gram
        if found and (cell := self.map.cell()):
            n, m = (subscript(found.rows[place] + 1) for place in cell)
            text = f"K(x{n}, x{m}) = {show(found.K[cell], self.document.fractions)}"
        self.reading.show_lines([Line([text])])
        self.map.redraw()
