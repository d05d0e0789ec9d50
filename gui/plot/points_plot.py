"""The base class of the interactive scatter plots (the main plot and the plot of feature space). It
turns mouse and key events into zooming, and into the gestures that select, move points and pan."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from marginlab.gui.drawing.canvas import DASHED, Canvas
from marginlab.gui.layers.layer import Layer
from marginlab.gui.layers.markers import Marker
from marginlab.gui.look.theme import faded
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.scene import Scene

from .canvas_view import Gesture
from .input_events import arrow_step, extends_selection, nearest_row, pixel_of, wheel_zoom
from .layered_plot import LayeredPlot

_BUTTON, _CURSOR = Qt.MouseButton, Qt.CursorShape
_NONE = _BUTTON.NoButton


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
        """Whether the plotted points are the open document's, so that the user can edit them."""
        return True

    def request_view(self, view: ViewRange) -> None:
        """Show the view that the user panned or zoomed to."""
        self.set_view(view)

    def grab_points(self, row: int) -> tuple[Rows, Callable[[Floats], Floats]]:
        """Returns the rows that move when `row` is dragged, and a function that gives their new
        coordinates from the dragged point's position on the plot."""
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
            return Pan(self, at)
        if button not in (_BUTTON.LeftButton, _BUTTON.RightButton):
            return None
        left, extend = button == _BUTTON.LeftButton, extends_selection(event)
        if (row := self.point_at(at)) is None:
            return Select(self, at, extend) if left else Pan(self, at, button)
        if left and not extend:
            return MovePoints(self, at, row)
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


class PlotGesture(Gesture):
    """A gesture whose edits of the document are all one undo step."""

    def __init__(self, plot: PointsPlot, at: Floats, click_as: Qt.MouseButton = _NONE) -> None:
        """If the mouse is not dragged, it is a click of the button `click_as` on the background."""
        super().__init__(at)
        self.plot, self.document, self.click_as = plot, plot.document, click_as
        self.token = object()
        self._known_rows = self._rows_now()

    def _rows_now(self) -> tuple[int, int]:
        return id(self.document.origin), len(self.document.scene.data)

    def is_valid(self) -> bool:
        return self.plot.is_editable and self._rows_now() == self._known_rows

    def edit(self, label: str, change: Callable[[Scene], Scene]) -> None:
        self.document.edit(label, change, self.token)
        self._known_rows = self._rows_now()

    def click(self) -> None:
        if self.click_as != _NONE:
            self.plot.click_background(self.start, left=self.click_as == _BUTTON.LeftButton)

    def cancel(self) -> None:
        self.document.undo_gesture(self.token)


class Select(PlotGesture):
    """A drag on empty space, which selects the points within a rectangle."""

    def __init__(self, plot: PointsPlot, at: Floats, extend: bool) -> None:
        super().__init__(plot, at, click_as=_NONE if extend else _BUTTON.LeftButton)
        self.extend = extend
        self.already_selected = self.document.selection if extend else self.document.selection[:0]

    def drag(self, to: Floats) -> None:
        pixels = self.plot.point_pixels()
        inside = (pixels >= np.minimum(self.start, to)) & (pixels <= np.maximum(self.start, to))
        rows = (inside[:, 0] & inside[:, 1]).nonzero()[0]
        self.document.select(np.append(self.already_selected, rows))
        self.plot.redraw()

    def paint(self, canvas: Canvas) -> None:
        if self.dragging:
            canvas.painter.setPen(canvas.pen(canvas.theme.accent, 1, DASHED))
            canvas.painter.setBrush(faded(canvas.theme.accent, 0.1))
            box = QRectF(QPointF(*self.start), QPointF(*self.position))
            canvas.painter.drawRect(box.normalized())


class MovePoints(PlotGesture):
    """A drag of a point, which also moves the others that are selected with it."""

    def __init__(self, plot: PointsPlot, at: Floats, row: int) -> None:
        super().__init__(plot, at)
        self.row, (self.rows, self.points_for) = row, plot.grab_points(row)
        self.grab_offset = plot.frame().places[row] - plot.mapping().to_plane(at)
        self.document.select(self.rows)

    def drag(self, to: Floats) -> None:
        place = self.plot.mapping().to_plane(to) + self.grab_offset
        label = "Move point" if len(self.rows) == 1 else "Move points"
        self.edit(label, lambda scene: scene.with_moved(self.rows, self.points_for(place)))

    def click(self) -> None:
        self.document.select([self.row])


class Pan(PlotGesture):
    def drag(self, to: Floats) -> None:
        self.plot.pan(to - self.position)
