"""The regions of several classes, and where their votes are tied."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.palette import class_colour
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.contours import Curves
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.regions import TIED, regions

from .boundary import TINT
from .layer import Key, Layer, line_key, swatch_key

_CELLS = (4, 10)  # pixels: the finest, and the coarsest that still draws a smooth border
_MOST_VALUES = 250_000  # of all the problems' f together, in one frame


class ClassRegions(Layer):
    def __init__(self) -> None:
        self._of: object = None
        self._found: dict[int, tuple[Curves, Curves]] = {}

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if not frame.overview or frame.solid:
            return []
        if (trained := frame.trained) is None:
            return [Key("solving…")] if frame.stale else []
        theme, viewport = canvas.theme, canvas.viewport
        finest = _CELLS[0] if canvas.on_screen else _CELLS[0] / 3
        width, height = viewport.rect.width(), viewport.rect.height()
        affordable = (width * height * len(trained.class_pairs) / _MOST_VALUES) ** 0.5
        cell = min(max(affordable / (1 if canvas.on_screen else 3), finest), _CELLS[1])
        plane = None if frame.projection.whole else frame.projection
        if (of := (trained.solutions, plane, viewport, cell)) != self._of:
            size = int(width / cell) + 2, int(height / cell) + 2
            self._of, self._found = (
                of,
                regions(trained, frame.projection, viewport.view, *size),
            )

        pen = canvas.pen(theme.ink, 1.6)
        hatch = QBrush(theme.tint(theme.ink, 0.5), Qt.BrushStyle.BDiagPattern)
        if frame.shows(Part.SHADING):
            for code, (inside, _) in self._found.items():
                tint = hatch if code == TIED else theme.tint(class_colour(theme, code), 1.5 * TINT)
                canvas.flood(inside, tint)
        if frame.shows(Part.BOUNDARY):
            for _, border in self._found.values():
                canvas.stroke(border, pen)
        tints = (theme.tint(class_colour(theme, code), 3 * TINT) for code in range(3))
        keys = [
            line_key(canvas, "boundaries", pen, Part.BOUNDARY),
            swatch_key(canvas, "prediction", *tints, part=Part.SHADING),
        ]
        if TIED in self._found and frame.shows(Part.SHADING):
            keys.append(swatch_key(canvas, "tied vote", hatch, part=Part.SHADING))
        return keys
