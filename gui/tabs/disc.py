"""The pictures of shattering: the points in the unit disc, and a small disc per labelling."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath

from marginlab.gui.drawing.canvas import DASHED, NO_BRUSH, Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.layers.markers import Marker
from marginlab.gui.plot.pointing import arrow, nearest, pixel_of
from marginlab.gui.plot.surface import Gesture
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.display import View
from marginlab.solver.study.shattering import Labelling

from .drawing import Drawing

_VIEW = View(-1.2, 1.2, -1.2, 1.2)


def paint_disc(canvas: Canvas, X: Floats, labelling: Labelling, rho: float, size: float) -> None:
    """The maximum-margin line with its margin, and dashed lines at the distance ρ from it."""
    painter, theme, viewport = canvas.painter, canvas.theme, canvas.viewport
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    disc, radius = QPainterPath(), 1 / viewport.unit[0]
    disc.addEllipse(viewport.rect.center(), radius, radius)
    painter.fillPath(disc, theme.tint(theme.ink, 0))
    if line := labelling.line:
        painter.setClipPath(disc)
        canvas.between(line, -1, 1, theme.tint(theme.good if labelling.reaches else theme.bad, 0.2))
        canvas.level(line, 0, canvas.pen(theme.ink, size / 3))
        for side in (-1, 1):
            shifted = replace(line, b=line.b + side * rho / labelling.margin)
            canvas.level(shifted, 0, canvas.pen(theme.ink, 1, DASHED))
        painter.setClipping(False)
    painter.setPen(canvas.pen(theme.muted, 1))
    painter.setBrush(NO_BRUSH)
    painter.drawPath(disc)
    marker = Marker(theme, size * theme.scale)
    for (x, y), label in zip(viewport.to_pixels(X).tolist(), labelling.y, strict=True):
        marker.draw(painter, QPointF(x, y), int(label > 0))


class _DiscDrawing(Drawing):
    X, rho, chosen = np.empty((0, 2)), 0.0, 0
    labellings: tuple[Labelling, ...] = ()

    def show_labellings(
        self, X: Floats, rho: float, labellings: tuple[Labelling, ...], chosen: int
    ) -> None:
        if len(labellings) != len(self.labellings):
            self.updateGeometry()
        self.X, self.rho, self.labellings, self.chosen = X, rho, labellings, chosen
        self.redraw()

    def mapping(self) -> Viewport:
        return Viewport.showing(_VIEW, self.whole)


class _Carry(Gesture):
    def __init__(self, disc: "Disc", at: Floats) -> None:
        super().__init__(at)
        self.disc, self.before = disc, disc.X[disc.held].copy()

    def move(self, to: Floats) -> None:
        self.disc.moved.emit(self.disc.held, self.disc.mapping().to_plane(to))

    def cancel(self) -> None:
        self.disc.moved.emit(self.disc.held, self.before)


class Disc(_DiscDrawing):
    moved = Signal(int, object)
    """A point, and where it is wanted."""

    def __init__(self, document: Document) -> None:
        tip = "Drag a point. Or choose one with Space, and move it with the arrow keys"
        super().__init__(document, "Points in the unit disc", tip, lines=9, stretch=1)
        self._held = 0

    @property
    def held(self) -> int:
        return self._held % len(self.X)

    def draw(self, canvas: Canvas) -> None:
        paint_disc(canvas, self.X, self.labellings[self.chosen], self.rho, 6)
        if canvas.on_screen and self.hasFocus():
            canvas.rings(self.X[self.held], 10, canvas.pen(canvas.theme.accent, 2))

    def begin(self, event: QMouseEvent) -> Gesture | None:
        at = pixel_of(event)
        row = nearest(self.mapping().to_pixels(self.X), at, self.fontMetrics().height())
        if row is None:
            return None
        self._held = row
        self.redraw()
        return _Carry(self, at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not self.gesture:
            self._held = self.held + 1
            self.redraw()
        elif (step := arrow(event)) is not None:
            self.moved.emit(self.held, self.X[self.held] + step * (0.02, -0.02))
        else:
            event.ignore()


class LabellingGallery(_DiscDrawing):
    picked = Signal(int)

    COLUMNS = 4

    def __init__(self, document: Document) -> None:
        tip = "Each labelling's best margin, and whether it reaches ρ. Click one to enlarge it"
        super().__init__(document, "Every labelling", tip, lines=5.5)

    def cell(self, k: int) -> QRect:
        # A height that shrank with the width would make the dock's scroll bar come and go forever.
        width, height = int(self.whole.width()) // self.COLUMNS, super().sizeHint().height()
        if len(self.labellings) > 2 * self.COLUMNS:  # all sixteen must fit on a projector
            height = height * 3 // 4
        return QRect(k % self.COLUMNS * width, k // self.COLUMNS * height, width, height)

    def sizeHint(self) -> QSize:
        return QSize(200, self.cell(max(0, len(self.labellings) - 1)).bottom() + 1)

    def caption(self, k: int) -> str:
        each = self.labellings[k]
        margin = show(each.margin, self.document.fractions, 3) if each.margin else "no line"
        return f"{'✓' if each.reaches else '✗'} {margin}"

    def draw(self, canvas: Canvas) -> None:
        painter, theme, text = canvas.painter, canvas.theme, self.fontMetrics().height() + 2
        font, needed = self.font(), self.fontMetrics().horizontalAdvance("✓ 0.0000")
        font.setPointSizeF(font.pointSizeF() * min(1, max(0.3, self.cell(0).width() / needed)))
        painter.setFont(font)
        for k, each in enumerate(self.labellings):
            cell = QRectF(self.cell(k))
            if k == self.chosen:
                painter.setPen(canvas.pen(theme.accent, 2 if self.hasFocus() else 1))
                painter.setBrush(NO_BRUSH)
                painter.drawRoundedRect(cell.adjusted(1, 1, -1, -1), 4, 4)
            small = Viewport.showing(_VIEW, cell.adjusted(0, 0, 0, -text))
            paint_disc(Canvas(painter, small, theme), self.X, each, self.rho, 4)
            below = cell.adjusted(0, cell.height() - text - 2, 0, -2)
            colour = theme.good if each.reaches else theme.bad
            canvas.text(below, self.caption(k), colour, Qt.AlignmentFlag.AlignCenter)

    def begin(self, event: QMouseEvent) -> None:
        for k in range(len(self.labellings)):
            if self.cell(k).contains(event.position().toPoint()):
                self.picked.emit(k)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := arrow(event)) is not None:
            right, down = np.sign(step).tolist()
            self.picked.emit((self.chosen + right + down * self.COLUMNS) % len(self.labellings))
        else:
            event.ignore()
