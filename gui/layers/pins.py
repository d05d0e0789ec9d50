"""The boundaries that have been kept, each with its numbers."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtGui import QPen

from marginlab.gui.drawing.canvas import DOTTED, Canvas
from marginlab.gui.drawing.palette import dashed, series_colour
from marginlab.gui.state.frame import Frame
from marginlab.solver import Solution
from marginlab.solver.basics.numbers import show
from marginlab.solver.learning.machine import Machine
from marginlab.solver.learning.scores import Score
from marginlab.solver.scene.data import Contrast, Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.pins import label_of
from marginlab.solver.scene.scene import MAX_PINS, Scene

from .layer import Key, Layer, line_key
from .overlay import MEDIUM, tag_line

_MOST_WITH_MARGINS = 2


def pin_colour(canvas: Canvas, frame: Frame, index: int) -> str:
    """None that a class has, while there are colours left."""
    taken = len(frame.scene.data.classes) - 2 if len(frame.scene.contrasts) > 1 else 0
    return series_colour(canvas.theme, taken + (0, 1, 3, 2)[index])


def pin_pen(canvas: Canvas, frame: Frame, index: int) -> QPen:
    return dashed(canvas.pen(pin_colour(canvas, frame, index), 2.8), index)


@lru_cache(maxsize=MAX_PINS + 1)
def _test_score(data: Data, model: Model, contrast: Contrast, solution: Solution) -> Score | None:
    return Machine(data, replace(model, contrast=contrast), {contrast: solution}).score(Use.TEST)


def numbers_of(scene: Scene, solution: Solution | None, frame: Frame) -> str:
    """What solutions are compared by."""
    if solution is None:
        return "not solved yet"
    if (optimum := solution.optimum) is None:
        return frame.told(solution.status.replace("_", " "), Part.STATUS)
    margin = frame.told(show(optimum.margin) if optimum.margin else "none", Part.WIDTH)
    support = frame.told(f"{optimum.support.sum():,}", Part.SUPPORT)
    wrong = frame.told(f"{optimum.errors:,}", Part.ERRORS)
    words = f"margin {margin}, {support} support vectors, {wrong} wrong"
    tested = (scene.data.uses == Use.TEST).any()
    if tested and (score := _test_score(scene.data, scene.model, scene.contrast, solution)):
        words += f", test errors {frame.told(f'{score.errors:,}', Part.ERRORS)} of {score.count:,}"
    return words


class Pins(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if not (scene := frame.scene).pins or (
            scene.display.side_by_side and frame.shows(Part.PINS)
        ):
            return []
        keys = [Key("Kept boundaries", part=Part.PINS, heads=True)]
        if not frame.shows(Part.PINS):
            return keys
        secret = frame.concealed or not frame.shows(Part.BOUNDARY)
        for index, pin in enumerate(scene.pins):
            solution, pen = frame.solutions.get(pin.label), pin_pen(canvas, frame, index)
            best, remark = solution.optimum if solution else None, ""
            if secret and solution is frame.solution:  # it is the very answer that is hidden
                keys.append(line_key(canvas, pin.label, pen))
                continue
            if best and best.norm and (f := frame.projection.seen(best.boundary)):
                if len(scene.pins) <= _MOST_WITH_MARGINS and frame.shows(Part.MARGINS):
                    for level in (-1, 1):
                        canvas.level(f, level, canvas.pen(pen.color(), 1.3, DOTTED))
                canvas.level(f, 0, pen)
                tag_line(canvas, f, pin.label, pen.color(), MEDIUM + 2)
                remark = "" if frame.projection.faithful(best.boundary) else " (a slice)"
            elif best and best.norm:
                remark = " (seen only side by side)"
            numbers = Key(numbers_of(pin.scene, solution, frame))
            keys += [line_key(canvas, pin.label + remark, pen), numbers]
        if frame.solution and not (frame.overview or frame.concealed):
            now = line_key(canvas, f"now: {label_of(scene)}", canvas.pen(canvas.theme.ink, 2.4))
            keys += [now, Key(numbers_of(scene, frame.solution, frame))]
        return [*keys, Key("Teach > Side by Side", hint=True)]
