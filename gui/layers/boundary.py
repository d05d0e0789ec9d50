"""Draws the decision boundary, its margins and the tinted decision regions on the plot. Each
`paint` reads a `Frame` (the data, settings and solution), and returns `LegendRow`s."""

import numpy as np
from PySide6.QtCore import Qt

from marginlab.gui.drawing.canvas import DASHED, DOTTED, Canvas, is_straight
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.slices import PlotFunction

from . import marks
from .heat_map import SHADING_OVERLAYS
from .helpers import stale_pen, stale_row, with_slice_note, with_unproved_note
from .layer import Layer, LegendRow, line_row, swatch_row
from .points import selection_radius
from .tube import graph_of, stroke_graph

TINT = 0.08  # the share of a class's colour in its region
_UNDEFINED, _UNSIGNED = "no tint: Φ is undefined", "no tint: f is 0, to rounding"
_MOST_ARROWS = 12  # more would bury the points, so these get a halo
_NOTHING_HIDDEN, _LABEL = Display(), "boundary f = 0"


class Regions(Layer):
    """Tints the two decision regions, and shades the region between the margins."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        optimum, f, display = frame.drawn_answer, frame.f, frame.scene.display
        if frame.step:
            f = frame.step.boundary and frame.projection.function_in_plot(frame.step.boundary)
            tinted = f and not (display.overlays & SHADING_OVERLAYS or frame.is_overview)
            return paint_regions(canvas, f, display) if f and tinted else []
        if not (optimum and f) or display.overlays & SHADING_OVERLAYS:  # a tint would falsify them
            return []
        if not frame.scene.data.task.has_labels:
            return _paint_inlier_region(canvas, f, display) if optimum.norm else []
        if optimum.norm:
            return paint_regions(canvas, f, display)
        if optimum.b and frame.shows(Part.SHADING):
            tint = canvas.theme.tint(canvas.sign_colour(optimum.b), TINT)
            canvas.painter.fillRect(canvas.viewport.rect, tint)
        return []


def _paint_inlier_region(canvas: Canvas, f: PlotFunction, display: Display) -> list[LegendRow]:
    """Tint the region in which a one-class SVM takes a point for an inlier."""
    theme = canvas.theme
    if display.shows(Part.SHADING):
        canvas.fill_positive(f, theme.tint(theme.positive, 1.5 * TINT))
    swatch = theme.tint(theme.positive, 3 * TINT)
    return [swatch_row(canvas, "inliers, f ≥ 0", swatch, part=Part.SHADING)]


def paint_regions(
    canvas: Canvas, f: PlotFunction, display: Display = _NOTHING_HIDDEN
) -> list[LegendRow]:
    """Tint each side of f = 0 in its class's colour, and shade the region between the margins."""
    theme, with_margins = canvas.theme, display.shows(Part.MARGINS)
    negative, positive = (theme.tint(colour, TINT) for colour in canvas.sign_colours)
    shade = faded(theme.ink, 0.06)
    swatches = (theme.tint(colour, 3 * TINT) for colour in canvas.sign_colours)
    legend = [swatch_row(canvas, "prediction", *swatches, part=Part.SHADING)]
    found = None if is_straight(f) else canvas.contours(f)
    if display.shows(Part.SHADING):
        if found and (found.has_undefined or found.has_unsigned):
            canvas.fill_region(found.signed_region, negative)
            legend.append(LegendRow(_UNDEFINED if found.has_undefined else _UNSIGNED))
        else:
            canvas.painter.fillRect(canvas.viewport.rect, negative)
        canvas.fill_positive(f, positive)
    if with_margins and is_straight(f):
        canvas.fill_between(f, -1, 1, shade)
    elif with_margins and found:
        canvas.fill_region(found.between_margins, shade)
    return legend


