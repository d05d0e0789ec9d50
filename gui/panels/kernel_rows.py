"""The side panel's rows for the kernel. Only those of the chosen kind are shown."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout

from marginlab.gui.look.widgets import Field, Picker
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import subscript
from marginlab.solver.kernels import FAMILIES
from marginlab.solver.scene.choices import with_coordinate, with_kernel
from marginlab.solver.text.remedies import with_suited_kernel

from . import quantities
from .parameter import Parameter

_MOST_COORDINATES = 6
"""A longer Φ is typed on one line."""
_FORMULAS = {
    "phi": ("Φ =", "Formulas in x1, x2, …, with semicolons between them"),
    "formula": ("K =", "A formula in dot, which is x·z, and dist, which is ‖x − z‖"),
}


class KernelRows:
    def __init__(self, document: Document, form: QFormLayout) -> None:
        self.document, self._form = document, form
        self.family = Picker("Kernel", "The linear kernel gives a hyperplane. The others can bend")
        for row, (name, family) in enumerate(FAMILIES.items()):
            self.family.addItem(family.title, name)
            self.family.setItemData(row, family.about, Qt.ItemDataRole.ToolTipRole)
        self.family.activated.connect(self._choose)
        form.addRow("Kernel", self.family)

        self.numbers = {
            "degree": Parameter(document, quantities.DEGREE),
            "gamma": Parameter(document, quantities.GAMMA, quantities.SIGMA),
            "coef0": Parameter(document, quantities.COEF0),
        }
        for number in self.numbers.values():
            form.addRow(number.label, number)
        self.formulas: dict[str, Field] = {}
        for place in range(_MOST_COORDINATES):
            tip = "A formula in x1 and x2, such as x1*x2. Empty it to remove this coordinate"
            field = self._add(f"z{place + 1}", f"z{subscript(place + 1)} =", tip)
            field.setPlaceholderText("add another")
            field.entered.connect(partial(self._set_coordinate, place))
        for name, (label, tip) in _FORMULAS.items():
            self._add(name, label, tip).entered.connect(partial(self._set_formula, name))

    def _add(self, name: str, label: str, tip: str) -> Field:
        field = self.formulas[name] = Field(label, tip)
        self._form.addRow(label, field)
        return field

    def _choose(self) -> None:
        name = self.family.currentData()
        self.document.edit("Change kernel", partial(with_suited_kernel, name=name))

    def _set_coordinate(self, place: int, text: str) -> None:
        self.document.edit("Change Φ", partial(with_coordinate, place=place, text=text))

    def _set_formula(self, name: str, text: str) -> None:
        self.document.edit("Change kernel", lambda scene: with_kernel(scene, **{name: text}))

    def refresh(self) -> None:
        kernel = self.document.scene.model.kernel
        self.family.setCurrentIndex(self.family.findData(kernel.name))
        gammas = (
            (quantities.GAMMA, quantities.SIGMA) if kernel.name == "rbf" else (quantities.GAMMA,)
        )
        self.numbers["gamma"].offer(*gammas)
        signed = kernel.name == "sigmoid"
        self.numbers["coef0"].offer(quantities.SHIFT if signed else quantities.COEF0)
        for name, number in self.numbers.items():
            self._form.setRowVisible(number, used := name in kernel.family.parameters)
            if used:
                number.refresh()

        texts = {"formula": kernel.formula} if "formula" in kernel.family.parameters else {}
        if kernel.name == "transform" and len(kernel.coordinates) < _MOST_COORDINATES:
            texts = {f"z{n}": text for n, text in enumerate((*kernel.coordinates, ""), 1)}
        elif kernel.name == "transform":
            texts = {"phi": kernel.phi}
        for name, field in self.formulas.items():
            self._form.setRowVisible(field, name in texts)
            field.show_value(texts.get(name, ""))
