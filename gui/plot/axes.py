"""The base of plots with two labelled axes, built from a pyqtgraph ViewBox.

A PlotItem would add a menu of some forty widgets, which is never shown and slows the start.
"""

from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPen

from marginlab.gui.drawing.canvas import NO_BRUSH, NO_PEN, Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.theme import Theme
from marginlab.solver.scene.display import ViewRange

from .canvas_view import CanvasView

_CENTRE = Qt.AlignmentFlag.AlignCenter
_AXIS_GAP = 3  # pixels between an axis and the box, so that a drag does not repaint the axis
_OVERHANG = 100  # pyqtgraph drops a number that reaches beyond its axis's bounds


@dataclass(frozen=True)
class AxisLabels:
    """The labelled ticks and the title of an axis."""

    ticks: dict[float, str]
    title: str = ""


class _Box(pg.ViewBox):  # type: ignore[misc]  # pyqtgraph has no type hints
    def boundingRect(self) -> QRectF:
        return QRectF(self.rect())  # pyqtgraph adds half a pixel, which the layers would paint


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, plot: "AxesView", upright: bool) -> None:
        self._plot, self._is_vertical, self._labels = plot, upright, AxisLabels({})
        super().__init__("left" if upright else "bottom", pen=QPen(NO_PEN), linkView=plot.box)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, tickTextOffset=5 if upright else _AXIS_GAP)

    def boundingRect(self) -> QRectF:
        right, top = (-_AXIS_GAP, -_OVERHANG) if self._is_vertical else (_OVERHANG, _AXIS_GAP)
        return QRectF(self.rect()).adjusted(-_OVERHANG, top, right, _OVERHANG)

    def tickValues(self, *_: float) -> list[tuple[None, list[float]]]:
        return [(None, list(self._labels.ticks))]

    def tickStrings(self, values: list[float], *_: object) -> list[str]:
        return [self._labels.ticks[value] for value in values]

    def paint(self, painter: QPainter, *_: object) -> None:
        """Paint directly: pyqtgraph replays a QPicture, whose size depends on the device's dpi."""
        canvas = self._plot.canvas(painter)
        canvas.use_font(12)
        self._labels = self._plot.axis_labels(canvas, int(self._is_vertical))
        if specs := self.generateDrawSpecs(painter):
            line, _marks, numbers = specs
            room = self.mapRectFromScene(self._plot.full_rect)
            for box, _flags, _text in numbers:  # none is cut off, or runs into a heading
                box.moveRight(min(box.right(), room.right() - 1))
                box.moveTop(max(box.top(), -2))
            self.drawPicture(painter, line, [], numbers)
        self._paint_title(canvas)

    def _paint_title(self, canvas: Canvas) -> None:
        """Write the title as plain text. pyqtgraph's label would read a column's name as HTML."""
        r, s = self.rect(), canvas.scale
        length = r.height() if self._is_vertical else r.width()
        title = " ".join(self._labels.title.split())
        title = canvas.use_font(14).elidedText(title, Qt.TextElideMode.ElideRight, length)
        if not self._is_vertical:
            box = QRectF(0, 18 * s, length, r.height() - 20 * s)
        else:
            box = QRectF(-length / 2, 0, length, 18 * s)
            canvas.painter.setClipping(False)
            canvas.painter.translate(0, length / 2)
            if len(title) > 2:
                canvas.painter.rotate(-90)
            else:
                canvas.painter.translate(14 * s, -9 * s)
        canvas.text(box, title, canvas.theme.ink, _CENTRE)


class AxesView(CanvasView):
    """A plot with two axes. Its box keeps the range and the aspect, and clips the items in it."""

    shows_focus = True
    plot_area: QRectF | None = None
    """The rectangle that the box and its axes fill. None stands for the whole widget."""

    def __init__(self, theme: Theme, view: ViewRange) -> None:
        super().__init__(theme)
        self.view = view
        """The requested range. With an equal aspect, the box shows more along one axis."""
        self.box = _Box(defaultPadding=0, enableMenu=False, enableMouse=False)
        self.bottom, self.left = _Axis(self, upright=False), _Axis(self, upright=True)
        for item in (self.box, self.bottom, self.left):
            self.addItem(item)
        self.add_drawing(self._paint_frame)
        self._mapping = Viewport(view, self.full_rect)

    def margins(self) -> QMarginsF:
        """Returns the room for the axes. It never depends on the ticks, so the box never shifts."""
        return QMarginsF(round(64 * self.theme.scale), 8, 8, round(40 * self.theme.scale))

    def axis_labels(self, canvas: Canvas, axis: int) -> AxisLabels:
        """Returns the ticks and title of the horizontal axis (0) or the vertical one (1)."""
        raise NotImplementedError

    def mapping(self) -> Viewport:
        return self._mapping

    def set_view(self, view: ViewRange) -> None:
        self.view = view
        self.lay_out()

    def lay_out(self) -> None:
        view, margins = self.view, self.margins()
        room = self.full_rect if self.plot_area is None else self.plot_area
        area = room.marginsRemoved(margins)
        area.setSize(area.size().expandedTo(QSizeF(1, 1)))
        self.box.setGeometry(area)
        self.box.setAspectLocked(view.equal_aspect)
        self.box.setRange(xRange=(view.left, view.right), yRange=(view.bottom, view.top))
        (left, right), (bottom, top) = (map(float, ends) for ends in self.box.viewRange())
        self._mapping = Viewport(ViewRange(left, right, bottom, top, view.equal_aspect), area)

        self.left.setWidth(margins.left())
        self.left.setGeometry(0, area.top(), margins.left(), area.height())
        self.bottom.setHeight(margins.bottom())
        self.bottom.setGeometry(area.left(), area.bottom(), area.width(), margins.bottom())
        for axis in (self.left, self.bottom):
            if axis.textPen().color() != self.theme.muted:
                axis.setTextPen(self.theme.muted)
        super().lay_out()

    def redraw(self) -> None:
        """Repaint within the axes."""
        self.viewport().update(self._mapping.rect.toRect().adjusted(-1, -1, 1, 1))

    def _paint_frame(self, canvas: Canvas) -> None:
        focused = self.shows_focus and canvas.on_screen and self.hasFocus()
        plain = canvas.theme.tint(canvas.theme.ink, 0.35)
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, not canvas.on_screen)
        canvas.painter.setPen(self.palette().highlight().color() if focused else plain)
        canvas.painter.setBrush(NO_BRUSH)
        canvas.painter.drawRect(canvas.viewport.rect.adjusted(-0.5, -0.5, 0.5, 0.5))
