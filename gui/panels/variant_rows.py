"""The side panel's rarer choices. They fold away, except those that are not at their defaults."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from marginlab.gui.look.widgets import Choice, Fold, described
from marginlab.gui.state.document import Document
from marginlab.solver.scene.choices import with_slack
from marginlab.solver.scene.model import Model

from . import quantities
from .kind_rows import KindPicker
from .parameter import Parameter

_PLAIN = Model()


class VariantRows:
    def __init__(self, document: Document, form: QFormLayout) -> None:
        self.document, self._form = document, form
        self.fold = Fold("More options", "ν-SVC, the loss, the bias and the class weights")
        self.fold.turned.connect(self._turned)
        self.loss = Choice(
            {
                "hinge": ("Hinge", "The penalty for each point is C·ξ"),
                "squared": (
                    "Squared",
                    "The penalty for each point is C·ξ², so α has no upper bound",
                ),
            }
        )
        self.loss.chosen.connect(
            lambda loss: document.edit("Choose the loss", partial(with_slack, loss=loss))
        )
        self.bias = QCheckBox("With b")
        described(self.bias, "Bias", "Without b, the boundary passes through the origin")
        self.bias.clicked.connect(lambda on: document.edit("Bias", lambda s: s.but(bias=on)))
        self.balanced = QCheckBox("Balanced")
        described(self.balanced, "Balanced", "Give each class the same total weight")
        self.balanced.clicked.connect(
            lambda on: document.edit("Balance the classes", partial(with_slack, balanced=on))
        )
        self.weights = [Parameter(document, weight) for weight in quantities.WEIGHTS]
        self.type = KindPicker(document)
        form.addRow(self.fold)
        for label, control in (
            ("Type", self.type),
            ("Loss", self.loss),
            ("Bias", self.bias),
            ("Weights", self.balanced),
        ):
            form.addRow(label, control)
        for weight in self.weights:
            form.addRow(weight.label, weight)
        self._out: set[QWidget] = set()
        """A row that has shown itself stays, or it would vanish from under the mouse."""
        self._origin = document.origin

    def _turned(self) -> None:
        self._out.clear()
        self.refresh()

    def refresh(self) -> None:
        model = self.document.scene.model
        self.loss.show_value(model.loss)
        self.bias.setChecked(model.bias)
        self.balanced.setChecked(model.balanced)
        weighted = model.balanced or model.class_weights != _PLAIN.class_weights
        unusual: dict[QWidget, bool] = {
            self.type: False,
            self.loss: model.loss != _PLAIN.loss,
            self.bias: model.bias != _PLAIN.bias,
            **dict.fromkeys((self.balanced, *self.weights), weighted),
        }
        if self._origin is not self.document.origin:
            self._origin, self._out = self.document.origin, set()
        self._out.update(control for control, changed in unusual.items() if changed)
        self._form.setRowVisible(self.fold, has_variants := model.type == _PLAIN.type)
        for control in unusual:
            wanted = self.fold.open or control in self._out
            self._form.setRowVisible(control, has_variants and wanted)
        self.type.refresh()
        for weight in self.weights:
            weight.refresh()
