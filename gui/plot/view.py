"""The plot. pyqtgraph's ViewBox keeps the range and the aspect; the layers draw."""

from enum import Enum

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent

from marginlab.gui.layers.layer import Handle
from marginlab.gui.layers.markers import Marker
from marginlab.gui.layers.stack import LAYERS, paint_plot
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.scene import View

from . import gestures
from .canvas import DASHED, NO_BRUSH, Canvas
from .layer_jobs import LayerJobs
from .pointing import arrow, extends_selection, magnification, pixel_of
from .viewport import Viewport, fitted, plot_area

_BUTTON, _CURSOR = Qt.MouseButton, Qt.CursorShape


class Tool(Enum):
    POINT = _CURSOR.CrossCursor
    BRUSH = _CURSOR.ArrowCursor
    PAN = _CURSOR.OpenHandCursor


class PlotView(pg.GraphicsView):  # type: ignore[misc]  # pyqtgraph has no type hints
    cursor_moved = Signal(object)
    """The point of the plane under the mouse, or None."""
    menu_requested = Signal(QPointF)

    def __init__(self, document: Document) -> None:
        self.box = pg.ViewBox(defaultPadding=0, enableMenu=False, enableMouse=False)
        self.document = document
        super().__init__()
        self.addItem(self.box)
        self.setAccessibleName("Plot")
        self.setMinimumSize(260, 200)
        self.setAcceptDrops(False)  # the window takes dropped files
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.tool, self.label, self.snap = Tool.POINT, 1.0, False
        self.gesture: gestures.Gesture | None = None
        self._button = _BUTTON.NoButton
        self._mouse: Floats | None = None
        self._nudging = object()
        self._names = document.scene.names
        self.layers = [kind() for kind in LAYERS]
        self.jobs = LayerJobs(document, self.layers, self)
        for signal in (document.pointed, self.jobs.finished):
            signal.connect(self.redraw)
        document.changed.connect(self._follow_edit)
        document.view_requested.connect(self._show_requested_view)
        document.appearance.changed.connect(self._lay_out)
        self._show_requested_view()

    # The view

    def mapping(self) -> Viewport:
        (left, right), (bottom, top) = self.box.viewRange()
        view = View(float(left), float(right), float(bottom), float(top), self._equal_aspect)
        return Viewport(view, self.box.geometry())

    def fit(self, equal_aspect: bool | None = None) -> None:
        equal = self._equal_aspect if equal_aspect is None else equal_aspect
        self.document.show_view(fitted(self.document.scene.X, equal))

    def pan(self, pixels: Floats) -> None:
        if view := self.mapping().panned(pixels):
            self.document.show_view(view)

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        viewport = self.mapping()
        about = viewport.corners()[[0, 2]].mean(axis=0) if about is None else about
        if view := viewport.zoomed(factor, about):
            self.document.show_view(view)

    def _show_requested_view(self) -> None:
        view = self._wanted = self.document.view or fitted(self.document.scene.X)
        self._equal_aspect = view.equal_aspect
        self.box.setAspectLocked(view.equal_aspect)
        self._lay_out()

    def _lay_out(self) -> None:
        scale = self.document.appearance.theme.scale
        area = plot_area(QRectF(self.viewport().rect()), scale)
        self.box.setGeometry(area)
        view = Viewport.showing(self._wanted, area).view
        self.box.setRange(xRange=(view.left, view.right), yRange=(view.bottom, view.top))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:
            self._lay_out()

    # Drawing

    def redraw(self) -> None:
        """Repaint within the axes."""
        self.viewport().update(self.box.geometry().toRect())

    def _follow_edit(self) -> None:
        # An undo, a key or a file can change the scene under a gesture that is still going on.
        gesture = self.gesture
        if isinstance(gesture, gestures.MovePoints) and len(gesture.before) != len(
            self.document.scene.y
        ):
            self.gesture = None
        if self._names != self.document.scene.names:
            self._names = self.document.scene.names
            self.viewport().update()
        self._report_cursor()
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            canvas = Canvas(painter, self.mapping(), self.document.appearance.theme)
            paint_plot(canvas, QRectF(event.rect()), self.document.frame(), self.layers)
            painter.setClipRect(canvas.viewport.rect.toRect())
            if self.gesture:
                self.gesture.paint(canvas)
            if self.tool is Tool.BRUSH and self._mouse is not None:
                painter.setPen(canvas.pen(canvas.theme.of_class(self.label), 1.5, DASHED))
                painter.setBrush(NO_BRUSH)
                painter.drawEllipse(QPointF(*self._mouse), *[gestures.BRUSH_RADIUS] * 2)

    # What is where

    def place(self, X: Floats) -> Floats:
        """Where points that the mouse puts here end up."""
        viewport, scale = self.mapping(), self.document.appearance.theme.scale
        return viewport.tidy(X, viewport.grid_steps(scale) if self.snap else None)

    def point_pixels(self) -> Floats:
        """Hidden points are infinitely far away."""
        pixels = self.mapping().to_pixels(self.document.scene.X)
        if (hidden := self.document.frame().hidden) is not None:
            pixels[hidden] = np.inf
        return pixels

    def _point_at(self, pixel: Floats) -> int | None:
        if not len(pixels := self.point_pixels()):
            return None
        squared = (pixels[:, 0] - pixel[0]) ** 2 + (pixels[:, 1] - pixel[1]) ** 2
        squared[self.document.selection] -= 1  # of coincident points, the selected one
        row = int(squared.argmin())
        reach = Marker.for_count(self.document.appearance.theme, len(pixels)).radius + 5
        return row if squared[row] <= reach**2 else None

    def _handle_at(self, pixel: Floats) -> Handle | None:
        frame, viewport = self.document.frame(), self.mapping()
        shown = (layer for layer in reversed(self.layers) if layer.shown(frame.scene))
        return next(filter(None, (layer.grab(frame, viewport, pixel) for layer in shown)), None)

    # The mouse. These are raw events: pyqtgraph's own drag layer drops quick moves.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if not self.gesture and self.box.geometry().contains(event.position()):
            self._button, self.gesture = event.button(), self._begin(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _begin(self, event: QMouseEvent) -> gestures.Gesture | None:
        at, document, button = pixel_of(event), self.document, event.button()
        if button == _BUTTON.MiddleButton or self.tool is Tool.PAN:
            return gestures.Pan(self, at)
        if button not in (_BUTTON.LeftButton, _BUTTON.RightButton):
            return None
        left, row = button == _BUTTON.LeftButton, self._point_at(at)
        extend = extends_selection(event)
        if self.tool is Tool.BRUSH:
            return gestures.Spray(self, at, self.label if left else -self.label)
        if row is None and not left:
            return gestures.Pan(self, at, -self.label)
        if row is None:
            handle = None if extend else self._handle_at(at)
            return (
                gestures.MoveHandle(self, at, handle)
                if handle
                else gestures.AddOrSelect(self, at, extend)
            )
        if left and not extend:
            return gestures.MovePoints(self, at, row)
        if left:
            document.select(np.setxor1d(document.selection, [row]))
        else:
            document.select(document.selection if row in document.selection else [row])
            self.menu_requested.emit(event.globalPosition())
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = at = pixel_of(event)
        if self.gesture:
            self.gesture.move(at)
        else:
            row = self._point_at(at) if self.tool is Tool.POINT else None
            movable = row is not None or (self.tool is Tool.POINT and self._handle_at(at))
            self.document.hover(row)
            self.viewport().setCursor(_CURSOR.SizeAllCursor if movable else self.tool.value)
        self._report_cursor()
        if self.tool is Tool.BRUSH:
            self.redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.gesture and event.button() == self._button:
            gesture, self.gesture = self.gesture, None
            gesture.release()
            self.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.document.hover(None)
        self._report_cursor()
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(magnification(event), self.mapping().to_plane(pixel_of(event)))

    def _report_cursor(self) -> None:
        self.cursor_moved.emit(
            None if self._mouse is None else self.mapping().to_plane(self._mouse)
        )

    def abandon_gesture(self) -> bool:
        gesture, self.gesture = self.gesture, None
        if gesture:
            self.document.abandon(gesture.token)
            self.redraw()
        return gesture is not None

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (steps := arrow(event, with_shift=5 if self.snap else 10)) is None:
            event.ignore()
            return
        direction = steps * np.array([1.0, -1.0])  # x₂ runs upwards
        if not len(rows := self.document.selection):
            self.pan(direction * (-30, 30))
            return
        if not event.isAutoRepeat():  # a held key is one undo step
            self._nudging = object()
        viewport = self.mapping()
        step = viewport.grid_steps(self.document.appearance.theme.scale) / (1 if self.snap else 10)
        points = self.document.scene.X[rows] + direction * step
        # Ten steps of 0.1 must make 1, but a typed 1/3 must keep its digits.
        tidy = viewport.tidy(points)
        points = np.where(np.abs(tidy - points) < 1e-9 * step, tidy, points)
        points = self.place(points) if self.snap else points
        self.document.edit("Nudge", lambda scene: scene.moved(rows, points), self._nudging)
