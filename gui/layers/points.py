"""Draws the data points on the plot, with rings on support vectors, crosses on errors and brackets
on selected points. Each `paint` returns its `LegendRow`s."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.jobs.background import Job
from marginlab.gui.state.frame import Frame
from marginlab.solver import Solution
from marginlab.solver.basics.arrays import Mask
from marginlab.solver.learning.trained_model import TrainedModel, true_classes_of
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.parts import Part, part_for_class
from marginlab.solver.tasks import UNLABELLED

from . import marks
from .layer import Layer, LegendRow
from .marker_cache import MarkerCache
from .markers import FAINT, HOLLOW, PLAIN_RING, WRONG, Marker, Styles, answer_styles, ring_styles

_MOST_DRAWN_SINGLY = 120
_MOST_BRACKETED = 300
_MOST_RINGED, _MOST_CLASSES_RINGED = 400, 10
_OTHER_CLASS_STYLE = 9 + FAINT
"""The style of a class that is not in the model's pair: a faint grey hexagon."""


@lru_cache(maxsize=1)  # several layers ask
def marker_styles(frame: Frame) -> Styles:
    """The style of each row's marker, or −1 for a row that is not drawn as a point."""
    scene, data = frame.scene, frame.scene.data
    styles = true_classes_of(data, scene.model).astype(np.int16)
    rows = slice(None) if len(frame.y) == len(data) else scene.training.rows
    if not isinstance(rows, slice):
        styles[styles == UNLABELLED] = _OTHER_CLASS_STYLE
        styles[data.uses == Use.TEST] |= HOLLOW
        if not frame.is_overview:
            styles[data.signs(scene.class_pair) == 0] |= FAINT
        styles[data.uses == Use.NEW_POINT] = -1
    if step := frame.step:
        if not _too_many_for_rings(frame):
            styles[rows] += ring_styles(step.iterate.alpha, step.support, step.bounded)
        styles[step.misclassified] += WRONG
    elif optimum := frame.drawn_answer:
        styles[rows] += answer_styles(optimum, scene.display)
    elif frame.is_overview and frame.usable_model and frame.shows(Part.RINGS):
        styles[frame.usable_model.support] += 0 if _too_many_for_rings(frame) else PLAIN_RING
    if frame.hidden_rows is not None:
        styles[frame.hidden_rows] = -1
    return styles


def _too_many_for_rings(frame: Frame) -> bool:
    """Whether rings would hide the points. Many classes make nearly every point a support vector,
    and a gradient method leaves some α on every point that it has ever used."""
    if step := frame.step:
        return step.iterate.scores is None and step.support.sum() > _MOST_RINGED
    if not (frame.is_overview and frame.usable_model):
        return False
    classes = len(frame.scene.data.classes)
    return classes > _MOST_CLASSES_RINGED or int(frame.usable_model.support.sum()) > _MOST_RINGED


def _misclassified_in_pair(data: Data, model: Model, pair: ClassPair, solution: Solution) -> Mask:
    return TrainedModel(data, replace(model, class_pair=pair), {pair: solution}).is_wrong


class Points(Layer):
    """Draws a marker for each point of the data."""

    def __init__(self) -> None:
        self._markers = MarkerCache()

    def job(self, frame: Frame) -> Job | None:
        """With several classes, find the shown pair's errors on the test points."""
        scene = frame.scene
        tested = len(scene.class_pairs) > 1 and len(scene.data.rows_for(Use.TEST))
        if not (tested and frame.drawn_answer and frame.solution):
            return None
        return partial(
            _misclassified_in_pair, scene.data, scene.model, scene.class_pair, frame.solution
        )

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        styles, wrong = marker_styles(frame), self.result
        tested = len(frame.scene.class_pairs) == 1 and len(frame.scene.data.rows_for(Use.TEST))
        if (frame.is_overview or tested) and frame.usable_model:
            wrong = frame.usable_model.is_wrong
        if wrong is not None and frame.shows(Part.CROSSES) and not frame.step:
            styles = np.where(wrong, styles | WRONG, styles)  # −1 stays −1
        marker = Marker.for_count(canvas.theme, len(styles))
        pixels = canvas.viewport.to_pixels(frame.places)
        if canvas.on_screen and len(styles) > _MOST_DRAWN_SINGLY:
            self._markers.paint(canvas, marker, pixels, styles)
        else:
            seen = canvas.viewport.in_view(pixels, marker.max_radius) & (styles >= 0)
            first_class: dict[tuple[int, int], int] = {}
            for (x, y), style in zip(pixels[seen].tolist(), styles[seen].tolist(), strict=True):
                code = style % HOLLOW
                covering = first_class.setdefault((round(x), round(y)), code) != code
                marker.draw(canvas.painter, QPointF(x, y), style, covering)
        return _class_legend(canvas, frame) + _ring_and_cross_legend(canvas, frame, styles)


