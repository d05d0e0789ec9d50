"""The base class of every plot and chart. It is a pyqtgraph view that calls drawing functions with
a `Canvas` (a QPainter in plot coordinates), and tracks each mouse drag as a `Gesture`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.theme import Appearance, Theme
from marginlab.solver.basics.arrays import Floats

from .input_events import handle_escape, pinch_as_wheel, pixel_of

_DRAG_THRESHOLD = 4  # a press that moves fewer pixels is a click
_MIN_HEIGHT = 140  # pixels at scale 1; in less, enlarged labels would crush the picture
_MOUSE_LOST = (QEvent.Type.WindowBlocked, QEvent.Type.WindowDeactivate, QEvent.Type.Hide)


class Gesture:
    """A press, its moves and its end. Positions are in pixels."""

    def __init__(self, at: Floats) -> None:
        self.start = self.position = at
        self.dragging = False

    def move(self, to: Floats) -> None:
        self.dragging = self.dragging or bool(np.hypot(*(to - self.start)) >= _DRAG_THRESHOLD)
        if self.dragging:
            self.drag(to)
            self.position = to

    def is_valid(self) -> bool:
        """Whether the thing that is being dragged still exists."""
        return True

    def drag(self, to: Floats) -> None:
        """The mouse was dragged from `position` to this pixel."""

    def click(self) -> None:
        """The button was released where it was pressed."""

    def cancel(self) -> None:
        """Undo the edits that the gesture has made."""

    def paint(self, canvas: Canvas) -> None:
        """Draw what shows the gesture while it lasts, such as a selection's rectangle."""


