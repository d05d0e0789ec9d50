"""Speeds up a scatter plot of thousands of points: their markers are cached in one QPixmap, and
only the patches where a point has changed are repainted."""

from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.solver.basics.arrays import Floats, Rows

from .markers import BOUNDED, RING, Marker, Styles

_MOST_PATCHES = 120
_MOST_STACKED = 30_000
_SHEET_COLUMNS = 64


def _topmost(pixels: Floats, styles: Styles, size: QSize, cell: int) -> Styles:
    """Hides all but the last point in each small square, and never a free support vector."""
    columns, rows = size.width() // cell + 3, size.height() // cell + 3
    x = (pixels[:, 0] / cell + 1).clip(0, columns - 1).astype(np.intp)
    y = (pixels[:, 1] / cell + 1).clip(0, rows - 1).astype(np.intp)
    shown = (styles >= 0).nonzero()[0]
    last = np.full(columns * rows, -1)
    last[(y * columns + x)[shown]] = shown
    kept = (styles >= RING) & (styles < RING * BOUNDED)
    kept[last[last >= 0]] = True
    return np.where(kept, styles, np.int16(-1))


class _SpriteSheet:
    """A picture of each style, drawn when it is first needed."""

    def __init__(self, marker: Marker, ratio: float) -> None:
        self.marker, self.ratio = marker, ratio
        self.side = 2 * int(np.ceil(marker.reach * ratio))
        self.picture, self._count = QPixmap(), 0
        self._corners = np.full((RING * (BOUNDED + 1), 2), -1.0)

    def corners(self, styles: Styles) -> Floats:
        """The top left corner of each style's picture on the sheet."""
        if (missing := self._corners[styles, 0] < 0).any():
            self._add(np.unique(styles[missing]).tolist())
        return self._corners.take(styles, axis=0)

    def _add(self, styles: list[int]) -> None:
        rows = (self._count + len(styles)) // _SHEET_COLUMNS + 1
        before, self.picture = self.picture, QPixmap(QSize(_SHEET_COLUMNS, rows) * self.side)
        self.picture.fill(Qt.GlobalColor.transparent)
        with QPainter(self.picture) as painter:
            painter.drawPixmap(0, 0, before)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.ratio, self.ratio)
            for style in styles:
                row, column = divmod(self._count, _SHEET_COLUMNS)
                self._corners[style] = column * self.side, row * self.side
                middle = QPointF(column + 0.5, row + 0.5) * (self.side / self.ratio)
                self.marker.draw(painter, middle, style)
                self._count += 1


class MarkerCache:
    def __init__(self) -> None:
        self._setting: tuple[Viewport, Marker, float] | None = None
        self._pixels: Floats = np.empty((0, 2))
        self._styles: Styles = np.empty(0, dtype=np.int16)
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def paint(self, canvas: Canvas, marker: Marker, pixels: Floats, styles: Styles) -> None:
        """A style below 0 hides its point."""
        ratio = canvas.painter.device().devicePixelRatioF()
        area = canvas.viewport.rect.toRect()
        # On whole device pixels, a marker is a plain copy.
        pixels = np.rint((pixels - (area.left(), area.top())) * ratio)
        if len(styles) > _MOST_STACKED:
            styles = _topmost(pixels, styles, area.size() * ratio, round(2 * ratio))
        fresh = self._setting != (canvas.viewport, marker, ratio)
        if fresh:
            if not self._setting or self._setting[1:] != (marker, ratio):
                self._sheet = _SpriteSheet(marker, ratio)
            self._setting, self._side = (canvas.viewport, marker, ratio), self._sheet.side
            self._picture = QPixmap(area.size() * ratio)
        before = self._pixels, self._styles
        self._pixels, self._styles = pixels, styles
        patches = None if fresh else self._changes(*before)
        if patches is None:
            self._picture.fill(Qt.GlobalColor.transparent)
        with QPainter(self._picture) as painter:
            for patch in [self._picture.rect()] if patches is None else patches:
                self._repaint(painter, patch)
        canvas.painter.drawPixmap(area, self._picture)

    def _changes(self, pixels: Floats, styles: Styles) -> list[QRect] | None:
        """The squares to repaint, or None if it is quicker to start again."""
        if len(styles) != len(self._styles):
            return None
        moved = (pixels[:, 0] != self._pixels[:, 0]) | (pixels[:, 1] != self._pixels[:, 1])
        rows = (moved | (styles != self._styles)).nonzero()[0]
        if len(rows) + np.count_nonzero(moved) > _MOST_PATCHES:
            return None
        centres = np.concatenate([pixels[rows[moved[rows]]], self._pixels[rows]])
        corners = (centres - self._side // 2).clip(-1e6, 1e6).astype(int).tolist()
        return [QRect(x, y, self._side, self._side) for x, y in corners]

    def _repaint(self, painter: QPainter, patch: QRect) -> None:
        painter.setClipRect(patch)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
        painter.fillRect(patch, Qt.GlobalColor.black)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        x, y, half = self._pixels[:, 0], self._pixels[:, 1], self._side // 2
        rows: Rows = ((x > patch.left() - half) & (x <= patch.right() + half)).nonzero()[0]
        near = (y[rows] > patch.top() - half) & (y[rows] <= patch.bottom() + half)
        rows = rows[near & (self._styles[rows] >= 0)]
        if len(rows):
            self._fragments.resize(len(rows))
            table = self._fragments.ndarray()
            table[:, :2] = self._pixels[rows]
            table[:, 2:4] = self._sheet.corners(self._styles[rows])
            table[:, 4:] = (self._side, self._side, 1, 1, 0, 1)
            arguments: tuple[Any, ...] = (*self._fragments.drawargs(), self._sheet.picture)
            painter.drawPixmapFragments(*arguments)
