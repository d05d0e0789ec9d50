"""The slider and number field that set one hyperparameter in the side panel. A menu on its label
switches to another convention, such as λ in place of C."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from marginlab.gui.look.widgets import Slider, ValueField, plain_label, with_tip
from marginlab.gui.state.document import Document
from marginlab.solver.basics import numbers
from marginlab.solver.scene.scene import Scene

from .quantities import SliderQuantity

_TICKS_PER_DECADE = 20  # of a logarithmic slider


class _NumberField(ValueField):
    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * 11, super().sizeHint().height())


def _field_text(value: float) -> str:
    """The value as text whose start gives its size, because the field cuts a long text."""
    if value == math.inf:
        return "∞"
    if 1e-4 <= abs(value) < 1e8:
        return numbers.show_lossless(numbers.without_rounding_noise(np.array([float(value)]))[0])
    return f"{value + 0.0:.4g}"


class ParameterSlider(QWidget):
    def __init__(self, document: Document, *forms: SliderQuantity) -> None:
        """`forms` are the ways to give the number, such as C and λ."""
        super().__init__()
        self.document, self._quantities, self._limits = document, forms, (0.0, 1.0)
        has_menu = len({form.symbol for form in forms}) > 1
        self.label = self._menu_button() if has_menu else plain_label()
        self.slider, self.field = Slider("", "", 0, 1), _NumberField("", "")
        self.slider.setMinimumWidth(40)
        self.slider.valueChanged.connect(self._apply_tick)
        self.field.entered.connect(self._apply_text)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.slider, 1)
        row.addWidget(self.field)
        self._set_quantity(forms[0])

    def refresh(self, scene: Scene) -> None:
        if not self.quantity.applies(scene):
            self._set_quantity(next(form for form in self._quantities if form.applies(scene)))
        limits, value = self.quantity.limits, self.quantity.read(scene)
        self._limits = limits(scene) if callable(limits) else limits
        with QSignalBlocker(self.slider):
            self.slider.setRange(*map(self._tick_for, self._limits))
        if math.isnan(value):
            self.field.show_value("")
            return
        self.field.show_value(_field_text(value))
        self.slider.show_value(self._tick_for(value))

    def _tick_for(self, value: float) -> int:
        """The slider's position for a value."""
        value, step = min(max(value, self._limits[0]), self._limits[1]), self.quantity.step
        return round(value / step if step else _TICKS_PER_DECADE * math.log10(value))

    def _menu_button(self) -> QPushButton:
        button = QPushButton(flat=True)
        button.setObjectName("quantity")
        button.setMenu(menu := QMenu(button))
        menu.aboutToShow.connect(partial(self._fill_menu, menu))
        return button

    def _fill_menu(self, menu: QMenu) -> None:
        menu.clear()
        for form in self._quantities:
            if form.applies(self.document.scene):
                text = f"{form.symbol}:  {form.meaning}"
                item = menu.addAction(text, partial(self._switch_to, form))
                item.setCheckable(True)
                item.setChecked(form is self.quantity)
        for word in self.quantity.keywords:
            text = f"Set it as scikit-learn's “{word}” does"
            menu.addAction(text, partial(self._apply_text, word))

    def _switch_to(self, form: SliderQuantity) -> None:
        self._set_quantity(form)
        self.refresh(self.document.scene)

    def _set_quantity(self, quantity: SliderQuantity) -> None:
        self.quantity, symbol, step = quantity, quantity.symbol, quantity.step
        self.label.setText(symbol)
        if isinstance(self.label, QPushButton):
            with_tip(self.label, f"Other ways to give {symbol}", "Give it as other books do")
        with_tip(self.field, symbol, quantity.meaning)
        with_tip(self.slider, f"{symbol}, by slider", quantity.meaning)
        self.slider.setPageStep(min(round(1 / step), 10) if step else _TICKS_PER_DECADE)

    def _apply_tick(self, tick: int) -> None:
        quantity, step = self.quantity, self.quantity.step
        value = numbers.round_to_3_digits(tick * step if step else 10 ** (tick / _TICKS_PER_DECADE))
        if tick >= self.slider.maximum():
            value = self._limits[1]  # exactly, as it may be the largest that is feasible
        undo = f"Set {quantity.symbol}"
        if not self.document.edit(undo, lambda s: quantity.write(s, value), self.slider.gesture):
            self.refresh(self.document.scene)

    def _apply_text(self, text: str) -> None:
        def change(scene: Scene) -> Scene:
            if keyword_edit := self.quantity.keywords.get(text.strip(" \"'“”").lower()):
                return keyword_edit(scene)
            return self.quantity.write(scene, numbers.parse_number(text))

        self.document.edit(f"Set {self.quantity.symbol}", change)
