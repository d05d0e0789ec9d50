"""A number with a slider and a field. Its label offers the other ways that books write it."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from marginlab.gui.look.widgets import Field, Slider, described, plain_label
from marginlab.gui.state.commands import add_item
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import parse_number, show_exact, without_rounding_noise
from marginlab.solver.scene.scene import Scene

from .quantities import TICKS, SliderQuantity


class _Number(Field):
    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * 11, super().sizeHint().height())


def _field_text(value: float) -> str:
    """The field shows only the start of a long text, so that start must give the magnitude."""
    if value == math.inf:
        return "∞"
    if 1e-4 <= abs(value) < 1e8:
        return show_exact(without_rounding_noise(np.array([float(value)]))[0])
    return f"{value + 0.0:.4g}"


class Parameter(QWidget):
    def __init__(self, document: Document, *ways: SliderQuantity) -> None:
        super().__init__()
        self.document, self._ways, self.quantity = document, ways, ways[0]
        self._scale = self.quantity
        self.label = self._menu_button() if len(ways) > 1 else plain_label(ways[0].symbol)
        self.slider, self.field = Slider("", "", 0, 1), _Number("", "")
        self.slider.setMinimumWidth(40)
        self.slider.valueChanged.connect(self._slide)
        self.field.entered.connect(self._take)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.slider, 1)
        row.addWidget(self.field)
        self._write_as(ways[0])

    def offer(self, *ways: SliderQuantity) -> None:
        self._ways = ways
        if self.quantity not in ways:
            self._write_as(ways[0])

    def refresh(self) -> None:
        value = self.quantity.read(self.document.scene)
        self._scale = scale = self.quantity.for_scene(self.document.scene)
        with QSignalBlocker(self.slider):
            self.slider.setRange(scale.tick(scale.low), scale.tick(scale.high))
        if math.isnan(value):
            self.field.show_value("")
            return
        self.field.show_value(_field_text(value))
        self.slider.show_value(scale.tick(value))

    def _menu_button(self) -> QPushButton:
        button = QPushButton(flat=True)
        button.setObjectName("quantity")
        button.setMenu(menu := QMenu(button))
        menu.aboutToShow.connect(partial(self._fill, menu))
        return button

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
        for way in self._ways:
            item = add_item(menu, f"{way.symbol}:  {way.meaning}", partial(self._write_as, way))
            item.setCheckable(True)
            item.setChecked(way is self.quantity)
        for word in self.quantity.words:
            add_item(menu, f"Set it as scikit-learn's “{word}” does", partial(self._take, word))

    def _write_as(self, quantity: SliderQuantity) -> None:
        self.quantity, symbol = quantity, quantity.symbol
        self.label.setText(symbol)
        if isinstance(self.label, QPushButton):
            described(self.label, f"Other ways to give {symbol}", "Give it as other books do")
        described(self.field, symbol, quantity.meaning)
        described(self.slider, f"{symbol}, by slider", quantity.meaning)
        self.slider.setPageStep(min(round(1 / quantity.step), 10) if quantity.step else TICKS)
        self.refresh()

    def _slide(self, tick: int) -> None:
        quantity, gesture = self._scale, self.slider.gesture
        if not self.document.edit(
            f"Set {quantity.symbol}", lambda s: quantity.write(s, quantity.value(tick)), gesture
        ):
            self.refresh()

    def _take(self, text: str) -> None:
        def change(scene: Scene) -> Scene:
            if meant := self.quantity.words.get(text.strip(" \"'“”").lower()):
                return meant(scene)
            return self.quantity.write(scene, parse_number(text))

        self.document.edit(f"Set {self.quantity.symbol}", change)
