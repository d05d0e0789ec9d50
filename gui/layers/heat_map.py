"""Colours the plot's background by the decision function f(x), or by the probability of class +1
from Platt scaling. The user switches each on from the Overlays menu."""

from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.colour_map import heat_map_image
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import Theme
from marginlab.gui.state.frame import Frame
from marginlab.solver.learning.probability import PlattSigmoid, platt_scaling
from marginlab.solver.scene.class_pair import ClassPair
from marginlab.solver.scene.data import Data
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.grid_evaluation import evaluate_on_grid
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.slices import PlotFunction
from marginlab.solver.study.needs import CLASSES, KindNeed

from .helpers import why_no_optimum
from .layer import Layer, LegendRow, result_or_message

_DEEPEST_F = 2
"""The |f| of the deepest colour. It is fixed, so that colours keep their meaning in a drag."""
_COLOUR_DEPTH = 0.55  # any deeper, and the points would sink into it
_SCALE_SHADES = np.linspace(-1, 1, 24)[None]  # of the legend's colour bar
_BOUNDARY = KindNeed(lambda s: not s.data.task.has_targets, "This needs a decision boundary.")


class HeatMap(Layer):
    name = "heat_map"
    title = "&Heat Map of f"
    shortcut = "9"
    tooltip = "Colour the plane by f(x): the deeper the colour, the larger |f|"
    needs = (_BOUNDARY,)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        return _paint_heat_map(canvas, frame, None, f"f, from −{_DEEPEST_F} to +{_DEEPEST_F}")


class ProbabilityShading(Layer):
    name = "probability"
    title = "Probab&ility"
    tooltip = "Colour the plane by the probability of class +1, from Platt scaling"
    needs = (CLASSES,)

    def job(self, frame: Frame) -> Job | None:
        scene, pair = frame.scene, frame.scene.class_pair
        return partial(_fit_sigmoid, scene.data, scene.model, pair.positive, pair.negative)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if frame.drawn_answer and not isinstance(self.result, PlattSigmoid):
            return [LegendRow(self.result or "fitting…")]
        return _paint_heat_map(canvas, frame, self.result, "P(y = +1), from 0 to 1")


SHADING_OVERLAYS = frozenset({HeatMap.name, ProbabilityShading.name})


def _fit_sigmoid(data: Data, model: Model, positive: int, negative: int | None) -> object:
    """Platt's sigmoid. The pair comes as two numbers, so that `same_job` knows it after an edit."""
    return result_or_message(platt_scaling, data, model, ClassPair(positive, negative))


def _paint_heat_map(
    canvas: Canvas, frame: Frame, platt: PlattSigmoid | None, scale: str
) -> list[LegendRow]:
    """Shade the plot by f, or by the probability from `platt`. `scale` labels the colour bar."""
    if not frame.drawn_answer:
        return why_no_optimum(frame)
    if frame.f is None:
        return [LegendRow("choose two features to see it")]
    rect, theme, cell = canvas.viewport.rect, canvas.theme, 3 if canvas.on_screen else 1
    size = int(rect.width() / cell) + 2, int(rect.height() / cell) + 2
    colours = canvas.sign_colours
    canvas.image(rect, _render(frame.f, platt, canvas.viewport.view, size, theme, colours))

    def draw_scale(at: QPointF) -> None:
        box = QRectF(0, 0, 24 * canvas.scale, 11 * canvas.scale)
        box.moveCenter(at)
        canvas.image(box, heat_map_image(_SCALE_SHADES, theme, *colours, _COLOUR_DEPTH))

    return [LegendRow(scale, draw_scale)]


@lru_cache(maxsize=2)
def _render(
    f: PlotFunction,
    platt: PlattSigmoid | None,
    view: ViewRange,
    size: tuple[int, int],
    theme: Theme,
    sides: tuple[str, str],
) -> QImage:
    """An image whose pixels show f at their centres, or the probability that `platt` gives."""
    xs = np.linspace(view.left, view.right, 2 * size[0] + 1)[1::2]
    ys = np.linspace(view.bottom, view.top, 2 * size[1] + 1)[1::2]
    values = evaluate_on_grid(f, xs, ys)[::-1]
    shades = 2 * platt(values) - 1 if platt else values / _DEEPEST_F
    return heat_map_image(shades, theme, *sides, _COLOUR_DEPTH)
