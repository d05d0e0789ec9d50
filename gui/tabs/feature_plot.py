"""The points after Φ. They can be selected and dragged here as in the main plot."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from marginlab.gui.layers.markers import Marker
from marginlab.gui.layers.numbers import PointNumbers
from marginlab.gui.layers.points import Highlights, Points
from marginlab.gui.plot.canvas import Canvas
from marginlab.gui.plot.pointing import (
    arrow,
    extends_selection,
    is_drag,
    magnification,
    paint_band,
    pixel_of,
    within_band,
)
from marginlab.gui.plot.viewport import fitted
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.boundary import Boundary
from marginlab.solver.scene.scene import Scene, View
from marginlab.solver.study.features import Picture, pull_back

from .small_plot import SmallPlot


@dataclass(eq=False)
class _Drag:
    """Of one point, or with no row of a rubber band. It is also the undo step's token."""

    picture: Picture
    """As it was at the press: a kernel's axes turn as its points move."""
    row: int | None
    start: Floats
    kept: Rows
    at: Floats | None = None


class _FewNumbers(PointNumbers):
    def __init__(self, plot: SmallPlot) -> None:
        self._plot = plot

    def boundary(self, frame: Frame) -> Boundary | None:
        return self._plot.boundary  # the frame's own is a function of x, not of z

    def shown(self, scene: Scene) -> bool:
        return len(scene.y) <= 16  # Φ crowds points together


class FeaturePlot(SmallPlot):
    def __init__(self, document: Document) -> None:
        tip = "Drag a point, or move it with the arrow keys. Scroll to zoom; double-click to fit"
        super().__init__(
            document, "Feature space", tip, [], [Points(), _FewNumbers(self), Highlights()]
        )
        self.picture: Picture | None = None
        self._drag: _Drag | None = None
        self._zoomed = False
        self._nudging = object()

    def show_picture(self, picture: Picture) -> None:
        before, self.picture = self.picture, picture
        names = replace(self.document.scene.names, x1=picture.titles[0], x2=picture.titles[1])
        self.show_points(picture.Z, picture.problem.y, names, picture.line)
        wanted = self._fitted()
        same_kernel = before and before.problem.kernel == picture.problem.kernel
        if not (same_kernel and (self._drag or self._suits(wanted))):
            self.view, self._zoomed = wanted, False

    def _fitted(self) -> View:
        """True distances, unless they would squeeze the points into a sliver."""
        Z = self.scene.X
        spans = np.ptp(Z, axis=0) if len(Z) else np.ones(2)
        return fitted(Z, equal_aspect=not 1e-9 * spans.max() < spans.min() < spans.max() / 5)

    def _suits(self, wanted: View) -> bool:
        """Whether the view can stay, so that a drag in the main plot does not shake it."""
        viewport, view = self.mapping(), self.view
        seen = viewport.sees(viewport.to_pixels(self.scene.X))
        if self._zoomed:
            return bool(seen.any())
        wide = view.right - view.left > 1.6 * (wanted.right - wanted.left)
        tall = view.top - view.bottom > 1.6 * (wanted.top - wanted.bottom)
        return bool(seen.all()) and not (wide or tall)

    @property
    def _linked(self) -> bool:
        """A picture that is out of date may have other rows than the scene."""
        return self.picture is not None and len(self.scene.y) == len(self.document.scene.y)

    def frame(self) -> Frame:
        frame = Frame(self.scene, self.picture.solution if self.picture else None)
        if not self._linked:
            return frame
        return replace(frame, selection=self.document.selection, hovered=self.document.hovered)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        self.draw_focus(canvas)
        if (drag := self._drag) and drag.row is None and drag.at is not None:
            paint_band(canvas, drag.start, drag.at)

    def _pixels(self) -> Floats:
        pixels = self.mapping().to_pixels(self.scene.X)
        if (hidden := self.frame().hidden) is not None:
            pixels[hidden] = np.inf
        return pixels

    def _point_at(self, pixel: Floats) -> int | None:
        if not (self._linked and len(self.scene.y)):
            return None
        distances = np.hypot(*(self._pixels() - pixel).T)
        distances[self.document.selection] -= 0.5  # Φ often folds several points onto one place
        reach = Marker.for_count(self.document.appearance.theme, len(distances)).radius + 5
        return int(distances.argmin()) if distances.min() <= reach else None

    def _move(self, picture: Picture, row: int, pixel: Floats, gesture: object) -> None:
        """Move the point in the plane, so that Φ puts it as near this pixel as it can."""
        viewport = self.mapping()
        target = viewport.to_plane(pixel)
        x = pull_back(picture, self.document.scene.X[row], target, viewport.unit / 2)
        self.document.edit("Move point", lambda scene: scene.moved(np.array([row]), x), gesture)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not (self.picture and self._linked):
            return
        at, selection = pixel_of(event), self.document.selection
        row, extend = self._point_at(at), extends_selection(event)
        if row is not None and extend:
            self.document.select(np.setxor1d(selection, [row]))
            return
        self._drag = _Drag(self.picture, row, at, selection if extend else selection[:0])
        self.document.select(self._drag.kept if row is None else [row])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, drag = pixel_of(event), self._drag
        if drag is None:
            self.document.hover(row := self._point_at(at))
            shapes = Qt.CursorShape
            self.setCursor(shapes.ArrowCursor if row is None else shapes.SizeAllCursor)
        elif not self._linked or len(drag.picture.Z) != len(self.scene.y):
            self._drag = None  # a key has added or removed points
        elif drag.at is not None or is_drag(drag.start, at):
            drag.at = at
            if drag.row is None:
                inside = within_band(self._pixels(), drag.start, at)
                self.document.select(np.append(drag.kept, inside))
                self.update()
            else:
                held = self.mapping().to_pixels(drag.picture.Z[drag.row])
                self._move(drag.picture, drag.row, held + (at - drag.start), drag)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._drag and self.picture:
            self._drag = None
            self.show_picture(self.picture)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._point_at(pixel_of(event)) is None:
            self.view, self._zoomed = self._fitted(), False
            self.update()
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        viewport = self.mapping()
        view = viewport.zoomed(magnification(event), viewport.to_plane(pixel_of(event)))
        if view and not self._drag:
            self.view, self._zoomed = view, True
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.document.hover(None)

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def cancel_drag(self) -> None:
        drag, self._drag = self._drag, None
        self.document.abandon(drag)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step, rows = arrow(event), self.document.selection
        if step is not None and len(rows) == 1 and self.picture and self._linked:
            if not event.isAutoRepeat():  # a held key is one undo step
                self._nudging = object()
            here = self.picture.place(self.document.scene.X[rows])[0]
            pixel = self.mapping().to_pixels(here) + 5 * step
            self._move(self.picture, int(rows[0]), pixel, self._nudging)
        else:
            event.ignore()
