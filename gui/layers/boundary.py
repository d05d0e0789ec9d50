"""The boundary, its margins, the band between them and the tinted sides."""

import math

from marginlab.gui.drawing.canvas import DASHED, DOTTED, Canvas, is_straight
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.boundary import Boundary, Hyperplane
from marginlab.solver.scene.scene import Scene

from .heat_map import HeatMap
from .layer import Key, Layer, line_key

_TINT = 0.07


class Regions(Layer):
    def shown(self, scene: Scene) -> bool:
        return HeatMap.name not in scene.display.overlays  # a tint would falsify its colours

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if (optimum := frame.optimum) is None:
            return []
        if optimum.norm:
            return paint_regions(canvas, optimum.boundary)
        if optimum.b:
            theme = canvas.theme
            canvas.fill([canvas.viewport.corners()], theme.tint(theme.of_class(optimum.b), _TINT))
        return []


def paint_regions(canvas: Canvas, f: Boundary) -> list[Key]:
    theme = canvas.theme
    positive, negative = theme.tint(theme.positive, _TINT), theme.tint(theme.negative, _TINT)
    band = faded(theme.ink, 0.075)
    if isinstance(f, Hyperplane) and is_straight(f):
        canvas.between(f, 0, math.inf, positive)
        canvas.between(f, -math.inf, 0, negative)
        canvas.between(f, -1, 1, band)
        return []
    found = canvas.contours(f)
    if found.undefined or found.undecided:
        canvas.flood(found.decided, negative)
    else:
        canvas.fill([canvas.viewport.corners()], negative)
    canvas.flood(found.positive, positive)
    canvas.flood(found.band, band)
    if found.undefined:
        return [Key("no tint: Φ is undefined")]
    return [Key("no tint: f is 0, to rounding")] if found.undecided else []


def paint_lines(canvas: Canvas, f: Boundary) -> list[Key]:
    theme = canvas.theme
    for level in (-1, 1):
        canvas.level(f, level, canvas.pen(theme.of_class(level), 1.5, DASHED))
    pen = canvas.pen(theme.ink, 2.4)
    canvas.level(f, 0, pen)
    return [
        line_key(canvas, "boundary f = 0", pen),
        line_key(canvas, "margins f = ±1", canvas.pen(theme.muted, 1.5, DASHED)),
    ]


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
        return paint_lines(canvas, optimum.boundary)


class SketchLines(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if (sketch := frame.sketch) is None:
            return []
        pen = canvas.pen(canvas.theme.accent, 2.4)
        if sketch.boundary:
            canvas.level(sketch.boundary, 0, pen)
            for level in (-1, 1):
                canvas.level(sketch.boundary, level, canvas.pen(canvas.theme.accent, 1.2, DOTTED))
        canvas.rings(frame.X[list(sketch.rows)], 21, pen)
        return [line_key(canvas, sketch.label, pen)]
