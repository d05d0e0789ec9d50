"""The tool bars above the plot for three optional drawings (overlays): the user's own line, the
user's own formula, and noisy copies of the points. Each shows only while its overlay is on."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolBar, QWidget

from marginlab.gui.layers.layer import Layer
from marginlab.gui.look.widgets import Slider, ValueField, plain_label, with_tip
from marginlab.gui.state.document import Document
from marginlab.solver import InputError
from marginlab.solver.basics.numbers import parse_number, round_to_3_digits, show
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line
from marginlab.solver.study.own_boundary import with_formula
from marginlab.solver.study.robustness import noise_sigma, show_sigma

from .form import SceneEdit

_SCALE_TICKS = 20  # of the slider that scales w and b by k, for each factor of 10
_JITTER_TICKS = 20  # of the jitter slider, up to the points' whole spread


class OverlayBar(QToolBar):
    def __init__(self, document: Document, layer: Layer) -> None:
        super().__init__(layer.title.replace("&", ""), movable=False)
        self.setObjectName(layer.name)
        self.document, self._layer = document, layer
        self.is_suppressed = False
        """Whether it stays hidden even while its overlay is on."""
        content = QWidget()
        self.row = QHBoxLayout(content)
        self.row.setContentsMargins(6, 0, 6, 0)
        self.addWidget(content)
        self.hide()
        document.changed.connect(self.follow_document)
        # Restoring a saved layout shows and hides tool bars as they were then.
        self.visibilityChanged.connect(self.follow_document, Qt.ConnectionType.QueuedConnection)

    def follow_document(self) -> None:
        on = self._layer.is_shown(self.document.scene) and not self.is_suppressed
        if on == self.isHidden():
            self.setVisible(on)
        if on:
            self.refresh(self.document.scene)

    def refresh(self, scene: Scene) -> None:
        raise NotImplementedError

    def add_slider(self, slider: Slider, change: SceneEdit) -> None:
        """Add a slider, each of whose moves makes the edit `change(scene, tick)`."""
        slider.setMinimumWidth(70)
        slider.setMaximumWidth(260)
        edit = partial(self.document.edit, slider.accessibleName())
        slider.valueChanged.connect(lambda tick: edit(lambda s: change(s, tick), slider.gesture))
        self.row.addWidget(slider, 3)

    def add_field(self, field: ValueField, undo: str, change: SceneEdit) -> None:
        """Add a field, whose text makes the edit `change(scene, text)`. Undo calls that `undo`."""
        field.entered.connect(lambda text: self.document.edit(undo, lambda s: change(s, text)))
        self.row.addWidget(field, 2)


class OwnLineBar(OverlayBar):
    def __init__(self, document: Document, layer: Layer, buttons: list[QAction]) -> None:
        super().__init__(document, layer)
        self._unscaled_line = own_line.current_line(document.scene)
        """The line at k = 1: the last one that was not a rescaling."""
        self.row.addWidget(plain_label("Your line:"))
        self.fields = {}
        for index, name in enumerate(("w₁", "w₂", "b")):
            tip, change = f"{name} in w₁x₁ + w₂x₂ + b = 0", partial(_with_coefficient, index)
            self.fields[name] = self._add_number(name, tip, change)
        tip = "Multiply w and b by k: the functional margin changes, and the line does not"
        self.k = self._add_number("scale w, b by", tip, self._with_scale)
        self.slider = Slider("Scale your line", tip, -_SCALE_TICKS, _SCALE_TICKS)
        self.add_slider(self.slider, self._with_slider_scale)
        self.buttons = {action: self._add_button(action) for action in buttons}
        self.row.addStretch()

    def _add_number(self, name: str, tip: str, change: SceneEdit) -> ValueField:
        field = ValueField(name, tip)
        field.setMinimumWidth(50)
        field.setMaximumWidth(110)
        self.row.addWidget(plain_label(name))
        self.add_field(field, "Set your line", lambda s, text: change(s, parse_number(text)))
        return field

    def _add_button(self, action: QAction) -> QPushButton:
        button = with_tip(QPushButton(action.iconText()), action.iconText(), action.toolTip())
        button.clicked.connect(action.trigger)
        self.row.addWidget(button)
        return button

    def _with_scale(self, scene: Scene, k: float) -> Scene:
        if not 0 < k < math.inf:
            raise InputError(f"k must be a finite number greater than 0, not {show(k)}.")
        return own_line.with_line(scene, own_line.scaled(self._unscaled_line, k))

    def _with_slider_scale(self, scene: Scene, tick: int) -> Scene:
        return self._with_scale(scene, round_to_3_digits(10 ** (tick / _SCALE_TICKS)))

    def refresh(self, scene: Scene) -> None:
        line, fractions = own_line.current_line(scene), self.document.fractions
        if (k := own_line.scale_between(self._unscaled_line, line)) is None:
            self._unscaled_line, k = line, 1.0
        for field, value in zip(self.fields.values(), own_line.coefficients_of(line), strict=True):
            field.show_value(show(value, fractions))
        self.k.show_value(show(k, fractions))
        self.slider.show_value(_SCALE_TICKS * math.log10(k))
        for action, button in self.buttons.items():
            button.setText(action.iconText())


def _with_coefficient(index: int, scene: Scene, value: float) -> Scene:
    w1, w2, b = own_line.coefficients_of(own_line.current_line(scene))
    numbers = [(value, w2, b), (w1, value, b), (w1, w2, value)][index]
    return own_line.with_line(scene, own_line.from_coefficients(numbers))


class FormulaBar(OverlayBar):
    def __init__(self, document: Document, layer: Layer) -> None:
        super().__init__(document, layer)
        self.field = ValueField("Your formula", "A formula in x1, x2, …, or an equation")
        self.field.setPlaceholderText("x1 + x2 - 4, or (1 + x1)^2 + (2 - x2)^2 = 4")
        self.row.addWidget(plain_label("Your formula: f(x) ="))
        self.add_field(self.field, "Set your formula", with_formula)

    def refresh(self, scene: Scene) -> None:
        self.field.show_value(scene.display.own_formula)


class JitterBar(OverlayBar):
    def __init__(self, document: Document, layer: Layer) -> None:
        super().__init__(document, layer)
        self.row.addWidget(plain_label("Jitter:"))
        tip = "The noise's standard deviation σ, as a fraction of each feature's spread"
        self.slider = Slider("Set jitter", tip, 0, _JITTER_TICKS)
        self.add_slider(self.slider, lambda scene, tick: scene.but(jitter=tick / _JITTER_TICKS))
        self.size_label = plain_label()
        self.row.addWidget(self.size_label)
        self.row.addStretch()

    def refresh(self, scene: Scene) -> None:
        self.slider.show_value(scene.display.jitter * _JITTER_TICKS)
        sigma = show_sigma(noise_sigma(scene.data.X, scene.display.jitter))
        self.size_label.setText(f"{sigma}, {scene.display.jitter:.0%} of each feature’s spread")
