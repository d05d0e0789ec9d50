"""The window's main plot. It draws the points and the trained SVM, and lets the chosen mouse tool
add, move or annotate points. A `Scene` is the data and the settings, and a `Frame` adds their
solution. A *place* is a position in the plot's two coordinates, and a *row* is a point's index."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QRadialGradient

from marginlab.gui.drawing.canvas import DASHED, NO_BRUSH, NO_PEN, Canvas
from marginlab.gui.drawing.viewport import view_around
from marginlab.gui.jobs.background import JobRunner
from marginlab.gui.layers.classes import ClassRegions
from marginlab.gui.layers.ink import InkLayer
from marginlab.gui.layers.layer import DragHandle, LegendRow
from marginlab.gui.layers.legend import NEXT_PAGE
from marginlab.gui.layers.stack import LAYERS
from marginlab.gui.look.theme import faded
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame, is_overview
from marginlab.solver import InputError
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.class_edits import class_to_add
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.projection import Projection
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.plot_projection import is_3d_plot
from marginlab.solver.tasks import POSITIVE, REGRESSION, UNLABELLED

from . import gestures
from .canvas_view import Gesture
from .cursor_text import cursor_text
from .initial_view import initial_view
from .inking import Draw, Erase, LabelField
from .input_events import arrow_step, pixel_of
from .layer_jobs import LayerJobs
from .points_plot import Pan, PointsPlot, Select
from .tools import Tool
from .view_chooser import ViewChooser

_BUTTON, _CURSOR = Qt.MouseButton, Qt.CursorShape
_GLOW_RADIUS = 22  # pixels
_NUDGE_ROUNDING = 1e-9  # of a step
_MOST_PAIRS_AT_ONCE, _MOUSE_PAUSE = 45, 80  # classifiers; milliseconds


def _meaning_of_axes(scene: Scene) -> object:
    """A value that changes whenever the plot's axes come to mean something else."""
    d, display = len(scene.data.features), scene.display
    solid = is_3d_plot(scene.data, display)
    if scene.data.task.has_targets:
        return REGRESSION, d
    return d if d <= 2 else (d, solid or display.axes or (is_overview(scene), scene.class_pair))


