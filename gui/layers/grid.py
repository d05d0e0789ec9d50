"""Draws the plot's grid lines, over the tinted decision regions and under the points."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.parts import Part

from .layer import Layer, LegendRow


class GridLines(Layer):
    def __init__(self) -> None:
        self._cache_key: object = None
        self._lines: dict[float, list[QLineF]] = {}

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if (key := (canvas.viewport, canvas.scale)) != self._cache_key:
            self._cache_key, self._lines = key, _lines_by_opacity(*key)
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if frame.shows(Part.GRID) and not frame.is_3d:
            for opacity, lines in self._lines.items():
                canvas.painter.setPen(faded(canvas.theme.ink, opacity))
                canvas.painter.drawLines(lines)
        if frame.is_number_line:
            left, right = canvas.viewport.corners()[:2] * (1, 0)
            canvas.segments(left, right, canvas.pen(canvas.theme.muted, 2))
        return []


def _lines_by_opacity(viewport: Viewport, scale: float) -> dict[float, list[QLineF]]:
    """The grid's lines in pixels, by their opacity. Those through the origin are stronger."""
    lines, r = defaultdict(list), viewport.rect
    for axis in (0, 1):
        values, _ = viewport.grid_lines(axis, scale)
        pixels = viewport.to_pixels(np.column_stack([values, values]))[:, axis]
        for value, at in zip(values, pixels.tolist(), strict=True):
            ends = (r.left(), at, r.right(), at) if axis else (at, r.top(), at, r.bottom())
            lines[0.3 if value == 0 else 0.08].append(QLineF(*ends))
    return lines