def _class_legend(canvas: Canvas, frame: Frame) -> list[LegendRow]:
    scene, small = frame.scene, Marker(canvas.theme, 5.5 * canvas.scale)

    def row(text: str, style: int, code: int | None) -> LegendRow:
        part = "" if code is None else part_for_class(code)
        return LegendRow(text, lambda at: small.draw(canvas.painter, at, style), part)

    pair, names = scene.class_pair, scene.names
    if not scene.data.task.has_classes:
        legend = [row("training point", 1, None)]
    elif len(scene.class_pairs) == 1:
        legend = [row(names.of_class(1), 1, pair.positive)]
        legend.append(row(names.of_class(-1), 0, pair.negative))
        if len(scene.data.classes) > 2 and pair.negative is not None:
            legend.append(row("other classes", _OTHER_CLASS_STYLE, None))
    elif frame.is_overview:
        legend = [row(name, code, code) for code, name in enumerate(scene.data.classes)]
    else:
        legend = []
        for code, name in enumerate(scene.data.classes):
            if code == pair.positive or pair.negative in (None, code):
                legend.append(
                    row(f"{name} ({'+1' if code == pair.positive else '−1'})", code, code)
                )
            else:
                legend.append(row(name, code + FAINT, code))
    if len(scene.data.rows_for(Use.TEST)):
        legend.append(row("hollow: test point", 1 + HOLLOW, None))
    return legend


def _ring_and_cross_legend(canvas: Canvas, frame: Frame, styles: Styles) -> list[LegendRow]:
    small, s, optimum = Marker(canvas.theme, 5.5 * canvas.scale), canvas.scale, frame.drawn_answer
    if not (optimum or frame.step or (frame.is_overview and frame.usable_model)):
        return []

    def ring(bounded: bool, at: QPointF) -> None:
        small.draw_ring(canvas.painter, at, 7 * s, bounded)

    def cross(at: QPointF) -> None:
        small.draw_cross(canvas.painter, at, 5 * s)

    if step := frame.step:
        marked = (
            (step.support, LegendRow("α > 0 at this step", partial(ring, False))),
            (step.bounded, LegendRow("α = C at this step", partial(ring, True))),
            (step.misclassified, LegendRow("misclassified at this step", cross)),
        )
        legend = [row for points, row in marked if points.any()]
        if _too_many_for_rings(frame):
            legend[:1] = [LegendRow("too many α > 0 to ring")]
        return legend
    legend = [LegendRow("support vector", partial(ring, False), Part.RINGS)]
    if _too_many_for_rings(frame):
        legend = [LegendRow("choose a pair for its support vectors", is_hint=True)]
    task = frame.scene.data.task
    if optimum and frame.shows(Part.RINGS, Part.ALPHA) and optimum.bounded.any():
        bound = task.bounded_text if optimum.problem.weights is None else "α = its class’s C"
        legend.append(LegendRow(f"… with {bound}", partial(ring, True), Part.RINGS))
    none_crossed = frame.shows(Part.CROSSES) and not (styles[styles >= 0] & WRONG).any()
    if task.cross_meaning and not none_crossed:
        legend.append(LegendRow(task.cross_meaning, cross, Part.CROSSES))
    return legend


def selection_radius(canvas: Canvas, frame: Frame) -> float:
    """The distance in pixels from a selected point to the brackets around it."""
    return Marker.for_count(canvas.theme, len(frame.places)).radius + 6 * canvas.scale


class Highlights(Layer):
    """Marks the selected points, and the point under the mouse."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        X, reach = frame.places, selection_radius(canvas, frame)
        if len(frame.selection) <= _MOST_BRACKETED:
            marks.draw_on_points(canvas, marks.selection_brackets, X[frame.selection], reach)
        else:
            canvas.painter.setRenderHint(canvas.painter.RenderHint.Antialiasing, False)
            canvas.dots(X[frame.selection], canvas.pen(canvas.theme.accent, 3))
            canvas.painter.setRenderHint(canvas.painter.RenderHint.Antialiasing)
        if frame.hovered is not None:
            marks.draw_on_points(canvas, marks.hover_brackets, X[frame.hovered], reach)
        return []
