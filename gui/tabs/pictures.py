"""The base classes of the interactive pictures in the study views (the pages that explain the SVM).
They handle clicks, drags and arrow keys, and share the main plot's selection of points."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.label_placement import paint_tags
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.layers.points import Highlights, Points
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import with_tip
from marginlab.gui.plot.axes import AxesView, AxisLabels
from marginlab.gui.plot.canvas_view import CanvasView, Gesture
from marginlab.gui.plot.input_events import arrow_step, extends_selection, nearest_row, pixel_of
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.display import ViewRange

_PICK_RADIUS = 11  # pixels
_OFF_SCREEN = 1e30
_OnMove = Callable[[Floats], object]
_OnClick = Callable[[], object]


@dataclass(frozen=True, eq=False)
class RelocatedFrame(Frame):
    """A snapshot of the scene and its solution, whose points are drawn at other `coordinates`."""

    coordinates: Floats = field(default_factory=lambda: np.empty((0, 2)))

    @property
    def places(self) -> Floats:
        return self.coordinates

    @property
    def X(self) -> Floats:
        return self.coordinates[self.scene.training.rows]


class LinkedPoints:
    """Paints the data's points, and finds the one under the mouse. A place of NaN is left out."""

    def __init__(self) -> None:
        self._points = Points()
        self.pixels: Floats = np.empty((0, 2))

    def paint(self, canvas: Canvas, frame: Frame, places: Floats) -> None:
        """Paint each row at its place; or nothing, if the places are of an earlier set of rows."""
        if len(places) != len(frame.scene.data):
            self.pixels = np.empty((0, 2))
            return
        places = np.nan_to_num(places, nan=_OFF_SCREEN)
        contents = {each.name: getattr(frame, each.name) for each in fields(Frame)}
        placed = RelocatedFrame(**contents, coordinates=places)
        self._points.paint(canvas, placed)
        if canvas.on_screen:
            Highlights().paint(canvas, placed)
        self.pixels = canvas.viewport.to_pixels(places)
        if frame.hidden_rows is not None:
            self.pixels[frame.hidden_rows] = _OFF_SCREEN

    def row_at(self, document: Document, pixel: Floats | None) -> int | None:
        if pixel is None or len(self.pixels) != len(document.scene.data):
            return None
        return nearest_row(self.pixels, pixel, _PICK_RADIUS * document.appearance.theme.scale)


class Drag(Gesture):
    """Hands `drag` each pixel that the mouse moves to. Esc undoes the picture's edits."""

    def __init__(
        self, picture: "StudyPicture", at: Floats, drag: _OnMove, click: _OnClick | None = None
    ) -> None:
        super().__init__(at)
        self._picture, self._drag, self._click = picture, drag, click
        self.dragging = click is None  # with no click to tell apart, the least move counts
        picture.edit_token = object()

    def drag(self, to: Floats) -> None:
        self._drag(to)

    def click(self) -> None:
        if self._click:
            self._click()

    def cancel(self) -> None:
        self._picture.document.undo_gesture(self._picture.edit_token)


class StudyPicture(CanvasView):
    """The base class of a study view's pictures. It highlights the point under the mouse."""

    shift_step = 0
    """How many steps an arrow key takes with Shift. With 0, the arrow keys are not used."""

    def __init__(
        self, document: Document, name: str, tip: str, lines: float, stretch: int, *view: ViewRange
    ) -> None:
        """`lines` is the height, in lines of text. `view` is for a picture that has axes."""
        super().__init__(document.appearance.theme, *view)
        self.document, self.linked_points = document, LinkedPoints()
        self.edit_token = object()
        """For `Document.edit`, so that one drag, or one held key, is one step of Undo."""
        with_tip(self, name, tip)
        self.follow_appearance(document.appearance)
        self.set_height_policy(lines, stretch)

    def row_at(self, pixel: Floats | None) -> int | None:
        """The row of the data that is drawn at this pixel."""
        return self.linked_points.row_at(self.document, pixel)

    def select_at(self, pixel: Floats, event: QMouseEvent) -> None:
        """Select the point there, or nothing, as a click in the main plot does."""
        rows = set() if (row := self.row_at(pixel)) is None else {row}
        kept = self.document.selection.tolist() if extends_selection(event) else []
        self.document.select(sorted(rows.symmetric_difference(kept)))

    def begin_gesture(self, event: QMouseEvent) -> Gesture | None:
        left = event.button() == Qt.MouseButton.LeftButton
        return self.begin_drag(pixel_of(event), event) if left else None

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> Drag | None:
        """The left button went down. Returns the drag that this begins, if any."""
        return None

    def hover(self, pixel: Floats | None) -> None:
        self.document.hover(self.row_at(pixel))

    def arrow_step(self, by: Rows) -> None:
        """An arrow key asks for so many steps to the right and down."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.shift_step or (by := arrow_step(event, self.shift_step)) is None:
            event.ignore()
            return
        if not event.isAutoRepeat():
            self.edit_token = object()
        self.arrow_step(by)


class BarePicture(StudyPicture):
    """A picture with no axes. `add_drawing` gives it the function that paints it."""

    extent = ViewRange(-1.2, 1.2, -1.2, 1.2)
    """The part of the plane that it shows."""

    def mapping(self) -> Viewport:
        return Viewport.showing(self.extent, self.full_rect)


class AxesPicture(StudyPicture, AxesView):
    """A picture with numbered x and y axes, within which `paint` draws."""

    def __init__(
        self, document: Document, name: str, tip: str, paint: Callable[[Canvas], None]
    ) -> None:
        super().__init__(document, name, tip, 14, 1, ViewRange(-1, 1, -1, 1))
        self.axis_titles = ("", "")
        for layer in (self._paint_background, paint, self._paint_labels):
            self.add_drawing(layer, self.box)
        document.highlight_changed.connect(self.redraw)

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> Drag | None:
        self.select_at(pixel, event)
        return None

    def axis_labels(self, canvas: Canvas, axis: int) -> AxisLabels:
        values, step = canvas.viewport.grid_lines(axis, 1.2 * canvas.scale)
        return AxisLabels({v: show(round(v / step) * step) for v in values}, self.axis_titles[axis])

    def _paint_labels(self, canvas: Canvas) -> None:
        if canvas.tags:
            paint_tags(canvas, self.linked_points.pixels, 8 * canvas.scale)

    def _paint_background(self, canvas: Canvas) -> None:
        view, theme = canvas.viewport.view, canvas.theme
        canvas.painter.fillRect(canvas.viewport.rect, theme.paper)
        starts, ends = [(view.left, 0), (0, view.bottom)], [(view.right, 0), (0, view.top)]
        canvas.segments(starts, ends, canvas.pen(faded(theme.ink, 0.3), 1))
