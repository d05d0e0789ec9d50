"""What part of the plane a plot starts with, and what it says under its axes."""

from dataclasses import replace
from textwrap import wrap

import numpy as np

from marginlab.gui.drawing.viewport import fitted
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.display import View
from marginlab.solver.scene.wording import caption_of
from marginlab.solver.study.viewpoint import InSpace

_LOPSIDED = 4
_CAPTION_WIDTH = 110  # characters


def first_view(frame: Frame) -> View:
    """All the points. Beyond the plane, the axes are equal only if that wastes little room."""
    if isinstance(frame.projection, InSpace):
        return frame.projection.view
    places = frame.places
    if frame.projection.whole or not len(places):
        return fitted(places)
    spans, upright = np.ptp(places, axis=0), _is_upright(frame)
    optimum = frame.solution.optimum if frame.solution else None
    if upright and frame.projection.turns and optimum and optimum.margin:
        reach = min(optimum.margin, _LOPSIDED * spans[0])  # both margin lines, unless far off
        places = np.vstack([places, [(side * reach, places[0, 1]) for side in (-1, 1)]])
    return fitted(places, bool(spans.max() <= _LOPSIDED * spans.min()) and not upright)


def suited(view: View, frame: Frame) -> View:
    """A number line stays in the middle, with room for the graph of f."""
    line = len(frame.scene.data.features) == 1
    return replace(view, bottom=-3.0, top=3.0, equal_aspect=False) if line else view


def _is_upright(frame: Frame) -> bool:
    """Whether the boundary runs straight up, so that unequal axes bend no right angle."""
    projection, optimum = frame.projection, frame.solution and frame.solution.optimum
    if len(frame.scene.data.features) == 1:
        return True
    return bool(projection.turns and optimum and projection.faithful(optimum.boundary))


def remarks_on(frame: Frame, view: View) -> tuple[str, ...]:
    solution = None if frame.overview else frame.solution or frame.stale
    optimum, projection = solution.optimum if solution else None, frame.projection
    remark = projection.remark(optimum.boundary if optimum else None)
    if remark and not (frame.solid or optimum or frame.trained or frame.scene.saved_boundaries):
        remark = f"A projection of {len(frame.scene.data.features):,} features."
    if not (view.equal_aspect or projection.turns or _is_upright(frame)):
        unequal = "Unequal axes" if remark else "Unequal axes: angles and distances are distorted"
        remark = f"{remark} {unequal}.".strip()
    caption = caption_of(frame.scene) if frame.scene.display.caption else ""
    return (*[remark] * bool(remark), *wrap(caption, _CAPTION_WIDTH, max_lines=3, placeholder=" …"))
