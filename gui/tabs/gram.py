"""The Gram Matrix tab: K for every pair of points, which is all that the dual sees of them."""

from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.kernels import Kernel
from marginlab.solver.study.features import Gram, gram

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
    return f"K(x, z) = {kernel.family.__doc__}\n{', '.join(values)}".strip()


class Page(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.formula, self.story = title(""), prose()
        self.map = GramMap(document)
        self.map.moved.connect(self._read_out)
        self.reading = Sheet(document, "Kernel value", "K at the cell that is pointed to")
        self.section = Section(document, self._show, self.story, self.reading, self.map)
        stack(self, self.formula, self.section)

    def refresh(self) -> None:
        scene = self.document.scene
        self.formula.setText(_formula(scene.model.kernel))
        try:  # at most a few hundred rows, so it needs no job
            self.section.answer(gram(scene.problem(), self.document.frame().pointed_at))
        except InputError as error:
            self.map.gram = None
            self.section.excuse(str(error))

    def point(self) -> None:
        if self.map.gram and self.map.gram.thinned and not self.map.under_mouse:
            self.refresh()  # to bring in the points that were left out
        self._read_out()

    def _show(self, found: Gram) -> None:
        self.map.show_gram(found)
        story = "The dual sees the points only through these numbers."
        if found.thinned:
            story += f" Shown: {len(found.rows)} of the {len(self.document.scene.data):,} points."
        self.story.setText(story)
        self._read_out()

    def _read_out(self) -> None:
        text, found = "Point at a cell to read it.", self.map.gram
        if found and (cell := self.map.cell()):
            n, m = (subscript(found.rows[place] + 1) for place in cell)
            text = f"K(x{n}, x{m}) = {show(found.K[cell], self.document.fractions)}"
        self.reading.show_lines([Line([text])])
        self.map.redraw()
