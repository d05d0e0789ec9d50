"""Draws support vector regression on the plot: the graph of f, the ε-tube around it (whose edge can
be dragged to set ε), the slacks, and optionally a least-squares fit for comparison."""

import math
from functools import lru_cache, partial

import numpy as np
from PySide6.QtGui import QPen

from marginlab.gui.drawing.canvas import DASHED, Canvas
from marginlab.gui.drawing.palette import dashed, series_colour
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import round_to_3_digits, show
from marginlab.solver.boundary import Boundary, Hyperplane, KernelSum
from marginlab.solver.scene.contours import Curves
from marginlab.solver.scene.grid_evaluation import rbf_width
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.projection import RegressionProjection
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scores import RegressionScore
from marginlab.solver.solution import Optimum
from marginlab.solver.study.loss import LeastSquares
from marginlab.solver.study.needs import INNER_PRODUCT, KindNeed

from .helpers import LABEL_POSITIONS, stale_pen, stale_row, why_no_optimum, with_unproved_note
from .layer import (
    MEDIUM_FONT,
    SMALL_FONT,
    DragHandle,
    Layer,
    LegendRow,
    line_row,
    result_or_message,
)
from .slack import slack_points_to_draw

_SAMPLE_STEP, _COARSE_STEP = 3, 14  # pixels between the samples of a graph: at rest, and in a drag
_MOST_CENTRES = 300  # support vectors at which a graph is also sampled, lest it miss a narrow bump
_KNOB_RADIUS = 5  # pixels
_GRAB_DISTANCE = 6  # pixels from the tube's edge
_KNOB_AT = 0.96  # of the way across the plot


@lru_cache(maxsize=8)  # a hover repaints the plot, and changes neither f nor the view
def _graph(
    plane: RegressionProjection, f: Boundary, left: float, right: float, count: int
) -> Floats | None:
    """Places (n, 2) along the graph of f. Their height is NaN where f is undefined."""
    across, width = np.linspace(left, right, count), rbf_width(f)
    narrow = plane.has_one_feature and width and width < 4 * (right - left) / count
    if narrow and isinstance(f, KernelSum) and len(f.vectors) < _MOST_CENTRES:
        across = np.union1d(across, f.vectors.clip(left, right))
    heights = plane.graph(f, across)
    return None if heights is None else np.column_stack([across, heights])


def graph_of(frame: Frame, f: Boundary, viewport: Viewport, coarse: bool = False) -> Floats | None:
    """The graph of f across the view, or None if this frame cannot show it."""
    if not isinstance(plane := frame.projection, RegressionProjection):
        return None
    view, step = viewport.view, _COARSE_STEP if coarse else _SAMPLE_STEP
    return _graph(plane, f, view.left, view.right, int(viewport.rect.width() / step) + 2)


def _curve_or_line(canvas: Canvas, graph: Floats) -> Curves | Hyperplane:
    """The graph where it is defined. A straight one is given as the function t − f(x)."""
    (x0, f0), (x1, f1) = graph[[0, -1]].tolist()
    slope = (f1 - f0) / (x1 - x0)
    across, heights = graph.T
    bend = float(np.abs(heights - f0 - slope * (across - x0)).max())
    if bend < canvas.viewport.pixel_size[1] / 10:
        return Hyperplane(np.array([-slope, 1]), slope * x0 - f0)
    curve = Curves(graph, across < x1)
    return curve if math.isfinite(bend) else curve.where(np.isfinite(heights))


def _raised(canvas: Canvas, places: Floats, rise: float | Floats) -> Floats:
    """The places, raised by `rise`, and kept close enough to the view for Qt to draw them."""
    view, raised = canvas.viewport.view, places.copy()
    beyond, heights = 10 * (view.top - view.bottom), raised[:, 1]
    np.minimum(np.maximum(heights + rise, view.bottom - beyond), view.top + beyond, out=heights)
    return raised