class CanvasItem(pg.GraphicsObject):  # type: ignore[misc]  # pyqtgraph has no type hints
    """An item that paints in the view's pixels, as Qt's transforms fail at a deep zoom."""

    def __init__(self, surface: "CanvasView", draw: Callable[[Canvas], None]) -> None:
        self._surface, self._draw, self._area = surface, draw, QRectF()
        super().__init__()

    def set_area(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self._area = area
        if parent := self.parentItem():
            self.setPos(-parent.scenePos())

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.parentItem() is None:
            painter.setClipRect(self._area)  # or Qt's SVG keeps the clip of the item before
        self._draw(self._surface.canvas(painter))


class CanvasView(pg.GraphicsView):  # type: ignore[misc]
    """A plot widget. Subclasses add items to paint, and answer a mouse press with a `Gesture`.

    The mouse's events are taken raw: pyqtgraph's own drag layer drops quick moves.
    """

    gesture: Gesture | None = None
    _lines = wanted_scale = 0.0

    def __init__(self, theme: Theme) -> None:
        self.theme, self.full_rect = theme, QRectF(0, 0, 640, 480)
        self.pointer: Floats | None = None
        """The pixel under the mouse."""
        self._button = Qt.MouseButton.NoButton
        self._canvas: Canvas | None = None
        self._on_screen = True
        self._canvas_items: list[CanvasItem] = []
        super().__init__(background=None)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setOptimizationFlag(self.OptimizationFlag.DontAdjustForAntialiasing)
        self.setAntialiasing(True)
        self.setInteractive(False)
        self.setAcceptDrops(False)  # the window takes dropped files
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.viewport().setAutoFillBackground(False)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.scene().sigPrepareForPaint.connect(self.before_paint)

    # Layout

    def mapping(self) -> Viewport:
        """Returns the map between the plot's coordinates and pixels."""
        raise NotImplementedError

    def follow_appearance(self, appearance: Appearance) -> None:
        self._appearance = appearance
        appearance.changed.connect(self._apply_theme)

    def _apply_theme(self) -> None:
        theme = self._appearance.theme
        scale = min(self.wanted_scale, self.height() / _MIN_HEIGHT)
        self.theme = replace(theme, scale=max(theme.scale, scale))
        self.lay_out()

    def enlarge(self, scale: float) -> None:
        """Draw labels, lines and marks at this scale where there is room, but never smaller."""
        if scale != self.wanted_scale:
            self.wanted_scale = scale
            self._apply_theme()

    def set_height_policy(self, lines: float, stretch: int = 0) -> None:
        """Take any width, and so many `lines` of height, or with `stretch` a share of the rest."""
        self._lines, kinds = lines, QSizePolicy.Policy
        policy = QSizePolicy(kinds.Ignored, kinds.MinimumExpanding if stretch else kinds.Fixed)
        policy.setVerticalStretch(stretch)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return QSize(200, round(self._lines * self.window().fontMetrics().height()))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph passes None while it is being built
            self.full_rect = QRectF(self.rect())
            if self.wanted_scale:
                self._apply_theme()
            else:
                self.lay_out()

    def lay_out(self) -> None:
        """Place the items within `full_rect`."""
        for item in self._canvas_items:
            parent = item.parentItem()
            item.set_area(parent.sceneBoundingRect() if parent else self.full_rect)
        self.viewport().update()

    # Drawing

    def add_drawing(
        self, draw: Callable[[Canvas], None], within: QGraphicsItem | None = None
    ) -> CanvasItem:
        """Add an item that `draw` paints, on top of those that were added before it."""
        item = CanvasItem(self, draw)
        self._canvas_items.append(item)
        if within:
            item.setParentItem(within)
        else:
            self.addItem(item)
        return item

    def redraw(self) -> None:
        self.viewport().update()

    def before_paint(self) -> None:
        """Reset the canvas. It is called just before the items are painted."""
        self._canvas = None

    def canvas(self, painter: QPainter) -> Canvas:
        """Returns the canvas that all items share in one repaint, so that labels avoid others."""
        if self._canvas is None:
            self._canvas = Canvas(painter, self.mapping(), self.theme, self._on_screen)
            self._canvas.dragging = bool(self.gesture and self.gesture.dragging)
        self._canvas.painter = painter  # Qt lends it to each item in turn
        return self._canvas

    def export(self, painter: QPainter) -> None:
        """Paint the same items for a file: finely, and with nothing that is only for the mouse."""
        painter.fillRect(self.full_rect, self.theme.paper)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._on_screen = False
        try:
            self.scene().render(painter, self.full_rect, self.full_rect)
        finally:
            self._on_screen = True

    # The mouse

    def begin_gesture(self, event: QMouseEvent) -> Gesture | None:
        """The gesture that this press of a mouse button starts, if any."""
        return None

    def hover(self, pixel: Floats | None) -> None:
        """The mouse moved with no gesture going on, or it left."""

    def end_gesture(self) -> Gesture | None:
        """End the gesture, keep its edits, and return it."""
        gesture, self.gesture = self.gesture, None
        if gesture:
            self.redraw()
        return gesture

    def cancel_gesture(self) -> bool:
        """End the gesture and undo its edits. Returns whether there was one."""
        if gesture := self.end_gesture():
            gesture.cancel()
        return gesture is not None

    def _end_stale_gesture(self, buttons: Qt.MouseButton) -> None:
        """End the gesture if its button's release went astray, or a key removed what it held."""
        if self.gesture and not (buttons & self._button and self.gesture.is_valid()):
            self.end_gesture()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._end_stale_gesture(event.buttons() & ~event.button())
        if not self.gesture:
            self._button, self.gesture = event.button(), self.begin_gesture(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = pixel_of(event)
        self._end_stale_gesture(event.buttons())
        if self.gesture:
            self.gesture.move(self.pointer)
        else:
            self.hover(self.pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture = self.end_gesture() if event.button() == self._button else None
        if gesture and gesture.is_valid() and not gesture.dragging:
            gesture.click()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if turn := pinch_as_wheel(event, self):
            self.wheelEvent(turn)
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def event(self, event: QEvent) -> bool:
        if self.gesture and handle_escape(event, self.cancel_gesture):
            return True
        if self.gesture and _loses_mouse(event):
            self.end_gesture()
        if isinstance(event, QFocusEvent):
            self.redraw()
        return bool(super().event(event))


def _loses_mouse(event: QEvent) -> bool:
    """Whether a dialog, a menu or another window has come up, and will get the mouse's release."""
    if isinstance(event, QFocusEvent):
        menus = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.MenuBarFocusReason)
        return event.lostFocus() and event.reason() in menus
    return event.type() in _MOUSE_LOST
