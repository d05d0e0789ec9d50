"""A line of the user's own, with its fat band, judged beside the optimum."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from marginlab.gui.drawing.canvas import DOTTED, NO_BRUSH, Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import counted, show_fixed, show_sum
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line
from marginlab.solver.study.geometry import perpendiculars
from marginlab.solver.study.own_line import Verdict

from .layer import Handle, Key, Layer, line_key
from .overlay import (
    CROSS,
    GuardedKey,
    along,
    cross_key,
    paint_glyph,
    roomiest,
    without_optimum,
)

_KNOB, _GRIP = 7, 7  # pixels: a knob's radius, and how far off the mouse may be
_KNOB_SHARES = ((0.2, 0.27, 0.14, 0.34), (0.7, 0.77, 0.63, 0.86))  # of the line, best first
_LIMITING = 15
_MOST_MARKED = 60


class YourLine(Layer):
    name = "own_line"
    title = "&Your Line"
    key = "1"
    tip = "Drag a line of your own and make it fat. The optimum is hidden until you reveal it"
    straight_only = True

    def __init__(self) -> None:
        self._left_at: tuple[object, Floats] = (None, np.empty((0, 2)))
        """A line that was dragged, and where that left its knobs."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        line, accent = own_line.line_of(frame.scene), canvas.theme.accent
        w1, w2, b = own_line.numbers_of(line)
        if not (w1 or w2):
            return [Key("your line: there is none, as w = 0")]
        pen, thin = canvas.pen(accent, 3), canvas.pen(accent, 1.3, DOTTED)
        equation = show_sum([(w1, "x₁"), (w2, "x₂"), (b, "")], frame.fractions)
        away = "" if along(line, canvas.viewport, 0) is not None else " (out of view)"
        keys = [
            line_key(canvas, f"your line{away}: {equation} = 0", pen),
            line_key(canvas, "your f = ±1", thin),
        ]
        if verdict := own_line.judge(line, frame.scene.problem()):
            keys += _paint_verdict(canvas, frame, line, verdict)
            keys += _beside_the_optimum(frame, verdict)
        for level in (-1, 1):
            canvas.level(line, level, thin)
        canvas.level(line, 0, pen)
        knobs = self.knobs(line, frame.X, canvas.viewport)
        if canvas.on_screen and knobs is not None:
            canvas.rings(knobs, _KNOB, canvas.pen(accent, 2.5), canvas.theme.paper)
            keys[0] = GuardedKey(keys[0].text, keys[0].draw, places=knobs)
        _name_sides(canvas, line)
        return keys

    def grab(self, frame: Frame, viewport: Viewport, pixel: Floats) -> Handle | None:
        line = own_line.line_of(frame.scene)
        if (knobs := self.knobs(line, frame.X, viewport)) is None:
            return None
        mouse, offsets = viewport.to_plane(pixel), viewport.to_pixels(knobs) - pixel
        held = int(np.hypot(*offsets.T).argmin())

        def turn(scene: Scene, to: Floats) -> Scene:
            moved = knobs.copy()
            moved[held] = to
            return self._leave(scene, own_line.swung(line, knobs[1 - held], knobs[held], to), moved)

        def shift(scene: Scene, to: Floats) -> Scene:
            shifted = own_line.shifted_through(line, to)
            unit = viewport.unit  # the knobs move square to the line as it looks
            feet = perpendiculars(Hyperplane(shifted.weights * unit, shifted.b), knobs / unit)
            return self._leave(scene, shifted, feet.feet * unit if feet else knobs)

        if math.hypot(*offsets[held]) <= _KNOB + _GRIP:
            return Handle("Turn your line", turn)
        near = abs(line(mouse[None])[0]) <= _GRIP * math.hypot(*(line.weights * viewport.unit))
        return Handle("Move your line", shift) if near else None

    def _leave(self, scene: Scene, line: Hyperplane, knobs: Floats) -> Scene:
        self._left_at = (own_line.numbers_of(line), knobs)
        return own_line.with_line(scene, line)

    def knobs(self, line: Hyperplane, X: Floats, viewport: Viewport) -> Floats | None:
        numbers, knobs = self._left_at
        if numbers == own_line.numbers_of(line):
            pixels = viewport.to_pixels(knobs)
            if viewport.sees(pixels).all() and math.dist(*pixels) > 2 * _KNOB:
                return knobs
        if (places := along(line, viewport, _KNOB_SHARES)) is None:
            return None
        return np.array([each[roomiest(each, X, viewport)] for each in places])


def _name_sides(canvas: Canvas, line: Hyperplane) -> None:
    if (place := along(line, canvas.viewport, 0.07)) is not None:
        across = line.weights * canvas.viewport.unit * (1, -1)
        across *= 15 * canvas.scale / math.hypot(*across)
        canvas.use_font(18, bold=True)
        for sign, text in ((1, "+"), (-1, "−")):
            pixel = canvas.viewport.to_pixels(place) + sign * across
            paint_glyph(canvas, pixel, text, canvas.theme.accent)


def _paint_verdict(canvas: Canvas, frame: Frame, line: Hyperplane, verdict: Verdict) -> list[Key]:
    theme, X = canvas.theme, frame.X
    number = partial(show_fixed, fractions=frame.fractions)
    fill, limit = faded(theme.accent, 0.16), canvas.pen(theme.accent, 2)

    def swatch(at: QPointF) -> None:
        half = QPointF(11, 6) * canvas.scale
        canvas.painter.fillRect(QRectF(at - half, at + half), fill)

    def diamond(at: QPointF, reach: float = 7) -> None:
        canvas.painter.setPen(limit)
        canvas.painter.setBrush(NO_BRUSH)
        corners = ((1, 0), (0, 1), (-1, 0), (0, -1))
        canvas.painter.drawPolygon(
            [at + QPointF(*corner) * reach * canvas.scale for corner in corners]
        )

    if verdict.band and verdict.margin and verdict.width:
        canvas.between(line, *verdict.band, fill)
        band = Key(f"your margin {number(verdict.margin)}, width {number(verdict.width)}", swatch)
    else:
        wrong = canvas.pen(theme.bad, 2)
        if len(verdict.errors) <= _MOST_MARKED:
            canvas.crosses(X[verdict.errors], CROSS, wrong)
        text = f"no margin: {counted(len(verdict.errors), 'point')} wrong"
        band = cross_key(canvas, text, wrong)
    if found := perpendiculars(line, X[[verdict.limiting]]):
        canvas.segments(found.points, found.feet, limit)
    if canvas.viewport.sees(pixels := canvas.viewport.to_pixels(X[[verdict.limiting]]), 30)[0]:
        diamond(QPointF(*pixels[0]), _LIMITING)
    least = f"functional margin {number(verdict.functional_margin)}"
    return [band, Key(f"{least}, at point {verdict.limiting + 1}", diamond)]


def _beside_the_optimum(frame: Frame, verdict: Verdict) -> list[Key]:
    number = partial(show_fixed, fractions=frame.fractions)
    hard, best = frame.scene.model.hard, frame.optimum
    objective = "½‖w‖² at min m = 1" if hard else "½‖w‖² + CΣξ"
    yours = "none" if verdict.objective is None else number(verdict.objective)
    keys = [Key(f"your {objective}: {yours}")]
    if best is None:
        return keys + without_optimum("optimum", frame)
    margin = f", margin {number(best.margin)}" if hard and best.margin else ""
    return [*keys, Key(f"optimum: {number(best.primal_objective)}{margin}")]
