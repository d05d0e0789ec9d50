"""Draws the boundaries that the user saved for comparison, with their results in the legend."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtGui import QPen

from marginlab.gui.drawing.canvas import DOTTED, Canvas
from marginlab.gui.drawing.palette import dashed, series_colour
from marginlab.gui.state.frame import Frame
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.saved_boundaries import default_label
from marginlab.solver.scene.scene import MAX_SAVED_BOUNDARIES, SavedBoundary, Scene
from marginlab.solver.scene.units import rescaled_boundary
from marginlab.solver.solution import Optimum, Solution
from marginlab.solver.text.result_rows import legend_summary

from .helpers import label_boundary, with_slice_note
from .layer import MEDIUM_FONT, Layer, LegendRow, line_row
from .tube import graph_of, label_anchors, stroke_graph

_MAX_WITH_MARGINS = 2  # the margins of more saved boundaries would clutter the plot
_NUMBERS_HIDDEN = Display(hidden=frozenset({Part.WIDTH, Part.SUPPORT, Part.ERRORS, Part.STATUS}))


def saved_boundary_colour(canvas: Canvas, frame: Frame, index: int) -> str:
    """A colour that no class has, while there are colours left."""
    taken = len(frame.scene.data.classes) - 2 if len(frame.scene.class_pairs) > 1 else 0
    return series_colour(canvas.theme, taken + (0, 1, 3, 2)[index])


@lru_cache(maxsize=MAX_SAVED_BOUNDARIES + 1)  # it keeps its predictions of the test points
def _model_of_pair(data: Data, model: Model, pair: ClassPair, solution: Solution) -> TrainedModel:
    only = pair if data.task.has_classes else None
    return TrainedModel(data, replace(model, class_pair=only), {pair: solution})


def solution_summary(scene: Scene, solution: Solution | None, frame: Frame) -> str:
    """Returns a one-line summary of a solution, such as its margin and its errors."""
    if solution is None:
        return "not solved yet"
    trained = _model_of_pair(scene.data, scene.model, scene.class_pair, solution)
    shown = frame.shows(Part.KEY_NUMBERS)
    return legend_summary(trained, frame.scene.display if shown else _NUMBERS_HIDDEN)


def _paint_saved_boundary(
    canvas: Canvas, frame: Frame, answer: Optimum, saved: SavedBoundary, pen: QPen
) -> str:
    """Draw a saved boundary or regression function. Returns its line of the legend."""
    label, old_scaling = saved.label, saved.scene.data.scaling
    boundary = rescaled_boundary(answer.boundary, old_scaling, frame.scene.data.scaling)
    few = len(frame.scene.saved_boundaries) <= _MAX_WITH_MARGINS
    levels = answer.margin_levels if few and frame.shows(Part.MARGINS) else ()
    dots = canvas.pen(pen.color(), 1.3, DOTTED)
    if (graph := graph_of(frame, boundary, canvas.viewport)) is not None:
        for level in levels:
            stroke_graph(canvas, graph, dots, level)
        stroke_graph(canvas, graph, pen)
        canvas.tag(label_anchors(graph), label, pen.color(), MEDIUM_FONT + 2, away=4)
        return label
    if answer.norm == 0:
        return label
    if (f := frame.projection.function_in_plot(boundary)) is None:
        return f"{label} (seen only side by side)"
    canvas.boundary(f, pen, dots if levels else None)
    label_boundary(canvas, f, label, pen.color(), MEDIUM_FONT + 2)
    return with_slice_note(frame, boundary, label)


class SavedBoundaries(Layer):
    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        scene, shown = frame.scene, frame.shows(Part.SAVED_BOUNDARIES)
        if not scene.saved_boundaries or (shown and scene.display.side_by_side):
            return []
        legend = [LegendRow("Saved boundaries", part=Part.SAVED_BOUNDARIES, is_heading=True)]
        if not shown:
            return legend
        hides_answer = frame.hides_optimum or not frame.shows(Part.BOUNDARY)
        for index, saved in enumerate(scene.saved_boundaries):
            solution = frame.solutions.get(saved.label)
            pen = dashed(canvas.pen(saved_boundary_colour(canvas, frame, index), 2.8), index)
            if hides_answer and solution is frame.solution:  # it is the very answer that is hidden
                legend.append(line_row(canvas, saved.label, pen))
                continue
            label, summary = saved.label, solution_summary(saved.scene, solution, frame)
            if solution and solution.answer:
                label = _paint_saved_boundary(canvas, frame, solution.answer, saved, pen)
            legend += [line_row(canvas, label, pen), LegendRow(summary)]
        if frame.solution and not (frame.is_overview or frame.hides_optimum):
            pen = canvas.pen(canvas.theme.ink, 2.4)
            summary = solution_summary(scene, frame.solution, frame)
            legend += [line_row(canvas, f"now: {default_label(scene)}", pen), LegendRow(summary)]
        return [*legend, LegendRow("Shift+K shows them side by side", is_hint=True)]
