"""Two pages that picture the weight vector w: as the sum Σαₙyₙxₙ, drawn as arrows head to tail, and
as the direction onto which the points are projected."""

import numpy as np

from marginlab.gui.drawing.canvas import DASHED, Canvas
from marginlab.gui.drawing.viewport import view_around
from marginlab.gui.layers.boundary import paint_lines, paint_regions
from marginlab.gui.look.theme import faded
from marginlab.gui.plot.input_events import nearest_row
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show, subscript
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.gram import evenly_spaced
from marginlab.solver.study.weight_vector import ArrowSum, ProjectionOnW

from .controls import note_label, unbroken
from .pictures import AxesPicture
from .result_view import ResultView
from .text_table import TextLine, TextTable, heading, rows_to_list

_MAX_NAMED = 8
_MAX_SINGLE = 150  # arrows, or lines from points, that are drawn one by one
_MAX_VERTICES = 2000
_MAX_ORIGIN_DISTANCE = 4  # times the points' spread; a farther origin is left out of the picture


class ArrowPlane(AxesPicture):
    """Draws the terms of w = ΣαₙyₙΦ(xₙ) as arrows, head to tail."""

    arrows: ArrowSum | None = None
    """None while it is out of date."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "w as a sum", "Click an arrow to select its point", self.draw)

    def draw(self, canvas: Canvas) -> None:
        if (arrows := self.arrows) is None:
            return
        theme, frame, vertices = canvas.theme, self.document.frame(), arrows.vertices
        rows, y = frame.scene.training.rows[arrows.points], frame.y[arrows.points]
        lit = np.flatnonzero(np.isin(rows, frame.highlighted_rows))[:_MAX_SINGLE]
        pixels = canvas.viewport.to_pixels(vertices)
        lengths = np.hypot(*np.diff(pixels, axis=0).T)
        long = np.sort(np.argsort(-lengths)[: min((lengths > 9).sum(), _MAX_SINGLE)])
        canvas.segments(vertices[lit], vertices[lit + 1], canvas.pen(faded(theme.accent, 0.4), 10))
        for side in (-1, 1):  # each class's arrows are consecutive, so they form one curve
            own = np.flatnonzero(y == side)
            if len(own) > len(np.intersect1d(own, long)):
                curve = vertices[own[0] : own[-1] + 2]
                curve = curve[evenly_spaced(len(curve), _MAX_VERTICES)]
                canvas.segments(curve[:-1], curve[1:], canvas.pen(theme.class_colour(side), 2))
        for k in long:
            canvas.arrow(vertices[k], vertices[k + 1], canvas.pen(theme.class_colour(y[k]), 2.2))
        canvas.arrow(vertices[0], vertices[-1], canvas.pen(theme.ink, 3.2))
        canvas.tag(_label_anchors(vertices[0], vertices[-1]), "w", theme.ink)
        x = "x{}" if frame.scene.model.kernel.is_linear else "Φ(x{})"
        for k in (np.union1d(long, lit) if len(rows) <= _MAX_NAMED else lit)[:_MAX_NAMED]:
            n = subscript(int(rows[k]) + 1)
            name = f"{'−' if y[k] < 0 else ''}α{n}{x.format(n)}"
            canvas.tag(_label_anchors(*vertices[k : k + 2]), name, theme.class_colour(y[k]), 14)

    def row_at(self, pixel: Floats | None) -> int | None:
        if pixel is None or self.arrows is None:
            return None
        vertices = self.mapping().to_pixels(self.arrows.vertices)
        samples = 42 if len(vertices) <= _MAX_VERTICES else 3
        along = np.linspace(vertices[:-1], vertices[1:], samples, axis=1)[:, 1:-1]
        result = nearest_row(along.reshape(-1, 2), pixel, 10)
        rows = self.document.scene.training.rows[self.arrows.points]
        return None if result is None else int(rows[result // along.shape[1]])


def _label_anchors(start: Floats, end: Floats) -> Floats:
    """Places on an arrow for its label, the middle first."""
    return start + np.outer([0.5, 0.35, 0.65], end - start)


class SumView(ResultView[ArrowSum]):
    lists_selection = True

    def build(self) -> None:
        self.plane = ArrowPlane(self.document)
        self.sheet = TextTable(self.document, "The arrows", "Each one's two parts")
        self.notes = note_label()
        self.arrange(self.plane, self.sheet, self.notes)

    def refresh(self) -> None:
        self.plane.arrows = None
        self.require_optimum()
        self.request(ArrowSum, self.document.solution)

    def show_result(self, result: ArrowSum) -> None:
        if not self.up_to_date:
            return
        plane = self.plane
        plane.arrows = result
        plane.axis_titles = ("w₁", "w₂") if result.is_unprojected else ("along w", "across w")
        plane.set_view(view_around(result.vertices))
        points, rest = rows_to_list(result.points, self.selected, 4)
        lines = [heading("point", "α", *plane.axis_titles)]
        for n in points:
            k = (result.points == n).argmax()
            values = result.alpha[k], *result.vertices[k + 1] - result.vertices[k]
            lines.append(self.value_line(self.point_name(n), values, n))
        total = TextLine(["w", "", *map(self.cell_text, result.vertices[-1])], bold=True)
        self.sheet.show_lines([*lines, *rest, total])
        x = "xₙ" if self.scene.model.kernel.is_linear else "Φ(xₙ)"
        notes = (
            f"In {unbroken(f'w = Σαₙyₙ{x}')}, point n has the Lagrange multiplier αₙ and the "
            f"label {unbroken('yₙ = ±1')}."
        )
        if not result.is_unprojected:
            notes += " The arrows are projected onto a plane that contains w."
        self.notes.setText(notes)


class ProjectionView(ResultView[ProjectionOnW]):
    """Draws the points with w pointing to the right, and measures the margin along it."""

    def build(self) -> None:
        tip = "Click a point to select it"
        self.plane = AxesPicture(self.document, "Projection onto w", tip, self._paint)
        self.plane.axis_titles = ("distance along w", "across w")
        notes = note_label(
            f"The decision boundary {unbroken('w·x + b = 0')} is {unbroken('−b/‖w‖')} from the "
            f"origin, where ‖w‖ is the length of w. The geometric margin is {unbroken('1/‖w‖')}."
        )
        self.arrange(self.plane, notes)

    def refresh(self) -> None:
        self.require_optimum()
        self.request(ProjectionOnW, self.document.solution, self.scene.data.X)

    def show_result(self, projection: ProjectionOnW) -> None:
        along, across = projection.places.T
        seen = np.append(along, projection.level_positions)
        if np.abs(seen).min() < _MAX_ORIGIN_DISTANCE * np.ptp(seen):
            seen = np.append(seen, 0)
        wide, tall = np.ptp(seen), np.ptp(across) or np.ptp(seen)
        left, right = seen.min() - 0.07 * wide, seen.max() + 0.07 * wide
        bottom, top = across.min() - 0.62 * tall, across.max() + 0.12 * tall
        self.plane.set_view(ViewRange(left, right, bottom, top, equal_aspect=False))

    def _paint(self, canvas: Canvas) -> None:
        frame, projection = self.document.frame(), self.result
        if len(projection.places) != len(frame.scene.data):
            return
        theme, view, fractions = canvas.theme, canvas.viewport.view, frame.fractions
        line, upper, lower = view.bottom + (view.top - view.bottom) * np.array([0.26, 0.15, 0.05])
        paint_regions(canvas, projection.line)
        paint_lines(canvas, projection.line)
        places = projection.places
        feet = np.column_stack([places[:, 0], np.full(len(places), line)])
        if len(feet) <= _MAX_SINGLE:
            canvas.segments(places, feet, canvas.pen(faded(theme.ink, 0.18), 1))
        chosen = frame.highlighted_rows[:_MAX_SINGLE]
        canvas.segments(places[chosen], feet[chosen], canvas.pen(theme.accent, 1.5, DASHED))
        canvas.arrow((view.left, line), (view.right, line), canvas.pen(theme.ink, 1.6))
        canvas.tag((view.right - 12 * canvas.viewport.pixel_size[0], line), "w", theme.ink, 13)
        tick = np.array([0, 7 * canvas.scale * canvas.viewport.pixel_size[1]])
        for side in (-1, 1):
            own = feet[frame.scene.training.rows[frame.y == side]]
            own = own[np.unique(canvas.viewport.to_pixels(own)[:, 0].round(), return_index=True)[1]]
            canvas.segments(own - tick, own + tick, canvas.pen(theme.class_colour(side), 2))
        self.plane.linked_points.paint(canvas, frame, places)
        _, middle, edge = projection.level_positions
        for name, part, start, end, height in (
            ("1/‖w‖", Part.WIDTH, middle, edge, upper),
            ("−b/‖w‖", Part.B, 0, middle, lower),
        ):
            if not frame.shows(part):
                continue
            canvas.arrow((start, height), (end, height), canvas.pen(theme.accent, 2))
            ends = np.clip([start, end], view.left + canvas.viewport.pixel_size[0], view.right)
            anchors = _label_anchors(*np.column_stack([ends, [height, height]]))
            canvas.tag(anchors, f"{name} = {show(end - start, fractions)}", theme.accent, 13, 4)
