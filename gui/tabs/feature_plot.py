"""The points after Φ. They can be selected and dragged here as in the main plot."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QKeyEvent, QMouseEvent

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import fitted
from marginlab.gui.layers.boundary import paint_lines, paint_regions
from marginlab.gui.layers.grid import GridLines
from marginlab.gui.layers.layer import Key, Layer
from marginlab.gui.layers.numbers import PointNumbers
from marginlab.gui.layers.points import Highlights, Points
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import described
from marginlab.gui.plot.pointing import arrow, pixel_of
from marginlab.gui.plot.points import PointsPlot
from marginlab.gui.plot.surface import Gesture
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.boundary import Boundary
from marginlab.solver.kernels import LINEAR
from marginlab.solver.scene.display import LEGEND, Display, View
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.features import Embedding, FeaturePicture, pull_back

_FLAT = 1e-9  # of the wider span: the points lie on one line


class _NumbersIfFew(PointNumbers):
    def __init__(self, plot: "FeaturePlot") -> None:
        self._plot = plot

    def boundary(self, frame: Frame) -> Boundary | None:
        return self._plot.boundary  # the frame's own is a function of x, not of z

    def shown(self, scene: Scene) -> bool:
        return len(scene.data) <= 16  # Φ crowds points together


class _Painted(Layer):
    """A layer that draws something other than the frame."""

    def __init__(self, draw: Callable[[Canvas], object]) -> None:
        self._draw = draw

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        self._draw(canvas)
        return []


class FeaturePlot(PointsPlot):
    embedding: Embedding | None = None
    picture: FeaturePicture | None = None
    boundary: Boundary | None = None
    """f as a function of z."""

    def __init__(self, document: Document) -> None:
        self.points, self._zoomed = Scene(), False
        """The scene's rows, with their classes and uses, at their places after Φ."""
        regions = _Painted(lambda canvas: self.boundary and paint_regions(canvas, self.boundary))
        lines = _Painted(lambda canvas: self.boundary and paint_lines(canvas, self.boundary))
        under = regions, GridLines(), _Painted(self._paint_net), lines
        super().__init__(document, [*under, Points(), _NumbersIfFew(self), Highlights()])
        tip = "Drag a point, or move it with the arrow keys. Scroll to zoom; double-click to fit"
        described(self, "Feature space", tip)
        self.stand_in_column(lines=13, stretch=1)

    def _paint_net(self, canvas: Canvas) -> None:
        """The curve or the surface that Φ makes, which no point can leave."""
        if found := self.embedding:
            strength, width = (0.5, 1.5) if found.curve else (0.16, 1)
            canvas.stroke(found.net, canvas.pen(faded(canvas.theme.ink, strength), width))

    def show_embedding(self, found: Embedding) -> None:
        scene, picture, before = self.document.scene, found.picture, self.picture
        self.embedding, self.picture, self.boundary = found, picture, picture.line
        renamed = picture.titles != self.points.data.features
        self.points = Scene(
            replace(scene.data, X=found.places, features=picture.titles, recipe=None, scaling=None),
            replace(scene.model, kernel=LINEAR),
            Display(scene.display.overlays & {"support_only"}, scene.display.hidden | {LEGEND}),
        ).but(shown=scene.class_pair)
        (self.lay_out if renamed else self.redraw)()
        same_kernel = before and before.problem.kernel == picture.problem.kernel
        if not (same_kernel and (self.gesture or self._suits(self._fitted()))):
            self._fit()

    def _fit(self) -> None:
        self._zoomed = False
        self.set_view(self._fitted())

    def look_at(self, view: View) -> None:
        self._zoomed = True
        self.set_view(view)

    def _fitted(self) -> View:
        """True distances, unless they would squeeze the points into a sliver."""
        Z = self.points.data.X
        spans = np.ptp(Z, axis=0) if len(Z) else np.ones(2)
        return fitted(Z, equal_aspect=not _FLAT * spans.max() < spans.min() < spans.max() / 5)

    def _suits(self, wanted: View) -> bool:
        """Whether the view can stay, so that a drag in the main plot does not shake it."""
        viewport, view = self.mapping(), self.view
        seen = viewport.sees(viewport.to_pixels(self.points.data.X))
        if self._zoomed:
            return bool(seen.any())
        wide = view.right - view.left > 1.6 * (wanted.right - wanted.left)
        tall = view.top - view.bottom > 1.6 * (wanted.top - wanted.bottom)
        return bool(seen.all()) and not (wide or tall)

    @property
    def linked(self) -> bool:
        """A picture that is out of date may have other rows than the scene."""
        return self.picture is not None and len(self.points.data) == len(self.document.scene.data)

    def frame(self) -> Frame:
        frame = Frame(self.points, self.picture.solution if self.picture else None)
        if not self.linked:
            return frame
        return replace(frame, selection=self.document.selection, hovered=self.document.hovered)

    def take_hold(self, row: int) -> tuple[Rows, Callable[[Floats], Floats]]:
        """One point moves in the plane, so that Φ puts it as near the mouse as it can."""
        picture = self.picture  # as it is now: a kernel's axes turn as its points move
        assert picture

        def point_for(target: Floats) -> Floats:
            return pull_back(
                picture, self.document.scene.data.X[row], target, self.mapping().unit / 2
            )

        return np.array([row]), point_for

    def end_gesture(self) -> Gesture | None:
        gesture = super().end_gesture()
        if gesture and not self._suits(self._fitted()):
            self._fit()
        return gesture

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.point_at(pixel_of(event)) is None:
            self._fit()
        super().mouseDoubleClickEvent(event)

    def nudge(self, event: QKeyEvent, gesture: object) -> None:
        steps, rows = arrow(event), self.document.selection
        if steps is not None and len(rows) == 1 and self.picture:
            here = self.picture.place(self.document.scene.data.X[rows])[0]
            _, point_for = self.take_hold(int(rows[0]))
            x = point_for(here + 5 * steps * (1, -1) * self.mapping().unit)
            self.document.edit("Move point", lambda scene: scene.moved(rows, x), gesture)
