"""Draws the decision regions of a multiclass model on the plot, hatched where the vote is tied."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.palette import class_colour
from marginlab.gui.jobs.background import JobRunner
from marginlab.gui.state.frame import Frame
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.class_regions import TIED, Regions, region_job

from .boundary import TINT
from .helpers import stale_pen, stale_row
from .layer import Layer, LegendRow, line_row, swatch_row

_CELL_PIXELS = (4, 10)  # pixels: the finest, and the coarsest that still draws a smooth border
_MOST_VALUES = 2_000_000  # of all the problems' f together
_MOST_PROBLEMS_ON_GUI_THREAD, _MOST_POINTS_ON_GUI_THREAD = 10, 3_000
"""With more problems, or more points and a kernel, the regions are traced off the GUI thread."""


class ClassRegions(Layer):
    runner: JobRunner | None = None
    """Runs slow tracing in the background. Only the main plot has one."""

    def __init__(self) -> None:
        self._requested: tuple[object, ...] = (None, None)
        """The model, the plane and the grid of the latest request."""
        self._found_for: tuple[object, ...] = self._requested
        self._regions: Regions = {}

    def set_regions(self, regions: Regions) -> None:
        """Keep the answer to the latest request."""
        self._found_for, self._regions = self._requested, regions

    def _request(self, canvas: Canvas, frame: Frame, trained: TrainedModel) -> None:
        """Start to compute the regions for this model and view, unless that was already asked
        for."""
        viewport, problems = canvas.viewport, len(trained.class_pairs)
        width, height = viewport.rect.width(), viewport.rect.height()
        affordable = (width * height * problems / _MOST_VALUES) ** 0.5
        cell = min(max(affordable, _CELL_PIXELS[0]) * canvas.coarseness, _CELL_PIXELS[1])
        plane = None if frame.projection.is_identity else frame.projection
        if (asked := (trained, plane, viewport, cell)) == self._requested:
            return
        self._requested, size = asked, (int(width / cell) + 2, int(height / cell) + 2)
        trace = region_job(trained, frame.projection, viewport.view, *size)
        slow = not trained.model.kernel.is_linear and len(trained.data) > _MOST_POINTS_ON_GUI_THREAD
        if self.runner and canvas.on_screen and (slow or problems > _MOST_PROBLEMS_ON_GUI_THREAD):
            self.runner.start(trace, try_on_gui_thread=False)
            return
        if self.runner and self.runner.busy:
            self.runner.cancel()
        self.set_regions(trace())

    def _stroke_borders(self, canvas: Canvas, pen: QPen) -> None:
        if borders := [border for _, border in self._regions.values()][1:]:
            canvas.stroke(sum(borders[1:], borders[0]), pen)

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if not frame.is_overview or frame.is_3d:
            return []
        if trained := frame.usable_model:
            self._request(canvas, frame, trained)
        elif not frame.is_solving:
            return []
        theme, found_for, labels = canvas.theme, self._found_for[0], frame.scene.data.labels
        if trained is None or self._found_for[:2] != self._requested[:2]:
            # The last borders stay during an edit, but not when other points are opened.
            if isinstance(found_for, TrainedModel) and found_for.data.labels is labels:
                if frame.shows(Part.BOUNDARY):
                    self._stroke_borders(canvas, stale_pen(canvas))
                return [stale_row(canvas)]
            return [LegendRow("drawing the regions…" if trained else "solving…")]

        pen = canvas.pen(theme.ink, 1.6)
        hatch = QBrush(theme.tint(theme.ink, 0.5), Qt.BrushStyle.BDiagPattern)
        if frame.shows(Part.SHADING):
            for place, (code, (inside, _)) in enumerate(self._regions.items()):
                tint = theme.tint(class_colour(theme, code), 1.5 * TINT)
                for fill in (QColor(theme.paper), hatch) if code == TIED else (tint,):
                    if place:
                        canvas.fill_region(inside, fill)
                    else:
                        canvas.painter.fillRect(canvas.viewport.rect, fill)
        if frame.shows(Part.BOUNDARY):
            self._stroke_borders(canvas, pen)
        tints = (theme.tint(class_colour(theme, code), 3 * TINT) for code in range(3))
        legend = [
            line_row(canvas, "boundaries", pen, Part.BOUNDARY),
            swatch_row(canvas, "prediction", *tints, part=Part.SHADING),
        ]
        if TIED in self._regions and frame.shows(Part.SHADING):
            legend.append(swatch_row(canvas, "tied vote", hatch, part=Part.SHADING))
        return legend
