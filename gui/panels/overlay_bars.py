"""The tool bars above the plot for three optional drawings (overlays): the user's own line, the
user's own formula, and noisy copies of the points. Each shows only while its overlay is on."""

import math
from collections.abc import Callable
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
from marginlab.solver.study.robustness import show_sigma, sigma_of

_TICKS_PER_DECADE = 20  # of the k slider, for each factor of 10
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

    def add_slider(
        self, name: str, tip: str, low: int, high: int, change: Callable[[int, Scene], Scene]
    ) -> Slider:
        slider = Slider(name, tip, low, high)
        slider.setMinimumWidth(70)
        slider.setMaximumWidth(260)
        slider.valueChanged.connect(
            lambda tick: self.document.edit(name, partial(change, tick), slider.gesture)
        )
        self.row.addWidget(slider, 3)
        return slider


class OwnLineBar(OverlayBar):
    def __init__(self, document: Document, layer: Layer, buttons: list[QAction]) -> None:
        super().__init__(document, layer)
        self._unscaled_line = own_line.line_of(document.scene)
        """The line at k = 1: the last one that was not a rescaling."""
        self.row.addWidget(plain_label("Your line:"))
        self.fields = {
            name: self._add_field(
                name, f"{name} in w₁x₁ + w₂x₂ + b = 0", partial(_with_typed_coefficient, index)
            )
            for index, name in enumerate(("w₁", "w₂", "b"))
        }
        tip = "Multiply w and b by k: the functional margin changes, and the line does not"
        self.k = self._add_field(
            "scale w, b by", tip, lambda text, s: self._with_scale(parse_number(text), s)
        )
        self.slider = self.add_slider(
            "Scale your line", tip, -_TICKS_PER_DECADE, _TICKS_PER_DECADE, self._with_slider_scale
        )
        self.buttons = {action: self._add_button(action) for action in buttons}
        self.row.addStretch()

    def _add_field(self, name: str, tip: str, change: Callable[[str, Scene], Scene]) -> ValueField:
        field = ValueField(name, tip)
        field.setMinimumWidth(50)
        field.setMaximumWidth(110)
        field.entered.connect(
            lambda text: self.document.edit("Set your line", partial(change, text))
        )
        self.row.addWidget(plain_label(name))
        self.row.addWidget(field, 2)
        return field

    def _add_button(self, action: QAction) -> QPushButton:
        button = QPushButton(action.iconText())
        with_tip(button, action.iconText(), action.toolTip())
        button.clicked.connect(action.trigger)
        self.row.addWidget(button)
        return button

    def _with_slider_scale(self, tick: int, scene: Scene) -> Scene:
        return self._with_scale(round_to_3_digits(10 ** (tick / _TICKS_PER_DECADE)), scene)

    def _with_scale(self, k: float, scene: Scene) -> Scene:
        if not 0 < k < math.inf:
            raise InputError(f"k must be a finite number greater than 0, not {show(k)}.")
        return own_line.with_line(scene, own_line.scaled(self._unscaled_line, k))

    def refresh(self, scene: Scene) -> None:
        line, fractions = own_line.line_of(scene), self.document.fractions
        if (k := own_line.scale_between(self._unscaled_line, line)) is None:
            self._unscaled_line, k = line, 1.0
        for field, value in zip(self.fields.values(), own_line.numbers_of(line), strict=True):
            field.show_value(show(value, fractions))
        self.k.show_value(show(k, fractions))
        self.slider.show_value(_TICKS_PER_DECADE * math.log10(k))
        for action, button in self.buttons.items():
            button.setText(action.iconText())


def _with_typed_coefficient(index: int, text: str, scene: Scene) -> Scene:
    numbers = list(own_line.numbers_of(own_line.line_of(scene)))
    numbers[index] = parse_number(text)
    w1, w2, b = numbers
    return own_line.with_line(scene, own_line.line_from((w1, w2, b)))


class FormulaBar(OverlayBar):
    def __init__(self, document: Document, layer: Layer) -> None:
        super().__init__(document, layer)
        self.field = ValueField("Your formula", "A formula in x1, x2, …, or an equation")
        self.field.setPlaceholderText("x1 + x2 - 4, or (1 + x1)^2 + (2 - x2)^2 = 4")
        self.field.entered.connect(
            lambda text: document.edit("Set your formula", partial(with_formula, text=text))
        )
        self.row.addWidget(plain_label("Your formula: f(x) ="))
        self.row.addWidget(self.field, 1)

    def refresh(self, scene: Scene) -> None:
        self.field.show_value(scene.display.own_formula)


class JitterBar(OverlayBar):
    def __init__(self, document: Document, layer: Layer) -> None:
        super().__init__(document, layer)
        self.row.addWidget(plain_label("Jitter:"))
        self.slider = self.add_slider(
            "Set jitter",
            "The noise's standard deviation σ, as a fraction of each feature's spread",
            0,
            _JITTER_TICKS,
            lambda tick, scene: scene.but(jitter=tick / _JITTER_TICKS),
        )
        self.size_label = plain_label()
        self.row.addWidget(self.size_label)
        self.row.addStretch()

    def refresh(self, scene: Scene) -> None:
        self.slider.show_value(scene.display.jitter * _JITTER_TICKS)
        sigma = show_sigma(sigma_of(scene.data.X, scene.display.jitter))
        self.size_label.setText(f"{sigma}, {scene.display.jitter:.0%} of each feature’s spread")
