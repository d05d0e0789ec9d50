"""Helpers for the 3-D plots: they draw axis names, planes and curves on the 2-D canvas. A
`CameraPose` is the angle from which the plot is seen."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPen

from marginlab.gui.look.theme import faded
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.camera import CameraPose
from marginlab.solver.scene.contours import Curves

from .canvas import Canvas

MOST_STEMS = 80
"""With up to this many points, a vertical line (a stem) joins each one to the plot's floor."""


def write_axis_name(canvas: Canvas, at: Floats, name: str, away: Floats | None = None) -> None:
    """Write an axis name beside `at`, on the side away from the picture's middle."""
    metrics, area, away = canvas.use_font(14), canvas.viewport.rect, at if away is None else away
    name = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideRight, area.width() / 3)
    size = np.array([metrics.horizontalAdvance(name), metrics.height()])
    out = away * (1, -1) / (np.hypot(*away) or 1)
    x, y = canvas.viewport.to_pixels(at) + out * (size / 2 + 7 * canvas.scale) - size / 2
    x = min(max(x, area.left() + 2), area.right() - size[0] - 2)
    y = min(max(y, area.top()), area.bottom() - size[1])
    canvas.text(QRectF(x, y, *size), name, canvas.theme.ink, Qt.AlignmentFlag.AlignCenter)


def paint_plane(canvas: Canvas, pose: CameraPose, corners: Floats, strength: float) -> None:
    """Paint a translucent plane with these corners, shape (n, 3), as seen from `pose`."""
    seen, ink = pose.project(corners), canvas.theme.ink
    canvas.convex_polygon(
        seen, canvas.pen(faded(ink, 0.6 * strength), 1.2), faded(ink, 0.13 * strength)
    )


def stroke_3d_curves(
    canvas: Canvas, pose: CameraPose, points: Floats, curves: Curves, pen: QPen
) -> None:
    if len(points):
        canvas.stroke(Curves(pose.project(points), curves.joined), pen)
