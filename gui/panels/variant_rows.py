"""The side panel's rarer choices. They fold away, except those that are not at their defaults."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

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
        self.fold = Fold(
            "More options", "Rarer choices, such as ν-SVC, the loss, the bias and the class weights"
        )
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
        self.weighted_class = QComboBox(minimumContentsLength=4)
        self.weighted_class.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        described(self.weighted_class, "Weighted class", "The class whose weight is beside this")
        self.class_weight = Parameter(document, quantities.weight_of_class(0))
        self.weighted_class.currentIndexChanged.connect(
            lambda code: self.class_weight.offer(quantities.weight_of_class(code))
        )
        self._classes: tuple[str, ...] = ()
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
        form.addRow(self.weighted_class, self.class_weight)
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
            **dict.fromkeys((self.balanced, *self.weights, self.class_weight), weighted),
        }
        if self._origin is not self.document.origin:
            self._origin, self._out = self.document.origin, set()
        self._out.update(control for control, changed in unusual.items() if changed)
        offered = dict.fromkeys(unusual, model.offers("class_weights")) | {
            self.type: model.type == _PLAIN.type,  # the other kinds always show their type
            self.loss: model.offers("loss"),
            self.bias: model.offers("bias"),
        }
        self._form.setRowVisible(self.fold, any(offered.values()))
        scene = self.document.scene
        classes, several = scene.data.classes, len(scene.class_pairs) > 1
        by_side = model.class_weights != _PLAIN.class_weights and len(model.class_weights) == 2
        by_class = len(model.class_weights) > 2 or (several and not by_side)
        unfit = self.weights if by_class else [self.class_weight]
        if by_class and classes != self._classes:
            self._classes = classes
            self.weighted_class.clear()
            self.weighted_class.addItems(classes)
        for control in unusual:
            wanted = (self.fold.open or control in self._out) and control not in unfit
            self._form.setRowVisible(control, offered[control] and wanted)
        self.type.refresh()
        for weight in [self.class_weight] if by_class else self.weights:
            weight.refresh()
