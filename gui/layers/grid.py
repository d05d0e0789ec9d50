"""The grid. It is a layer, not the axes' own, as it lies over the tints and under the points."""

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.parts import Part

from .layer import Key, Layer


class GridLines(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        painter, viewport, r = canvas.painter, canvas.viewport, canvas.viewport.rect
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for axis in (0, 1) if frame.shows(Part.GRID) and not frame.solid else ():
            values, _ = viewport.grid_lines(axis, canvas.scale)
            pixels = viewport.to_pixels(np.column_stack([values, values]))[:, axis]
            for value, at in zip(values, pixels.tolist(), strict=True):
                painter.setPen(faded(canvas.theme.ink, 0.3 if value == 0 else 0.08))
                ends = (r.left(), at, r.right(), at) if axis else (at, r.top(), at, r.bottom())
                painter.drawLine(QLineF(*ends))
        if frame.number_line:
            left, right = viewport.corners()[:2] * (1, 0)
            canvas.segments(left, right, canvas.pen(canvas.theme.muted, 2))
        return []
