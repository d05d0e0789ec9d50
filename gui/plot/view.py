"""The main plot: the document's frame under every layer, and the tools that add points."""

from collections.abc import Callable
from enum import Enum

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from marginlab.gui.drawing.canvas import DASHED, NO_BRUSH, Canvas
from marginlab.gui.drawing.viewport import fitted
from marginlab.gui.layers.layer import Handle
from marginlab.gui.layers.stack import LAYERS
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.data import code_of
from marginlab.solver.scene.display import View

from . import gestures
from .layer_jobs import LayerJobs
from .pointing import arrow, pixel_of
from .points import PointsPlot
from .surface import Gesture

_BUTTON, _CURSOR = Qt.MouseButton, Qt.CursorShape


class Tool(Enum):
    POINT = _CURSOR.CrossCursor
    BRUSH = _CURSOR.ArrowCursor
    PAN = _CURSOR.OpenHandCursor


class PlotView(PointsPlot):
    cursor_moved = Signal(object)
    """The point of the plane under the mouse, or None."""

    shows_focus = False

    def __init__(self, document: Document) -> None:
        super().__init__(document, [kind() for kind in LAYERS])
        self.setAccessibleName("Plot")
        self.setMinimumSize(260, 200)
        self.tool, self.label, self.snap = Tool.POINT, 1.0, False
        self._names = document.scene.names
        self.jobs = LayerJobs(document, self.layers, self)
        for signal in (document.pointed, self.jobs.finished):
            signal.connect(self.redraw)
        document.changed.connect(self._follow_edit)
        document.view_requested.connect(self._show_requested_view)
        self._show_requested_view()

    # The view, which the document keeps

    def look_at(self, view: View) -> None:
        self.document.show_view(view)

    def fit(self, equal_aspect: bool | None = None) -> None:
        equal = self.view.equal_aspect if equal_aspect is None else equal_aspect
        self.look_at(fitted(self.frame().places, equal))

    def _show_requested_view(self) -> None:
        self.set_view(self.document.view or fitted(self.frame().places))

    # Drawing

    def frame(self) -> Frame:
        return self.document.frame()

    def _follow_edit(self) -> None:
        if self._names != self.document.scene.names:
            self._names = self.document.scene.names
            self.viewport().update()
        self._report_cursor()
        self.redraw()

    def paint_pointer(self, canvas: Canvas) -> None:
        super().paint_pointer(canvas)
        if self.tool is Tool.BRUSH and self.pointer is not None and canvas.on_screen:
            canvas.painter.setPen(canvas.pen(canvas.theme.of_class(self.label), 1.5, DASHED))
            canvas.painter.setBrush(NO_BRUSH)
            canvas.painter.drawEllipse(QPointF(*self.pointer), *[gestures.BRUSH_RADIUS] * 2)

    # What is where

    def place(self, X: Floats) -> Floats:
        """Where points that the mouse puts here end up."""
        viewport = self.mapping()
        return viewport.tidy(X, viewport.grid_steps(self.theme.scale) if self.snap else None)

    def _place_pixels(self, pixels: Floats) -> Floats:
        return self.place(self.mapping().to_plane(pixels))

    def point_at(self, pixel: Floats) -> int | None:
        return super().point_at(pixel) if self.tool is Tool.POINT else None

    def _handle_at(self, pixel: Floats) -> Handle | None:
        frame, viewport = self.frame(), self.mapping()
        shown = (layer for layer in reversed(self.layers) if layer.shown(frame.scene))
        return next(filter(None, (layer.grab(frame, viewport, pixel) for layer in shown)), None)

    def _on_legend(self, pixel: Floats) -> bool:
        return self.legend.contains(QPointF(*pixel))

    # The mouse

    def begin(self, event: QMouseEvent) -> Gesture | None:
        at, button = pixel_of(event), event.button()
        if not self.mapping().rect.contains(event.position()):
            return None
        if self.tool is Tool.PAN:
            return gestures.Pan(self, at)
        if self.tool is Tool.BRUSH and button in (_BUTTON.LeftButton, _BUTTON.RightButton):
            label = self.label if button == _BUTTON.LeftButton else -self.label
            blocked = self._on_legend(at)
            return None if blocked else gestures.Spray(self, at, self._place_pixels, label)
        gesture = super().begin(event)
        on_empty_space = isinstance(gesture, gestures.Select) and not gesture.extend
        if on_empty_space and (handle := self._handle_at(at)):
            return gestures.MoveHandle(self, at, self._place_pixels, handle)
        return gesture

    def take_hold(self, row: int) -> tuple[Rows, Callable[[Floats], Floats]]:
        X, selection = self.document.scene.data.X, self.document.selection
        rows = selection if row in selection else np.array([row])

        def points_for(place: Floats) -> Floats:
            target = self.place(place)
            points: Floats = X[rows] + (target - X[row])
            points[rows == row] = target
            return points

        return rows, points_for

    def click_empty(self, pixel: Floats, left: bool) -> None:
        if not self._on_legend(pixel):
            point, label = self._place_pixels(pixel), self.label if left else -self.label
            self.document.edit("Add point", lambda scene: scene.added(point, code_of(label)))

    def cursor_at(self, pixel: Floats) -> Qt.CursorShape:
        if self.tool is not Tool.POINT:
            return _CURSOR(self.tool.value)
        if self._handle_at(pixel):
            return _CURSOR.SizeAllCursor
        return _CURSOR.ArrowCursor if self._on_legend(pixel) else self.tool.value

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._follow_pointer()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._follow_pointer()

    def _follow_pointer(self) -> None:
        self._report_cursor()
        if self.tool is Tool.BRUSH:
            self.redraw()

    def _report_cursor(self) -> None:
        at = self.pointer
        self.cursor_moved.emit(None if at is None else self.mapping().to_plane(at))

    # The keyboard

    def nudge(self, event: QKeyEvent, gesture: object) -> None:
        steps = arrow(event, with_shift=5 if self.snap else 10)
        assert steps is not None
        viewport, rows = self.mapping(), self.document.selection
        step = viewport.grid_steps(self.theme.scale) / (1 if self.snap else 10)
        points = self.document.scene.data.X[rows] + steps * (1, -1) * step  # x₂ runs upwards
        # Ten steps of 0.1 must make 1, but a typed 1/3 must keep its digits.
        tidy = viewport.tidy(points)
        points = np.where(np.abs(tidy - points) < 1e-9 * step, tidy, points)
        points = self.place(points) if self.snap else points
        self.document.edit("Nudge", lambda scene: scene.moved(rows, points), gesture)
