"""`Canvas`: draws lines, regions and labels that are given in the plot's coordinates.

Everything reaches QPainter in pixels, cut to the view. So pens need no transform, any zoom is
safe, and the same calls make the screen, a PNG, a PDF and an SVG.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
)

from marginlab.gui.look.theme import Theme, faded
from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.clipping import clip_polygon, clip_segments, level_segment
from marginlab.solver.scene.contours import Contours, Curves
from marginlab.solver.scene.slices import PlotFunction

from .viewport import Viewport

SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
Colour = str | QColor

_MOST_CELLS = 100_000  # in the grid on which a curved boundary is traced
_MAX_THICK_LENGTH = 26_000  # pixels of curve; over more, only a hairline is quick enough

# A hover repaints the plot, and changes neither f nor the view.
_contours = lru_cache(maxsize=8)(Contours)
_LINES = PrimitiveArray(QLineF, 4)  # a buffer that numpy writes and Qt reads


def _dashes(vertices: NDArray[Any], steps: Floats, joined: Mask, dash: float, gap: float) -> Floats:
    """The dashes along curves, as rows x, y, x, y. The `vertices` are complex pixels, and `steps`
    has the length of the curve from each to the next."""
    along = np.zeros(len(vertices))
    steps.cumsum(out=along[1:])
    ends = np.arange(0, along[-1], dash + gap)[:, None] + (0, dash)
    if len(breaks := along[:-1][~joined[:-1]]):  # no dash jumps from one curve to the next
        curve = breaks.searchsorted(ends)
        ends = ends[curve[:, 0] == curve[:, 1]]
    lines: Floats = np.interp(ends, along, vertices).view(np.float64)
    return lines


def polygon(pixels: Floats) -> QPolygonF:
    """Returns the pixels (n, 2) as a Qt polygon."""
    shape: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):  # an empty polygon has no memory to write to
        ndarray_from_qpolygonf(shape)[:] = pixels
    return shape


def is_straight(f: PlotFunction) -> TypeGuard[Hyperplane]:
    """Whether f is linear, so that its level curves are straight lines."""
    return isinstance(f, Hyperplane) and f.kernel.is_linear


@lru_cache(maxsize=256)  # each frame asks for the same few, and Qt's bindings build them slowly
def _pen(colour: str | int, width: float, style: Qt.PenStyle) -> QPen:
    ink = QColor(colour) if isinstance(colour, str) else QColor.fromRgba(colour)
    return QPen(ink, width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


@lru_cache(maxsize=64)
def _font(family: str, pixels: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont(family)
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=64)
def _fit_text(
    text: str, width: float, family: str, size: int, scale: float, bold: bool
) -> tuple[str, int]:
    """The text as one line that fits this width, and the size of its type."""
    text = " ".join(text.split())
    metrics = _font(family, round(size * scale), bold)[1]
    if metrics.horizontalAdvance(text) > width and size > 9:
        return _fit_text(text, width, family, size - 1, scale, bold)
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width), size


@dataclass(frozen=True, eq=False)
class Tag:
    """A label that waits to be placed `away` pixels from one of its `anchors`."""

    anchors: Floats
    text: str
    colour: Colour
    size: float
    away: float


class Canvas:
    """Wraps a QPainter. Positions are in the plot's coordinates, unless the argument is called
    `pixels`. Sizes are in pixels, and are multiplied by the theme's `scale`."""

    def __init__(
        self, painter: QPainter, viewport: Viewport, theme: Theme, on_screen: bool = True
    ) -> None:
        self.painter, self.viewport, self.theme = painter, viewport, theme
        self.on_screen = on_screen
        self.dragging = False
        """Whether the mouse is dragging something, so that speed matters more than fine detail."""
        self.scale = theme.scale
        self.label_boxes: list[QRectF] = []
        """Where labels have been written, for later text to keep clear of."""
        self.drawn_lines: list[Floats] = []
        """The lines drawn so far, as rows of pixels x, y, x, y, for labels to keep clear of."""
        self.tags: list[Tag] = []
        self.sign_colours = (theme.negative, theme.positive)
        """The colours of the classes that are −1 and +1 here."""
        self._family = painter.font().family()

    def sign_colour(self, sign: float) -> str:
        """Returns the colour of the class that has this sign."""
        return self.sign_colours[int(sign > 0)]

    def pen(self, colour: Colour, width: float = 1.5, style: Qt.PenStyle = SOLID) -> QPen:
        name = colour if isinstance(colour, str) else colour.rgba()
        return QPen(_pen(name, width * self.scale, style))

    def use_font(self, size: float = 13, bold: bool = False) -> QFontMetricsF:
        font, metrics = _font(self._family, round(size * self.scale), bold)
        self.painter.setFont(font)
        return metrics

    @property
    def coarseness(self) -> float:
        """The factor on a contour grid's cell size: small for a file, large during a drag."""
        if not self.on_screen:
            return 1 / 3
        return 13 / 3 if self.dragging else 1

    def contours(self, f: PlotFunction) -> Contours:
        """Returns the level curves and regions of f, traced over the view."""
        width, height = self.viewport.rect.width(), self.viewport.rect.height()
        cell = max(3, math.sqrt(width * height / _MOST_CELLS)) * self.coarseness
        return _contours(f, self.viewport.view, int(width / cell) + 2, int(height / cell) + 2)

    def level_curve(self, f: PlotFunction, level: float, pen: QPen) -> None:
        """Draw the curve on which f equals a level. For a curved f, that must be −1, 0 or 1."""
        if not is_straight(f):
            self.stroke(self.contours(f).lines[int(level)], pen)
        elif (ends := level_segment(f, level, self.viewport.corners())) is not None:
            self.painter.setPen(pen)  # Qt draws a line ten times faster than a two-point polyline
            self.drawn_lines.append(pixels := self.viewport.to_pixels(ends).reshape(1, 4))
            self.painter.drawLine(QLineF(*pixels[0].tolist()))

    def boundary(self, f: PlotFunction, pen: QPen, margin_pen: QPen | None) -> None:
        """Draw the curve f = 0 and, with a pen for them, the margins f = ±1."""
        if margin_pen is not None:
            self.level_curve(f, -1, margin_pen)
            self.level_curve(f, 1, margin_pen)
        self.level_curve(f, 0, pen)

    def dots(self, X: Floats, pen: QPen) -> None:
        """Draw a plain dot for each point, where there are too many for markers."""
        pixels = self.viewport.to_pixels(X)
        self.painter.setPen(pen)
        self.painter.drawPoints(polygon(pixels[self.viewport.in_view(pixels)]))

    def fill_positive(self, f: PlotFunction, colour: QColor) -> None:
        """Fill where f > 0, straight or curved."""
        if is_straight(f):
            self.fill_between(f, 0, math.inf, colour)
        else:
            self.fill_region(self.contours(f).positive_region, colour)

    def fill_between(self, line: Hyperplane, low: float, high: float, colour: Colour) -> None:
        """Fill where low ≤ f ≤ high, for a straight line."""
        self.fill(clip_polygon(self.viewport.corners(), line, low, high), colour)

    def fill(self, outline: Floats, colour: Colour) -> None:
        """Fill a polygon that lies within the view."""
        path = QPainterPath()
        path.addPolygon(polygon(self.viewport.to_pixels(outline)))
        self._fill_path(path, colour)

    def fill_region(self, region: Curves, colour: Colour | QBrush) -> None:
        """Fill closed curves by the even–odd rule."""
        self._fill_path(self._path(region), colour)

    def _fill_path(self, path: QPainterPath, colour: Colour | QBrush) -> None:
        # A line covers the jagged edge, and smoothing a large area takes milliseconds.
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.fillPath(path, QColor(colour) if isinstance(colour, str) else colour)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def stroke(self, curves: Curves, pen: QPen) -> None:
        """Draw the curves with this pen."""
        pixels, joined = self.viewport.to_pixels(curves.points), curves.joined[:-1]
        solid = np.concatenate([pixels[:-1], pixels[1:]], axis=1)[joined]
        self.drawn_lines.append(solid[:2000])
        vertices = np.ascontiguousarray(pixels).view(complex).ravel()
        steps, pattern = np.abs(vertices[1:] - vertices[:-1]) * joined, pen.dashPattern()
        work = (steps.sum() + 8 * len(steps)) * (2 if pattern else 1)
        if self.on_screen and work > _MAX_THICK_LENGTH:
            self.painter.strokePath(self._path(curves), QPen(pen.color(), 0, pen.style()))
            return
        pen = QPen(pen)
        # Qt draws separate lines several times faster than a polyline, but not their corners.
        if self.dragging and len(solid) and len(pattern) in (0, 2):
            if pattern:
                dash, gap = (each * pen.widthF() for each in pattern)
                solid = _dashes(vertices, steps, curves.joined, dash, gap)
                pen.setStyle(SOLID)
            self._lines(solid, pen)
            return
        pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)  # far quicker, and the turns are slight
        self.painter.setPen(pen)
        for start, end in curves.spans():
            self.painter.drawPolyline(polygon(pixels[start:end]))

    def _path(self, curves: Curves) -> QPainterPath:
        pixels, path = self.viewport.to_pixels(curves.points), QPainterPath()
        for start, end in curves.spans():
            path.addPolygon(polygon(pixels[start:end]))
        return path

    def curve(self, places: Floats, pen: QPen) -> None:
        """Stroke a curve that lies within the view."""
        self.painter.setPen(pen)
        self.painter.drawPolyline(polygon(self.viewport.to_pixels(places)))

    def segments(self, starts: ArrayLike, ends: ArrayLike, pen: QPen) -> None:
        """Draw a straight segment from each start to its end, cut to the view."""
        pairs = clip_segments(
            np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2)), self.viewport.view
        )
        pixels = np.hstack([self.viewport.to_pixels(side) for side in pairs])
        self.drawn_lines.append(pixels[:200])
        self._lines(pixels, pen)

    def _lines(self, pixels: Floats, pen: QPen) -> None:
        """Draw separate lines, each given as a row x, y, x, y."""
        self.painter.setPen(pen)
        if len(pixels):
            _LINES.resize(len(pixels))
            _LINES.ndarray()[:] = pixels
            self.painter.drawLines(*_LINES.drawargs())

    def convex_polygon(self, corners: Floats, pen: QPen, fill: Colour) -> None:
        """Fill and outline a convex polygon, which may reach outside the view, or be flat."""
        view, inside = self.viewport.view, corners
        for axis, low, high in (((1, 0), view.left, view.right), ((0, 1), view.bottom, view.top)):
            inside = clip_polygon(inside, Hyperplane(np.array(axis, dtype=float), 0), low, high)
        self.fill(inside, fill)
        self.segments(corners, np.roll(corners, 1, axis=0), pen)

    def arrow(self, start: ArrayLike, end: ArrayLike, pen: QPen) -> None:
        tail, tip = self.viewport.to_pixels(start), self.viewport.to_pixels(end)
        if (length := float(np.hypot(*(tip - tail)))) < 1:
            return
        along = (tip - tail) / length * min(length, 5 * self.scale + 3 * pen.widthF())
        across = along[::-1] * (0.45, -0.45)
        self.segments(start, self.viewport.to_plane(tip - 0.9 * along), pen)
        if self.viewport.in_view(tip[None], 20)[0]:
            self.painter.setPen(NO_PEN)
            self.painter.setBrush(pen.color())
            head = np.array([tip, tip - along + across, tip - along - across])
            self.painter.drawPolygon(polygon(head))

    def circles(self, X: ArrayLike, radius: float, pen: QPen, fill: Colour | None = None) -> None:
        """Draw a circle around each point, with a radius in pixels."""
        pixels, radius = self.viewport.to_pixels(np.reshape(X, (-1, 2))), radius * self.scale
        self.painter.setPen(pen)
        self.painter.setBrush(NO_BRUSH if fill is None else QColor(fill))
        for x, y in pixels[self.viewport.in_view(pixels, radius)].tolist():
            self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def tag(
        self, anchors: ArrayLike, text: str, colour: Colour, size: float = 16, away: float = 8
    ) -> None:
        """Ask for a label near one of these points. It is placed once all else has been drawn."""
        pixels = self.viewport.to_pixels(np.reshape(anchors, (-1, 2)))
        if len(pixels := pixels[self.viewport.in_view(pixels)]):
            self.tags.append(Tag(pixels, " ".join(text.split()), colour, size, away * self.scale))

    def image(self, pixels: QRectF, image: QImage, smooth: bool = True) -> None:
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # no JPEG in a PDF
        self.painter.setBrush(QColor(self.theme.paper))  # in a PDF, it lends its opacity
        self.painter.drawImage(pixels, image)
        self.painter.restore()

    def label_backdrop(self, pixels: QRectF) -> None:
        """Paint a translucent background, which makes a label readable over lines."""
        self.painter.setPen(NO_PEN)
        self.painter.setBrush(faded(self.theme.paper, 0.88))
        self.painter.drawRoundedRect(pixels, 4, 4)

    def fitted_text(
        self, pixels: QRectF, text: str, colour: Colour, size: int, bold: bool = False
    ) -> None:
        """Write one centred line, in smaller type if need be, or else cut short."""
        text, size = _fit_text(text, pixels.width(), self._family, size, self.scale, bold)
        self.use_font(size, bold)
        self.text(pixels, text, colour, Qt.AlignmentFlag.AlignCenter)

    def text(self, pixels: QRectF, text: str, colour: Colour, align: Qt.AlignmentFlag) -> None:
        self.painter.setPen(QColor(colour))
        self.painter.drawText(pixels, align | Qt.TextFlag.TextDontClip, text)
