"""The model's controls: its kind, the kernel, the formulation and method, and the classes."""

import numpy as np
from PySide6.QtWidgets import QFormLayout, QWidget

from marginlab.gui.look.widgets import Choice, Picker
from marginlab.gui.state.document import Document
from marginlab.solver.methods import METHODS
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.model import SCHEMES
from marginlab.solver.scene.scene import Scene

from .kernel_rows import KernelRows
from .kind_rows import KindRows
from .variant_rows import VariantRows

FORMULATIONS = {
    "primal": ("Primal", "Optimise w, b and ξ; α comes from the multipliers"),
    "dual": ("Dual", "Optimise α; w and b follow from it"),
}


class SettingsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(5)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.scheme = Picker("Classes", "How binary classifiers are combined for several classes")
        self.scheme.activated.connect(self._choose_scheme)
        self.form.addRow(self.scheme)
        self.kind_rows = KindRows(document, self.form)
        self.margin, self.cost = self.kind_rows.margin, self.kind_rows.numbers["C"]
        self.kernel_rows = KernelRows(document, self.form)
        self._add_method()
        self.variants = VariantRows(document, self.form)

        self.C, self.slider, self.kernel = (
            self.cost.field,
            self.cost.slider,
            self.kernel_rows.family,
        )
        numbers = {name: each.field for name, each in self.kernel_rows.numbers.items()}
        self.parameters = {**numbers, **self.kernel_rows.formulas}
        self._shown: tuple[object, ...] = ()
        document.changed.connect(self._follow)
        self._follow()

    def _add_method(self) -> None:
        self.formulation = Choice(FORMULATIONS)
        self.formulation.chosen.connect(
            lambda kind: self.document.edit(f"Solve the {kind}", lambda s: s.with_formulation(kind))
        )
        self.method = Picker("Method", "The optimiser. All end in the same certified answer")
        self.method.addItem("Automatic", None)
        for name, title in METHODS.items():
            self.method.addItem(f"{title} (dual only)" if name == "smo" else title, name)
        self.method.activated.connect(
            lambda: self.document.edit(
                "Choose method", lambda scene: scene.with_method(self.method.currentData())
            )
        )
        self.form.addRow("Solve", self.formulation)
        self.form.addRow("Method", self.method)

    def _choose_scheme(self) -> None:
        def change(scene: Scene) -> Scene:
            if scheme := self.scheme.currentData():
                return scene.but(multiclass=scheme, class_pair=None)
            return scene.but(class_pair=scene.class_pair)

        if not self.document.edit("Choose the classes", change):
            self._show_schemes()

    def _follow(self) -> None:
        """A drag changes nothing here, and must not pay for it."""
        document, scene = self.document, self.document.scene
        data = scene.data
        counts = np.bincount(data.labels[data.rows_for(Use.TRAINING)]).tolist()
        shown = (scene.model, scene.names, len(data.classes), counts, document.origin)
        if shown != self._shown:
            self._shown = shown
            self._refresh()
        if scene.model.method is None and (solution := document.solution):
            chosen = METHODS.get(solution.run.method, solution.run.method.capitalize())
            if (text := f"Auto: {chosen}") != self.method.itemText(0):
                self.method.setItemText(0, text)

    def _refresh(self) -> None:
        model = self.document.scene.model
        self._show_schemes()
        self.formulation.show_value(model.formulation)
        self.method.setCurrentIndex(self.method.findData(model.method) if model.method else 0)
        if model.method:
            self.method.setItemText(0, "Automatic")
        for part in (self.kind_rows, self.kernel_rows, self.variants):
            part.refresh()

    def _show_schemes(self) -> None:
        scene = self.document.scene
        self.form.setRowVisible(self.scheme, several := len(scene.data.classes) > 2)
        if several:
            self.scheme.clear()
            for name, title in SCHEMES.items():
                self.scheme.addItem(title.capitalize(), name)
            self.scheme.addItem(f"Only {scene.names.positive} against {scene.names.negative}")
            row = self.scheme.findData(scene.model.multiclass)
            self.scheme.setCurrentIndex(len(SCHEMES) if scene.model.class_pair else row)
