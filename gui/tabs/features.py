"""The points after the feature map Φ, where the decision boundary is straight."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFormLayout

from marginlab.gui.jobs.background import Job
from marginlab.gui.look.widgets import Field, Picker
from marginlab.gui.state.document import Document
from marginlab.solver import Solution
from marginlab.solver.basics.numbers import show_sum
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.features import PRESETS, Embedding, FeaturePicture, embedding
from marginlab.solver.study.needs import CLASSES, INNER_PRODUCT, refusal

from .controls import in_row
from .feature_plot import FeaturePlot
from .section import prose, why_no_optimum
from .sheet import Line, Sheet
from .study_view import StudyView

_MAX_POINTS = 10_000
_MOST_HERE = 1500
_CHOICES = {"(x₁, x₂): no transform": LINEAR, **PRESETS}


def _formulas(kernel: Kernel, d: int = 2) -> dict[str, str] | None:
    """The formulas for z₁ and z₂, or None for a kernel whose Φ has more than two coordinates."""
    if kernel.linear:
        return {"z1": "x1", "z2": "x2" if d > 1 else "0"} if d <= 2 else None
    flat = kernel.name == "transform" and len(kernel.coordinates) <= 2
    return dict(zip(("z1", "z2"), (*kernel.coordinates, "0"), strict=False)) if flat else None


class FeatureSpaceView(StudyView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.presets = Picker("Feature map", "Choose Φ. It takes the place of the kernel")
        self.presets.addItems(list(_CHOICES))
        self.presets.textActivated.connect(self._choose)
        self.form = QFormLayout()
        self.fields: dict[str, Field] = {}
        for name, label, example in (("z1", "z₁ =", "x1^2"), ("z2", "z₂ =", "sin(3 x1) − x2")):
            field = self.fields[name] = Field(label, f"A formula in x1 and x2, such as {example}")
            field.entered.connect(partial(self._type, name))
        self.form.addRow("Φ =", self.presets)
        self.form.addRow("z₁ =", in_row(self.fields["z1"], "z₂ =", self.fields["z2"]))

        self.plot = FeaturePlot(document)
        self.equation = Sheet(document, "Equation", "In feature space, f is linear")
        self.story = prose()
        self.arrange(self.plot, self.equation, self.story, above=[self.form])

    def _choose(self, title: str) -> None:
        chosen = _CHOICES[title]
        self._set_kernel(chosen.name, *chosen.coordinates)

    def _type(self, name: str, text: str) -> None:
        scene = self.document.scene
        formulas = (_formulas(scene.model.kernel, len(scene.data.features)) or {}) | {name: text}
        self._set_kernel("transform", **formulas)

    def _set_kernel(self, name: str, z1: str, z2: str) -> None:
        def change(scene: Scene) -> Scene:
            return scene.but(kernel=replace(scene.model.kernel, name=name, phi=f"{z1}; {z2}"))

        self.document.edit("Change Φ", change)

    def refresh(self) -> None:
        scene = self.document.scene
        self._show_controls(scene.model.kernel)
        if (n := len(scene.training.y)) > _MAX_POINTS:
            self.section.show_unavailable(
                f"Feature space is drawn for up to {_MAX_POINTS:,} points; there are {n:,}."
            )
        elif reason := refusal(scene, "Feature space", (CLASSES, INNER_PRODUCT)):
            self.section.show_unavailable(reason)  # the choice of Φ stays, as the remedy
        else:
            most = _MAX_POINTS if self.form.isRowVisible(1) else _MOST_HERE
            self.section.ask_about_solution(self._job, most)

    def _job(self, solution: Solution) -> Job:
        solution = replace(solution, optimum=None) if self.withheld else solution
        return partial(embedding, solution, self.document.scene.data.X, self.plot.picture)

    def point(self) -> None:
        self.plot.redraw()

    def _show_controls(self, kernel: Kernel) -> None:
        formulas = _formulas(kernel, len(self.document.scene.data.features))
        known = [_formulas(choice) for choice in _CHOICES.values()]
        own = "typed below" if formulas else f"as in the side panel: {kernel.family.title}"
        self.presets.setPlaceholderText(own)
        self.presets.setCurrentIndex(known.index(formulas) if formulas in known else -1)
        if self.form.isRowVisible(1) != bool(formulas):
            self.form.setRowVisible(1, bool(formulas))
        for name, text in (formulas or {}).items():
            self.fields[name].show_value(text)

    def show_answer(self, found: Embedding) -> None:
        scene, shown = self.document.scene, found.picture
        if len(found.places) != len(scene.data) or len(shown.Z) != len(scene.training.y):
            return  # out of date, and of other rows
        self.plot.show_embedding(found)
        lines = []
        if line := shown.line:
            names = ("z₁", "z₂") if shown.projection is None else ("u₁", "u₂")
            terms = [*zip(line.weights.tolist(), names, strict=True), (line.b, "")]
            lines = [Line([f"f = {show_sum(terms, self.document.fractions)}"])]
        self.equation.show_lines(lines)
        story = [self._story(shown)]
        if found.curve:
            story.append("The grey curve is the image under Φ of the line that the points lie on.")
        elif len(found.net.points):
            story.append("The grey net is the image under Φ of the plot's grid.")
        self.story.setText(" ".join(story))

    def _story(self, shown: FeaturePicture) -> str:
        kernel = shown.problem.kernel
        if self.withheld:
            return "The decision boundary stays hidden until you reveal the answer."
        if reason := why_no_optimum(self.document):
            return f"{reason} Try another Φ." if shown.solution.witness else reason
        if shown.line is None:
            return "Here w = 0, so there is no decision boundary."
        if kernel.linear and shown.projection is None:
            return "Here Φ(x) = x, so the points have not moved. Choose or type a Φ above."
        if shown.projection is None:
            return "This straight line is the decision boundary of the main plot."
        size = "infinitely many" if math.isinf(shown.dimension) else f"{shown.dimension:,.0f}"
        return (
            f"Φ has {size} coordinates. They are projected onto u₁, the direction of w, "
            "and onto u₂, the direction across w in which the points spread most."
        )