def paint_lines(
    canvas: Canvas,
    f: PlotFunction,
    display: Display = _NOTHING_HIDDEN,
    margins: bool = True,
    label: str = _LABEL,
) -> list[LegendRow]:
    """Draw the boundary f = 0 and, with `margins`, the dashed margins f = ±1."""
    pen = canvas.pen(canvas.theme.ink, 2.4)
    if margins and display.shows(Part.MARGINS):
        for level in (-1, 1):
            canvas.level_curve(f, level, canvas.pen(canvas.sign_colour(level), 1.5, DASHED))
    if display.shows(Part.BOUNDARY):
        canvas.level_curve(f, 0, pen)
    legend = [line_row(canvas, label, pen, Part.BOUNDARY)]
    if margins:
        dashes = canvas.pen(canvas.theme.muted, 1.5, DASHED)
        legend.append(line_row(canvas, "margins f = ±1", dashes, Part.MARGINS))
    return legend


class BoundaryLines(Layer):
    """Draws the trained classifier's boundary and margins, or the last boundary while it solves."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if frame.is_overview or frame.hides_optimum or frame.scene.data.task.has_targets:
            return []
        if frame.stale_solution and (old := frame.stale_solution.answer) and old.norm:
            fits = old.problem.d == len(frame.scene.data.features) and frame.shows(Part.BOUNDARY)
            if fits and (before := frame.projection.function_in_plot(old.boundary)):
                canvas.level_curve(before, 0, stale_pen(canvas))
            return [stale_row(canvas)]
        if not (frame.drawn_answer and frame.f):
            return []
        if frame.drawn_answer.norm == 0:
            return [LegendRow("w = 0: no boundary")] if frame.shows(Part.BOUNDARY) else []
        if frame.step:  # only as the goal, so that the step's own boundary stands out
            if not (frame.optimum and frame.shows(Part.BOUNDARY)):
                return []
            canvas.level_curve(frame.f, 0, pen := canvas.pen(canvas.theme.ink, 1.3, DASHED))
            return [line_row(canvas, "certified optimum", pen)]
        label, margins = with_unproved_note(frame, _LABEL), bool(frame.drawn_answer.margin_levels)
        legend = paint_lines(canvas, frame.f, frame.scene.display, margins, label)
        if frame.is_number_line and frame.shows(Part.BOUNDARY, Part.F):
            legend.append(_paint_graph(canvas, frame.f))
        return legend


def _paint_graph(canvas: Canvas, f: PlotFunction) -> LegendRow:
    """Draw the graph of f, for data with one feature, where the vertical axis is free."""
    view, pen = canvas.viewport.view, canvas.pen(canvas.theme.muted, 1.5)
    xs = np.linspace(view.left, view.right, 300)
    graph = np.column_stack([xs, f(np.column_stack([xs, 0 * xs]))])
    defined = np.isfinite(graph[1:, 1] + graph[:-1, 1])
    canvas.segments(graph[:-1][defined], graph[1:][defined], pen)
    return line_row(canvas, "the graph of f", pen)


class SketchLines(Layer):
    """Draws an extra boundary (a `Sketch`), such as an optimiser's iterate, and marks its
    points."""

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if (sketch := frame.sketch) is None:
            return []
        pen, label = canvas.pen(canvas.theme.accent, 2.4), sketch.label
        graph = graph_of(frame, sketch.boundary, canvas.viewport) if sketch.boundary else None
        if graph is not None:
            stroke_graph(canvas, graph, pen)
        elif sketch.boundary and (f := frame.projection.function_in_plot(sketch.boundary)):
            dots = canvas.pen(canvas.theme.accent, 1.2, DOTTED)
            canvas.boundary(f, pen, dots if sketch.has_margins else None)
            label = with_slice_note(frame, sketch.boundary, label)
        elif sketch.boundary:
            label = f"{label}: choose two features to see its boundary"
        legend, X = [line_row(canvas, label, pen)], frame.X[list(sketch.rows)]
        reach = selection_radius(canvas, frame)
        if sketch.step and len(X) > _MOST_ARROWS:
            halo = canvas.pen(canvas.theme.tint(canvas.theme.accent, 0.45), 2 * reach - 6)
            halo.setCapStyle(Qt.PenCapStyle.RoundCap)
            canvas.dots(X, halo)
            return [*legend, swatch_row(canvas, "in use at this step", halo.color())]
        marks.draw_on_points(canvas, marks.arrowhead, X, reach + 4 * canvas.scale)
        if sketch.step and len(X):
            symbol = marks.for_legend(canvas, marks.arrowhead, -8)
            legend.append(LegendRow("in use at this step", symbol))
        return legend
