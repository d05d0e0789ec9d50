"""The base class of the interactive scatter plots (the main plot and the plot of feature space). It
turns mouse and key events into selecting points, dragging them, panning and zooming."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.layers.layer import Layer
from marginlab.gui.layers.markers import Marker
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.display import ViewRange

from . import gestures
from .canvas_view import Gesture
from .input_events import arrow_step, extends_selection, nearest_row, pixel_of, wheel_zoom
from .layered_plot import LayeredPlot

_BUTTON, _CURSOR = Qt.MouseButton, Qt.CursorShape


class PointsPlot(LayeredPlot):
    menu_requested = Signal(QPointF)

    def __init__(self, document: Document, layers: Sequence[Layer]) -> None:
        super().__init__(document.appearance.theme, layers)
        self.document = document
        self._nudging = object()  # the undo token of the arrow key that is being held
        self.follow_appearance(document.appearance)
        self.add_drawing(self.paint_pointer, self.box)

    # What a subclass decides

    @property
    def is_editable(self) -> bool:
        """Whether the frame's rows are the document's. If not, the plot is only a picture."""
        return True

    def request_view(self, view: ViewRange) -> None:
        """Show the view that the user panned or zoomed to."""
        self.set_view(view)

    def grab_points(self, row: int) -> tuple[Rows, Callable[[Floats], Floats]]:
        """Returns the rows that a drag of `row` moves, and a map from its place to their points."""
        raise NotImplementedError

    def click_background(self, pixel: Floats, left: bool) -> None:
        self.document.select([])

    def nudge(self, event: QKeyEvent, gesture: object) -> None:
        """Move the selected points as this arrow key says."""
        raise NotImplementedError

    def cursor_at(self, pixel: Floats) -> Qt.CursorShape:
        return _CURSOR.ArrowCursor

    # The view

    def pan(self, pixels: Floats) -> None:
        if view := self.mapping().panned(pixels):
            self.request_view(view)

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        viewport = self.mapping()
        about = viewport.corners()[[0, 2]].mean(axis=0) if about is None else about
        if view := viewport.zoomed(factor, about):
            self.request_view(view)

    def paint_pointer(self, canvas: Canvas) -> None:
        if self.gesture and canvas.on_screen:
            self.gesture.paint(canvas)

    # Between pixels and points

    def point_pixels(self) -> Floats:
        """The pixel of each row, of shape (rows, 2). A hidden point is infinitely far away."""
        frame = self.frame()
        pixels = self.mapping().to_pixels(frame.places)
        if (hidden := frame.hidden_rows) is not None:
            pixels[hidden] = np.inf
        return pixels

    def places_at(self, pixels: Floats) -> Floats:
        """The plot coordinates at which something that is dropped on these pixels lands."""
        return self.mapping().to_plane(pixels)

    def point_at(self, pixel: Floats) -> int | None:
        if not (self.is_editable and self.mapping().rect.contains(QPointF(*pixel))):
            return None
        pixels = self.point_pixels()
        reach = Marker.for_count(self.theme, len(pixels)).radius + 5
        return nearest_row(pixels, pixel, reach, self.document.selection)

    # The mouse and the keys

    def begin_gesture(self, event: QMouseEvent) -> Gesture | None:
        at, document, button = pixel_of(event), self.document, event.button()
        if not (self.is_editable and self.mapping().rect.contains(event.position())):
            return None
        if button == _BUTTON.MiddleButton:
            return gestures.Pan(self, at)
        if button not in (_BUTTON.LeftButton, _BUTTON.RightButton):
            return None
        left, extend = button == _BUTTON.LeftButton, extends_selection(event)
        if (row := self.point_at(at)) is None:
            return gestures.Select(self, at, extend) if left else gestures.Pan(self, at, button)
        if left and not extend:
            return gestures.MovePoints(self, at, row)
        if left:
            document.select(np.setxor1d(document.selection, [row]))
        else:
            document.select(document.selection if row in document.selection else [row])
            self.menu_requested.emit(event.globalPosition())
        return None

    def hover(self, pixel: Floats | None) -> None:
        row = None if pixel is None else self.point_at(pixel)
        self.document.hover(row)
        if pixel is not None:
            shape = self.cursor_at(pixel) if row is None else _CURSOR.SizeAllCursor
            self.viewport().setCursor(shape)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.setAccepted(self.is_editable)
        if self.is_editable:
            self.zoom(wheel_zoom(event), self.mapping().to_plane(pixel_of(event)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (steps := arrow_step(event)) is None or not self.is_editable:
            event.ignore()
        elif not len(self.document.selection):
            self.pan(-30 * steps.astype(float))
        else:
            if not event.isAutoRepeat():  # a held key is one undo step
                self._nudging = object()
            self.nudge(event, self._nudging)
