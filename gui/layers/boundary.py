"""The boundary, its margins, the band between them and the tinted sides."""

import math

from PySide6.QtGui import QColor

from solver.boundary import Hyperplane

from ..frame import Frame
from ..plot.canvas import DASHED, DOTTED, Canvas, is_straight
from ..theme import faded
from .layer import Key, Layer, line_key

_TINT = 0.07


class Regions(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if (optimum := frame.optimum) is None:
            return []
        f, theme, whole = optimum.boundary, canvas.theme, [canvas.viewport.corners()]
        positive, negative = theme.tint(theme.positive, _TINT), theme.tint(theme.negative, _TINT)
        band = faded(theme.ink, 0.075)
        if optimum.norm == 0:
            canvas.fill(
                whole, positive if f.b > 0 else negative if f.b < 0 else QColor(theme.paper)
            )
        elif isinstance(f, Hyperplane) and is_straight(f):
            canvas.between(f, 0, math.inf, positive)
            canvas.between(f, -math.inf, 0, negative)
            canvas.between(f, -1, 1, band)
        else:
            canvas.fill(whole, negative)
            canvas.fill(canvas.contours(f).positive, positive)
            canvas.fill(canvas.contours(f).band, band)
        return []


class BoundaryLines(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        theme = canvas.theme
        if frame.stale and (old := frame.stale.optimum) and old.norm and not frame.concealed:
            pen = canvas.pen(faded(theme.ink, 0.4), 1.5, DOTTED)
            canvas.level(old.boundary, 0, pen)
            return [line_key(canvas, "out of date; solving…", pen)]
        if (optimum := frame.optimum) is None:
            return []
        if optimum.norm == 0:
            return [Key("w = 0: no boundary")]
        for level in (-1, 1):
            canvas.level(optimum.boundary, level, canvas.pen(theme.of_class(level), 1.5, DASHED))
        pen = canvas.pen(theme.ink, 2.4)
        canvas.level(optimum.boundary, 0, pen)
        return [
            line_key(canvas, "boundary f = 0", pen),
            line_key(canvas, "margins f = ±1", canvas.pen(theme.muted, 1.5, DASHED)),
        ]


class SketchLines(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if (sketch := frame.sketch) is None:
            return []
        pen = canvas.pen(canvas.theme.accent, 2.4)
        if sketch.boundary:
            canvas.level(sketch.boundary, 0, pen)
            for level in (-1, 1):
                canvas.level(sketch.boundary, level, canvas.pen(canvas.theme.accent, 1.2, DOTTED))
        canvas.rings(frame.scene.X[list(sketch.rows)], 21, pen)
        return [line_key(canvas, sketch.label, pen)]
