"""Speeds up a scatter plot of thousands of points: their markers are cached in one QPixmap, and
only the patches where a point has changed are repainted. A point's *style* is an integer that
encodes how its marker looks; see `markers.Styles`."""

from itertools import pairwise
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
_MOST_WITHOUT_HIDING = 30_000
_SHEET_COLUMNS = 64
_OUTWARDS = np.array([-1, -1, 1, 1])
_CLEAR, _ANY_COLOUR = QPainter.CompositionMode.CompositionMode_Clear, Qt.GlobalColor.black
_OVER = QPainter.CompositionMode.CompositionMode_SourceOver


def _hide_covered(pixels: Floats, styles: Styles, size: QSize, cell: int) -> Styles:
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
        self.marker, self.pixel_ratio = marker, ratio
        self.side = 2 * int(np.ceil(marker.max_radius * ratio))
        self.picture, self._count = QPixmap(), 0
        self._corners = np.full((RING * (BOUNDED + 1), 2), -1.0)

    def corners(self, styles: Styles) -> Floats:
        """The top left corner of each style's picture on the sheet."""
        if (missing := self._corners[styles, 0] < 0).any():
            self._add_sprites(np.unique(styles[missing]).tolist())
        return self._corners.take(styles, axis=0)

    def _add_sprites(self, styles: list[int]) -> None:
        rows = (self._count + len(styles)) // _SHEET_COLUMNS + 1
        if rows * self.side > self.picture.height():
            before, self.picture = self.picture, QPixmap(QSize(_SHEET_COLUMNS, rows) * self.side)
            self.picture.fill(Qt.GlobalColor.transparent)
            with QPainter(self.picture) as painter:
                painter.drawPixmap(0, 0, before)
        with QPainter(self.picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.pixel_ratio, self.pixel_ratio)
            for style in styles:
                row, column = divmod(self._count, _SHEET_COLUMNS)
                self._corners[style] = column * self.side, row * self.side
                middle = QPointF(column + 0.5, row + 0.5) * (self.side / self.pixel_ratio)
                self.marker.draw(painter, middle, style)
                self._count += 1


class MarkerCache:
    """A picture of all the markers, kept from one painting to the next."""

    def __init__(self) -> None:
        self._painted_for: tuple[Viewport, Marker, float] | None = None
        self._pixels: Floats = np.empty((0, 2))
        self._styles: Styles = np.empty(0, dtype=np.int16)
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def paint(self, canvas: Canvas, marker: Marker, pixels: Floats, styles: Styles) -> None:
        """Paint a marker of each style at each pixel. A style below 0 hides its point."""
        ratio = canvas.painter.device().devicePixelRatioF()
        area = canvas.viewport.rect.toRect()
        # On whole device pixels, a marker is a plain copy.
        pixels = np.rint((pixels - (area.left(), area.top())) * ratio)
        if len(styles) > _MOST_WITHOUT_HIDING:
            styles = _hide_covered(pixels, styles, area.size() * ratio, round(2 * ratio))
        fresh = self._painted_for != (canvas.viewport, marker, ratio)
        if fresh:
            if not self._painted_for or self._painted_for[1:] != (marker, ratio):
                self._sheet = _SpriteSheet(marker, ratio)
            self._painted_for = (canvas.viewport, marker, ratio)
            self._picture = QPixmap(area.size() * ratio)
        before = self._pixels, self._styles
        self._pixels, self._styles = pixels, styles
        patches = None if fresh else self._changed_patches(*before)
        if patches is None:
            self._picture.fill(Qt.GlobalColor.transparent)
            patches = np.array([[0, 0, self._picture.width(), self._picture.height()]])
        if len(patches):
            self._repaint(patches)
        canvas.painter.drawPixmap(area, self._picture)

    def _changed_patches(self, old_pixels: Floats, old_styles: Styles) -> Rows | None:
        """Returns the squares in which a marker has changed, each as its left, top, right and
        bottom edges; or None if it is quicker to repaint everything."""
        pixels, styles = self._pixels, self._styles
        if len(old_styles) != len(styles):
            return None
        moved = (pixels[:, 0] != old_pixels[:, 0]) | (pixels[:, 1] != old_pixels[:, 1])
        rows = (moved | (styles != old_styles)).nonzero()[0]
        if len(rows) + np.count_nonzero(moved) > _MOST_PATCHES:
            return None
        centres = np.concatenate([old_pixels[rows[moved[rows]]], pixels[rows]])
        corners, half = centres.clip(-1e6, 1e6).astype(np.intp), self._sheet.side // 2
        return np.concatenate([corners - half, corners + half], axis=1)

    def _repaint(self, patches: Rows) -> None:
        """Clear each patch, and draw the markers that reach into it."""
        side = self._sheet.side
        left, top, right, bottom = (patches + side // 2 * _OUTWARDS).T.astype(float)
        x, y = self._pixels.T
        in_column = (x > left[:, None]) & (x < right[:, None])
        patch, rows = np.divmod(in_column.ravel().nonzero()[0], len(x))
        reaches = (y[rows] > top[patch]) & (y[rows] < bottom[patch]) & (self._styles[rows] >= 0)
        rows, ends = rows[reaches], patch[reaches].searchsorted(np.arange(len(patches) + 1))
        fragments = np.empty((len(rows), 10))
        fragments[:, :2] = self._pixels[rows]
        fragments[:, 2:4] = self._sheet.corners(self._styles[rows])
        fragments[:, 4:] = (side, side, 1, 1, 0, 1)
        with QPainter(self._picture) as painter:
            for edges, span in zip(patches.tolist(), pairwise(ends.tolist()), strict=True):
                self._draw_patch(painter, edges, fragments[slice(*span)])

    def _draw_patch(self, painter: QPainter, edges: list[int], fragments: Floats) -> None:
        left, top, right, bottom = edges
        painter.setClipRect(patch := QRect(left, top, right - left, bottom - top))
        painter.setCompositionMode(_CLEAR)
        painter.fillRect(patch, _ANY_COLOUR)
        painter.setCompositionMode(_OVER)
        if len(fragments):
            self._fragments.resize(len(fragments))
            self._fragments.ndarray()[:] = fragments
            arguments: tuple[Any, ...] = (*self._fragments.drawargs(), self._sheet.picture)
            painter.drawPixmapFragments(*arguments)