class MainPlot(PointsPlot):
    cursor_moved = Signal(str)
    """The status bar's text for the place under the mouse."""

    shows_focus = False

    def __init__(self, document: Document) -> None:
        super().__init__(document, [kind() for kind in LAYERS])
        self.setAccessibleName("Plot")
        self.tool, self.class_code, self.snap = Tool.POINT, POSITIVE, False
        self.view_chooser = ViewChooser(document, self)
        self.label_field = LabelField(document, self)
        self._ink = next(layer for layer in self.layers if isinstance(layer, InkLayer))
        self._frozen: Projection | None = None
        self._frozen_frame: tuple[object, object, Frame] = (None, None, document.frame())
        self._axes_meaning, self._fitted_to = _meaning_of_axes(document.scene), object()
        self._cursor_timer = QTimer(self, singleShot=True, interval=_MOUSE_PAUSE)
        self._cursor_timer.timeout.connect(self._emit_cursor_text)
        self.jobs = LayerJobs(document, self.layers, self)
        regions = next(layer for layer in self.layers if isinstance(layer, ClassRegions))
        regions.runner = JobRunner(document.study_worker)
        regions.runner.done.connect(regions.set_regions)
        for signal in (document.highlight_changed, self.jobs.finished, regions.runner.done):
            signal.connect(self.redraw)
        document.changed.connect(self._follow_edit)
        document.view_requested.connect(self._show_requested_view)
        self._show_requested_view()

    # The view, which the document keeps

    def request_view(self, view: ViewRange) -> None:
        self.document.show_view(view)

    def fit(self, equal_aspect: bool | None = None) -> None:
        """Zoom to show all the points. With None, the axes stay equal or unequal."""
        frame = self.frame()
        if equal_aspect is None and not frame.projection.is_identity:
            self.document.show_view(None)
        else:
            equal = self.view.equal_aspect if equal_aspect is None else equal_aspect
            self.request_view(view_around(frame.places, equal))

    def _show_requested_view(self) -> None:
        frame = self.frame()
        self._fitted_to = frame.projection
        self.set_view(self.document.view or initial_view(frame))

    def mention_if_unseen(self, row: int) -> None:
        """Show a notice if this point is out of view, since an edit never moves the view."""
        mapping = self.mapping()
        if not mapping.in_view(mapping.to_pixels(self.frame().places[[row]])).all():
            text = f"Point {row + 1} is out of view. Zoom to Fit shows all the points."
            self.document.show_notice(text)

    def lay_out(self) -> None:
        choosing = self.view_chooser.show_scene(self.document.scene)
        self.header_height = self.view_chooser.sizeHint().height() if choosing else 0
        left = round(self.margins().left())
        self.view_chooser.setGeometry(left, 0, self.width() - left - 8, round(self.header_height))
        super().lay_out()

    # Drawing

    def frame(self) -> Frame:
        frame = self.document.frame()
        if self._frozen is None or self._axes_meaning != _meaning_of_axes(frame.scene):
            return frame
        if self._frozen.data is not frame.scene.data:
            self._frozen = self._frozen.frozen_for(frame.scene.data, None)
        if self._frozen_frame[:2] != (frame, self._frozen):
            self._frozen_frame = frame, self._frozen, replace(frame, frozen_projection=self._frozen)
        return self._frozen_frame[2]

    def _follow_edit(self) -> None:
        if self._axes_meaning != (plane := _meaning_of_axes(self.document.scene)):
            self._axes_meaning, self._frozen = plane, None
            self.document.show_view(None)
        projection = self.frame().projection
        turned = projection.can_turn and projection is not self._fitted_to and not self._frozen
        if turned and self.document.view is None:
            self._show_requested_view()
        self.view_chooser.show_scene(self.document.scene)
        if not self.gesture:  # or the mouse's move reports it
            self._report_cursor()
        self.refresh()

    def paint_pointer(self, canvas: Canvas) -> None:
        super().paint_pointer(canvas)
        if self.pointer is None or not canvas.on_screen:
            return
        at, painter, theme = QPointF(*self.pointer), canvas.painter, canvas.theme
        if self.tool is Tool.BRUSH:
            painter.setPen(canvas.pen(theme.muted, 1.5, DASHED))
            painter.setBrush(NO_BRUSH)
            painter.drawEllipse(at, *[gestures.BRUSH_RADIUS] * 2)
        elif self.tool is Tool.POINTER:  # a glow that the back row can follow
            glow = QRadialGradient(at, _GLOW_RADIUS * canvas.scale)
            glow.setStops([(0.25, faded(theme.accent, 0.5)), (1, faded(theme.accent, 0))])
            painter.setPen(NO_PEN)
            painter.setBrush(glow)
            painter.drawEllipse(at, glow.radius(), glow.radius())

    # Between pixels and points

    def round_places(self, X: Floats) -> Floats:
        """These places, rounded to what a user would type, or snapped to the grid."""
        viewport = self.mapping()
        grid = viewport.grid_steps(self.theme.scale) if self.snap else None
        return viewport.round_points(X, grid)

    def places_at(self, pixels: Floats) -> Floats:
        return self.round_places(self.mapping().to_plane(pixels))

    def point_at(self, pixel: Floats) -> int | None:
        return super().point_at(pixel) if self.tool.drags_points else None

    def _handle_at(self, pixel: Floats) -> DragHandle | None:
        frame, viewport = self.frame(), self.mapping()
        shown = (layer for layer in reversed(self.layers) if layer.is_shown(frame.scene))
        handles = (layer.handle_at(frame, viewport, pixel) for layer in shown)
        return next(filter(None, handles), None)

    def class_for_button(self, left: bool) -> int:
        return class_to_add(self.document.scene, self.class_code, other=not left)

    def with_points_at(self, scene: Scene, pixels: Floats, left: bool) -> Scene:
        """Returns the scene with points added at these pixels, by the left or the right button."""
        if not scene.data.fits_plot:
            d = len(scene.data.features)
            raise InputError(
                f"The plot does not show all {d:,} features, so a click cannot add a point. "
                "Type it in the table instead, with Edit > Type a Point."
            )
        places = self.places_at(np.reshape(pixels, (-1, 2)))
        points = self.frame().projection.unproject(places)
        if self.tool is Tool.NEW_POINT:
            return scene.but(data=scene.data.with_points(points, UNLABELLED, Use.NEW_POINT))
        labels = places[:, 1] if scene.data.task.has_targets else self.class_for_button(left)
        return scene.with_points(points, labels)

    # The mouse

    def begin_gesture(self, event: QMouseEvent) -> Gesture | None:
        at = pixel_of(event)
        left, right = event.button() == _BUTTON.LeftButton, event.button() == _BUTTON.RightButton
        if left and (key := self.legend.clickable_row_at(event.position())):
            self._click_legend(key)
        if not self.mapping().rect.contains(event.position()):
            return None
        if self.tool is Tool.PAN:
            return Pan(self, at)
        if self.tool is Tool.BRUSH and (left or right):
            self._freeze_projection(None)
            return gestures.Spray(self, at, partial(self.with_points_at, left=left))
        if self.tool in (Tool.PEN, Tool.TEXT) and right:
            return Erase(self, at, self._ink)
        if self.tool is Tool.PEN and left:
            return Draw(self, at)
        gesture = super().begin_gesture(event)
        on_empty_space = isinstance(gesture, Select) and not gesture.extend
        if on_empty_space and (handle := self._handle_at(at)):
            clicks = handle.passes_clicks or self.tool is Tool.TEXT
            return gestures.MoveHandle(self, at, handle, clicks)
        if on_empty_space and self.frame().is_3d:
            return gestures.Rotate(self, at)
        return gesture

    def _click_legend(self, key: LegendRow) -> None:
        if key is NEXT_PAGE:
            self.legend.page += 1
            self.redraw()
        elif key.overlay:
            self.document.edit(f"Hide {key.text}", lambda s: s.with_overlay(key.overlay, False))
        elif self.document.scene.display.shows(key.part):
            self.document.edit("Hide", lambda s: s.with_hidden(key.part))
        else:
            self.document.edit("Reveal", lambda s: s.with_revealed(key.part))

    def _freeze_projection(self, row: int | None) -> None:
        """Keep the axes still during a drag, or axes that follow w would turn under the mouse."""
        if (projection := self.frame().projection).can_turn:
            self._frozen = projection.frozen_for(projection.data, row)

    def end_gesture(self) -> Gesture | None:
        gesture = super().end_gesture()
        if self._frozen:
            self._frozen = None
            self._follow_edit()
        return gesture

    def grab_points(self, row: int) -> tuple[Rows, Callable[[Floats], Floats]]:
        self._freeze_projection(row)
        frame = self.frame()
        rows = frame.selection if row in frame.selection else np.array([row])

        def points_for(place: Floats) -> Floats:
            target = self.round_places(place)
            places = frame.places[rows] + (target - frame.places[row])
            places[rows == row] = target
            return frame.projection.move_points(frame.scene.data.X[rows], places)

        return rows, points_for

    def click_background(self, pixel: Floats, left: bool) -> None:
        if self.tool is Tool.POINT or (self.tool is Tool.NEW_POINT and left):
            self.document.edit("Add point", partial(self.with_points_at, pixels=pixel, left=left))
        elif self.tool is Tool.TEXT:
            note, viewport = self._ink.note_at(self.document.scene, pixel), self.mapping()
            x, y = note.at if note else viewport.round_points(viewport.to_plane(pixel)).tolist()
            self.label_field.begin(viewport.to_pixels((x, y)), (x, y), note)
        else:
            self.document.select([])

    def hover(self, pixel: Floats | None) -> None:
        key = None if pixel is None else self.legend.clickable_row_at(QPointF(*pixel))
        if key is not self.legend.hovered:
            self.legend.hovered = key
            tip = "Click to turn it off" if key and key.overlay else "Click to hide or reveal"
            self.setToolTip(tip if key and key is not NEXT_PAGE else "")
            self.redraw()
        super().hover(pixel)

    def cursor_at(self, pixel: Floats) -> Qt.CursorShape:
        if not self.mapping().rect.contains(QPointF(*pixel)):
            return _CURSOR.PointingHandCursor if self.legend.hovered else _CURSOR.ArrowCursor
        if self.tool.drags_points and self._handle_at(pixel):
            return _CURSOR.SizeAllCursor
        return self.tool.cursor

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._follow_pointer()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._follow_pointer()

    def _follow_pointer(self) -> None:
        self._report_cursor()
        if self.tool in (Tool.BRUSH, Tool.POINTER):
            self.redraw()

    def _report_cursor(self) -> None:
        """Update the status bar. A vote of many classifiers first waits for the mouse to rest."""
        if len(self.document.scene.class_pairs) > _MOST_PAIRS_AT_ONCE:
            self._cursor_timer.start()
        else:
            self._emit_cursor_text()

    def _emit_cursor_text(self) -> None:
        at, viewport = self.pointer, self.mapping()
        if at is None or not viewport.rect.contains(QPointF(*at)):
            self.cursor_moved.emit("")
        else:
            self.cursor_moved.emit(cursor_text(self.frame(), viewport.to_plane(at)))

    # The keyboard

    def nudge(self, event: QKeyEvent, gesture: object) -> None:
        steps = arrow_step(event, with_shift=5 if self.snap else 10)
        assert steps is not None
        viewport, rows, frame = self.mapping(), self.document.selection, self.frame()
        step = viewport.grid_steps(self.theme.scale) / (1 if self.snap else 10)
        points = frame.places[rows] + steps * (1, -1) * step  # x₂ runs upwards
        # Ten steps of 0.1 must make 1, but a typed 1/3 must keep its digits.
        tidy = viewport.round_points(points)
        points = np.where(np.abs(tidy - points) < _NUDGE_ROUNDING * step, tidy, points)
        points = self.round_places(points) if self.snap else points
        move = partial(frame.projection.move_points, frame.scene.data.X[rows], points)
        self.document.edit("Nudge", lambda scene: scene.with_moved(rows, move()), gesture)
