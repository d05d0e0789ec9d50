"""The shattering lab's pictures: the unit disc with its points, and a small one per labelling."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from solver.arrays import Floats
from solver.lectures.shattering import Labelling
from solver.numbers import show
from solver.scene import View

from ..document import Document
from ..layers.markers import Marker
from ..plot.canvas import DASHED, NO_BRUSH, Canvas
from ..plot.viewport import Viewport
from ..widgets import described

_VIEW = View(-1.2, 1.2, -1.2, 1.2)
_KEY = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    _KEY.Key_Left: (-1, 0),
    _KEY.Key_Right: (1, 0),
    _KEY.Key_Up: (0, 1),
    _KEY.Key_Down: (0, -1),
}


def _paint_disc(canvas: Canvas, X: Floats, labelling: Labelling, rho: float, size: float) -> None:
    """The best line in its band, and dashed lines at ρ from it, which no point may be between."""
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


class _Picture(QWidget):
    def __init__(self, document: Document, name: str, tip: str) -> None:
        super().__init__()
        self.document = document
        self.X, self.rho, self.chosen = np.empty((0, 2)), 0.0, 0
        self.labellings: tuple[Labelling, ...] = ()
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_lab(
        self, X: Floats, rho: float, labellings: tuple[Labelling, ...], chosen: int
    ) -> None:
        if len(labellings) != len(self.labellings):
            self.updateGeometry()
        self.X, self.rho, self.labellings, self.chosen = X, rho, labellings, chosen
        self.update()

    def canvas(self, painter: QPainter, box: QRect) -> Canvas:
        return Canvas(painter, Viewport.showing(_VIEW, QRectF(box)), self.document.appearance.theme)


class Disc(_Picture):
    moved = Signal(int, object)
    """A point, and where it is wanted."""

    def __init__(self, document: Document) -> None:
        tip = "Drag a point. Or choose one with Space, and move it with the arrow keys"
        super().__init__(document, "Points in the unit disc", tip)
        self.held = 0
        self._dragging = False

    def sizeHint(self) -> QSize:
        return QSize(1, 1) * (9 * self.fontMetrics().height())

    def mapping(self) -> Viewport:
        return Viewport.showing(_VIEW, QRectF(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = self.canvas(painter, self.rect())
            _paint_disc(canvas, self.X, self.labellings[self.chosen], self.rho, 6)
            if self.hasFocus():
                canvas.rings(
                    self.X[self.held % len(self.X)], 10, canvas.pen(canvas.theme.accent, 2)
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        away = np.hypot(*(self.mapping().to_pixels(self.X) - event.position().toTuple()).T)
        self._dragging = away.min() <= self.fontMetrics().height()
        if self._dragging:
            self.held = int(away.argmin())
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            at = event.position()
            self.moved.emit(self.held, self.mapping().to_plane((at.x(), at.y())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.held = (self.held + (event.key() == _KEY.Key_Space)) % len(self.X)
        self.update()
        if event.key() in _ARROWS:
            step = 0.2 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 0.02
            self.moved.emit(self.held, self.X[self.held] + step * np.array(_ARROWS[event.key()]))
        elif event.key() != _KEY.Key_Space:
            event.ignore()


class Gallery(_Picture):
    picked = Signal(int)

    COLUMNS = 4

    def __init__(self, document: Document) -> None:
        tip = "Each labelling's best margin, and whether it reaches ρ. Click one to enlarge it"
        super().__init__(document, "Every labelling", tip)

    def cell(self, k: int) -> QRect:
        # A height that shrank with the width would make the dock's scroll bar come and go forever.
        width, height = self.width() // self.COLUMNS, round(5.5 * self.fontMetrics().height())
        return QRect(k % self.COLUMNS * width, k // self.COLUMNS * height, width, height)

    def sizeHint(self) -> QSize:
        return QSize(200, self.cell(max(0, len(self.labellings) - 1)).bottom() + 1)

    def caption(self, k: int) -> str:
        each = self.labellings[k]
        margin = show(each.margin, self.document.fractions, 3) if each.margin else "no line"
        return f"{'✓' if each.reaches else '✗'} {margin}"

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, text = self.document.appearance.theme, self.fontMetrics().height() + 2
        font, needed = self.font(), self.fontMetrics().horizontalAdvance("✓ 0.0000")
        font.setPointSizeF(font.pointSizeF() * min(1, max(0.3, self.cell(0).width() / needed)))
        with QPainter(self) as painter:
            painter.setFont(font)
            for k, each in enumerate(self.labellings):
                cell = self.cell(k)
                canvas = self.canvas(painter, cell.adjusted(0, 0, 0, -text))
                if k == self.chosen:
                    painter.setPen(canvas.pen(theme.accent, 2 if self.hasFocus() else 1))
                    painter.setBrush(NO_BRUSH)
                    painter.drawRoundedRect(cell.adjusted(1, 1, -1, -1), 4, 4)
                _paint_disc(canvas, self.X, each, self.rho, 4)
                below = QRectF(cell.adjusted(0, cell.height() - text - 2, 0, -2))
                colour = theme.good if each.reaches else theme.bad
                canvas.text(below, self.caption(k), colour, Qt.AlignmentFlag.AlignCenter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for k in range(len(self.labellings)):
            if self.cell(k).contains(event.position().toPoint()):
                self.picked.emit(k)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            right, up = _ARROWS[event.key()]
            self.picked.emit((self.chosen + right - up * self.COLUMNS) % len(self.labellings))
        else:
            event.ignore()
