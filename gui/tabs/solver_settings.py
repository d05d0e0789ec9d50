"""The controls that choose a training algorithm. They edit the scene, which saves them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from marginlab.gui.look.widgets import Field, Picker, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import parse_number, show_exact
from marginlab.solver.methods import SCIPY
from marginlab.solver.scene.algorithm import ALGORITHMS, DEFAULT_RATES, MAX_PASSES, ORDERS
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.trace import algorithm_name, passes_wanted

from .controls import MAX_SEED, count_field, in_row
from .section import stack


class AlgorithmForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.algorithm = Picker("Algorithm", "The training algorithm to follow")
        for name, title in ALGORITHMS.items():
            self.algorithm.addItem(f"{title} (scipy)" if name in SCIPY else title, name)
        self.order = Picker("Order", "The order in which each pass visits the points")
        self.order.addItems(["In the table's order", "In a random order"])
        self.rate = Field("Learning rate", "The learning rate η, such as 0.01 or 1/2")
        self.rate.setMaximumWidth(90)
        self._rate_label = plain_label("rate η")
        tip = "How many passes (epochs) to run. A pass visits each point"
        self.passes = count_field("Passes", tip, 1, MAX_PASSES, 1, prefix="passes: ")
        tip = "The same seed gives the same random order"
        self.seed = count_field("Seed", tip, 0, MAX_SEED, 0, prefix="seed: ")
        self.seed.setMaximumWidth(110)

        self.algorithm.activated.connect(self._choose)
        self.order.activated.connect(lambda place: self._set(lambda: {"order": ORDERS[place]}))
        self.rate.entered.connect(lambda text: self._set(lambda: {"rate": parse_number(text)}))
        self.passes.valueChanged.connect(lambda count: self._set(lambda: {"passes": count}))
        self.seed.valueChanged.connect(lambda seed: self._set(lambda: {"seed": seed}))
        second = in_row(self.order, self.seed, self._rate_label, self.rate, stretch=(1,))
        second.addStretch()
        stack(self, in_row(self.algorithm, self.passes, stretch=(1,)), second)

    def show_scene(self, scene: Scene) -> None:
        settings, name = scene.display.algorithm, algorithm_name(scene)
        self.algorithm.setCurrentIndex(self.algorithm.findData(name))
        self.order.setCurrentIndex(ORDERS.index(settings.order))
        self.rate.show_value(show_exact(settings.rate or DEFAULT_RATES.get(name, 1)))
        seed = min(settings.seed, MAX_SEED)
        for box, value in ((self.passes, passes_wanted(scene)), (self.seed, seed)):
            if box.value() != value:  # or playing would wipe out what is being typed
                with QSignalBlocker(box):
                    box.setValue(value)
        in_turn = name not in (*SCIPY, "subgradient")
        self.passes.setVisible(name not in SCIPY)
        self.order.setVisible(in_turn)
        self.seed.setVisible(in_turn and settings.order == "random")
        for widget in (self._rate_label, self.rate):
            widget.setVisible(name in DEFAULT_RATES)

    def _choose(self, place: int) -> None:
        if (name := self.algorithm.itemData(place)) != algorithm_name(self.document.scene):
            self._set(lambda: {"name": name, "rate": None}, step=1)

    def _set(self, changes: Callable[[], dict[str, Any]], **more: int) -> None:
        """`changes` is called within the edit, so that a mistyped value is reported."""

        def changed(scene: Scene) -> Scene:
            return scene.but(algorithm=replace(scene.display.algorithm, **changes()), **more)

        self.document.edit("Set Algorithm", changed)