def _stroke(canvas: Canvas, outline: Curves | Hyperplane, pen: QPen, rise: float = 0) -> None:
    if isinstance(outline, Hyperplane):
        canvas.level_curve(outline, rise, pen)
    elif len(outline.points):
        canvas.stroke(Curves(_raised(canvas, outline.points, rise), outline.joined), pen)


def stroke_graph(canvas: Canvas, graph: Floats, pen: QPen, rise: float = 0) -> None:
    """Draw a graph from `graph_of`, moved up by `rise`."""
    _stroke(canvas, _curve_or_line(canvas, graph), pen, rise)


def label_anchors(graph: Floats, rise: float = 0) -> Floats:
    """Where a label may stand beside a graph."""
    places: Floats = graph[np.multiply(LABEL_POSITIONS, len(graph)).astype(int)] + (0, rise)
    return places


class Tube(Layer):
    """Draws the graph of f, its ε-tube and the slacks, and lets the user drag the tube's edge."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        theme, viewport, stale = canvas.theme, canvas.viewport, frame.stale_solution
        if not (answer := frame.drawn_answer or (stale.answer if stale else None)):
            return []
        if (graph := graph_of(frame, answer.boundary, viewport, canvas.dragging)) is None:
            return []
        if frame.drawn_answer is None:
            if frame.shows(Part.BOUNDARY):
                stroke_graph(canvas, graph, stale_pen(canvas))
            return [stale_row(canvas)]
        pen, dashes = canvas.pen(theme.ink, 2.4), canvas.pen(theme.muted, 1.5, DASHED)
        outline = _curve_or_line(canvas, graph)
        if frame.shows(Part.MARGINS):
            _paint_tube(canvas, outline, answer.margin_levels, dashes)
            _paint_epsilon(canvas, frame, answer, graph)
        if frame.shows(Part.BOUNDARY):
            _stroke(canvas, outline, pen)
        name = "f(x)" if len(frame.scene.data.features) == 1 else "actual = predicted"
        legend = [
            line_row(canvas, with_unproved_note(frame, name), pen, Part.BOUNDARY),
            line_row(canvas, "tube f(x) ± ε", dashes, Part.MARGINS),
            *_paint_slacks(canvas, frame, answer),
        ]
        if _can_drag_epsilon(frame):
            legend.append(LegendRow("drag the tube’s edge to set ε", is_hint=True))
        return legend

    def handle_at(self, frame: Frame, viewport: Viewport, pixel: Floats) -> DragHandle | None:
        answer = frame.drawn_answer
        if not (answer and _can_drag_epsilon(frame)):
            return None
        if (graph := graph_of(frame, answer.boundary, viewport)) is None:
            return None
        edges = np.vstack([np.add(graph, (0, level)) for level in answer.margin_levels])
        if not (np.hypot(*(viewport.to_pixels(edges) - pixel).T) <= _GRAB_DISTANCE).any():
            return None

        def move(scene: Scene, to: Floats) -> Scene:
            """f moves with ε, so ε is measured from the f that the drag began with."""
            epsilon = abs(to[1] - np.interp(to[0], *graph.T))
            return scene.but(epsilon=round_to_3_digits(epsilon)) if np.isfinite(epsilon) else scene

        return DragHandle("Set ε", move, passes_clicks=True)


def _paint_tube(
    canvas: Canvas, outline: Curves | Hyperplane, levels: tuple[float, ...], pen: QPen
) -> None:
    shade = faded(canvas.theme.ink, 0.07)
    if isinstance(outline, Hyperplane):
        canvas.fill_between(outline, levels[0], levels[1], shade)
        for level in levels:
            canvas.level_curve(outline, level, pen)
    elif len(outline.points):
        # Out along one edge and back along the other: one array serves the fill and the pen.
        ring, joined = np.concatenate([outline.points, outline.points[::-1]]), outline.joined
        ring = _raised(canvas, ring, np.repeat(levels, len(joined)))
        canvas.fill(ring, shade)
        canvas.stroke(Curves(ring, np.concatenate([joined, joined[-2::-1], [False]])), pen)


def _paint_epsilon(canvas: Canvas, frame: Frame, answer: Optimum, graph: Floats) -> None:
    """Label the tube with the value of ε, and draw the knobs that set it."""
    theme, epsilon = canvas.theme, answer.margin_levels[1]
    text = show(epsilon, frame.fractions)
    if "epsilon" not in frame.scene.model.kind.parameters:  # then it is part of the answer
        text = frame.number_text(text, Part.WIDTH)
    canvas.tag(label_anchors(graph, epsilon), f"ε = {text}", theme.muted, MEDIUM_FONT, away=4)
    if canvas.on_screen and _can_drag_epsilon(frame):
        knobs = graph[int(_KNOB_AT * len(graph))] + np.outer(answer.margin_levels, (0, 1))
        canvas.circles(knobs, _KNOB_RADIUS, canvas.pen(theme.accent, 2), theme.paper)


def _can_drag_epsilon(frame: Frame) -> bool:
    return "epsilon" in frame.scene.model.kind.parameters and frame.shows(Part.MARGINS)


def _paint_slacks(canvas: Canvas, frame: Frame, answer: Optimum) -> list[LegendRow]:
    """Draw a vertical segment from each point outside the tube to the tube's edge."""
    pen = canvas.pen(faded(canvas.theme.positive, 0.8), 1.6)
    if frame.shows(Part.SLACK) and answer.xi_star is not None:
        excess = answer.xi - answer.xi_star
        points, tagged = slack_points_to_draw(frame, excess != 0)
        if len(points):
            starts = frame.X[points]
            canvas.segments(starts, starts - excess[points, None] * (0, 1), pen)
        for point in tagged.tolist():
            value = show(abs(excess[point]), frame.fractions, digits=3)
            text = f"ξ = {value}" if excess[point] > 0 else f"ξ* = {value}"
            middle = frame.X[point] - (0, excess[point] / 2)
            canvas.tag(middle, text, canvas.theme.positive, SMALL_FONT, away=3)
    return [line_row(canvas, "slack: ξ above, ξ* below", pen, Part.SLACK)]


