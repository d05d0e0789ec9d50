"""Paints the two 3-D plots: a `LiftedSurface` (2-D points raised onto a surface by a feature map,
with the separating plane) and a `PointCloud` (points that have three features).

Surfaces are translucent, and are painted from back to front. The canvas must show the range
`VIEW_RANGE_3D`. The viewing angle (the pose) comes from the display settings in the `frame`.
"""

import numpy as np
from pyqtgraph.functions import arrayToQPath
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from marginlab.gui.drawing import perspective
from marginlab.gui.drawing.canvas import DASHED, DOTTED, Canvas, Colour
from marginlab.gui.layers.box_3d import paint_box
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.camera import CameraPose
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.geometry_3d import PointCloud, Polygons
from marginlab.solver.study.lifted_surface import LiftedSurface

from .pictures import LinkedPoints

_GAP, _HEIGHT = 0.42, 1.3  # between the floor and the lowest height, and from there to the highest
_SHADES = 14
_LIGHT = np.array([-0.45, 0.6, 0.66])  # to the right, upwards and towards the eye
_RIM = np.exp(1j * np.linspace(0, 2 * np.pi, 97))
VIEW_RANGE_3D = ViewRange(-1.43, 1.43, -1.45, 1.45)


def paint_lift(
    canvas: Canvas, frame: Frame, lift: LiftedSurface, linked_points: LinkedPoints | None = None
) -> None:
    """Paint the floor, the surface z = height(x), the separating plane and the raised points."""
    theme, display, pose = canvas.theme, frame.scene.display, frame.scene.display.pose
    rise = pose.rise if lift.z_title else 0.0
    floor = -0.5 * (_GAP + _HEIGHT) * rise

    def raised(points: Floats) -> Floats:
        return np.column_stack([points[:, :2], floor + rise * (_GAP + _HEIGHT * points[:, 2])])

    def on_floor(points: Floats) -> Floats:
        return np.column_stack([points[:, :2], np.full(len(points), floor)])

    def colour_of(side: int) -> str:
        tint = theme.positive if side > 0 else theme.negative_tint
        return tint if side and display.shows(Part.SHADING) else theme.muted

    def paint_contours(on_surface: bool) -> None:
        for level, cut in lift.contours.items():
            if display.shows(Part.MARGINS if level else Part.BOUNDARY):
                colour = theme.class_colour(level) if level else theme.ink
                faint = faded(colour, rise if on_surface else 1)
                pen = canvas.pen(faint, 1.2, DASHED) if level else canvas.pen(faint, 2.4)
                cut = cut.where(np.abs(cut.points[:, 2] - 0.5) <= 0.5) if on_surface else cut
                points = (raised if on_surface else on_floor)(cut.points)
                perspective.stroke_3d_curves(canvas, pose, points, cut, pen)

    def paint_side(side: int) -> None:
        part, slopes = lift.surface_parts[side], lift.slopes * rise * _HEIGHT
        part = Polygons(raised(part.corners), part.polygon_of)
        _paint_shaded(canvas, pose, part, slopes, colour_of(side), rise)

    for side, part in lift.floor_parts.items():
        corners = pose.project(on_floor(part.corners))
        _fill_patches(canvas, corners, part, faded(colour_of(side), 0.1))
    rim = on_floor(np.column_stack([_RIM.real, _RIM.imag]))
    canvas.curve(pose.project(rim), canvas.pen(faded(theme.ink, 0.3), 1))
    paint_contours(on_surface=False)
    _paint_floor_axes(canvas, frame)
    if rise and len(lift.points) <= perspective.MOST_STEMS:
        feet = pose.project(on_floor(lift.points))
        stem = canvas.pen(faded(theme.ink, 0.16 * rise), 1)
        canvas.segments(feet, pose.project(raised(lift.points)), stem)
        canvas.circles(feet, 1.6, canvas.pen(faded(theme.ink, 0), 0), faded(theme.ink, 0.4 * rise))

    # The plane parts the surface into the side that lies behind it and the side before it.
    sheet = raised(lift.plane_corners)
    near = 1
    if rise and lift.plane is not None:
        eye = pose.eye
        height = ((eye[2] - floor) / rise - _GAP) / _HEIGHT
        near = 1 if lift.plane @ (eye[0], eye[1], height, 1) > 0 else -1
    if rise:
        paint_side(-near if -near in lift.surface_parts else 0)
        if len(sheet) and display.shows(Part.BOUNDARY):
            perspective.paint_plane(canvas, pose, sheet, rise**2)
        if near in lift.surface_parts:
            paint_side(near)
    for curves, strength in ((lift.grid_lines, 0.13), (lift.rim, 0.35 * rise)):
        pen = canvas.pen(faded(theme.ink, strength), 1)
        perspective.stroke_3d_curves(canvas, pose, raised(curves.points), curves, pen)
    if rise and 0 in lift.contours and display.shows(Part.BOUNDARY):
        cut = lift.contours[0].points
        samples = cut[np.abs(cut[:, 2] - 0.5) <= 0.5][:: max(1, len(cut) // 14)]
        pen = canvas.pen(faded(theme.ink, 0.55 * rise), 1.2, DOTTED)
        canvas.segments(pose.project(raised(samples)), pose.project(on_floor(samples)), pen)
    paint_contours(on_surface=True)
    (linked_points or LinkedPoints()).paint(canvas, frame, pose.project(raised(lift.points)))
    if rise:
        _paint_height_axis(canvas, lift.z_title, rise)


def paint_cloud(
    canvas: Canvas, frame: Frame, cloud: PointCloud, linked_points: LinkedPoints | None = None
) -> None:
    paint_box(canvas, frame.scene, cloud, cloud.points)
    places = frame.scene.display.pose.project(cloud.points)
    (linked_points or LinkedPoints()).paint(canvas, frame, places)


def _paint_floor_axes(canvas: Canvas, frame: Frame) -> None:
    """The floor's two axes, in a corner, where the surface never hides them."""
    area, s = canvas.viewport.rect, canvas.scale
    start = canvas.viewport.to_plane((area.left() + 46 * s, area.bottom() - 40 * s))
    ways = frame.scene.display.pose.axes[:2, :2].T * canvas.viewport.pixel_size * 30 * s
    for way, name in zip(ways, frame.scene.data.features, strict=False):
        canvas.arrow(start, start + way, canvas.pen(canvas.theme.muted, 1.3))
        perspective.write_axis_name(canvas, start + way, name, way)


def _paint_height_axis(canvas: Canvas, title: str, rise: float) -> None:
    corner, s = canvas.viewport.rect.topLeft(), canvas.scale
    tip = np.array([corner.x() + 16 * s, corner.y() + 10 * s])
    start, end = canvas.viewport.to_plane(tip + np.array([(0, 30 * s), (0, 0)]))
    canvas.arrow(start, end, canvas.pen(faded(canvas.theme.muted, rise), 1.3))
    canvas.use_font(15)
    box = QRectF(tip[0] + 10 * s, tip[1], 0, 20 * s)
    canvas.text(box, title, faded(canvas.theme.ink, rise), Qt.AlignmentFlag.AlignLeft)


def _paint_shaded(
    canvas: Canvas, pose: CameraPose, patches: Polygons, slopes: Floats, colour: str, alpha: float
) -> None:
    """Paint lit patches. Those of one shade are one path, which is quick and leaves no seams."""
    normals = np.column_stack([-slopes, np.ones(len(slopes))]) @ pose.axes.T
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    facing = np.where(normals[:, 2] > 0, 1, -1)
    shades = np.rint(_SHADES * (1 - facing * (normals @ _LIGHT)).clip(0, 1)).astype(int)
    groups, seen = (2 * shades + (facing > 0))[patches.polygon_of], pose.project(patches.corners)
    for group in np.unique(groups).tolist():
        part = groups == group
        fill = faded(colour, alpha * (0.13 + 0.2 * (group // 2) / _SHADES))
        _fill_patches(canvas, seen[part], Polygons(seen[part], patches.polygon_of[part]), fill)


def _fill_patches(canvas: Canvas, places: Floats, patches: Polygons, colour: Colour) -> None:
    if len(places):
        x, y = canvas.viewport.to_pixels(places).T
        path = arrayToQPath(x, y, patches.joined, finiteCheck=False)
        path.setFillRule(Qt.FillRule.WindingFill)
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        canvas.painter.fillPath(path, QColor(colour))
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
