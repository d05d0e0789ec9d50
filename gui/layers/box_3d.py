"""Draws the 3-D plot of data that has three features: a box with axes around the points, and the
decision boundary inside it."""

from functools import partial

import numpy as np

from marginlab.gui.drawing.canvas import DASHED, Canvas
from marginlab.gui.drawing.perspective import (
    MOST_STEMS,
    paint_plane,
    stroke_3d_curves,
    write_axis_name,
)
from marginlab.gui.jobs.background import Job
from marginlab.gui.look.theme import faded
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.geometry_3d import PointCloud
from marginlab.solver.study.plot_projection import Perspective

from .layer import Layer, LegendRow, line_row


class Box3D(Layer):
    def job(self, frame: Frame) -> Job | None:
        space, answer = frame.projection, frame.drawn_answer
        if answer and isinstance(space, Perspective) and frame.is_3d:
            return partial(PointCloud.with_boundary, space.box, answer)
        return None

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if not isinstance(space := frame.projection, Perspective):
            return []
        cloud: PointCloud = self.result or space.box
        rows = slice(None) if frame.hidden_rows is None else ~frame.hidden_rows
        paint_box(canvas, frame.scene, cloud, space.in_box(frame.scene.data.X[rows]))
        legend = []
        if frame.is_overview:
            legend.append(LegendRow("choose two classes to see a boundary", is_hint=True))
        if cloud.plane is not None or cloud.wire_frame:
            pen = canvas.pen(faded(canvas.theme.ink, 0.6), 1.2)
            text = "slices of the boundary" if cloud.wire_frame else "boundary f = 0"
            legend.append(line_row(canvas, text, pen, Part.BOUNDARY))
        if cloud.plane is not None and frame.scene.data.task.has_classes:
            dashes = canvas.pen(canvas.theme.muted, 1.2, DASHED)
            legend.append(line_row(canvas, "margins f = ±1", dashes, Part.MARGINS))
        return [*legend, LegendRow("drag to turn it", is_hint=True)]


def paint_box(canvas: Canvas, scene: Scene, cloud: PointCloud, points: Floats) -> None:
    """Paint the walls, axes and boundary, and a stem from the floor up to each of `points`."""
    theme, display, pose = canvas.theme, scene.display, scene.display.pose
    half, project = cloud.half_size, pose.project
    behind = -np.where(pose.eye >= 0, 1, -1) * half  # the corner where the far walls meet
    for axis in range(3):
        a, b = (np.eye(3)[other] * half for other in range(3) if other != axis)
        middle, shares = np.eye(3)[axis] * behind, np.linspace(-1, 1, 5)[:, None]
        wall = middle + np.array([a + b, a - b, -a - b, b - a])
        canvas.fill(project(wall), faded(theme.ink, 0.035))
        for across, along in ((a, b), (b, a)):
            starts, ends = (project(middle + shares * across + way * along) for way in (-1, 1))
            canvas.segments(starts, ends, canvas.pen(faded(theme.ink, 0.14), 1))
    if len(points) <= MOST_STEMS:
        feet = np.column_stack([points[:, :2], np.full(len(points), -half[2])])
        canvas.segments(project(feet), project(points), canvas.pen(faded(theme.ink, 0.16), 1))
    margins = display.shows(Part.MARGINS) and scene.data.task.has_classes
    for level in (-1, 1) if margins else ():
        corners = project(cloud.plane_corners(level))
        pen = canvas.pen(canvas.sign_colour(level), 1.2, DASHED)
        canvas.segments(corners, np.roll(corners, 1, axis=0), pen)
    if display.shows(Part.BOUNDARY):
        paint_plane(canvas, pose, cloud.plane_corners(0), 1)
        if cage := cloud.wire_frame:
            stroke_3d_curves(canvas, pose, cage.points, cage, canvas.pen(faded(theme.ink, 0.3), 1))

    # The floor's near edges carry the first two names, and the leftmost upright the third.
    uprights = np.array([[-behind[0], behind[1], 0], [behind[0], -behind[1], 0]])
    edges = [(0, -behind[1], -half[2]), (-behind[0], 0, -half[2])]
    edges.append(uprights[project(uprights)[:, 0].argmin()])
    for axis, (name, middle) in enumerate(zip(scene.data.features, edges, strict=True)):
        along, middle = np.eye(3)[axis] * half, np.asarray(middle)
        start, end = project(np.array([middle - along, middle + along]))
        canvas.arrow(start, end, canvas.pen(theme.muted, 1.3))
        write_axis_name(canvas, (start + end) / 2, name)
