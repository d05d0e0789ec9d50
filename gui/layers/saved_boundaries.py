"""The boundaries that have been kept, each with its numbers."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtGui import QPen

from marginlab.gui.drawing.canvas import DOTTED, Canvas
from marginlab.gui.drawing.palette import dashed, series_colour
from marginlab.gui.state.frame import Frame
from marginlab.solver import Solution
from marginlab.solver.basics.numbers import show
from marginlab.solver.learning.scores import Score
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import ClassPair, Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.saved_boundaries import label_of
from marginlab.solver.scene.scene import MAX_SAVED_BOUNDARIES, Scene

from .layer import Key, Layer, line_key
from .overlay import MEDIUM, tag_line

_MOST_WITH_MARGINS = 2


def saved_boundary_colour(canvas: Canvas, frame: Frame, index: int) -> str:
    """None that a class has, while there are colours left."""
    taken = len(frame.scene.data.classes) - 2 if len(frame.scene.class_pairs) > 1 else 0
    return series_colour(canvas.theme, taken + (0, 1, 3, 2)[index])


def saved_boundary_pen(canvas: Canvas, frame: Frame, index: int) -> QPen:
    return dashed(canvas.pen(saved_boundary_colour(canvas, frame, index), 2.8), index)


@lru_cache(maxsize=MAX_SAVED_BOUNDARIES + 1)
def _test_score(
    data: Data, model: Model, class_pair: ClassPair, solution: Solution
) -> Score | None:
    return TrainedModel(data, replace(model, class_pair=class_pair), {class_pair: solution}).score(
        Use.TEST
    )


def numbers_of(scene: Scene, solution: Solution | None, frame: Frame) -> str:
    """What solutions are compared by."""
    if solution is None:
        return "not solved yet"
    if (optimum := solution.optimum) is None:
        return frame.number_text(solution.status.replace("_", " "), Part.STATUS)
    margin = frame.number_text(show(optimum.margin) if optimum.margin else "none", Part.WIDTH)
    support = frame.number_text(f"{optimum.support.sum():,}", Part.SUPPORT)
    wrong = frame.number_text(f"{optimum.errors:,}", Part.ERRORS)
    words = f"margin {margin}, {support} support vectors, {wrong} wrong"
    tested = (scene.data.uses == Use.TEST).any()
    if tested and (score := _test_score(scene.data, scene.model, scene.class_pair, solution)):
        errors = frame.number_text(f"{score.errors:,}", Part.ERRORS)
        words += f", test errors {errors} of {score.count:,}"
    return words


class SavedBoundaries(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[Key]:
        if not (scene := frame.scene).saved_boundaries or (
            scene.display.side_by_side and frame.shows(Part.SAVED_BOUNDARIES)
        ):
            return []
        keys = [Key("Kept boundaries", part=Part.SAVED_BOUNDARIES, heads=True)]
        if not frame.shows(Part.SAVED_BOUNDARIES):
            return keys
        secret = frame.concealed or not frame.shows(Part.BOUNDARY)
        for index, saved in enumerate(scene.saved_boundaries):
            solution, pen = (
                frame.solutions.get(saved.label),
                saved_boundary_pen(canvas, frame, index),
            )
            best, remark = solution.optimum if solution else None, ""
            if secret and solution is frame.solution:  # it is the very answer that is hidden
                keys.append(line_key(canvas, saved.label, pen))
                continue
            if best and best.norm and (f := frame.projection.seen(best.boundary)):
                if len(scene.saved_boundaries) <= _MOST_WITH_MARGINS and frame.shows(Part.MARGINS):
                    for level in (-1, 1):
                        canvas.level(f, level, canvas.pen(pen.color(), 1.3, DOTTED))
                canvas.level(f, 0, pen)
                tag_line(canvas, f, saved.label, pen.color(), MEDIUM + 2)
                remark = "" if frame.projection.faithful(best.boundary) else " (a slice)"
            elif best and best.norm:
                remark = " (seen only side by side)"
            numbers = Key(numbers_of(saved.scene, solution, frame))
            keys += [line_key(canvas, saved.label + remark, pen), numbers]
        if frame.solution and not (frame.overview or frame.concealed):
            now = line_key(canvas, f"now: {label_of(scene)}", canvas.pen(canvas.theme.ink, 2.4))
            keys += [now, Key(numbers_of(scene, frame.solution, frame))]
        return [*keys, Key("Shift+K shows them side by side", hint=True)]