class LeastSquaresFit(Layer):
    """The overlay that fits the same points by least squares, and compares the errors."""

    name = "least_squares"
    title = "Least S&quares"
    tooltip = "The regression with the squared loss, on which an outlier pulls much harder"
    needs = (
        KindNeed(lambda scene: scene.data.task.has_targets, "This needs regression."),
        INNER_PRODUCT,
    )

    def job(self, frame: Frame) -> Job | None:
        optimum = frame.optimum
        return partial(result_or_message, LeastSquares, optimum.problem) if optimum else None

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        found: LeastSquares | str | None = self.result
        if frame.optimum is None:
            return why_no_optimum(frame)
        if not isinstance(found, LeastSquares):
            return [LegendRow(found or "fitting…")]
        colour = series_colour(canvas.theme, 1)
        pen, model = dashed(canvas.pen(colour, 2.4), 2), frame.scene.model
        name = "ordinary least squares" if model.kernel.is_linear else "squared loss, same K and C"
        legend = [LegendRow(name)]
        if (graph := graph_of(frame, found.boundary, canvas.viewport)) is not None:
            stroke_graph(canvas, graph, pen)
            canvas.tag(label_anchors(graph), "least squares", colour, MEDIUM_FONT, away=4)
            legend = [line_row(canvas, name, pen)]
        ours = RegressionScore.from_predictions(frame.y, frame.optimum.f)
        theirs = RegressionScore.from_predictions(frame.y, found.f)
        for label, squares, svr in (("MSE", theirs.mse, ours.mse), ("MAE", theirs.mae, ours.mae)):
            its, svrs = (frame.number_text(show(value), Part.ERRORS) for value in (squares, svr))
            legend.append(LegendRow(f"{label} {its}; the SVR’s is {svrs}"))
        return legend
