"""Chooses the axis ranges that a plot starts with, and writes the notes under it, such as a warning
that the axes are unequal. A `Frame` holds the data, settings and solution that are plotted."""

from textwrap import wrap

import numpy as np

from marginlab.gui.drawing.viewport import view_around
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.captions import caption_of
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.projection import RegressionProjection
from marginlab.solver.study.plot_projection import Perspective

_UNPROVED = "Not proved optimal: with this kernel the problem is not convex."
_UNEQUAL = "Unequal axes: angles and distances are distorted."
_MAX_SPAN_RATIO = 4  # a projection has equal axes unless one span is this many times the other
_CAPTION_WIDTH = 110  # characters


def initial_view(frame: Frame) -> ViewRange:
    """A view of all the points. In a projection, axes are equal only if that wastes little room."""
    if isinstance(frame.projection, Perspective):
        return frame.projection.view
    places = frame.places
    if isinstance(plane := frame.projection, RegressionProjection):
        # Predictions may not be there yet, but they will lie near the targets.
        shown = places if plane.has_one_feature else places[:, [1, 1]]
        return view_around(shown, equal_aspect=False)
    if frame.projection.is_identity or not len(places):
        return view_around(places)
    spans, upright = np.ptp(places, axis=0), _aspect_is_irrelevant(frame)
    optimum = frame.solution.optimum if frame.solution else None
    if upright and frame.projection.can_turn and optimum and optimum.margin:
        reach = min(optimum.margin, _MAX_SPAN_RATIO * spans[0])  # both margin lines, unless far off
        places = np.vstack([places, [(side * reach, places[0, 1]) for side in (-1, 1)]])
    return view_around(places, bool(spans.max() <= _MAX_SPAN_RATIO * spans.min()) and not upright)


def _aspect_is_irrelevant(frame: Frame) -> bool:
    """Whether unequal axes distort nothing, as where the boundary runs straight up."""
    projection, optimum = frame.projection, frame.solution and frame.solution.optimum
    if frame.is_number_line or isinstance(projection, RegressionProjection):
        return True
    return bool(projection.can_turn and optimum and projection.is_exact_for(optimum.boundary))


def notes_under_plot(frame: Frame, view: ViewRange) -> tuple[str, ...]:
    """Returns the lines under the plot: notes on the projection and optimality, and a caption."""
    solution = None if frame.is_overview else frame.solution or frame.stale_solution
    optimum, projection = solution.answer if solution else None, frame.projection
    remark = projection.caveat(optimum.boundary if optimum else None)
    has_boundary = optimum or frame.usable_model or frame.scene.saved_boundaries
    if remark and not (frame.is_3d or has_boundary):
        remark = f"A projection of {len(frame.scene.data.features):,} features."
    if not (view.equal_aspect or projection.can_turn or _aspect_is_irrelevant(frame)):
        remark = f"{remark} Unequal axes." if remark else _UNEQUAL
    caption = caption_of(frame.scene) if frame.scene.display.caption else ""
    of_pairs = map(frame.solutions.get, frame.scene.class_pairs)
    solutions = [frame.solution, frame.stale_solution, *of_pairs]
    unproved = any(each and each.kkt_point for each in solutions) and frame.shows(Part.STATUS)
    remarks = filter(None, (remark, _UNPROVED if unproved else ""))
    return (*remarks, *wrap(caption, _CAPTION_WIDTH, max_lines=3, placeholder=" …"))
