"""Helpers for the overlays, which are optional drawings on the plot, such as the convex hulls. They
find places for labels, and write `LegendRow`s that say why nothing is drawn."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QPen

from marginlab.gui.drawing.canvas import DOTTED, Canvas, Colour, is_straight
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats, Mask
from marginlab.solver.boundary import Boundary, Hyperplane
from marginlab.solver.scene.clipping import level_segment
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.slices import PlotFunction
from marginlab.solver.study.own_line import current_line
from marginlab.solver.text.result_rows import NOT_PROVED_MARK

from .layer import LARGE_FONT, LegendRow, line_row

LABEL_POSITIONS = (0.85, 0.15, 0.7, 0.3, 0.5)
"""Where a line's label may stand, as fractions of its visible length, with the best first."""
_ENOUGH_ROOM = 30  # pixels between a label and the nearest point
_MAX_OBSTACLES = 300  # of the points, beyond which only a sample is avoided


def users_line(frame: Frame) -> Hyperplane | None:
    """Returns the line that the user has placed by hand, or None if that overlay is off."""
    return current_line(frame.scene) if frame.has_own_line else None


def visible_points(frame: Frame) -> Mask:
    """Returns a mask of the training points that are not hidden."""
    rows = frame.scene.training.rows
    return np.ones(len(rows), bool) if frame.hidden_rows is None else ~frame.hidden_rows[rows]


def places_along(line: Hyperplane, viewport: Viewport, fractions: ArrayLike) -> Floats | None:
    """The places at these fractions of the way up a line's visible part, or None if it has none."""
    if (ends := level_segment(line, 0, viewport.corners())) is None:
        return None
    low, high = sorted(ends, key=lambda end: (end[1], -end[0]))
    return np.asarray(low + np.multiply.outer(fractions, high - low))


def least_crowded(options: Floats, X: Floats, viewport: Viewport) -> int:
    """The index of the first set of places in `options` that is clear of X, or of the clearest."""
    points = viewport.to_pixels(X[:: len(X) // _MAX_OBSTACLES + 1])
    places = viewport.to_pixels(options).reshape(-1, 2)
    room = np.hypot(*(places[:, None] - points).T).min(axis=0, initial=_ENOUGH_ROOM)
    room[~viewport.in_view(places, -10)] = -1
    return int(room.reshape(len(options), -1).min(axis=1).argmax())


def with_unproved_note(frame: Frame, label: str) -> str:
    """The label of the boundary, with a note if it is only a KKT point."""
    return f"{label} ({NOT_PROVED_MARK})" if frame.solution and frame.solution.kkt_point else label


def with_slice_note(frame: Frame, f: Boundary, label: str) -> str:
    """The label of a boundary, with a note if the plot shows only a slice of it."""
    return label if frame.projection.is_exact_for(f) else f"{label} (a slice)"


def stale_pen(canvas: Canvas) -> QPen:
    """The pen for the boundary from before an edit, while the new one is being found."""
    return canvas.pen(faded(canvas.theme.ink, 0.4), 1.5, DOTTED)


def stale_row(canvas: Canvas) -> LegendRow:
    return line_row(canvas, "out of date; solving…", stale_pen(canvas))


def why_no_optimum(frame: Frame, what: str = "") -> list[LegendRow]:
    """Returns a line of the legend that says why an overlay has no optimum to draw."""
    if frame.solution and frame.solution.hull_overlap and frame.shows(Part.STATUS):
        reason = "the points are not separable"
    elif frame.hides_optimum and not (frame.solution and frame.solution.optimum is None):
        reason = "hidden until revealed"
    elif frame.stale_solution:
        reason = "solving…"
    else:
        reason = "no hyperplane, because w = 0" if frame.optimum else "no optimum yet"
    return [LegendRow(f"{what}: {reason}" if what else reason)]


def label_boundary(
    canvas: Canvas, f: PlotFunction, text: str, colour: Colour, size: float = LARGE_FONT
) -> None:
    """Write a label somewhere beside the curve f = 0."""
    places = None
    if is_straight(f):
        places = places_along(f, canvas.viewport, LABEL_POSITIONS)
    elif len(points := canvas.contours(f).lines[0].points):
        places = points[np.multiply(LABEL_POSITIONS, len(points)).astype(int)]
    if places is not None:
        canvas.tag(places, text, colour, size, away=4)
