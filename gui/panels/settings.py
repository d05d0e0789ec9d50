"""The problem and the route: margin, C, kernel, formulation and method."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QWidget

from marginlab.gui.look.widgets import Choice, Field, Slider, described
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import parse_number, show_exact, typable
from marginlab.solver.kernels import FAMILIES
from marginlab.solver.routes import METHODS
from marginlab.solver.scene.scene import Scene

_TICKS = 20  # of the slider, for each factor of 10
_PARAMETERS = {
    "degree": ("Degree", "The power in (γ x·z + coef0)^degree"),
    "gamma": ("γ", "A larger γ makes the boundary bend more sharply"),
    "coef0": ("coef0", "The constant in (γ x·z + coef0)^degree"),
    "z1": ("z₁ =", "A formula in x1 and x2, such as x1^2"),
    "z2": ("z₂ =", "A formula in x1 and x2, such as x1*x2"),
}


class SettingsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(5)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._add_margin()
        self._add_route()
        self._add_kernel()
        self._shown: tuple[object, ...] = ()
        document.changed.connect(self._refresh)
        self._refresh()

    def _add_margin(self) -> None:
        self.margin = Choice(
            {
                "hard": ("Hard", "Every point must stay outside the band"),
                "soft": (
                    "Soft",
                    "Points may enter the band, at a price of C for each unit of slack",
                ),
            }
        )
        self.margin.chosen.connect(
            lambda kind: self.document.edit(
                f"{kind.title()} margin", lambda s: s.but(hard=kind == "hard")
            )
        )
        tip = "A small C widens the margin; a large C fits the points"
        self.slider = Slider("C, logarithmic", tip, -3 * _TICKS, 4 * _TICKS)
        self.slider.setPageStep(_TICKS)
        self.slider.valueChanged.connect(self._slide)
        self.C = Field("C", "The price of slack, such as 10 or 1/2; inf is the hard margin")
        self.C.entered.connect(
            lambda text: self.document.edit("Set C", lambda s: s.with_C(parse_number(text)))
        )
        row = QHBoxLayout()
        row.addWidget(self.slider, 2)
        row.addWidget(self.C, 1)
        self.form.addRow("Margin", self.margin)
        self.form.addRow("C", row)

    def _add_route(self) -> None:
        self.formulation = Choice(
            {
                "primal": ("Primal", "Optimise w, b and ξ; α comes from the multipliers"),
                "dual": ("Dual", "Optimise α; w and b follow from it"),
            }
        )
        self.formulation.chosen.connect(
            lambda kind: self.document.edit(f"Solve the {kind}", lambda s: s.with_formulation(kind))
        )
        self.method = QComboBox()
        described(
            self.method, "Method", "The optimiser. All of them end in the same certified answer"
        )
        self.method.currentIndexChanged.connect(
            lambda _: self.document.edit(
                "Choose method", lambda s: s.with_method(self.method.currentData())
            )
        )
        self.form.addRow("Solve the", self.formulation)
        self.form.addRow("Method", self.method)

    def _add_kernel(self) -> None:
        self.kernel = QComboBox()
        described(self.kernel, "Kernel", "Linear gives a straight line; the others can bend")
        for name, family in FAMILIES.items():
            self.kernel.addItem(family.title, name)
            self.kernel.setItemData(
                self.kernel.count() - 1, family.__doc__, Qt.ItemDataRole.ToolTipRole
            )
        self.kernel.activated.connect(lambda _: self._set_kernel("name", self.kernel.currentData()))
        self.form.addRow("Kernel", self.kernel)
        self.parameters: dict[str, Field] = {}
        for name, (label, tip) in _PARAMETERS.items():
            field = self.parameters[name] = Field(label, tip)
            field.entered.connect(partial(self._set_kernel, name))
            self.form.addRow(label, field)

    def _slide(self, tick: int) -> None:
        C = typable(10 ** (tick / _TICKS))
        self.document.edit("Set C", lambda scene: scene.with_C(C), self.slider.gesture)

    def _set_kernel(self, name: str, text: str) -> None:
        def change(scene: Scene) -> Scene:
            value: Any = (
                text if isinstance(getattr(scene.model.kernel, name), str) else parse_number(text)
            )
            return scene.but(kernel=replace(scene.model.kernel, **{name: value}))

        self.document.edit("Change kernel", change)

    def _refresh(self) -> None:
        scene = self.document.scene
        settings = (
            scene.model.hard,
            scene.model.C,
            scene.model.formulation,
            scene.model.method,
            scene.model.kernel,
        )
        if settings == self._shown:
            return
        self._shown = settings
        self.margin.show_value("hard" if scene.model.hard else "soft")
        self.C.show_value("∞" if scene.model.hard else show_exact(scene.model.C))
        tick = self.slider.maximum() if scene.model.hard else _TICKS * math.log10(scene.model.C)
        self.slider.show_value(tick)
        self.formulation.show_value(scene.model.formulation)

        self.method.blockSignals(True)
        self.method.clear()
        if not scene.model.kernel.linear and scene.model.formulation == "dual":
            self.method.addItem("Fastest", None)
        for name, title in METHODS.items():
            self.method.addItem(f"{title} (dual only)" if name == "smo" else title, name)
        self.method.setCurrentIndex(
            self.method.findData(scene.model.method) if scene.model.method else 0
        )
        self.method.blockSignals(False)

        self.kernel.setCurrentIndex(self.kernel.findData(scene.model.kernel.name))
        for name, field in self.parameters.items():
            value = getattr(scene.model.kernel, name)
            field.show_value(value if isinstance(value, str) else show_exact(value))
            self.form.setRowVisible(field, name in scene.model.kernel.family.parameters)
