"""The one-line hint, and f(x) under the mouse."""

import math

from PySide6.QtWidgets import QSizePolicy, QStatusBar

from solver.arrays import Floats
from solver.numbers import show, show_fixed

from ..document import Document
from ..widgets import plain_label

HINT = "Click to add a point, right-click for the other class, drag to move, Delete to remove."


class StatusBar(QStatusBar):
    def __init__(self, document: Document) -> None:
        super().__init__(sizeGripEnabled=False)
        self.document = document
        self.hint, self.readout = plain_label(HINT), plain_label()
        self.readout.setAccessibleName("Under the mouse")
        for label, stretch in ((self.hint, 3), (self.readout, 2)):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            label.setIndent(6)
            self.addPermanentWidget(label, stretch)

    def show_point(self, point: Floats | None) -> None:
        text = "" if point is None else f"x = ({show(point[0])}, {show(point[1])})"
        if point is not None and (optimum := self.document.optimum):
            f = float(optimum.boundary(point[None])[0])
            if math.isfinite(f):
                guess = self.document.scene.names.of_class(f) if f else "neither class"
                text += f"    f(x) = {show_fixed(f)}    predicts {guess}"
        self.readout.setText(text)
