"""A second plot, drawn by the main plot's layers, for a tab to fill."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QSinglePointEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from solver.arrays import Floats, Rows
from solver.boundary import Boundary
from solver.scene import Names, Scene

from ..document import Document
from ..frame import Frame
from ..layers.axes import Grid
from ..layers.boundary import paint_lines, paint_regions
from ..layers.layer import Key, Layer
from ..layers.legend import HIDDEN
from ..layers.stack import paint_plot
from ..plot.canvas import Canvas
from ..plot.viewport import Viewport, fitted, plot_area
from ..widgets import described


class _Part(Layer):
    """The regions or the lines of a boundary that is not the frame's own."""

    def __init__(self, plot: "SmallPlot", draw: Callable[[Canvas, Boundary], list[Key]]) -> None:
        self._plot, self._draw = plot, draw

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        return self._draw(canvas, self._plot.boundary) if self._plot.boundary else []


class SmallPlot(QWidget):
    def __init__(
        self, document: Document, name: str, tip: str, under: Sequence[Layer], over: Sequence[Layer]
    ) -> None:
        """The layers go `under` and `over` the boundary's lines."""
        super().__init__()
        self.document = document
        described(self, name, tip)
        take_the_room(self)
        self.scene = Scene()
        self.view = fitted(self.scene.X)
        self.boundary: Boundary | None = None
        self._layers = [_Part(self, paint_regions), Grid(), *under, _Part(self, paint_lines), *over]

    def show_points(self, X: Floats, y: Floats, names: Names, boundary: Boundary | None) -> None:
        overlays = self.document.scene.overlays & {"support_only"} | {HIDDEN}
        self.scene = replace(self.scene, X=X, y=y, names=names, overlays=overlays)
        self.boundary = boundary
        self.update()

    def frame(self) -> Frame:
        return Frame(self.scene, None)

    def mapping(self) -> Viewport:
        area = plot_area(QRectF(self.rect()), self.document.appearance.theme.scale)
        return Viewport.showing(self.view, area)

    def sizeHint(self) -> QSize:
        return QSize(200, 13 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter, self.mapping(), self.document.appearance.theme)
            paint_plot(canvas, QRectF(self.rect()), self.frame(), self._layers)
            self.paint_over(canvas)

    def paint_over(self, canvas: Canvas) -> None:
        pass


def take_the_room(widget: QWidget) -> None:
    """Any width, and all the height that the rest of the tab leaves."""
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.MinimumExpanding)
    policy.setVerticalStretch(1)
    widget.setSizePolicy(policy)


def pixel_of(event: QSinglePointEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def arrow(event: QKeyEvent) -> Rows | None:
    """An arrow key's step to the right and down, ten times as long with Shift."""
    keys = Qt.Key
    steps: dict[int, tuple[int, int]] = {
        keys.Key_Left: (-1, 0),
        keys.Key_Right: (1, 0),
        keys.Key_Up: (0, -1),
        keys.Key_Down: (0, 1),
    }
    length = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
    return length * np.array(steps[event.key()]) if event.key() in steps else None
