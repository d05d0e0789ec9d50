"""What the overlays share."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPen

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.plane import level_segment
from marginlab.solver.study.own_line import line_of

from .layer import Key

CROSS = 11  # pixels: a cross over a point reaches past its marker
_ROOM = 30  # pixels
_MOST_AVOIDED = 300


@dataclass(frozen=True)
class GuardedKey(Key):
    """A key with places in the plane, such as knobs and labels, that the legend keeps off."""

    places: Floats = field(kw_only=True)


def best_line(frame: Frame) -> Hyperplane | None:
    """The optimum's line, if there is one and it may be shown."""
    best = frame.optimum
    return Hyperplane(best.w, best.b) if best and best.w is not None and best.norm else None


def your_line(frame: Frame) -> Hyperplane | None:
    scene = frame.scene
    return (
        line_of(scene)
        if "own_line" in scene.display.overlays and scene.model.kernel.linear
        else None
    )


def along(line: Hyperplane, viewport: Viewport, shares: ArrayLike) -> Floats | None:
    """The places at `shares` of the way up the part of a line that is in view."""
    if (ends := level_segment(line, 0, viewport.corners())) is None:
        return None
    low, high = sorted(ends, key=lambda end: (end[1], -end[0]))
    places: Floats = low + np.multiply.outer(shares, high - low)
    return places


def roomiest(options: Floats, X: Floats, viewport: Viewport) -> int:
    """The first option, a row of places, that is in view and clear of the points; or the best."""
    points = viewport.to_pixels(X[:: len(X) // _MOST_AVOIDED + 1])
    places = viewport.to_pixels(options).reshape(-1, 2)
    room = np.hypot(*(places[:, None] - points).T).min(axis=0, initial=_ROOM)
    room[~viewport.sees(places, -10)] = -1
    return int(room.reshape(len(options), -1).min(axis=1).argmax())


def without_optimum(what: str, frame: Frame) -> list[Key]:
    """Says why an overlay of the optimum has nothing to draw."""
    if frame.solution and frame.solution.witness:
        reason = "the points are not separable"
    elif frame.concealed and not (frame.solution and frame.solution.optimum is None):
        reason = "hidden until revealed"
    elif frame.stale:
        reason = "solving…"
    else:
        reason = "no line, as w = 0" if frame.optimum else "no boundary yet"
    return [Key(f"{what}: {reason}")]


def paint_glyph(canvas: Canvas, pixel: Floats, text: str, colour: str) -> None:
    canvas.text(QRectF(pixel[0], pixel[1], 0, 0), text, colour, Qt.AlignmentFlag.AlignCenter)


def cross_key(canvas: Canvas, text: str, pen: QPen) -> Key:
    return Key(text, lambda at: canvas.crosses(canvas.viewport.to_plane((at.x(), at.y())), 5, pen))
