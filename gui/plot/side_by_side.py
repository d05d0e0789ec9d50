"""Draws each decision boundary that the user saved for comparison in a small plot of its own, to
the right of the main plot."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QMarginsF, QRectF

from marginlab.gui.drawing.cached_picture import CachedPicture
from marginlab.gui.drawing.canvas import NO_BRUSH, Canvas
from marginlab.gui.drawing.palette import sign_colours
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.layers.boundary import BoundaryLines, Regions
from marginlab.gui.layers.box_3d import Box3D
from marginlab.gui.layers.grid import GridLines
from marginlab.gui.layers.points import Points
from marginlab.gui.layers.saved_boundaries import saved_boundary_colour, solution_summary
from marginlab.gui.layers.slack import SlackSegments
from marginlab.gui.layers.tube import Tube
from marginlab.gui.state.frame import Frame
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.saved_boundaries import default_label
from marginlab.solver.scene.scene import MAX_SAVED_BOUNDARIES, Scene

from .initial_view import initial_view

_TITLE_HEIGHT, _GAP = 38, 10
_FULL_SIZE = 340  # the side of a panel below which its markers shrink
_LAYERS = (Regions, GridLines, Box3D, SlackSegments, BoundaryLines, Points, Tube)


def panel_count(scene: Scene) -> int:
    """How many saved boundaries stand in panels of their own."""
    apart = scene.display.side_by_side and scene.display.shows(Part.SAVED_BOUNDARIES)
    return len(scene.saved_boundaries) if apart else 0


class SideBySide:
    """Lays out and paints a small plot for each saved boundary."""

    def __init__(self) -> None:
        self.cells: list[QRectF] = []
        """Each panel's rectangle, including its title. The live plot's is the first."""
        self._pictures = [CachedPicture() for _ in range(MAX_SAVED_BOUNDARIES)]

    def lay_out(self, room: QRectF, margins: QMarginsF, count: int, scale: float) -> QRectF:
        """Returns the room that is left for the live plot and its axes."""
        self.cells = []
        if not count:
            return room
        area, gap = room.marginsRemoved(margins), round(_GAP * scale)
        rows = 1 if count <= 2 else 2
        columns = math.ceil(count / rows)
        width = max((area.width() + gap) // (columns + 1) - gap, 1)
        height = max((area.height() + gap) // rows - gap, 1)
        self.cells = [QRectF(area.left(), area.top(), width, area.height())]
        for row, column in (divmod(index, columns) for index in range(count)):
            left, top = (column + 1) * (width + gap), row * (height + gap)
            self.cells.append(QRectF(area.left() + left, area.top() + top, width, height))
        return self.cells[0].adjusted(0, round(_TITLE_HEIGHT * scale), 0, 0).marginsAdded(margins)

    def paint(self, canvas: Canvas, frame: Frame, view: ViewRange) -> list[str]:
        """Draw the panels, and return the text of their titles."""
        if not self.cells:
            return []
        scene, has_summary = frame.scene, not (frame.is_overview or frame.hides_optimum)
        now = solution_summary(scene, frame.solution, frame) if has_summary else ""
        titles = [(f"Now: {default_label(scene)}", now, canvas.theme.ink)]
        panels = zip(scene.saved_boundaries, self.cells[1:], strict=False)
        for index, (saved, cell) in enumerate(panels):
            solution, display = frame.solutions.get(saved.label), scene.display
            seen = {name: getattr(display, name) for name in ("hidden", "axes", "solid", "pose")}
            its_frame = Frame(saved.scene.but(**seen), solution)
            # Distances along w can be compared only within one feature space.
            apart = its_frame.projection.can_turn and not its_frame.is_3d
            apart = apart and saved.scene.model.kernel != scene.model.kernel
            apart = apart or saved.scene.data.scaling != scene.data.scaling
            title = f"{saved.label} (its own scale)" if apart else saved.label
            colour = saved_boundary_colour(canvas, frame, index)
            titles.append((title, solution_summary(saved.scene, solution, frame), colour))
            box = cell.adjusted(0, round(_TITLE_HEIGHT * canvas.scale), 0, 0)
            shown = initial_view(its_frame) if apart else view
            draw = partial(_paint_panel, canvas, its_frame, shown, box)
            inputs = (saved.scene, solution, shown, seen)
            self._pictures[index].paint(canvas, box.toRect(), inputs, draw)
        for cell, (title, numbers, colour) in zip(self.cells, titles, strict=False):
            line = QRectF(cell.left(), cell.top(), cell.width(), 18 * canvas.scale)
            canvas.fitted_text(line, title, colour, 15, bold=True)
            canvas.fitted_text(line.translated(0, line.height()), numbers, canvas.theme.ink, 13)
        return [f"{title}: {numbers}" for title, numbers, _ in titles]


def _paint_panel(outer: Canvas, frame: Frame, view: ViewRange, box: QRectF) -> None:
    viewport = Viewport.showing(view, box)
    size = math.sqrt(box.width() * max(box.height(), 0)) / _FULL_SIZE
    theme = replace(outer.theme, scale=min(max(size, outer.scale / 2), outer.scale))
    canvas, painter = Canvas(outer.painter, viewport, theme, outer.on_screen), outer.painter
    canvas.sign_colours = sign_colours(canvas.theme, frame.scene)
    for layer in (kind() for kind in _LAYERS):
        layer.result = job() if (job := layer.job(frame)) else None
        painter.save()
        painter.setClipRect(box)
        layer.paint(canvas, frame)
        painter.restore()
    if painter.hasClipping():  # or Qt's SVG keeps the panel's clip
        painter.setClipRect(painter.clipBoundingRect())
    painter.setPen(canvas.theme.tint(canvas.theme.ink, 0.35))
    painter.setBrush(NO_BRUSH)
    painter.drawRect(box.adjusted(0.5, 0.5, -0.5, -0.5))
